"""Parses ranges of numbers as a user writes them, and names them for a report."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from evenhand.core.data import limits
from evenhand.core.data.numbers import NUMBER, SIGNS, as_number, to_float
from evenhand.core.errors import InputError
from evenhand.core.wording import quoted

_ONE_SIDED = re.compile(rf"(<=|>=|<|>)({NUMBER})")
_RANGE = re.compile(rf"({NUMBER})(?:(?:-|–|to)({NUMBER}))?")


@dataclass(frozen=True)
class Bin:
    """A bin runs from `low` to `high`, and includes both."""

    name: str
    low: float
    high: float


def parse_bins(written: Iterable[str], column: str) -> list[Bin]:
    """Returns the bins from low to high."""
    texts = [text for typed in written for text in _split(typed)]
    limits.BINS.check(len(texts), quoted(column))
    bins = sorted(((text, _parse(text, column)) for text in texts), key=lambda pair: pair[1].low)
    for (text, span), (other_text, other) in pairwise(bins):
        if other.low <= span.high:
            raise InputError(
                f"The bins {quoted(text)} and {quoted(other_text)} of {quoted(column)} overlap. "
                "A range includes both of its ends."
            )
    return [span for _, span in bins]


def name_of_bin(number: float, bins: Sequence[Bin]) -> str | None:
    """Names the bin that holds the number. The bins must be in order."""
    place = bisect_right(bins, number, key=lambda span: span.low) - 1
    return bins[place].name if place >= 0 and number <= bins[place].high else None


def _split(typed: str) -> list[str]:
    """Commas part bins only if no bare number is left, as "<1,500" would leave 500."""
    texts = []
    for text in filter(str.strip, typed.split(";")):
        parts = list(filter(str.strip, text.split(",")))
        texts += parts if parts and all(as_number(part) is None for part in parts) else [text]
    return texts or [typed]


def _parse(written: str, column: str) -> Bin:
    text = "".join(written.split()).translate(SIGNS)
    if one_sided := _ONE_SIDED.fullmatch(f">={text[:-1]}" if text.endswith("+") else text):
        sign, edge = one_sided.groups()
        number = to_float(edge)
        return {
            "<=": Bin(f"{edge} and under", -math.inf, number),
            "<": Bin(f"under {edge}", -math.inf, math.nextafter(number, -math.inf)),
            ">=": Bin(f"{edge} and over", number, math.inf),
            ">": Bin(f"over {edge}", math.nextafter(number, math.inf), math.inf),
        }[sign]
    if span := _RANGE.fullmatch(text):
        low, high = span[1], span[2] or span[1]
        if to_float(low) <= to_float(high):
            return Bin(low if low == high else f"{low} to {high}", to_float(low), to_float(high))
    raise InputError(
        f"{quoted(written)} is not a bin for {quoted(column)}. "
        'Write bins like "<=30", "31-59" (low to high) or ">=60", with semicolons '
        "between them: a comma may be read as a decimal point."
    )
