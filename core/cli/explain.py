"""`evenhand explain`."""

from dataclasses import asdict

import click

from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.notices import destinations
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.audits.why.questions import Questions
from evenhand.core.audits.why.stored import estimate, price
from evenhand.core.cli.file_options import date_options
from evenhand.core.cli.follow_up import run_follow_up, spending_cap_option
from evenhand.core.cli.output import json_option, print_json, say, tell
from evenhand.core.cli.terminal import print_blocks
from evenhand.core.report.contract.why import explanation_json
from evenhand.core.report.document import walk
from evenhand.core.spec.data import DateOrder
from evenhand.core.stats.causes import EXPLAIN


@click.command()
@click.argument("audit_id", metavar="ID")
@click.option("--method", help="Explain what this correction leaves. Default: the system as it is.")
@click.option("--texts", type=int, help="How many texts to try the cues, or each word, on.")
@click.option(
    "--dry-run", is_flag=True, help="Show what takes no call, and what the rest would take."
)
@date_options
@spending_cap_option
@json_option
def explain(
    audit_id: str,
    method: str | None,
    texts: int | None,
    dry_run: bool,
    date: str | None,
    date_order: DateOrder | None,
    spending_cap: float | None,
    as_json: bool,
) -> None:
    """Say which words cause an audit's gap, and where and when it is widest."""
    audit = StoredAudit.load(audit_id)
    if date is not None:
        audit = audit.save_date(date, date_order)
    explained, follow_up = audit.explanation(method), StoredFollowUp(audit, EXPLAIN)
    asked, expected = Questions.parse({"method": explained.method, "texts": texts}), None
    if explained.awaits_calls or texts:
        expected = estimate(follow_up, asked)
        tell(
            " ".join(
                [f"Asking the system again takes {price(expected)}.", *destinations(audit.spec)]
            )
        )
        if not dry_run:
            run_follow_up(follow_up, asked.model_dump(mode="json"), spending_cap)
            explained, expected = audit.explanation(method), None
    if as_json:
        print_json(explanation_json(explained) | {"estimate": expected and asdict(expected)})
        return
    say(f"{explained.gap}\n\n{explained.summary}\n")
    print_blocks(walk([part.section for part in explained.parts.values()], {}))
