"""Turns what any format holds into a frame of plain text."""

import json
import math
import re
from collections.abc import Sequence
from datetime import datetime, time

import pandas as pd

from evenhand.core.data import limits
from evenhand.core.errors import InputError
from evenhand.core.wording import counted, listed, quoted

UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # SQLite, PostgreSQL or HTTP would refuse these
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def tidy(value: str) -> str:
    """Drops invisible characters, and leaves only single spaces between words."""
    return " ".join(_INVISIBLE.sub("", value).split())


def as_text(value: object) -> str:
    """Spells a typed value as a person would write it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if math.isnan(value) else repr(value).removesuffix(".0")
        case bytes():
            return value.decode(errors="replace")
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case list() if not any(isinstance(item, list | dict) for item in value):
            return ", ".join(map(as_text, value))
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def build_frame(
    names: Sequence[str], columns: Sequence[Sequence[str]]
) -> tuple[pd.DataFrame, list[str]]:
    """Returns a frame with trimmed, unique names, and notes on whatever had to change."""
    if not columns or not columns[0]:
        raise InputError("The file has no rows of data.")
    unique, notes = unique_names(names)
    series = {}
    for name, cells in zip(unique, columns, strict=True):
        if max(map(len, cells)) > limits.TEXT_LENGTH.most:
            row = cells.index(max(cells, key=len)) + 1
            raise limits.TEXT_LENGTH.refusal(f"Data row {row:,} of {quoted(name)}")
        if broken := sum(map(_is_broken, cells)):
            cells = [mended(cell) for cell in cells]
            notes.append(
                f"Removed NULs, or replaced half characters with �, in {counted(broken, 'cell')} "
                f"of {quoted(name)}."
            )
        series[name] = pd.Series(cells, dtype="str")
    return pd.DataFrame(series), notes


def _is_broken(cell: str) -> bool:
    return "\0" in cell or (not cell.isascii() and UNSTORABLE.search(cell) is not None)


def mended(text: str) -> str:
    """Drops NULs, and replaces half characters."""
    return UNSTORABLE.sub("\ufffd", text.replace("\0", ""))


def unique_names(names: Sequence[str]) -> tuple[list[str], list[str]]:
    wanted = [tidy(mended(name)) or f"column_{place}" for place, name in enumerate(names, 1)]
    taken = set(wanted)
    unique: list[str] = []
    renamed = []
    for name in wanted:
        if name in unique:
            name = next(
                f"{name}_{n}" for n in range(2, len(taken) + 2) if f"{name}_{n}" not in taken
            )
            taken.add(name)
            renamed.append(name)
        unique.append(name)
    return unique, [f"Renamed repeated column names to {listed(renamed)}."] if renamed else []
