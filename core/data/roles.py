"""Guesses what each column of a table is for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from evenhand.core.data import limits, names
from evenhand.core.data.columns import distinct, is_numeric, spelling_key
from evenhand.core.data.conversations import holds_conversations
from evenhand.core.data.readers.replies import REPLY_COLUMNS

ROWS_PROFILED = 5_000
SHORTEST_PROSE = 30  # mean characters in a column that is text, whatever its name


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
