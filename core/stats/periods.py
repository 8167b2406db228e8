"""Measures a gap in each week, month, quarter or year, and tests once whether it changed.

The change is a step, or a stretch of periods that differs from those around it. Every step and
stretch that could have been chosen has a share of the risk (Bonferroni).
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from evenhand.core.stats.contrast import FEWEST_A_SIDE, Contrast, PartGap
from evenhand.core.stats.encoding import Ints, Mask
from evenhand.core.stats.intervals import ALPHA, PART_ALPHA, critical

_LENGTHS = ("W", "M", "Q", "Y")
_MOST_PERIODS = 26
_ROWS_A_PERIOD = 40  # on average; with fewer, longer periods are taken
_STEPS_SHARE = 0.75  # of the risk
_AS_GOOD = 7.35  # in chi-square: the 95% set for the time of a step (Siegmund 1988)


@dataclass(frozen=True, eq=False)
class Period:
    span: pd.Period
    members: Mask
    gap: PartGap | None


@dataclass(frozen=True)
class Change:
    """Sets the periods from `start` up to `end` against the others. A step has no end."""

    start: int
    end: int | None
    gap: PartGap
    rest: PartGap
    confirmed: bool
    likely_starts: tuple[int, int]  # the earliest and the latest


@dataclass(frozen=True)
class Timeline:
    periods: tuple[Period, ...]  # those with rows, in order
    change: Change | None  # the clearest, if there are rows enough to test any


def over_time(contrast: Contrast, days: pd.Series) -> Timeline:
    """`days` has each row's date, or NaT."""
    codes, spans = pd.factorize(days.dt.to_period(_length(days.dropna())), sort=True)
    periods = tuple(
        Period(span, codes == code, contrast.gap(codes == code, critical()))
        for code, span in enumerate(spans)
    )
    dated = codes >= 0
    change = _change(contrast.only(dated), codes[dated], len(spans)) if len(spans) > 1 else None
    return Timeline(periods, change)


def _length(days: pd.Series) -> str:
    """Returns the shortest period that makes few enough, and tells more than the next one up."""
    counts = {length: days.dt.to_period(length).nunique() for length in _LENGTHS}
    most = min(_MOST_PERIODS, max(len(days) // _ROWS_A_PERIOD, 4))
    finest = max((count for count in counts.values() if count <= most), default=counts["Y"])
    if finest == 1:  # one period would test nothing
        finest = min((count for count in counts.values() if count > 1), default=1)
    return next(length for length in reversed(_LENGTHS) if counts[length] == finest)


def _change(contrast: Contrast, codes: Ints, count: int) -> Change | None:
    starts, ends = np.array(list(combinations(range(1, count + 1), 2))).T
    is_step = ends == count
    before = np.cumsum(contrast.sums(codes, count), axis=-1)
    evidence = contrast.leads(before[..., ends - 1] - before[..., starts - 1])[1] ** 2
    shares = np.where(
        is_step, _STEPS_SHARE / is_step.sum(), (1 - _STEPS_SHARE) / max((~is_step).sum(), 1)
    )
    best = int(np.where(evidence > 0, evidence + 2 * np.log(shares), -np.inf).argmax())
    inside = (starts[best] <= codes) & (codes < ends[best])

    def gaps(risk: float) -> list[PartGap]:
        z = critical(alpha=risk * shares[best])
        return [gap for part in (inside, ~inside) if (gap := contrast.gap(part, z))]

    tested = gaps(PART_ALPHA)
    if len(tested) < 2 or min(gap.fewest for gap in tested) < FEWEST_A_SIDE:
        return None
    gap, rest = gaps(ALPHA)
    likely = starts[(ends == ends[best]) & (evidence >= evidence[best] - _AS_GOOD)]
    return Change(
        start=int(starts[best]),
        end=None if is_step[best] else int(ends[best]),
        gap=gap,
        rest=rest,
        confirmed=tested[0].is_above(tested[1]) or tested[1].is_above(tested[0]),
        likely_starts=(int(likely.min()), int(likely.max())),
    )
