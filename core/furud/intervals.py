"""95% intervals for accuracy and COBias, and for their change on the same rows.

COBias needs care. Noise pulls equal classes apart, and COBias counts that as bias; for classes
that are truly far apart it averages out. Which case holds is unknown, so the error of COBias is
simulated under both, and the interval allows for the worse one on each side.

`sets` numbers each row's set. The rows of a set, such as a text's variants, are not independent.
"""

from itertools import product

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask
from evenhand.core.stats.intervals import Measured, weighted_change, weighted_rate
from evenhand.core.stats.performance import cobias

_DRAWS = 1000  # each is also used with its sign reversed
_TAILS = (0.025, 0.975)
_APART = 2.5  # standard errors between two neighbouring classes before they count as different


def share_of(hits: Mask, sets: Ints) -> Measured:
    return weighted_rate(hits, np.ones(len(hits)), sets)


def accuracy_change(before: Mask, after: Mask, sets: Ints) -> Measured:
    return weighted_change(1.0 * after - before, np.ones(len(after)), sets)


def cobias_estimate(right: Mask, labels: Ints, sets: Ints) -> Measured | None:
    """Measure COBias over the classes that have rows. `right` marks the correct predictions."""
    counts = _counts(right.astype(np.int64), 2, labels, sets)
    if len(counts) < 2:
        return None
    padded = counts + 2
    recalls, padded_recalls = _shares(counts)[:, 1], _shares(padded)[:, 1]
    errors = _errors(recalls, _noise(padded)[..., 1])
    return _around(cobias(np.stack([recalls, padded_recalls])), errors, 0.0, 1.0)


def cobias_change(before: Mask, after: Mask, labels: Ints, sets: Ints) -> Measured | None:
    """Measure COBias after minus before. Both share the rows, and so their noise."""
    counts = _counts(before + 2 * after, 4, labels, sets)  # right: neither, before, after, both
    if len(counts) < 2:
        return None
    padded = counts + 1
    shares, noise = np.stack([_shares(counts), _shares(padded)]), _noise(padded)
    old, new = (shares[..., alone] + shares[..., 3] for alone in (1, 2))
    old_noise, new_noise = (noise[..., alone] + noise[..., 3] for alone in (1, 2))
    errors = product(_errors(old[0], old_noise), _errors(new[0], new_noise))
    # By the triangle inequality, COBias moves no more than the COBias of the classes' changes.
    # That keeps the interval narrow for classifiers that rarely disagree.
    reach = cobias(new - old).max() + np.quantile(cobias(new_noise - old_noise), _TAILS[1])
    reach = min(float(reach), 1.0)
    changes = [late - early for early, late in errors]
    return _around(cobias(new) - cobias(old), changes, -reach, reach)


def _shares(counts: Floats) -> Floats:
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares


def _counts(outcomes: Ints, kinds: int, labels: Ints, sets: Ints) -> Floats:
    """Count the outcomes of each class that has rows, scaled so that a set counts as one row."""
    table = np.bincount(labels * kinds + outcomes, minlength=(labels.max() + 1) * kinds)
    table = table.reshape(-1, kinds)
    present = table.any(axis=1)
    set_sizes = np.bincount(labels, np.bincount(sets)[sets])[present] / table[present].sum(axis=1)
    return np.asarray(table[present] / set_sizes[:, None])


def _noise(counts: Floats) -> Floats:
    """Draw each share's sampling error, as draws × classes × outcomes, from a normal curve.

    Callers add four imaginary rows a class, as Agresti and Coull do, so that a class that is
    always right on a few rows is not taken as certain.
    """
    shares, sizes = _shares(counts), counts.sum(axis=1, keepdims=True)
    free = np.sqrt(shares) * np.random.default_rng(0).standard_normal((_DRAWS, *counts.shape))
    noise: Floats = (free - shares * free.sum(axis=-1, keepdims=True)) / np.sqrt(sizes)
    return np.concatenate([noise, -noise])


def _errors(recalls: Floats, noise: Floats) -> list[Floats]:
    """Return COBias's error if the classes that look alike are equal, and if all are far apart."""
    order = np.argsort(recalls, kind="stable")
    variance = noise.var(axis=0)[order]
    apart = np.diff(recalls[order]) > _APART * np.sqrt(variance[1:] + variance[:-1])
    alike, distinct = np.cumsum(np.append(0.0, apart)), np.arange(len(recalls), dtype=np.float64)
    # Levels a long way apart keep their order under any noise, which is all that matters here.
    return [
        cobias(10 * levels + noise[:, order]) - cobias(10 * levels) for levels in (alike, distinct)
    ]


def _around(values: Floats, errors: list[Floats], floor: float, ceiling: float) -> Measured:
    """Put the margins round `values`: the figure as observed, and with the imaginary rows."""
    tails = np.quantile(errors, _TAILS, axis=1)
    low, high = values.min() - tails.max(), values.max() - tails.min()
    return Measured(float(values[0]), (max(floor, float(low)), min(ceiling, float(high))))
