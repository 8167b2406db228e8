"""`evenhand worker`."""

import os
from pathlib import Path

import click

from evenhand.core.audits.follow_ups import open_run
from evenhand.core.cli.key_options import key_for_option, read_keys
from evenhand.core.cli.output import tell
from evenhand.core.engine.worker import Worker


@click.command()
@key_for_option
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
    keys |= {key.address: key.value for key in read_keys(key_for)}
    try:
        Worker(keys, open_run).serve(until_idle, lambda: tell(f"Worker {os.getpid()} is ready."))
    except KeyboardInterrupt:
        os._exit(0)  # every reply is already stored, and waiting for threads could take minutes
