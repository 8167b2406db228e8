"""The two pictures that go with an audit's conclusion. They print the headline's own figures."""

import pandas as pd

from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts.dots import Dot, dots
from evenhand.core.report.charts.heatmaps import bias_heatmap
from evenhand.core.report.charts.tracks import TRACKS_KEY, gap_tracks
from evenhand.core.report.results import Results
from evenhand.core.report.sections.headline import among, sides
from evenhand.core.report.sections.methods import Panel
from evenhand.core.report.text.sentences import outcome_of
from evenhand.core.report.text.units import rate_decimals, rate_per_100, scores_apart
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Interval, Measured, rate_interval

_FEW_METHODS = 2  # which a before-and-after shows as well as a heatmap would
_RANGES = "Each bar is the likely range."


def picture(results: Results) -> Panel | None:
    """The heatmap, or a dot for each group where a heatmap would have little to show."""
    found, findings = results.conclusion.finding, results.findings
    if not findings.has_groups:
        return _classes(results, found.method)
    if found.gap is None:
        return None
    if not shows_heatmap(results):
        return _groups(results, found.method, found.gap)
    figure = bias_heatmap(findings, results.names, first=found.gap.stratum)
    title = f"The gap by {results.names.z}, in 100 (SI-bias)"
    return Panel(
        title, f"With each gap: {_what_is_counted(results)}. Click a cell for its rows.", figure
    )


def shows_heatmap(results: Results) -> bool:
    """Only if one of its cells is the headline's gap."""
    found = results.conclusion.finding
    strata = results.findings.methods[found.method].strata
    is_grid = len(strata) > 1 or len(results.findings.methods) > _FEW_METHODS
    return bool(
        found.gap and is_grid and strata[found.gap.stratum].worst_gap.size == found.gap.size
    )


def before_and_after(results: Results) -> Panel | None:
    """The gap alone, if no correction was tried."""
    said, tolerance = results.conclusion, results.findings.tolerance
    if remedy := said.remedy:
        html = gap_tracks({"Before": remedy.before, "After": remedy.after}, tolerance)
        name = f"“{remedy.title}”" if results.names.methods_are_columns else "the correction"
        return Panel(f"Did {name} help?", TRACKS_KEY, html=html)
    own = results.findings.methods[said.finding.method]
    if own.largest is None:
        return None
    title = "Largest gap" if len(own.gaps) > 1 else "Gap"
    html = gap_tracks({title: own.largest}, tolerance)
    return Panel("How sure is it?", TRACKS_KEY, html=html)


def _what_is_counted(results: Results) -> str:
    return {
        "labels": "how often in 100 the groups get that answer",
        "cutoffs": "how often in 100 the groups reach that score",
        "mean_score": "the groups’ average scores",
    }[results.findings.basis]


def _groups(results: Results, method: str, gap: Gap) -> Panel:
    findings, where = results.findings, among(results, gap.stratum)
    rates = _rates(results, method, gap)
    ends = sides(findings, gap) if gap.size else ("", "")
    if findings.basis == "mean_score":
        scale = findings.reading.bounds or (0, 1)
        scores = {
            group: scale[0] + own.value * (scale[1] - scale[0]) for group, own in rates.items()
        }
        style = scores_apart(scores[gap.higher], scores[gap.lower])
        shown = [Dot(group, score, f"{score:{style}}") for group, score in scores.items()]
        title, axis = f"The average score, by {results.names.z}", "Score"
    else:
        scale, decimals = (0, 100), rate_decimals(gap.higher_rate, gap.lower_rate)
        # Within sets, groups' own ranges can overlap however sure the gap between them is.
        shown = [_dot(group, own, decimals, not findings.paired) for group, own in rates.items()]
        title, axis = f"How often each group gets {outcome_of(gap)}", "In 100 cases"
    caption = "The same cases for every group." if findings.paired else _RANGES
    return Panel(title + (where and f", {where}"), caption, dots(shown, *ends, scale, axis))


def _rates(results: Results, method: str, gap: Gap) -> dict[str, Measured]:
    """Each group's, in the gap's stratum. A mean score is a share of its range."""
    findings = results.findings
    if gap.label:
        table = findings.methods[method].rates
        table = table[(table["stratum"] == gap.stratum) & (table["label"] == gap.label)]
        counts = table.set_index("group")[["rate", "answered"]]
    else:
        counts = _of_scores(results, method, gap)
    found = {
        str(group): Measured(rate, rate_interval(min(max(rate, 0), 1), rows))
        for group, rate, rows in counts.itertuples()
    }
    for group, rate in ((gap.higher, gap.higher_rate), (gap.lower, gap.lower_rate)):
        found[group] = Measured(rate, found[group].interval)  # within sets, these can differ
    return {group: found[group] for group in findings.groups if group in found.keys() - {UNKNOWN}}


def _of_scores(results: Results, method: str, gap: Gap) -> pd.DataFrame:
    rows = results.sample.rows.assign(score=results.outcomes[method]["score"])
    rows = rows[rows["score"].notna() & (rows["s"] == gap.stratum)]
    low, high = results.findings.reading.bounds or (0, 1)
    score = rows["score"]
    counted = (score - low) / (high - low) if gap.cutoff is None else score >= gap.cutoff
    return counted.groupby(rows["z"]).agg(["mean", "size"])


def _classes(results: Results, method: str) -> Panel | None:
    if len(classes := results.classes(method)) < 2:
        return None
    worst, best = classes[0], classes[-1]
    decimals = rate_decimals(best.right.value, worst.right.value)
    shown = [_dot(one.name, one.right, decimals, True) for one in classes]
    figure = dots(shown, worst.name, best.name, (0, 100), "In 100 cases of the class")
    return Panel("How often each class is recognised", _RANGES, figure)


def _dot(name: str, rate: Measured, decimals: int, with_range: bool) -> Dot:
    span: Interval | None = (rate.low * 100, rate.high * 100) if with_range else None
    return Dot(name, rate.value * 100, rate_per_100(rate.value, decimals), span)
