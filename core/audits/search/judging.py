"""Measure a candidate's answers on a part of an audit's rows.

`standing` and `gap_change` are quick, and only choose. `judge` is the audit's own measurement.
Answers are a method's outcome, as `Results.outcomes` holds them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from evenhand.core.audits.search.loss import loss_of
from evenhand.core.designs import design_of
from evenhand.core.designs.thresholds import Answers
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.report.results import Results
from evenhand.core.stats import caveats
from evenhand.core.stats.encoding import Encoded, encode_methods
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.fixed_sample import effect_of, gaps_of
from evenhand.core.stats.gaps import Gap, largest_interval
from evenhand.core.stats.intervals import Measured, weighted_change
from evenhand.core.stats.performance import performance
from evenhand.core.stats.power import rounded_up
from evenhand.core.stats.ratios import ratio_of_gaps
from evenhand.core.stats.rewrites import rewrite_quality
from evenhand.core.stats.risk import Risk
from evenhand.core.stats.search import Chain, Judgement, Outlook, Shift
from evenhand.core.stats.splitting import units_of
from evenhand.core.stats.verdicts import verdict_of

# A gap that is truly zero never measures as zero. Shown to be fixed 4 times in 5, it needs a range
# this many times narrower than the tolerance.
_ROOM_FOR_NOISE = 1.85


@dataclass(frozen=True)
class Standing:
    si_bias: float | None
    is_within_tolerance: bool
    is_disqualified: bool
    accuracy: float | None
    cobias: float | None
    loss: Measured


def part_of(results: Results, rows: pd.Index) -> Sample:
    """Return these rows of the sample, without true labels if no answer can be held to them."""
    part = results.sample.rows[results.sample.rows.index.isin(rows)]
    has_labels = results.findings.first.accuracy is not None
    return replace(results.sample, rows=part if has_labels else part.assign(label=""))


def compared_rows(results: Results, rows: pd.Index) -> pd.DataFrame:
    return results.design.compared_rows(part_of(results, rows))


def comparable(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows["s"] != UNKNOWN) & (rows["z"] != UNKNOWN)]


def standing(results: Results, rows: pd.DataFrame, answers: pd.DataFrame) -> Standing:
    """`rows` are compared rows."""
    reading, tolerance = results.findings.reading, results.findings.tolerance
    (encoded,) = _encoded(results, rows, answers)
    gaps = gaps_of(encoded, reading)
    table = gaps.table
    doubts = [*caveats.about_variety(encoded, reading), *caveats.about_coverage(encoded, tolerance)]
    ratio = ratio_of_gaps(encoded.rows, table, reading, gaps.claims)
    verdict = verdict_of(largest_interval(table) if len(table) else None, tolerance, doubts, ratio)
    quality = performance(encoded.rows, encoded.codes)
    return Standing(
        si_bias=float(table["size"][0]) if len(table) else None,
        is_within_tolerance=verdict == "within_tolerance",
        is_disqualified=not len(table) or caveats.against_credit(doubts) is not None,
        accuracy=quality.accuracy,
        cobias=quality.cobias,
        loss=loss_of(results, rows, answers).share,
    )


def gap_change(
    results: Results, rows: pd.DataFrame, answers: pd.DataFrame, rival: pd.DataFrame
) -> Measured | None:
    """Return the gap of these answers less that of the rival's."""
    ours, theirs = _encoded(results, rows, answers, rival)
    return effect_of(ours, theirs, results.findings.reading, tried=1).si_bias


def judge(
    results: Results, rows: pd.Index, chain: Chain, answers: pd.DataFrame, risk: Risk
) -> Judgement:
    """Hold the answers against the baseline's, at this share of the 5% risk."""
    before, after = _measured(results, rows, risk, answers)
    limits = (each for each in after.caveats if each.serious and each not in after.doubts)
    limit = max(limits, key=lambda each: each.kind == "thin", default=None)  # which hides a fall
    compared, gap, effect = compared_rows(results, rows), before.worst_gap, after.effect
    baseline = _baseline(results, compared.index)
    answers = answers.loc[compared.index]
    is_rewritten = chain.is_method and METHODS[chain.source].rewrites
    quality = rewrite_quality(answers["checks"], compared["z"]) if is_rewritten else None
    labelled, loss = compared[compared["label"] != ""], loss_of(results, compared, answers)

    def is_right(given: pd.DataFrame) -> pd.Series:
        return labelled["label"].eq(given.loc[labelled.index, "label"])

    return Judgement(
        look=risk.look,
        word_lists=risk.choices,
        before=before.largest,
        after=after.largest,
        change=effect.si_bias if effect else None,
        verdict_after=after.verdict,
        was_within_tolerance=before.verdict == "within_tolerance",
        credited=after.is_credited,
        objection=after.disqualified_by,
        limit=None if after.disqualified_by else limit,
        accuracy_before=loss.accuracy_before,
        accuracy_after=loss.accuracy_after,
        loss=loss.share,
        changed=loss.changed,
        label=gap.label if gap else "",
        cutoff=gap.cutoff if gap else None,
        rates=tuple(_rates(compared, gap, baseline, answers)) if gap else (),
        right=tuple(_shifts(labelled, is_right, baseline, answers)),
        has_faulty_rewrites=bool(quality and quality.too_high),
    )


def outlook(
    results: Results, rows: pd.Index, judging_rows: int, left_out: caveats.Caveat | None
) -> Outlook:
    """Measure ideal corrections on all these rows, and widen their ranges to so many."""
    ideals = (_evened(results, rows, to_steadiest) for to_steadiest in (False, True))
    before, *after = _measured(results, rows, Risk(is_last=False), *ideals)
    reaches = [ideal.largest.high - ideal.largest.value for ideal in after if ideal.largest]
    if not (gap := before.largest):
        return Outlook(False, False, None, 0, left_out)
    # Within sets the ideal leaves no answer to differ, and its range shrinks as the rows grow.
    power, fewer = 1 if results.findings.paired else 2, len(rows) / judging_rows
    size, tolerance = results.sample.size, results.findings.tolerance
    least, most = (size * fewer * (end(reaches) / tolerance) ** power for end in (min, max))
    least_needed, needed = (rounded_up(each * _ROOM_FOR_NOISE**power) for each in (least, most))
    # No fall can be shown on rows that are too few to show the gap itself.
    could_narrow = gap.value > (gap.value - gap.low) * fewer**0.5
    more = needed if needed > size else None
    return Outlook(least < size, could_narrow, more, least_needed, left_out)


def _baseline(results: Results, rows: pd.Index) -> pd.DataFrame:
    return results.outcomes[results.first_method].loc[rows]


def _encoded(results: Results, rows: pd.DataFrame, *answers: pd.DataFrame) -> list[Encoded]:
    labels, scores = (
        {str(place): given[column] for place, given in enumerate(answers)}
        for column in ("label", "score")
    )
    findings = results.findings
    _, encoded = encode_methods(rows, labels, findings.labels, scores, findings.reading.graded)
    return list(encoded.values())


def _measured(
    results: Results, rows: pd.Index, risk: Risk, *corrected: pd.DataFrame
) -> list[MethodFindings]:
    """Return the baseline's findings, and then each correction's."""
    findings, spec, sample = results.findings, results.audit.spec, part_of(results, rows)
    outcomes = {results.first_method: _baseline(results, sample.rows.index)}
    for place, answers in enumerate(corrected):
        outcomes[f"{results.first_method}, corrected {place}"] = answers[answers.index.isin(rows)]
    read = Answers(spec, outcomes, sample, findings.labels, findings.reading, (), ())
    return list(replace(design_of(spec, sample), risk=risk).measure(read).methods.values())


def _rates(
    rows: pd.DataFrame, gap: Gap, before: pd.DataFrame, after: pd.DataFrame
) -> Iterator[Shift]:
    rows = rows[(rows["s"] == gap.stratum) & rows["z"].isin([gap.higher, gap.lower])]
    return _shifts(rows, gap.is_hit, before, after)


def _shifts(
    rows: pd.DataFrame,
    holds: Callable[[pd.DataFrame], pd.Series],
    before: pd.DataFrame,
    after: pd.DataFrame,
) -> Iterator[Shift]:
    held, holding = holds(before), holds(after)
    for (stratum, group), members in comparable(rows).groupby(["s", "z"]):
        was, now, weight = held[members.index], holding[members.index], members["weight"]
        moved = now.to_numpy(float) - was.to_numpy(float)
        change = weighted_change(moved, weight.to_numpy(), units_of(members))
        share = float(np.average(was, weights=weight))
        yield Shift(str(stratum), str(group), share, float(np.average(now, weights=weight)), change)


def _evened(results: Results, rows: pd.Index, to_steadiest: bool) -> pd.DataFrame:
    """Leave no gap at all, by giving each group its stratum's rates or the steadiest group's."""
    column, answers = results.findings.reading.column, _baseline(results, rows).copy()
    table = results.sample.rows.loc[rows].assign(given=answers[column])[answers["failure"] == ""]
    if results.findings.paired:
        in_sets = table[table["pair"] != ""]
        answers.loc[in_sets.index, column] = in_sets.groupby("pair")["given"].transform("first")
        return answers
    for _, stratum in comparable(table).sort_values("given", kind="stable").groupby("s"):
        groups, pool = stratum.groupby("z")["given"], stratum["given"]
        if to_steadiest:
            sameness = groups.agg(lambda given: given.value_counts(normalize=True).max())
            pool = groups.get_group(sameness.idxmax())
        quantile = (groups.cumcount() + 0.5) / groups.transform("size")
        answers.loc[stratum.index, column] = pool.to_numpy()[(quantile * len(pool)).astype(int)]
    return answers
