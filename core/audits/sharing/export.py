"""An audit as a file to take away: its report, its rows, or its definition."""

from typing import Literal

from evenhand.core.audits import datasets, documents, loading
from evenhand.core.audits.pricing import price
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import to_toml
from evenhand.core.report.contract import rows, spreadsheets
from evenhand.core.report.render import html
from evenhand.core.spec import OutputSpec
from evenhand.db import audits, predictions

Format = Literal["html", "xlsx", "csv", "jsonl", "toml", "bundle"]

MEDIA_TYPES: dict[Format, str] = {
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "toml": "application/toml",
    "bundle": "application/x-bzip2",
}


def file_name(audit_id: str, form: Format) -> str:
    return f"evenhand-{audit_id}" + (bundles.SUFFIX if form == "bundle" else f".{form}")


def export(audit_id: str, form: Format, output: OutputSpec | None = None) -> bytes:
    """`output` stands in for the audit's own, as when the threshold was moved on screen."""
    if form == "toml":
        spec = audits.get(audit_id).spec
        return to_toml(spec.but(output=output or spec.output).beside_its_data()).encode()
    if form == "bundle":
        return bundles.export([audit_id])
    found = loading.load(audit_id, output)
    if form == "html":
        document = documents.of_stored(found)
        return html.report(document, price(found.audit, document.next_step)).encode()
    frame, is_live = datasets.table(found.audit.dataset).frame, found.audit.spec.is_live
    made = predictions.in_full(found.audit.id) if is_live else {}
    records = rows.records(found, frame, made, loading.reviews_of(audit_id))
    if form == "jsonl":
        return rows.to_jsonl(records)
    write = spreadsheets.to_xlsx if form == "xlsx" else spreadsheets.to_csv
    return write(rows.flatten(records, found, list(frame.columns)))
