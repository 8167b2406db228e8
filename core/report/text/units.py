"""Figures in print. A gap has one unit wherever it stands: so many in 100.

Readers ask whether an interval includes zero, so rounding never changes that.
"""

import math
import re
from collections.abc import Callable

from evenhand.core.stats.intervals import Interval, Measured

# Beyond these, a figure in 100 and a share differ from zero by rounding error alone.
_MOST_DECIMALS, _MOST_PLACES = 4, 6


def number(score: float) -> str:
    """Print a score with the digits that tell it from its neighbours."""
    return f"{score:.10g}"


def best_scores(top: float, within: str | None) -> str:
    """Name the scores that are selected by rank."""
    many = f"{top * 100:g} in 100" if top < 1 else f"{top:,.0f}"
    return f"the top {many} of the scores" + (f" for each “{within}”" if within else "")


def amount(value: float) -> str:
    """Print a difference in scores or probabilities, never rounded to nothing."""
    places = 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(places, 2)}f}"


def per_100(share: float) -> str:
    """Whole from 10 up, with a decimal below, and never rounded to none or to all."""
    return _printed(share, round)


def signed_per_100(share: float) -> str:
    return f"+{per_100(share)}" if share > 0 else per_100(share)


def in_100(share: float) -> str:
    return f"{per_100(share)} in 100"


def from_to(before: float, after: float) -> str:
    if per_100(before) == per_100(after):
        return f"stayed at {in_100(after)}"
    return f"went from {per_100(before)} to {in_100(after)}"


def range_per_100(interval: Interval) -> str:
    """Rounded outwards, so that it never claims more than the interval does."""
    return f"{lower_per_100(interval)} to {upper_per_100(interval)}"


def lower_per_100(interval: Interval) -> str:
    """The start of `range_per_100`."""
    return _printed(interval[0], math.floor)


def upper_per_100(interval: Interval) -> str:
    """The end of `range_per_100`."""
    return _printed(interval[1], math.ceil)


def gap_figure(gap: Measured) -> str:
    """Print a gap with its range, where something else gives the unit."""
    return f"{per_100(gap.value)} ({range_per_100(gap.interval)})"


def two_rates(first: float, second: float) -> tuple[str, str]:
    """Print both in 100, so that they differ by their gap as printed."""
    decimals = rate_decimals(first, second)
    return rate_per_100(first, decimals), rate_per_100(second, decimals)


def rate_decimals(first: float, second: float) -> int:
    """Return 0 if whole numbers differ by the gap as printed, and otherwise enough decimals."""
    lower, higher = sorted((first, second))
    gap = higher - lower
    if per_100((round(higher * 100) - round(lower * 100)) / 100) == per_100(gap):
        return 0
    return 1 if gap >= 0.002 else 3


def rate_per_100(rate: float, decimals: int) -> str:
    return f"{round(rate * 100, decimals) + 0.0:g}"


def bounds(interval: Interval, style: str = ".3f", scale: float = 1) -> str:
    """`style` is a format that ends in its decimals and type, such as "+.2f" or ".1%"."""
    return " to ".join(_bound(end * scale, style) for end in interval)


def percent(share: Measured) -> str:
    return f"{share.value:.1%} ({span(share.interval)})"


def span(interval: Interval) -> str:
    return f"95% interval {bounds(interval, '.1%')}"


def with_interval(share: Measured | None) -> str:
    if share is None:
        return "not measured"
    return f"{share.value:.1%} ({bounds(share.interval, '.1%')})"


def verb_of(change: Measured) -> str:
    """It names a direction only if the interval leaves out zero."""
    return "rose" if change.rose else "fell" if change.fell else "went"


def _bound(value: float, style: str) -> str:
    sign, least, kind = style[:-3], style[-2], style[-1]
    tries = (f"{value:{sign}.{places}{kind}}" for places in range(int(least), _MOST_PLACES + 1))
    return next((text for text in tries if re.search("[1-9]", text)), f"{0:{style}}")


def _printed(share: float, rounded: Callable[[float], int]) -> str:
    amount = share * 100
    for decimals in range(int(abs(amount) < 10), _MOST_DECIMALS + 1):
        shown = rounded(round(amount * 10**decimals, 6)) / 10**decimals
        if shown and not (rounded is round and abs(amount) < abs(shown) == 100):
            return f"{shown:g}"
    return f"{round(amount):g}"
