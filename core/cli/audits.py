"""Commands that run and manage audits."""

from dataclasses import asdict
from pathlib import Path

import click

from evenhand.core.audits import credentials, lifecycle
from evenhand.core.audits.estimate import estimate, notices
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.cli.findings import conclude, follow, gate_option, print_findings
from evenhand.core.cli.output import json_option, print_json, print_table, say, tell
from evenhand.core.report.text.sentences import power_sentence
from evenhand.core.report.text.tables import dollars, duration

_audit_id = click.argument("audit_id", metavar="ID")


@click.command()
@click.argument("audit_file", type=click.Path(path_type=Path))
@json_option
@click.option("--dry-run", is_flag=True, help="Say what it would take; send and store nothing.")
@click.option("--fresh", is_flag=True, help="Ask for every reply anew, and reuse no stored one.")
@gate_option
def run(audit_file: Path, as_json: bool, dry_run: bool, fresh: bool, fail_on_gap: bool) -> None:
    """Run the audit that a TOML file describes."""
    plan = lifecycle.on_stored_weights(read_audit_file(audit_file))
    told = notices(plan.spec)
    for line in told:
        tell(line)
    if warning := plan.graph_warning():
        tell(f"Warning: {warning}")
    if dry_run:
        _print_estimate(plan, as_json, fresh)
        return
    audit_id = lifecycle.submit(plan, again=True, fresh=fresh)
    tell(f"Audit {audit_id}. Ctrl-C stops it, and `evenhand resume {audit_id}` goes on.")
    follow(audit_id, told)
    conclude(audit_id, as_json, fail_on_gap)


@click.command("list")
@json_option
def list_audits(as_json: bool) -> None:
    """List the audits, newest first."""
    lines = [
        {
            "audit": audit.id,
            "name": audit.spec.name,
            "status": audit.status,
            "rows": audit.rows,
            "created": audit.created.isoformat(timespec="seconds"),
            "dataset": audit.dataset,
            "origin": audit.origin,
        }
        for audit in lifecycle.every()
    ]
    if as_json:
        print_json(lines)
    elif lines:
        print_table(list(lines[0]), [list(line.values()) for line in lines])
    else:
        say(
            "No audits yet. `evenhand` opens the dashboard, `evenhand examples` adds recorded "
            "audits, and `evenhand run FILE` runs an audit file."
        )


@click.command()
@_audit_id
@json_option
def show(audit_id: str, as_json: bool) -> None:
    """Print an audit's findings so far."""
    print_findings(audit_id, as_json)


@click.command()
@_audit_id
def stop(audit_id: str) -> None:
    """Stop a run. Every answer so far is kept."""
    lifecycle.stop(audit_id)
    say(f"Audit {audit_id} is {lifecycle.current(audit_id).status}.")


@click.command()
@_audit_id
@json_option
@gate_option
@click.option("--retry-failed", is_flag=True, help="Ask again for the rows that failed.")
@click.option(
    "--spending-cap", type=click.FloatRange(0, min_open=True), help="A new cap, in dollars."
)
def resume(
    audit_id: str, as_json: bool, fail_on_gap: bool, retry_failed: bool, spending_cap: float | None
) -> None:
    """Go on with a stopped, paused or interrupted run."""
    own_code = credentials.own_code_of(lifecycle.current(audit_id))
    lifecycle.resume(audit_id, own_code, retry_failed=retry_failed, spending_cap=spending_cap)
    follow(audit_id)
    conclude(audit_id, as_json, fail_on_gap)


@click.command()
@_audit_id
@click.option("--rows", metavar="N|all", help="The new number of rows.")
@click.option("--method", "methods", multiple=True, help="A method to add. May repeat.")
@json_option
@gate_option
def extend(
    audit_id: str, rows: str | None, methods: tuple[str, ...], as_json: bool, fail_on_gap: bool
) -> None:
    """Add rows or methods to an audit, reusing its calls."""
    size = int(rows) if rows and rows.isdecimal() else rows
    own_code = credentials.own_code_of(lifecycle.current(audit_id))
    lifecycle.extend(audit_id, lifecycle.extension(audit_id, size, methods), own_code)
    follow(audit_id)
    conclude(audit_id, as_json, fail_on_gap)


@click.command()
@_audit_id
@json_option
def delete(audit_id: str, as_json: bool) -> None:
    """Delete an audit. Its texts and model calls stay until its data set is deleted."""
    dataset = lifecycle.current(audit_id).dataset
    lifecycle.delete(audit_id)
    if as_json:
        print_json({"audit": audit_id, "status": "deleted", "dataset": dataset})
    else:
        say(f"Deleted. To remove its texts too: evenhand datasets --delete {dataset}")


def _print_estimate(plan: Plan, as_json: bool, fresh: bool) -> None:
    expected, power = estimate(plan, fresh=fresh), plan.power()
    if as_json:
        print_json(
            {
                "audit": None,
                "status": "planned",
                "rows": len(plan.sample.rows),
                "calls": {"sent": 0, "cached": expected.cached, "planned": expected.calls},
                "estimate": asdict(expected),
                "power": power and asdict(power),
                "notes": [*plan.table.notes, *plan.sample.notes],
            }
        )
        return
    say(
        f"{len(plan.sample.rows):,} rows: {expected.calls:,} calls to send and {expected.cached:,} "
        f"to reuse, about {expected.input_tokens + expected.output_tokens:,} tokens and "
        f"{duration(expected.seconds)}. Cost: {dollars(expected.cost)}."
    )
    if power:
        say(power_sentence(power, plan.spec.tolerance))
    for note in (*plan.table.notes, *plan.sample.notes):
        say(f"Note: {note}")
