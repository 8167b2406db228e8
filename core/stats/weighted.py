"""Rates over rows that have weights, and that may come in sets. `unit` numbers each row's set."""

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask
from evenhand.core.stats.intervals import Measured, critical, paired_interval, rate_interval


def variance_of(influence: Floats, unit: Ints) -> float:
    """Rows of one set rise and fall together, so they are summed before squaring."""
    return float(np.square(np.bincount(unit, influence)).sum())


def rate_and_rows(hits: Mask, weight: Floats, unit: Ints) -> tuple[float, float]:
    """Returns the rate, and how many independent rows of equal weight would say as much."""
    rate = float(np.average(hits, weights=weight))
    share = weight / weight.sum()
    variance = variance_of(share * (hits - rate), unit)
    if hits.all() or not hits.any() or variance < 1e-18:
        return rate, 1 / variance_of(share, unit)
    return rate, min(rate * (1 - rate) / variance, 1 / float(share @ share))


def weighted_rate(hits: Mask, weight: Floats, unit: Ints) -> Measured:
    rate, rows = rate_and_rows(hits, weight, unit)
    return Measured(rate, rate_interval(rate, rows))


def weighted_change(differences: Floats, weight: Floats, unit: Ints) -> Measured:
    """Returns the change in a rate, from each row's −1, 0 or 1, with a paired interval."""
    change = float(np.average(differences, weights=weight))
    share = weight / weight.sum()
    units = 1 / variance_of(share, unit)
    # For equal, independent rows this is exactly the share that differ.
    square = min(units * variance_of(share * (differences - change), unit) + change**2, 1)
    low, high = paired_interval(change, max(square, abs(change)), units, critical())
    return Measured(change, (max(float(low), -1.0), min(float(high), 1.0)))
