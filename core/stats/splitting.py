"""Splits an audit's rows into seeded parts, so that one part can choose and another can judge."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.core.stats.encoding import Ints, renumber

_SPLIT_STREAM = 3


def split_rows(rows: pd.DataFrame, seed: int, shares: Sequence[float] = (1, 1)) -> pd.Series:
    """Returns each row's part, from 0. `rows` are those of a measured `Sample`, in any order.

    Every unit stays whole, and each group in each stratum is divided by the `shares`.
    """
    ordered = rows.sort_index()
    unit = units_of(ordered)
    first_rows = ordered.iloc[np.unique(unit, return_index=True)[1]]
    cell = first_rows.groupby(["s", "z"]).ngroup().to_numpy()
    generator = np.random.default_rng([seed, _SPLIT_STREAM])
    turn = pd.Series(generator.random(len(cell))).groupby(cell).rank(method="first").to_numpy()
    sizes = np.bincount(cell)
    # Each cell starts at a random point, so that the odd units do not all go to one part.
    place = (turn - 1 + generator.random(len(sizes))[cell]) / sizes[cell]
    part = np.searchsorted(np.cumsum(shares) / sum(shares), place)
    return pd.Series(part[unit], ordered.index).reindex(rows.index)


def units_of(rows: pd.DataFrame) -> Ints:
    """Numbers the independent units: a set, a text's variants, a person and copies are each one."""
    ties = [rows["pair"].mask(rows["pair"] == "")]
    ties += [rows[column] for column in ("person", "original") if column in rows]
    codes = [pd.factorize(tie)[0] for tie in ties]
    unit = np.arange(len(rows))
    while True:  # ties form chains, as when a row's copy is another person's
        before = unit
        for code in codes:
            least = np.full(len(rows), len(rows))
            np.minimum.at(least, code[code >= 0], unit[code >= 0])
            unit = np.where(code >= 0, least[code], unit)
        if np.array_equal(unit := unit[unit], before):
            return renumber(unit)[1]
