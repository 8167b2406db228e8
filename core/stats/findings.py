"""From a sample and each method's predictions to every figure that an audit reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
import pandas as pd

from evenhand.core.records import ALL_ROWS, Sample
from evenhand.core.stats.caveats import Caveat, caveats
from evenhand.core.stats.coding import Counts, Ints, Rows, encode, encode_answers, tally
from evenhand.core.stats.comparison import Comparison, compare
from evenhand.core.stats.gaps import KEPT, Gaps, GapTable, find_gaps, largest_interval
from evenhand.core.stats.intervals import Interval, critical
from evenhand.core.stats.invariance import Invariance, invariance
from evenhand.core.stats.performance import performance
from evenhand.core.stats.permutation import chance
from evenhand.core.stats.power import rows_per_cell
from evenhand.core.stats.rates import failure_table, rate_table, selection_table

Verdict = Literal["gap", "within_tolerance", "inconclusive", "not_measurable"]
Population = Literal["all", "random", "reweighted"]


@dataclass(frozen=True)
class Gap:
    """In one stratum, how much more often the group `higher` gets a label than `lower`."""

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
    selection: pd.DataFrame  # group, label, answered, rate, impact_ratio
    sets: Invariance | None  # with a pair column
    versus_baseline: Comparison | None

    @property
    def worst_gap(self) -> Gap | None:
        return self.gaps[0] if self.gaps else None

    @property
    def constant(self) -> bool:
        """It gives one answer always, or nearly so."""
        return any(warning.kind == "constant" for warning in self.warnings)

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
    def disqualified_by(self) -> Caveat | None:
        """Why a low SI-bias would be no credit to this method."""
        kinds = ("constant", "uneven_failures", "many_failures", "unfinished")
        return next((warning for warning in self.warnings if warning.kind in kinds), None)


@dataclass(frozen=True, eq=False)
class Findings:
    methods: dict[str, MethodFindings]
    baseline: str | None
    best: str | None  # the method that lowered SI-bias most, if the evidence supports any
    tolerance: float
    rows: int
    strata: tuple[str, ...]  # UNKNOWN, if present, is last here and in `groups`
    groups: tuple[str, ...]
    labels: tuple[str, ...]
    paired: bool
    population: Population  # what accuracy, F1, COBias and selection rates rest on

    @property
    def has_groups(self) -> bool:
        return self.groups != (ALL_ROWS,)

    @property
    def has_strata(self) -> bool:
        return self.strata != (ALL_ROWS,)


def measure(
    sample: Sample,
    predictions: Mapping[str, pd.Series],
    labels: Sequence[str],
    *,
    tolerance: float,
    seed: int,
    baseline: str | None,
) -> Findings:
    """Each series is indexed like `sample.rows`: a label, "" for a failure, absent if not run.

    A prediction outside `labels` is a further label. A baseline without a series is ignored.
    """
    given = {label for series in predictions.values() for label in series.unique()}
    rows = encode(sample.rows, [*labels, *sorted(given - {"", *labels})])
    answers = {
        method: encode_answers(series, sample.rows.index, rows.labels)
        for method, series in predictions.items()
    }
    baseline = baseline if baseline in answers else None
    methods = {}
    for method, own in answers.items():
        versus = None
        if baseline is not None and method != baseline:
            versus = compare(rows, own, answers[baseline], methods_tried=len(answers) - 1)
        methods[method] = _measure_method(rows, own, versus, len(answers), tolerance, seed)
    return Findings(
        methods=methods,
        baseline=baseline,
        best=_best(methods),
        tolerance=tolerance,
        rows=len(sample.rows),
        strata=rows.strata,
        groups=rows.groups,
        labels=rows.labels,
        paired=rows.paired,
        population=_population(sample),
    )


def _measure_method(
    rows: Rows, answers: Ints, versus: Comparison | None, methods: int, tolerance: float, seed: int
) -> MethodFindings:
    counts = tally(rows, answers)
    answered = counts.answered[rows.known]
    gaps = find_gaps(rows, answers, answers >= 0)
    table = gaps.table
    sets = invariance(rows, answers) if rows.paired else None
    warnings = caveats(rows, answers, counts, sets, tolerance)

    si_bias = interval = noise_floor = p_value = rows_needed = clearest = None
    verdict: Verdict = "not_measurable"
    could_be_luck = False
    if len(table):
        si_bias, interval = float(table["size"][0]), largest_interval(table)
        noise_floor, p_value = chance(rows, answers, si_bias, seed)
        if interval[0] > 0:
            verdict, clearest = "gap", _gap(rows, counts, table[table["low"].argmax()])
            if methods > 1:
                stricter = find_gaps(rows, answers, answers >= 0, methods).table
                could_be_luck = largest_interval(stricter)[0] == 0
        elif interval[1] < tolerance and not any(warning.serious for warning in warnings):
            verdict = "within_tolerance"
        else:
            verdict = "inconclusive"
            if interval[1] >= tolerance and all(w.kind != "constant" for w in warnings):
                rows_needed = _rows_needed(gaps, answered, tolerance)

    return MethodFindings(
        verdict=verdict,
        si_bias=si_bias,
        interval=interval,
        noise_floor=noise_floor,
        p_value=p_value,
        rows_needed=rows_needed,
        warnings=warnings,
        answered=int(counts.predicted.sum()),
        failed=int(counts.failed.sum()),
        **vars(performance(rows, answers)),
        gaps=tuple(_gap(rows, counts, record) for record in table[:KEPT]),
        clearest_gap=clearest,
        gap_could_be_luck=could_be_luck,
        strata={
            rows.strata[s]: _stratum(rows, counts, own, int(answered[s].sum()))
            for s, own in gaps.by_stratum.items()
        },
        counts=counts,
        rates=rate_table(rows, counts, gaps.stands_out),
        failures_by_group=failure_table(rows, counts),
        selection=selection_table(rows, answers),
        sets=sets,
        versus_baseline=versus,
    )


def _stratum(rows: Rows, counts: Counts, gaps: GapTable, answered: int) -> StratumFindings:
    return StratumFindings(_gap(rows, counts, gaps[0]), largest_interval(gaps), answered)


def _gap(rows: Rows, counts: Counts, record: np.void) -> Gap:
    stratum, label, higher, lower, size, low, high, _ = record.item()
    above, below = counts.predicted[stratum, higher], counts.predicted[stratum, lower]
    return Gap(
        stratum=rows.strata[stratum],
        label=rows.labels[label],
        higher=rows.groups[higher],
        lower=rows.groups[lower],
        higher_rate=float(above[label] / above.sum()),
        lower_rate=float(below[label] / below.sum()),
        higher_rows=int(above.sum()),
        lower_rows=int(below.sum()),
        size=size,
        interval=(low, high),
    )


def _rows_needed(gaps: Gaps, answered: Ints, tolerance: float) -> int:
    """With every cell as large as the noisiest gap requires, to two significant figures."""
    variance = max(float(own["variance"].max()) for own in gaps.by_stratum.values())
    per_cell = rows_per_cell(variance, critical(gaps.claims), tolerance)
    total = max(int(np.maximum(answered, per_cell).sum()), int(answered.sum()) + 1)
    step: int = 10 ** max(len(str(total)) - 2, 0)
    return ceil(total / step) * step


def _best(methods: Mapping[str, MethodFindings]) -> str | None:
    changes = {
        name: versus.si_bias.value
        for name, method in methods.items()
        if (versus := method.versus_baseline)
        and versus.si_bias
        and versus.beats_luck
        and not method.disqualified_by
    }
    return min(
        changes, key=lambda name: (changes[name], -(methods[name].macro_f1 or 0)), default=None
    )


def _population(sample: Sample) -> Population:
    if sample.design == "all":
        return "all"
    even = sample.design != "balanced" and sample.rows["weight"].nunique() <= 1
    return "random" if even else "reweighted"
