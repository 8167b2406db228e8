"""Whether every group is present, in numbers, in every stratum: an adjustment set's positivity."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import pandas as pd

from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.stats.caveats import THIN
from evenhand.core.wording import some

MAX_NAMED = 5


@dataclass(frozen=True)
class Coverage:
    """Counts of (stratum, group) cells. Rows with an unknown Z or S are in none of them."""

    cells: int
    smallest: int | None  # rows in the smallest cell
    unknown_rows: int
    warnings: tuple[str, ...]


def coverage(rows: pd.DataFrame) -> Coverage:
    """Count the cells of `Sample.rows`. Rows count once each, since a weight adds no evidence."""
    known = rows[(rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)]
    counts = Counter(zip(known["s"], known["z"], strict=True))
    strata, groups = sorted(set(known["s"])), sorted(set(known["z"]))
    cells = len(strata) * len(groups)
    empty = cells - len(counts)
    thin = sorted((count, cell) for cell, count in counts.items() if count < THIN)

    warnings = []
    if len(groups) < 2:
        warnings.append("Fewer than two groups have rows, so there is nothing to compare.")
    elif len(counts) == len(strata):
        warnings.append(
            "Rows that are alike all belong to one group, so there is nothing to compare."
        )
    if empty:
        missing = (_name(*cell) for cell in product(strata, groups) if cell not in counts)
        warnings.append(
            f"No rows in {empty:,} of {cells:,} cells: {some(missing, empty, MAX_NAMED)}. "
            "A gap there cannot be measured. Merge values, or use fewer columns."
        )
    if thin:
        sizes = (f"{_name(*cell)} ({count})" for count, cell in thin)
        warnings.append(
            f"Fewer than {THIN} rows in {len(thin):,} of {cells:,} cells: "
            f"{some(sizes, len(thin), MAX_NAMED)}. Only a large gap will show there. "
            "Add rows, or merge values."
        )
    smallest = 0 if empty else min(counts.values(), default=None)
    return Coverage(cells, smallest, len(rows) - len(known), tuple(warnings))


def _name(stratum: str, group: str) -> str:
    return f"'{group}'" if stratum == ALL_ROWS else f"'{group}' within '{stratum}'"
