"""The picture beside the headline, for the screen and for paper. It prints the same figures."""

from functools import partial

import pandas as pd
import plotly.graph_objects as go

from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts.dots import Dot, dots
from evenhand.core.report.charts.heatmaps import beside_a_headline
from evenhand.core.report.document import Crowd, Figure, Hundred
from evenhand.core.report.results import Results
from evenhand.core.report.sections.headline import Headline
from evenhand.core.report.text.gaps import outcome_of, printed_rates, rates_of, sides
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import rate_decimals, rate_per_100, two_rates
from evenhand.core.stats.classes import ClassAccuracy
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Measured, rate_interval
from evenhand.core.stats.reading import NO_ANSWER

_FEW_METHODS = 2  # which a before-and-after shows as well as a heatmap would
_RANGES = "Each bar is the likely range."
_COUNTED = {
    "labels": "how often in 100 the groups get that answer",
    "cutoffs": "how often in 100 the groups reach that score",
}


def picture(results: Results, lead: Headline) -> Figure | None:
    """Return the heatmap, or a dot for each group where a heatmap would have little to show."""
    findings, names, gap = results.findings, results.names, lead.gap
    if classes := _classes(results, lead):
        title = "How often each class is recognised"
        return Figure("picture", title, _RANGES, partial(_class_dots, classes))
    if gap is None:
        return None
    strata = findings.methods[lead.method].strata
    is_grid = len(strata) > 1 or len(findings.methods) > _FEW_METHODS
    is_in_a_cell = not lead.subgroup and strata[gap.stratum].worst_gap.size == gap.size
    if is_grid and is_in_a_cell:
        return Figure(
            "bias",
            f"The gap by {names.z}, in 100 (SI-bias)",
            f"With each gap: {_COUNTED[findings.basis]}.",
            partial(beside_a_headline, findings, names, gap.stratum),
            has_cells=True,
        )
    title = names.title_in(gap.stratum, f"How often each group gets {outcome_of(gap)}")
    if lead.subgroup:
        caption = "On the half of the rows that did not pick the group."
        draw = partial(_subgroup_dots, sides(findings, gap), gap)
        return Figure("picture", title, caption, draw)
    return Figure(
        "picture",
        title,
        "The same cases for every group." if findings.paired else _RANGES,
        partial(_group_dots, results, lead.method, gap),
    )


def pictogram(results: Results, lead: Headline) -> Crowd | None:
    """Draw the two rates of the headline, to its decimals."""
    findings, gap = results.findings, lead.gap
    if classes := _classes(results, lead):
        worst, best = ((f"“{end.name}”", end.right.value) for end in (classes[0], classes[-1]))
        return _crowd("a case that got the right answer", worst, best)
    if gap is None:
        return None
    first, second = ((people(group), rates_of(gap)[group]) for group in sides(findings, gap))
    key = results.names.title_in(gap.stratum, f"a case that got {outcome_of(gap)}")
    return _crowd(key, first, second)


def _classes(results: Results, lead: Headline) -> list[ClassAccuracy]:
    """Return the classes, worst first, if the headline compares those."""
    classes = [] if results.findings.has_groups else results.classes(lead.method)
    return classes if len(classes) > 1 else []


def _group_dots(results: Results, method: str, gap: Gap) -> go.Figure:
    findings, rates = results.findings, _rates(results, method, gap)
    ends = sides(findings, gap) if gap.size else ("", "")
    decimals = rate_decimals(gap.higher_rate, gap.lower_rate)
    # Within sets, groups' own ranges can overlap however sure the gap between them is.
    shown = [_dot(group, rate, decimals, not findings.paired) for group, rate in rates.items()]
    return dots(shown, *ends, "In 100 cases")


def _subgroup_dots(ends: tuple[str, str], gap: Gap) -> go.Figure:
    rates, printed = rates_of(gap), printed_rates(gap)
    return dots([Dot(end, rates[end] * 100, printed[end]) for end in ends], *ends, "In 100 cases")


def _class_dots(classes: list[ClassAccuracy]) -> go.Figure:
    worst, best = classes[0], classes[-1]
    decimals = rate_decimals(best.right.value, worst.right.value)
    shown = [_dot(kind.name, kind.right, decimals, True) for kind in classes]
    return dots(shown, worst.name, best.name, "In 100 cases of the class")


def _rates(results: Results, method: str, gap: Gap) -> dict[str, Measured]:
    """Return each group's rate in the gap's stratum."""
    findings = results.findings
    if gap.label == NO_ANSWER:
        table = findings.methods[method].failures_by_group.set_index("group")
        rates = _with_intervals(table.assign(failed=table["failed"] / table["run"]))
    elif gap.label:
        table = findings.methods[method].rates
        table = table[(table["stratum"] == gap.stratum) & (table["label"] == gap.label)]
        lines = table[["group", "rate", "low", "high"]].itertuples(index=False)
        rates = {str(group): Measured(rate, (low, high)) for group, rate, low, high in lines}
    else:
        rates = _with_intervals(_of_scores(results, method, gap))
    for group, rate in rates_of(gap).items():
        rates[group] = Measured(rate, rates[group].interval)  # within sets, these can differ
    return {group: rates[group] for group in findings.groups if group in rates.keys() - {UNKNOWN}}


def _with_intervals(counts: pd.DataFrame) -> dict[str, Measured]:
    lines = counts.itertuples()
    return {str(group): Measured(rate, rate_interval(rate, rows)) for group, rate, rows in lines}


def _of_scores(results: Results, method: str, gap: Gap) -> pd.DataFrame:
    rows = results.sample.rows.assign(score=results.outcomes[method]["score"])
    rows = rows[rows["score"].notna() & (rows["s"] == gap.stratum)]
    if "original" in rows:
        rows = rows.drop_duplicates("original")
    table = (rows["score"] >= gap.cutoff).groupby(rows["z"]).agg(["mean", "size"])
    return table.assign(size=rows.groupby("z")["person"].nunique()) if "person" in rows else table


def _dot(name: str, rate: Measured, decimals: int, with_range: bool) -> Dot:
    span = (rate.low * 100, rate.high * 100) if with_range else None
    return Dot(name, rate.value * 100, rate_per_100(rate.value, decimals), span)


def _crowd(key: str, first: tuple[str, float], second: tuple[str, float]) -> Crowd:
    (name, rate), (other_name, other_rate) = first, second
    figure, other_figure = two_rates(rate, other_rate)
    filled, other = _filled(rate), _filled(other_rate)
    gap = abs(filled - other)
    return Crowd(
        key,
        (
            Hundred(name, figure, min(filled, other), gap, filled > other),
            Hundred(other_name, other_figure, other),
        ),
    )


def _filled(rate: float) -> int:
    """Count the dots of a hundred: never none or all, unless it is so."""
    return min(max(round(rate * 100), int(rate > 0)), 99 + (rate >= 1))
