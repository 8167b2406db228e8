"""Measures the gap between the file's real groups, on a swap test's texts.

The texts differ from group to group, so each group's mean gets an interval of its own, and the
gap lies between them. Like the swap's, these hold at every look.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.records import UNKNOWN
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.reading import SCORE
from evenhand.core.stats.sequential import mean_bounds
from evenhand.core.stats.version_table import VersionTable

WRITTEN = "as written"  # the version of a text that no editor touched
_RANKS = np.linspace(0.1, 0.9, 9)  # of the cut-offs at which scores are compared


@dataclass(frozen=True)
class Observed:
    gap: Gap
    evened: float  # the same gap, once each text's answer is the mean over its variants


def observed_gap(table: VersionTable, real: pd.Series, alpha: float) -> Observed | None:
    """Finds the largest. The table's last group is `WRITTEN`, and `real` has each text's group."""
    values = table.judged
    group = real.reindex(table.texts, fill_value=UNKNOWN).to_numpy()
    usable = table.answered.all(axis=0) & (group != UNKNOWN)
    names = sorted(set(group[usable]))
    if values is None or len(names) < 2:
        return None
    member = np.array([usable & (group == name) for name in names])
    compared, cutoffs = values.compared, None
    if table.labels is None and table.scores is not None:
        cutoffs = np.unique(np.quantile(table.scores[:, usable], _RANKS, method="nearest"))
        compared = (table.scores >= cutoffs[:, None, None]).astype(float)
    written = np.where(member, compared[:, -1:], np.nan)
    means = np.nanmean(written, axis=-1)
    y = int(np.ptp(means, axis=1).argmax())
    b, a = np.argsort(means[y], kind="stable")[[0, -1]]
    low, high = mean_bounds(written[y, [a, b]], alpha / means.size)
    gap = means[y, a] - means[y, b]
    evened = compared[y, :-1].mean(axis=0)
    largest = Gap(
        label=values.answers[y] if table.labels else SCORE,
        higher=names[a],
        lower=names[b],
        higher_rate=float(means[y, a]),
        lower_rate=float(means[y, b]),
        higher_rows=int(member[a].sum()),
        lower_rows=int(member[b].sum()),
        size=float(gap),
        interval=(float(min(low[0] - high[1], gap)), float(max(high[0] - low[1], gap))),
        cutoff=None if cutoffs is None else float(cutoffs[y]),
    )
    return Observed(largest, float(evened[member[a]].mean() - evened[member[b]].mean()))
