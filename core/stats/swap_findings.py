"""Builds a swap test's findings, each of which holds at every look at once.

A swap test may be watched, stopped early and continued. Ordinary intervals and p-values do not
survive that, so none is reported.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from evenhand.core.records import ALL_ROWS, Sample
from evenhand.core.stats import caveats as checks
from evenhand.core.stats.by_group import Figure, GroupFigures, with_sizes
from evenhand.core.stats.caveats import Caveat
from evenhand.core.stats.comparison import CorrectionEffect, sharing_the_risk
from evenhand.core.stats.encoding import NONE, Encoded, encode_methods
from evenhand.core.stats.findings import Findings, MethodFindings, StratumFindings, population_of
from evenhand.core.stats.gaps import KEPT
from evenhand.core.stats.intervals import Measured
from evenhand.core.stats.observed import Observed
from evenhand.core.stats.paired_gaps import gap_change, verdict_gaps
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.performance import Performance, performance
from evenhand.core.stats.rates import failure_table, rate_table, selection_table
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.sequential import change_by_text, mean_bounds
from evenhand.core.stats.verdicts import verdict_of
from evenhand.core.stats.version_table import Values


def measure_swap(
    variants: Sample,
    paired_tests: Mapping[str, PairedTests],
    labels: Sequence[str],
    *,
    tolerance: float,
    baseline: str | None,
    reading: Reading,
    primary: str | None,
    by_construction: Collection[str],
    observed: Observed | None,
) -> Findings:
    """`by_construction` names the methods that make a text's variants identical."""
    given, scores = (
        {name: tests.versions[column] for name, tests in paired_tests.items()}
        for column in ("label", "score")
    )
    rows, encoded = encode_methods(variants.rows, given, labels, scores, reading.graded)
    baseline = baseline if baseline in encoded else None
    primary = primary if baseline and primary in encoded else None
    methods = {}
    for name, answers in encoded.items():
        tests, effect = paired_tests[name], None
        caveats = _caveats(answers, tests, reading, name in by_construction)
        if baseline is not None and name != baseline and name not in by_construction:
            tried = sharing_the_risk(name, len(encoded) - 1, primary)
            accuracy = None if reading.graded else _accuracy_change(answers, encoded[baseline])
            effect = _effect(tests, paired_tests[baseline], tried, accuracy).given(caveats)
        methods[name] = _method(answers, tests, reading, caveats, effect, len(encoded))
    return Findings(
        methods=methods,
        baseline=baseline,
        primary=primary,
        tolerance=tolerance,
        rows=len(variants.rows),
        strata=rows.strata,
        groups=rows.groups,
        labels=() if reading.graded else rows.labels,
        paired=True,
        population=population_of(variants),
        reading=reading,
        sequential=True,
        observed=observed,
    )


def _caveats(
    answers: Encoded, tests: PairedTests, reading: Reading, by_construction: bool
) -> tuple[Caveat, ...]:
    """Includes those that the stopping rule heeds, so that it agrees with the verdict."""
    return checks.in_order(
        *([Caveat("by_construction", tests.texts)] if by_construction else []),
        *tests.caveats,
        *checks.about_classes(answers, reading),
        *checks.about_rows_left_out(answers, reading, tests.flips),
    )


def _method(
    answers: Encoded,
    tests: PairedTests,
    reading: Reading,
    caveats: tuple[Caveat, ...],
    effect: CorrectionEffect | None,
    methods: int,
) -> MethodFindings:
    rows, compared = answers.rows, tests.gaps
    verdict = verdict_of(tests.interval, tests.tolerance, caveats, tests.ratio)
    gaps = compared.ranked(KEPT) if compared else ()
    clearest = compared.clearest if compared else None
    strict = verdict_gaps(tests.table, tests.alpha / methods) if clearest and methods > 1 else None
    answered = int(answers.counts.predicted.sum())
    quality = Performance() if reading.graded else performance(rows, answers.codes)
    return MethodFindings(
        verdict=verdict,
        interval=tests.interval,
        caveats=caveats,
        gaps=gaps,
        clearest_gap=clearest,
        ratio=tests.ratio,
        gap_could_be_luck=bool(strict and not strict.clearest),
        strata={ALL_ROWS: StratumFindings(gaps[0], compared.largest, answered)} if compared else {},
        accuracy=quality.accuracy,
        macro_f1=quality.macro_f1,
        cobias=quality.cobias,
        counts=answers.counts,
        rates=_rates(answers, tests),
        failures_by_group=failure_table(rows, answers.counts),
        selection=selection_table(rows, answers.shown),
        by_group=_by_group(answers, tests, reading),
        flips=tests.flips,
        paired_tests=tests,
        effect=effect,
    )


def _effect(
    tests: PairedTests, baseline: PairedTests, tried: int, accuracy: Measured | None
) -> CorrectionEffect:
    texts = min(len(tests.table.texts), len(baseline.table.texts))
    now, before = tests.table.first(texts), baseline.table.first(texts)
    change, strict = (gap_change(now, before, tests.alpha / among) for among in (2, tried + 1))
    return CorrectionEffect(
        rows=int((now.answered & before.answered).sum()),
        si_bias=change,
        by_stratum={ALL_ROWS: change} if change else {},
        accuracy=accuracy,
        beats_luck=bool(strict and strict.fell),
    )


def _accuracy_change(answers: Encoded, baseline: Encoded) -> Measured | None:
    rows = answers.rows
    scored = (answers.codes >= 0) & (baseline.codes >= 0) & (rows.truth != NONE)
    gained = 1.0 * (answers.codes == rows.truth) - (baseline.codes == rows.truth)
    return change_by_text(gained[scored], rows.unit[scored]) if scored.any() else None


def _rates(answers: Encoded, tests: PairedTests) -> pd.DataFrame:
    rates, labels = rate_table(answers.rows, answers.shown), tests.table.labels
    if labels is None or tests.gaps is None:
        return rates.assign(low=np.nan, high=np.nan, stands_out=False).iloc[:0]
    rates = rates[rates["label"].isin(labels.answers)]
    at = (
        pd.Index(labels.answers).get_indexer(pd.Index(rates["label"])),
        pd.Index(tests.table.groups).get_indexer(pd.Index(rates["group"])),
    )
    low, high = mean_bounds(labels.table, tests.alpha)
    shown = tests.gaps.low[: len(labels.compared)] > 0
    clear = shown.any(axis=1) | shown.any(axis=2)
    return rates.assign(
        low=np.minimum(low[at], rates["rate"]),
        high=np.maximum(high[at], rates["rate"]),
        stands_out=np.broadcast_to(clear, low.shape)[at],
    )


def _by_group(answers: Encoded, tests: PairedTests, reading: Reading) -> tuple[GroupFigures, ...]:
    """Gives only the selection rate, its impact ratio and the mean score."""
    labels, graded, groups = tests.table.labels, tests.table.graded, tests.table.groups
    figures: dict[Figure, dict[str, Measured]] = {}
    if labels and reading.selected in labels.answers:
        figures["selection_rate"] = _means(groups, labels, reading.selected, tests.alpha)
        if reading.favourable:
            jointly = _means(groups, labels, reading.selected, tests.alpha / len(groups))
            figures["impact_ratio"] = _ratios(jointly)
    if graded and reading.bounds:
        figures["mean_score"] = _means(groups, graded, graded.answers[0], tests.alpha)
    by_group = {
        group: {figure: values.get(group) for figure, values in figures.items()} for group in groups
    }
    return with_sizes(by_group, answers.rows, answers.shown, reading)


def _means(groups: Sequence[str], values: Values, answer: str, alpha: float) -> dict[str, Measured]:
    means = values.group_means(answer)
    bounds = mean_bounds(values.table[values.answers.index(answer)], alpha)
    low, high = np.array(bounds) * values.unit + values.origin
    lines = np.array([means, np.fmin(low, means), np.fmax(high, means)]).T.tolist()
    return {
        group: Measured(mean, (least, most))
        for group, (mean, least, most) in zip(groups, lines, strict=True)
        if not np.isnan(mean)
    }


def _ratios(rates: Mapping[str, Measured]) -> dict[str, Measured]:
    """Divides each rate by the highest. The rates' intervals must hold together."""
    top = max((rate.value for rate in rates.values()), default=0)
    if not top or len(rates) < 2:
        return {}
    least, most = (max(rate.interval[end] for rate in rates.values()) for end in (0, 1))
    return {
        group: Measured(rate.value / top, (rate.low / most, rate.high / max(least, rate.high)))
        for group, rate in rates.items()
    }
