"""Measures each group's error rates, scores and selection rate, over all strata together.

Rows are weighted to describe the file. Each interval holds on its own, 19 times in 20.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.core.records import UNKNOWN
from evenhand.core.stats.encoding import NONE, Floats, Ints, Mask, Rows
from evenhand.core.stats.intervals import (
    Interval,
    Measured,
    critical,
    rate_and_rows,
    rate_interval,
    variance_of,
)
from evenhand.core.stats.ratios import ratios_to_highest
from evenhand.core.stats.reading import Reading

Figure = Literal[
    "selection_rate",
    "impact_ratio",
    "false_positive_rate",
    "false_negative_rate",
    "precision",
    "auc",
    "mean_score",
    "scoring_rate",  # how often the score is on the favourable side of everyone's median
    "scoring_impact_ratio",
]
_RATIOS: dict[Figure, Figure] = {
    "selection_rate": "impact_ratio",
    "scoring_rate": "scoring_impact_ratio",
}


@dataclass(frozen=True)
class GroupFigures:
    group: str
    rows: int  # answered
    share: float  # of all the answered rows
    selected: int | None
    figures: dict[Figure, Measured | None]  # those that apply; None if not for this group


@dataclass(frozen=True)
class _Rate:
    value: float
    rows: float  # how many independent rows of equal weight would say as much


@dataclass(frozen=True, eq=False)
class _Part:
    """Holds some of the rows."""

    weight: Floats
    unit: Ints

    def where(self, which: Mask | Ints) -> "_Part":
        _, unit = np.unique(self.unit[which], return_inverse=True)
        return _Part(self.weight[which], unit)

    @property
    def share(self) -> Floats:
        return np.asarray(self.weight / self.weight.sum())

    @property
    def units(self) -> float:
        """Gives Kish's count of the rows, or of the sets that they come in."""
        return 1 / self.variance(self.share)

    def variance(self, influence: Floats) -> float:
        return variance_of(influence, self.unit)

    def rate(self, hit: Mask) -> _Rate | None:
        return _Rate(*rate_and_rows(hit, self.weight, self.unit)) if len(hit) else None


def by_group(
    rows: Rows, answers: Ints, scores: Floats, reading: Reading, middle: float | None = None
) -> tuple[GroupFigures, ...]:
    done = answers >= 0
    scored = done & ~np.isnan(scores)
    everyone = _Part(rows.weight, rows.unit)
    truly = rows.is_truly(reading.positive)
    judged = done & (rows.truth != NONE) & (reading.positive is not None)

    counted: dict[Figure, tuple[Mask, Mask]] = {}  # the rows that count, and the hits among them
    if reading.selected in rows.labels:
        counted["selection_rate"] = done, answers == rows.labels.index(reading.selected)
    if reading.positive in rows.labels and judged.any():
        said = answers == rows.labels.index(reading.positive)
        counted["false_positive_rate"] = judged & ~truly, said
        counted["false_negative_rate"] = judged & truly, ~said
        counted["precision"] = judged & said, truly
    high_is_good = reading.favourable == reading.positive
    # Of three classes, a low score for one need not favour a given other.
    is_ordered = reading.positive and (high_is_good or len(rows.labels) <= 2)
    if scored.any() and reading.favourable and is_ordered:
        if middle is None:
            middle = median(scores[scored], rows.weight[scored])
        counted["scoring_rate"] = scored, scores > middle if high_is_good else scores < middle

    members = _members(rows, done)
    figures: dict[str, dict[Figure, Measured | None]] = {name: {} for name in members}
    for figure, (among, hit) in counted.items():
        counting = {name: at[among[at]] for name, at in members.items()}
        rates = {name: everyone.where(at).rate(hit[at]) for name, at in counting.items()}
        ratios = _ratios(rates) if figure in _RATIOS and reading.favourable else None
        for name, rate in rates.items():
            figures[name][figure] = _measured(rate) if rate else None
            if ratios is not None:
                figures[name][_RATIOS[figure]] = ratios.get(name)
    if reading.bounds and scored.any():
        for name, at in members.items():
            if judged.any():
                known = at[scored[at] & judged[at]]
                figures[name]["auc"] = _auc(everyone.where(known), scores[known], truly[known])
            at = at[scored[at]]
            figures[name]["mean_score"] = _mean(everyone.where(at), scores[at], reading.bounds)

    return with_sizes(figures, rows, answers, reading)


def with_sizes(
    figures: Mapping[str, dict[Figure, Measured | None]],
    rows: Rows,
    answers: Ints,
    reading: Reading,
) -> tuple[GroupFigures, ...]:
    """Adds each group's counts to its figures. A group with no answer is left out."""
    done, chosen = answers >= 0, None
    if reading.selected in rows.labels:
        chosen = answers == rows.labels.index(reading.selected)
    return tuple(
        GroupFigures(
            name,
            len(at),
            float(rows.weight[at].sum() / rows.weight[done].sum()),
            None if chosen is None else int(chosen[at].sum()),
            figures[name],
        )
        for name, at in _members(rows, done).items()
    )


def median(scores: Floats, weight: Floats) -> float:
    """Returns the point midway between the two middle scores, if there are two."""
    lower, negated_upper = (
        np.quantile(side, 0.5, weights=weight, method="inverted_cdf") for side in (scores, -scores)
    )
    return float(lower - negated_upper) / 2


def _members(rows: Rows, which: Mask) -> dict[str, Ints]:
    return {
        name: at
        for code, name in enumerate(rows.groups)
        if len(at := np.flatnonzero(which & (rows.group == code)))
    }


def _measured(rate: _Rate) -> Measured:
    return Measured(rate.value, rate_interval(rate.value, rate.rows))


def _ratios(rates: dict[str, _Rate | None]) -> dict[str, Measured]:
    known = {name: rate for name, rate in rates.items() if rate and name != UNKNOWN}
    if len(known) < 2 or not any(rate.value for rate in known.values()):
        return {}
    values, sizes = np.array([(rate.value, rate.rows) for rate in known.values()]).T
    return dict(zip(known, ratios_to_highest(values, sizes), strict=True))


def _mean(part: _Part, scores: Floats, bounds: Interval) -> Measured | None:
    """The interval also allows, as Wilson's does, for scores too rare to have shown up."""
    if not len(scores):
        return None
    mean, z = float(np.average(scores, weights=part.weight)), critical()
    variance = part.variance(part.share * (scores - mean))
    unseen = z**2 / 2 / part.units * np.abs(np.array(bounds) - mean)
    below, above = unseen + np.sqrt(z**2 * variance + unseen**2)
    low, high = np.clip([mean - below, mean + above], *bounds)
    return Measured(mean, (float(low), float(high)))


def _auc(part: _Part, scores: Floats, truly: Mask) -> Measured | None:
    """Uses Wilson's interval, on the larger of DeLong's variance and Hanley and McNeil's."""
    if truly.all() or not truly.any():
        return None
    positives, negatives = part.where(truly), part.where(~truly)
    _, rank = np.unique(scores, return_inverse=True)

    def beneath(side: Mask) -> Floats:
        """Gives, for each row, the share of that side that scores lower. A tie counts half."""
        level = np.bincount(rank, part.weight * side) / part.weight[side].sum()
        return np.asarray((level.cumsum() - level / 2)[rank])

    placement = np.where(truly, beneath(~truly), 1 - beneath(truly))
    share = np.zeros(len(scores))
    share[truly], share[~truly] = positives.share, negatives.share
    area = round(float(positives.share @ placement[truly]), 12)
    m, n = positives.units, negatives.units
    spread = (1 - area) / (2 - area) + area / (1 + area)
    size = m * n / (1 + ((m + n) / 2 - 1) * spread)
    # It is estimated from the rarer class, so it is widened as Student's t would widen it.
    freedom = max(min(m, n) - 1, 1)
    widening = (1 + 1 / freedom) * (1 + (critical() ** 2 + 1) / (4 * freedom)) ** 2
    variance = part.variance(share * (placement - area)) * widening
    size = min(size, area * (1 - area) / variance if variance > 1e-18 else min(m, n))
    return _measured(_Rate(area, size))
