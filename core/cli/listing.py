"""The command that lists audits. It starts quickly, since it loads no library for data."""

import click

from evenhand.core.audits import listing
from evenhand.core.cli.output import json_option, print_json, print_table, say


@click.command("list")
@json_option
def list_audits(as_json: bool) -> None:
    """List the audits, newest first."""
    every = listing.every()
    scan_of = {test.id: scan for scan, tests in listing.by_scan(every).items() for test in tests}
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
        | ({"scan": scan_of.get(audit.id)} if as_json or scan_of else {})
        for audit in every
    ]
    if as_json:
        print_json(lines)
    elif lines:
        print_table(list(lines[0]), [[v or "" for v in line.values()] for line in lines])
    else:
        say(
            "No audits yet. `evenhand` opens the dashboard, `evenhand examples` adds recorded "
            "audits, and `evenhand run FILE` runs an audit file."
        )
