"""Writes CSV and xlsx files in which no cell, headers included, runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import xlsxwriter

from evenhand.core.data.as_given import TypedCell
from evenhand.core.report.contract.rows import Value
from evenhand.core.wording import counted

CELL_LIMIT = 32_767  # of a workbook, in UTF-16 units

# Spreadsheets skip leading white space, and some read the full-width signs as the plain ones.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# An amount with a sign, or a lone dash, is no formula.
_AMOUNT = re.compile(r" *(-|[-+][$€£]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)? ?[%€]?) *")


def to_csv(lines: Iterable[Sequence[Value]]) -> bytes:
    """Starts the file with a byte-order mark, without which Excel misreads UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_defused, line) for line in lines)
    return out.getvalue().encode("utf-8-sig")


def to_xlsx(lines: Iterable[Sequence[Value]]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Rows")
        # The quote prefix is unseen, and keeps a cell text even once someone has edited it.
        heading = book.add_format({"quote_prefix": True, "bold": True})
        body = book.add_format({"quote_prefix": True})
        shown_as = cache(lambda number_format: book.add_format({"num_format": number_format}))
        for row, line in enumerate(lines):
            for column, value in enumerate(line):
                if row == 0:
                    sheet.set_column(column, column, 60 if value == "text" else len(str(value)) + 6)
                if isinstance(value, TypedCell):
                    sheet.write(row, column, value.value, shown_as(value.number_format))
                elif isinstance(value, str):
                    _write_text(sheet, row, column, value, body if row else heading)
                elif value is not None:
                    sheet.write_number(row, column, value)
        sheet.freeze_panes(1, 1)
    return out.getvalue()


WRITERS = {".csv": to_csv, ".xlsx": to_xlsx}


def notes_on(lines: Sequence[Sequence[Value]], suffix: str) -> list[str]:
    """Counts the cells that a file with this suffix does not hold letter for letter."""
    cells = (cell for line in lines for cell in line if isinstance(cell, str))
    if suffix.lower() == ".csv":
        changed = sum(map(_could_run, cells))
        note = "In the CSV file, an apostrophe keeps {} from running as a formula."
    else:
        changed = sum(_fitted(cell) != cell for cell in cells)
        note = "In the Excel file, the text of {} is cut to the length that Excel allows."
    return [note.format(counted(changed, "cell"))] if changed else []


def _could_run(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _AMOUNT.fullmatch(text)


def _defused(value: Value) -> Value:
    return f"'{value}" if isinstance(value, str) and _could_run(value) else value


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    text = _fitted(text)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own XML, and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    elif text:
        sheet.write_string(row, column, text, style)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * CELL_LIMIT:
        return text
    notice = f"[Cut from {len(text):,} characters to fit a cell. JSONL and CSV have it whole.] "
    return notice + units[: 2 * (CELL_LIMIT - len(notice))].decode("utf-16-le", "ignore")
