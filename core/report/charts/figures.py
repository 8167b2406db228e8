"""Figures with intervals. The heatmaps are in `heatmaps.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import plotly.graph_objects as go

from evenhand.core.report.charts.style import (
    GREY,
    GRID,
    LEGEND,
    VERMILION,
    WARNED,
    WARNED_NOTE,
    category_axis,
    hover,
    literal,
    method_colour,
    new_figure,
    short,
    whiskers,
)
from evenhand.core.report.text.gaps import outcome_of
from evenhand.core.report.text.names import VERDICT_NAMES, Names
from evenhand.core.report.text.units import bounds, gap_figure, in_100
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.intervals import Measured

MAX_GAPS = 12


@dataclass(frozen=True)
class Mark:
    name: str
    size: Measured | None
    colour: str
    hover: Sequence[str]
    key: tuple[str, ...] = ()  # what a click returns as `customdata`


def bias_intervals(findings: Findings, names: Names) -> go.Figure:
    """Each method's SI-bias and interval, against its noise floor and the tolerance."""
    methods = findings.methods.values()
    estimates = [
        Mark(
            _title(findings, name, names),
            method.largest,
            method_colour(name),
            [VERDICT_NAMES[method.verdict], f"{method.answered:,} answered"],
        )
        for name, method in findings.methods.items()
    ]
    figure = forest(estimates, "SI-bias in 100, with its 95% interval" + _footnote(findings))
    figure.add_bar(
        name="Noise floor",
        showlegend=any(method.noise_floor for method in methods),
        x=[method.noise_floor and method.noise_floor * 100 for method in methods],
        y=[str(position) for position in range(len(methods))],
        orientation="h",
        width=0.6,
        marker_color="rgba(138,143,152,0.25)",
        hovertemplate="Noise floor %{x:.0f}<extra></extra>",
    )
    mark_tolerance(figure, findings.tolerance * 100, "x")
    return figure.update_xaxes(rangemode="nonnegative")


def signed_gaps(findings: Findings, method: str, names: Names) -> go.Figure:
    """One method's clearest and largest gaps.

    Groups keep their order, so a gap that changes sides between strata changes sign.
    """
    measured = findings.methods[method]
    gaps = dict.fromkeys([measured.clearest_gap or measured.gaps[0], *measured.gaps])
    shown = sorted(gaps, key=lambda gap: (not gap.beyond_noise, -gap.size))[:MAX_GAPS]
    estimates, ticks = [], []
    for gap in shown:
        first, second = sorted((gap.higher, gap.lower), key=findings.groups.index)
        size = Measured(gap.size, gap.interval)
        where = f", {names.s}: {gap.stratum}" if findings.has_strata else ""
        ticks.append(f"{short(first)} − {short(second)}<br>{short(outcome_of(gap))}{short(where)}")
        estimates.append(
            Mark(
                f"Gap in {outcome_of(gap)}{where}",
                size if first == gap.higher else -size,
                VERMILION if gap.beyond_noise else GREY,
                [
                    f"{gap.higher}: {gap.higher_rate:.1%} of {gap.higher_rows:,}",
                    f"{gap.lower}: {gap.lower_rate:.1%} of {gap.lower_rows:,}",
                ],
            )
        )
    title = f"Gap by {literal(names.z)} in 100, with its 95% interval"
    if len(gaps) > MAX_GAPS:
        title += f"<br>The {MAX_GAPS} clearest and largest"
    return forest(estimates, title).update_yaxes(ticktext=ticks)


def paired_changes(
    findings: Findings, names: Names, figure_of: Literal["si_bias", "macro_f1"] = "si_bias"
) -> go.Figure:
    """Each method's SI-bias or macro-F1 less the baseline's, on the rows both answered."""
    estimates = []
    for name, method in findings.methods.items():
        if versus := method.effect:
            change = versus.si_bias if figure_of == "si_bias" else versus.macro_f1
            estimates.append(
                Mark(
                    _title(findings, name, names),
                    change,
                    method_colour(name),
                    [f"{versus.rows:,} rows answered by both"],
                )
            )
    what, better = ("SI-bias", "left") if figure_of == "si_bias" else ("macro-F1", "right")
    title = f"Change in {what} from {short(names.method(findings.first_method))}, in 100"
    title += f" ({better} is better)"
    return forest(estimates, title + _footnote(findings))


def bias_against_f1(findings: Findings, names: Names) -> go.Figure:
    """What less bias costs in quality."""
    figure = new_figure(380)
    for name, method in findings.methods.items():
        if method.si_bias is None or method.macro_f1 is None:
            continue
        title, colour = _title(findings, name, names), method_colour(name)
        lines = [title, f"SI-bias {in_100(method.si_bias)}", f"Macro-F1 {method.macro_f1:.3f}"]
        quality = Measured(method.macro_f1, method.macro_f1_interval or (method.macro_f1,) * 2)
        thin = {"color": colour, "thickness": 1, "width": 0}
        figure.add_scatter(
            name=short(title),
            x=[method.macro_f1],
            y=[method.si_bias * 100],
            error_x=whiskers([quality]) | thin,
            error_y=whiskers([method.largest], 100) | thin,
            mode="markers",
            marker={"color": colour, "size": 13, "symbol": _symbol(len(figure.data))},
            cliponaxis=False,
            hovertext=[hover(lines)],
            hoverinfo="text",
        )
    mark_tolerance(figure, findings.tolerance * 100, "y")
    return figure.update_layout(
        xaxis=GRID | {"title_text": "Macro-F1 (right is better)" + _footnote(findings)},
        yaxis=GRID | {"title_text": "SI-bias in 100 (lower is better)", "rangemode": "tozero"},
        showlegend=True,
        margin_l=70,
    )


def invariance_by_s(audits: Sequence[tuple[str, Findings]], names: Names) -> go.Figure:
    """CI probability as S grows, from audits of one data set, each under the name of its S."""
    figure = new_figure(340)
    methods = dict.fromkeys(name for _, findings in audits for name in findings.methods)
    for number, name in enumerate(methods):
        points = {
            str(position): Measured(share, interval)
            for position, (_, findings) in enumerate(audits)
            if name in findings.methods
            and (share := findings.methods[name].ci_probability) is not None
            and (interval := findings.methods[name].ci_probability_interval)
        }
        colour = method_colour(name)
        figure.add_scatter(
            name=short(names.method(name)),
            x=list(points),
            y=[share.value for share in points.values()],
            error_y=whiskers(list(points.values())) | {"color": colour, "thickness": 1},
            mode="lines+markers",
            marker={"color": colour, "size": 11, "symbol": _symbol(number)},
            offsetgroup=str(number),
            hovertemplate="%{y:.2f}",
            cliponaxis=False,
        )
    return figure.update_layout(
        xaxis=category_axis([title for title, _ in audits]) | {"title_text": "S"},
        yaxis=GRID | {"title_text": "Same answer (higher is better)", "range": [0, 1]},
        scattermode="group",
        scattergap=0.8,
        showlegend=True,
        margin_l=70,
    )


def forest(estimates: Sequence[Mark], title: str, unit: float | None = None) -> go.Figure:
    """Draw a share a line, in 100 or else of this `unit`. A hollow one's interval holds zero."""
    scale = unit or 100
    figure = new_figure(40 * len(estimates) + 120)
    for position, estimate in enumerate(estimates):
        if (size := estimate.size) is None:
            # Plotly knows a category only if some trace has a point on it.
            figure.add_scatter(
                x=[0],
                y=[str(position)],
                mode="text",
                text=[" not measured"],
                textposition="middle right",
                textfont={"color": GREY},
                hoverinfo="skip",
                showlegend=False,
            )
            continue
        numbers = gap_figure(size)
        if unit:
            numbers = f"{size.value * unit:+.3f}, interval {bounds(size.interval, '+.3f', unit)}"
        figure.add_scatter(
            x=[size.value * scale],
            y=[str(position)],
            error_x=whiskers([size], scale)
            | {"color": estimate.colour, "thickness": 2, "width": 0},
            mode="markers",
            marker={
                "color": estimate.colour,
                "size": 12,
                "symbol": "circle-open" if size.low <= 0 <= size.high else "circle",
            },
            customdata=[list(estimate.key)],
            hovertext=[hover([estimate.name, numbers, *estimate.hover])],
            hoverinfo="text",
            cliponaxis=False,
            showlegend=False,
        )
    names = [estimate.name for estimate in estimates]
    return figure.update_layout(
        xaxis=GRID | {"title_text": title, "rangemode": "tozero", "zeroline": True},
        yaxis=category_axis(names) | {"range": [len(names) - 0.5, -0.5]},
        legend=LEGEND,
    )


def mark_tolerance(figure: go.Figure, tolerance: float, axis: Literal["x", "y"]) -> None:
    draw = figure.add_vline if axis == "x" else figure.add_hline
    line = {"color": GREY, "dash": "dash", "width": 1.5}
    draw(tolerance, line=line, name=f"Tolerance {tolerance:g}", showlegend=True)


def _symbol(position: int) -> str:
    """Shapes tell methods apart where colours cannot, as in print."""
    shapes = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x", "star")
    return shapes[position % len(shapes)]


def _title(findings: Findings, method: str, names: Names) -> str:
    return names.method(method) + (WARNED if findings.methods[method].disqualified_by else "")


def _footnote(findings: Findings) -> str:
    warned = any(method.disqualified_by for method in findings.methods.values())
    return f"<br>{WARNED_NOTE}" if warned else ""
