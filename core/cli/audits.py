"""Commands that run and manage audits."""

from dataclasses import asdict
from pathlib import Path

import click

from evenhand.core.audits import credentials, lifecycle, scans
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.recheck import RECHECKED_ROWS, SystemChanged, needs_recheck
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.cli.estimates import (
    announce,
    dry_run_option,
    fresh_option,
    reuse_of,
    reuse_option,
    size_of,
    takes,
)
from evenhand.core.cli.findings import conclude, follow, gate_option, print_findings
from evenhand.core.cli.follow_up import spending_cap_option
from evenhand.core.cli.output import PATH, json_option, print_json, say, tell
from evenhand.core.report.text.power import power_sentences
from evenhand.core.wording import capitalised

_audit_id = click.argument("audit_id", metavar="ID")


@click.command()
@click.argument("audit_file", type=PATH)
@json_option
@dry_run_option
@fresh_option
@reuse_option
@gate_option
def run(
    audit_file: Path, as_json: bool, dry_run: bool, fresh: bool, reuse: bool, fail_on_gap: bool
) -> None:
    """Run the audit that a TOML file describes."""
    plan = read_audit_file(audit_file).reusing(reuse_of(fresh, reuse))
    told = announce(plan)
    if dry_run:
        _print_estimate(plan, as_json)
        return
    audit_id = lifecycle.submit(plan, again=True)
    tell(f"Audit {audit_id}. Ctrl-C stops it, and `evenhand resume {audit_id}` goes on.")
    if plan.spec.swap:
        tell(f"It asks about {size_of(plan)}.")
    follow(audit_id, told)
    conclude(audit_id, as_json, fail_on_gap)


@click.command()
@_audit_id
@json_option
def show(audit_id: str, as_json: bool) -> None:
    """Print an audit's or a scan's findings so far."""
    print_findings(scans.find(audit_id), as_json)


@click.command()
@_audit_id
def stop(audit_id: str) -> None:
    """Stop a run. Every answer so far is kept."""
    scans.find(audit_id).stop()
    stopped = scans.find(audit_id)
    say(f"{stopped.noun.title()} {audit_id} is {stopped.status}.")


@click.command()
@_audit_id
@json_option
@gate_option
@click.option("--retry-failed", is_flag=True, help="Ask again for the rows that failed.")
@spending_cap_option
def resume(
    audit_id: str, as_json: bool, fail_on_gap: bool, retry_failed: bool, spending_cap: float | None
) -> None:
    """Go on with a stopped, paused or interrupted run."""
    stored = scans.find(audit_id)
    own_code = credentials.own_code_of(stored.audits[0].record)
    stored.resume(own_code, retry_failed=retry_failed, spending_cap=spending_cap)
    follow(audit_id)
    conclude(audit_id, as_json, fail_on_gap)


@click.command()
@_audit_id
@click.option(
    "--rows", "--texts", metavar="N|all", help="The new number of rows, or of texts in a swap test."
)
@click.option("--method", "methods", multiple=True, help="A method to add. May repeat.")
@json_option
@gate_option
def extend(
    audit_id: str, rows: str | None, methods: tuple[str, ...], as_json: bool, fail_on_gap: bool
) -> None:
    """Add rows or methods to an audit, reusing its calls, unless its system has changed."""
    size = int(rows) if rows and rows.isdecimal() else rows
    audit = StoredAudit.load(audit_id)
    larger = audit.extension(size, methods)
    if needs_recheck(larger.spec):
        tell(f"Up to {RECHECKED_ROWS} rows are asked again first, in case the system has changed.")
    try:
        audit.extend(larger, credentials.own_code_of(audit.record))
    except SystemChanged as changed:
        raise SystemChanged(
            f"{changed} For a new audit, give its audit file to `evenhand run`. "
            f"`evenhand export {audit_id} --format toml` writes one."
        ) from None
    if larger.spec.swap:
        tell(f"It now covers {size_of(larger)}.")
    follow(audit_id)
    conclude(audit_id, as_json, fail_on_gap)


@click.command()
@_audit_id
@json_option
def delete(audit_id: str, as_json: bool) -> None:
    """Delete an audit or a scan. Its texts stay until its data set is deleted."""
    doomed = scans.find(audit_id)
    dataset = doomed.audits[0].record.dataset
    doomed.delete()
    if as_json:
        print_json({"audit": audit_id, "status": "deleted", "dataset": dataset})
    else:
        say(f"Deleted. To remove its texts too: evenhand datasets --delete {dataset}")


def _print_estimate(plan: Plan, as_json: bool) -> None:
    expected, power = estimate(plan), plan.power()
    if as_json:
        print_json(
            {
                "audit": None,
                "status": "planned",
                "rows": len(plan.sample.rows),
                "texts": plan.texts,
                "calls": {"sent": 0, "cached": expected.cached, "planned": expected.calls},
                "estimate": asdict(expected),
                "power": power and asdict(power),
                "notes": [*plan.table.notes, *plan.sample.notes],
            }
        )
        return
    say(f"{capitalised(size_of(plan))}: {takes(expected, plan)}")
    if power:
        regroup = "set groups under [z]"
        say(" ".join(power_sentences(power, plan.spec, plan.sample, plan.dataset.rows, regroup)))
    for note in (*plan.table.notes, *plan.sample.notes):
        say(f"Note: {note}")
