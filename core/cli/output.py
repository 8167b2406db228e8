"""Exit codes, and printing in which users' text is never markup or a terminal code."""

import io
import json
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from evenhand.core.errors import InputError

FAILED, BAD_INPUT, GATE_TRIPPED = 1, 2, 3

PATH = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

# On Windows, redirected output is cp1252, which lacks most characters.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="backslashreplace")


def say(text: str = "") -> None:
    click.echo(_CONTROL.sub("\ufffd", text))


def tell(text: str) -> None:
    """To standard error, which leaves standard output to the result."""
    click.echo(_CONTROL.sub("\ufffd", text), err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(_plain(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def check_target(path: Path, keeping: tuple[Path | None, ...] = ()) -> None:
    """Refuse a file to be written that is one of the inputs, or whose folder is missing."""
    try:
        path.parent.stat()
        if path.exists() and any(kept and path.samefile(kept) for kept in keeping):
            raise InputError(f"{path} is one of the inputs. Choose another name.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_file(path: Path, content: bytes, keeping: tuple[Path | None, ...] = ()) -> None:
    check_target(path, keeping)
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(path: Path, content: bytes) -> None:
    """An earlier file stays whole until all of the new one is on the disk."""
    part = path.with_name(f".evenhand-{secrets.token_hex(4)}.part")
    try:
        with part.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # fails, as it should, if the file is read-only
                shutil.copymode(path, part)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def _plain(value: object) -> Text:
    return Text(_CONTROL.sub("\ufffd", str(value)))
