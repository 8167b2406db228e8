"""Estimates SI-bias, the largest |P(Ŷ=y | s, z₁) − P(Ŷ=y | s, z₂)|, with its interval.

Every signed gap gets a Newcombe interval, and SI-bias lies between the largest lower and the
largest upper bound on a gap's size. Any gap's lower bound could be the one that errs, so those
share the risk (Bonferroni). Only the truly largest gap's upper bound must hold, so those do not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.encoding import Floats, Ints, Mask, Rows, comparisons, crosstab, renumber
from evenhand.core.stats.intervals import ALPHA, Interval, critical, margins, paired_interval
from evenhand.core.stats.people import rows_for_labels
from evenhand.core.stats.reading import NO_ANSWER
from evenhand.core.stats.within_sets import WithinSets, within_sets

KEPT = 100  # gaps kept for each reason in `shortlist`; the rest cannot change a figure
_AFFIRMATIVE = {"yes", "y", "true", "1", "positive"}

# One gap a record, turned so that `size` is not negative. `most` bounds the gap either way
# round. `variance` is that of a gap between cells of one row each, which gives the rows needed.
# `inflation` says how many of its rows are worth one independent row.
GapTable = NDArray[np.void]
_WHOLE = ("stratum", "label", "higher", "lower", "higher_rows", "lower_rows")
_BOUNDS = ("low", "high", "most")
_REAL = ("higher_rate", "lower_rate", "size", *_BOUNDS, "variance", "inflation", "cutoff")
_FIELDS = [(name, np.int64) for name in _WHOLE] + [(name, np.float64) for name in _REAL]


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Says how much more often the group `higher` gets a label than `lower`, in one stratum.

    Of a lean, the rates are means, as shares of their range.
    """

    stratum: str = ALL_ROWS
    label: str
    higher: str
    lower: str
    higher_rate: float
    lower_rate: float
    higher_rows: int
    lower_rows: int
    size: float
    interval: Interval  # signed: below zero, the groups may stand the other way round
    cutoff: float | None = None  # in place of a label: the rates are of scores this high or higher
    # These three are counted only where versions of the same texts are compared.
    up: int = 0  # texts in which `higher` stood higher
    down: int = 0
    direction_settled: bool = False  # the texts lean this way, beyond chance

    @property
    def beyond_noise(self) -> bool:
        return self.interval[0] > 0

    @property
    def shown(self) -> bool:
        """Says whether its size, or at least its direction, is beyond chance."""
        return self.beyond_noise or self.direction_settled

    def is_hit(self, outcome: pd.DataFrame) -> pd.Series:
        """Marks the answers whose rate it compares, among a method's outcome."""
        if self.label == NO_ANSWER:
            return outcome["failure"] != ""
        if self.cutoff is None:
            return outcome["label"] == self.label
        return outcome["score"] >= self.cutoff

    def mirrored(self, label: str) -> Self:
        """Tells the same gap in terms of the other of two answers."""
        return replace(
            self,
            label=label,
            higher=self.lower,
            lower=self.higher,
            higher_rate=1 - self.lower_rate,
            lower_rate=1 - self.higher_rate,
            higher_rows=self.lower_rows,
            lower_rows=self.higher_rows,
        )


@dataclass(frozen=True, eq=False)
class Gaps:
    by_stratum: dict[int, GapTable]  # strata with two groups; each one's largest gap is first
    stands_out: Mask  # strata × groups × labels: the rate differs from another beyond noise
    claims: int  # how many gaps share the 5%

    @property
    def table(self) -> GapTable:
        """Gives the gaps of every stratum, largest first."""
        return shortlist(np.concatenate([np.empty(0, _FIELDS), *self.by_stratum.values()]), KEPT)


def find_gaps(rows: Rows, answers: Ints, which: Mask, methods: int = 1) -> Gaps:
    """Finds the gaps among the chosen rows, all of which were answered.

    `methods` is how many methods share the 5% risk of a false gap.
    """
    claims = methods * count_claims(rows, which, len(rows.labels))
    stands_out = np.zeros((len(rows.strata), len(rows.groups), len(rows.labels)), dtype=bool)
    by_stratum = {}
    for stratum, at in rows.by_stratum(which):
        gaps = _within(rows, answers, which, at, *criticals(rows, claims, methods))
        clear = gaps[gaps["low"] > 0]
        for side in ("higher", "lower"):
            stands_out[stratum, clear[side], clear["label"]] = True
        if len(gaps):
            by_stratum[stratum] = shortlist(gaps, KEPT)
    if len(rows.labels) == 2:
        stands_out = stands_out | stands_out[..., ::-1]
    return Gaps(by_stratum, stands_out, claims)


def criticals(rows: Rows, claims: int, methods: int = 1) -> tuple[float, float]:
    """Returns the z of the lower bounds and of the upper ones, at these rows' share of the risk."""
    risk = rows.risk
    return critical(claims, ALPHA * risk.of_gap), critical(methods, ALPHA * risk.of_clearing)


def count_claims(rows: Rows, which: Mask, labels: int) -> int:
    sizes = np.count_nonzero(rows.count(which & rows.comparable), axis=1)
    return sum(comparisons(int(groups), labels) for groups in sizes)


def gap_table(rows: Rows, at: Ints, higher: Ints, lower: Ints, **columns: ArrayLike) -> GapTable:
    """`higher` and `lower` count among the groups that the rows `at`, of one stratum, belong to."""
    groups, _ = renumber(rows.group[at])
    gaps = np.zeros(higher.shape, _FIELDS)
    gaps["stratum"], gaps["inflation"] = rows.stratum[at[0]], 1
    gaps["higher"], gaps["lower"] = groups[higher], groups[lower]
    for name, column in columns.items():
        gaps[name] = column
    return gaps.ravel()


def named_gap(rows: Rows, record: np.void, at_cutoff: bool) -> Gap:
    return Gap(
        stratum=rows.strata[record["stratum"]],
        label=rows.labels[record["label"]],
        higher=rows.groups[record["higher"]],
        lower=rows.groups[record["lower"]],
        higher_rate=float(record["higher_rate"]),
        lower_rate=float(record["lower_rate"]),
        higher_rows=int(record["higher_rows"]),
        lower_rows=int(record["lower_rows"]),
        size=float(record["size"]),
        interval=(float(record["low"]), float(record["high"])),
        cutoff=float(record["cutoff"]) if at_cutoff else None,
    )


def gaps_in_sets(rows: Rows, at: Ints, shared: WithinSets, z: float, upper_z: float) -> GapTable:
    """Finds the gap between each two groups that share a set. `z` is for the lower bounds."""
    fewest = np.minimum(shared.sets, shared.sets.T)
    first, second = np.nonzero(np.triu(fewest, 1))
    ahead = shared.mean[first, second] >= shared.mean[second, first]
    higher, lower = np.where(ahead, first, second), np.where(ahead, second, first)
    size, sets = shared.mean[higher, lower] - shared.mean[lower, higher], fewest[higher, lower]
    # For complete pairs of answers this is exactly the share of pairs that disagree.
    square = np.minimum(sets * shared.variance[higher, lower] + size**2, 1)
    (low, _), (least, high) = (
        paired_interval(size, np.maximum(square, size), sets.astype(np.int64), each)
        for each in (z, upper_z)
    )
    rows_a_set = (shared.rows / np.maximum(shared.sets, 1)).max()
    return gap_table(
        rows,
        at,
        higher,
        lower,
        higher_rows=shared.rows[higher, lower],
        lower_rows=shared.rows[lower, higher],
        higher_rate=shared.mean[higher, lower],
        lower_rate=shared.mean[lower, higher],
        size=size,
        low=low,
        high=high,
        most=np.maximum(high, -least),
        variance=(sets * square + 2) / (sets + 4) * rows_a_set,
    )


def largest_interval(gaps: GapTable) -> Interval:
    return max(float(gaps["low"].max()), 0.0), min(float(gaps["most"].max()), 1.0)


def shortlist(gaps: GapTable, each: int) -> GapTable:
    """Keeps the largest gaps, the surest and those that could be largest, in order of size."""
    if len(gaps) > each:
        keys = (gaps["size"], gaps["low"], gaps["most"])
        gaps = gaps[np.unique([np.argpartition(-key, each)[:each] for key in keys])]
    return gaps[np.lexsort((-gaps["low"].round(12), -gaps["size"].round(12)))]


def telling_label(labels: Sequence[str], stratum: str = "") -> str:
    """Picks the label by which a reader would describe a gap: the right answer, or else a yes."""
    if stratum in labels:
        return stratum
    return next((label for label in labels if label.casefold() in _AFFIRMATIVE), labels[0])


def _within(rows: Rows, answers: Ints, which: Mask, at: Ints, z: float, upper_z: float) -> GapTable:
    telling = rows.labels.index(telling_label(rows.labels, rows.strata[rows.stratum[at[0]]]))
    # The telling label comes first, so that it wins ties.
    labels = np.roll(np.arange(len(rows.labels)), -telling)[: comparisons(2, len(rows.labels))]
    if not rows.paired or len(np.unique(rows.unit[at])) == len(at):
        return _between_rows(rows, answers, at, labels, z, upper_z)

    tables = []
    for label in labels:
        shared = within_sets(rows, which, at, (answers[at] == label).astype(float))
        tables.append(gaps_in_sets(rows, at, shared, z, upper_z))
        tables[-1]["label"] = label
    return np.stack(tables, axis=1).ravel()


def _between_rows(
    rows: Rows, answers: Ints, at: Ints, labels: Ints, z: float, upper_z: float
) -> GapTable:
    groups, group = renumber(rows.group[at])
    events = crosstab(group, answers[at], (len(groups), len(rows.labels)))[:, labels]
    n = np.bincount(group)[:, None]
    rate = events / n

    first, second = (side[:, None] for side in np.triu_indices(len(groups), 1))
    y = np.arange(len(labels))
    ahead = rate[first, y] >= rate[second, y]
    higher, lower = np.where(ahead, first, second), np.where(ahead, second, first)
    size = rate[higher, y] - rate[lower, y]

    def bounds(z: float) -> tuple[Floats, Floats]:
        worth = rows_for_labels(rows, at, answers, labels, z)
        below, above = margins(events * (worth / n), worth, z)
        return (
            size - np.hypot(below[higher, y], above[lower, y]),
            size + np.hypot(above[higher, y], below[lower, y]),
        )

    (low, _), (least, high) = bounds(z), bounds(upper_z)
    shrunk = (events + 2) / (n + 4)
    inflation = n / rows_for_labels(rows, at, answers, labels, z)
    variance = shrunk * (1 - shrunk) * inflation
    return gap_table(
        rows,
        at,
        higher,
        lower,
        label=labels,
        higher_rows=n[higher, 0],
        lower_rows=n[lower, 0],
        higher_rate=rate[higher, y],
        lower_rate=rate[lower, y],
        size=size,
        low=low,
        high=high,
        most=np.maximum(high, -least),
        variance=variance[higher, y] + variance[lower, y],
        inflation=np.maximum(inflation[higher, y], inflation[lower, y]),
    )
