"""`evenhand serve`."""

import os
from pathlib import Path

import click
from streamlit.web import cli as streamlit_cli

from evenhand.core.audits import credentials
from evenhand.core.errors import InputError
from evenhand.core.spec import LOOPBACK, SystemSpec

_APP = Path(__file__).resolve().parents[2] / "app.py"


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--allow", multiple=True, metavar="EMAIL", help="Require sign-in as one of these. May repeat."
)
@click.option("--open", "is_open", is_flag=True, help="Let anyone who can reach it use it.")
@click.option(
    "--function",
    "functions",
    multiple=True,
    metavar="MODULE:NAME",
    help="Offer this Python function as a system to audit. May repeat.",
)
def serve(
    port: int | None,
    headless: bool,
    host: str,
    allow: tuple[str, ...],
    is_open: bool,
    functions: tuple[str, ...],
) -> None:
    """Open the dashboard."""
    if allow:
        os.environ["EVENHAND_ALLOW"] = ",".join(allow)
    if is_open:
        os.environ["EVENHAND_OPEN"] = "1"
    if functions:
        for path in functions:
            SystemSpec.parse({"python": path})
        os.environ[credentials.FUNCTIONS] = ",".join(functions)
    shared = credentials.is_shared_dashboard()
    if host not in LOOPBACK and not shared:
        raise InputError(
            f"On {host}, other machines could read every audit. Add --allow EMAIL for each person "
            "who may sign in, or --open if anyone may."
        )
    # With an address given, Streamlit also has no reason to ask an outside service for one.
    flags = [f"--server.address={host}", f"--server.headless={headless}"]
    if port:
        flags.append(f"--server.port={port}")
    if shared:  # colleagues reach it by names that we cannot know
        flags.append("--server.allowedHosts=*")
    streamlit_cli.main(["run", str(_APP), *flags], prog_name="streamlit")
