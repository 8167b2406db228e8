"""A gap in each slice, and in each period."""

from collections.abc import Sequence

import plotly.graph_objects as go

from evenhand.core.report.charts.grid import hover
from evenhand.core.report.charts.style import (
    GREY,
    GRID,
    VERMILION,
    literal,
    new_figure,
    whiskers,
    wrap,
)
from evenhand.core.report.text.units import gap_figure, per_100
from evenhand.core.stats.intervals import Measured
from evenhand.core.stats.periods import Timeline

_AXIS = GRID | {"title_text": "Gap, in 100", "fixedrange": True, "rangemode": "tozero"}
_LETTERS_A_LINE = 34


def slice_bars(slices: Sequence[tuple[str, Measured]], rest: tuple[str, Measured]) -> go.Figure:
    """Draw a bar for each slice's gap, and a grey one for the other rows'."""
    names, gaps = zip(*slices, rest, strict=True)
    figure = new_figure(70 * len(names) + 100)
    figure.add_bar(
        x=[100 * gap.value for gap in gaps],
        y=list(range(len(names))),
        orientation="h",
        width=0.5,
        marker_color=[VERMILION] * len(slices) + [GREY],
        error_x=whiskers(gaps, 100),
        hovertext=list(map(_hover, names, gaps)),
        hoverinfo="text",
    )
    for position, gap in enumerate(gaps):
        figure.add_annotation(
            x=100 * max(gap.high, 0),
            y=position,
            text=f"<b>{per_100(gap.value)}</b>",
            showarrow=False,
            xanchor="left",
            xshift=8,
            font_size=16,
        )
    labels = ["<br>".join(map(literal, wrap(name, _LETTERS_A_LINE))) for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels, "tickfont_size": 14}
    return figure.update_layout(
        xaxis=_AXIS | {"showgrid": True},
        yaxis=ticks | {"range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False},
        margin={"t": 4, "r": 40},
    )


def period_dots(timeline: Timeline, names: Sequence[str]) -> go.Figure:
    """Draw each period's gap, with a line at each level if the gap is shown to have changed."""
    figure, change = new_figure(300), timeline.change
    gaps = {at: period.gap for at, period in enumerate(timeline.periods) if period.gap}
    figure.add_scatter(
        x=list(gaps),
        y=[100 * gap.value for gap in gaps.values()],
        mode="markers",
        marker={"color": GREY, "size": 9},
        error_y=whiskers(list(gaps.values()), 100),
        hovertext=[_hover(names[at], gap) for at, gap in gaps.items()],
        hoverinfo="text",
    )
    if change and change.confirmed:
        end = change.end or len(names)
        levels = [(0, change.start, change.rest), (change.start, end, change.gap)]
        levels += [(end, len(names), change.rest)] if change.end else []
        for start, stop, gap in levels:
            height, line = 100 * gap.value, {"color": VERMILION, "width": 3}
            figure.add_shape(
                type="line", x0=start - 0.5, x1=stop - 0.5, y0=height, y1=height, line=line
            )
    every = range(0, len(names), 1 + len(names) // 9)
    ticks = {"tickvals": list(every), "ticktext": [names[at] for at in every]}
    return figure.update_layout(
        xaxis=ticks | {"showgrid": False, "zeroline": False, "fixedrange": True},
        yaxis=_AXIS | {"showgrid": True},
        margin={"t": 4},
    )


def _hover(name: str, gap: Measured) -> str:
    return hover([name, f"{gap_figure(gap.value, gap.interval)} in 100"])
