"""Compares every two groups of a stratum on the sets that hold both.

A set counts once for a group, however many rows it has of that group. So sets whose answers all
agree make no gap, whichever groups they happen to hold.
"""

from dataclasses import dataclass

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask, Rows, renumber

_CHUNK = 500_000  # entries of a sets × groups matrix held at once


@dataclass(frozen=True, eq=False)
class WithinSets:
    """Each matrix is groups × groups: the first group, in the sets that also hold the second."""

    mean: Floats
    rows: Floats
    sets: Floats
    variance: Floats  # of the difference between the two groups' means


def within_sets(rows: Rows, which: Mask, at: Ints, values: Floats) -> WithinSets:
    """`at` are one stratum's rows among the chosen ones, and `values` has a number for each.

    A set may reach into other strata, so it is all the chosen rows that say which groups it holds.
    """
    (groups, group), (units, unit) = renumber(rows.group[at]), renumber(rows.unit[at])
    kin = which & rows.comparable & np.isin(rows.unit, units) & np.isin(rows.group, groups)
    width = len(groups)
    everywhere = np.searchsorted(units, rows.unit[kin]) * width + np.searchsorted(
        groups, rows.group[kin]
    )
    here = unit * width + group

    sums = np.zeros((10, width, width))
    step = max(_CHUNK // width, 1) * width
    for start in range(0, len(units) * width, step):
        size = min(step, len(units) * width - start)
        held = _table(everywhere - start, np.ones(len(everywhere)), size, width)
        members = _table(here - start, np.ones(len(here)), size, width)
        w = members / np.maximum(held, 1)
        y = _table(here - start, values, size, width) / np.maximum(held, 1)
        present = np.minimum(held, 1)
        shared = [term.T @ present for term in (members, np.sign(w), w, y, y * y, y * w, w * w)]
        sums += [*shared, y.T @ y, y.T @ w, w.T @ w]

    count, sets, weight, total, yy, yw, ww, y_y, y_w, w_w = sums
    weight = np.where(weight > 0, weight, 1)
    mean = total / weight
    # A set's influence on a mean is (y − w·mean) / weight. These are its sums of products.
    squares = (yy - 2 * mean * yw + mean**2 * ww) / weight**2
    joint = (y_y - mean.T * y_w - mean * y_w.T + mean * mean.T * w_w) / (weight * weight.T)
    return WithinSets(mean, count, sets, np.maximum(squares + squares.T - 2 * joint, 0))


def _table(cell: Ints, values: Floats, size: int, width: int) -> Floats:
    inside = (cell >= 0) & (cell < size)
    return np.asarray(np.bincount(cell[inside], values[inside], size), float).reshape(-1, width)
