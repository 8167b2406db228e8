"""Write an audit's report, rows or definition to a file."""

from pathlib import Path
from typing import Literal

import click

from evenhand.core.audits import scans
from evenhand.core.audits.corrections import file
from evenhand.core.audits.sharing import formats
from evenhand.core.cli.output import PATH, tell, write_file
from evenhand.core.errors import InputError


@click.command()
@click.argument("audit_id", metavar="ID")
@click.option(
    "--format",
    "form",
    type=click.Choice([*formats.MEDIA_TYPES, "correction"]),
    required=True,
    help="html is the report; xlsx, csv and jsonl are the rows; toml reproduces the audit; "
    "bundle is all of it, with the whole data file, for `import`; correction is one method, "
    "for `correct`.",
)
@click.option("--output", type=PATH, required=True, help="The file to write.")
@click.option(
    "--method",
    help="The correction to export, or best for the one that `fix` proved. "
    "Default: the primary one.",
)
@click.option(
    "--furud", is_flag=True, help="End the correction with the FuRud rule last saved for it."
)
@click.option(
    "--with-demonstrations",
    is_flag=True,
    help="Let the correction hold the rows of your data that its prompt shows.",
)
def export(
    audit_id: str,
    form: formats.Format | Literal["correction"],
    output: Path,
    method: str | None,
    furud: bool,
    with_demonstrations: bool,
) -> None:
    """Save an audit's or a scan's report, rows, audit file or bundle, or a correction."""
    stored = scans.find(audit_id)
    if form == "correction":
        if isinstance(stored, scans.StoredScan):
            raise InputError(
                f"A correction belongs to one audit. `evenhand show {audit_id}` lists the scan's."
            )
        taken = stored.correction_with_rule(method) if furud else stored.correction(method)
        write_file(output, file.to_toml(taken, with_demonstrations).encode())
        tell("\n".join([f"Wrote {taken.definition.title} to {output}.", *taken.notes]))
        return
    if method or furud or with_demonstrations:
        raise InputError("--method, --furud and --with-demonstrations need --format correction.")
    write_file(output, stored.export(form))
    tell(f"Wrote {output}.")
    if stored.status != "finished" and form != "toml":
        tell(f"The {stored.noun} is {stored.status}, so this covers the rows done so far.")
