"""Sorts rows into the groups of Z or the strata of S."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from evenhand.core.data import limits, names
from evenhand.core.data.bins import name_of_bin, parse_bins
from evenhand.core.data.columns import (
    categories,
    distinct,
    find_column,
    is_numeric,
    is_unknown,
    recode,
    spelling_key,
)
from evenhand.core.data.numbers import as_number
from evenhand.core.data.unknown import QUESTION_MARK, unknown_marks, without_marks
from evenhand.core.errors import InputError
from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.spec import JOINT, Grouping, SSpec
from evenhand.core.wording import counted, listed, quoted

FEWEST_IDS = 20  # with fewer rows, values that all differ may still be groups
ID_SHARE = 0.9  # of rows with a value of their own


def assign(
    frame: pd.DataFrame,
    grouping: Grouping,
    merge: bool = True,
    unknown: Sequence[str] | None = None,
) -> tuple[pd.Series, list[str]]:
    """Returns each row's group or stratum, and notes on what was merged or left out.

    It is UNKNOWN where a column is blank or says so, and missing for a row in no bin or chosen
    group. `unknown` replaces the built-in list of values that say so.
    """
    if unknown is None and isinstance(grouping, SSpec):
        unknown = QUESTION_MARK
    if not grouping.columns:
        return pd.Series(ALL_ROWS, index=frame.index, dtype="str"), []
    parts = []
    notes = []
    for column in grouping.columns:
        values = frame[find_column(frame, column)]
        part, column_notes = _assign_column(values, column, grouping, merge, unknown)
        parts.append(part)
        notes += column_notes

    groups = parts[0]
    for part in parts[1:]:
        joined = groups + JOINT + part
        groups = joined.mask(joined.notna() & ((groups == UNKNOWN) | (part == UNKNOWN)), UNKNOWN)
    limit = limits.STRATA if isinstance(grouping, SSpec) else limits.GROUPS
    count = groups[groups != UNKNOWN].nunique()
    limit.check(count, f"{quoted(grouping.title)}, with {count:,} values,")
    return groups, notes


def needs_bins(values: pd.Series, are_strata: bool) -> bool:
    """Tells whether it is a quantity with too many values to compare. An ID is not one."""
    most = limits.UNBINNED_STRATA if are_strata else limits.UNBINNED_GROUPS
    marks = unknown_marks(values, QUESTION_MARK if are_strata else None, is_quantity=True)
    known = values[~values.isin(["", *marks])]
    named_as_id = names.rank(str(values.name), names.IDENTIFIER) is not None
    return most < known.nunique() < len(known) and not named_as_id and is_numeric(known)


def suggest_bins(values: pd.Series) -> tuple[str, ...]:
    """Returns up to three bins of about equal size that leave no number out."""
    parsed = values.map({value: as_number(value) for value in distinct(values)})
    numbers = parsed.dropna().to_numpy(dtype=float)
    if len(np.unique(numbers)) < 2:
        return ()
    below_top = numbers[numbers < numbers.max()].max()
    low, high = np.minimum(np.quantile(numbers, [1 / 3, 2 / 3], method="lower"), below_top)
    first, second = (np.format_float_positional(edge, trim="-") for edge in (low, high))
    if (numbers % 1 != 0).any():
        if low == high:
            return f"<={first}", f">{first}"
        above_low = numbers[numbers > low].min()
        first = np.format_float_positional(above_low, trim="-")
        return f"<{first}", f"{first}-{second}", f">{second}"
    middle = () if low == high else (f"{int(low) + 1}-{second}",)
    return f"<={first}", *middle, f">={int(high) + 1}"


def _assign_column(
    values: pd.Series, column: str, grouping: Grouping, merge: bool, unknown: Sequence[str] | None
) -> tuple[pd.Series, list[str]]:
    bins, chosen = grouping.bins.get(column), grouping.groups.get(column)
    wanted = {spelling_key(member) for members in (chosen or {}).values() for member in members}
    marks = unknown_marks(values, unknown, is_quantity=bool(bins))
    marks = [mark for mark in marks if spelling_key(mark) not in wanted]
    known, notes = without_marks(values, marks)
    groups, merges = (_bin(known, bins), []) if bins else categories(known, merge)
    notes += merges
    if chosen:
        groups, choice_notes = _choose(groups, chosen, merge)
        notes += choice_notes
    elif not bins:
        groups = recode(groups, {v: UNKNOWN if is_unknown(v) else v for v in distinct(groups)})
        notes += _check_values(groups[groups != UNKNOWN], column, isinstance(grouping, SSpec))
    if (outside := groups.isna()).any():
        notes.append(
            f"Left out {counted(int(outside.sum()))} whose {quoted(column)} is in no "
            f"{'chosen group' if chosen else 'bin'}: {listed(sorted(distinct(values[outside])))}."
        )
    return groups, notes


def _bin(values: pd.Series, written: Sequence[str]) -> pd.Series:
    column = str(values.name)
    bins = parse_bins(written, column)
    codes: dict[str, str | None] = {}
    for value in distinct(values):
        if (number := as_number(value)) is not None:
            codes[value] = name_of_bin(number, bins)
        elif is_unknown(value):
            codes[value] = UNKNOWN
        else:
            row = int(values.index[values == value][0]) + 1
            raise InputError(
                f"{quoted(column)} has bins, but {quoted(value)} in data row {row:,} is not a "
                "number. Write it like 1234.5, or leave it blank if it is unknown."
            )
    return recode(values, codes)


def _choose(
    values: pd.Series, chosen: Mapping[str, Sequence[str]], merge: bool
) -> tuple[pd.Series, list[str]]:
    column = quoted(str(values.name))
    key = spelling_key if merge else str.strip
    owners: dict[str, str] = {}
    for group, members in chosen.items():
        for member in members:
            if (owner := owners.setdefault(key(member), group)) != group:
                raise InputError(
                    f"{quoted(member)} in {column} is in two groups: {listed([owner, group])}."
                )
    present = distinct(values)
    codes = {v: owners.get(key(v), UNKNOWN if is_unknown(v) else None) for v in present}
    seen = set(map(key, present))
    absent = [
        member for members in chosen.values() for member in members if key(member) not in seen
    ]
    notes = [f"No row has {listed(absent)} in {column}; check the spelling."] if absent else []
    return recode(values, codes), notes


def _check_values(values: pd.Series, column: str, are_strata: bool) -> list[str]:
    """Refuses a column whose values, taken as they are, cannot be groups."""
    count = values.nunique()
    is_id = count >= FEWEST_IDS and count > ID_SHARE * len(values)
    named_as_id = names.rank(column, names.IDENTIFIER) is not None
    if count > limits.UNBINNED_GROUPS and not named_as_id and is_numeric(values):
        most = limits.UNBINNED_STRATA if are_strata else limits.UNBINNED_GROUPS
        fact = f"{quoted(column)} has {count:,} different numbers"
        key = json.dumps(column, ensure_ascii=False)
        bins = json.dumps(suggest_bins(values))
        fix = f"on the Data screen, or in an audit file with bins = {{ {key} = {bins} }}"
        if is_id or count > most:
            raise InputError(
                f"{fact}, too many to compare (the limit is {most}, each shared by several rows). "
                f"If it is a quantity, bin it {fix}. If it is an ID, choose another column."
            )
        return [f"{fact}, each its own stratum. If it is a quantity, bin it {fix}."]
    if is_id:
        raise InputError(
            f"{quoted(column)} has {count:,} different values in {counted(len(values))}, so it "
            "looks like an ID or free text. Choose a column whose values many rows share."
        )
    words = [value for value in distinct(values) if as_number(value) is None]
    if words and count - len(words) > max(limits.UNBINNED_GROUPS, len(words)) and not named_as_id:
        return [
            f"Each of the {count - len(words):,} numbers in {quoted(column)} is compared on its "
            f"own, since the column also holds {listed(sorted(words))}. If it is a quantity, "
            "write numbers or blanks in their place, and bin it."
        ]
    return []
