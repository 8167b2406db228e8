"""Tells scores from classes, and reads them."""

import math
from collections.abc import Collection

import pandas as pd

from evenhand.core.data.columns import spelling_key
from evenhand.core.data.numbers import as_number
from evenhand.core.spec import OutputSpec


def as_scores(answers: pd.Series, labels: Collection[str], output: OutputSpec) -> pd.Series | None:
    """Returns the answers as numbers, with NaN for any that is none. None if they are classes.

    Unless `output` says which they are, they are scores if some have fractions and are no label.
    """
    if output.kind == "label" and not output.cuts:
        return None
    codes, values = pd.factorize(answers)
    written = pd.Series(values.tolist(), dtype=object)
    numbers = pd.Series([_number(value) for value in written], dtype=float)
    if numbers.isna().any() and any(
        "," in text and "." not in text for text in written[numbers.notna()]
    ):
        # Beside "0,5" the comma of "1,234" is a decimal mark too.
        numbers = numbers.fillna(written.str.replace(",", ".").map(_number).astype(float))
    scores = pd.Series(numbers.to_numpy()[codes], answers.index)
    if output.kind == "score":
        return scores if scores.notna().any() else None
    if 2 * scores.count() <= (answers != "").sum():
        return None
    known = set(map(spelling_key, labels))
    has_fractions = any(spelling_key(value) not in known for value in written[numbers % 1 > 0])
    return scores if has_fractions or output.cuts else None


def _number(value: str) -> float | None:
    try:  # the usual case, and much the quicker
        return number if math.isfinite(number := float(value)) and "_" not in value else None
    except ValueError:
        return as_number(value.removesuffix("%"))
