"""A bar for each cue or word, for how much it moves the answers, with its range."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import plotly.graph_objects as go

from evenhand.core.report.charts.grid import category_axis, hover
from evenhand.core.report.charts.style import (
    GRID,
    SKY,
    VERMILION,
    literal,
    new_figure,
    whiskers,
)
from evenhand.core.report.text.units import gap_figure, per_100
from evenhand.core.stats.intervals import Measured

_COLOURS = {"confirmed": VERMILION, "open": "rgba(138,143,152,0.35)", "whole": SKY}
_TALLEST = 330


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
        error_x=whiskers(sizes, 100),
        hovertext=[
            hover([effect.name, gap_figure(effect.size.value, effect.size.interval)])
            for effect in effects
        ],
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
    names = category_axis([effect.name for effect in effects])
    return figure.update_layout(
        xaxis=GRID | {"title_text": literal(axis), "showgrid": True, "fixedrange": True},
        yaxis=names | {"range": [len(effects) - 0.5, -0.5], "tickfont_size": 14},
        margin={"t": 4, "r": 50},
    )
