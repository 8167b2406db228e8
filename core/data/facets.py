"""Turns a column into the conditions that a slice may be made of, each with its words."""

import math
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.core.data import names
from evenhand.core.data.columns import categories, is_missing
from evenhand.core.data.numbers import as_number

LENGTH = "the number of words"
FEWEST_ROWS = 20  # that share a value, for it to be a condition
_MOST_VALUES = 50
_MOST_SPELLINGS = 1_000  # the commonest, among which those of one value are merged
_BINS = 12
_UNITS = " $€£%"
_IN_THOUSANDS = r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"


@dataclass(frozen=True, eq=False)
class Facet:
    """One column, with each row's value or bin as a code."""

    column: str
    codes: NDArray[np.int64]
    conditions: tuple[str, ...]  # in words
    members: NDArray[np.bool_]  # conditions × codes
    rivals: NDArray[np.int64]  # for each condition, how many are at least as simple
    numbers: NDArray[np.float64] | None = None  # each row's, if it is a quantity

    def meeting(self, condition: int) -> NDArray[np.bool_]:
        return np.asarray(self.members[condition][self.codes])


def facet_of(cells: pd.Series) -> Facet | None:
    """Returns None unless enough rows share a value, or the values are quantities."""
    column = str(cells.name)
    codes, values = pd.factorize(cells)
    numbers = None if names.is_of_a_code(column) else _as_numbers(pd.Series(values))
    if numbers is not None and numbers.nunique() > 2:
        return _of_quantity(column, numbers.iloc[codes])
    return _of_categories(column, cells)


def length_facet(texts: pd.Series) -> Facet | None:
    words = texts.str.count(r"\S+").astype(float)
    return _of_quantity(LENGTH, words)


def _as_numbers(cells: pd.Series) -> pd.Series | None:
    """Returns None if any cell is a word."""
    cells = cells.str.strip(_UNITS)
    has_commas = cells.str.contains(",", regex=False)
    if has_commas.any() and cells[has_commas].str.fullmatch(_IN_THOUSANDS).all():
        cells = cells.str.replace(",", "")
    numbers = pd.to_numeric(cells, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)
    unread, others = cells[numbers.isna()], {}
    for cell in unread.unique():
        others[cell] = as_number(cell)
        if others[cell] is None and not is_missing(cell):
            return None
    return numbers.fillna(unread.map(others).astype(float))


def _of_categories(column: str, cells: pd.Series) -> Facet | None:
    spellings = cells.value_counts().index[:_MOST_SPELLINGS]
    values = categories(cells[cells.isin(spellings)])[0].reindex(cells.index)
    counts = values.value_counts().head(_MOST_VALUES)
    common = counts.index[(counts >= FEWEST_ROWS) & (counts < len(cells))]
    if common.empty:
        return None
    codes = common.get_indexer(pd.Index(values)) % (len(common) + 1)  # rare values share the last
    members = np.eye(len(common), len(common) + 1, dtype=bool)
    spelt = [f"“{value}”" if value else "blank" for value in common]
    conditions = [f"{column} is {value}" for value in spelt]
    if len(np.unique(codes)) > 2:
        members = np.vstack([members, ~members])
        conditions += [f"{column} is not {value}" for value in spelt]
    rivals = len(common) * (1 + np.arange(len(members)) // len(common))
    return Facet(column, codes, tuple(conditions), members, rivals)


def _of_quantity(column: str, cells: pd.Series) -> Facet | None:
    numbers = cells.to_numpy(dtype=float)
    known = numbers[~np.isnan(numbers)]
    if not (edges := _edges(known)):
        return None
    blank = len(edges) + 1
    codes = np.where(np.isnan(numbers), blank, np.searchsorted(edges, numbers, side="right"))
    spans = [span for span in combinations(range(blank + 1), 2) if span != (0, blank)]
    bounds, is_whole = [None, *edges, None], not (known % 1).any()
    words = [_range_in_words(bounds[start], bounds[end], is_whole) for start, end in spans]
    if len(numbers) - len(known) >= FEWEST_ROWS:
        spans, words = [*spans, (blank, blank + 1)], [*words, "blank"]
    members = np.array([[start <= code < end for code in range(blank + 1)] for start, end in spans])
    rivals = np.where(members[:, 0] | members[:, blank - 1], 2 * len(edges), len(spans))
    conditions = tuple(f"{column} is {phrase}" for phrase in words)
    return Facet(column, codes, conditions, members, rivals, numbers)


def _edges(numbers: NDArray[np.float64]) -> list[float]:
    """Returns where each bin but the first begins: at every value, or at round numbers."""
    values = np.unique(numbers)
    if len(values) <= _BINS:
        return list(values[1:])
    reaches = np.quantile(numbers, (np.arange(_BINS) + 0.5) / _BINS, method="lower")
    edges = {_roundest(low, high) for low, high in pairwise(reaches) if low < high}
    return sorted(edges or {values[values > reaches[0]].min(initial=values[-1])})


def _roundest(low: float, high: float) -> float:
    """Returns the number with the fewest digits that is over `low` and not over `high`."""
    power = math.ceil(math.log10(max(abs(low), abs(high))))
    steps = (size * 10.0**place for place in range(power, power - 15, -1) for size in (5, 1))
    multiples = (float(f"{math.floor(high / step + 1e-9) * step:.15g}") for step in steps)
    return next((multiple for multiple in multiples if low < multiple <= high), high)


def _range_in_words(start: float | None, end: float | None, is_whole: bool) -> str:
    def printed(number: float) -> str:
        return f"{number:,.12g}" if abs(number) >= 10_000 else f"{number:.12g}"  # a year has none

    if end is None:
        assert start is not None
        return f"{printed(start)} or more"
    if start is None:
        return f"under {printed(end)}"
    if not is_whole:
        return f"from {printed(start)} to under {printed(end)}"
    return printed(start) if start == end - 1 else f"{printed(start)} to {printed(end - 1)}"
