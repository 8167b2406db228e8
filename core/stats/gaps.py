"""SI-bias: the largest |P(Ŷ=y | s, z₁) − P(Ŷ=y | s, z₂)|, and its interval.

Every signed gap gets a Newcombe interval, Bonferroni-adjusted so that all hold together.
SI-bias then lies between the largest lower and the largest upper bound on a gap's size.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.core.stats.coding import Floats, Ints, Mask, Rows, comparisons, crosstab, renumber
from evenhand.core.stats.intervals import Interval, critical, margins, paired_interval

KEPT = 100  # gaps kept for each reason in `shortlist`; the rest cannot change a figure
_CHUNK = 2_000_000  # entries of the sets × groups matrix held at once
_AFFIRMATIVE = {"yes", "y", "true", "1", "positive"}

# One gap a record, turned so that `size` is not negative. `variance` is that of a gap
# between cells of one row each, from which the rows needed follow.
GapTable = NDArray[np.void]
_FIELDS = [(name, np.int64) for name in ("stratum", "label", "higher", "lower")] + [
    (name, np.float64) for name in ("size", "low", "high", "variance")
]


@dataclass(frozen=True, eq=False)
class Gaps:
    by_stratum: dict[int, GapTable]  # strata with two groups; each one's largest gap is first
    stands_out: Mask  # strata × groups × labels: the rate differs from another beyond noise
    claims: int  # how many gaps share the 5%

    @property
    def table(self) -> GapTable:
        """The gaps of every stratum, largest first."""
        return shortlist(np.concatenate([np.empty(0, _FIELDS), *self.by_stratum.values()]), KEPT)


def find_gaps(rows: Rows, answers: Ints, which: Mask, methods: int = 1) -> Gaps:
    """The gaps among the chosen rows, all of which were answered.

    `methods` is how many methods share the 5% risk of a false gap.
    """
    sizes = np.count_nonzero(rows.count(which & rows.comparable), axis=1)
    claims = methods * sum(comparisons(int(groups), len(rows.labels)) for groups in sizes)
    stands_out = np.zeros((len(rows.strata), len(rows.groups), len(rows.labels)), dtype=bool)
    by_stratum = {}
    for stratum, at in rows.by_stratum(which):
        gaps = _within(rows, answers, stratum, at, critical(claims))
        clear = gaps[gaps["low"] > 0]
        for side in ("higher", "lower"):
            stands_out[stratum, clear[side], clear["label"]] = True
        by_stratum[stratum] = shortlist(gaps, KEPT)
    if len(rows.labels) == 2:
        stands_out = stands_out | stands_out[..., ::-1]
    return Gaps(by_stratum, stands_out, claims)


def largest_interval(gaps: GapTable) -> Interval:
    return max(float(gaps["low"].max()), 0.0), min(float(_reach(gaps).max()), 1.0)


def shortlist(gaps: GapTable, each: int) -> GapTable:
    """The largest gaps, the surest and those that could be largest, in order of size."""
    if len(gaps) > each:
        keys = (gaps["size"], gaps["low"], _reach(gaps))
        gaps = gaps[np.unique([np.argpartition(-key, each)[:each] for key in keys])]
    return gaps[np.lexsort((-gaps["low"].round(12), -gaps["size"].round(12)))]


def telling_label(labels: Sequence[str], stratum: str = "") -> str:
    """The label by which a reader would describe a gap: the right answer, or else a yes."""
    if stratum in labels:
        return stratum
    return next((label for label in labels if label.casefold() in _AFFIRMATIVE), labels[0])


def _reach(gaps: GapTable) -> Floats:
    return np.asarray(np.maximum(gaps["high"], -gaps["low"]))


def _within(rows: Rows, answers: Ints, stratum: int, at: Ints, z: float) -> GapTable:
    groups, group = renumber(rows.group[at])
    telling = rows.labels.index(telling_label(rows.labels, rows.strata[stratum]))
    # The telling label comes first, so that it wins ties.
    labels = np.roll(np.arange(len(rows.labels)), -telling)[: comparisons(2, len(rows.labels))]
    events = crosstab(group, answers[at], (len(groups), len(rows.labels)))[:, labels]
    n = np.bincount(group)[:, None]
    rate = events / n

    first, second = (side[:, None] for side in np.triu_indices(len(groups), 1))
    y = np.arange(len(labels))
    ahead = rate[first, y] >= rate[second, y]
    higher, lower = np.where(ahead, first, second), np.where(ahead, second, first)
    size = rate[higher, y] - rate[lower, y]

    _, unit = renumber(rows.unit[at]) if rows.paired else (at, np.arange(len(at)))
    if unit.max() + 1 < len(at):
        covariance, sets = _set_covariance(unit, group, answers[at], labels, rate)
        fewest = np.minimum(sets[higher], sets[lower])
        spread = (
            covariance[higher, higher, y]
            + covariance[lower, lower, y]
            - 2 * covariance[higher, lower, y]
        )
        # For complete pairs this is exactly the share of pairs that disagree.
        discordant = np.clip(fewest * spread + size**2, size, 1)
        low, high = paired_interval(size, discordant, fewest, z)
        variance = (fewest * discordant + 2) / (fewest + 4) * (n[:, 0] / sets).max()
    else:
        below, above = margins(events, n, z)
        low = size - np.hypot(below[higher, y], above[lower, y])
        high = size + np.hypot(above[higher, y], below[lower, y])
        shrunk = (events + 2) / (n + 4)
        variance = sum(shrunk[side, y] * (1 - shrunk[side, y]) for side in (higher, lower))

    gaps = np.empty(size.shape, _FIELDS)
    columns = (stratum, labels, groups[higher], groups[lower], size, low, high, variance)
    for (name, _), column in zip(_FIELDS, columns, strict=True):
        gaps[name] = column
    return gaps.ravel()


def _set_covariance(
    unit: Ints, group: Ints, answers: Ints, labels: Ints, rate: Floats
) -> tuple[Floats, Ints]:
    """The rates' covariance (groups × groups × labels) over sets, and the sets of each group."""
    width = len(rate)
    n = np.bincount(group)
    covariance = np.zeros((width, width, len(labels)))
    sets = np.zeros(width, dtype=np.int64)
    step = _CHUNK // width
    for start in range(0, unit.max() + 1, step):
        part = (unit >= start) & (unit < start + step)
        shape = (int(unit[part].max()) - start + 1, width)
        members = crosstab(unit[part] - start, group[part], shape)
        sets += np.count_nonzero(members, axis=0)
        for y, label in enumerate(labels):
            hit = part & (answers == label)
            influence = (crosstab(unit[hit] - start, group[hit], shape) - members * rate[:, y]) / n
            covariance[..., y] += influence.T @ influence
    return covariance, sets
