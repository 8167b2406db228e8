"""FuRud's figures. Class names sit on numbered axes, so that "1", "2" and "10" stay names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from evenhand.core.furud.evaluation import ClassPerformance, Evaluation
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.stability import Stability
from evenhand.core.furud.study import Alternative, Rival
from evenhand.core.report.charts.style import (
    BLUE,
    GREEN,
    GREY,
    GRID,
    ORANGE,
    PINK,
    SKY,
    VERMILION,
    literal,
    new_figure,
    whiskers,
)
from evenhand.core.report.text.furud_sentences import (
    RIVAL_TITLES,
    choice_name,
    gap_with_interval,
    triangle_name,
)
from evenhand.core.report.text.units import with_interval
from evenhand.core.stats.intervals import Measured, measured_rate

BINS = np.linspace(0, 1, 33)  # every corner of every triangle falls on an edge
LONGEST_TICK = 24
_MOST_LEVEL_TICKS = 6
_FAINT_GREY = "rgba(138,143,152,0.45)"  # so that grey whiskers show on it
RULE_BLUE = "#1A7FE0"  # stands out from the bars on dark as well as on light
# Never so dark or so light that the theme's own text colour is lost on it.
_SHADES = [[0, "rgba(86,180,233,0.04)"], [1, "rgba(40,145,210,0.65)"]]
_RIVAL_MARKS = {
    "batch_calibration": (ORANGE, "square"),
    "logistic_calibration": (GREEN, "diamond"),
    "class_weights": (PINK, "triangle-up"),
}


def membership_figure(
    rule: Rule, name: str, rows: Probabilities, marked: float | None = None
) -> go.Figure:
    """One class's triangle over its probability on rows that are and are not of that class."""
    triangle, position = rule.triangle(name), rows.classes.index(name)
    values, is_of_class = rule.calibrated(rows.values)[:, position], rows.labels == position
    figure = _figure(320)
    for title, chosen, colour in (
        ("This class", is_of_class, SKY),
        ("Other rows", ~is_of_class, ORANGE),
    ):
        counts = np.histogram(values[chosen], BINS)[0]
        figure.add_bar(
            name=title,
            x=(BINS[:-1] + BINS[1:]) / 2,
            y=counts / max(counts.sum(), 1),
            customdata=np.column_stack([counts, BINS[:-1], BINS[1:]]),
            marker={"color": colour, "opacity": 0.5},
            hovertemplate="%{customdata[0]} rows (%{y:.1%}) from %{customdata[1]:.3f} "
            "to %{customdata[2]:.3f}",
        )
    # The scores are on the second axis because Plotly draws that one on top.
    lines = {"yaxis": "y2", "mode": "lines"}
    dotted = {"color": GREY, "dash": "dot"}
    figure.add_scatter(name="No change", x=[0, 1], y=[0, 1], line=dotted, hoverinfo="skip", **lines)
    corners = sorted({0.0, triangle.a, triangle.b, triangle.c, 1.0})
    point = "probability %{x:.3f} scores %{y:.3f}<extra></extra>"
    figure.add_scatter(
        name=f"Rule ({triangle.name})",
        x=corners,
        y=triangle.score(corners).tolist(),
        line={"color": RULE_BLUE, "width": 3},
        hovertemplate=point,
        **lines,
    )
    if marked is not None:
        score = float(triangle.score(marked))
        reading = f"{marked:.3f} scores {score:.3f}"
        guide = {"x0": marked, "x1": marked, "y0": 0, "y1": 1.1, "yref": "y2"}
        figure.add_shape(type="line", line={"color": VERMILION, "width": 1}, **guide)
        figure.add_annotation(
            text=reading,
            x=marked,
            y=1.1,
            yref="y2",
            xanchor="left" if marked < 0.5 else "right",
            yanchor="bottom",
            showarrow=False,
        )
        figure.add_scatter(
            name=f"This row: {reading}",
            showlegend=False,
            x=[marked],
            y=[score],
            yaxis="y2",
            mode="markers",
            marker={"color": VERMILION, "size": 12},
            hovertemplate=point,
            cliponaxis=False,
        )
    read = "Calibrated probability" if rule.calibration else "Probability"
    return figure.update_layout(
        barmode="overlay",
        bargap=0.05,
        xaxis={"title": f"{read} of {_tick(name)}", "range": [0, 1], "dtick": 0.25},
        yaxis={"title": "Share of rows", "side": "right", "tickformat": ".0%", "showgrid": False},
        yaxis2={
            "title": "Score",
            "overlaying": "y",
            "side": "left",
            "range": [0, 1.25],
            "tickvals": [0, 0.5, 1],
            "gridcolor": GRID["gridcolor"],
            "zeroline": False,
            "automargin": True,
        },
    )


def as_one_of_several(membership: go.Figure, rule: Rule) -> go.Figure:
    """Small enough to stand beside others, under one key. Hovering still gives a bar's share."""
    read = "Calibrated probability" if rule.calibration else "The model’s probability"
    return membership.update_layout(
        height=190,
        showlegend=False,
        margin={"l": 0, "r": 8, "t": 4, "b": 0},
        xaxis={"dtick": 0.5, "title": {"text": read, "standoff": 4}},
        yaxis_visible=False,
        yaxis2={"tickvals": [0, 1], "title_standoff": 4},
    )


def class_accuracy_figure(evaluation: Evaluation) -> go.Figure:
    classes = evaluation.rule.classes
    figure = _figure(110 + 48 * len(classes))
    for title, performance, colour in (
        ("Before", evaluation.before, _FAINT_GREY),
        ("After FuRud", evaluation.after, BLUE),
    ):
        estimates = list(performance.class_accuracy.values())
        figure.add_bar(
            name=title,
            orientation="h",
            y=list(range(len(classes))),
            x=[estimate and estimate.value for estimate in estimates],
            error_x=whiskers(estimates),
            marker={"color": colour},
            hoverinfo="text+name",
            hovertext=[
                f"{literal(name)}: {with_interval(estimate)}"
                for name, estimate in performance.class_accuracy.items()
            ],
        )
    return figure.update_layout(
        xaxis={"title": "Accuracy, with 95% interval", "range": [0, 1.01], "tickformat": ".0%"},
        yaxis=_class_axis(classes) | {"range": [len(classes) - 0.5, -0.5]},
    )


def confusion_figure(performance: ClassPerformance) -> go.Figure:
    """Prints counts, and shades by the share of the true class, so two can be compared."""
    classes = list(performance.class_accuracy)
    counts: list[list[int]] = performance.confusion.tolist()
    shares = [[measured_rate(n, sum(row)) if any(row) else None for n in row] for row in counts]
    hover = [
        [
            f"{literal(true)} predicted as {literal(predicted)}: {with_interval(share)}"
            for predicted, share in zip(classes, row, strict=True)
        ]
        for true, row in zip(classes, shares, strict=True)
    ]
    figure = _heatmap(classes, shares, [[f"{n:,}" for n in row] for row in counts], hover)
    across = _class_axis(classes) | {"title": "Predicted class"}
    if len(classes) > _MOST_LEVEL_TICKS:  # Plotly hides a label that overlaps or runs off the edge
        across |= {"tickangle": -90, "ticklabeloverflow": "allow"}
        figure.layout.height += 7 * min(LONGEST_TICK, max(map(len, classes)))
    return figure.update_layout(xaxis=across, yaxis_title="True class")


def trade_off_figure(
    evaluation: Evaluation, alternatives: Sequence[Alternative], rivals: Sequence[Rival]
) -> go.Figure:
    """Up and to the left is better."""
    figure = _figure(440)
    figure.add_scatter(
        name="Other rules",
        **_placed(alternatives, [choice_name(other.rule) for other in alternatives]),
        marker={"color": SKY, "size": 8, "opacity": 0.75},
    )
    for title, performance, colour, symbol in (
        ("Before", evaluation.before, GREY, "circle"),
        *((RIVAL_TITLES[r.name], r.performance, *_RIVAL_MARKS[r.name]) for r in rivals),
        ("Chosen rule", evaluation.after, BLUE, "star"),
    ):
        figure.add_scatter(
            name=title,
            **_placed([performance], [title]),
            marker={"color": colour, "symbol": symbol, "size": 17 if symbol == "star" else 11},
            error_x=whiskers([performance.cobias], 100) | {"color": colour},
            error_y=whiskers([performance.accuracy]) | {"color": colour},
        )
    return figure.update_layout(
        xaxis={
            "title": "COBias, the average gap between two classes, in 100 (lower is more even)",
            "rangemode": "tozero",
        },
        yaxis={"title": "Accuracy on held-out rows", "tickformat": ".0%"},
    )


def stability_figure(stability: Stability, rule: Rule) -> go.Figure:
    """The percentage of resamples in which each class picked each triangle."""
    picks = {name: stability.picks(name) for name in rule.classes}
    shares = [list(row.values()) for row in picks.values()]
    printed = [[f"{100 * n.value:.0f}" if n.value else "" for n in row] for row in shares]
    hover = [
        [
            f"{literal(name)}, {triangle_name(option)}<br>{with_interval(n)}"
            for option, n in row.items()
        ]
        for name, row in picks.items()
    ]
    figure = _heatmap(rule.classes, shares, printed, hover)
    for row, triangle in enumerate(rule.triangles):
        column = stability.options.index(triangle)
        box = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
        figure.add_shape(type="rect", line={"color": VERMILION, "width": 2}, **box)
    return figure.update_layout(
        xaxis=_class_axis([triangle.name for triangle in stability.options])
        | {"title": "% of resamples that pick each triangle; the rule's own is outlined"}
    )


def _figure(height: int) -> go.Figure:
    axis = GRID | {"zeroline": False}
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
    return new_figure(height).update_layout(xaxis=axis, yaxis=axis, legend=legend)


def _heatmap(
    classes: Sequence[str],
    shares: Sequence[Sequence[Measured | None]],
    printed: list[list[str]],
    hover: list[list[str]],
) -> go.Figure:
    figure = _figure(130 + 38 * len(classes))
    figure.add_heatmap(
        z=[[share and share.value for share in row] for row in shares],
        zmin=0,
        zmax=1,
        colorscale=_SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        hovertext=hover,
        hoverinfo="text",
    )
    # A heatmap's own text ignores transparency in picking its colour; this follows the theme.
    y, x = np.indices((len(printed), len(printed[0]))).reshape(2, -1).tolist()
    text = [cell for row in printed for cell in row]
    figure.add_scatter(x=x, y=y, text=text, mode="text", hoverinfo="skip", showlegend=False)
    return figure.update_layout(
        xaxis_range=[-0.5, len(printed[0]) - 0.5],
        yaxis=_class_axis(classes) | {"range": [len(classes) - 0.5, -0.5]},
    )


def _class_axis(classes: Sequence[str]) -> dict[str, Any]:
    ticks = [_tick(name) for name in classes]
    return {"tickvals": list(range(len(classes))), "ticktext": ticks, "showgrid": False}


def _tick(name: str) -> str:
    return literal(name if len(name) <= LONGEST_TICK else f"{name[: LONGEST_TICK - 1]}…")


def _placed(
    points: Sequence[Alternative | ClassPerformance], titles: Sequence[str]
) -> dict[str, Any]:
    return {
        "mode": "markers",
        "x": [point.cobias and point.cobias.value * 100 for point in points],
        "y": [point.accuracy.value for point in points],
        "hoverinfo": "text",
        "hovertext": [
            f"{title}<br>accuracy {with_interval(point.accuracy)}"
            f"<br>COBias {gap_with_interval(point.cobias)}"
            for title, point in zip(titles, points, strict=True)
        ],
    }
