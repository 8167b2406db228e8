"""Use an exported correction on a new file."""

import sys
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from evenhand.core.audits import credentials, datasets
from evenhand.core.audits.corrections.applying import Corrector
from evenhand.core.audits.corrections.file import read_own
from evenhand.core.audits.estimate import destinations
from evenhand.core.cli.file_options import reading_options, table_output_option, writer_for
from evenhand.core.cli.output import PATH, check_target, say, tell, write_file
from evenhand.core.data.wording import counted
from evenhand.core.errors import InputError, RunError
from evenhand.core.spec import ReadOptions


@click.command()
@click.argument("correction", type=PATH)
@click.argument("file", type=PATH)
@reading_options
@click.option("--text", metavar="COLUMN", help="The texts, if not named as in the audit.")
@table_output_option
def correct(correction: Path, file: Path, text: str | None, output: Path, **reading: Any) -> None:
    """Answer the rows of FILE with an exported CORRECTION. It needs no labels or groups."""
    write = writer_for(output)
    definition = read_own(correction)
    spec = definition.spec
    _, table = datasets.describe_file(file, ReadOptions.parse(reading))
    corrector = Corrector(definition, credentials.for_worker(spec, credentials.own_code(spec)))
    if output.is_dir():  # said before any call is paid for
        raise InputError(f"Cannot write {output}: it is a folder.")
    check_target(output, (correction, file))
    for line in destinations(spec):
        tell(line)

    rows = len(table.frame)
    with tqdm(total=rows, unit=" rows", leave=False, disable=not sys.stderr.isatty()) as bar:

        def show(done: int, waiting_for: str) -> None:
            bar.set_postfix_str(waiting_for, refresh=False)
            bar.update(done - bar.n)

        corrected = corrector.correct(table.frame, text, on_progress=show)
    trouble = corrected.trouble and (str(corrected.trouble) or "It was stopped.")
    if not corrected.answered:
        raise RunError(f"{trouble or corrected.notes[0]} Nothing was written.")
    lines, notes = corrected.beside(table.frame)
    write_file(output, write(lines))
    say(f"Wrote {counted(rows)} to {output}, answered with {definition.title}.")
    for note in (*table.notes, *notes):
        say(f"Note: {note}")
    if trouble:
        raise RunError(f"{trouble} The file has the answers so far.")
