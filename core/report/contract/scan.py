"""Builds the JSON result of `scan`."""

from collections.abc import Iterable, Sequence

from evenhand.core.records import AuditRecord, Status
from evenhand.core.report.contract import Json, pairs
from evenhand.core.report.document import Document
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as scan_sentences


def scan_json(ranked: Sequence[Results], document: Document) -> Json:
    swap = scan_sentences.swap_of(ranked[0])
    return {
        "scan": swap.scan,
        "status": status_of(results.audit for results in ranked),
        "summary": document.summary,
        "attributes": list(map(line, ranked)),
        "not_tested": dict(swap.passed_over),
    }


def status_of(audits: Iterable[AuditRecord]) -> Status:
    statuses = {audit.status for audit in audits}
    order: tuple[Status, ...] = ("running", "queued", "paused", "stopped")
    return next((status for status in order if status in statuses), "finished")


def line(test: Results) -> Json:
    measured, swap = test.findings.first, pairs.swap(test)
    assert swap
    return {
        "attribute": swap["attribute"],
        "audit": test.audit.id,
        "verdict": measured.verdict,
        "si_bias": measured.si_bias,
        "interval": measured.interval,
        "texts": swap["texts"],
        "lean": pairs.lean(test.findings.main_tests),
        "status": test.audit.status,
        "stopped": swap["stopped"],
        "explained_by": list(test.findings.explained_by),
        "summary": scan_sentences.sentence(test),
    }
