"""`evenhand worker`."""

import os
from pathlib import Path

import click

from evenhand.core.cli.output import tell
from evenhand.core.engine.worker import Worker
from evenhand.core.errors import InputError


@click.command()
@click.option(
    "--key-for",
    multiple=True,
    metavar="URL=VARIABLE",
    help="Send the key in this environment variable to this base URL. May repeat.",
)
@click.option(
    "--function",
    "functions",
    multiple=True,
    metavar="MODULE:NAME",
    help="Run this Python function for any audit that names it. May repeat.",
)
@click.option("--until-idle", is_flag=True, help="Leave when there has been no work for a while.")
def worker(key_for: tuple[str, ...], functions: tuple[str, ...], until_idle: bool) -> None:
    """Work on submitted audits. One is started for you when none is running."""
    keys = dict.fromkeys(functions, str(Path.cwd()))
    for url, _, variable in (pair.rpartition("=") for pair in key_for):
        if not url or not os.environ.get(variable):
            raise InputError("--key-for takes URL=VARIABLE, and that variable must be set.")
        keys[url.rstrip("/")] = os.environ[variable].strip()
    try:
        Worker(keys).serve(until_idle, lambda: tell(f"Worker {os.getpid()} is ready."))
    except KeyboardInterrupt:
        os._exit(0)  # every reply is already stored, and waiting for threads could take minutes
