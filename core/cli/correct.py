"""Use an exported correction on a new file."""

import shlex
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import pandas as pd

from evenhand.core.audits import credentials
from evenhand.core.audits.corrections import permissions
from evenhand.core.audits.corrections.applying import PREDICTION, Corrected, Corrector, inputs_of
from evenhand.core.audits.corrections.definition import Definition
from evenhand.core.audits.corrections.file import read
from evenhand.core.audits.corrections.kept import ReplyFile
from evenhand.core.audits.corrections.permissions import KeySlot
from evenhand.core.audits.files import describe_file
from evenhand.core.audits.notices import destinations
from evenhand.core.audits.progress_bar import progress_bar
from evenhand.core.cli.file_options import reading_options, table_output_option, writer_for
from evenhand.core.cli.key_options import KeyFor, key_for_option, read_keys
from evenhand.core.cli.output import PATH, check_target, say, tell, write_file
from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError, RunError
from evenhand.core.report.contract.spreadsheets import notes_on
from evenhand.core.spec import ReadOptions
from evenhand.core.systems.function import Function, import_function
from evenhand.core.wording import counted


@click.command()
@click.argument("correction", type=PATH)
@click.argument("file", type=PATH)
@reading_options
@click.option("--text", metavar="COLUMN", help="The texts, if not named as in the audit.")
@table_output_option
@click.option(
    "--function",
    "import_path",
    metavar="MODULE:NAME",
    help="Import and run this Python function, which the correction names.",
)
@key_for_option
@click.option(
    "--spending-cap",
    type=click.FloatRange(0, min_open=True),
    help="Stop at this many dollars.  [default: the audit's cap]",
)
def correct(
    correction: Path,
    file: Path,
    text: str | None,
    output: Path,
    import_path: str | None,
    key_for: tuple[str, ...],
    spending_cap: float | None,
    **reading: Any,
) -> None:
    """Answer the rows of FILE with an exported CORRECTION. It needs no labels or groups."""
    write = writer_for(output)
    definition, slots = read(correction)
    definition = definition.capped_at(spending_cap)
    _, table = describe_file(file, ReadOptions.parse(reading))
    inputs_of(definition, table.frame, text)
    if output.is_dir():  # said before any call is paid for
        raise InputError(f"Cannot write {output}: it is a folder.")
    check_target(output, (correction, file))
    keys = credentials.secrets_of(definition.spec, _keys(slots, read_keys(key_for)))
    function = _function(definition, import_path, correction)
    for line in destinations(definition.spec):
        tell(line)

    kept = ReplyFile(output.with_name(f"{output.name}.unfinished"))
    if kept.by_key:
        tell(f"Going on from the answers in {kept.path}. To ask afresh, delete that file.")
    corrected = _with_progress(Corrector(definition, keys, kept), table.frame, text, function)
    trouble = corrected.trouble and (str(corrected.trouble) or "It was stopped.")
    go_on = f" The answers are kept in {kept.path}, and the same command goes on from them."
    go_on = go_on if kept.by_key else ""
    if not corrected.answered:
        raise RunError(f"{trouble or corrected.notes[0]} Nothing was written to {output}.{go_on}")
    if earlier := _answers_at_stake(output, corrected):
        raise RunError(
            f"{trouble or corrected.notes[0]} {output} was left as it is, since it answers "
            f"{counted(earlier)} and this run only {corrected.answered:,}. To replace it anyway, "
            f"delete it.{go_on}"
        )
    lines, notes = corrected.beside(table)
    try:
        write_file(output, write(lines))
    except InputError as error:
        raise InputError(f"{error}{go_on}") from None
    say(f"Wrote {counted(len(table.frame))} to {output}, answered with {definition.title}.")
    for note in (*table.notes, *notes, *notes_on(lines, output.suffix)):
        say(f"Note: {note}")
    if trouble:
        raise RunError(f"{trouble} The file has the answers so far.{go_on}")
    kept.forget(corrected.calls)


def _keys(slots: Sequence[KeySlot], given: Sequence[KeyFor]) -> Keys:
    keys = {permissions.slot_at(key.address, slots, key.variable).name: key.value for key in given}
    if missing := permissions.unfilled(slots, keys):
        pairs = (
            f"{permissions.address_of(slot, slots)}={slot.variable or 'VARIABLE'}"
            for slot in missing
        )
        options = " ".join(f"--key-for {shlex.quote(pair)}" for pair in pairs)
        raise InputError(
            "This correction needs a key, and a file gets none unless you give it. If that "
            f"address may have that variable's value, add: {options}"
        )
    return keys


def _function(definition: Definition, allowed: str | None, correction: Path) -> Function | None:
    system = definition.system
    named = system.python if system else None
    if system and system.function:
        raise InputError(f"{system.function} was passed from Python, so only Python can ask it.")
    if named and named != allowed:
        raise permissions.refusal_to_run(named, f"add: --function {named}")
    if allowed and not named:
        raise InputError("--function: this correction's system is no Python function.")
    return import_function(named, permissions.folder_for(named, correction)) if named else None


def _with_progress(
    corrector: Corrector, frame: pd.DataFrame, text: str | None, function: Function | None
) -> Corrected:
    """Run the correction under a progress bar. SIGTERM ends it as Ctrl-C does."""
    with progress_bar(None, total=len(frame), unit=" rows") as bar:

        def show(done: int, waiting_for: str) -> None:
            bar.set_postfix_str(waiting_for, refresh=False)
            bar.update(done - bar.n)

        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return corrector.correct(frame, text, function, show)
        finally:
            signal.signal(signal.SIGTERM, usual)


def _answers_at_stake(output: Path, corrected: Corrected) -> int:
    """Count the answers in `output` if this run, being a shorter rerun, would replace them."""
    if not output.is_file() or corrected.answered == len(corrected.answers):
        return 0
    try:
        earlier = describe_file(output, ReadOptions())[1].frame
    except InputError:
        return 0
    answered = int((earlier[PREDICTION] != "").sum()) if PREDICTION in earlier else 0
    is_rerun = corrected.trouble or len(earlier) == len(corrected.answers)
    return answered if is_rerun and answered > corrected.answered else 0
