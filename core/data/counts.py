"""Reads a table of counts, in which each row stands for several people."""

import hashlib
import re
from dataclasses import replace

import pandas as pd

from evenhand.core.data import limits, names
from evenhand.core.data.cells import tidy
from evenhand.core.data.columns import columns_in_use, distinct, find_column, require_unused
from evenhand.core.data.numbers import as_number
from evenhand.core.data.roles import ROWS_PROFILED
from evenhand.core.errors import InputError
from evenhand.core.records import Dataset, Table
from evenhand.core.spec import DesignSpec
from evenhand.core.wording import counted, quoted

_KEY = "data.count"

_FEW_ANSWERS = 10
_COUNT = re.compile(r"(\d{1,15}|\d{1,3}(?:[, ']\d{3}){1,4})(?:\.0{1,2})?")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum")


def one_row_each(dataset: Dataset, table: Table, spec: DesignSpec) -> tuple[Dataset, Table]:
    """Returns the data with a row for each person. Refuses counts that the spec does not name."""
    if spec.data.count is None and (column := find_counts(table.frame, spec)):
        raise InputError(
            f"This looks like a table of counts, in which {quoted(column)} says how many people "
            f"each row stands for. Name {quoted(column)} as the count, or else set the count to "
            "nothing, which says that each row is one person.",
            key=_KEY,
        )
    if not spec.data.count:
        return dataset, table
    column = find_column(table.frame, spec.data.count)
    require_unused(table.frame, spec, column, _KEY)
    return expand(dataset, table, column)


def expand(dataset: Dataset, table: Table, column: str) -> tuple[Dataset, Table]:
    """Repeats each row by its count. Every count is then 1, so a second pass changes nothing."""
    counts = read_counts(table.frame, column)
    if (counts == 1).all():
        return dataset, table
    people = table.frame.loc[table.frame.index.repeat(counts)].reset_index(drop=True)
    note = (
        f"By the counts in {quoted(column)}, the file's {counted(len(counts))} stand for "
        f"{len(people):,} people. Each person is one row here."
    )
    expanded_id = hashlib.sha256(f"{dataset.id} {column}".encode()).hexdigest()[:10]
    return (
        replace(dataset, id=expanded_id, rows=len(people)),
        Table(people.assign(**{column: "1"}), (*table.notes, note), table.assumed, table.sheets),
    )


def read_counts(frame: pd.DataFrame, column: str) -> pd.Series:
    """Returns each row's count, once it is sure that all of them together are within the limits."""
    cells = frame[column]
    counts = cells.map({cell: _as_count(cell) for cell in distinct(cells)}).astype(float)
    if len(wrong := cells[counts.isna()]):
        raise InputError(
            f"{quoted(wrong.iloc[0])} in data row {wrong.index[0] + 1:,} of {quoted(column)} is "
            "not a count. Write a whole number of people, or 0.",
            key=_KEY,
        )
    if not counts.any():
        raise InputError(f"Every count in {quoted(column)} is 0.", key=_KEY)
    if (counts > 1).any():
        subject = f"The table that {quoted(column)} stands for"
        limits.PEOPLE.check(counts.sum(), f"The sum of {quoted(column)}")
        limits.CELLS.check(counts.sum() * frame.shape[1], subject)
        characters = sum(frame[name].str.len() @ counts for name in frame.columns)
        limits.UNPACKED_SIZE.check(characters / limits.MEGABYTE, subject)
        _refuse_totals(frame)
    return counts.astype(int)


def find_counts(frame: pd.DataFrame, spec: DesignSpec) -> str | None:
    """Returns the column of counts, if the table has one row for each combination.

    The sign is that most combinations of groups and answer occur, and none twice. Rows that are
    people would repeat some, or else leave most out.
    """
    if spec.is_live:
        return None
    head, in_use = frame.head(ROWS_PROFILED), columns_in_use(frame, spec)
    variety = {name: head[name].nunique() for name in frame.columns if name not in in_use}
    candidates = [name for name in variety if _could_be_counts(head[name])]
    if not candidates:
        return None
    column = max(candidates, key=lambda name: (_is_named_as_count(name), variety[name]))
    # A column whose values mostly differ, such as a row number or a percentage, is no category.
    categories = {name for name in variety if name != column and 2 * variety[name] <= len(head)}
    answers = {find_column(frame, name) for name in spec.data.predictions}
    others = list((categories | in_use) - answers)
    if not others or frame.duplicated([*others, *answers]).any():
        return None
    kinds, answer_kinds = (len(frame.drop_duplicates(list(side))) for side in (others, answers))
    filled = len(frame) / (kinds * answer_kinds)  # at most a half if each row has its own score
    if _is_named_as_count(column):
        return column if min(kinds, answer_kinds) > 1 and filled > 0.5 else None
    return column if filled > 0.9 and 1 < answer_kinds <= _FEW_ANSWERS else None


def _is_named_as_count(column: str) -> bool:
    return names.rank(column, names.COUNT) is not None


def _could_be_counts(cells: pd.Series) -> bool:
    counts = []
    for cell in distinct(cells):
        if (count := _as_count(cell)) is None:
            return False
        counts.append(count)
    name = str(cells.name)
    if _is_named_as_count(name):
        return max(counts) > 1
    numbers_the_rows = counts == list(range(counts[0], counts[0] + len(cells)))
    is_familiar = names.rank(name, names.IDENTIFIER + names.ATTRIBUTE + names.SCORE) is not None
    return len(counts) > 2 and not (numbers_the_rows or is_familiar)


def _as_count(cell: str) -> int | None:
    """Reads a whole number. "1.200" may be 1,200 or a weight, so it is refused."""
    if match := _COUNT.fullmatch(key := tidy(cell).lower()):
        return int(re.sub(r"\D", "", match[1]))
    number = as_number(key) if "e+" in key else None
    return int(number) if number is not None and number >= 0 and number.is_integer() else None


def _refuse_totals(frame: pd.DataFrame) -> None:
    for name, cells in frame.items():
        for cell in distinct(cells):
            if _TOTAL.fullmatch(cell.strip().casefold()):
                raise InputError(
                    f"Rows with {quoted(cell)} in {quoted(str(name))} add up other rows, so their "
                    "people would count twice. Delete those rows from the file.",
                    key=_KEY,
                )
