"""Follow a run to its end, print what it found, and exit with the code that says so."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

import click
from rich import progress as bars
from rich.console import Console

from evenhand.core.audits import scans
from evenhand.core.audits.notices import notices
from evenhand.core.audits.progress import Progress, progress_of
from evenhand.core.cli.output import FAILED, GATE_TRIPPED, print_json, say, tell
from evenhand.core.cli.terminal import print_document
from evenhand.core.report.text.costs import calls_taken, duration

gate_option = click.option(
    "--fail-on-gap", is_flag=True, help="Exit with 3 if any method's verdict is a gap."
)

_POLL_SECONDS = 0.25
_LOG_SECONDS = 30


def follow(any_id: str, told: Iterable[str] = ()) -> None:
    """Also passes on each notice beyond those `told`, such as what the server's probe found."""
    try:
        members = scans.find(any_id).audits
        _watch(lambda: [progress_of(audit.id) for audit in members], told)
    except KeyboardInterrupt:
        scans.find(any_id).stop()


def _watch(look: Callable[[], list[Progress]], told: Iterable[str]) -> None:
    """A bar for each audit, until none is active."""
    said = set(told)
    console = Console(stderr=True)
    columns = (
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    logged = time.monotonic()
    with bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        tasks: dict[str, bars.TaskID] = defaultdict(lambda: bar.add_task("", total=1))
        while (every := look()) and any(now.audit.active for now in every):
            for line in (line for line in notices(every[0].audit.spec) if line not in said):
                said.add(line)
                tell(line)
            is_due = not console.is_terminal and time.monotonic() - logged > _LOG_SECONDS
            for now in every:
                doing = (f"{now.audit.spec.z_name}: " if len(every) > 1 else "") + _doing(now)
                bar.update(tasks[now.audit.id], completed=now.stage_share, description=doing)
                if is_due:
                    logged = time.monotonic()
                    tell(f"{now.stage_share:.0%}  {doing}")
            time.sleep(_POLL_SECONDS)


def conclude(any_id: str, as_json: bool, fail_on_gap: bool) -> None:
    stored = scans.find(any_id)
    print_findings(stored, as_json)
    if stored.status != "finished":
        why = " ".join([f"The {stored.noun} is {stored.status}.", *stored.messages])
        tell(f"{why} Go on with: evenhand resume {stored.id}")
        sys.exit(FAILED)
    if not any(audit.has_answers for audit in stored.audits):
        why = stored.audits[0].why_unread()
        tell(f"No row got a usable answer, so nothing was measured. {why}".strip())
        sys.exit(FAILED)
    methods = (method for audit in stored.audits for method in audit.findings.methods.values())
    if fail_on_gap and any(method.verdict == "gap" for method in methods):
        sys.exit(GATE_TRIPPED)


def print_findings(stored: scans.Stored, as_json: bool) -> None:
    if as_json:
        print_json(stored.to_dict())
        return
    document = stored.document()
    say(f"{document.title} ({stored.noun} {stored.id}, {stored.status})\n{document.source}\n")
    print_document(document)
    if stored.audits[0].spec.is_live:
        say(f"Calls: {calls_taken([audit.results for audit in stored.audits])}.")
    if isinstance(stored, scans.StoredScan):
        say(f"To read an attribute's audit: evenhand show {stored.leading.id}")


def _doing(now: Progress) -> str:
    audit = now.audit
    about = "at most" if now.may_end_early else "about"
    left = f", {about} {duration(now.seconds_left)} left" if now.seconds_left else ""
    texts = now.texts_so_far and f"{now.texts_so_far}, "
    return audit.message or f"{texts}{audit.calls_sent:,} calls{left}"
