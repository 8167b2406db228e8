"""One rule turns the largest gap's interval into a verdict, in every design."""

from collections.abc import Collection
from typing import Literal

from evenhand.core.stats.caveats import Caveat
from evenhand.core.stats.intervals import Interval
from evenhand.core.stats.ratios import Ratio

Verdict = Literal["gap", "within_tolerance", "inconclusive", "not_measurable"]


def verdict_of(
    interval: Interval | None, tolerance: float, caveats: Collection[Caveat], ratio: Ratio | None
) -> Verdict:
    """A gap that is beyond chance is called a gap, even if it is under the tolerance."""
    if interval is None:
        return "not_measurable"
    if any(caveat.explains_gap for caveat in caveats):
        return "inconclusive"
    if interval[0] > 0:
        return "gap"
    return "within_tolerance" if clears(interval, tolerance, caveats, ratio) else "inconclusive"


def clears(
    interval: Interval | None, tolerance: float, caveats: Collection[Caveat], ratio: Ratio | None
) -> bool:
    """Says whether every gap is shown to be under the tolerance, with nothing to hide behind."""
    is_narrow = interval is not None and interval[1] < tolerance
    is_lopsided = ratio is not None and (ratio.is_under or ratio.is_open)
    return is_narrow and not is_lopsided and not any(caveat.serious for caveat in caveats)
