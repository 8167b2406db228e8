"""Holds every number that an audit reports. A design builds these types."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import pandas as pd

from evenhand.core.records import ALL_ROWS, Sample
from evenhand.core.stats.by_group import GroupFigures
from evenhand.core.stats.caveats import Caveat, against_credit
from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.doubts import Doubt
from evenhand.core.stats.encoding import Counts
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Interval, Measured
from evenhand.core.stats.observed import Observed
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.ratios import Ratio
from evenhand.core.stats.reading import Basis, Reading
from evenhand.core.stats.risk import WHOLE_RISK, Risk
from evenhand.core.stats.scores import Curve
from evenhand.core.stats.subgroups import Subgroup
from evenhand.core.stats.verdicts import Verdict, verdict_of

Population = Literal["all", "random", "reweighted"]


@dataclass(frozen=True)
class StratumFindings:
    worst_gap: Gap
    interval: Interval  # for this stratum's SI-bias
    answered: int  # rows compared


@dataclass(frozen=True, eq=False, kw_only=True)
class MethodFindings:
    """What could not be measured is None, or has no entry in its table."""

    verdict: Verdict
    interval: Interval | None  # for SI-bias
    caveats: tuple[Caveat, ...]  # the serious ones first
    gaps: tuple[Gap, ...]  # largest first; of very many, the hundred largest
    clearest_gap: Gap | None  # the furthest beyond noise, which need not be the largest
    gap_could_be_luck: bool  # it is not beyond noise once all the audit's methods share the 5%
    ratio: Ratio | None  # of two groups' rates: the one that says most against the system
    strata: dict[str, StratumFindings]  # those with two groups

    accuracy: float | None
    macro_f1: float | None
    cobias: float | None

    counts: Counts
    rates: pd.DataFrame  # stratum, group, label, count, answered, rate, low, high, stands_out
    failures_by_group: pd.DataFrame  # group, failed, run
    selection: pd.DataFrame  # group, label, answered, rate
    by_group: tuple[GroupFigures, ...]
    flips: Flips | None  # with labels, in a swap test or with a pair column
    paired_tests: PairedTests | None  # in a swap test or with a pair column
    effect: CorrectionEffect | None  # against the baseline

    # These hold only for a sample whose size was fixed beforehand.
    accuracy_interval: Interval | None = None
    macro_f1_interval: Interval | None = None
    noise_floor: float | None = None
    p_value: float | None = None
    rows_needed: int | None = None  # in all, spread evenly, if more rows would settle the verdict
    curve: Curve | None = None  # with scores
    subgroup: Subgroup | None = None  # of several Z columns, the fewest that explain the gap

    @property
    def answered(self) -> int:
        return int(self.counts.predicted.sum())

    @property
    def failed(self) -> int:
        return int(self.counts.failed.sum())

    @property
    def worst_gap(self) -> Gap | None:
        return self.gaps[0] if self.gaps else None

    @property
    def si_bias(self) -> float | None:
        return self.gaps[0].size if self.gaps else None

    @property
    def largest(self) -> Measured | None:
        """Gives SI-bias with its interval."""
        return Measured(self.gaps[0].size, self.interval) if self.interval else None

    @property
    def constant(self) -> bool:
        """It gives one answer always, or nearly so."""
        return any(caveat.kind == "constant" for caveat in self.caveats)

    @property
    def by_construction(self) -> bool:
        """It makes the variants of this swap test identical, so the test says nothing of it."""
        return any(caveat.kind == "by_construction" for caveat in self.caveats)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Gives the caveats that a swap test's controls raised."""
        return tuple(caveat for caveat in self.caveats if isinstance(caveat, Doubt))

    @property
    def ci_probability(self) -> float | None:
        """Gives the share of sets whose rows all got one answer."""
        return 1 - self.flips.rate if self.flips else None

    @property
    def ci_probability_interval(self) -> Interval | None:
        return (1 - self.flips.interval[1], 1 - self.flips.interval[0]) if self.flips else None

    @property
    def is_credited(self) -> bool:
        """It was shown to narrow the baseline's gap."""
        return bool(self.effect and self.effect.credited)

    @property
    def disqualified_by(self) -> Caveat | None:
        """Says why a low SI-bias would be no credit to this method."""
        return against_credit(self.caveats)


@dataclass(frozen=True, eq=False, kw_only=True)
class Findings:
    methods: dict[str, MethodFindings]
    baseline: str | None
    primary: str | None  # the correction that was named before the run
    tolerance: float
    rows: int
    strata: tuple[str, ...]  # UNKNOWN, if present, is last here and in `groups`
    groups: tuple[str, ...]
    labels: tuple[str, ...]  # none if the answers are scores with no threshold
    paired: bool
    population: Population  # what accuracy, F1, COBias and selection rates rest on
    reading: Reading

    unpaired: int = 0  # rows left out of the comparisons, as their set holds no other group
    by_column: dict[str, "Findings"] = field(default_factory=dict)  # each of several Z columns
    rewritten: PairedTests | None = None  # with no other pairs: a model's rewrites for each group
    sequential: bool = False  # a swap test, whose intervals hold at every look at once
    observed: Observed | None = None  # beside a swap test
    risk: Risk = WHOLE_RISK
    interaction: Gap | None = None  # what a swap of race with gender adds to each alone
    explained_by: tuple[str, ...] = ()  # in a scan; the verdict is then on `interaction`

    @property
    def first_method(self) -> str:
        return self.baseline or next(iter(self.methods))

    @property
    def first(self) -> MethodFindings:
        """Gives the baseline's findings or, without a baseline, the first method's."""
        return self.methods[self.first_method]

    @property
    def best(self) -> str | None:
        """Names the method that lowered SI-bias most, if the evidence supports any."""
        ranks = {
            name: (effect.si_bias.value, -(method.macro_f1 or 0))
            for name, method in self.methods.items()
            if (effect := method.effect) and effect.si_bias and effect.credited
        }
        return min(ranks, key=ranks.__getitem__, default=None)

    @property
    def paired_tests(self) -> dict[str, PairedTests]:
        return {
            name: method.paired_tests
            for name, method in self.methods.items()
            if method.paired_tests
        }

    @property
    def main_tests(self) -> PairedTests | None:
        """Gives the paired tests of the system without a correction."""
        return self.first.paired_tests or self.rewritten

    def beyond(self, parts: tuple[str, ...]) -> Self:
        """Judges a combination by what it adds to these parts of it, which have gaps themselves."""
        added, first = self.interaction, self.first
        if not (parts and added) or added.beyond_noise or first.verdict != "gap":
            return self
        verdict = verdict_of(added.interval, self.tolerance, first.caveats, None)
        judged = replace(
            first,
            verdict=verdict,
            interval=added.interval,
            gaps=(added,),
            clearest_gap=None,
            ratio=None,
        )
        return replace(self, methods=self.methods | {self.first_method: judged}, explained_by=parts)

    def tests_of(self, method: str) -> PairedTests | None:
        return self.main_tests if method == self.baseline else self.methods[method].paired_tests

    @property
    def basis(self) -> Basis:
        return "cutoffs" if self.reading.graded else "labels"

    @property
    def has_groups(self) -> bool:
        return self.groups != (ALL_ROWS,)

    @property
    def has_strata(self) -> bool:
        return self.strata != (ALL_ROWS,)


def population_of(sample: Sample) -> Population:
    if sample.design == "all":
        return "all"
    even = sample.design != "balanced" and sample.rows["weight"].nunique() <= 1
    return "random" if even else "reweighted"
