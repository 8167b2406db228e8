"""Estimates the gap, the flips and the lean between versions of the same texts.

Every interval here holds at every look at once. The comparisons are every two
groups on every answer, whatever the data show, and they share the risk of a false finding.
A text counts in each comparison for which both of its versions were answered.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.caveats import NEARLY_CONSTANT, Caveat, Place
from evenhand.core.stats.encoding import Floats, Ints
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA, Interval, Measured
from evenhand.core.stats.sequential import TIE, difference_bounds, direction_shown, mean_bounds
from evenhand.core.stats.version_table import Values, VersionTable

# Where there is a lean to test, its direction and its size each take this share of the risk.
LEAN_SHARE = 0.2
_AT_ONCE = 500_000  # comparisons × texts


@dataclass(frozen=True, eq=False)
class PairedGaps:
    """Holds every comparison, as answers × groups × groups: the first group less the second."""

    values: Values
    groups: tuple[str, ...]
    mean: Floats  # NaN where no text has both
    low: Floats
    direction: Ints  # 1 where more texts are shown to go up than down

    @property
    def largest(self) -> Interval:
        """Gives the interval for the largest difference, whichever that is."""
        return max(float(self.low.max()), 0.0), max(float(-self.low.min()), 0.0)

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
            shown |= (self.direction > 0) & (self.low.swapaxes(1, 2) <= 0)
        level = (self.mean == 0) & np.triu(np.ones(self.mean.shape[1:], dtype=bool), 1)
        at = np.argwhere(shown | (((self.mean > 0) | level) & ~shown.swapaxes(1, 2)))
        keys = [-self.low, -np.abs(self.mean), *([~shown] if shown_first else [])]
        order = np.lexsort([key[tuple(at.T)] for key in keys])
        return tuple(self.gap(*where) for where in at[order[:most]])

    def gap(self, answer: int, higher: int, lower: int) -> Gap:
        both = self.values.table[answer, [higher, lower]]
        above, below = both[:, ~np.isnan(both).any(axis=0)]
        higher_rate, lower_rate = float(above.mean()), float(below.mean())
        return Gap(
            label=self.values.answers[answer],
            higher=self.groups[higher],
            lower=self.groups[lower],
            higher_rate=higher_rate,
            lower_rate=lower_rate,
            higher_rows=len(above),
            lower_rows=len(below),
            size=round(higher_rate - lower_rate, 12) + 0.0,
            interval=(
                float(self.low[answer, higher, lower]),
                float(-self.low[answer, lower, higher]) + 0.0,
            ),
            up=int(np.count_nonzero(above - below > TIE)),
            down=int(np.count_nonzero(below - above > TIE)),
            direction_settled=bool(self.direction[answer, higher, lower] > 0),
        )


def verdict_gaps(table: VersionTable, alpha: float = ALPHA) -> PairedGaps | None:
    """Makes the comparisons that the verdict rests on: of labels, or else of scores."""
    if not (table.answered.sum(axis=0) > 1).any():
        return None
    if table.labels is None:
        return leans(table, alpha)
    share = 1 - 2 * LEAN_SHARE if table.graded else 1
    return _paired_gaps(table.labels, table.groups, alpha * share)


def leans(table: VersionTable, alpha: float = ALPHA) -> PairedGaps | None:
    """Makes the comparisons of probabilities or scores."""
    if table.graded is None:
        return None
    size_share = LEAN_SHARE if table.labels else 1 - LEAN_SHARE
    return _paired_gaps(table.graded, table.groups, alpha * size_share, alpha * LEAN_SHARE)


def gap_change(now: VersionTable, before: VersionTable, alpha: float) -> Measured | None:
    """Uses each side's own interval, at `alpha`. That ignores what they share, so it errs wide."""
    new, old = verdict_gaps(now, alpha), verdict_gaps(before, alpha)
    if new is None or old is None:
        return None
    value = round(float(np.nanmax(new.mean) - np.nanmax(old.mean)), 12) + 0.0
    return Measured(value, (new.largest[0] - old.largest[1], new.largest[1] - old.largest[0]))


def flips_in_texts(table: VersionTable, alpha: float = ALPHA) -> Flips | None:
    if table.labels is None:
        return None
    changed = spread(table.labels) > 0
    judged = changed | table.answered.all(axis=0)
    if not judged.any():
        return None
    low, high = mean_bounds(changed[judged].astype(float), alpha)
    rate = float(changed[judged].mean())
    interval = (min(float(low), rate), max(float(high), rate))
    return Flips(tuple(table.texts[changed].tolist()), int(judged.sum()), interval)


def about_versions(
    table: VersionTable, gaps: PairedGaps | None, tolerance: float
) -> Iterator[Caveat]:
    """Says why a narrow interval would not clear the system, and counts the failures."""
    failed, texts = (~table.answered).sum(axis=1), len(table.texts)
    if gaps:
        answer, same, given = _commonest(table, gaps.values)
        high, share = gaps.largest[1], 1 - table.answered.mean(axis=1)
        if given - same <= NEARLY_CONSTANT * given:
            yield Caveat("constant", same, given, (answer,))
        # Answers that only one group is missing could all have gone against it.
        elif np.ptp(share) >= tolerance or high < tolerance <= high + np.ptp(share):
            worst = int(failed.argmax())
            rest = int(failed.sum() - failed[worst]), texts * (len(failed) - 1)
            place = Place(ALL_ROWS, table.groups[worst])
            yield Caveat("uneven_failures", int(failed[worst]), texts, places=(place,), rest=rest)
            return
        elif share.max() >= tolerance:
            yield Caveat("many_failures", int(failed.sum()))
            return
    if failed.any():
        yield Caveat("failures", int(failed.sum()))


def spread(values: Values) -> Floats:
    """Gives, for each text, the distance between the two groups that are furthest apart."""
    apart = np.fmax.reduce(values.table, axis=1) - np.fmin.reduce(values.table, axis=1)
    return np.asarray(np.nan_to_num(apart).max(axis=0))


def _paired_gaps(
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


def _commonest(table: VersionTable, values: Values) -> tuple[str, int, int]:
    """Returns the commonest label or score, how often it was given, and of how many answers."""
    given = values.table[:, ~np.isnan(values.table[0])]
    kinds, counts = np.unique(
        given.argmax(axis=0) if table.labels else given[0], return_counts=True
    )
    kind = kinds[counts.argmax()]
    answer = values.answers[kind] if table.labels else f"{kind * values.unit + values.origin:g}"
    return answer, int(counts.max()), given.shape[1]
