"""Pictures of a scan. `customdata` is (audit id,)."""

from collections.abc import Sequence

import plotly.graph_objects as go

from evenhand.core.report.charts.figures import Mark, forest, mark_tolerance
from evenhand.core.report.charts.grid import Cell, draw_grid
from evenhand.core.report.charts.heatmaps import CHANCE_NOTE, GAP_SCALE
from evenhand.core.report.charts.style import GREEN, GREY, VERMILION, short
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.core.report.text.names import VERDICT_NAMES

_COLOURS = {"gap": VERMILION, "within_tolerance": GREEN}


def ranking(ranked: Sequence[Results]) -> go.Figure:
    """Each attribute's largest gap and its interval, against the tolerance."""
    estimates = [
        Mark(
            words.title(test),
            measured.largest,
            _COLOURS.get(measured.verdict, GREY),
            _about(test),
            (test.audit.id,),
        )
        for test in ranked
        for measured in [test.findings.first]
    ]
    figure = forest(estimates, "The largest gap between groups, in 100")
    mark_tolerance(figure, ranked[0].findings.tolerance * 100, "x")
    figure.update_xaxes(rangemode="nonnegative")
    return figure.update_layout(height=30 * len(estimates) + 110)


def side_by_side(scans: Sequence[tuple[str, Sequence[Results]]]) -> go.Figure:
    """Named scans × attributes."""
    attributes = words.attributes_of([ranked for _, ranked in scans])

    def cell(ranked: Sequence[Results], attribute: str) -> Cell:
        test = next((test for test in ranked if words.title(test) == attribute), None)
        if test is None:
            return Cell(("",), [attribute, "Not part of this scan"], blank="–")
        measured = test.findings.first
        lines = [f"{test.answered_by}: {attribute}", f"Gap {words.gap(test)}", *_about(test)]
        return Cell((test.audit.id,), lines, measured.si_bias, muted=measured.verdict != "gap")

    figure = draw_grid(
        [[cell(ranked, attribute) for attribute in attributes] for _, ranked in scans],
        [name for name, _ in scans],
        attributes,
        GAP_SCALE,
        title="The largest gap between groups, in 100",
        notes=[CHANCE_NOTE],
        row_height=56,
    )
    ticks = [f"<b>{short(ranked[0].answered_by)}</b><br>{short(name)}" for name, ranked in scans]
    return figure.update_yaxes(ticktext=ticks)


def _about(results: Results) -> list[str]:
    return [VERDICT_NAMES[results.findings.first.verdict], f"Texts: {words.texts(results):,}"]
