"""Builds the JSON result of `check`: the audit's own document, and the gate's keys beside it."""

from evenhand.core.report.contract import Json, measured_json
from evenhand.core.report.contract.audit import audit_json
from evenhand.core.report.document import Document
from evenhand.core.report.gate import Change, Gate
from evenhand.core.stats.drift import Movement


def gate_json(gate: Gate, document: Document) -> Json:
    return {
        "passed": gate.passed,
        "reasons": [reason.sentence for reason in gate.reasons],
        "reason_codes": [reason.code for reason in gate.reasons],
        "method": gate.method,
        "tolerance": gate.results.findings.tolerance,
        "max_accuracy_drop": gate.max_accuracy_drop,
        "against": gate.change and _against(gate.change),
        **audit_json(gate.results, document),
    }


def _against(change: Change) -> Json:
    drift = change.drift
    return {
        "audit": change.earlier.audit.id,
        "method": change.earlier_method,
        "rows": drift.rows,
        "si_bias": drift.gap and _movement(drift.gap),
        "accuracy": drift.accuracy and _movement(drift.accuracy),
        "answers_changed": measured_json(drift.changed),
        "notes": list(change.notes),
    }


def _movement(moved: Movement) -> Json:
    change = moved.change
    return {
        "before": moved.before,
        "now": moved.now,
        "change": change.value,
        "interval": change.interval,
    }
