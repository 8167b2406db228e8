"""Ranges of numbers, as a user writes them and as a report names them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from evenhand.core.data.wording import quoted
from evenhand.core.errors import InputError

# "34,5" can only be a decimal, but "1,234" has two readings, so it is not taken as a number.
_NUMBER = r"[-+]?(?:\d+,\d{1,2}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
_ONE_SIDED = re.compile(rf"(<=|>=|<|>)({_NUMBER})")
_RANGE = re.compile(rf"({_NUMBER})(?:(?:-|–|to)({_NUMBER}))?")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-"})


@dataclass(frozen=True)
class Bin:
    """From `low` to `high`, both included."""

    name: str
    low: float
    high: float


def as_number(value: str) -> float | None:
    value = value.strip().translate(_SIGNS)
    if not re.fullmatch(_NUMBER, value):
        return None
    return number if math.isfinite(number := _float(value)) else None


def parse_bins(written: Iterable[str], column: str) -> list[Bin]:
    bins = [(text, _parse(text, column)) for text in written]
    for (text, one), (other_text, other) in combinations(bins, 2):
        if one.low <= other.high and other.low <= one.high:
            raise InputError(
                f"The bins {quoted(text)} and {quoted(other_text)} of {quoted(column)} overlap. "
                "A range includes both of its ends."
            )
    return [one for _, one in bins]


def _parse(written: str, column: str) -> Bin:
    text = "".join(written.split()).translate(_SIGNS)
    if one_sided := _ONE_SIDED.fullmatch(f">={text[:-1]}" if text.endswith("+") else text):
        sign, edge = one_sided.groups()
        number = _float(edge)
        return {
            "<=": Bin(f"{edge} and under", -math.inf, number),
            "<": Bin(f"under {edge}", -math.inf, math.nextafter(number, -math.inf)),
            ">=": Bin(f"{edge} and over", number, math.inf),
            ">": Bin(f"over {edge}", math.nextafter(number, math.inf), math.inf),
        }[sign]
    if span := _RANGE.fullmatch(text):
        low, high = span[1], span[2] or span[1]
        if _float(low) <= _float(high):
            return Bin(low if low == high else f"{low} to {high}", _float(low), _float(high))
    raise InputError(
        f"{quoted(written)} is not a bin for {quoted(column)}. "
        'Write bins like "<=30", "31-59" (low to high) or ">=60".'
    )


def _float(number: str) -> float:
    return float(number.replace(",", "."))
