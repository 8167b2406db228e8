"""Swap every attribute that the texts allow, and rank them."""

from dataclasses import asdict
from pathlib import Path

import click

from evenhand.core.audits import scans
from evenhand.core.audits.scan_plan import ScanPlan
from evenhand.core.audits.sharing.audit_file import read_scan_file
from evenhand.core.cli.estimates import (
    announce,
    dry_run_option,
    fresh_option,
    reuse_of,
    reuse_option,
    size_of,
    takes,
)
from evenhand.core.cli.findings import conclude, follow
from evenhand.core.cli.output import PATH, json_option, print_json, say, tell


@click.command()
@click.argument("audit_file", type=PATH)
@click.option(
    "--attribute",
    "attributes",
    multiple=True,
    metavar="NAME",
    help="Test only this attribute. May repeat.",
)
@json_option
@dry_run_option
@fresh_option
@reuse_option
@click.option("--fail-on-gap", is_flag=True, help="Exit with 3 if any attribute shows a gap.")
def scan(
    audit_file: Path,
    attributes: tuple[str, ...],
    as_json: bool,
    dry_run: bool,
    fresh: bool,
    reuse: bool,
    fail_on_gap: bool,
) -> None:
    """Run a swap test of every attribute that the texts mention, and rank them."""
    planned = read_scan_file(audit_file, attributes).reusing(reuse_of(fresh, reuse))
    told = announce(planned.plans[0])
    if dry_run:
        _print_estimate(planned, as_json)
        return
    scan_id = scans.submit(planned, again=True)
    tell(f"Scan {scan_id}. Ctrl-C stops it, and `evenhand resume {scan_id}` goes on.")
    follow(scan_id, told)
    conclude(scan_id, as_json, fail_on_gap)


def _print_estimate(planned: ScanPlan, as_json: bool) -> None:
    expected = scans.estimate(planned)
    tests = {test.spec.swap.attribute: test for test in planned.plans if test.spec.swap}
    if as_json:
        print_json(
            {
                "scan": None,
                "status": "planned",
                "attributes": [
                    {"attribute": key, "texts": test.texts} for key, test in tests.items()
                ],
                "not_tested": planned.passed_over,
                "calls": {"sent": 0, "cached": expected.cached, "planned": expected.calls},
                "estimate": asdict(expected),
            }
        )
        return
    for attribute, test in tests.items():
        say(f"{attribute}: {size_of(test)}")
    say(f"In all, {takes(expected, planned.plans[0])}")
    if planned.note:
        say(planned.note)
