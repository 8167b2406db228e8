"""The files that an audit or a scan can be exported as."""

from typing import Literal

from evenhand.core.audits.sharing import bundles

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
