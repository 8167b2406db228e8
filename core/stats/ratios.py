"""Gives each rate as a share of the highest, with Koopman's score interval."""

import numpy as np

from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.intervals import Measured, critical

_HALVINGS = 40


def ratios_to_highest(rates: Floats, rows: Floats) -> list[Measured]:
    """The group that looks highest may not be, so each is set against every other.

    The true ratio is the least of those. Its lower bound can fail only against the truly highest
    group, but its upper bound against any, so the upper bounds share their risk.
    """
    low, high = (_least_ratio(rates, rows, z) for z in (critical(), -critical(len(rates) - 1)))
    return [
        Measured(float(ratio), (min(float(below), float(ratio)), max(float(above), float(ratio))))
        for ratio, below, above in zip(rates / rates.max(), low, high, strict=True)
    ]


def _least_ratio(rates: Floats, rows: Floats, z: float) -> Floats:
    """Finds each group's least ratio to another, up to 1, at which the score falls to z."""
    p, m, q, n = rates[:, None], rows[:, None], rates[None], rows[None]
    low, high = np.zeros((len(rates),) * 2), np.ones((len(rates),) * 2)
    for _ in range(_HALVINGS):
        ratio = (low + high) / 2
        # The likeliest rates that stand in this ratio solve a quadratic.
        a, b, c = (m + n) * ratio, m * (ratio + p) + n * (1 + q * ratio), m * p + n * q
        second = 2 * c / (b + np.sqrt(np.maximum(b**2 - 4 * a * c, 0)))
        first = ratio * second
        variance = first * (1 - first) / m + ratio**2 * second * (1 - second) / n
        beyond = p - ratio * q > z * np.sqrt(np.maximum(variance, 1e-300))
        low, high = np.where(beyond, ratio, low), np.where(beyond, high, ratio)
    np.fill_diagonal(high, 1)
    return np.asarray(high.min(axis=1).round(10))
