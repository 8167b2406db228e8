"""The gate for a pull request or a scheduled job."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from evenhand.core.audits import checking, lifecycle, loading
from evenhand.core.audits.sharing.audit_file import beside, read_audit_file
from evenhand.core.cli.estimates import announce
from evenhand.core.cli.findings import follow
from evenhand.core.cli.output import (
    GATE_TRIPPED,
    PATH,
    check_target,
    json_option,
    print_frame,
    print_json,
    say,
    tell,
    write_file,
)
from evenhand.core.report.contract.gate import document
from evenhand.core.report.gate import Gate, judge
from evenhand.core.report.text import change_sentences, gate_sentences


@click.command()
@click.argument("audit_file", type=PATH)
@click.option("--method", metavar="M", help="The method or column to judge. Default: the baseline.")
@click.option(
    "--against", metavar="ID_OR_BUNDLE", help="Hold it against this earlier audit of the same rows."
)
@click.option(
    "--max-accuracy-drop",
    type=float,
    metavar="X",
    help="Pass only if accuracy is shown to drop by no more than this, such as 0.02.",
)
@click.option(
    "--markdown",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Also write a short comment to this file.",
)
@json_option
def check(
    audit_file: Path,
    method: str | None,
    against: str | None,
    max_accuracy_drop: float | None,
    markdown: Path | None,
    as_json: bool,
) -> None:
    """Run an audit anew, and exit with 3 unless the system works and is within the tolerance."""
    planned = replace(read_audit_file(audit_file), reuse="none")
    wanted = checking.prepare(planned, method, against, max_accuracy_drop)
    if markdown:
        inputs = [audit_file, beside(audit_file, planned.spec.data.path, "data.path"), against]
        check_target(markdown, tuple(Path(one) for one in inputs if one and os.path.isfile(one)))  # noqa: PTH113
    told = announce(wanted.plan)
    audit_id = lifecycle.submit(wanted.plan)
    tell(f"Audit {audit_id}. `evenhand show {audit_id}` prints all of its findings.")
    follow(audit_id, told)

    gate = judge(loading.load(audit_id), wanted.method, wanted.earlier, max_accuracy_drop)
    if as_json:
        print_json(document(gate))
    else:
        _print(gate)
    if markdown:
        write_file(markdown, gate_sentences.markdown(gate).encode())
    if not gate.passed:
        sys.exit(GATE_TRIPPED)


def _print(gate: Gate) -> None:
    say(f"Check {gate_sentences.outcome(gate)}.\n{gate_sentences.subject(gate)}\n")
    for line in gate_sentences.reason_lines(gate):
        say(f"{line}\n")
    say(gate_sentences.standing(gate))
    if gate.change:
        say(f"\n{change_sentences.basis(gate.change, gate.results)}")
        if len(table := change_sentences.table(gate.change.drift)):
            print_frame(table)
