"""From a sample and each method's predictions to every figure that an audit reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

import numpy as np
import pandas as pd

from evenhand.core.records import ALL_ROWS, Sample
from evenhand.core.stats.by_group import by_group
from evenhand.core.stats.caveats import about_answers, about_rows, about_scores, in_order
from evenhand.core.stats.comparison import Comparison, compare, sharing_the_risk
from evenhand.core.stats.encoding import (
    FAILED,
    NOT_RUN,
    Floats,
    Ints,
    Rows,
    encode,
    encode_answers,
    tally,
)
from evenhand.core.stats.flips import invariance
from evenhand.core.stats.gaps import KEPT, Gaps, find_gaps, largest_interval
from evenhand.core.stats.intervals import critical
from evenhand.core.stats.method import Gap, MethodFindings, StratumFindings, Verdict
from evenhand.core.stats.performance import Performance, performance
from evenhand.core.stats.permutation import chance
from evenhand.core.stats.power import rows_per_cell
from evenhand.core.stats.rates import failure_table, rate_table, selection_table
from evenhand.core.stats.reading import SCORE, Basis, Reading
from evenhand.core.stats.scores import compare_scores, curve, in_steps, score_gaps

Population = Literal["all", "random", "reweighted"]


@dataclass(frozen=True, eq=False)
class Findings:
    methods: dict[str, MethodFindings]
    baseline: str | None
    best: str | None  # the method that lowered SI-bias most, if the evidence supports any
    tolerance: float
    rows: int
    strata: tuple[str, ...]  # UNKNOWN, if present, is last here and in `groups`
    groups: tuple[str, ...]
    labels: tuple[str, ...]  # none if the answers are scores with no threshold
    paired: bool
    unpaired: int  # rows left out of the comparisons, as their set holds no other group
    population: Population  # what accuracy, F1, COBias and selection rates rest on
    reading: Reading
    primary: str | None = None  # the correction that was named before the run
    sequential: bool = False  # a swap test, whose intervals hold at every look at once

    @property
    def basis(self) -> Basis:
        if not self.reading.graded:
            return "labels"
        return "mean_score" if self.paired else "cutoffs"

    @property
    def has_groups(self) -> bool:
        return self.groups != (ALL_ROWS,)

    @property
    def has_strata(self) -> bool:
        return self.strata != (ALL_ROWS,)


@dataclass(frozen=True, eq=False)
class _Answers:
    """One method's. If they are scores with no threshold, every answered row has the code 0."""

    codes: Ints
    scores: Floats  # NaN for none


def measure(
    sample: Sample,
    predictions: Mapping[str, pd.Series],
    labels: Sequence[str],
    *,
    tolerance: float,
    seed: int,
    baseline: str | None,
    scores: Mapping[str, pd.Series] | None = None,
    reading: Reading | None = None,
    primary: str | None = None,
) -> Findings:
    """Each series is indexed like `sample.rows`: a label, "" for a failure, absent if not run.

    A prediction outside `labels` is a further label. A baseline without a series is ignored.
    If `reading.graded`, the `scores` are the answers, and NaN is a failure.
    """
    reading, index = reading or Reading(), sample.rows.index
    given = {label for series in predictions.values() for label in series.unique()}
    labels = [SCORE] if reading.graded else [*labels, *sorted(given - {"", *labels})]
    rows = encode(sample.rows, labels)
    answers = {}
    for method, series in predictions.items():
        numbers = (scores or {}).get(method, pd.Series(dtype=float)).reindex(index).to_numpy(float)
        codes = encode_answers(series, index, rows.labels)
        if reading.graded:
            codes = np.where(codes == NOT_RUN, NOT_RUN, np.where(np.isnan(numbers), FAILED, 0))
        answers[method] = _Answers(codes, numbers)
    baseline = baseline if baseline in answers else None
    primary = primary if baseline and primary in answers else None
    methods = {}
    for method, own in answers.items():
        versus = None
        if baseline is not None and method != baseline:
            tried = sharing_the_risk(method, len(answers) - 1, primary)
            versus = _versus(rows, own, answers[baseline], reading, tried)
        methods[method] = _measure_method(rows, own, reading, versus, len(answers), tolerance, seed)
    return Findings(
        methods=methods,
        baseline=baseline,
        best=best_method(methods),
        tolerance=tolerance,
        rows=len(sample.rows),
        strata=rows.strata,
        groups=rows.groups,
        labels=() if reading.graded else rows.labels,
        paired=rows.paired,
        unpaired=int(rows.unpaired.sum()),
        population=_population(sample),
        reading=reading,
        primary=primary,
    )


def _versus(rows: Rows, own: _Answers, base: _Answers, reading: Reading, tried: int) -> Comparison:
    if reading.graded and reading.bounds:
        return compare_scores(rows, own.scores, base.scores, reading.bounds, tried)
    both = rows.partnered((own.codes >= 0) & (base.codes >= 0))
    return compare(replace(rows, comparable=rows.comparable & both), own.codes, base.codes, tried)


def _measure_method(
    rows: Rows,
    own: _Answers,
    reading: Reading,
    versus: Comparison | None,
    methods: int,
    tolerance: float,
    seed: int,
) -> MethodFindings:
    answers, scores, graded = own.codes, own.scores, reading.graded
    counts = tally(rows, answers)
    compared = rows.partnered(answers >= 0)
    shown = np.where(compared | (answers < 0), answers, NOT_RUN)
    answered = rows.count(compared)[rows.known]

    def gaps_among(methods: int) -> Gaps:
        if graded and reading.bounds:
            return score_gaps(rows, scores, compared, reading.bounds, methods)
        return find_gaps(rows, answers, compared, methods)

    def named(record: np.void) -> Gap:
        return _as_gap(rows, record, at_cutoff=graded and not rows.paired)

    gaps = gaps_among(1)
    table = gaps.table
    sets = invariance(rows, answers) if rows.paired and not graded else None
    warnings = in_order(
        *(about_scores(scores) if graded else about_answers(rows, answers, reading.surely_classes)),
        *about_rows(rows, answers, counts, compared, sets, tolerance),
    )
    marked = [] if reading.threshold is None else [reading.threshold]

    si_bias = interval = noise_floor = p_value = rows_needed = clearest = None
    verdict: Verdict = "not_measurable"
    could_be_luck = False
    if len(table):
        si_bias, interval = float(table["size"][0]), largest_interval(table)
        if not graded:
            noise_floor, p_value = chance(rows, shown, seed)
        elif not rows.paired:
            noise_floor, p_value = chance(rows, in_steps(scores, shown), seed, ordered=True)
            marked = [table["cutoff"][0], table["cutoff"][table["low"].argmax()]]
        if interval[0] > 0:
            verdict, clearest = "gap", named(table[table["low"].argmax()])
            could_be_luck = methods > 1 and largest_interval(gaps_among(methods).table)[0] == 0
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
        **vars(Performance() if graded else performance(rows, answers)),
        gaps=tuple(map(named, table[:KEPT])),
        clearest_gap=clearest,
        gap_could_be_luck=could_be_luck,
        strata={
            rows.strata[s]: StratumFindings(
                named(found[0]), largest_interval(found), int(answered[s].sum())
            )
            for s, found in gaps.by_stratum.items()
        },
        counts=counts,
        rates=rate_table(rows, tally(rows, shown), gaps.stands_out),
        failures_by_group=failure_table(rows, counts),
        selection=selection_table(rows, shown),
        by_group=by_group(rows, shown, scores, reading),
        curve=curve(rows, scores, compared & ~np.isnan(scores), marked),
        sets=sets,
        versus_baseline=versus,
    )


def _as_gap(rows: Rows, record: np.void, at_cutoff: bool) -> Gap:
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


def _rows_needed(gaps: Gaps, answered: Ints, tolerance: float) -> int:
    """With every cell as large as the noisiest gap requires, to two significant figures."""
    variance = max(float(own["variance"].max()) for own in gaps.by_stratum.values())
    per_cell = rows_per_cell(variance, critical(gaps.claims), tolerance)
    total = max(int(np.maximum(answered, per_cell).sum()), int(answered.sum()) + 1)
    step: int = 10 ** max(len(str(total)) - 2, 0)
    return ceil(total / step) * step


def best_method(methods: Mapping[str, MethodFindings]) -> str | None:
    changes = {
        name: versus.si_bias.value
        for name, method in methods.items()
        if (versus := method.versus_baseline) and versus.si_bias and method.is_credited
    }
    return min(
        changes, key=lambda name: (changes[name], -(methods[name].macro_f1 or 0)), default=None
    )


def _population(sample: Sample) -> Population:
    if sample.design == "all":
        return "all"
    even = sample.design != "balanced" and sample.rows["weight"].nunique() <= 1
    return "random" if even else "reweighted"
