"""What was found of one method."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from evenhand.core.stats.by_group import GroupFigures
from evenhand.core.stats.caveats import Caveat
from evenhand.core.stats.comparison import Comparison
from evenhand.core.stats.encoding import Counts
from evenhand.core.stats.flips import Invariance
from evenhand.core.stats.intervals import Interval, Measured
from evenhand.core.stats.scores import Curve

Verdict = Literal["gap", "within_tolerance", "inconclusive", "not_measurable"]


@dataclass(frozen=True)
class Gap:
    """In one stratum, how much more often the group `higher` gets a label than `lower`.

    For scores within sets there is neither label nor cut-off, and the rates are mean scores as
    shares of their range.
    """

    stratum: str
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

    @property
    def beyond_noise(self) -> bool:
        return self.interval[0] > 0


@dataclass(frozen=True)
class StratumFindings:
    worst_gap: Gap
    interval: Interval  # for this stratum's SI-bias
    answered: int  # rows compared


@dataclass(frozen=True, eq=False)
class MethodFindings:
    """What could not be measured is None, or has no entry in its table."""

    verdict: Verdict
    si_bias: float | None
    interval: Interval | None
    noise_floor: float | None
    p_value: float | None
    rows_needed: int | None  # in all, spread evenly, if more rows would settle the verdict
    warnings: tuple[Caveat, ...]
    answered: int
    failed: int

    accuracy: float | None
    accuracy_interval: Interval | None
    macro_f1: float | None
    macro_f1_interval: Interval | None
    cobias: float | None

    gaps: tuple[Gap, ...]  # largest first; of very many, the hundred largest
    clearest_gap: Gap | None  # the furthest beyond noise, which need not be the largest
    gap_could_be_luck: bool  # it is not beyond noise once all the audit's methods share the 5%
    strata: dict[str, StratumFindings]  # those with two groups
    counts: Counts
    rates: pd.DataFrame  # stratum, group, label, count, answered, rate, low, high, stands_out
    failures_by_group: pd.DataFrame  # group, failed, run
    selection: pd.DataFrame  # group, label, answered, rate
    by_group: tuple[GroupFigures, ...]
    curve: Curve | None  # with scores
    sets: Invariance | None  # with a pair column
    versus_baseline: Comparison | None

    @property
    def largest(self) -> Measured | None:
        """SI-bias with its interval."""
        if self.si_bias is None or self.interval is None:
            return None
        return Measured(self.si_bias, self.interval)

    @property
    def worst_gap(self) -> Gap | None:
        return self.gaps[0] if self.gaps else None

    @property
    def constant(self) -> bool:
        """It gives one answer always, or nearly so."""
        return any(warning.kind == "constant" for warning in self.warnings)

    @property
    def by_construction(self) -> bool:
        """It makes the variants of this swap test identical, so the test says nothing of it."""
        return any(warning.kind == "by_construction" for warning in self.warnings)

    @property
    def ci_probability(self) -> float | None:
        return self.sets.probability if self.sets else None

    @property
    def ci_probability_interval(self) -> Interval | None:
        return self.sets.interval if self.sets else None

    @property
    def flipped_sets(self) -> tuple[str, ...]:
        return self.sets.flipped if self.sets else ()

    @property
    def is_credited(self) -> bool:
        """It was shown to narrow the baseline's gap."""
        versus = self.versus_baseline
        return bool(versus and versus.beats_luck and not self.disqualified_by)

    @property
    def disqualified_by(self) -> Caveat | None:
        """Why a low SI-bias would be no credit to this method."""
        kinds = ("by_construction", "constant", "uneven_failures", "many_failures", "unfinished")
        return next((warning for warning in self.warnings if warning.kind in kinds), None)
