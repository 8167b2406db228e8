"""Load what an audit found, and one row's steps."""

from dataclasses import replace
from functools import lru_cache, partial

from evenhand.core.audits import datasets, lifecycle, measuring
from evenhand.core.designs import design_of
from evenhand.core.engine import unreadable
from evenhand.core.records import Prediction
from evenhand.core.report.results import Results
from evenhand.core.spec import OutputSpec
from evenhand.db import audits, calls, predictions, reviews
from evenhand.db.home import database_url

prompt_of = calls.request
reviews_of = reviews.of
save_review = reviews.save


def load(audit_id: str, output: OutputSpec | None = None) -> Results:
    """Findings so far. They are computed again only when the audit has moved on.

    `output` stands in for the audit's own, as when the threshold is moved on screen.
    """
    audit = lifecycle.current(audit_id)
    if output is not None and output != audit.spec.output:
        audit = replace(audit, spec=audit.spec.but(output=output))
    stored = sum(predictions.counts(audit_id).values()) if audit.status != "finished" else -1
    results = _measure(database_url(), audit_id, (audit.edition, stored), audit.spec.output)
    return results if results.audit == audit else replace(results, audit=audit)


def predictions_for(audit_id: str, row: int) -> dict[str, Prediction]:
    """Every method's prediction for one row, with its steps."""
    return {method: found for (method, _), found in predictions.in_full(audit_id, row).items()}


def why_unread(found: Results) -> str:
    """A sentence that quotes one reply which could not be read. Empty if there is none."""
    audit = found.audit
    return unreadable.first_cause(audit.spec, found.outcomes, partial(predictions_for, audit.id))


@lru_cache(maxsize=32)
def _measure(_database: str, audit_id: str, _state: object, output: OutputSpec) -> Results:
    audit, sample = audits.get(audit_id), audits.sample(audit_id)
    if output != (spec := audit.spec).output:
        audit = replace(audit, spec=spec.but(output=output))
    notes = datasets.notes(audit.dataset)
    if not spec.is_live:
        return measuring.of_columns(audit, sample, datasets.table(audit.dataset).frame, notes)
    design = design_of(spec, sample)
    has_cells = design.reads_file and not audit.trial  # a typed text has none
    frame = datasets.table(audit.dataset).frame if has_cells else None
    method = design.reads_steps_of
    steps = predictions.in_full(audit_id, method=method) if method else None
    return measuring.of_answers(audit, sample, predictions.outcomes(audit_id), notes, frame, steps)
