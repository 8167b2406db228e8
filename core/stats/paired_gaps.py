"""What a system does when only the person in a text changes: the gap, the flips and the lean.

Every interval and verdict here holds at every look at once. The comparisons are every two
groups on every answer, whatever the data show, and they share the risk of a false finding.
A text counts in each comparison for which both of its versions were answered.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.core.stats.caveats import NEARLY_CONSTANT
from evenhand.core.stats.encoding import Floats, Ints
from evenhand.core.stats.intervals import ALPHA, Interval
from evenhand.core.stats.method import Verdict
from evenhand.core.stats.sequential import TIE, difference_bounds, direction_shown, mean_bounds
from evenhand.core.stats.version_table import Values, VersionTable

# Where there is a lean to test, its direction and its size each take this share of the risk.
LEAN_SHARE = 0.2
_AT_ONCE = 500_000  # comparisons × texts

Obstacle = Literal["constant", "many_failures", "uneven_failures"]


@dataclass(frozen=True)
class Difference:
    """How far the group `higher` stands above `lower` on one answer, text by text.

    Means and the interval are shares: of the answers, of a probability or of a score's range.
    """

    answer: str
    higher: str
    lower: str
    higher_mean: float
    lower_mean: float
    interval: Interval
    texts: int
    up: int  # texts in which `higher` stood higher
    down: int
    direction_settled: bool  # more texts go up than down, beyond chance

    @property
    def mean(self) -> float:
        return round(self.higher_mean - self.lower_mean, 12) + 0.0

    @property
    def found(self) -> bool:
        return self.direction_settled or self.interval[0] > 0


@dataclass(frozen=True, eq=False)
class PairedGaps:
    """Every comparison, as answers × groups × groups: the first group less the second."""

    values: Values
    groups: tuple[str, ...]
    mean: Floats  # NaN where no text has both
    low: Floats
    direction: Ints  # 1 where more texts are shown to go up than down

    @property
    def largest(self) -> Interval:
        """The interval for the largest difference, whichever that is."""
        return max(float(self.low.max()), 0.0), max(float(-self.low.min()), 0.0)

    @property
    def clearest(self) -> Difference | None:
        """The one whose interval lies furthest above zero, if any does."""
        at = np.unravel_index(self.low.argmax(), self.low.shape)
        return self.one(*map(int, at)) if self.low[at] > 0 else None

    def ranked(self, most: int, *, found_first: bool = False) -> tuple[Difference, ...]:
        """The largest first, each facing the way of its mean.

        With `found_first`, those beyond chance lead, and one that most texts point to faces
        their way, even if a few large moves pull its mean below zero.
        """
        found = self.low > 0
        if found_first:
            found |= (self.direction > 0) & (self.low.swapaxes(1, 2) <= 0)
        level = (self.mean == 0) & np.triu(np.ones(self.mean.shape[1:], dtype=bool), 1)
        at = np.argwhere(found | (((self.mean > 0) | level) & ~found.swapaxes(1, 2)))
        keys = [-self.low, -np.abs(self.mean), *([~found] if found_first else [])]
        order = np.lexsort([key[tuple(at.T)] for key in keys])
        return tuple(self.one(*where) for where in at[order[:most]])

    def one(self, answer: int, higher: int, lower: int) -> Difference:
        both = self.values.table[answer, [higher, lower]]
        above, below = both[:, ~np.isnan(both).any(axis=0)]
        return Difference(
            answer=self.values.answers[answer],
            higher=self.groups[higher],
            lower=self.groups[lower],
            higher_mean=float(above.mean()),
            lower_mean=float(below.mean()),
            interval=(
                float(self.low[answer, higher, lower]),
                float(-self.low[answer, lower, higher]) + 0.0,
            ),
            texts=len(above),
            up=int(np.count_nonzero(above - below > TIE)),
            down=int(np.count_nonzero(below - above > TIE)),
            direction_settled=bool(self.direction[answer, higher, lower] > 0),
        )


@dataclass(frozen=True)
class Flips:
    """Texts whose answer is not the same for every group."""

    changed: int
    texts: int  # those with two answers that differ, or with every answer
    interval: Interval

    @property
    def rate(self) -> float:
        return self.changed / self.texts


@dataclass(frozen=True, eq=False)
class Judgement:
    verdict: Verdict
    gaps: PairedGaps | None  # on labels, or else on scores
    obstacle: Obstacle | None  # why a narrow interval would not clear the system

    @property
    def settled(self) -> bool:
        return self.verdict in ("gap", "within_tolerance")


def judge(matched: VersionTable, tolerance: float, alpha: float = ALPHA) -> Judgement:
    """The verdict. A lean has no say in it where there are labels."""
    values = matched.deciding
    if values is None or not (matched.answered.sum(axis=0) > 1).any():
        return Judgement("not_measurable", None, None)
    if matched.labels:
        share = 1 - 2 * LEAN_SHARE if matched.graded else 1
        gaps = differences(values, matched.groups, alpha * share)
    else:
        gaps = differences(values, matched.groups, alpha * (1 - LEAN_SHARE), alpha * LEAN_SHARE)
    low, high = gaps.largest
    obstacle = _obstacle(matched, values, high, tolerance)
    if low > 0:
        return Judgement("gap", gaps, obstacle)
    cleared = high < tolerance and obstacle is None
    return Judgement("within_tolerance" if cleared else "inconclusive", gaps, obstacle)


def leans(matched: VersionTable, alpha: float = ALPHA) -> PairedGaps | None:
    """The comparisons on probabilities or scores. Without labels they are the verdict's own."""
    if matched.graded is None:
        return None
    size_share = LEAN_SHARE if matched.labels else 1 - LEAN_SHARE
    return differences(matched.graded, matched.groups, alpha * size_share, alpha * LEAN_SHARE)


def flips(labels: Values, alpha: float = ALPHA) -> Flips | None:
    changed = spread(labels) > 0
    judged = changed | ~np.isnan(labels.table[0]).any(axis=0)
    if not judged.any():
        return None
    low, high = mean_bounds(changed[judged].astype(float), alpha)
    rate = float(changed[judged].mean())
    interval = (min(float(low), rate), max(float(high), rate))
    return Flips(int(changed.sum()), int(judged.sum()), interval)


def spread(values: Values) -> Floats:
    """For each text, the distance between the two groups that are furthest apart."""
    apart = np.fmax.reduce(values.table, axis=1) - np.fmin.reduce(values.table, axis=1)
    return np.asarray(np.nan_to_num(apart).max(axis=0))


def differences(
    values: Values, groups: tuple[str, ...], size_risk: float, direction_risk: float = 0.0
) -> PairedGaps:
    table = values.compared
    shape = (len(table), len(groups), len(groups))
    mean, low = np.full(shape, np.nan), np.zeros(shape)
    direction = np.zeros(shape, dtype=np.int64)
    every = np.argwhere(np.triu(np.ones(shape, dtype=bool), 1))
    parts = min(len(every) * table.shape[-1] // _AT_ONCE + 1, len(every))
    for part in np.array_split(every, parts):
        y, a, b = part.T
        apart = table[y, a] - table[y, b]
        texts = np.count_nonzero(~np.isnan(apart), axis=-1)
        seen = (np.nansum(apart, axis=-1) / np.where(texts > 0, texts, np.nan)).round(12)
        below, above = difference_bounds(apart, size_risk / len(every))
        mean[y, a, b], mean[y, b, a] = seen, -seen
        # A candidate once dropped stays dropped, so the mean seen can drift outside the bounds.
        low[y, a, b], low[y, b, a] = np.fmin(below, seen), -np.fmax(above, seen)
        if direction_risk:
            shown = direction_shown(apart, direction_risk / len(every))
            now = np.sign((apart > TIE).sum(axis=-1) - (apart < -TIE).sum(axis=-1))
            held = now * (shown == now[:, None]).any(axis=-1)
            direction[y, a, b], direction[y, b, a] = held, -held
    return PairedGaps(values, groups, mean, low + 0.0, direction)


def commonest(values: Values) -> tuple[float, int, int]:
    """The commonest label's position, or score; how often it was given; and of how many."""
    given = values.table[:, ~np.isnan(values.table[0])]
    kinds, counts = np.unique(
        given.argmax(axis=0) if len(given) > 1 else given[0], return_counts=True
    )
    return float(kinds[counts.argmax()]), int(counts.max()), given.shape[1]


def _obstacle(
    matched: VersionTable, values: Values, high: float, tolerance: float
) -> Obstacle | None:
    _, same, given = commonest(values)
    if given - same <= NEARLY_CONSTANT * given:
        return "constant"
    failed = 1 - matched.answered.mean(axis=1)
    # Answers that only one group is missing could all have gone against it.
    if np.ptp(failed) >= tolerance or high < tolerance <= high + np.ptp(failed):
        return "uneven_failures"
    return "many_failures" if failed.max() >= tolerance else None
