"""What became of each row: its answers as measured, and a table to filter and step through."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from evenhand.core.records import Prediction
from evenhand.core.report.results import Results

CHANGED = ("fixed", "broken", "changed")
OUTCOMES = (*CHANGED, "unchanged", "failed")


def as_measured(made: Prediction, label: str, failure: str, score: float) -> Prediction:
    """With the outcome that the findings rest on: a threshold makes a label of a stored score."""
    given = None if pd.isna(score) else score
    return replace(made, label=label or None, failure=failure or None, score=given)


def row_as_measured(
    results: Results, row: int, predictions: Mapping[str, Prediction]
) -> dict[str, Prediction]:
    read = dict(predictions)
    for method, outcomes in results.outcomes.items():
        if method in read and row in outcomes.index:
            own = outcomes.loc[row].to_dict()
            read[method] = as_measured(read[method], own["label"], own["failure"], own["score"])
    return read


@lru_cache(maxsize=8)
def row_table(results: Results, method: str) -> pd.DataFrame:
    """The rows run so far, with `answer`, `baseline`, `outcome` and the set of their `flags`.

    `outcome` is against the baseline. "changed" is neither fixed nor broken: the row has no
    label, or both answers are wrong. It is "" where the baseline has no answer to compare.
    """
    own = results.outcomes[method]
    rows = results.sample.rows[results.sample.rows.index.isin(own.index)]
    own = own.loc[rows.index]
    baseline = pd.Series("", rows.index)
    if results.findings.baseline:
        answers = results.answers(results.findings.baseline)
        baseline = answers.reindex(rows.index, fill_value="")
    answer = results.answers(method).loc[rows.index]
    has_labels = not results.findings.reading.graded
    outcome = pd.Series("changed", rows.index).case_when(
        [
            (answer == "", "failed"),
            (baseline == "", ""),
            (answer == baseline, "unchanged"),
            ((answer == rows["label"]) & has_labels, "fixed"),
            ((baseline == rows["label"]) & has_labels, "broken"),
        ]
    )
    flags = own["checks"].map(lambda checks: {flag for _, raised in checks for flag in raised})
    return rows.assign(answer=answer, baseline=baseline, outcome=outcome, flags=flags)


def filter_rows(
    table: pd.DataFrame,
    *,
    groups: Collection[str] = (),
    strata: Collection[str] = (),
    outcomes: Collection[str] = (),
    flags: Collection[str] = (),
    search: str = "",
) -> pd.DataFrame:
    """An empty filter lets every row through. Fixed and broken rows have changed too."""
    if "changed" in outcomes:
        outcomes = {*outcomes, *CHANGED}
    for column, wanted in (("z", groups), ("s", strata), ("outcome", outcomes)):
        if wanted:
            table = table[table[column].isin(wanted)]
    if flags:
        table = table.loc[[not raised.isdisjoint(flags) for raised in table["flags"]]]
    if search:
        table = table[table["text"].str.contains(search, case=False, regex=False)]
    return table
