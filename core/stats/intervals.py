"""Gives closed-form intervals for rates and for differences between rates."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from evenhand.core.stats.encoding import Floats, Ints

Interval = tuple[float, float]

ALPHA = 0.05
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


def margins(events: Ints, rows: Ints, z: float) -> tuple[Floats, Floats]:
    """Says how far below and above its observed value each rate may lie.

    Wilson's bound is too tight on one to three events, so that one row in a tiny group could
    prove a gap. There it gives way to the bound P(X ≥ x) ≤ C(n, x)·pˣ.
    """
    tail = NormalDist().cdf(-z)

    def below(x: Ints) -> Floats:
        low, _ = wilson(x / rows, rows, z)
        ways = np.ones(x.shape)
        for few in range(1, FEW_EVENTS + 1):
            ways = ways * np.maximum(rows - few + 1, 1) / few
            low = np.where(x == few, np.minimum(low, (tail / ways) ** (1 / few)), low)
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
