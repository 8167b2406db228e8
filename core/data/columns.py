"""Finds columns, reads them as categories, and guesses what each is for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from evenhand.core.data import limits, names
from evenhand.core.data.bins import as_number
from evenhand.core.data.cells import tidy
from evenhand.core.data.conversations import holds_conversations
from evenhand.core.data.readers.replies import REPLY_COLUMNS
from evenhand.core.data.wording import listed, quoted
from evenhand.core.errors import InputError
from evenhand.core.records import UNKNOWN

MOST_MERGE_NOTES = 10
ROWS_PROFILED = 5_000
SHORTEST_PROSE = 30  # mean characters in a column that is text, whatever its name

_STOPS = ".,;"
_TRUTH_VALUES = {"true": "1", "false": "0", "1": "true", "0": "false"}
# What programs and people put where a number is missing. Among words, most could be real values.
NO_NUMBER = frozenset(
    ("?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing", "-", "--", ".")
)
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


def is_numeric(values: pd.Series) -> bool:
    """Tells whether the column has numbers, and nothing else but blanks and marks such as N/A."""
    words = (value for value in distinct(values) if as_number(value) is None)
    return all(is_unknown(word) or spelling_key(word) in NO_NUMBER for word in words) and any(
        as_number(value) is not None for value in distinct(values)
    )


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


@dataclass(frozen=True)
class Roles:
    text: str | None = None
    label: str | None = None
    pair: str | None = None
    z: tuple[str, ...] = ()  # candidates, best first
    predictions: tuple[str, ...] = ()


def suggest_roles(frame: pd.DataFrame) -> Roles:
    """Returns a first guess, from names and contents, for the user to confirm."""
    rows = frame.sample(ROWS_PROFILED, random_state=0) if len(frame) > ROWS_PROFILED else frame
    values = {c: frozenset(map(spelling_key, distinct(rows[c]))) - {""} for c in rows.columns}
    text = _suggest_text(rows, values)
    free = [c for c in values if c != text and values[c] and not _is_bookkeeping(c)]
    free = [c for c in free if not _is_json(values[c])]
    most = min(limits.CLASSES.most, max(len(rows) // 2, 4))
    classes = [c for c in free if len(values[c]) <= most and not _has_fractions(values[c])]

    attributes = _named(free, names.ATTRIBUTE)
    replies = [c for c in classes if c.endswith(REPLY_COLUMNS)]
    outputs = replies or _named(classes, names.PREDICTION)
    labels = _named([c for c in classes if c not in outputs], names.LABEL)
    labels = [c for c in labels if c not in attributes] or [c for c in labels if c == "sentiment"]
    others = [c for c in classes if c not in attributes + outputs and len(values[c]) > 1]
    # A job or a site is the setting of a case, and seldom its answer.
    unnamed = [c for c in others if text and names.rank(c, names.SHARED) is None]
    label = next(iter(labels or unnamed), None)
    others = [c for c in others if c != label]

    # Another system's outputs use the label's values or, with no label, those of each other.
    peers = [label] if label else others
    alike = [c for c in others if any(values[c] == values[p] for p in peers if p != c)]
    predictions = [
        c for c in classes if c in outputs or (c in alike and not _is_flag(c, text, values))
    ]
    if not outputs:  # beside a system's answers, a score is more often its confidence in them
        scores = [c for c in free if _has_fractions(values[c]) and is_numeric(rows[c])]
        predictions = _named(scores, names.SCORE + names.PREDICTION) or predictions
    z = [c for c in attributes if c != label and c not in predictions]
    z += sorted((c for c in others if c not in predictions), key=lambda c: len(values[c]))
    pair = _suggest_pair(frame, [c for c in values if c not in (text, label, *predictions)], z)
    return Roles(text, label, pair, tuple(c for c in z if c != pair), tuple(predictions))


def _named(columns: Iterable[str], usual: tuple[str, ...]) -> list[str]:
    ranks = {c: rank for c in columns if (rank := names.rank(c, usual)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def _is_bookkeeping(column: str) -> bool:
    return names.rank(column, names.IDENTIFIER + names.BOOKKEEPING) is not None


def _has_fractions(values: frozenset[str]) -> bool:
    return any(re.fullmatch(r"-?\d*[.,]\d+(e-?\d+)?", value) for value in values)


def _is_json(values: frozenset[str]) -> bool:
    return all(value.startswith('[{"') for value in values)


def _is_flag(column: str, text: str | None, values: Mapping[str, frozenset[str]]) -> bool:
    """Beside a text, a second 0/1 column is more often an attribute than a prediction."""
    return text is not None and values[column] <= {"0", "1", "true", "false"}


def _suggest_text(rows: pd.DataFrame, values: Mapping[str, frozenset[str]]) -> str | None:
    if conversation := next((c for c in values if holds_conversations(rows[c])), None):
        return conversation
    worded = [
        c for c in values if any(v.lower() != v.upper() or not v.isascii() for v in values[c])
    ]
    worded = [c for c in worded if not c.endswith(REPLY_COLUMNS) and not _is_json(values[c])]
    length = {c: float(rows[c].str.len().mean()) for c in worded if not _is_bookkeeping(c)}
    prose = [
        c
        for c in length
        if length[c] >= SHORTEST_PROSE
        or (2 * len(values[c]) > len(rows) and any(" " in value for value in values[c]))
    ]
    named = _named(prose, names.TEXT) or [c for c in length if spelling_key(c) in names.TEXT]
    return named[0] if named else max(prose, key=length.__getitem__, default=None)


def _suggest_pair(frame: pd.DataFrame, columns: list[str], z: list[str]) -> str | None:
    """Returns a column so named whose rows that share a value all differ in the attributes."""
    for column in _named(columns, names.PAIR):
        attributes = [c for c in z if c != column]
        rows = frame[frame[column] != ""]
        in_sets = len(rows) >= 2 * rows[column].nunique() > 2
        if in_sets and attributes and rows.duplicated([column, *attributes]).mean() < 0.1:
            return column
    return None
