"""Gives a table's cells back as they came, for a file that adds columns to the user's own."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Self

from evenhand.core.data.numbers import NO_NUMBER
from evenhand.core.records import Table

Native = bool | float | date | time | timedelta

_DIGITS_KEPT = 15  # by a spreadsheet
# Not "007" or "+44", which are codes, nor "1,234", which has two readings.
_NUMBER = re.compile(
    r"-?(0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}(?=\.))"
    r"(?P<fraction>\.[0-9]{1,25})?(?P<exponent>e[-+][0-9]{1,2})?"
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")


class TypedCell(str):
    """The text of a cell, together with the number, date or boolean that it stands for."""

    value: Native
    number_format: str  # how a spreadsheet is to show it

    @classmethod
    def of(cls, text: str, value: Native, number_format: str = "General") -> Self:
        cell = cls(text)
        cell.value, cell.number_format = value, number_format
        return cell


def rows_as_given(table: Table) -> list[list[str]]:
    """Returns the rows, with a `TypedCell` wherever the file held more than text."""
    columns = []
    for name in table.frame.columns:
        texts = table.frame[name].tolist()
        values = table.values.get(name)
        columns.append(list(map(_typed, texts, values)) if values else _inferred(texts))
    return list(map(list, zip(*columns, strict=True)))


def _typed(text: str, value: object) -> str:
    """Keeps as text what a spreadsheet would change: a long number, a time zone, an early date."""
    match value:
        case bool():
            return TypedCell.of(text, value)
        case int() | float() | Decimal() if math.isfinite(value) and abs(value) < 10**_DIGITS_KEPT:
            return TypedCell.of(text, float(value), _number_format(text))
        case datetime() | time() if value.tzinfo:
            return text
        case date() if value.year > 1900:
            has_time = isinstance(value, datetime) and value.time() != time.min
            return TypedCell.of(text, value, "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd")
        case time():
            return TypedCell.of(text, value, "hh:mm:ss")
        case timedelta():
            return TypedCell.of(text, value, "[h]:mm:ss")
    return text


def _number_format(text: str) -> str:
    """Shows as many decimals as the text does."""
    number = _NUMBER.fullmatch(text)
    if not number or number["exponent"]:
        return "General"
    return ("#,##0" if "," in text else "0") + re.sub("[0-9]", "0", number["fraction"] or "")


def _inferred(texts: Sequence[str]) -> Sequence[str]:
    """Types a column of a text file only if every cell in it is a value, or is missing."""
    cells = {}
    for text in set(texts):
        cells[text] = _typed(text, _parsed(text))
        if not isinstance(cells[text], TypedCell) and text.strip().lower() not in ("", *NO_NUMBER):
            return texts
    return [cells[text] for text in texts]


def _parsed(text: str) -> Native | None:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", ""))
    try:
        return datetime.fromisoformat(text) if _MOMENT.fullmatch(text) else None
    except ValueError:
        return None
