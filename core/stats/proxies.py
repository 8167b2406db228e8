"""Finds words that go with both a group and an answer, within the strata."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.leftover import FEWEST_TEXTS, differences

MOST_LEADS = 10
_MOST_WORDS = 2000  # the commonest are looked at
_WORTH_A_LOOK = 1.5  # as a z, with the group and with the answer


def leads(rows: pd.DataFrame) -> dict[str, bool]:
    """Returns the likeliest words first, each with whether it goes with the higher group.

    `rows` are independent, and have `words`, `s`, `is_higher` and `hit` (1 for the gap's answer).
    """
    counts = Counter(word for words in rows["words"] for word in words)
    common = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_WORDS]
    common = [word for word in common if FEWEST_TEXTS <= counts[word] < len(rows)]
    with_group, with_answer = (association(rows, common, side) for side in ("is_higher", "hit"))
    strength = with_group * with_answer  # negative if the word works against the gap
    is_lead = (strength > 0) & (np.minimum(abs(with_group), abs(with_answer)) > _WORTH_A_LOOK)
    order = [at for at in np.argsort(-strength, kind="stable") if is_lead[at]]
    return {common[at]: bool(with_group[at] > 0) for at in order[:MOST_LEADS]}


def association(rows: pd.DataFrame, words: Sequence[str], column: str) -> Floats:
    """Gives each word's z for being commoner where this column is true."""
    place = {word: at for at, word in enumerate(words)}
    has = np.zeros((len(rows), len(words)))
    for line, text in zip(has, rows["words"], strict=True):
        line[[place[word] for word in text if word in place]] = 1
    sides = ["yes" if value else "no" for value in rows[column]]
    apart = differences(has, sides, rows["s"].tolist())
    if apart is None or "yes" not in apart.groups:
        return np.zeros(len(words))
    return np.asarray(apart.z[apart.groups.index("yes")])
