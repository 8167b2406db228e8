"""Reads a file's bytes as a `Table` of text, with notes on all that was assumed or skipped."""

import codecs
from dataclasses import replace
from pathlib import PurePath

import charset_normalizer

from evenhand.core.data import limits
from evenhand.core.data.readers.delimited import read_delimited
from evenhand.core.data.readers.json_rows import read_json
from evenhand.core.data.readers.parquet import read_parquet
from evenhand.core.data.readers.workbook import read_workbook
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import quoted

_DELIMITED = ("csv", "tsv", "txt", "data", "dat", "tab", "psv", "train", "test")
WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
_JSON = ("json", "jsonl", "ndjson")
EXTENSIONS = (*_DELIMITED, *WORKBOOKS, *_JSON, "parquet")  # without dots, as uploaders want them

# The first bytes of documents and archives.
_OTHER_FORMATS = (b"%PDF", b"{\\rtf", b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")
_NO_OVERRIDES = ReadOptions()


def read_table(content: bytes, filename: str, options: ReadOptions = _NO_OVERRIDES) -> Table:
    extension = extension_of(filename)
    limits.FILE_SIZE.check(len(content) / limits.MEGABYTE)
    if not content:
        raise InputError("The file is empty.")
    if extension in WORKBOOKS:
        return read_workbook(content, options)
    if extension == "parquet":
        return read_parquet(content)
    if extension not in EXTENSIONS and content.startswith(_OTHER_FORMATS):
        raise InputError(
            f"Cannot read {quoted(filename)}: it is a document or an archive. Save a table as "
            ".csv, .xlsx, .json or .parquet, and documents as .pdf or .docx, alone or in a .zip."
        )

    text, encoding = decode(content, options.encoding)
    table = (read_json if extension in _JSON else read_delimited)(text, options)
    notes = table.notes
    if extension not in EXTENSIONS:
        notes = ("The file's name gives no known format, so it was read as delimited text.", *notes)
    if options.encoding is None and encoding != "utf-8" and not text.isascii():
        notes = (f"The text was read as {encoding}. If letters look wrong, set encoding.", *notes)
    return replace(table, notes=notes, assumed=table.assumed.but(encoding=encoding))


def overridable(filename: str) -> tuple[str, ...]:
    """Returns the fields of `ReadOptions` that matter for this kind of file."""
    extension = extension_of(filename)
    if extension in WORKBOOKS:
        return "sheet", "header_row"
    if extension in _JSON:  # a document's lists of records are its sheets
        return ("sheet", "encoding") if extension == "json" else ("encoding",)
    return () if extension == "parquet" else ("separator", "encoding", "header_row")


def extension_of(filename: str) -> str:
    return PurePath(filename).suffix.lower().removeprefix(".")


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is None:
        # With more steps the encodings are scored on different stretches of the file, and valid
        # UTF-8 sometimes loses to cp1252. Either way, the whole file must decode.
        match = charset_normalizer.from_bytes(
            content, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], steps=1
        ).best()
        if match is None:
            raise InputError(
                "The file is not text in UTF-8, UTF-16 or Windows-1252. Check that its extension "
                "is right, then save it as UTF-8 or set encoding."
            )
        encoding = match.encoding
    try:
        return content.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding}. Set another encoding.") from None
    except (LookupError, ValueError):
        raise InputError(
            f"{quoted(encoding)} is not a known encoding. Examples: utf-8, cp1250, shift_jis."
        ) from None
