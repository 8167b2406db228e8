"""The JSON result of `scan`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from evenhand.core.records import Audit, Status
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as scan_sentences


def document(ranked: Sequence[Results], passed_over: Mapping[str, int]) -> dict[str, Any]:
    swap = ranked[0].audit.spec.swap
    return {
        "scan": swap and swap.scan,
        "status": status_of(one.audit for one in ranked),
        "summary": scan_sentences.lead(ranked),
        "attributes": list(map(line, ranked)),
        "not_tested": dict(passed_over),
    }


def status_of(audits: Iterable[Audit]) -> Status:
    found = {audit.status for audit in audits}
    order: tuple[Status, ...] = ("running", "queued", "paused", "stopped")
    return next((status for status in order if status in found), "finished")


def line(results: Results) -> dict[str, Any]:
    whole = results.document()
    own, swap = whole["methods"][results.first_method], whole["swap"]
    return {
        "attribute": swap["attribute"],
        "audit": whole["audit"],
        "verdict": own["verdict"],
        "si_bias": own["si_bias"],
        "interval": own["interval"],
        "texts": swap["texts"],
        "lean": own["lean"],
        "status": whole["status"],
        "stopped": swap["stopped"],
        "summary": scan_sentences.sentence(results),
    }
