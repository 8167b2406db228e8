"""The files that an audit or a scan can be exported as."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Protocol

from evenhand.core.audits.handle import Audit
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import to_toml
from evenhand.core.report.contract import rows, spreadsheets
from evenhand.core.spec import AuditSpec

Format = Literal["html", "xlsx", "csv", "jsonl", "toml", "bundle"]

MEDIA_TYPES: dict[Format, str] = {
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "toml": "application/toml",
    "bundle": "application/x-bzip2",
}


class Exportable(Protocol):
    @property
    def audits(self) -> Sequence[Audit]: ...
    @property
    def spec(self) -> AuditSpec: ...
    def report(self) -> str: ...
    def row_records(self) -> Iterator[rows.Record]: ...
    def row_lines(self) -> list[list[Any]]: ...


def export(self: Exportable, form: Format) -> bytes:
    """Serves as a method of both a stored audit and a stored scan."""
    match form:
        case "html":
            return self.report().encode()
        case "toml":
            return to_toml(self.spec.beside_its_data()).encode()
        case "bundle":
            return bundles.export([audit.id for audit in self.audits])
        case "jsonl":
            return rows.to_jsonl(self.row_records())
        case "csv":
            return spreadsheets.to_csv(self.row_lines())
        case "xlsx":
            return spreadsheets.to_xlsx(self.row_lines())


def file_name(audit_id: str, form: Format) -> str:
    return f"evenhand-{audit_id}" + (bundles.SUFFIX if form == "bundle" else f".{form}")
