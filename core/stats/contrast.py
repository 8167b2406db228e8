"""Measures one gap, between two sides and in one answer, on any part of the rows."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask, renumber
from evenhand.core.stats.intervals import (
    Measured,
    margins,
    rate_and_rows,
    weighted_change,
)
from evenhand.core.stats.people import fewest_rows, student

FEWEST_A_SIDE = 10  # independent units, for a part to be compared with another


@dataclass(frozen=True)
class PartGap(Measured):
    """Holds the first side's rate less the second's."""

    first_rate: float
    second_rate: float
    fewest: float  # independent units on either side

    def is_above(self, other: "PartGap") -> bool:
        """Says whether the difference is beyond both intervals' errors together (Newcombe)."""
        error = hypot(self.value - self.low, other.high - other.value)
        has_enough = min(self.fewest, other.fewest) >= FEWEST_A_SIDE
        return bool(has_enough and self.value - other.value > error)


@dataclass(frozen=True, eq=False)
class Contrast:
    """Each array has one entry a row. The sides are compared only within a block."""

    is_first: Mask
    hit: Mask  # it got the answer
    block: Ints  # its set if `paired`, or else its stratum
    unit: Ints  # what was sampled independently
    paired: bool

    def __len__(self) -> int:
        return len(self.hit)

    def only(self, which: Mask) -> "Contrast":
        block, unit = (renumber(codes[which])[1] for codes in (self.block, self.unit))
        return Contrast(self.is_first[which], self.hit[which], block, unit, self.paired)

    def gap(self, which: Mask, z: float) -> PartGap | None:
        """Returns None if no block has chosen rows of both sides."""
        part = self.only(which)
        part = part.only(part._sizes.min(axis=1)[part.block] > 0)
        if not len(part):
            return None
        return part._within_sets(z) if self.paired else part._within_strata(z)

    def sums(self, codes: Ints, size: int, at: Ints | slice = slice(None)) -> Floats:
        """Adds up the rows `at` by their codes, as rows and residuals × sides × codes."""
        cell = codes[at] + size * self.is_first[at]
        totals = np.bincount(cell, None, 2 * size), np.bincount(cell, self._residuals[at], 2 * size)
        return np.reshape(totals, (2, 2, size))

    def leads(self, inside: Floats) -> tuple[Floats, Floats]:
        """Estimates, in standard errors, each part's gap and how far that is above the rest's.

        `inside` are the parts' `sums`. This is quick and rough: it picks a part, and tests none.
        """
        outside = self._total - inside
        rows = np.array([inside[0], outside[0]])
        usable, rows = (rows >= FEWEST_A_SIDE).all(axis=(0, 1)), np.maximum(rows, 1)
        means = np.array([inside[1], outside[1]]) / rows
        gaps, variances = means[:, 1] - means[:, 0], self.variance * (1 / rows).sum(axis=1)
        gap, apart = gaps[0] / np.sqrt(variances[0]), (gaps[0] - gaps[1]) / np.sqrt(sum(variances))
        return gap * usable, apart * usable

    @cached_property
    def _sizes(self) -> Ints:
        """Counts the rows, as blocks × sides."""
        cells = 2 * (self.block.max(initial=-1) + 1)
        return np.bincount(2 * self.block + self.is_first, minlength=cells).reshape(-1, 2)

    @cached_property
    def _total(self) -> Floats:
        return self.sums(np.zeros(len(self), dtype=np.int64), 1)

    def _centred(self, values: Floats | Mask) -> Floats:
        means = np.bincount(self.block, values) / self._sizes.sum(axis=1)
        return np.asarray(values - means[self.block])

    @cached_property
    def _fit(self) -> tuple[float, Floats, Floats]:
        """Fits one gap for all blocks. Returns it, each row's side within its block, and errors."""
        side, hit = self._centred(self.is_first), self._centred(self.hit)
        gap = float(side @ hit / max(float(side @ side), 1e-12))
        return gap, side, hit - gap * side

    @cached_property
    def _residuals(self) -> Floats:
        """Takes out each block's own rate, and leaves the gap in."""
        gap, _, errors = self._fit
        return errors + gap * self.is_first

    @cached_property
    def variance(self) -> float:
        """Gives what a row adds to a gap's variance, allowing for sets and people."""
        _, side, errors = self._fit
        squares = np.square(np.bincount(self.unit, side * errors)).sum()
        return max(float(squares / max(float(side @ side), 1e-12)), 1e-9)

    def _within_sets(self, z: float) -> PartGap:
        hits = np.bincount(2 * self.block + self.is_first, self.hit, self._sizes.size)
        second, first = (hits.reshape(-1, 2) / self._sizes).T
        unit = self.unit[np.unique(self.block, return_index=True)[1]]
        gap = weighted_change(first - second, np.ones(len(unit)), unit, _widened(z, unit))
        rates = float(first.mean()), float(second.mean())
        return PartGap(gap.value, gap.interval, *rates, fewest_rows(unit))

    def _within_strata(self, z: float) -> PartGap:
        """Both sides weigh the strata alike, as Mantel and Haenszel do."""
        sizes = self._sizes[self.block]
        weight = np.where(self.is_first, sizes[:, 0], sizes[:, 1]) / sizes.sum(axis=1)
        sides = []
        for side in (self.is_first, ~self.is_first):
            unit = self.unit[side]
            rate, rows = rate_and_rows(self.hit[side], weight[side], unit)
            below, above = margins(np.array([rate * rows]), np.array([rows]), _widened(z, unit))
            sides.append((rate, below[0], above[0], fewest_rows(unit)))
        rates, below, above, fewest = np.array(sides).T.tolist()
        gap = rates[0] - rates[1]
        interval = gap - hypot(below[0], above[1]), gap + hypot(above[0], below[1])
        return PartGap(gap, interval, rates[0], rates[1], min(fewest))


def _widened(z: float, unit: Ints) -> float:
    """Few people give a poor estimate of how alike their rows are."""
    fewest = fewest_rows(unit)
    return student(z, fewest - 1) if fewest < len(unit) else z
