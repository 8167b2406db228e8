"""The JSON result of `scan`."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.core.report.results import Results


def document(ranked: Sequence[Results], passed_over: Mapping[str, int]) -> dict[str, Any]:
    return {"attributes": list(map(line, ranked)), "not_tested": dict(passed_over)}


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
        "status": whole["status"],
        "summary": results.paired_lead.headline if results.paired_lead else results.lead,
    }
