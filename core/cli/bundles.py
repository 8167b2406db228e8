"""Bring in a colleague's audits, or the recorded examples."""

from pathlib import Path

import click

from evenhand.core.audits.files import read_file
from evenhand.core.audits.sharing import bundles, examples
from evenhand.core.cli.output import PATH, json_option, print_json, say


@click.command("import")
@click.argument("bundle", type=PATH)
@json_option
def import_bundle(bundle: Path, as_json: bool) -> None:
    """Add the audits in a bundle that `export --format bundle` wrote."""
    _print(bundles.receive(read_file(bundle)), as_json)


@click.command("examples")
@json_option
def load_examples(as_json: bool) -> None:
    """Add the recorded examples, or bring back those that were deleted."""
    _print(examples.load(examples.recordings()), as_json)


def _print(arrivals: list[bundles.Arrival], as_json: bool) -> None:
    if as_json:
        print_json(
            [
                {"audit": arrival.audit, "name": arrival.name, "new": arrival.is_new}
                for arrival in arrivals
            ]
        )
        return
    for arrival in arrivals:
        say(arrival.sentence)
