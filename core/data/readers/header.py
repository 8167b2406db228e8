"""Finds the row that names the columns, under any titles, or finds that there is none."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import median_low

from evenhand.core.data import names

ROWS_LOOKED_AT = 200
MOST_TITLE_ROWS = 30
_WORDS_OF_A_NAME = 3

_NUMBER = re.compile(r"[-+]?\d[\d.,]*")


def find_header(rows: Mapping[int, Sequence[str]]) -> int:
    """Returns the header's number among the non-empty `rows`, or 0 if the first row is data."""
    head = _head(rows)
    filled = {number: sum(map(bool, row)) for number, row in head.items()}
    usual = median_low(list(filled.values())[len(filled) // 2 :])  # titles are in the upper half
    top = list(head)[:MOST_TITLE_ROWS]
    wide = [n for n in top if 2 * filled[n] > usual] or top
    first = wide[0]
    full = next((n for n in wide if filled[n] >= usual), first)

    # Familiar names settle it, even under a title that is as wide as the table.
    known = {n: len(set(filter(names.is_known, head[n]))) for n in wide}
    named = [n for n in wide if known[n] and (n <= full or 2 * known[n] > max(filled[n], 2))]
    if named:
        return max(named, key=lambda n: (known[n], n <= full and filled[n]))

    # A first row that is not full is a title, a header with a name missing, or data with a blank.
    if first != full and (full - 1 not in head or _data_likeness(head, full) < 0):
        first = full
    return first if _data_likeness(head, first) <= 0 else 0


def is_sure_header(rows: Mapping[int, Sequence[str]], number: int) -> bool:
    """Tells whether the row holds a familiar name, or is plainly unlike the rows under it."""
    short = [cell for cell in rows[number] if len(cell.split()) <= _WORDS_OF_A_NAME]
    return any(map(names.has_known_word, short)) or _data_likeness(_head(rows), number) < -1


def _head(rows: Mapping[int, Sequence[str]]) -> dict[int, list[str]]:
    return {
        number: [cell.strip().casefold() for cell in row]
        for number, row in islice(rows.items(), ROWS_LOOKED_AT)
    }


def _data_likeness(head: Mapping[int, Sequence[str]], number: int) -> int:
    row = head[number]
    below = [other for n, other in head.items() if n > number and other != row]
    columns = (
        Counter(other[place] for other in below if place < len(other) and other[place])
        for place in range(len(row))
    )
    return sum(_likeness(cell, column) for cell, column in zip(row, columns, strict=True))


def _likeness(cell: str, column: Counter[str]) -> int:
    """Scores above 0 if the cell looks like the values under it, and below 0 if like a name."""
    if not cell or not column:
        return 0
    if cell in column:
        return 2
    is_number = bool(_NUMBER.fullmatch(cell))
    if all(map(_NUMBER.fullmatch, column)):
        return 1 if is_number else -2
    if is_number:
        return -2
    if " " in cell and cell.endswith((".", "!")):
        return 2
    return -1 if min(column.values()) > 1 else 0
