"""How a heatmap is drawn: printed numbers, muted noise, marked blanks and clickable cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from evenhand.core.report.charts.style import category_axis, cut, hover, literal, new_figure, wrap

_MUTED_FILL = "rgba(138,143,152,0.2)"  # under the page's own ink, in light and in dark
_CLEAR = "rgba(0,0,0,0)"
_LETTERS_ACROSS = 76  # of all headings together, in the report or a window of 1,024 pixels
_TWO_LINES, _ROOMY = 40, 80  # heights of a row, in pixels


@dataclass(frozen=True)
class Cell:
    key: tuple[str, ...]  # what a click returns as `customdata`
    hover: Sequence[str]  # lines of plain text
    value: float | None = None
    muted: bool = False
    mark: str = ""  # printed after the number
    blank: str = ""  # printed for no value, instead of "not measured"
    detail: str = ""  # plain text, printed smaller beside or beneath the number


@dataclass(frozen=True)
class Scale:
    colours: tuple[str, ...]
    low: float
    high: float
    printed: Callable[[float], str]
    muted_end: str = _MUTED_FILL  # the fill of a muted cell at the top of the scale


def fits_across(columns: Sequence[str]) -> bool:
    """Tell whether every heading wraps into a few lines that are no wider than its column."""
    return all(
        len(lines) <= 3 and all(len(line) * len(columns) <= _LETTERS_ACROSS for line in lines)
        for lines in (_wrapped(name, len(columns)) for name in columns)
    )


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
    is_slanted = not fits_across(columns)
    # Slanted headings of several lines would run into each other.
    headings = [[cut(name)] if is_slanted else _wrapped(name, len(columns)) for name in columns]
    longest = max(len(cut(name)) for name in columns)
    above = 20 + 36 * bool(title) + (5 * longest if is_slanted else 16 * max(map(len, headings)))
    figure = new_figure(above + row_height * len(rows) + 18 * len(notes))
    size = 15 if len(columns) <= 8 else 12 if len(columns) <= 12 else 10
    size += 9 * (row_height >= _ROOMY)
    printed = [[_printed(cell, scale, len(columns), row_height) for cell in row] for row in cells]
    figure.add_trace(_layer(cells, _is_clear, scale.colours, scale))
    figure.update_traces(
        name="clear",
        text=[
            [printed[y][x] if _is_clear(cell) else "" for x, cell in enumerate(row)]
            for y, row in enumerate(cells)
        ],
        texttemplate="%{text}",
        textfont_size=size,
    )
    figure.add_trace(_layer(cells, _is_muted, (_MUTED_FILL, scale.muted_end), scale))
    placed = [(x, y, cell) for y, row in enumerate(cells) for x, cell in enumerate(row)]
    # Plotly reports no selection on a heatmap, so unseen markers take the clicks. They also
    # carry the text of the cells without colour, since only they take the theme's ink.
    figure.add_scatter(
        name="cells",
        x=[str(x) for x, _, _ in placed],
        y=[str(y) for _, y, _ in placed],
        customdata=[list(cell.key) for _, _, cell in placed],
        hovertext=[hover(cell.hover) for _, _, cell in placed],
        hoverinfo="text",
        mode="markers+text",
        text=["" if _is_clear(cell) else printed[y][x] for x, y, cell in placed],
        textfont_size=size,
        marker={"symbol": "square", "size": row_height - 6, "color": _CLEAR},
    )
    figure.add_annotation(
        text=hover(notes),
        showarrow=False,
        font={"size": 12},
        align="right",
        xref="paper",
        yref="paper",
        x=1,
        y=0,
        xanchor="right",
        yanchor="top",
    )
    across = {
        "side": "top",
        "title": {"text": literal(title), "standoff": 10},
        "tickangle": -45 if is_slanted else None,
        "range": [-0.5, len(columns) - 0.5],
        "tickfont_size": min(size, 13),
    }
    return figure.update_layout(
        xaxis=category_axis(columns) | across | {"ticktext": list(map(hover, headings))},
        yaxis=category_axis(rows) | {"range": [len(rows) - 0.5, -0.5], "tickfont_size": 13},
        margin={"b": 18 * len(notes) + 6, "t": 4, "r": 2},
        minreducedheight=2,  # or a grid of one row squeezes its title onto its headings
        showlegend=False,
        hovermode="closest",
        hoverdistance=-1,  # anywhere in a wide cell finds its marker
        hoverlabel={"bgcolor": "#31333F", "font": {"color": "white"}, "align": "left"},
    )


def _wrapped(name: str, columns: int) -> list[str]:
    return wrap(cut(name), max(1, _LETTERS_ACROSS // columns), break_long_words=False)


def _is_clear(cell: Cell) -> bool:
    return cell.value is not None and not cell.muted


def _is_muted(cell: Cell) -> bool:
    return cell.value is not None and cell.muted


def _printed(cell: Cell, scale: Scale, columns: int, height: int) -> str:
    if cell.value is None:
        blank = cell.blank or ("not measured" if columns <= 6 else "n/a")
        return f'<span style="font-size:13px">{blank}</span>'
    number = scale.printed(cell.value)
    number = (f"({number})" if cell.muted else f"<b>{number}</b>") + cell.mark
    if not cell.detail:
        return number
    size = 14 if height >= _ROOMY else 13
    detail = f'<span style="font-size:{size}px">{literal(cell.detail)}</span>'
    return f"{number}{'<br>' if height >= _TWO_LINES else '  '}{detail}"


def _layer(
    cells: Sequence[Sequence[Cell]],
    belongs: Callable[[Cell], bool],
    colours: Sequence[str],
    scale: Scale,
) -> go.Heatmap:
    return go.Heatmap(
        x=[str(x) for x in range(len(cells[0]))],
        y=[str(y) for y in range(len(cells))],
        z=[[cell.value if belongs(cell) else None for cell in row] for row in cells],
        colorscale=list(colours),
        zmin=scale.low,
        zmax=scale.high,
        showscale=False,
        hoverinfo="skip",
        xgap=3,
        ygap=3,
    )
