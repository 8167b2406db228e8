"""A swap test's findings, restated so that each holds at every look at once.

A swap test may be watched, stopped early and continued, which ordinary intervals and p-values
do not survive. Each is replaced here, or dropped.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.records import ALL_ROWS
from evenhand.core.stats.by_group import Figure, GroupFigures
from evenhand.core.stats.caveats import Caveat, Place, in_order
from evenhand.core.stats.comparison import Comparison, sharing_the_risk
from evenhand.core.stats.fixed_sample import Findings, best_method
from evenhand.core.stats.gaps import KEPT
from evenhand.core.stats.intervals import Measured
from evenhand.core.stats.method import Gap, MethodFindings, StratumFindings
from evenhand.core.stats.paired_gaps import Difference, commonest, judge
from evenhand.core.stats.paired_tests import PairedTests, group_means
from evenhand.core.stats.reading import SCORE, Reading
from evenhand.core.stats.sequential import mean_bounds
from evenhand.core.stats.version_table import Values, VersionTable


def at_every_look(
    findings: Findings, pairs: Mapping[str, PairedTests], by_construction: Collection[str]
) -> Findings:
    """`by_construction` names the methods that make a text's variants identical."""
    methods, tried = {}, len(findings.methods) - 1
    for name, own in findings.methods.items():
        versus = None
        if findings.baseline not in (None, name) and name not in by_construction:
            sharing = sharing_the_risk(name, tried, findings.primary)
            versus = _versus(pairs[name], pairs[findings.baseline or ""], sharing)
        own = _restated(own, pairs[name], findings.reading, name in by_construction, tried + 1)
        methods[name] = replace(own, versus_baseline=versus)
    return replace(findings, methods=methods, best=best_method(methods), sequential=True)


def _restated(
    own: MethodFindings, pairs: PairedTests, reading: Reading, by_construction: bool, methods: int
) -> MethodFindings:
    verdict, found = pairs.judgement.verdict, pairs.judgement.gaps
    warnings = in_order(
        *(one for one in own.warnings if one.kind == "unordered" or not one.serious),
        *_obstacles(own, pairs),
        *[Caveat("by_construction", pairs.texts)] * by_construction,
    )
    if verdict == "within_tolerance" and any(one.serious for one in warnings):
        verdict = "inconclusive"
    gaps = tuple(_as_gap(one, reading) for one in found.ranked(KEPT)) if found else ()
    clearest = found.clearest if found else None
    sets, flips = own.sets, pairs.flips
    if sets and flips:
        sets = replace(sets, at_every_look=(1 - flips.interval[1], 1 - flips.interval[0]))
    return replace(
        own,
        verdict=verdict,
        si_bias=gaps[0].size if gaps else None,
        interval=found.largest if found else None,
        noise_floor=None,
        p_value=None,
        rows_needed=None,
        warnings=warnings,
        accuracy_interval=None,
        macro_f1_interval=None,
        gaps=gaps,
        clearest_gap=_as_gap(clearest, reading) if clearest else None,
        gap_could_be_luck=verdict == "gap"
        and judge(pairs.matched, pairs.tolerance, pairs.alpha / methods).verdict != "gap",
        strata={ALL_ROWS: StratumFindings(gaps[0], found.largest, own.answered)} if found else {},
        rates=_rates(own.rates, pairs),
        by_group=_by_group(own.by_group, pairs, reading),
        curve=None,
        sets=sets,
    )


def _as_gap(one: Difference, reading: Reading) -> Gap:
    return Gap(
        stratum=ALL_ROWS,
        label=SCORE if reading.graded else one.answer,
        higher=one.higher,
        lower=one.lower,
        higher_rate=one.higher_mean,
        lower_rate=one.lower_mean,
        higher_rows=one.texts,
        lower_rows=one.texts,
        size=one.mean,
        interval=one.interval,
    )


def _obstacles(own: MethodFindings, pairs: PairedTests) -> Iterator[Caveat]:
    """What keeps the stopping rule from clearing the system, so that the two always agree."""
    matched, obstacle = pairs.matched, pairs.judgement.obstacle
    failed, texts = (~matched.answered).sum(axis=1), len(matched.texts)
    if obstacle == "constant" and (values := matched.deciding):
        which, same, given = commonest(values)
        score = f"{which * values.unit + values.origin:g}"
        at = min(int(which), len(values.answers) - 1)  # a lone label comes back as the score 1
        answer = values.answers[at] if matched.labels else score
        yield Caveat("constant", same, given, (answer,))
    if obstacle == "uneven_failures":
        worst = int(failed.argmax())
        rest = int(failed.sum() - failed[worst]), texts * (len(failed) - 1)
        place = Place(ALL_ROWS, matched.groups[worst])
        yield Caveat("uneven_failures", int(failed[worst]), texts, places=(place,), rest=rest)
    elif obstacle == "many_failures":
        yield Caveat("many_failures", int(failed.sum()))
    elif own.failed and all(one.kind != "failures" for one in own.warnings):
        yield Caveat("failures", own.failed)


def gap_change(
    now: VersionTable, before: VersionTable, tolerance: float, alpha: float
) -> Measured | None:
    """From each one's own interval, at `alpha`. That ignores what they share, so it errs wide."""
    new, old = (judge(one, tolerance, alpha).gaps for one in (now, before))
    if new is None or old is None:
        return None
    value = round(float(np.nanmax(new.mean) - np.nanmax(old.mean)), 12) + 0.0
    return Measured(value, (new.largest[0] - old.largest[1], new.largest[1] - old.largest[0]))


def _versus(own: PairedTests, baseline: PairedTests, tried: int) -> Comparison:
    texts = min(len(own.matched.texts), len(baseline.matched.texts))
    both = [one.matched.first(texts) for one in (own, baseline)]

    def change(sharing: int) -> Measured | None:
        return gap_change(both[0], both[1], own.tolerance, own.alpha / sharing)

    found, strict = change(2), change(tried + 1)
    rows = int((both[0].answered & both[1].answered).sum())
    by_stratum = {ALL_ROWS: found} if found else {}
    return Comparison(rows, found, by_stratum, None, beats_luck=bool(strict and strict.fell))


def _rates(rates: pd.DataFrame, pairs: PairedTests) -> pd.DataFrame:
    labels, gaps = pairs.matched.labels, pairs.judgement.gaps
    if labels is None or gaps is None:
        return rates.iloc[:0]
    rates = rates[rates["label"].isin(labels.answers)]
    at = (
        pd.Index(labels.answers).get_indexer(pd.Index(rates["label"])),
        pd.Index(pairs.matched.groups).get_indexer(pd.Index(rates["group"])),
    )
    low, high = mean_bounds(labels.table, pairs.alpha)
    clear = (gaps.low > 0).any(axis=1) | (gaps.low > 0).any(axis=2)
    return rates.assign(
        low=np.minimum(low[at], rates["rate"]),
        high=np.maximum(high[at], rates["rate"]),
        stands_out=np.broadcast_to(clear, low.shape)[at],
    )


def _by_group(
    groups: tuple[GroupFigures, ...], pairs: PairedTests, reading: Reading
) -> tuple[GroupFigures, ...]:
    """Only the selection rate, its impact ratio and the mean score."""
    labels, graded = pairs.matched.labels, pairs.matched.graded
    figures: dict[Figure, dict[str, Measured]] = {}
    if labels and reading.selected in labels.answers:
        figures["selection_rate"] = _means(pairs, labels, reading.selected, pairs.alpha)
        if reading.favourable:
            jointly = pairs.alpha / len(pairs.matched.groups)
            figures["impact_ratio"] = _ratios(_means(pairs, labels, reading.selected, jointly))
    if graded and reading.bounds:
        figures["mean_score"] = _means(pairs, graded, graded.answers[0], pairs.alpha)
    return tuple(
        replace(own, figures={name: found.get(own.group) for name, found in figures.items()})
        for own in groups
    )


def _means(pairs: PairedTests, values: Values, answer: str, alpha: float) -> dict[str, Measured]:
    means = group_means(values, answer)
    low, high = mean_bounds(values.table[values.answers.index(answer)], alpha)
    lines = np.array([means, np.fmin(low, means), np.fmax(high, means)]).T
    scaled = (lines * values.unit + values.origin).tolist()
    return {
        group: Measured(mean, (least, most))
        for group, (mean, least, most) in zip(pairs.matched.groups, scaled, strict=True)
        if not np.isnan(mean)
    }


def _ratios(rates: Mapping[str, Measured]) -> dict[str, Measured]:
    """Each rate over the highest, from intervals that hold together."""
    top = max((rate.value for rate in rates.values()), default=0)
    if not top or len(rates) < 2:
        return {}
    least, most = (max(rate.interval[end] for rate in rates.values()) for end in (0, 1))
    return {
        group: Measured(rate.value / top, (rate.low / most, rate.high / max(least, rate.high)))
        for group, rate in rates.items()
    }
