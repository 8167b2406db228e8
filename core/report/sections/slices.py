"""Says where the gap is widest, among combinations of the file's other columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from evenhand.core.data.facets import Facet
from evenhand.core.report.charts.why_figures import Effect, effect_bars
from evenhand.core.report.document import Block, Figure, Prose, Section, Statement, Table, say
from evenhand.core.report.explanation import Part
from evenhand.core.report.gap_rows import GapRows, gap_rows
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import rows_behind
from evenhand.core.report.text.cells import count_cell, size_cell
from evenhand.core.report.text.units import in_100, per_100
from evenhand.core.stats.contrast import FEWEST_A_SIDE
from evenhand.core.stats.slices import Slice, find_slices
from evenhand.core.stats.splitting import split_rows
from evenhand.core.wording import capitalised, counted, joined, some

COLUMNS = ("slice", "rows", "gap", "gap_low", "gap_high", "confirmed", "gap_elsewhere")
_NAMED = 12
_FEWEST_ROWS = 8 * FEWEST_A_SIDE  # two sides, in a slice and outside it, in each half


Listing = tuple[pd.DataFrame, dict[str, str]]  # rows, and a heading for each column


@dataclass(frozen=True, eq=False)
class SlicesPart(Part):
    listings: Mapping[str, Callable[[], Listing]] = field(default_factory=dict)  # by slice


def part(results: Results, frame: pd.DataFrame, method: str) -> SlicesPart | None:
    if (rows := gap_rows(results, method)) is None:
        return None
    facets, left_out = rows.facets(frame) if len(rows.rows) >= _FEWEST_ROWS else ([], {})
    halves = split_rows(results.sample.rows, results.audit.spec.seed)
    slices = find_slices(rows.contrast, facets, (halves[rows.rows.index] == 0).to_numpy())
    confirmed = [slice_ for slice_ in slices if slice_.confirmed]
    findings = tuple(_findings(rows, confirmed))
    picture = _picture(rows, confirmed) if confirmed else None
    otherwise = None if confirmed else _nothing(rows, facets)

    def blocks() -> Iterator[Block | None]:
        yield Prose([otherwise] if otherwise else findings)
        yield _table(rows, slices) if slices else None
        yield Prose(list(_method(rows, facets, left_out)), "caption")
        yield picture

    return SlicesPart(
        Section("Slices", blocks),
        lines=[_line(rows, slice_) for slice_ in slices],
        findings=findings,
        picture=picture,
        advice=_advice(confirmed[0]) if confirmed else None,
        otherwise=otherwise,
        listings={
            _name(slice_): partial(_listing, rows, slice_, frame, method) for slice_ in slices
        },
    )


def _name(slice_: Slice) -> str:
    return joined(slice_.conditions)


def _line(rows: GapRows, slice_: Slice) -> dict[str, object]:
    gap = slice_.gap
    values = (
        _name(slice_),
        rows.count(slice_.members),
        gap.value,
        gap.low,
        gap.high,
        slice_.confirmed,
    )
    return dict(zip(COLUMNS, (*values, slice_.rest.value), strict=True))


def _listing(rows: GapRows, slice_: Slice, frame: pd.DataFrame, method: str) -> Listing:
    """List the slice's rows of both halves, with the cells that put them in it."""
    listed, headings = rows_behind(rows.results, [method])
    listed = listed.loc[rows.rows.index[slice_.members]]
    for place, column in enumerate(slice_.columns):
        if column in frame and column not in headings.values():
            listed[f"cell{place}"] = frame[column].loc[listed["row"] - 1].to_numpy()
            headings[f"cell{place}"] = column
    return listed, headings


def _findings(rows: GapRows, confirmed: Sequence[Slice]) -> Iterator[Statement]:
    for place, slice_ in enumerate(confirmed):
        gap, rest = slice_.gap, slice_.rest
        how = "runs the other way" if gap.value < 0 else f"is {'also ' if place else ''}wider"
        elsewhere = per_100(abs(rest.value))
        if gap.value * rest.value < 0:
            elsewhere += " the usual way" if rest.value > 0 else " the other way"
        yield say(
            "slice",
            f"The gap {how} where {_name(slice_)}: {in_100(abs(gap.value))}, against {elsewhere} "
            "elsewhere.",
            columns=slice_.columns,
            conditions=slice_.conditions,
            gap=gap.value,
            elsewhere=rest.value,
        )
        size = rows.count(slice_.members)
        said = f"In those {counted(size, rows.noun)}, an estimated {rows.rates(gap)}."
        yield say("slice_rates", said, rows=size, rates=(gap.first_rate, gap.second_rate))


def _nothing(rows: GapRows, facets: Sequence[Facet]) -> Statement:
    size = rows.rows["file_row"].nunique()
    if len(rows.rows) < _FEWEST_ROWS:
        said = f"With {counted(size, rows.noun)}, there are too few to tell where the gap is wider."
        return say("few_rows_to_slice", said, rows=size)
    if not facets:
        return say("no_columns", "The file has no other column that could divide the cases.")
    said = (
        f"The gap is not shown to be wider in any one kind of case. With {counted(size, rows.noun)}"
        ", a small difference could go unseen."
    )
    return say("no_slice", said, rows=size)


def _advice(best: Slice) -> Statement:
    return say(
        "slice_advice",
        f"Read the cases where {_name(best)}, and find out what is done differently for them.",
    )


def _picture(rows: GapRows, confirmed: Sequence[Slice]) -> Figure:
    bars = [Effect(f"Where {_name(slice_)}", slice_.gap, "confirmed") for slice_ in confirmed]
    others = "Everywhere else" if len(bars) == 1 else "Everywhere but the first"
    caption = f"The gap is {rows.measure}. A whisker is its likely range."
    draw = partial(effect_bars, [*bars, Effect(others, confirmed[0].rest, "whole")], "Gap, in 100")
    return Figure("slices", "Where the gap is wider", caption, draw)


def _table(rows: GapRows, slices: Sequence[Slice]) -> Table:
    return Table(
        ["Where", f"{capitalised(rows.noun)}s", "Gap, in 100", "Gap elsewhere", "Confirmed"],
        [
            [
                _name(slice_),
                count_cell(rows.count(slice_.members)),
                size_cell(slice_.gap),
                size_cell(slice_.rest),
                "Yes" if slice_.confirmed else "No: only a lead",
            ]
            for slice_ in slices
        ],
        caption=f"The gap is {rows.measure}.",
    )


def _method(
    rows: GapRows, facets: Sequence[Facet], left_out: Mapping[str, str]
) -> Iterator[Statement]:
    if columns := [facet.column for facet in facets]:
        yield say(
            "slices_searched",
            "A slice is the cases that meet up to three conditions, here on: "
            f"{some(columns, len(columns), _NAMED)}. Half of the {rows.noun}s picked the slices, "
            "and the other half tested and measured them.",
            columns=columns,
        )
    if left_out:
        reasons = (f"{column} ({why})" for column, why in left_out.items())
        said = f"Not used: {some(reasons, len(left_out), _NAMED)}."
        yield say("slices_left_out", said, columns=dict(left_out))
