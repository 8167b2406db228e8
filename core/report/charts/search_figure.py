"""Every candidate's gap against its accuracy, with its cost as the size of its mark."""

from collections.abc import Callable

import plotly.graph_objects as go

from evenhand.core.report.charts.style import (
    GREEN,
    GREY,
    GRID,
    VERMILION,
    hover,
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
    figure = new_figure(400)
    trials = [trial for trial in search.trials if trial.si_bias is not None]
    for trial in sorted(trials, key=lambda trial: trial.fate == "chosen"):  # so that it is on top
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
                "line": {"color": GREY, "width": 1 if is_whole else 2},  # dark colours need an edge
                "opacity": 0.85,
            },
            hovertext=[hover([title(chain), *facts, f"Calls a row: {trial.calls_a_row:.3g}"])],
            hoverinfo="text",
            cliponaxis=False,
        )
        if trial.fate in ("chosen", "baseline"):
            _name(figure, "Chosen" if trial.fate == "chosen" else "As it is", (x, y), _size(trial))

    places = [*map(_place, trials)]
    if search.choice and (judged := search.judgement) and judged.after:
        places.append((-100 * judged.loss.value, 100 * judged.after.value))
        _add_judged(figure, search.choice, places[-1])

    least = -100 * search.max_accuracy_drop
    across = [least, 0, *(x for x, _ in places)]
    margin = max((max(across) - min(across)) / 8, 0.5)
    left, right = min(across) - margin, max(across) + margin
    top = 1.2 * max([100 * tolerance, *(y for _, y in places)])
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


def _add_judged(figure: go.Figure, choice: Trial, place: tuple[float, float]) -> None:
    """Join the choice to where it stood on the rows that judged it."""
    (x, y), colour = zip(_place(choice), place, strict=True), method_colour(choice.chain.source)
    figure.add_scatter(
        x=x,
        y=y,
        mode="lines+markers",
        line={"color": GREY, "dash": "dot", "width": 1.5},
        marker={"symbol": "star", "color": colour, "size": [0, 20], "opacity": 1},
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )
    _name(figure, "When judged", place, 20, lift=52)


def _name(
    figure: go.Figure, name: str, place: tuple[float, float], size: float, lift: int = 26
) -> None:
    figure.add_annotation(
        x=place[0],
        y=place[1],
        text=f"<b>{name}</b>",
        ax=0,
        ay=-lift - size / 2,
        standoff=size / 2,
        arrowcolor=GREY,
        arrowwidth=1,
        font_size=14,
    )
