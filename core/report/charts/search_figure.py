"""Every candidate's gap against its accuracy, with its cost as the size of its mark."""

from collections.abc import Callable

import plotly.graph_objects as go

from evenhand.core.report.charts.grid import hover
from evenhand.core.report.charts.style import (
    GREEN,
    GREY,
    GRID,
    VERMILION,
    literal,
    method_colour,
    new_figure,
    wrap,
)
from evenhand.core.report.text.units import in_100, signed_per_100
from evenhand.core.stats.search import Chain, Search, Trial

_SYMBOLS = {"": "circle", "calibration": "diamond", "furud": "square"}
_LEGEND_WIDTH = 24  # characters


def gap_against_accuracy(
    search: Search, tolerance: float, title: Callable[[Chain], str]
) -> go.Figure:
    figure = new_figure(330)
    trials = [trial for trial in search.trials if trial.si_bias is not None]
    for trial in trials:
        chain, (x, y) = trial.chain, _place(trial)
        is_whole = trial.rows == search.choosing
        facts = [f"Gap: {in_100(y / 100)}", f"Accuracy: {signed_per_100(-trial.loss)} in 100"]
        figure.add_scatter(
            x=[x],
            y=[y],
            mode="markers",
            name="<br>".join(map(literal, wrap(title(chain), _LEGEND_WIDTH))),
            showlegend=not chain.ending,
            marker={
                "color": method_colour(chain.source),
                "symbol": _SYMBOLS[chain.ending] + ("" if is_whole else "-open"),
                "size": _size(trial),
                "line_width": 0 if is_whole else 2,
                "opacity": 0.85,
            },
            hovertext=[hover([title(chain), *facts, f"Calls a row: {trial.calls_a_row:.3g}"])],
            hoverinfo="text",
            cliponaxis=False,
        )
        if trial.fate in ("chosen", "baseline"):
            _mark(figure, trial)

    least = -100 * search.max_accuracy_drop
    across = [least, 0, *(_place(trial)[0] for trial in trials)]
    margin = max((max(across) - min(across)) / 8, 0.5)
    left, right = min(across) - margin, max(across) + margin
    top = 1.2 * max([100 * tolerance, *(_place(trial)[1] for trial in trials)])
    wanted = {"x0": least, "x1": right, "y0": 0, "y1": 100 * tolerance}
    figure.add_shape(**wanted, fillcolor=GREEN, opacity=0.14, line_width=0, layer="below")
    figure.add_hline(100 * tolerance, line={"color": GREY, "dash": "dash", "width": 1})
    figure.add_vline(least, line={"color": VERMILION, "dash": "dot", "width": 1})
    has_labels = any(trial.accuracy is not None for trial in trials)
    accuracy = "Right answers gained or lost" if has_labels else "Answers changed needlessly"
    return figure.update_layout(
        xaxis=GRID | {"title_text": f"{accuracy}, in 100", "range": [left, right]},
        yaxis=GRID | {"title_text": "Largest gap, in 100", "range": [0, top]},
        legend={"itemclick": False, "itemdoubleclick": False, "itemsizing": "constant"},
        margin={"t": 10},
        dragmode=False,
    )


def _place(trial: Trial) -> tuple[float, float]:
    return -100 * trial.loss, 100 * (trial.si_bias or 0)


def _size(trial: Trial) -> float:
    return float(12 * max(trial.calls_a_row, 1) ** 0.5)


def _mark(figure: go.Figure, trial: Trial) -> None:
    x, y = _place(trial)
    name = "Chosen" if trial.fate == "chosen" else "As it is"
    figure.add_annotation(
        x=x,
        y=y,
        text=f"<b>{name}</b>",
        ax=0,
        ay=-24 - _size(trial) / 2,
        standoff=_size(trial) / 2,
        arrowcolor=GREY,
        arrowwidth=1,
        font_size=14,
    )
