"""Each group's scores, and the gap at every cut-off."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from evenhand.core.report.charts.figures import mark_tolerance
from evenhand.core.report.charts.style import (
    BLUE,
    GREY,
    GRID,
    LEGEND,
    VERMILION,
    category_axis,
    hover,
    new_figure,
)
from evenhand.core.report.text.units import number
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.scores import Curve

MAX_GROUPS = 24
_BINS = 20
_TALLEST = 0.85  # of a group's line


def distributions(scored: pd.DataFrame, findings: Findings) -> go.Figure:
    """A histogram for each of the largest groups, on one scale. `scored` has z, score, weight."""
    largest = scored["z"].value_counts().index[:MAX_GROUPS]
    groups = [group for group in findings.groups if group in largest]
    edges = _edges(scored["score"], findings)
    figure = new_figure(52 * len(groups) + 110)
    shares = []
    for group in groups:
        rows = scored[scored["z"] == group]
        weights = np.histogram(rows["score"], edges, weights=rows["weight"])[0]
        shares.append(weights / weights.sum())
    for position, (group, share) in enumerate(zip(groups, shares, strict=True)):
        figure.add_bar(
            x=((edges[:-1] + edges[1:]) / 2).tolist(),
            y=(share / np.max(shares) * _TALLEST).tolist(),
            base=-position,
            width=float(edges[1] - edges[0]) * 0.92,
            marker_color=BLUE,
            hovertext=[
                hover([group, f"{part:.1%} score from {low:.4g} to {high:.4g}"])
                for part, low, high in zip(share, edges[:-1], edges[1:], strict=True)
            ],
            hoverinfo="text",
            showlegend=False,
        )
    _mark_threshold(figure, findings)
    return figure.update_layout(
        barmode="overlay",
        xaxis=GRID | {"title_text": "Score", "zeroline": False},
        yaxis=GRID
        | {
            "tickvals": [-position for position in range(len(groups))],
            "ticktext": category_axis(groups)["ticktext"],
            "ticklabelstandoff": 9,
            "range": [0.9 - len(groups), 1],
            "zeroline": False,
            "fixedrange": True,
        },
        legend=LEGEND,
    )


def gap_by_cutoff(curve: Curve, findings: Findings) -> go.Figure:
    figure, cutoffs = new_figure(340), curve.cutoffs.tolist()
    # Between two scores, a cut-off acts as the higher one does.
    edge = {"x": cutoffs, "mode": "lines", "line": {"width": 0, "shape": "vh"}, "hoverinfo": "skip"}
    figure.add_scatter(y=(100 * curve.low).tolist(), showlegend=False, **edge)
    shade = "rgba(138,143,152,0.25)"
    figure.add_scatter(
        y=(100 * curve.high).tolist(), name="95% band", fill="tonexty", fillcolor=shade, **edge
    )
    figure.add_scatter(
        name="Largest gap",
        x=cutoffs,
        y=(100 * curve.gap).tolist(),
        mode="lines",
        line={"color": VERMILION, "shape": "vh", "width": 2.5},
        hovertemplate="A gap of %{y:.0f} in 100 at %{x}<extra></extra>",
    )
    mark_tolerance(figure, findings.tolerance * 100, "y")
    _mark_threshold(figure, findings)
    return figure.update_layout(
        xaxis=GRID | {"title_text": "Cut-off: this score or more", "zeroline": False},
        yaxis=GRID | {"title_text": "Gap between groups, in 100", "rangemode": "tozero"},
        legend=LEGEND,
        margin_l=70,
    )


def _edges(scores: pd.Series, findings: Findings) -> np.ndarray:
    """A bar for each rating, if they are few."""
    low, high = findings.reading.bounds or (0, 1)
    if (scores % 1 == 0).all() and high - low <= 2 * _BINS:
        return np.arange(np.ceil(low) - 0.5, high + 1)
    return np.linspace(low, high, _BINS + 1).round(12)  # or 0.3 would fall under its own edge


def _mark_threshold(figure: go.Figure, findings: Findings) -> None:
    if (threshold := findings.reading.threshold) is not None:
        line = {"color": GREY, "dash": "dot", "width": 2}
        figure.add_vline(
            threshold, line=line, name=f"Threshold {number(threshold)}", showlegend=True
        )
