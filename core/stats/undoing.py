"""Finds the texts in which a model's variants differ in more than the group.

Each variant is obfuscated again. With the group gone, the answers should be alike.
"""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.records import UNDONE
from evenhand.core.stats.controls import Doubt


@dataclass(frozen=True, kw_only=True)
class Altered(Doubt):
    """Is damage that shows in the undone variants, whichever group a text began with."""


def altered(versions: pd.DataFrame, tolerance: float) -> Altered:
    """Its `rows` could explain their own variants' answers. Its `size` is the share that matter.

    Among scores, that is a difference of half the variants' own, and one of the tolerance times
    the scores' standard deviation. In a gap "no answer" is an answer, and so it is here.
    """
    is_undone = versions["z"].str.startswith(UNDONE)
    undone = versions[is_undone]
    groups = undone["z"].str.removeprefix(UNDONE).unique()
    variants = versions[versions["z"].isin(groups)]
    is_scored = (versions["label"] == "").all()
    given = undone["score"].isna() if is_scored else undone["label"]
    explains = matters = given.groupby(undone["pair"]).nunique() > 1
    if is_scored:
        apart = _spread(undone)
        explains = explains | ((apart > 0) & (2 * apart >= _spread(variants)[apart.index]))
        matters = matters | (explains & (apart > tolerance * variants["score"].std()))
    rows = tuple(sorted(map(int, explains.index[explains])))
    share = float(matters.sum() / max(len(matters), 1))
    return Altered("damage", len(rows), len(explains), size=share, rows=rows)


def _spread(versions: pd.DataFrame) -> pd.Series:
    scores = versions.groupby("pair")["score"]
    return scores.max() - scores.min()
