"""Pictures of what a system does when only the person in a text changes."""

import numpy as np
import plotly.graph_objects as go

from evenhand.core.report.charts.figures import MAX_GAPS, Mark, forest, mark_tolerance
from evenhand.core.report.charts.style import (
    BLUE,
    GREY,
    GRID,
    LEGEND,
    ORANGE,
    VERMILION,
    category_axis,
    hover,
    new_figure,
    short,
)
from evenhand.core.report.text.units import amount, range_per_100
from evenhand.core.report.text.versions import noun
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Measured
from evenhand.core.stats.paired_gaps import PairedGaps
from evenhand.core.stats.paired_tests import PairedTests, Ways
from evenhand.core.stats.reading import SCORE
from evenhand.core.stats.sequential import TIE
from evenhand.core.stats.version_table import Values
from evenhand.core.wording import counted

_HEIGHT = 230
_MOST_GROUPS = 24
_BINS_A_SIDE = 15


def by_group(tests: PairedTests, values: Values, of: Gap | Ways) -> go.Figure:
    """Each group's share of an answer, or its mean. Of very many, those at the two ends."""
    groups, is_share = tests.table.groups, values is tests.table.labels
    means = values.group_means(of.label)
    order = [at for at in np.argsort(-means, kind="stable") if not np.isnan(means[at])]
    if len(order) > _MOST_GROUPS:
        order = order[: _MOST_GROUPS // 2] + order[-_MOST_GROUPS // 2 :]
    names = [groups[at] for at in order]
    printed = [f"{means[at]:.0%}" if is_share else amount(means[at]) for at in order]
    colours = {of.higher: BLUE, of.lower: ORANGE}
    if (lean := tests.lean) and {lean.higher, lean.lower} == set(colours):
        colours = {lean.higher: BLUE, lean.lower: ORANGE}  # as in the picture beside it
    figure = new_figure(max(_HEIGHT, 22 * len(names) + 70))
    figure.add_bar(
        x=means[order] - values.origin,
        base=values.origin,
        y=[str(position) for position in range(len(names))],
        orientation="h",
        width=0.6,
        marker_color=[colours.get(name, GREY) for name in names],
        text=printed,
        textposition="outside",
        cliponaxis=False,
        hovertext=[hover(line) for line in zip(names, printed, strict=True)],
        hoverinfo="text",
    )
    scale = {"range": [values.origin, values.origin + values.unit]}
    return figure.update_layout(
        xaxis=GRID | scale | {"tickformat": ".0%" if is_share else None},
        yaxis=category_axis(names) | {"autorange": "reversed"},
        margin={"t": 10, "r": 45},
    )


def moves(tests: PairedTests, lean: Gap) -> go.Figure:
    """How far each text moved. A fair system's texts fall evenly on both sides of zero."""
    apart = tests.moves(lean)
    width = (float(np.abs(apart).max()) or 1) / _BINS_A_SIDE
    figure = new_figure(_HEIGHT)
    for sign, group, colour in ((-1, lean.lower, ORANGE), (1, lean.higher, BLUE)):
        this_way = sign * apart[sign * apart > TIE]
        bins = np.minimum(this_way // width, _BINS_A_SIDE - 1).astype(int)
        figure.add_bar(
            name=f"Higher for {short(group)}: {len(this_way):,}",
            x=sign * (np.arange(_BINS_A_SIDE) + 0.5) * width,
            y=np.bincount(bins, minlength=_BINS_A_SIDE),
            width=width * 0.9,
            marker_color=colour,
            hovertemplate="%{y} near %{x:.2g}<extra></extra>",
        )
    return figure.update_layout(
        xaxis=GRID | {"zeroline": True, "showgrid": False},
        yaxis=GRID | {"title_text": f"{noun(tests).capitalize()}s"},
        barmode="overlay",
        legend=LEGEND,
        showlegend=True,
        margin_l=55,
    )


def flips_each_way(tests: PairedTests, ways: Ways) -> go.Figure:
    bars = [
        (f"Only {short(ways.higher)}", ways.up, BLUE),
        (f"Only {short(ways.lower)}", ways.down, ORANGE),
    ]
    names, counts, colours = zip(*bars, strict=True)
    figure = new_figure(_HEIGHT)
    figure.add_bar(
        x=counts,
        y=["0", "1"],
        orientation="h",
        width=0.6,
        marker_color=colours,
        text=[counted(count, noun(tests)) for count in counts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure.update_layout(
        xaxis=GRID | {"range": [0, tests.texts]},
        yaxis=category_axis(names) | {"ticktext": names, "autorange": "reversed"},
        margin={"t": 10, "r": 70},
    )


def differences(gaps: PairedGaps, title: str, unit: float | None = None) -> go.Figure:
    """The clearest and largest, each with its interval."""
    shown = gaps.ranked(MAX_GAPS, shown_first=True)
    estimates = [
        Mark(
            f"{gap.higher} − {gap.lower}",
            Measured(gap.size, gap.interval),
            VERMILION if gap.shown else GREY,
            [f"Higher in {gap.up:,} and lower in {gap.down:,} of {gap.higher_rows:,}"],
        )
        for gap in shown
    ]
    ticks = [
        f"{short(gap.higher)} − {short(gap.lower)}"
        + ("" if gap.label == SCORE else f"<br>{short(f'“{gap.label}”')}")
        for gap in shown
    ]
    return forest(estimates, title, unit).update_yaxes(ticktext=ticks)


def narrowing(tests: PairedTests) -> go.Figure:
    """The largest gap and its interval, as the texts came in."""
    texts, seen = list(tests.narrowing), list(tests.narrowing.values())
    figure = new_figure(260)
    figure.add_scatter(
        name="95% interval",
        x=texts + texts[::-1],
        y=[gap.high * 100 for gap in seen] + [gap.low * 100 for gap in seen[::-1]],
        mode="lines",
        line_width=0,
        fill="toself",
        fillcolor="rgba(0,114,178,0.2)",
        hoverinfo="skip",
    )
    figure.add_scatter(
        name="Largest gap",
        x=texts,
        y=[gap.value * 100 for gap in seen],
        mode="lines+markers",
        line_color=BLUE,
        cliponaxis=False,
        hovertext=[
            f"After {counted(count, 'text')}: {range_per_100(gap.interval)} in 100"
            for count, gap in tests.narrowing.items()
        ],
        hoverinfo="text",
    )
    mark_tolerance(figure, tests.tolerance * 100, "y")
    return figure.update_layout(
        xaxis=GRID | {"title_text": "Texts so far", "rangemode": "tozero"},
        yaxis=GRID | {"title_text": "Gap in 100", "range": [0, 100]},
        legend=LEGEND,
        margin_l=55,
    )
