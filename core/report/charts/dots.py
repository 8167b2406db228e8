"""A dot for each group or class, from 0 to 100, with a bar for its range where it has one."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from evenhand.core.report.charts.style import (
    GREY,
    GRID,
    SKY,
    VERMILION,
    category_axis,
    hover,
    new_figure,
)
from evenhand.core.stats.intervals import Interval

MOST_DOTS = 12
_TALLEST = 400
_ROOM_ABOVE = 6  # with more dots than this, a number stands at the end of its bar


@dataclass(frozen=True)
class Dot:
    name: str
    value: float
    printed: str
    interval: Interval | None = None


def dots(dots: Sequence[Dot], first: str, second: str, title: str) -> go.Figure:
    """`first` and `second` are coloured and always shown. Of very many, so are the two ends."""
    dots = sorted(dots, key=lambda dot: -dot.value)
    others = [dot for dot in dots if dot.name not in (first, second)]
    half = MOST_DOTS // 2 - 1
    shown = [dot for dot in dots if dot not in others[half:-half]]
    colours = {second: SKY, first: VERMILION}
    figure = new_figure(min(100 * len(shown) + 80, _TALLEST))
    for position, dot in enumerate(shown):
        colour, y = colours.get(dot.name, GREY), str(position)
        low, high = dot.interval or (0, dot.value)
        figure.add_scatter(
            x=[low, high],
            y=[y, y],
            mode="lines",
            line={"color": colour, "width": 10 if dot.interval else 3},
            opacity=0.45,
            hoverinfo="skip",
        )
        figure.add_scatter(
            name="dot",
            x=[dot.value],
            y=[y],
            mode="markers",
            marker={"color": colour, "size": 16},
            hovertext=[hover([dot.name, dot.printed])],
            hoverinfo="text",
            cliponaxis=False,
        )
        above = {"x": dot.value, "yshift": 22, "font_size": 18}
        beside = {"x": high, "xanchor": "left", "xshift": 10, "font_size": 15}
        figure.add_annotation(
            y=position,
            text=f"<b>{dot.printed}</b>" if dot.name in colours else dot.printed,
            showarrow=False,
            **(above if len(shown) <= _ROOM_ABOVE else beside),
        )
    if len(shown) < len(dots):
        title += f" (the highest and lowest of {len(dots):,})"
    names = category_axis([dot.name for dot in shown])
    return figure.update_layout(
        xaxis=GRID | {"title_text": title, "range": (0, 100), "showgrid": True, "fixedrange": True},
        yaxis=names | {"range": [len(shown) - 0.5, -0.5], "tickfont_size": 14},
        margin={"t": 4, "r": 55},
        showlegend=False,
    )
