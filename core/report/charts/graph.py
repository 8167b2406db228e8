"""The causal graph as a Plotly figure, for the dashboard and the offline report alike.

Across, a unit is one layer, so boxes and arrows stretch together with the page. Down, a unit is
one pixel. Arrows bend only between layers and meet a box level, so no width can misplace them.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from evenhand.core.causal.adjustment import find_cycle
from evenhand.core.causal.graph import Arrow, CausalGraph, Kind, Variable
from evenhand.core.causal.layout import Layout, lay_out
from evenhand.core.report.charts.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    SKY,
    VERMILION,
    literal,
    new_figure,
    wrap,
)

NARROWEST = 580  # pixels across in which names must still fit their boxes
MAX_LINES = 4
HALF_WIDTH = 0.34  # of a box, in layers
ROW_GAP = 34
LEGEND_HEIGHT = 52  # two rows, for narrow pages

XY = tuple[float, float]


@dataclass(frozen=True)
class _Look:
    legend: str
    colour: str
    opacity: float
    border: float = 1.5
    dash: str = "solid"
    corner: int = 6  # pixels
    symbol: str = "square"  # in the legend

    @property
    def fill(self) -> str:
        red, green, blue = hex_to_rgb(self.colour)
        return f"rgba({red},{green},{blue},{self.opacity})"

    @property
    def line(self) -> dict[str, str | float]:
        return {"color": self.colour, "width": self.border, "dash": self.dash}


_TEXT = _Look("What is judged", SKY, 0.18)
_COLUMN = _Look("Column", GREY, 0.14)
_STRATUM = _Look("Held fixed", GREEN, 0.25, border=4)
_LOOKS: dict[Kind, _Look] = {
    "z": _Look("Group", BLUE, 0.38, border=2),
    "affected": _TEXT,
    "rest": _TEXT,
    "label": _COLUMN,
    "column": _COLUMN,
    "hidden": _Look("Hidden", GREY, 0, dash="4px,3px", corner=22, symbol="circle"),
    "selection": _Look("Selection", ORANGE, 0.22, border=2.5, corner=13, symbol="octagon"),
    "decision": _Look("Decision", BLUE, 0.1, border=3, corner=22, symbol="circle"),
}
_ROLES: dict[Kind, str] = {"z": "group", "label": "right answer"}


def graph_figure(
    graph: CausalGraph, s_columns: Collection[str] = (), highlight: Collection[Arrow] = ()
) -> go.Figure:
    """`highlight` is `Review.arrows` for every open path, or `Problem.arrows` for one."""
    layout = lay_out(graph)
    layers = 1 + max(layer for layer, _ in layout.places.values())
    span = max(layers, 3) - 1 + 2 * HALF_WIDTH + 0.04
    font = 14 if layers <= 4 else 12 if layers <= 6 else 10
    letters = max(3, int((2 * HALF_WIDTH * NARROWEST / span - 8) / (0.56 * font)))
    strata = {variable for name, variable in graph.columns.items() if name in s_columns}
    lines = {v: _lines(v, v in strata, letters) for v in graph.variables}
    box_height = max(2, *map(len, lines.values())) * 1.3 * font + 18
    row = box_height + ROW_GAP
    depth = row * max(
        y for points in [layout.places.values(), *layout.routes.values()] for _, y in points
    )

    figure = new_figure(round(depth + box_height + 24 + LEGEND_HEIGHT))
    centres = {variable: (x, y * row) for variable, (x, y) in layout.places.items()}
    looks = {v: _STRATUM if v in strata else _LOOKS[v.kind] for v in graph.variables}
    for variable, look in looks.items():
        _draw_box(figure, _outline(centres[variable], box_height, look, span), look)
    for look in dict.fromkeys(looks.values()):
        _add_to_legend(figure, look)
    curves = _curves(layout, row, box_height)
    plain = [curve for arrow, curve in curves.items() if arrow not in highlight]
    marked = [curve for arrow, curve in curves.items() if arrow in highlight]
    _draw_arrows(figure, plain, None, GREY, 1.6, span)
    _draw_arrows(
        figure,
        marked,
        "Cycle" if find_cycle(graph) else "Source of a false gap",
        VERMILION,
        3,
        span,
    )
    figure.add_scatter(
        x=[x for x, _ in centres.values()],
        y=[y for _, y in centres.values()],
        mode="text",
        text=["<br>".join(lines[variable]) for variable in centres],
        textfont={"size": font},
        hovertext=["<br>".join(map(literal, wrap(v.name, 50))) for v in centres],
        hoverinfo="text",
        showlegend=False,
    )
    middle, edge = (layers - 1) / 2, box_height / 2 + 8
    fixed = {"visible": False, "fixedrange": True, "automargin": False}
    figure.update_layout(
        xaxis={"range": [middle - span / 2, middle + span / 2], **fixed},
        yaxis={"range": [depth + edge, -edge], **fixed},
        margin={"t": 8, "b": LEGEND_HEIGHT, "autoexpand": False},
        showlegend=True,
        legend={
            "orientation": "h",
            "x": 0.5,
            "xanchor": "center",
            "y": 0,
            "yanchor": "top",
            "font": {"size": 12},
            "itemclick": False,
            "itemdoubleclick": False,
        },
    )
    return figure


def _lines(variable: Variable, is_s: bool, letters: int) -> list[str]:
    """The name wrapped to its box, then its role, so that colour is never the only sign."""
    if any(unicodedata.east_asian_width(letter) in "WF" for letter in variable.name):
        letters = max(2, letters // 2)
    lines = wrap(variable.name, letters)
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [lines[MAX_LINES - 1][: letters - 1] + "…"]
    role = "held fixed" if is_s else _ROLES.get(variable.kind)
    return [*map(literal, lines), *([f"<i>({role})</i>"] if role else [])]


def _draw_box(figure: go.Figure, outline: str, look: _Look) -> None:
    figure.add_shape(
        type="path", path=outline, fillcolor=look.fill, line=look.line, opacity=1, layer="below"
    )


def _add_to_legend(figure: go.Figure, look: _Look) -> None:
    marker = {"symbol": look.symbol, "size": 14, "color": look.fill, "line": look.line}
    figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=look.legend)


def _outline(centre: XY, height: float, look: _Look, span: float) -> str:
    x, y = centre
    left, right, top, bottom = x - HALF_WIDTH, x + HALF_WIDTH, y - height / 2, y + height / 2
    down = look.corner
    across = min(HALF_WIDTH / 2, down * span / (1.5 * NARROWEST))
    corners = (
        ((left, top + down), (left, top), (left + across, top)),
        ((right - across, top), (right, top), (right, top + down)),
        ((right, bottom - down), (right, bottom), (right - across, bottom)),
        ((left + across, bottom), (left, bottom), (left, bottom - down)),
    )
    turns = []
    for corner in corners:
        start, tip, end = (f"{x:.4f},{y:.2f}" for x, y in corner)
        turns.append(f"{start} L{end}" if look.symbol == "octagon" else f"{start} Q{tip} {end}")
    return f"M{' L'.join(turns)} Z"


def _curves(layout: Layout, row: float, box_height: float) -> dict[Arrow, list[XY]]:
    # The arrows on one side of a box are spread along it, in the order of where they go.
    sides = defaultdict(list)
    for arrow, route in layout.routes.items():
        for end, (layer, height) in zip(arrow, (route[1], route[-2]), strict=True):
            sides[end, layer].append((height, arrow))
    ports = {}
    for (end, _), arrows in sides.items():
        step = min(13, 0.6 * box_height / len(arrows))
        for rank, (_, arrow) in enumerate(sorted(arrows)):
            ports[arrow, end] = layout.places[end][1] * row + (rank - (len(arrows) - 1) / 2) * step

    curves = {}
    for arrow, route in layout.routes.items():
        stops = [(layer, height * row) for layer, height in route]
        stops[0] = (route[0][0], ports[arrow, arrow[0]])
        stops[-1] = (route[-1][0], ports[arrow, arrow[1]])
        curves[arrow] = [point for hop in pairwise(stops) for point in _bend(*hop)]
    return curves


def _bend(start: XY, end: XY) -> list[XY]:
    """An S-curve across the gap between two layers, level at both ends."""
    way = end[0] - start[0]
    gap = way * (1 - 2 * HALF_WIDTH)
    first = start[0] + way * HALF_WIDTH
    shares = [step / 16 for step in range(17)]
    # The last fifth stays level, for the arrowhead.
    bend = [
        (first + 0.8 * gap * t, start[1] + (end[1] - start[1]) * t * t * (3 - 2 * t))
        for t in shares
    ]
    return [*bend, (first + gap, end[1])]


def _draw_arrows(
    figure: go.Figure,
    curves: list[list[XY]],
    name: str | None,
    colour: str,
    width: float,
    span: float,
) -> None:
    if not curves:
        return
    # A line ends under its arrowhead, or its blunt end would show past the tip.
    short = 4 * span / NARROWEST
    shafts = [[*rest, (x - short if x > rest[0][0] else x + short, y)] for *rest, (x, y) in curves]
    points = [point for shaft in shafts for point in (*shaft, (None, None))]
    figure.add_scatter(
        x=[x for x, _ in points],
        y=[y for _, y in points],
        mode="lines",
        line={"color": colour, "width": width},
        name=name,
        showlegend=name is not None,
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=[curve[-1][0] for curve in curves],
        y=[curve[-1][1] for curve in curves],
        mode="markers",
        marker={
            "symbol": ["arrow-right" if c[-1][0] > c[0][0] else "arrow-left" for c in curves],
            "color": colour,
            "size": 8 + width,
        },
        showlegend=False,
        hoverinfo="skip",
    )
