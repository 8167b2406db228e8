"""Gives closed-form intervals for rates and for differences between rates.

Rows may have weights, and may come in sets. `unit` numbers each row's set.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.stats.encoding import Floats, Ints, Mask

Interval = tuple[float, float]

ALPHA = 0.05
PART_ALPHA = ALPHA / 4  # of an explanation, for each of cues, words, slices and periods
FEW_EVENTS = 3


@dataclass(frozen=True)
class Measured:
    """Holds a figure, or the change in one, with its interval."""

    value: float
    interval: Interval

    @property
    def low(self) -> float:
        return self.interval[0]

    @property
    def high(self) -> float:
        return self.interval[1]

    @property
    def rose(self) -> bool:
        return self.low > 0

    @property
    def fell(self) -> bool:
        return self.high < 0

    def __neg__(self) -> "Measured":
        return Measured(-self.value, (-self.high, -self.low))


def change_between(new: Measured, old: Measured) -> Measured:
    """Uses each figure's own interval. That ignores what the two share, so it errs wide."""
    return Measured(
        round(new.value - old.value, 12) + 0.0, (new.low - old.high, new.high - old.low)
    )


def critical(claims: int = 1, alpha: float = ALPHA) -> float:
    """Returns the z at which this many two-sided intervals all hold together (Bonferroni)."""
    return -NormalDist().inv_cdf(alpha / 2 / max(claims, 1))


def wilson(rate: ArrayLike, rows: ArrayLike, z: float) -> tuple[Floats, Floats]:
    p, n = np.asarray(rate, dtype=float), np.asarray(rows, dtype=float)
    centre = (n * p + z**2 / 2) / (n + z**2)
    margin = z * np.sqrt(np.maximum(n * p * (1 - p), 0) + z**2 / 4) / (n + z**2)
    return np.clip(centre - margin, 0, p), np.clip(centre + margin, p, 1)


def rate_interval(rate: float, rows: float) -> Interval:
    low, high = wilson(rate, rows, critical())
    return float(low), float(high)


def measured_rate(count: int, rows: int) -> Measured:
    return Measured(float(count / rows), rate_interval(count / rows, rows))


def margins(events: Ints | Floats, rows: Ints | Floats, z: float) -> tuple[Floats, Floats]:
    """Says how far below and above its observed value each rate may lie.

    Wilson's bound is too tight on one to three events, so that one row in a tiny group could
    prove a gap. There it gives way to the bound P(X ≥ x) ≤ C(n, x)·pˣ.
    """
    tail = NormalDist().cdf(-z)

    def below(x: Ints | Floats) -> Floats:
        low, _ = wilson(x / rows, rows, z)
        ways = np.ones(x.shape)
        for few in range(1, FEW_EVENTS + 1):
            ways = ways * np.maximum(rows - few + 1, 1) / few
            low = np.where(x.round() == few, np.minimum(low, (tail / ways) ** (1 / few)), low)
        return np.asarray(x / rows - low)

    return below(events), below(rows - events)


def paired_interval(
    gap: Floats | float, discordant: Floats | float, sets: Ints | float, z: float
) -> tuple[Floats, Floats]:
    """Gives Newcombe's interval for a gap within sets, from the share of sets that disagree.

    The gap is the share that favours one group less the share that favours the other, and
    those two shares are negatively correlated.
    """
    # Rounding can leave either share a hair under zero.
    ahead, behind = np.maximum(discordant + gap, 0) / 2, np.maximum(discordant - gap, 0) / 2
    ahead_low, ahead_high = wilson(ahead, sets, z)
    behind_low, behind_high = wilson(behind, sets, z)
    overlap = np.sqrt(ahead * behind / np.maximum((1 - ahead) * (1 - behind), 1e-12))

    def combined(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.sqrt(a**2 + b**2 + 2 * overlap * a * b))

    return (
        gap - combined(ahead - ahead_low, behind_high - behind),
        gap + combined(ahead_high - ahead, behind - behind_low),
    )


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


def weighted_change(
    differences: Floats, weight: Floats, unit: Ints, z: float | None = None
) -> Measured:
    """Returns the change in a rate, from each row's −1, 0 or 1, with a paired interval."""
    change = float(np.average(differences, weights=weight))
    share = weight / weight.sum()
    units = 1 / variance_of(share, unit)
    # For equal, independent rows this is exactly the share that differ.
    square = min(units * variance_of(share * (differences - change), unit) + change**2, 1)
    low, high = paired_interval(change, max(square, abs(change)), units, z or critical())
    return Measured(change, (max(float(low), -1.0), min(float(high), 1.0)))
