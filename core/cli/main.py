"""The `evenhand` command."""

import gc
from importlib import import_module
from typing import Any

import click

from evenhand.core import __version__
from evenhand.core.cli.output import BAD_INPUT, FAILED, tell
from evenhand.core.errors import EvenhandError, InputError

# Imported on use: the worker and the dashboard each need libraries that take seconds to load.
_COMMANDS = {
    "serve": "serve:serve",
    "run": "audits:run",
    "scan": "scan:scan",
    "check": "check:check",
    "list": "audits:list_audits",
    "show": "audits:show",
    "stop": "audits:stop",
    "resume": "audits:resume",
    "extend": "audits:extend",
    "delete": "audits:delete",
    "export": "export:export",
    "correct": "correct:correct",
    "import": "bundles:import_bundle",
    "examples": "bundles:load_examples",
    "inspect": "files:inspect",
    "score": "files:score",
    "furud": "furud:furud",
    "apply": "furud:apply",
    "datasets": "files:list_datasets",
    "worker": "worker:worker",
}


# Imports and large files make millions of lasting objects, which the default rescans for seconds.
gc.set_threshold(200_000)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, name = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"evenhand.core.cli.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EvenhandError as error:
            tell(f"Error: {error}")
            ctx.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:  # such as a full disk under the data folder
            tell(f"Error: {error}")
            ctx.exit(FAILED)


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(__version__)
@click.pass_context
def main(ctx: click.Context) -> None:
    """Audit a text classifier for bias. With no command, open the dashboard."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(import_module("evenhand.core.cli.serve").serve)
