"""From an audit's answers to its results, wherever the answers are kept."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Audit, Sample
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.findings import measure
from evenhand.core.systems.column import read_predictions


def of_answers(
    audit: Audit, sample: Sample, answers: pd.DataFrame, notes: Sequence[str]
) -> Results:
    """`answers` has a line for each method and row, as `records.outcome_table` makes it."""
    by_row = answers.set_index("row")
    outcomes = {method: by_row[by_row["method"] == method] for method in audit.spec.methods}
    return _results(audit, sample, outcomes, BASELINE, [*notes, *sample.notes])


def of_columns(audit: Audit, sample: Sample, frame: pd.DataFrame, notes: Sequence[str]) -> Results:
    spec = audit.spec
    if spec.data.text:
        sample = replace(sample, rows=sample.rows.assign(text=frame[spec.data.text]))
    outcomes, more_notes = _existing_outcomes(frame, spec, sample)
    return _results(audit, sample, outcomes, spec.methods[0], [*notes, *sample.notes, *more_notes])


def _results(
    audit: Audit, sample: Sample, outcomes: dict[str, pd.DataFrame], baseline: str, notes: list[str]
) -> Results:
    spec = audit.spec
    findings = measure(
        sample,
        {method: outcome["label"] for method, outcome in outcomes.items()},
        spec.labels or tuple(sorted(set(sample.rows["label"].unique()) - {""})),
        tolerance=spec.tolerance,
        seed=spec.seed,
        baseline=baseline,
    )
    if findings.unpaired:
        notes.append(
            f"Left out {counted(findings.unpaired)} in no pair when comparing groups: a row is "
            "compared only with the rows of another group in its own set."
        )
    return Results(audit, sample, outcomes, findings, tuple(dict.fromkeys(notes)))


def _existing_outcomes(
    frame: pd.DataFrame, spec: AuditSpec, sample: Sample
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    columns, notes = read_predictions(frame, spec, sample)
    no_calls = {"label_mass": float("nan"), "calls": 0, "guess": "", "checks": None}
    outcomes = {
        name: pd.DataFrame(
            {"label": labels, "failure": (labels == "").map({True: "blank", False: ""})} | no_calls
        )
        for name, labels in columns.items()
    }
    return outcomes, notes
