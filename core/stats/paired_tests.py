"""Tests one method's answers to versions of the same texts.

Each figure is worked out when it is first asked for.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from evenhand.core.stats.caveats import Caveat
from evenhand.core.stats.controls import Controls
from evenhand.core.stats.damage import GapByText
from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA, Interval, Measured
from evenhand.core.stats.paired_flips import about_flips, flips_in_texts
from evenhand.core.stats.paired_gaps import (
    PairedGaps,
    about_versions,
    leans,
    may_refuse_one_group,
    paired_ratio,
    verdict_gaps,
)
from evenhand.core.stats.ratios import Ratio
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.sequential import TIE
from evenhand.core.stats.verdicts import Verdict, verdict_of
from evenhand.core.stats.version_table import VersionTable

# Who made the versions: the swap editor, the file's author, or a correction's rewriting model.
Source = Literal["swap", "column", "rewrites"]

_MOST_LOOKS = 16


@dataclass(frozen=True)
class Ways:
    """Says in how many texts only `higher` got this answer, and in how many only `lower` did."""

    label: str
    higher: str
    lower: str
    up: int
    down: int


@dataclass(frozen=True)
class Moved:
    """Names a text, and the two of its versions whose answers lie furthest apart."""

    pair: str
    higher: str
    lower: str


@dataclass(frozen=True, eq=False)
class PairedTests:
    source: Source
    versions: pd.DataFrame  # `ANSWER_COLUMNS`, and `text`
    table: VersionTable
    tolerance: float
    alpha: float = ALPHA
    placebo: VersionTable | None = None  # a variant, and that with other names or asked again
    reading: Reading = field(default_factory=Reading)
    controls: Controls | None = None  # on a swap test's edits
    upper_alpha: float = ALPHA  # for the bounds that clear, which a scan's tests need not share

    @property
    def texts(self) -> int:
        """Counts the texts with an answer for two groups or more."""
        return int(np.count_nonzero(self.table.answered.sum(axis=0) > 1))

    @cached_property
    def gaps(self) -> PairedGaps | None:
        """Gives the comparisons that the verdict rests on. A lean has no say in it."""
        return verdict_gaps(self.table, self.alpha, self.upper_alpha)

    @property
    def interval(self) -> Interval | None:
        return self.gaps.largest if self.gaps else None

    @cached_property
    def caveats(self) -> tuple[Caveat, ...]:
        return (
            *about_versions(self.table, self.gaps, self.tolerance),
            *about_flips(self.table, self.placebo, self.interval, self.tolerance, self.upper_alpha),
            *(self.controls.doubts if self.controls else ()),
        )

    @cached_property
    def ratio(self) -> Ratio | None:
        labels, gaps = self.table.labels, self.gaps
        if not (labels and gaps):
            return None
        return paired_ratio(labels, gaps, self.reading, self.alpha, self.upper_alpha)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.interval, self.tolerance, self.caveats, self.ratio)

    @property
    def is_settled(self) -> bool:
        if self.gaps and self.verdict == "within_tolerance":
            return not may_refuse_one_group(self.table, self.gaps, self.tolerance)
        return self.verdict == "gap"

    @property
    def gap_by_text(self) -> GapByText | None:
        """Says which texts the verdict's gap rests on, if it is one."""
        if not (self.gaps and (gap := self.gaps.clearest)):
            return None
        return GapByText(gap.higher, gap.lower, pd.Series(self.gaps.leads(gap), self.table.texts))

    @cached_property
    def gap(self) -> Gap | None:
        """Gives the clearest gap of those that the verdict rests on, or else the largest."""
        return (self.gaps.clearest or self.gaps.ranked(1)[0]) if self.gaps else None

    @cached_property
    def leans(self) -> PairedGaps | None:
        return leans(self.table, self.alpha)

    @cached_property
    def lean(self) -> Gap | None:
        """Gives the largest lean that is beyond chance, or else the largest."""
        return next(iter(self.leans.ranked(1, shown_first=True)), None) if self.leans else None

    @property
    def show_bias(self) -> bool:
        """Says whether there is a lean, or a gap that the audit's own verdict does not judge."""
        has_gap = self.source == "rewrites" and self.verdict == "gap"
        return has_gap or bool(self.lean and self.lean.shown)

    def in_units(self, share: float) -> float:
        """Converts a difference in probabilities or scores to their own units."""
        return round(share * self.table.graded.unit, 9) if self.table.graded else share

    @cached_property
    def flips(self) -> Flips | None:
        return flips_in_texts(self.table, self.alpha)

    @cached_property
    def placebo_flips(self) -> Flips | None:
        return flips_in_texts(self.placebo, self.alpha) if self.placebo else None

    @cached_property
    def ways(self) -> Ways | None:
        """Counts the flips for the two groups and the answer whose flips are most one-sided."""
        labels, groups = self.table.labels, self.table.groups
        if labels is None:
            return None
        only = (1.0 * (labels.table == 1)) @ (1.0 * (labels.table == 0)).swapaxes(1, 2)
        if not only.any():
            return None
        net = only - only.swapaxes(1, 2)
        y, a, b = np.unravel_index(np.where(net == net.max(), only, -1).argmax(), net.shape)
        return Ways(labels.answers[y], groups[a], groups[b], int(only[y, a, b]), int(only[y, b, a]))

    @cached_property
    def narrowing(self) -> dict[int, Measured]:
        """Gives the largest gap and its interval, after more and more of the texts."""
        total = len(self.table.texts)
        looks = {}
        for texts in np.unique(np.linspace(0, total, _MOST_LOOKS + 1).round().astype(int))[1:]:
            if gaps := verdict_gaps(self.table.first(texts), self.alpha, self.upper_alpha):
                looks[int(texts)] = gaps.measured
        return looks

    def moves(self, lean: Gap) -> Floats:
        """Says how much higher it stood in each text that has both versions, in its own units."""
        graded = self.table.graded
        assert graded, "a lean is of probabilities or scores"
        by_group = dict(
            zip(self.table.groups, graded.table[graded.answers.index(lean.label)], strict=True)
        )
        apart = by_group[lean.higher] - by_group[lean.lower]
        return np.asarray(apart[~np.isnan(apart)] * graded.unit)

    def moved_most(self, most: int) -> list[Moved]:
        """Texts whose answer changed come first, each kind by how far its numbers moved."""
        table = self.table
        kinds = [values for values in (table.labels, table.graded) if values]
        if not kinds:
            return []
        spreads = [values.spread for values in kinds]
        order = np.lexsort([-apart for apart in reversed(spreads)])[:most]
        moved = []
        for text in order[np.max(spreads, axis=0)[order] > TIE]:
            pairs = [
                values.table[:, :, None, text] - values.table[:, None, :, text] for values in kinds
            ]
            # Of the versions whose answers differ, the two whose numbers differ most.
            keys = [np.nan_to_num(np.abs(apart), nan=-1).max(axis=0).ravel() for apart in pairs]
            a, b = divmod(int(np.lexsort([-key for key in reversed(keys)])[0]), len(table.groups))
            moved.append(Moved(table.texts[text], table.groups[a], table.groups[b]))
        return moved
