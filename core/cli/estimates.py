"""What is said before a run: where the text will go, and what the run would take."""

import click

from evenhand.core.audits.estimate import Estimate
from evenhand.core.audits.notices import notices, variable_notices
from evenhand.core.audits.planning import Plan
from evenhand.core.cli.output import tell
from evenhand.core.designs import design_of
from evenhand.core.errors import InputError
from evenhand.core.records import Reuse
from evenhand.core.report.text.costs import dollars, duration
from evenhand.core.wording import counted

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Estimate the calls, time and cost. Send and store nothing."
)
fresh_option = click.option(
    "--fresh",
    is_flag=True,
    help="Reuse no stored reply, not even of the built-in model or of a hub model.",
)
reuse_option = click.option(
    "--reuse",
    is_flag=True,
    help="Take stored replies of a system that may have changed, and say how old they are.",
)


def reuse_of(fresh: bool, reuse: bool) -> Reuse:
    if fresh and reuse:
        raise InputError("Give --fresh or --reuse, not both.")
    return "none" if fresh else "any" if reuse else "pinned"


def announce(plan: Plan) -> list[str]:
    """Returns the notices that it gave, so that they are not given again."""
    told = [*notices(plan.spec), *variable_notices(plan.spec)]
    for line in told:
        tell(line)
    if warning := plan.graph_warning():
        tell(f"Warning: {warning}")
    return told


def size_of(plan: Plan) -> str:
    spec = plan.spec
    if plan.texts is None or spec.z is None:
        return f"{len(plan.sample.rows):,} rows"
    most = "at most " if design_of(spec).stops_early else ""
    texts = f"{most}{counted(plan.texts, 'text')}"
    groups = len(spec.z.contexts)
    controls = " and as a control" if len(plan.sample.rows) > plan.texts * groups else ""
    return f"{texts}, each for {groups} groups{controls}"


def takes(expected: Estimate, plan: Plan) -> str:
    early = design_of(plan.spec).stops_early
    most = "up to about " if early else ""
    cost = f"{most if expected.cost else ''}{dollars(expected.cost)}"
    sentences = [
        f"{most}{expected.calls:,} calls to send and {expected.cached:,} to reuse, about "
        f"{expected.input_tokens + expected.output_tokens:,} tokens and "
        f"{duration(expected.seconds)}. Cost: {cost}."
    ]
    if plan.spec.task and expected.calls:
        sentences.append("Each unreadable reply takes one more call.")
    if early:
        sentences.append(
            "A swap test stops once its verdict is settled, often after a few dozen texts."
        )
    return " ".join(sentences)
