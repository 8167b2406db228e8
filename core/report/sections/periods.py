"""Gives the gap over time, and says whether and when it changed."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from evenhand.core.data.dates import read_dates
from evenhand.core.report.charts.why_figures import period_dots
from evenhand.core.report.document import Block, Figure, Prose, Section, Statement, Table, say
from evenhand.core.report.explanation import Part
from evenhand.core.report.gap_rows import GapRows, gap_rows
from evenhand.core.report.results import Results
from evenhand.core.report.text.cells import count_cell, size_cell
from evenhand.core.report.text.units import in_100, per_100, range_per_100
from evenhand.core.stats.periods import Change, Period, Timeline, over_time
from evenhand.core.wording import capitalised, counted

COLUMNS = ("period", "rows", "gap", "gap_low", "gap_high")
_LENGTHS = {"W": "week", "M": "month", "Q": "quarter", "Y": "year"}


def part(results: Results, frame: pd.DataFrame, method: str) -> Part | None:
    if (rows := gap_rows(results, method)) is None:
        return None
    data = results.audit.spec.data
    if not data.date:
        return _without_periods("no_date", "With a date column, the gap is also shown over time.")
    days = rows.cells(read_dates(frame, data.date, data.date_order))
    if days.isna().all():
        return _without_periods("no_dated_rows", f"No compared row has a date in “{data.date}”.")
    timeline = over_time(rows.contrast, days)
    change = timeline.change if timeline.change and timeline.change.confirmed else None
    findings = tuple(_findings(timeline, change)) if change else ()
    otherwise = None if change else _no_change(timeline)
    figure = _figure(rows, timeline, data.date)

    def blocks() -> Iterator[Block]:
        yield Prose([otherwise] if otherwise else findings)
        yield figure
        yield _table(rows, timeline)
        if undated := rows.count(days.isna().to_numpy()):
            said = f"Left out {counted(undated, rows.noun)} with no date."
            yield Prose([say("undated", said, rows=undated)], "caption")

    return Part(
        Section("Periods", blocks),
        lines=[_line(rows, period) for period in timeline.periods],
        facts={"change": _change_json(timeline, change) if change else None},
        findings=findings,
        picture=figure if change else None,
        advice=_advice(timeline, change) if change else None,
        otherwise=otherwise,
    )


def _without_periods(id: str, text: str) -> Part:
    why = say(id, text)
    return Part(Section("Periods", lambda: [Prose([why])]), facts={"change": None}, otherwise=why)


def _length(period: Period) -> str:
    return _LENGTHS[period.span.freqstr[0]]


def _key(period: Period) -> str:
    """Name it for a program: 2025-03-31 (a week's Monday), 2025-03, 2025Q1 or 2025."""
    return str(period.span).split("/")[0]


def _label(period: Period) -> str:
    formats = {"week": "%d %b %Y", "month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}
    span = period.span.asfreq("D", "start") if _length(period) == "week" else period.span
    return span.strftime(formats[_length(period)]).lstrip("0")


def _name(period: Period) -> str:
    if _length(period) == "month":
        return period.span.strftime("%B %Y")
    return f"the week of {_label(period)}" if _length(period) == "week" else _label(period)


def _line(rows: GapRows, period: Period) -> dict[str, object]:
    gap = (period.gap.value, *period.gap.interval) if period.gap else (None, None, None)
    return dict(zip(COLUMNS, (_key(period), rows.count(period.members), *gap), strict=True))


def _change_json(timeline: Timeline, change: Change) -> dict[str, object]:
    periods = timeline.periods
    figures = {
        f"{name}{suffix}": figure
        for name, gap in (("gap", change.gap), ("other_gap", change.rest))
        for suffix, figure in zip(("", "_low", "_high"), (gap.value, *gap.interval), strict=True)
    }
    last = _key(periods[change.end - 1]) if change.end else None
    return {"first_period": _key(periods[change.start]), "last_period": last, **figures}


def _findings(timeline: Timeline, change: Change) -> Iterator[Statement]:
    periods, gap, rest = timeline.periods, change.gap, change.rest
    start = _name(periods[change.start])
    if change.end:
        last = _name(periods[change.end - 1])
        when = f"in {start}" if last == start else f"from {start} to {last}"
        said = f"The gap was {in_100(gap.value)} {when}, against {per_100(rest.value)} otherwise."
        parts = (gap, "then"), (rest, "otherwise")
    else:
        said = (
            f"The gap changed over time: it was {in_100(rest.value)} before {start}, and "
            f"{per_100(gap.value)} from then on."
        )
        parts = (rest, "before"), (gap, "from then on")
    yield say("change", said, **_change_json(timeline, change))
    ranges = (f"{range_per_100(each.interval)} {time}" for each, time in parts)
    said = f"It was likely {', and '.join(ranges)}."
    if min(gap.value, rest.value) < 0:
        said += " A gap under 0 runs the other way."
    yield say("change_sureness", said, gap=gap.interval, other_gap=rest.interval)
    earliest, latest = (periods[at] for at in change.likely_starts)
    if earliest is not latest:
        yield say(
            "change_time",
            f"The change may have come at any time from {_name(earliest)} to {_name(latest)}, or "
            "little by little.",
            periods=(_key(earliest), _key(latest)),
        )


def _no_change(timeline: Timeline) -> Statement:
    first, last = timeline.periods[0], timeline.periods[-1]
    if first is last:
        return say("one_period", f"Every date lies in {_name(first)}, so no change can be tested.")
    if timeline.change is None:
        return say("few_dated_rows", "There are too few rows to test whether the gap changed.")
    said = f"The gap is not shown to have changed between {_name(first)} and {_name(last)}."
    return say("no_change", said, periods=(_key(first), _key(last)))


def _advice(timeline: Timeline, change: Change) -> Statement:
    return say(
        "change_advice",
        f"Find out what changed around {_name(timeline.periods[change.start])}: the system, its "
        "settings, or the cases that reach it.",
    )


def _figure(rows: GapRows, timeline: Timeline, column: str) -> Figure:
    title = f"The gap in each {_length(timeline.periods[0])}, by “{column}”"
    caption = f"The gap is {rows.measure}. A whisker is its 95% interval."
    draw = partial(period_dots, timeline, list(map(_label, timeline.periods)))
    return Figure("periods", title, caption, draw)


def _table(rows: GapRows, timeline: Timeline) -> Table:
    length = _length(timeline.periods[0])
    heading = "Week of" if length == "week" else capitalised(length)
    lines = [
        (
            _label(period),
            count_cell(rows.count(period.members)),
            size_cell(period.gap),
        )
        for period in timeline.periods
    ]
    return Table([heading, f"{capitalised(rows.noun)}s", "Gap, in 100"], lines)
