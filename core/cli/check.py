"""The gate for a pull request or a scheduled job."""

import os
import sys
from pathlib import Path

import click

from evenhand.core.audits import checking, lifecycle
from evenhand.core.audits.sharing.audit_file import data_file_of, read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.cli.estimates import announce
from evenhand.core.cli.findings import follow
from evenhand.core.cli.output import (
    GATE_TRIPPED,
    PATH,
    check_target,
    json_option,
    print_json,
    say,
    tell,
    write_file,
)
from evenhand.core.cli.terminal import print_blocks, print_lead, print_limits
from evenhand.core.report.contract.gate import gate_json
from evenhand.core.report.document import Document
from evenhand.core.report.gate import Gate
from evenhand.core.report.render.markdown import comment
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
    planned = read_audit_file(audit_file).reusing("none")
    wanted = checking.prepare(planned, method, against, max_accuracy_drop)
    if markdown:
        inputs = [audit_file, data_file_of(planned.spec, audit_file), against]
        files = (Path(name) for name in inputs if name and os.path.isfile(name))  # noqa: PTH113
        check_target(markdown, tuple(files))
    told = announce(wanted.plan)
    audit_id = lifecycle.submit(wanted.plan)
    tell(f"Audit {audit_id}. `evenhand show {audit_id}` prints all of its findings.")
    follow(audit_id, told)

    audit = StoredAudit.load(audit_id)
    gate, document = audit.check(wanted.method, wanted.earlier, max_accuracy_drop)
    if as_json:
        print_json(gate_json(gate, document))
    else:
        print_check(gate, document)
    if markdown:
        write_file(markdown, comment(gate, document).encode())
    if not gate.passed:
        sys.exit(GATE_TRIPPED)


def print_check(gate: Gate, document: Document) -> None:
    say(f"Check {gate_sentences.outcome(gate)}.\n{gate_sentences.subject(gate)}\n")
    print_lead(document)
    for line in (*gate_sentences.reason_lines(gate), gate_sentences.answers(gate)):
        say(f"{line}\n")
    if gate.change:
        say(change_sentences.basis(gate.change, gate.results))
        print_blocks([change_sentences.table(gate.change.drift)])
    print_limits(document)
