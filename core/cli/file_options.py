"""The options that the commands on data files share."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from pathlib import Path
from typing import TypeVar

import click

from evenhand.core.cli.output import PATH
from evenhand.core.errors import InputError
from evenhand.core.report.contract.rows import Value
from evenhand.core.report.contract.spreadsheets import WRITERS

Command = TypeVar("Command", bound=Callable[..., None])

table_output_option = click.option(
    "--output", type=PATH, required=True, help="The .csv or .xlsx file to write."
)


def writer_for(output: Path) -> Callable[[Iterable[Sequence[Value]]], bytes]:
    if (write := WRITERS.get(output.suffix.lower())) is None:
        raise InputError(f"--output must end in {' or '.join(WRITERS)}.")
    return write


def reading_options(command: Command) -> Command:
    """The options that override how a data file is read."""
    return _together(
        click.option("--separator", help="The character between cells, if it was misjudged."),
        click.option("--encoding", help="The file's encoding, such as cp1250 or shift_jis."),
        click.option("--header-row", type=int, help="The row of column names; 0 if there is none."),
        click.option("--sheet", help="The sheet of a workbook to read."),
    )(command)


def group_options(*, required: bool) -> Callable[[Command], Command]:
    """The options that say which rows are compared."""
    return _together(
        click.option(
            "--group",
            "--z",
            "z",
            multiple=True,
            required=required,
            metavar="COLUMN",
            help="The groups to compare, such as gender. May repeat.",
        ),
        click.option(
            "--within",
            "--s",
            "s",
            multiple=True,
            metavar="COLUMN",
            help="Compare groups only among rows that are alike in this. May repeat.",
        ),
        click.option(
            "--pair", metavar="COLUMN", help="Rows that share its value differ only in their group."
        ),
    )


def date_options(command: Command) -> Command:
    """The options that say when each row was decided."""
    return _together(
        click.option("--date", metavar="COLUMN", help="Dates, by which to explain the gap."),
        click.option(
            "--date-order",
            type=click.Choice(["dmy", "mdy", "ymd"]),
            help="The order of day, month and year, if the dates leave it open.",
        ),
    )(command)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)
