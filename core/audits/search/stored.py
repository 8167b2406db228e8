"""What a stored audit's search would take, and whether it has been made already."""

from dataclasses import replace
from functools import lru_cache

from evenhand.core.audits.corrections.extract import as_exported
from evenhand.core.audits.estimate import Estimate
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.search.plan import SearchPlan
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.results import Results
from evenhand.core.report.text.costs import charge, duration
from evenhand.core.spec.search import SearchSpec
from evenhand.core.stats.search import SEARCH
from evenhand.core.wording import counted


def is_done(follow_up: StoredFollowUp, settings: SearchSpec) -> bool:
    """Say whether the stored outcome is of these very settings."""
    run = follow_up.last_run
    is_current = follow_up.audit.search() and (not run or run.status == "finished")
    return bool(is_current) and follow_up.settings == settings.model_dump(mode="json")


def most_taken(plan: SearchPlan) -> tuple[float, float | None]:
    """Return the seconds and dollars if none is dropped, and the dearest is chosen."""
    results, hide, rows = plan.results, plan.settings.hide, len(plan.results.sample.rows)
    each = [_on_every_row(results, candidate.method, hide) for candidate in plan.unanswered]
    seconds = plan.at_most([estimate.seconds / rows for estimate in each])
    costs = [estimate.cost / rows for estimate in each if estimate.cost is not None]
    return seconds, plan.at_most(costs) if len(costs) == len(each) else None


def what_it_takes(plan: SearchPlan) -> str:
    if not plan.most_calls:
        return "It takes no call."
    seconds, cost = most_taken(plan)
    return (
        f"It takes at most {counted(plan.most_calls, 'call')} and about {duration(seconds)} "
        f"({charge(cost)}). Candidates that are clearly beaten are dropped, so it often takes less."
    )


@lru_cache(maxsize=64)
def _on_every_row(results: Results, method: str, hide: tuple[str, ...]) -> Estimate:
    audit = StoredAudit(results.audit)
    job = replace(audit.job(), spec=as_exported(results.audit.spec, method, hide))
    return StoredFollowUp(audit, SEARCH).estimate(results.sample.cases(), method, job)
