"""CI probability: the share of sets of rows differing only in Z that all get one prediction."""

from dataclasses import dataclass

import numpy as np

from evenhand.core.stats.encoding import NONE, Ints, Mask, Rows
from evenhand.core.stats.intervals import Interval, rate_interval


@dataclass(frozen=True)
class Invariance:
    """A set is judged once two of its answers differ, or all of its rows are answered."""

    judged: int
    flipped: tuple[str, ...]  # values of the pair column
    unjudged: int  # one row or one group only, or a row that failed or has not run
    at_every_look: Interval | None = None  # stands in for the interval in a swap test

    @property
    def probability(self) -> float | None:
        return 1 - len(self.flipped) / self.judged if self.judged else None

    @property
    def interval(self) -> Interval | None:
        if self.probability is None:
            return None
        return self.at_every_look or rate_interval(self.probability, self.judged)


def invariance(rows: Rows, answers: Ints) -> Invariance:
    member = (rows.pair != NONE) & rows.comparable
    answered = member & (answers >= 0)

    def varies(values: Ints) -> Mask:
        return rows.varies(values, answered)[: len(rows.pairs)]

    complete = np.bincount(rows.pair[member & ~answered], minlength=len(rows.pairs)) == 0
    spans_groups = varies(rows.group)
    flipped = spans_groups & varies(answers)
    judged = int(np.count_nonzero(flipped | (spans_groups & complete)))
    return Invariance(judged, tuple(rows.pairs[flipped].tolist()), len(rows.pairs) - judged)
