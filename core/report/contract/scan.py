"""Builds the JSON result of `scan`."""

from collections.abc import Sequence

from evenhand.core.records import Status
from evenhand.core.report.contract import Json, pairs
from evenhand.core.report.document import Document
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as scan_sentences


def scan_json(ranked: Sequence[Results], status: Status, document: Document) -> Json:
    swap = scan_sentences.swap_of(ranked[0])
    return {
        "scan": swap.scan,
        "status": status,
        "summary": document.summary,
        "attributes": list(map(line, ranked)),
        "not_tested": dict(swap.passed_over),
    }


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
