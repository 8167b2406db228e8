"""Says, before any call, what a planned sample can show, and how many rows a verdict takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from statistics import NormalDist

import numpy as np

from evenhand.core.records import UNKNOWN
from evenhand.core.stats.encoding import check_size, comparisons
from evenhand.core.stats.intervals import critical

POWER = 0.8
_WORST_VARIANCE = 0.5  # of a gap between two single rows, when both rates are one half


@dataclass(frozen=True)
class Power:
    """Assumes rates near one half and independent rows. Rarer answers and pairs need fewer rows."""

    detectable_gap: float | None  # found about 4 times in 5 in any two cells, if any gap would be
    smallest_cell: int
    rows_per_cell: int  # enough for a verdict either way at the tolerance
    rows_needed: int  # that many in every cell


def power(cells: Mapping[tuple[str, str], int], labels: int, tolerance: float) -> Power | None:
    """Takes the planned rows of each (stratum, group), as `groupby(["s", "z"]).size()` gives.

    None if no stratum has two groups. Raises `InputError` if the audit would be too large to
    measure, so that this is known before any call is made.
    """
    check_size(len({s for s, _ in cells}), len({z for _, z in cells}), labels)
    strata: dict[str, list[int]] = {}
    for (stratum, group), rows in cells.items():
        if rows and UNKNOWN not in (stratum, group):
            strata.setdefault(stratum, []).append(int(rows))
    compared = [sorted(sizes) for sizes in strata.values() if len(sizes) > 1]
    if not compared:
        return None
    z = critical(sum(comparisons(len(sizes), labels) for sizes in compared))
    # Rates of (1 ± d)/2 give a standard error of √(1 − d²) times that under no gap.
    error = max((1 / sizes[0] + 1 / sizes[1]) / 4 for sizes in compared) ** 0.5
    gaps = np.linspace(0, 1, 1001)[1:-1]
    detected = gaps >= error * (z + NormalDist().inv_cdf(POWER) * np.sqrt(1 - gaps**2))
    per_cell = rows_per_cell(_WORST_VARIANCE, z, tolerance)
    return Power(
        detectable_gap=float(gaps[detected][0]) if detected.any() else None,
        smallest_cell=min(sizes[0] for sizes in compared),
        rows_per_cell=per_cell,
        rows_needed=per_cell * sum(map(len, compared)),
    )


def rows_per_cell(variance: float, z: float, tolerance: float, upper_z: float | None = None) -> int:
    """Counts the rows that make a gap's interval narrower than the tolerance.

    Such an interval cannot hold both zero and the tolerance, so the verdict is decided. `z` is
    that of its lower bound, since the upper one shares its risk with no other.
    """
    width = z + (upper_z or critical())
    return ceil(max(variance * (width / tolerance) ** 2, width**2 / 2 / tolerance))


def rounded_up(rows: float) -> int:
    """Rounds a number of rows up to two significant figures."""
    step: int = 10 ** max(len(str(ceil(rows))) - 2, 0)
    return ceil(rows / step) * step
