"""Finds words that go with both a group and an answer, within the strata."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.leftover import common_words, differences, presence

MOST_LEADS = 10
_WORTH_A_LOOK = 1.5  # as a z, with the group and with the answer


def leads(rows: pd.DataFrame) -> dict[str, bool]:
    """Returns the likeliest words first, each with whether it goes with the higher group.

    `rows` are independent, and have `words`, `s`, `is_higher` and `hit` (1 for the gap's answer).
    """
    common = common_words(rows["words"].tolist())
    with_group, with_answer = (association(rows, common, side) for side in ("is_higher", "hit"))
    strength = with_group * with_answer  # negative if the word works against the gap
    is_lead = (strength > 0) & (np.minimum(abs(with_group), abs(with_answer)) > _WORTH_A_LOOK)
    order = [at for at in np.argsort(-strength, kind="stable") if is_lead[at]]
    return {common[at]: bool(with_group[at] > 0) for at in order[:MOST_LEADS]}


def association(rows: pd.DataFrame, words: Sequence[str], column: str) -> Floats:
    """Gives each word's z for being commoner where this column is true."""
    has = presence(rows["words"].tolist(), words)
    sides = ["yes" if value else "no" for value in rows[column]]
    apart = differences(has, sides, rows["s"].tolist())
    if apart is None or "yes" not in apart.groups:
        return np.zeros(len(words))
    return np.asarray(apart.z[apart.groups.index("yes")])
