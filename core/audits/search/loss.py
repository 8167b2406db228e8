"""Measure the accuracy that a candidate loses against the baseline, with or without right answers.

`rows` are compared rows, and answers are a method's outcome, as `Results.outcomes` holds them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.report.results import Results
from evenhand.core.stats.intervals import Measured, weighted_change, weighted_rate
from evenhand.core.stats.splitting import units_of

_SHARES_ABOVE = (0.1, 0.25, 0.5, 0.75, 0.9)  # scores with no threshold are cut to leave so many


@dataclass(frozen=True)
class Loss:
    share: Measured
    changed: float  # the share of answers
    accuracy_before: float | None = None
    accuracy_after: float | None = None


def loss_of(results: Results, rows: pd.DataFrame, answers: pd.DataFrame) -> Loss:
    """A row that gets no answer counts as wrong. Scores are judged at their worst cut-off."""
    truth = _truth(results, rows)
    losses = (
        _by_truth(rows, truth, before, after)
        if len(truth)
        else _by_needless_changes(rows, before, after, results.findings.paired)
        for before, after in _decisions(results, rows, answers, splits_ties=not truth.empty)
    )
    return max(losses, key=lambda loss: loss.share.value)


def _truth(results: Results, rows: pd.DataFrame) -> pd.Series:
    """Return the true labels that answers can be held to, named as `_decisions` names answers."""
    reading, labels = results.findings.reading, results.sample.rows["label"]
    truth = labels[labels.index.isin(rows.index) & (labels != "")]
    if reading.graded and reading.positive and (labels == reading.positive).any():
        return truth.eq(reading.positive).astype(str)
    return truth.head(0) if results.findings.first.accuracy is None else truth


def _decisions(
    results: Results, rows: pd.DataFrame, answers: pd.DataFrame, splits_ties: bool
) -> Iterator[tuple[pd.Series, pd.Series]]:
    """Yield the baseline's answers beside the candidate's. Scores yield a pair at each cut-off."""
    before, after = results.outcomes[results.first_method].loc[rows.index], answers.loc[rows.index]
    if not results.findings.reading.graded:
        yield before["label"], after["label"]
        return
    old, new = before["score"], after["score"]
    if splits_ties:  # by lot, since accuracy is comparable only where as many are selected
        old, new = (
            scores.sample(frac=1, random_state=0).rank(method="first").loc[rows.index]
            for scores in (old, new)
        )
    for share in _SHARES_ABOVE:
        was = _cut(old, share)
        yield was, _cut(new, float((was == "True").mean()))


def _cut(scores: pd.Series, share: float) -> pd.Series:
    """Say whether each score is among the highest, as near to this share as ties allow."""
    at_or_above = scores.rank(method="max", ascending=False, pct=True)
    possible = np.append(at_or_above.dropna().unique(), 0.0)
    nearest = possible[np.abs(possible - share).argmin()]
    return at_or_above.le(nearest).astype(str).mask(scores.isna(), "")


def _by_truth(rows: pd.DataFrame, truth: pd.Series, before: pd.Series, after: pd.Series) -> Loss:
    changed = float(np.average(before != after, weights=rows["weight"]))
    rows = rows.loc[truth.index]
    weight = rows["weight"].to_numpy()
    was, now = (np.asarray(given[truth.index] == truth, float) for given in (before, after))
    accuracies = (float(np.average(is_right, weights=weight)) for is_right in (was, now))
    return Loss(weighted_change(was - now, weight, units_of(rows)), changed, *accuracies)


def _by_needless_changes(
    rows: pd.DataFrame, before: pd.Series, after: pd.Series, is_paired: bool
) -> Loss:
    """Count the answers that changed, less those that closing the gap calls for.

    Those move a group's rates, on balance, no further than another group's in its stratum or set.
    Changes that cancel within a group close nothing, so a lottery cannot pass for a correction.
    """
    weight = rows["weight"]
    cells = [rows["pair" if is_paired else "s"].rename("stratum"), rows["z"]]
    sizes, given = weight.groupby(cells).sum(), pd.concat([before, after]).unique()

    def rates(answers: pd.Series) -> pd.DataFrame:
        counts = weight.groupby([*cells, answers]).sum().unstack(fill_value=0)
        return counts.reindex(columns=given, fill_value=0).div(sizes, axis=0)

    was = rates(before)
    lowest, highest = (was.groupby(level="stratum").transform(end) for end in ("min", "max"))
    moved = rates(after).clip(lowest, highest) - was
    rose, fell = moved.clip(lower=0).sum(axis=1), -moved.clip(upper=0).sum(axis=1)
    needed = float(np.average(np.minimum(rose, fell), weights=sizes))
    changed = weighted_rate((before != after).to_numpy(bool), weight.to_numpy(), units_of(rows))
    value, low, high = (max(share - needed, 0.0) for share in (changed.value, *changed.interval))
    return Loss(Measured(value, (low, high)), changed.value)
