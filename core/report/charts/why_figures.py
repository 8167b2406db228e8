"""The pictures of an explanation: a bar for each cue, word or slice, and a dot for each period."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import plotly.graph_objects as go

from evenhand.core.report.charts.style import (
    GREY,
    GRID,
    SKY,
    VERMILION,
    category_axis,
    hover,
    literal,
    new_figure,
    whiskers,
    wrap,
)
from evenhand.core.report.text.units import gap_figure, per_100
from evenhand.core.stats.intervals import Measured
from evenhand.core.stats.periods import Timeline

_COLOURS = {"confirmed": VERMILION, "open": "rgba(138,143,152,0.35)", "whole": SKY}
_TALLEST = 330
_LETTERS_A_LINE = 34


@dataclass(frozen=True)
class Effect:
    name: str
    size: Measured
    kind: Literal["confirmed", "open", "whole"]


def effect_bars(effects: Sequence[Effect], axis: str) -> go.Figure:
    figure = new_figure(min(64 * len(effects) + 70, _TALLEST))
    sizes = [effect.size for effect in effects]
    figure.add_bar(
        x=[100 * size.value for size in sizes],
        y=[str(position) for position in range(len(effects))],
        orientation="h",
        width=0.6,
        marker_color=[_COLOURS[effect.kind] for effect in effects],
        error_x=whiskers(sizes, 100) | {"thickness": 2.5},
        hovertext=[hover([effect.name, gap_figure(effect.size)]) for effect in effects],
        hoverinfo="text",
    )
    for position, effect in enumerate(effects):
        printed = per_100(effect.size.value)
        figure.add_annotation(
            x=1,
            xref="paper",
            xanchor="left",
            y=position,
            text=printed if effect.kind == "open" else f"<b>{printed}</b>",
            showarrow=False,
            font_size=18,
        )
    names = [effect.name for effect in effects]
    ticks = {
        "ticktext": [hover(wrap(name, _LETTERS_A_LINE)) for name in names],
        "tickfont_size": 14,
    }
    return figure.update_layout(
        xaxis=GRID | {"title_text": literal(axis), "showgrid": True, "fixedrange": True},
        yaxis=category_axis(names) | ticks | {"range": [len(names) - 0.5, -0.5]},
        margin={"t": 4, "r": 50},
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
        hovertext=[hover([names[at], f"{gap_figure(gap)} in 100"]) for at, gap in gaps.items()],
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
    upwards = {
        "title_text": "Gap, in 100",
        "rangemode": "tozero",
        "fixedrange": True,
        "showgrid": True,
    }
    return figure.update_layout(
        xaxis=ticks | {"showgrid": False, "zeroline": False, "fixedrange": True},
        yaxis=GRID | upwards,
        margin={"t": 4},
    )
