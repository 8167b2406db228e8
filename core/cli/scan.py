"""Swap every attribute that the texts allow, and rank them."""

import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import click

from evenhand.core.audits import lifecycle, loading, scans
from evenhand.core.audits.scan_plan import Scan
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
from evenhand.core.cli.findings import watch
from evenhand.core.cli.output import (
    FAILED,
    GATE_TRIPPED,
    PATH,
    json_option,
    print_json,
    say,
    tell,
)
from evenhand.core.cli.terminal import print_blocks
from evenhand.core.report.contract.scan import scan_json
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.core.report.text.costs import calls_taken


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
    follow(scan_id, told)
    conclude(scan_id, as_json, fail_on_gap)


def follow(scan_id: str, told: Iterable[str] = ()) -> None:
    try:
        tell(f"Scan {scan_id}. Ctrl-C stops it, and `evenhand resume {scan_id}` goes on.")
        members = scans.get(scan_id).audits
        watch(lambda: [lifecycle.progress(audit.id) for audit in members], told)
    except KeyboardInterrupt:
        scans.stop(scan_id)


def conclude(scan_id: str, as_json: bool, fail_on_gap: bool) -> None:
    ranked, stored = print_scan(scan_id, as_json), scans.get(scan_id)
    if stored.status != "finished":
        why = " ".join([f"The scan is {stored.status}.", *stored.messages])
        tell(f"{why} Go on with: evenhand resume {scan_id}")
        sys.exit(FAILED)
    if not any(one.findings.first.answered for one in ranked):
        why = loading.why_unread(ranked[0])
        tell(f"No text got a usable answer, so nothing was measured. {why}".strip())
        sys.exit(FAILED)
    if fail_on_gap and any(one.findings.first.verdict == "gap" for one in ranked):
        sys.exit(GATE_TRIPPED)


def print_scan(scan_id: str, as_json: bool) -> list[Results]:
    stored = scans.get(scan_id)
    ranked = stored.ranked()
    if as_json:
        print_json(scan_json(ranked, stored.swap.passed_over))
        return ranked
    say(f"{stored.name} (scan {scan_id}, {stored.status})\n{ranked[0].source}\n")
    say(f"{words.lead(ranked)}\n")
    print_blocks([words.table(ranked)])
    say()
    for one in ranked:
        say(f"{words.title(one)}: {words.sentence(one)}")
    say()
    for line in (*stored.notes, *words.cautions(ranked)):
        say(line)
    spared = sum(results.calls_cached for results in ranked)
    has_reused = any(audit.oldest_reply for audit in stored.audits)
    say(f"Calls: {calls_taken(stored.calls_sent, spared, has_reused=has_reused)}.")
    say(f"To read an attribute's audit: evenhand show {ranked[0].audit.id}")
    return ranked


def _print_estimate(planned: Scan, as_json: bool) -> None:
    expected = scans.estimate(planned)
    each = {one.spec.swap.attribute: one for one in planned.plans if one.spec.swap}
    if as_json:
        print_json(
            {
                "scan": None,
                "status": "planned",
                "attributes": [{"attribute": key, "texts": one.texts} for key, one in each.items()],
                "not_tested": planned.passed_over,
                "calls": {"sent": 0, "cached": expected.cached, "planned": expected.calls},
                "estimate": asdict(expected),
            }
        )
        return
    for attribute, one in each.items():
        say(f"{attribute}: {size_of(one)}")
    say(f"In all, {takes(expected, planned.plans[0])}")
    if planned.note:
        say(planned.note)
