"""Write docs/cli.md from the commands, and docs/glossary.md from the glossary.

python -m docs.commands
"""

from collections import Counter
from pathlib import Path

import click

from evenhand.core.cli.main import main
from evenhand.core.report.glossary import GLOSSARY

FOLDER = Path(__file__).parent
MARK = "<!-- The rest of this page is written by `python -m docs.commands`. -->\n"
_SHARED_FROM = 3  # commands that take an option, for it to be listed once

Option = tuple[str, str]  # how it is spelt, and its help


def pages() -> dict[Path, str]:
    """Return each page as it should be: its own opening, and then what the code says."""
    bodies = {FOLDER / "cli.md": _commands(), FOLDER / "glossary.md": _terms()}
    return {
        page: f"{page.read_text('utf-8').partition(MARK)[0]}{MARK}\n{body}\n"
        for page, body in bodies.items()
    }


def _terms() -> str:
    return "\n".join(f"- **{term}:** {meaning}" for term, meaning in GLOSSARY.items())


def _commands() -> str:
    root = click.Context(main, info_name="evenhand")
    commands = [
        click.Context(main.get_command(root, name), root, name) for name in main.list_commands(root)
    ]
    uses = Counter(option for command in commands for option in _options(command))
    shared = [option for option, count in uses.items() if count >= _SHARED_FROM]
    parts = ["## Options of several commands", _table(shared), "## Commands"]
    for command in commands:
        parts += _section(command, shared)
    return "\n\n".join(parts)


def _section(context: click.Context, shared: list[Option]) -> list[str]:
    command, options = context.command, _options(context)
    arguments = command.collect_usage_pieces(context)[1:]
    own = [option for option in options if option not in shared]
    others = ", ".join(f"`{option[0].split()[0]}`" for option in options if option in shared)
    return [
        f"### `{' '.join([str(context.info_name), *arguments])}`",
        f"{command.help} It takes {others}." if others else str(command.help),
        *([_table(own)] if own else []),
    ]


def _options(context: click.Context) -> list[Option]:
    given = (one for one in context.command.params if isinstance(one, click.Option))
    return [record for one in given if (record := one.get_help_record(context))]


def _table(options: list[Option]) -> str:
    lines = [[f"`{spelling}`", " ".join(meaning.split())] for spelling, meaning in options]
    cells = (" | ".join(cell.replace("|", r"\|") for cell in line) for line in lines)
    return "\n".join(["| Option | Meaning |", "|---|---|", *(f"| {line} |" for line in cells)])


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
