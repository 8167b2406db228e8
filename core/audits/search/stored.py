"""What a stored audit's search would take, and whether it has been made already."""

from dataclasses import replace
from functools import lru_cache

from evenhand.core.audits.corrections.extract import as_exported
from evenhand.core.audits.estimate import Estimate
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.search.plan import SearchPlan
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.results import Results
from evenhand.core.spec.search import SearchSpec
from evenhand.core.stats.search import SEARCH


def is_done(follow_up: StoredFollowUp, settings: SearchSpec) -> bool:
    """Say whether the stored outcome is of these very settings."""
    run = follow_up.last_run
    is_current = follow_up.audit.search() and (not run or run.status == "finished")
    return bool(is_current) and follow_up.settings == settings.model_dump(mode="json")


def most_taken(plan: SearchPlan) -> tuple[float, float | None]:
    """Return the seconds and dollars if none is dropped, and the dearest is chosen."""
    each = [
        _on_every_row(plan.results, candidate.method, plan.settings.hide)
        for candidate in plan.candidates
        if not candidate.is_answered
    ]

    def in_all(amounts: list[float]) -> float:
        total = sum(amounts) * len(plan.choosing) + max(amounts, default=0) * len(plan.judging)
        return total / len(plan.results.sample.rows)

    costs = [estimate.cost for estimate in each if estimate.cost is not None]
    seconds = in_all([estimate.seconds for estimate in each])
    return seconds, in_all(costs) if len(costs) == len(each) else None


@lru_cache(maxsize=64)
def _on_every_row(results: Results, method: str, hide: tuple[str, ...]) -> Estimate:
    audit = StoredAudit(results.audit)
    job = replace(audit.job(), spec=as_exported(results.audit.spec, method, hide))
    return StoredFollowUp(audit, SEARCH).estimate(results.sample.cases(), method, job)
