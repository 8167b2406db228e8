"""An interval in print. Readers ask whether it includes zero, so rounding must not change that."""

import re

from evenhand.core.stats.intervals import Interval, Measured

_MOST_DECIMALS = 6  # beyond this, a bound differs from zero by rounding error alone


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
    tries = (f"{value:{sign}.{places}{kind}}" for places in range(int(least), _MOST_DECIMALS + 1))
    return next((text for text in tries if re.search("[1-9]", text)), f"{0:{style}}")
