"""What became of each row: its answers as measured, and a table to filter and step through."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from evenhand.core.records import Prediction
from evenhand.core.report.results import OVERALL, Results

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
            outcome = outcomes.loc[row].to_dict()
            read[method] = as_measured(
                read[method], outcome["label"], outcome["failure"], outcome["score"]
            )
    return read


@lru_cache(maxsize=8)
def row_table(results: Results, method: str) -> pd.DataFrame:
    """The rows run so far, with `answer`, `baseline`, `outcome` and the set of their `flags`.

    `outcome` is against the baseline. "changed" is neither fixed nor broken: the row has no
    label, or both answers are wrong. It is "" where the baseline has no answer to compare.
    """
    given = results.outcomes[method]
    rows = results.sample.rows[results.sample.rows.index.isin(given.index)]
    given = given.loc[rows.index]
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
    flags = given["checks"].map(lambda checks: {flag for _, raised in checks for flag in raised})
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


def rows_behind(
    results: Results, methods: Sequence[str], stratum: str = OVERALL, group: str = OVERALL
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return a cell's rows with each method's answer, and a heading for each column."""
    spec, rows = results.audit.spec, results.sample.rows
    for column, wanted in (("s", stratum), ("z", group)):
        if wanted != OVERALL:
            rows = rows[rows[column] == wanted]
    rows = rows.sort_index().sort_values(["s", "z"])
    rows["row"] = results.sample.file_rows[rows.index] + 1
    headings = {
        "row": "Row",
        "text": spec.data.text,
        "pair": spec.data.pair,
        "label": spec.data.label and f"true {spec.data.label}",
        "s": None if spec.s_is_label else spec.s_name,
        "z": spec.z and spec.z_name,
    }
    for position, method in enumerate(methods):
        answers, failure = results.answers(method), results.outcomes[method]["failure"]
        answers = answers.where(answers != "", "(" + failure + ")")
        rows[f"answer{position}"] = answers.reindex(rows.index, fill_value="(not run yet)")
        headings[f"answer{position}"] = results.title(method)
    shown = {column: heading for column, heading in headings.items() if heading}
    return rows[list(shown)], shown
