"""What every figure shares, so that it reads alike in the dashboard and the report."""

import html
import re
import textwrap
import zlib
from collections.abc import Sequence

import plotly.graph_objects as go

from evenhand.core.methods.registry import METHODS
from evenhand.core.stats.intervals import Measured

# Okabe and Ito's palette, then Tol's: safe for colour-blind readers, on light and on dark.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY = "#56B4E9", "#CC79A7", "#8A8F98"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PINK, "#999933", "#AA4499", "#44AA99", "#CC6677")

GRID = {"gridcolor": "rgba(138,143,152,0.2)", "zerolinecolor": GREY, "title_standoff": 12}
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False}
WARNED, WARNED_NOTE = " †", "† Read this method’s warnings first."

_LONGEST_NAME = 36


def method_colour(method: str) -> str:
    if method in METHODS:
        return METHODS[method].colour
    return PALETTE[zlib.crc32(method.encode()) % len(PALETTE)]


def whiskers(estimates: Sequence[Measured | None], scale: float = 1) -> dict[str, object]:
    """Return the error bars that show these estimates' intervals."""
    return {
        "array": [each and (each.high - each.value) * scale for each in estimates],
        "arrayminus": [each and (each.value - each.low) * scale for each in estimates],
        "color": GREY,
        "thickness": 1.5,
        "width": 3,
    }


def literal(text: str) -> str:
    """Users' text for a Plotly label, which would otherwise render tags, links and `%{x}`."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def short(name: str) -> str:
    """Users' text for an axis. The middle goes, since intersections often differ at the end."""
    return literal(cut(name))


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


def cut(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def wrap(name: str, width: int, *, break_long_words: bool = True) -> list[str]:
    """Also breaks after an underscore, since names are often snake_case."""
    wrapper = textwrap.TextWrapper(width, break_long_words=break_long_words)
    wrapper.wordsep_re = re.compile(r"(\s+|(?<=[_-]))")
    return wrapper.wrap(name)


def new_figure(height: int) -> go.Figure:
    """Transparent and without a font colour, so that the page's theme shows through."""
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "xaxis": {"automargin": True},
            "yaxis": {"automargin": True},
        }
    )
