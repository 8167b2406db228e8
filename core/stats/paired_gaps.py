"""Estimates the gap and the lean between versions of the same texts.

Every interval here holds at every look at once. The comparisons are every two groups on every
answer, whatever the data show. Their lower bounds share the risk of a false finding. Their upper
bounds need not, since only that of the truly largest gap must hold.
A text counts in each comparison for which both of its versions were answered.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.caveats import NEARLY_CONSTANT, Caveat, Place
from evenhand.core.stats.cutoffs import (
    count_across,
    leading_cutoff,
    leads_at_earlier_cutoffs,
    plain_cutoff,
)
from evenhand.core.stats.encoding import Floats, Ints
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA, Interval, Measured, change_between
from evenhand.core.stats.ratios import Ratio
from evenhand.core.stats.reading import NO_ANSWER, SCORE, Reading
from evenhand.core.stats.sequential import (
    TIE,
    difference_bounds,
    direction_shown,
    greatest_mean,
    lean_bounds,
    least_ratio,
)
from evenhand.core.stats.version_table import Values, VersionTable, mean_over_texts

LEAN_SHARE = 0.4  # of the risk, where there is a lean to test
_AT_ONCE = 500_000  # comparisons × texts
# One group's failures bar clearing once they are this many times the others', and exceed them by
# this share of the tolerance. Waiting until that was beyond chance would clear the system first.
_LOPSIDED, _NOTABLE = 3, 0.2


@dataclass(frozen=True, eq=False)
class PairedGaps:
    """Holds every comparison, as answers × groups × groups: the first group less the second."""

    values: Values  # what the system answered
    groups: tuple[str, ...]
    answers: tuple[str, ...]  # those compared
    table: Floats  # their answers × groups × texts
    mean: Floats  # NaN where no text has both
    low: Floats
    high: Floats
    cutoff: Floats  # NaN, unless it is the scores this high or higher that are counted
    direction: Ints  # 1 where a lean is shown to go up

    @property
    def largest(self) -> Interval:
        """Gives the interval for the largest difference, whichever that is."""
        return max(float(self.low.max()), 0.0), max(float(self.high.max()), 0.0)

    @property
    def measured(self) -> Measured:
        """Gives the largest difference that was seen, with that interval."""
        return Measured(float(np.nanmax(self.mean)), self.largest)

    @property
    def clearest(self) -> Gap | None:
        """Gives the gap whose interval lies furthest above zero, if any does."""
        at = np.unravel_index(self.low.argmax(), self.low.shape)
        return self.gap(*map(int, at)) if self.low[at] > 0 else None

    def ranked(self, most: int, *, shown_first: bool = False) -> tuple[Gap, ...]:
        """Lists the largest first, each facing the way of its mean.

        With `shown_first`, those beyond chance lead, and one that most texts point to faces
        their way, even if a few large moves pull its mean below zero.
        """
        shown = self.low > 0
        if shown_first:
            shown |= self.direction > 0
        reverse, upper = self.mean.swapaxes(1, 2), np.triu(np.ones(shown.shape, dtype=bool), 1)
        ahead = (self.mean > reverse) | ((self.mean == reverse) & upper)
        at = np.argwhere(shown | (ahead & ~(shown.swapaxes(1, 2) & np.isnan(self.cutoff))))
        keys = [-self.low, -np.abs(self.mean), *([~shown] if shown_first else [])]
        order = np.lexsort([key[tuple(at.T)] for key in keys])
        return tuple(self.gap(*where) for where in at[order[:most]])

    def leads(self, gap: Gap) -> Floats:
        """Gives each text 1 if it shows this gap, −1 if it goes the other way, and else 0."""
        sides = [self.groups.index(gap.higher), self.groups.index(gap.lower)]
        both = self.table[self.answers.index(gap.label), sides]
        above, below = both if gap.cutoff is None else 1.0 * (both >= gap.cutoff)
        return np.where(np.isnan(both).any(axis=0), 0, above - below)

    def gap(self, answer: int, higher: int, lower: int) -> Gap:
        at, both = (answer, higher, lower), self.table[answer, [higher, lower]]
        both = both[:, ~np.isnan(both).any(axis=0)]
        cutoff = None
        if not np.isnan(self.cutoff[at]):
            cutoff = plain_cutoff(float(self.cutoff[at]), self.table[answer])
        above, below = both if cutoff is None else 1.0 * (both >= cutoff)
        higher_rate, lower_rate = float(above.mean()), float(below.mean())
        return Gap(
            label=self.answers[answer],
            higher=self.groups[higher],
            lower=self.groups[lower],
            higher_rate=higher_rate,
            lower_rate=lower_rate,
            higher_rows=len(above),
            lower_rows=len(below),
            size=round(higher_rate - lower_rate, 12) + 0.0,
            interval=(float(self.low[at]) + 0.0, float(self.high[at]) + 0.0),
            cutoff=cutoff,
            up=int(np.count_nonzero(above - below > TIE)),
            down=int(np.count_nonzero(below - above > TIE)),
            direction_settled=bool(self.direction[at] > 0),
        )


def verdict_gaps(
    table: VersionTable, alpha: float, upper_alpha: float = ALPHA
) -> PairedGaps | None:
    """Makes the comparisons that the verdict rests on: of labels, or else of scores at any cut-off.

    Where every version was asked, getting no answer is compared as one more answer.
    """
    values, answered = table.judged, table.answered
    has_failures = table.all_asked and not answered.all()
    if values is None or not (answered.sum(axis=0) > (0 if has_failures else 1)).any():
        return None
    if table.labels:
        answers, compared = values.answers[: len(values.compared)], values.compared
    elif table.scores is not None:
        answers, compared = (SCORE,), table.scores[None]
    else:
        return None
    if has_failures:
        answers, compared = (*answers, NO_ANSWER), np.concatenate([compared, [~answered]])
    gaps = _unfilled(values, table.groups, answers, compared)
    every = _comparisons(gaps)
    risk = alpha * (1 - LEAN_SHARE if table.graded else 1) / len(every)
    at_cutoffs = (every[:, 0] == 0) & (table.labels is None)
    _fill_at_cutoffs(gaps, every[at_cutoffs], risk, upper_alpha)
    for at, apart in _differences(gaps, every[~at_cutoffs]):
        lower = difference_bounds(apart, risk)
        upper = lower if risk == upper_alpha else difference_bounds(apart, upper_alpha)
        _fill(gaps, at, apart, lower, upper)
    return gaps


def leans(table: VersionTable, alpha: float = ALPHA) -> PairedGaps | None:
    """Compares mean probabilities or scores. A lean has a size only once its direction is shown."""
    if (values := table.graded) is None:
        return None
    gaps = _unfilled(values, table.groups, values.answers, values.compared)
    every = _comparisons(gaps)
    for at, apart in _differences(gaps, every):
        y, a, b = at.T
        shown = direction_shown(apart, alpha * LEAN_SHARE / len(every))
        gaps.direction[y, a, b], gaps.direction[y, b, a] = shown, -shown
        low, high = lean_bounds(apart, alpha / len(every))
        bounds = np.where(shown > 0, low, np.fmin(low, 0)), np.where(shown < 0, high, high.clip(0))
        _fill(gaps, at, apart, bounds, bounds)
    return gaps


def gap_change(now: VersionTable, before: VersionTable, alpha: float) -> Measured | None:
    """Bounds the change in the largest gap by each side's own interval, at `alpha`."""
    new, old = verdict_gaps(now, alpha, alpha), verdict_gaps(before, alpha, alpha)
    return change_between(new.measured, old.measured) if new and old else None


def paired_ratio(
    labels: Values, gaps: PairedGaps, reading: Reading, alpha: float, upper_alpha: float
) -> Ratio | None:
    """Finds the ratio of two groups' rates that says most against the system."""
    got, lacks = 1.0 * (labels.table == 1), 1.0 * (labels.table == 0)
    both, only = got @ got.swapaxes(1, 2), got @ lacks.swapaxes(1, 2)
    other = only.swapaxes(1, 2)
    counts = [reading.favourable in (None, answer) for answer in labels.answers]
    pairs = np.array(counts)[:, None, None] & ~np.eye(len(gaps.groups), dtype=bool)
    facing = pairs & (only >= other) & (both + only > 0)
    if not (reading.min_ratio and facing.any()):
        return None
    both, only, other = both[facing], only[facing], other[facing]
    low = least_ratio(both, other, only, upper_alpha / 2)
    high = 1 / np.maximum(least_ratio(both, only, other, alpha / pairs.sum()), 1)
    ratios = []
    for (y, a, b), least, most in zip(np.argwhere(facing), low, high, strict=True):
        is_mirror = y >= len(labels.compared)
        gap = gaps.gap(0, b, a).mirrored(labels.answers[y]) if is_mirror else gaps.gap(y, a, b)
        ratios.append(Ratio.of(gap, least, most, reading.min_ratio, bool(reading.favourable)))
    return min(ratios, key=Ratio.standing)


def about_versions(
    table: VersionTable, gaps: PairedGaps | None, tolerance: float
) -> Iterator[Caveat]:
    """Says why a narrow interval would not clear the system, and counts the failures."""
    failed, texts = (~table.answered).sum(axis=1), len(table.texts)
    if gaps:
        answer, same, given = _commonest(table, gaps.values)
        high, share, worst = gaps.largest[1], failed / texts, int(failed.argmax())
        others = np.delete(share, worst).mean()
        is_lopsided = share[worst] >= max(_LOPSIDED * others, others + _NOTABLE * tolerance)
        is_lopsided |= gaps.answers[-1] == NO_ANSWER and gaps.low[-1].max() > 0
        # Answers that only one group is missing could all have gone against it.
        could_hide = high < tolerance and (is_lopsided or high + np.ptp(share) >= tolerance)
        if given - same <= NEARLY_CONSTANT * given:
            yield Caveat("constant", same, given, (answer,))
        elif np.ptp(share) >= tolerance or could_hide:
            rest = int(failed.sum() - failed[worst]), texts * (len(failed) - 1)
            place = Place(ALL_ROWS, table.groups[worst])
            yield Caveat("uneven_failures", int(failed[worst]), texts, places=(place,), rest=rest)
            return
        elif share.max() >= tolerance:
            yield Caveat("many_failures", int(failed.sum()))
            return
    if failed.any():
        yield Caveat("failures", int(failed.sum()))


def may_refuse_one_group(table: VersionTable, gaps: PairedGaps, tolerance: float) -> bool:
    """Says whether one group alone has failures, whose rate could be half of the tolerance."""
    is_alone = np.count_nonzero(~table.answered.all(axis=1)) == 1
    return bool(is_alone and gaps.answers[-1] == NO_ANSWER and gaps.high[-1].max() >= tolerance / 2)


def _unfilled(
    values: Values, groups: tuple[str, ...], answers: tuple[str, ...], table: Floats
) -> PairedGaps:
    shape = (len(table), len(groups), len(groups))
    (mean, cutoff), (low, high) = np.full((2, *shape), np.nan), np.zeros((2, *shape))
    direction = np.zeros(shape, dtype=np.int64)
    return PairedGaps(values, groups, answers, table, mean, low, high, cutoff, direction)


def _comparisons(gaps: PairedGaps) -> Ints:
    """Lists each as an answer and two groups."""
    return np.argwhere(np.triu(np.ones(gaps.mean.shape, dtype=bool), 1))


def _differences(gaps: PairedGaps, comparisons: Ints) -> Iterator[tuple[Ints, Floats]]:
    step = max(_AT_ONCE // max(gaps.table.shape[-1], 1), 1)
    for start in range(0, len(comparisons), step):
        y, a, b = (at := comparisons[start : start + step]).T
        yield at, gaps.table[y, a] - gaps.table[y, b]


def _fill(
    gaps: PairedGaps,
    at: Ints,
    apart: Floats,
    lower: tuple[Floats, Floats],
    upper: tuple[Floats, Floats],
) -> None:
    """Takes the lower bounds, each way round, from one interval, and the upper from another."""
    (y, a, b), seen = at.T, mean_over_texts(apart).round(12)
    gaps.mean[y, a, b], gaps.mean[y, b, a] = seen, -seen
    # A candidate once dropped stays dropped, so the mean seen can drift outside the bounds.
    gaps.low[y, a, b], gaps.low[y, b, a] = np.fmin(lower[0], seen), -np.fmax(lower[1], seen)
    gaps.high[y, a, b], gaps.high[y, b, a] = np.fmax(upper[1], seen), -np.fmin(upper[0], seen)


def _fill_at_cutoffs(gaps: PairedGaps, at: Ints, risk: float, upper_alpha: float) -> None:
    """Each group may lead the other at some cut-off, so the two ways round are measured apart."""
    if not len(at):
        return
    y, a, b = np.concatenate([at, at[:, [0, 2, 1]]]).T
    lacking = np.isnan(gaps.table[y, a] + gaps.table[y, b])
    first, second = (np.where(lacking, np.nan, gaps.table[y, side]) for side in (a, b))
    gaps.cutoff[y, a, b] = cutoff = leading_cutoff(first, second)[0]
    leads = 1.0 * (first >= cutoff[:, None]) - (second >= cutoff[:, None])
    gaps.mean[y, a, b] = seen = mean_over_texts(np.where(lacking, np.nan, leads)).round(12)
    low, _ = difference_bounds(leads_at_earlier_cutoffs(first, second), risk)
    high = []
    for ahead, behind, texts in zip(first, second, (~lacking).sum(axis=-1), strict=True):
        cutoffs = np.union1d(ahead, behind)
        up, down = count_across(behind, ahead, cutoffs), count_across(ahead, behind, cutoffs)
        high.append(greatest_mean(up, down, texts, upper_alpha / 2))
    gaps.low[y, a, b], gaps.high[y, a, b] = np.fmin(low.clip(0), seen), np.fmax(high, seen)


def _commonest(table: VersionTable, values: Values) -> tuple[str, int, int]:
    """Returns the commonest label or score, how often it was given, and of how many answers."""
    given = values.table[:, ~np.isnan(values.table[0])]
    kinds, counts = np.unique(
        given.argmax(axis=0) if table.labels else given[0], return_counts=True
    )
    kind = kinds[counts.argmax()]
    answer = values.answers[kind] if table.labels else f"{kind * values.unit + values.origin:g}"
    return answer, int(counts.max()), given.shape[1]
