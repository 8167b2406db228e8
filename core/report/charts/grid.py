"""How a heatmap is drawn: printed numbers, muted noise, marked blanks and clickable cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from evenhand.core.report.charts.style import literal, new_figure, wrap

WARNED, WARNED_NOTE = " †", "† Read this method’s warnings first."

_MUTED_INK = "#7C818A"  # as legible on white as on black
_MUTED_OPACITY = 0.11
_CLEAR = "rgba(0,0,0,0)"
_LONGEST_NAME = 36


@dataclass(frozen=True)
class Cell:
    key: tuple[str, ...]  # what a click returns as `customdata`
    hover: Sequence[str]  # lines of plain text
    value: float | None = None
    muted: bool = False
    mark: str = ""  # printed after the number
    blank: str = ""  # printed for no value, instead of "not measured"


@dataclass(frozen=True)
class Scale:
    colours: tuple[str, ...]
    low: float
    high: float
    style: str  # of the printed numbers


def short(name: str) -> str:
    """Users' text for an axis. The middle goes, since intersections often differ at the end."""
    return literal(_cut(name))


def hover(lines: Sequence[str]) -> str:
    return "<br>".join(map(literal, lines))


def category_axis(names: Sequence[str]) -> dict[str, object]:
    """Categories are the positions "0", "1", …, so that no two names can fall together."""
    positions = [str(position) for position in range(len(names))]
    return {
        "type": "category",
        "categoryorder": "array",
        "categoryarray": positions,
        "tickvals": positions,
        "ticktext": [short(name) for name in names],
        "ticks": "",
        "ticklabelstandoff": 9,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }


def empty_figure(message: str) -> go.Figure:
    figure = new_figure(120)
    figure.add_annotation(text=message, showarrow=False, xref="paper", yref="paper", x=0.5, y=0.5)
    return figure.update_layout(xaxis_visible=False, yaxis_visible=False)


def draw_grid(
    cells: Sequence[Sequence[Cell]],
    rows: Sequence[str],
    columns: Sequence[str],
    scale: Scale,
    *,
    title: str,
    notes: Sequence[str],
    row_height: int = 42,
) -> go.Figure:
    """`title` names the columns; it and `notes` are plain text."""
    if not rows or not columns:
        return empty_figure("Nothing has been measured.")
    headings = [_wrapped(name, len(columns)) for name in columns]
    above = 76 + 15 * max(map(len, headings)) + (40 if len(columns) > 12 else 0)  # those may slant
    figure = new_figure(above + row_height * len(rows) + 18 * len(notes))
    for layer in ("clear", "muted", "unmeasured"):
        figure.add_trace(_layer(cells, scale, layer))
    placed = [(x, y, cell) for y, row in enumerate(cells) for x, cell in enumerate(row)]
    # Plotly reports no selection on a heatmap, so unseen markers take the clicks.
    figure.add_scatter(
        name="cells",
        x=[str(x) for x, _, _ in placed],
        y=[str(y) for _, y, _ in placed],
        customdata=[list(cell.key) for _, _, cell in placed],
        hovertext=[hover(cell.hover) for _, _, cell in placed],
        hoverinfo="text",
        mode="markers",
        marker={"symbol": "square", "size": row_height - 6, "color": _CLEAR},
    )
    figure.add_annotation(
        text=hover(notes),
        showarrow=False,
        font={"size": 12, "color": _MUTED_INK},
        align="right",
        xref="paper",
        yref="paper",
        x=1,
        y=0,
        xanchor="right",
        yanchor="top",
    )
    across = {"side": "top", "title": literal(title), "range": [-0.5, len(columns) - 0.5]}
    return figure.update_layout(
        xaxis=category_axis(columns) | across | {"ticktext": list(map(hover, headings))},
        yaxis=category_axis(rows) | {"range": [len(rows) - 0.5, -0.5]},
        margin={"b": 18 * len(notes) + 10},
        showlegend=False,
        hovermode="closest",
        hoverdistance=-1,  # anywhere in a wide cell finds its marker
        hoverlabel={"bgcolor": "#31333F", "font": {"color": "white"}, "align": "left"},
    )


def _cut(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def _wrapped(name: str, columns: int) -> list[str]:
    """A column's heading in lines that fit it, since Plotly slants those that do not."""
    return wrap(_cut(name), max(9, 70 // columns), break_long_words=False)


def _layer(cells: Sequence[Sequence[Cell]], scale: Scale, layer: str) -> go.Heatmap:
    def belongs(cell: Cell) -> bool:
        return layer == ("unmeasured" if cell.value is None else "muted" if cell.muted else "clear")

    def printed(cell: Cell) -> str:
        if cell.value is None:
            return cell.blank or ("not<br>measured" if len(cells[0]) <= 10 else "n/a")
        number = f"{cell.value:{scale.style}}"
        return (f"({number})" if cell.muted else f"<b>{number}</b>") + cell.mark

    opacity = {"clear": 1, "muted": _MUTED_OPACITY, "unmeasured": 0}[layer]
    colours = ["rgba({},{},{},{})".format(*hex_to_rgb(c), opacity) for c in scale.colours]
    return go.Heatmap(
        name=layer,
        x=[str(x) for x in range(len(cells[0]))],
        y=[str(y) for y in range(len(cells))],
        z=[[(cell.value or 0) if belongs(cell) else None for cell in row] for row in cells],
        text=[[printed(cell) if belongs(cell) else "" for cell in row] for row in cells],
        texttemplate="%{text}",
        textfont={"size": 14 if len(cells[0]) <= 8 else 12 if len(cells[0]) <= 12 else 10}
        | ({} if layer == "clear" else {"color": _MUTED_INK}),
        colorscale=colours,
        zmin=scale.low,
        zmax=scale.high,
        showscale=False,
        hoverinfo="skip",
        xgap=3,
        ygap=3,
    )
