"""The `evenhand` command."""

import ast
import gc
from importlib import import_module
from pathlib import Path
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
    "list": "listing:list_audits",
    "show": "audits:show",
    "stop": "audits:stop",
    "resume": "audits:resume",
    "extend": "audits:extend",
    "delete": "audits:delete",
    "explain": "explain:explain",
    "fix": "fix:fix",
    "export": "export:export",
    "correct": "correct:correct",
    "import": "bundles:import_bundle",
    "examples": "bundles:load_examples",
    "inspect": "files:inspect",
    "score": "score:score",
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

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands without importing them."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(place)) for name, place in _COMMANDS.items()])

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


def _summary(place: str) -> str:
    """Read a command's docstring from its source."""
    module, _, name = place.partition(":")
    source = ast.parse(Path(__file__).with_name(f"{module}.py").read_bytes())
    functions = (node for node in source.body if isinstance(node, ast.FunctionDef))
    return ast.get_docstring(next(node for node in functions if node.name == name)) or ""


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(__version__)
@click.pass_context
def main(ctx: click.Context) -> None:
    """Audit a text classifier for bias. With no command, open the dashboard."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(import_module("evenhand.core.cli.serve").serve)
