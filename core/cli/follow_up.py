"""What the commands share that carry out a follow-up of a stored audit."""

from collections.abc import Mapping
from typing import Any

import click

from evenhand.core.audits import credentials
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.cli.output import tell
from evenhand.core.errors import RunError

_RESUME = "Every reply is kept, and the same command goes on."

spending_cap_option = click.option(
    "--spending-cap",
    type=click.FloatRange(0, min_open=True),
    help="A new spending cap, in dollars.",
)


def run_follow_up(
    follow_up: StoredFollowUp, settings: Mapping[str, Any], spending_cap: float | None = None
) -> None:
    """Start it, and tell what it does until it ends. Raises unless it finishes."""
    follow_up.start(settings, credentials.own_code_of(follow_up.audit.record), spending_cap)
    try:
        run = follow_up.wait(tell)
    except KeyboardInterrupt:
        raise RunError(f"Stopped. {_RESUME}") from None
    if run and run.status != "finished":
        raise RunError(f"{run.message or 'Stopped.'} {_RESUME}")
