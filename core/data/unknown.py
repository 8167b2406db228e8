"""Tells which values of a column stand for a value that is not known."""

from collections.abc import Sequence

import pandas as pd

from evenhand.core.data.columns import (
    categories,
    conform,
    distinct,
    find_column,
    is_numeric,
    is_unknown,
    spelling_key,
)
from evenhand.core.data.numbers import NO_NUMBER
from evenhand.core.records import UNKNOWN
from evenhand.core.spec.unknown import means_unknown
from evenhand.core.wording import counted, listed, quoted

# All that counts among strata, which are often outcomes: a "Declined" loan is known.
QUESTION_MARK = ("?",)


def unknown_marks(
    values: pd.Series, unknown: Sequence[str] | None = None, is_quantity: bool = False
) -> list[str]:
    """Returns the column's values that are in `unknown`, or else in the built-in list.

    Among numbers, N/A and its kin count as well.
    """
    keys = set(map(spelling_key, unknown or ()))
    if is_quantity:
        keys |= NO_NUMBER
    elif is_numeric(values):
        keys |= NO_NUMBER - {"none"}  # "None" beside 1 and 2 may be a grade
    return [
        value
        for value in distinct(values)
        if (spelling_key(value) in keys or (unknown is None and means_unknown(value)))
        and not is_unknown(value)
    ]


def without_marks(values: pd.Series, marks: Sequence[str]) -> tuple[pd.Series, list[str]]:
    """Puts UNKNOWN in place of the marks, with a note that says so."""
    if not marks:
        return values, []
    marked = values.isin(marks)
    note = (
        f"Counted {listed(sorted({mark.strip() for mark in marks}))} in {quoted(str(values.name))} "
        f"as unknown ({counted(int(marked.sum()))}), so not as a group."
    )
    return values.mask(marked, UNKNOWN), [note]


def count_values(frame: pd.DataFrame, column: str) -> tuple[dict[str, int], list[str]]:
    """Counts the rows of each value, commonest first, with blanks as unknown."""
    values, notes = categories(frame[find_column(frame, column)])
    values, marked = without_marks(values, unknown_marks(values, QUESTION_MARK))
    counts = conform(values.replace("", UNKNOWN), [UNKNOWN]).value_counts()
    pairs = zip(counts.index.tolist(), counts.tolist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0]))), notes + marked
