"""Load what an audit found, and one row's steps."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from evenhand.core.audits import datasets, lifecycle
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Audit, Prediction, Sample
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.findings import measure
from evenhand.core.systems.column import read_predictions
from evenhand.db import audits, calls, predictions, reviews
from evenhand.db.home import database_url

prompt_of = calls.request
reviews_of = reviews.of
save_review = reviews.save


def load(audit_id: str) -> Results:
    """Findings so far. They are computed again only when the audit has moved on."""
    audit = lifecycle.current(audit_id)
    stored = sum(predictions.counts(audit_id).values()) if audit.status != "finished" else -1
    results = _measure(database_url(), audit_id, audit.run, stored)
    return results if results.audit == audit else replace(results, audit=audit)


def predictions_for(audit_id: str, row: int) -> dict[str, Prediction]:
    """Every method's prediction for one row, with its steps."""
    return {method: found for (method, _), found in predictions.in_full(audit_id, row).items()}


@lru_cache(maxsize=32)
def _measure(_database: str, audit_id: str, _run: int, _stored: int) -> Results:
    audit, sample = audits.get(audit_id), audits.sample(audit_id)
    spec = audit.spec
    notes = [*datasets.notes(audit.dataset), *sample.notes]
    if spec.model and spec.task:
        outcomes, labels, baseline = _model_outcomes(audit), spec.task.labels, BASELINE
    else:
        frame = datasets.table(audit.dataset).frame
        if spec.data.text:
            sample = replace(sample, rows=sample.rows.assign(text=frame[spec.data.text]))
        outcomes, more_notes = _existing_outcomes(frame, spec, sample)
        notes += more_notes
        labels, baseline = tuple(sorted(set(sample.rows["label"].unique()) - {""})), spec.methods[0]
    findings = measure(
        sample,
        {method: outcome["label"] for method, outcome in outcomes.items()},
        labels,
        tolerance=spec.tolerance,
        seed=spec.seed,
        baseline=baseline,
    )
    return Results(audit, sample, outcomes, findings, tuple(dict.fromkeys(notes)))


def _model_outcomes(audit: Audit) -> dict[str, pd.DataFrame]:
    stored = predictions.outcomes(audit.id).set_index("row")
    return {method: stored[stored["method"] == method] for method in audit.spec.methods}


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
