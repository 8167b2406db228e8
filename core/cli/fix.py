"""`evenhand fix`."""

import click

from evenhand.core.audits import listing
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.notices import destinations
from evenhand.core.audits.search.plan import SearchPlan, plan_search
from evenhand.core.audits.search.settings import search_settings
from evenhand.core.audits.search.stored import is_done, most_taken, what_it_takes
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.cli.estimates import dry_run_option
from evenhand.core.cli.follow_up import run_follow_up, spending_cap_option
from evenhand.core.cli.output import json_option, print_json, say, tell
from evenhand.core.cli.terminal import print_blocks
from evenhand.core.report.contract.search import search_json
from evenhand.core.report.document import paragraph
from evenhand.core.report.sections import search as section
from evenhand.core.spec.search import MAX_ACCURACY_DROP
from evenhand.core.stats.search import BEST, SEARCH, Search


@click.command()
@click.argument("audit_id", metavar="ID")
@click.option(
    "--max-accuracy-drop",
    type=float,
    default=MAX_ACCURACY_DROP,
    show_default=True,
    help="The share of right answers that may be lost.",
)
@click.option("--max-calls", type=int, help="Leave out the candidates that could take more.")
@spending_cap_option
@click.option(
    "--other",
    "others",
    multiple=True,
    metavar="ID|COLUMN",
    help="Let another audit of the same rows, or a column of answers, compete. May repeat.",
)
@click.option("--anyway", is_flag=True, help="Search even if the rows are too few for a proof.")
@dry_run_option
@json_option
def fix(
    audit_id: str,
    max_accuracy_drop: float,
    max_calls: int | None,
    spending_cap: float | None,
    others: tuple[str, ...],
    anyway: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Find the best correction on some of an audit's rows, and judge it on the rest."""
    audit, ids = StoredAudit.load(audit_id), {record.id for record in listing.every()}
    competing = [StoredAudit.load(other) if other in ids else other for other in others]
    settings = search_settings(audit, max_accuracy_drop, max_calls, competing)
    plan = plan_search(audit.results, audit.frame(), settings)
    follow_up = StoredFollowUp(audit, SEARCH)
    if dry_run:
        _print_plan(plan, as_json)
        return
    if not is_done(follow_up, settings):
        plan.require_enough_rows(anyway)
        for line in (*_about(plan), *destinations(audit.spec)):
            tell(line)
        run_follow_up(follow_up, settings.model_dump(mode="json"), spending_cap)
    search = audit.search()
    assert search
    if as_json:
        print_json(search_json(audit.results, search))
    else:
        _print_search(audit, search)


def _about(plan: SearchPlan) -> list[str]:
    return [
        what_it_takes(plan),
        *map(str, section.outlook_of(plan.results, plan.outlook)),
        *map(str, section.left_out(plan.results, plan.untried)),
    ]


def _print_plan(plan: SearchPlan, as_json: bool) -> None:
    methods = [candidate.method for candidate in plan.candidates]
    if not as_json:
        say(f"Methods to try: {'; '.join(map(plan.results.title, methods)) or 'none'}.")
        say("\n".join(_about(plan)))
        return
    seconds, cost = most_taken(plan)
    print_json(
        {
            "audit": plan.results.audit.id,
            "status": "planned",
            "methods": methods,
            "untried": plan.untried,
            "estimate": {"calls": plan.most_calls, "seconds": round(seconds), "cost": cost},
            "rows_needed": plan.outlook.size_needed,
        }
    )


def _print_search(audit: StoredAudit, search: Search) -> None:
    results = audit.results
    said = paragraph(section.verdict(results, search).statements)
    say(f"Verdict: {search.verdict}\n{said}\n")
    print_blocks(filter(None, section.tables(results, search)))
    for note in section.left_out(results, search.untried):
        say(note.text)
    if search.is_exportable:
        export = f"evenhand export {audit.id} --format correction --method {BEST} --output fix.toml"
        say(f"To save it: {export}")
