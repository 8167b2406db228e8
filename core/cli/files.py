"""Show how a file is read, and list or delete the stored data sets."""

from pathlib import Path
from typing import Any

import click

from evenhand.core.audits import datasets
from evenhand.core.audits.files import describe_file
from evenhand.core.cli.file_options import reading_options
from evenhand.core.cli.output import PATH, json_option, print_json, print_table, say
from evenhand.core.data.unknown import count_values
from evenhand.core.spec import ReadOptions


@click.command()
@click.argument("file", type=PATH)
@reading_options
@click.option("--counts", metavar="COLUMN", help="Count this column's values.")
@json_option
def inspect(file: Path, counts: str | None, as_json: bool, **reading: Any) -> None:
    """Show how a file is read."""
    _, table = describe_file(file, ReadOptions.parse(reading))
    values, merged = count_values(table.frame, counts) if counts else (None, [])
    notes = [*table.notes, *merged]
    if as_json:
        print_json(
            {
                "rows": len(table.frame),
                "columns": list(table.frame.columns),
                "counts": values,
                "notes": notes,
                "assumed": table.assumed.model_dump(),
            }
        )
        return
    say(f"{len(table.frame):,} rows. Columns: {', '.join(table.frame.columns)}")
    if values:
        print_table([counts or "", "rows"], values.items())
    for note in notes:
        say(f"Note: {note}")


@click.command("datasets")
@click.option(
    "--delete", metavar="ID", help="Delete this one, with its audits and stored model calls."
)
@json_option
def list_datasets(delete: str | None, as_json: bool) -> None:
    """List the stored data sets, or delete one."""
    if delete:
        outcome = datasets.delete(delete)
        if as_json:
            print_json({"dataset": delete, "status": "deleted", "message": outcome})
        else:
            say(outcome)
        return
    lines = [
        {"dataset": dataset.id, "name": dataset.name, "rows": dataset.rows}
        for dataset in datasets.every()
    ]
    if as_json:
        print_json(lines)
    else:
        print_table(["dataset", "name", "rows"], [list(line.values()) for line in lines])
