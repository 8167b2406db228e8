"""Write an audit's report, rows or definition to a file."""

from pathlib import Path
from typing import Literal

import click

from evenhand.core.audits import lifecycle
from evenhand.core.audits.corrections import file, stored
from evenhand.core.audits.sharing import export as exports
from evenhand.core.cli.output import PATH, tell, write_file
from evenhand.core.errors import InputError


@click.command()
@click.argument("audit_id", metavar="ID")
@click.option(
    "--format",
    "form",
    type=click.Choice([*exports.MEDIA_TYPES, "correction"]),
    required=True,
    help="html is the report; xlsx, csv and jsonl are the rows; toml reproduces the audit; "
    "bundle is all of it, with the whole data file, for `import`; correction is one method, "
    "for `correct`.",
)
@click.option("--output", type=PATH, required=True, help="The file to write.")
@click.option("--method", help="The correction to export. Default: the primary one.")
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
    form: exports.Format | Literal["correction"],
    output: Path,
    method: str | None,
    furud: bool,
    with_demonstrations: bool,
) -> None:
    """Save an audit's report, rows or audit file, a correction, or all of it as a bundle."""
    audit = lifecycle.current(audit_id)
    if form == "correction":
        taken = stored.of_audit(audit.id, method, with_rule=furud)
        write_file(output, file.to_toml(taken, with_demonstrations).encode())
        tell("\n".join([f"Wrote {taken.definition.title} to {output}.", *taken.notes]))
        return
    if method or furud or with_demonstrations:
        raise InputError("--method, --furud and --with-demonstrations need --format correction.")
    write_file(output, exports.export(audit.id, form))
    tell(f"Wrote {output}.")
    if audit.status != "finished" and form != "toml":
        tell(f"The audit is {audit.status}, so this covers the rows done so far.")
