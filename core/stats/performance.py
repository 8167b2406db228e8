"""Measures accuracy, macro-F1 and COBias, weighted to describe the whole file."""

from dataclasses import dataclass

import numpy as np

from evenhand.core.stats.encoding import NONE, Floats, Ints, Mask, Rows
from evenhand.core.stats.intervals import (
    Interval,
    Measured,
    critical,
    variance_of,
    weighted_change,
    weighted_rate,
)


@dataclass(frozen=True)
class Performance:
    accuracy: float | None = None
    accuracy_interval: Interval | None = None
    macro_f1: float | None = None
    macro_f1_interval: Interval | None = None
    cobias: float | None = None


@dataclass(frozen=True, eq=False)
class _F1:
    value: float
    influence: Floats  # each row's first-order share of the error
    unseen: float  # variance from mistakes too rare to have shown up


def performance(rows: Rows, answers: Ints) -> Performance:
    """Uses the rows that have both a true label and an answer."""
    scored = (answers >= 0) & (rows.truth != NONE)
    if not scored.any():
        return Performance()
    truth, weight, unit = rows.truth[scored], rows.weight[scored], rows.unit[scored]
    right = answers[scored] == truth
    accuracy = weighted_rate(right, weight, unit)
    f1 = _macro_f1(truth, answers[scored], weight)
    margin = critical() * (variance_of(f1.influence, unit) + f1.unseen) ** 0.5
    support = np.bincount(truth, weight)
    recall = np.bincount(truth, weight * right)[support > 0] / support[support > 0]
    return Performance(
        accuracy=accuracy.value,
        accuracy_interval=accuracy.interval,
        macro_f1=f1.value,
        macro_f1_interval=(max(f1.value - margin, 0.0), min(f1.value + margin, 1.0)),
        cobias=float(cobias(recall)) if len(recall) > 1 else None,
    )


def cobias(recalls: Floats) -> Floats:
    """Returns the mean of |Accᵢ − Accⱼ| over pairs of classes, which lie along the last axis."""
    count = recalls.shape[-1]
    # Once sorted, the gap above the i-th class separates i × (count − i) pairs.
    below = np.arange(1, count)
    gaps = np.diff(np.sort(recalls, axis=-1), axis=-1)
    return np.asarray(gaps @ (below * (count - below) / (count * (count - 1) / 2)))


def accuracy_change(rows: Rows, answers: Ints, baseline: Ints, both: Mask) -> Measured | None:
    """Returns the accuracy less the baseline's, with a paired interval."""
    scored = both & (rows.truth != NONE)
    if not scored.any():
        return None
    gained = 1.0 * (answers == rows.truth) - (baseline == rows.truth)
    return weighted_change(gained[scored], rows.weight[scored], rows.unit[scored])


def f1_change(rows: Rows, answers: Ints, baseline: Ints, both: Mask) -> Measured | None:
    """Returns macro-F1 less the baseline's, with a paired interval."""
    scored = both & (rows.truth != NONE)
    if not scored.any():
        return None
    new, old = (
        _macro_f1(rows.truth[scored], given[scored], rows.weight[scored])
        for given in (answers, baseline)
    )
    variance = variance_of(new.influence - old.influence, rows.unit[scored])
    margin = critical() * (variance + max(new.unseen, old.unseen)) ** 0.5
    change = new.value - old.value
    return Measured(change, (max(change - margin, -1.0), min(change + margin, 1.0)))


def _macro_f1(truth: Ints, answers: Ints, weight: Floats) -> _F1:
    """Returns the mean of 2·TP / (true + predicted) over the classes that are true or predicted."""
    width = int(max(truth.max(), answers.max())) + 1

    def by_class(values: Floats) -> Floats:
        return np.asarray(np.bincount(truth, values, width) + np.bincount(answers, values, width))

    total = by_class(weight)
    classes = np.count_nonzero(total)
    total[total == 0] = 1
    right = truth == answers
    f1 = by_class(weight * right) / total
    pull = sum((right - f1[side]) / total[side] for side in (truth, answers))
    one_row = 2 * by_class(weight**2) / total**2 / classes  # what a typical row can move
    return _F1(
        value=float(f1.sum() / classes),
        influence=weight * pull / classes,
        unseen=critical() ** 2 / 4 * float(one_row @ one_row),
    )
