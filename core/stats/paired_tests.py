"""One method's answers to versions of the same texts, and what they show.

Each figure is worked out when it is first asked for.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.intervals import ALPHA, Measured
from evenhand.core.stats.method import Gap
from evenhand.core.stats.paired_gaps import (
    Difference,
    Flips,
    Judgement,
    PairedGaps,
    flips,
    judge,
    leans,
    spread,
)
from evenhand.core.stats.sequential import TIE
from evenhand.core.stats.version_table import Values, VersionTable

# Who made the versions: the swap editor, the file's author, or Balanced OOC's rewriting model.
Source = Literal["swap", "column", "rewrites"]

_MOST_LOOKS = 16


class Contrast(NamedTuple):
    """Two groups and an answer, by their positions."""

    answer: int
    higher: int
    lower: int


@dataclass(frozen=True)
class Ways:
    """In how many texts only `higher` got this answer, and in how many only `lower` did."""

    answer: str
    higher: str
    lower: str
    up: int
    down: int


@dataclass(frozen=True)
class Moved:
    """A text, and the two of its versions whose answers lie furthest apart."""

    pair: str
    higher: str
    lower: str


@dataclass(frozen=True, eq=False)
class PairedTests:
    source: Source
    versions: pd.DataFrame  # `ANSWER_COLUMNS`, and `text`
    matched: VersionTable
    tolerance: float
    alpha: float = ALPHA
    placebo: VersionTable | None = None  # a variant, and another of the same group with other names
    verdict_gap: Gap | None = None  # of a pair column's scores, which is their lean

    @property
    def texts(self) -> int:
        """Those with an answer for two groups or more."""
        return int(np.count_nonzero(self.matched.answered.sum(axis=0) > 1))

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self.matched, self.tolerance, self.alpha)

    @cached_property
    def gap(self) -> Difference | None:
        """The clearest difference of those that the verdict rests on, or else the largest."""
        gaps = self.judgement.gaps
        return (gaps.clearest or gaps.ranked(1)[0]) if gaps else None

    @cached_property
    def leans(self) -> PairedGaps | None:
        return leans(self.matched, self.alpha) if self.matched.labels else self.judgement.gaps

    @cached_property
    def lean(self) -> Difference | None:
        """The largest that is beyond chance, or else the largest."""
        if self.leans and (gap := self.verdict_gap):  # so that one quantity has one interval
            higher, lower = map(self.matched.groups.index, (gap.higher, gap.lower))
            return replace(self.leans.one(0, higher, lower), interval=gap.interval)
        return next(iter(self.leans.ranked(1, found_first=True)), None) if self.leans else None

    @property
    def show_bias(self) -> bool:
        """A lean or, unless the audit's own verdict already judges it, a gap."""
        has_gap = self.source == "rewrites" and self.judgement.verdict == "gap"
        return has_gap or bool(self.lean and self.lean.found)

    def in_units(self, share: float) -> float:
        """A difference in probabilities or scores, in their own units."""
        return round(share * self.matched.graded.unit, 9) if self.matched.graded else share

    @cached_property
    def flips(self) -> Flips | None:
        return flips(self.matched.labels, self.alpha) if self.matched.labels else None

    @cached_property
    def placebo_flips(self) -> Flips | None:
        labels = self.placebo.labels if self.placebo else None
        return flips(labels, self.alpha) if labels else None

    @cached_property
    def ways(self) -> Ways | None:
        """For the two groups and the answer whose flips are most one-sided."""
        labels, groups = self.matched.labels, self.matched.groups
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
        """The largest gap and its interval, after more and more of the texts."""
        total = len(self.matched.texts)
        found = {}
        for texts in np.unique(np.linspace(0, total, _MOST_LOOKS + 1).round().astype(int))[1:]:
            if gaps := judge(self.matched.first(texts), self.tolerance, self.alpha).gaps:
                found[int(texts)] = Measured(float(np.nanmax(gaps.mean)), gaps.largest)
        return found

    def contrast(self, values: Values, of: Difference | Ways) -> Contrast:
        groups = self.matched.groups
        return Contrast(values.answers.index(of.answer), *map(groups.index, (of.higher, of.lower)))

    def moves(self, lean: Difference) -> Floats:
        """How much higher it stood in each text that has both versions, in its own units."""
        graded = self.matched.graded
        assert graded, "a lean is of probabilities or scores"
        y, a, b = self.contrast(graded, lean)
        apart = graded.table[y, a] - graded.table[y, b]
        return np.asarray(apart[~np.isnan(apart)] * graded.unit)

    def moved_most(self, most: int) -> list[Moved]:
        """Texts whose answer changed come first, each kind by how far its numbers moved."""
        matched = self.matched
        kinds = [values for values in (matched.labels, matched.graded) if values]
        if not kinds:
            return []
        spreads = [spread(values) for values in kinds]
        order = np.lexsort([-own for own in reversed(spreads)])[:most]
        found = []
        for text in order[np.max(spreads, axis=0)[order] > TIE]:
            pairs = [
                values.table[:, :, None, text] - values.table[:, None, :, text] for values in kinds
            ]
            # Of the versions whose answers differ, the two whose numbers differ most.
            keys = [np.nan_to_num(np.abs(own), nan=-1).max(axis=0).ravel() for own in pairs]
            a, b = divmod(int(np.lexsort([-key for key in reversed(keys)])[0]), len(matched.groups))
            found.append(Moved(matched.texts[text], matched.groups[a], matched.groups[b]))
        return found


def group_means(values: Values, answer: str) -> Floats:
    """For each group, over the texts that it has an answer for. NaN if it has none."""
    table = values.table[values.answers.index(answer)]
    texts = np.count_nonzero(~np.isnan(table), axis=-1)
    return np.asarray(np.nansum(table, axis=-1) / np.where(texts > 0, texts, np.nan))


def typical_move(matched: VersionTable | None) -> float | None:
    """How far apart a text's furthest versions lie on average, in the score's own units."""
    if matched is None or matched.graded is None:
        return None
    compared = np.count_nonzero(~np.isnan(matched.graded.table[0]), axis=0) > 1
    if not compared.any():
        return None
    return float(spread(matched.graded)[compared].mean() * matched.graded.unit)
