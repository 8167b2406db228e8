"""Finds columns, and reads them as categories whatever their spelling."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping

import pandas as pd

from evenhand.core.data.cells import tidy
from evenhand.core.data.numbers import NO_NUMBER, as_number
from evenhand.core.errors import InputError
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import DesignSpec
from evenhand.core.wording import listed, quoted

MOST_MERGE_NOTES = 10
MISSING = NO_NUMBER | {"", UNKNOWN}

_STOPS = ".,;"
_TRUTH_VALUES = {"true": "1", "false": "0", "1": "true", "0": "false"}
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def spelling_key(value: str) -> str:
    """Returns a key that ignores case, spacing, Unicode form, and the .0 of a whole number."""
    key = tidy(unicodedata.normalize("NFKC", value)).casefold()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def match_key(name: str) -> str:
    """Returns a key for the name of a column or class, which ignores spaces between words too."""
    return spelling_key(name).replace(" ", "")


def is_unknown(value: str) -> bool:
    return spelling_key(value) in ("", UNKNOWN)


def is_missing(value: str) -> bool:
    """Tells whether a cell among numbers is blank, unknown, or a mark such as N/A."""
    return spelling_key(value) in MISSING


def is_numeric(values: pd.Series) -> bool:
    """Tells whether the column has numbers, and nothing else but blanks and marks such as N/A."""
    present = distinct(values)
    words = (value for value in present if as_number(value) is None)
    return all(map(is_missing, words)) and any(as_number(value) is not None for value in present)


def distinct(values: pd.Series) -> list[str]:
    return list(values.dropna().unique().tolist())


def recode(values: pd.Series, codes: Mapping[str, str | None]) -> pd.Series:
    """Replaces each value by its code. A value without one becomes missing."""
    return values.map(codes).astype("str")


def find_column(frame: pd.DataFrame, name: str) -> str:
    if name in frame.columns:
        return name
    matches = [column for column in frame.columns if match_key(column) == match_key(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{quoted(name)} could be any of {listed(matches)}. Give the exact name.")
    raise InputError(
        f"There is no column {quoted(name)}. The columns are {listed(frame.columns, 50)}."
    )


def columns_in_use(frame: pd.DataFrame, spec: DesignSpec) -> set[str]:
    data, groups = spec.data, spec.z.columns if spec.z and not spec.swap else ()
    roles = (data.text, data.label, data.pair, data.cluster, *data.predictions)
    return {find_column(frame, name) for name in (*roles, *groups, *spec.s.columns) if name}


def require_unused(frame: pd.DataFrame, spec: DesignSpec, column: str, key: str) -> None:
    if column in columns_in_use(frame, spec):
        raise InputError(f"{quoted(column)} already has another job in this audit.", key=key)


def categories(values: pd.Series, merge: bool = True) -> tuple[pd.Series, list[str]]:
    """Returns trimmed values, each under its commonest spelling, and notes on what was merged."""
    counts = values.value_counts(sort=False)
    variants: dict[str, dict[str, int]] = defaultdict(dict)
    for value, count in zip(counts.index.tolist(), counts.tolist(), strict=True):
        variants[spelling_key(value) if merge else value.strip()][value] = count
    for key in [key for key in variants if merge and _has_stray_stop(key, variants)]:
        variants[key.rstrip(_STOPS)] |= variants.pop(key)

    codes: dict[str, str] = {}
    merges = []
    for key, spellings in variants.items():
        chosen = _best_spelling(key, spellings) if merge and key else key
        codes |= dict.fromkeys(spellings, chosen)
        if key and len(spellings) > 1:
            merges.append((chosen, sorted(spellings.keys() - {chosen})))
    where = "" if values.name is None else f" in {quoted(str(values.name))}"
    notes = [
        f"Merged spellings{where}: {listed(others)} counted as {quoted(chosen)}."
        for chosen, others in sorted(merges)[:MOST_MERGE_NOTES]
    ]
    if len(merges) > MOST_MERGE_NOTES:
        notes.append(f"Merged spellings of {len(merges) - MOST_MERGE_NOTES:,} more values{where}.")
    return recode(values, codes), notes


def _has_stray_stop(key: str, keys: Container[str]) -> bool:
    """A "nurse." beside "nurse" is a slip of the hand, but "U.S." on its own is a name."""
    bare = key.rstrip(_STOPS)
    return bare not in (key, "") and bare in keys


def _best_spelling(key: str, spellings: Mapping[str, int]) -> str:
    """Picks the commonest, among equals the plainest, and then the first in code-point order."""
    counts: dict[str, int] = defaultdict(int)
    for spelling, count in spellings.items():
        counts[tidy(unicodedata.normalize("NFC", spelling))] += count
    if key in counts and key.lstrip("-").isdigit():
        return key
    return min(counts, key=lambda s: (-counts[s], s != key, s.isupper(), s))


def conform(values: pd.Series, labels: Iterable[str]) -> pd.Series:
    """Respells each value as the label that it matches, and leaves the others unchanged."""
    present = distinct(values)
    respelt = respeller(labels, present)
    return recode(values, {value: respelt(value) for value in present})


def respeller(labels: Iterable[str], present: Iterable[str]) -> Callable[[str], str]:
    """True is 1 and False is 0, unless other numbers `present` show that 1 is a grade."""
    exact = dict.fromkeys(labels)
    by_key = {spelling_key(label): label for label in reversed(exact)}
    numbers = {spelling_key(value) for value in (*exact, *present) if as_number(value) is not None}
    if numbers <= _TRUTH_VALUES.keys():
        twins = {key: by_key[twin] for key, twin in _TRUTH_VALUES.items() if twin in by_key}
        by_key = twins | by_key

    def respelt(value: str) -> str:
        key = spelling_key(value)
        return value if value in exact else by_key.get(key) or by_key.get(key.rstrip(_STOPS), value)

    return respelt
