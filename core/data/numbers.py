"""Reads numbers as people write them, with a decimal comma or in groups of three digits."""

import math
import re

# What programs and people put where a number is missing. Among words, most could be real values.
NO_NUMBER = frozenset(
    ("?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing", "-", "--", ".")
)
# "34,5" and "0,125" can only be decimals. "1,234" has two readings, so it is no number.
_DECIMAL_COMMA = r"(?![1-9]\d{0,2},\d{3}(?![\deE]))\d+,\d+"
NUMBER = rf"[-+]?(?:{_DECIMAL_COMMA}|\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")  # 1,234.5
SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-", "\uff0e": ".", "\u00a0": " "})


def as_number(value: str) -> float | None:
    value = value.strip().translate(SIGNS)
    if grouped := _GROUPED.fullmatch(value):
        return as_number(value.replace(grouped[1], ""))
    if not re.fullmatch(NUMBER, value):
        return None
    return number if math.isfinite(number := to_float(value)) else None


def to_float(number: str) -> float:
    """Reads a text that matches `NUMBER`."""
    return float(number.replace(",", "."))
