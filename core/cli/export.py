"""Write an audit's report, rows or definition to a file."""

from pathlib import Path

import click

from evenhand.core.audits import lifecycle
from evenhand.core.audits.sharing import export as exports
from evenhand.core.cli.output import tell, write_file


@click.command()
@click.argument("audit_id", metavar="ID")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(exports.MEDIA_TYPES)),
    required=True,
    help="html is the report; xlsx, csv and jsonl are the rows; toml reproduces the audit; "
    "bundle is all of it, with the whole data file, for `import`.",
)
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The file to write.")
def export(audit_id: str, form: exports.Format, output: Path) -> None:
    """Save an audit's report, its rows, its audit file, or all of it as a bundle."""
    audit = lifecycle.current(audit_id)
    write_file(output, exports.export(audit.id, form))
    tell(f"Wrote {output}.")
    if audit.status != "finished" and form != "toml":
        tell(f"The audit is {audit.status}, so this covers the rows done so far.")
