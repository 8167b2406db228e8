"""What the commands share that carry out a follow-up of a stored audit."""

import time
from collections.abc import Mapping
from typing import Any

import click

from evenhand.core.audits import credentials
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.cli.output import tell
from evenhand.core.errors import RunError

_SECONDS_A_LOOK = 0.2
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
    told = ""
    try:
        while (job := follow_up.job) and job.active:
            if job.message and job.message != told:
                tell(told := job.message)
            time.sleep(_SECONDS_A_LOOK)
    except KeyboardInterrupt:
        follow_up.stop()
        raise RunError(f"Stopped. {_RESUME}") from None
    if job and job.status != "finished":
        raise RunError(f"{job.message or 'Stopped.'} {_RESUME}")
