"""Figures and verdicts as the cells of a table."""

from evenhand.core.report.document import Badge, Number, Table
from evenhand.core.report.text.names import VERDICT_NAMES
from evenhand.core.report.text.units import bounds, per_100, range_per_100
from evenhand.core.stats.intervals import Interval, Measured
from evenhand.core.stats.verdicts import Verdict

NOT_MEASURED = Number(None, "–")
GAP_COLUMN = "SI-bias in 100 (95% interval)"
GAP_TERM = {GAP_COLUMN: "SI-bias"}


def verdict_badge(verdict: Verdict) -> Badge:
    return Badge(verdict, VERDICT_NAMES[verdict])


def figure(value: float | None, interval: Interval | None = None) -> Number:
    if value is None:
        return NOT_MEASURED
    return Number(value, f"{value:.3f}", bounds(interval, ".2f") if interval else "")


def measured_cell(measured: Measured | None, style: str = ".1%") -> Number:
    if measured is None:
        return NOT_MEASURED
    return Number(measured.value, f"{measured.value:{style}}", bounds(measured.interval, style))


def gap_cell(gap: float | None, interval: Interval | None = None) -> Number:
    """Print a gap under a heading that gives its unit."""
    if gap is None:
        return NOT_MEASURED
    return Number(gap, per_100(gap), range_per_100(interval) if interval else "")


def size_cell(size: Measured | None) -> Number:
    """Print a gap or an effect that may have gone unmeasured, under a heading with its unit."""
    return gap_cell(size.value, size.interval) if size else Number(None, "not measured")


def count_cell(count: int) -> Number:
    return Number(count, f"{count:,}")


def percent_cell(share: float | None) -> Number:
    return NOT_MEASURED if share is None else Number(share, f"{share:.1%}")


def share_cell(count: int, total: int) -> Number:
    return Number(count / total, f"{count / total:.1%}", f"{count:,} of {total:,}")


def measured_columns(table: Table) -> Table:
    """Drop the columns that hold no figure at all."""
    columns = range(len(table.headings))
    return table.only([n for n in columns if any(row[n] != NOT_MEASURED for row in table.rows)])
