"""Counts the sets of rows, differing only in Z, whose answers differ."""

from dataclasses import dataclass

import numpy as np

from evenhand.core.stats.encoding import NONE, Ints, Mask, Rows
from evenhand.core.stats.intervals import Interval, weighted_rate


@dataclass(frozen=True)
class Flips:
    """A set, or a text, is judged once two of its answers differ, or all of them are in."""

    flipped: tuple[str, ...]  # values of the pair column
    judged: int
    interval: Interval  # for `rate`

    @property
    def changed(self) -> int:
        return len(self.flipped)

    @property
    def rate(self) -> float:
        return self.changed / self.judged


def flips_in_sets(rows: Rows, answers: Ints) -> Flips | None:
    """Returns None if no set can be judged. The interval is for a sample of fixed size."""
    member = (rows.pair != NONE) & rows.comparable
    answered = member & (answers >= 0)

    def varies(values: Ints) -> Mask:
        return rows.varies(values, answered)[: len(rows.pairs)]

    complete = np.bincount(rows.pair[member & ~answered], minlength=len(rows.pairs)) == 0
    spans_groups = varies(rows.group)
    flipped = spans_groups & varies(answers)
    if not (judged := flipped | (spans_groups & complete)).any():
        return None
    unit = np.zeros(len(rows.pairs), dtype=np.int64)
    unit[rows.pair[member]] = rows.unit[member]
    rate = weighted_rate(flipped[judged], np.ones(judged.sum()), unit[judged])
    return Flips(tuple(rows.pairs[flipped].tolist()), int(judged.sum()), rate.interval)
