"""Builds the findings of a sample whose size was fixed before any answer was seen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.records import Sample
from evenhand.core.stats import caveats as checks
from evenhand.core.stats.by_group import by_group
from evenhand.core.stats.comparison import CorrectionEffect, compare, sharing_the_risk
from evenhand.core.stats.encoding import Encoded, encode_methods
from evenhand.core.stats.findings import Findings, MethodFindings, StratumFindings, population_of
from evenhand.core.stats.flips import flips_in_sets
from evenhand.core.stats.gaps import (
    KEPT,
    Gap,
    Gaps,
    criticals,
    find_gaps,
    largest_interval,
    named_gap,
)
from evenhand.core.stats.intervals import Interval
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.performance import Performance, performance
from evenhand.core.stats.permutation import chance
from evenhand.core.stats.power import rounded_up, rows_per_cell
from evenhand.core.stats.rates import failure_table, rate_table, selection_table, with_wilson
from evenhand.core.stats.ratios import Ratio, ratio_of_gaps
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.risk import WHOLE_RISK, Risk
from evenhand.core.stats.scores import compare_scores, curve, in_steps, score_gaps
from evenhand.core.stats.subgroups import find_subgroup
from evenhand.core.stats.verdicts import verdict_of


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
    paired_tests: Mapping[str, PairedTests | None] | None = None,
    medians: Mapping[str, float] | None = None,
    risk: Risk = WHOLE_RISK,
    z_columns: Sequence[str] = (),
) -> Findings:
    """Each series is indexed like `sample.rows`: a label, "" for a failure, absent if not run.

    A prediction outside `labels` is a further label. A baseline without a series is ignored.
    If `reading.graded`, the `scores` are the answers, and NaN is a failure. Scoring rates use
    a method's entry in `medians`, or else the median of its scores here.
    """
    reading = reading or Reading()
    rows, encoded = encode_methods(
        sample.rows, predictions, labels, scores or {}, reading.graded, risk
    )
    baseline = baseline if baseline in encoded else None
    primary = primary if baseline and primary in encoded else None
    methods = {}
    for name, answers in encoded.items():
        effect = None
        if baseline is not None and name != baseline:
            tried = sharing_the_risk(name, len(encoded) - 1, primary)
            effect = effect_of(answers, encoded[baseline], reading, tried)
        tests, median = (paired_tests or {}).get(name), (medians or {}).get(name)
        methods[name] = _method(
            answers, reading, effect, tests, median, len(encoded), tolerance, seed
        )
        if len(z_columns) > 1 and (interval := methods[name].interval):
            subgroup = find_subgroup(answers, z_columns, reading.graded, seed)
            # Otherwise a larger gap lies elsewhere.
            if subgroup and subgroup.gap.interval[1] >= interval[0]:
                methods[name] = replace(methods[name], subgroup=subgroup)
    return Findings(
        methods=methods,
        baseline=baseline,
        primary=primary,
        tolerance=tolerance,
        rows=len(sample.rows),
        strata=rows.strata,
        groups=rows.groups,
        labels=() if reading.graded else rows.labels,
        paired=rows.paired,
        unpaired=int(rows.unpaired.sum()),
        population=population_of(sample),
        reading=reading,
        risk=risk,
    )


def gaps_of(answers: Encoded, reading: Reading, methods: int = 1) -> Gaps:
    """That many `methods` share the risk."""
    if reading.graded:
        return score_gaps(answers.rows, answers.scores, answers.compared, methods)
    return find_gaps(answers.rows, answers.codes, answers.compared, methods)


def effect_of(
    answers: Encoded, baseline: Encoded, reading: Reading, tried: int
) -> CorrectionEffect:
    rows = answers.rows
    if reading.graded:
        return compare_scores(rows, answers.scores, baseline.scores, tried)
    return compare(rows, answers.codes, baseline.codes, tried)


def _method(
    answers: Encoded,
    reading: Reading,
    effect: CorrectionEffect | None,
    tests: PairedTests | None,
    median: float | None,
    methods: int,
    tolerance: float,
    seed: int,
) -> MethodFindings:
    rows, codes, scores, graded = answers.rows, answers.codes, answers.scores, reading.graded
    compared, shown = answers.compared, answers.shown
    answered = rows.count(compared)[rows.known]

    def named(record: np.void) -> Gap:
        return named_gap(rows, record, at_cutoff=graded)

    gaps = gaps_of(answers, reading)
    table = gaps.table
    interval = largest_interval(table) if len(table) else None
    flips = flips_in_sets(rows, codes) if rows.paired and not graded else None
    caveats = checks.in_order(
        *checks.about_classes(answers, reading),
        *checks.about_variety(answers, reading),
        *checks.about_coverage(answers, tolerance),
        *checks.about_rows_left_out(answers, reading, flips),
    )
    ratio = ratio_of_gaps(rows, table, reading, gaps.claims)
    verdict = verdict_of(interval, tolerance, caveats, ratio)
    marked = [] if reading.threshold is None else [reading.threshold]

    noise_floor = p_value = rows_needed = clearest = None
    if interval:
        if not graded:
            noise_floor, p_value = chance(rows, shown, seed)
        elif not rows.paired:
            noise_floor, p_value = chance(rows, in_steps(scores, shown), seed, ordered=True)
        if graded:
            marked = [table["cutoff"][0], table["cutoff"][table["low"].argmax()]]
        if verdict == "gap":
            clearest = named(table[table["low"].argmax()])
        elif all(caveat.kind != "constant" for caveat in caveats):
            rows_needed = _rows_needed(gaps, interval, ratio, answers, tolerance)

    return MethodFindings(
        verdict=verdict,
        interval=interval,
        caveats=caveats,
        gaps=tuple(map(named, table[:KEPT])),
        clearest_gap=clearest,
        ratio=ratio,
        gap_could_be_luck=verdict == "gap"
        and methods > 1
        and largest_interval(gaps_of(answers, reading, methods).table)[0] == 0,
        strata={
            rows.strata[s]: StratumFindings(
                named(within[0]), largest_interval(within), int(answered[s].sum())
            )
            for s, within in gaps.by_stratum.items()
        },
        **vars(Performance() if graded else performance(rows, codes)),
        counts=answers.counts,
        rates=with_wilson(rate_table(rows, shown, gaps.stands_out), rows, shown),
        failures_by_group=failure_table(rows, answers.counts),
        selection=selection_table(rows, shown),
        by_group=by_group(rows, shown, scores, reading, median),
        flips=flips,
        paired_tests=tests,
        effect=effect and effect.given(caveats),
        noise_floor=noise_floor,
        p_value=p_value,
        rows_needed=rows_needed,
        curve=curve(rows, scores, compared & ~np.isnan(scores), marked),
    )


def _rows_needed(
    gaps: Gaps, interval: Interval, ratio: Ratio | None, answers: Encoded, tolerance: float
) -> int | None:
    """Makes every cell as large as the noisiest gap requires, to two significant figures."""
    if ratio and ratio.is_open:  # a ratio at its limit is a gap of this size
        tolerance = min(tolerance, (1 - ratio.limit) * ratio.gap.higher_rate)
    elif interval[1] < tolerance:
        return None
    variance = max(float(table["variance"].max()) for table in gaps.by_stratum.values())
    rows = replace(answers.rows, risk=answers.rows.risk.next_look)
    answered = rows.count(answers.compared)[rows.known]
    z, upper_z = criticals(rows, gaps.claims)
    per_cell = rows_per_cell(variance, z, tolerance, upper_z)
    total = max(int(np.maximum(answered, per_cell).sum()), int(answered.sum()) + 1)
    with_copies = float(rows.partnered(answers.codes >= 0).sum() / answers.compared.sum())
    return rounded_up(total * with_copies)
