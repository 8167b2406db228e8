"""Sets one group's rate against another's as a ratio, which shows a gap in a rare answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand.core.stats.encoding import Floats, Mask, Rows
from evenhand.core.stats.gaps import Gap, GapTable, criticals, named_gap
from evenhand.core.stats.intervals import Measured, critical, margins
from evenhand.core.stats.reading import Reading

_HALVINGS = 40


@dataclass(frozen=True)
class Ratio(Measured):
    """Holds a gap's lower rate as a share of its higher one."""

    gap: Gap
    limit: float
    is_required: bool  # it must be shown to be above the limit, for the system to be cleared

    @classmethod
    def of(cls, gap: Gap, low: float, high: float, limit: float, is_required: bool) -> Self:
        """It reaches 1 while the gap could be chance, so it adds no risk of a false gap."""
        value = round(gap.lower_rate / gap.higher_rate, 12)
        interval = min(float(low), value), max(float(high) if gap.beyond_noise else 1.0, value)
        return cls(value, interval, gap, limit, is_required)

    @property
    def is_under(self) -> bool:
        return self.high < self.limit

    @property
    def is_open(self) -> bool:
        """Says whether it is required, and yet could lie on either side of the limit."""
        return self.is_required and self.low < self.limit <= self.high

    def standing(self) -> tuple[bool, bool, float]:
        """Sorts first the one that says most against the system."""
        if self.is_under:
            return False, False, self.high
        return True, not self.is_required, self.low if self.is_required else self.value


def ratio_of_gaps(rows: Rows, gaps: GapTable, reading: Reading, claims: int) -> Ratio | None:
    """Finds the ratio that says most against the system. That many gaps' `claims` share the risk.

    A favourable answer's ratio is required, except among rows for which that answer is wrong:
    the better a system is, the fewer of those get it, and the less their ratio can be known.
    """
    if not reading.min_ratio or reading.graded:
        return None
    named = [named_gap(rows, record, at_cutoff=False) for record in gaps]
    records = dict(zip(named, gaps, strict=True))
    if len(rows.labels) == 2:
        other = dict(zip(rows.labels, reversed(rows.labels), strict=True))
        records |= {gap.mirrored(other[gap.label]): records[gap] for gap in named}
    named = [gap for gap in records if gap.higher_rate and reading.favourable in (None, gap.label)]
    if not named:
        return None
    rates = np.array([(gap.lower_rate, gap.higher_rate) for gap in named]).T
    sizes = np.array([(gap.lower_rows, gap.higher_rows) for gap in named]).T
    table = np.array([records[gap] for gap in named])
    events, sizes = (counts / table["inflation"] for counts in ((rates * sizes).round(), sizes))
    z, upper_z = criticals(rows, claims)
    below, above = margins(events, sizes, upper_z)
    low = _bound(rates, below[0], above[1], table["most"] - table["size"], -1)
    below, above = margins(events, sizes, z)
    high = _bound(rates, above[0], below[1], np.array([g.size - g.interval[0] for g in named]), 1)

    def is_required(gap: Gap) -> bool:
        is_wrong = gap.stratum in rows.labels and gap.stratum != gap.label
        return bool(reading.favourable) and not is_wrong

    ratios = (
        Ratio.of(gap, least, most, reading.min_ratio, is_required(gap))
        for gap, least, most in zip(named, low, high, strict=True)
    )
    return min(ratios, key=Ratio.standing)


def ratios_to_highest(rates: Floats, rows: Floats) -> list[Measured]:
    """Gives each rate as a share of the highest, with Koopman's score interval.

    The group that looks highest may not be, so each is set against every other.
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

    def is_beyond(ratio: Floats) -> Mask:
        # The likeliest rates that stand in this ratio solve a quadratic.
        a, b, c = (m + n) * ratio, m * (ratio + p) + n * (1 + q * ratio), m * p + n * q
        second = 2 * c / (b + np.sqrt(np.maximum(b**2 - 4 * a * c, 0)))
        first = ratio * second
        variance = first * (1 - first) / m + ratio**2 * second * (1 - second) / n
        return np.asarray(p - ratio * q > z * np.sqrt(np.maximum(variance, 1e-300)))

    ratios = _holds_up_to(is_beyond, (len(rates),) * 2)
    np.fill_diagonal(ratios, 1)
    return np.asarray(ratios.min(axis=1))


def _bound(rates: Floats, of_lower: Floats, of_higher: Floats, of_gap: Floats, side: int) -> Floats:
    """Gives Fieller's bound on one `side`, with each margin standing for its standard error.

    The gap's margin tells how the two rates vary together, so this serves for pairs as well.
    """

    def is_below(ratio: Floats) -> Mask:
        square = (1 - ratio) * (of_lower**2 - ratio * of_higher**2) + ratio * of_gap**2
        return np.asarray(ratio * rates[1] < rates[0] + side * np.sqrt(square.clip(0)))

    return _holds_up_to(is_below, of_gap.shape)


def _holds_up_to(holds: Callable[[Floats], Mask], shape: tuple[int, ...]) -> Floats:
    low, high = np.zeros(shape), np.ones(shape)
    for _ in range(_HALVINGS):
        is_true = holds(middle := (low + high) / 2)
        low, high = np.where(is_true, middle, low), np.where(is_true, high, middle)
    return np.asarray(high.round(10))
