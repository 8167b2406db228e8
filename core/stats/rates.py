"""Lays out one method's counts as long tables. What was not measured has no row."""

import numpy as np
import pandas as pd

from evenhand.core.stats.encoding import Counts, Ints, Mask, Rows, tally
from evenhand.core.stats.intervals import critical, wilson
from evenhand.core.stats.people import effective_rows


def rate_table(rows: Rows, answers: Ints, stands_out: Mask | None = None) -> pd.DataFrame:
    """Gives each label's rate in each cell. The design adds the intervals that hold for it."""
    counts = tally(rows, answers)
    answered = counts.answered
    s, g, y = np.nonzero(np.broadcast_to(answered[..., None], counts.predicted.shape))
    return pd.DataFrame(
        {
            "stratum": _named(rows.strata, s),
            "group": _named(rows.groups, g),
            "label": _named(rows.labels, y),
            "count": counts.predicted[s, g, y],
            "answered": answered[s, g],
            "rate": counts.predicted[s, g, y] / answered[s, g],
        }
        | ({} if stands_out is None else {"stands_out": stands_out[s, g, y]})
    )


def with_wilson(rates: pd.DataFrame, rows: Rows, answers: Ints) -> pd.DataFrame:
    worth = rates["answered"].to_numpy(float)
    if rows.clustered:
        at, labels = np.flatnonzero(answers >= 0), np.arange(len(rows.labels))
        cells = pd.Series(at).groupby([rows.stratum[at], rows.group[at]]).indices.items()
        members = (at[within] for _, within in sorted(cells))
        worth = np.ravel(
            [effective_rows(rows.unit[c], answers[c, None] == labels, critical()) for c in members]
        )
    low, high = wilson(rates["rate"], worth, critical())
    return rates.assign(low=low, high=high)


def failure_table(rows: Rows, counts: Counts) -> pd.DataFrame:
    failed, run = counts.failed.sum(axis=0), (counts.failed + counts.answered).sum(axis=0)
    g = np.flatnonzero(run)
    return pd.DataFrame({"group": _named(rows.groups, g), "failed": failed[g], "run": run[g]})


def selection_table(rows: Rows, answers: Ints) -> pd.DataFrame:
    """Gives the weighted P(Ŷ=y | Z=z) across strata."""
    done = answers >= 0
    weights = np.zeros((len(rows.groups), len(rows.labels)))
    np.add.at(weights, (rows.group[done], answers[done]), rows.weight[done])
    answered = np.bincount(rows.group[done], minlength=len(rows.groups))
    totals = weights.sum(axis=1, keepdims=True)
    rate = weights / np.where(totals > 0, totals, 1)
    g, y = np.nonzero(np.broadcast_to(answered[:, None], rate.shape))
    return pd.DataFrame(
        {
            "group": _named(rows.groups, g),
            "label": _named(rows.labels, y),
            "answered": answered[g],
            "rate": rate[g, y],
        }
    )


def _named(names: tuple[str, ...], codes: Ints) -> pd.Index:
    return pd.Index(names, dtype="str").take(codes)
