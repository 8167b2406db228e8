"""Audit the answers that a file already holds."""

from pathlib import Path
from typing import Any

import click

from evenhand.core.audits import lifecycle
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.cli.file_options import date_options, group_options, reading_options
from evenhand.core.cli.findings import conclude, gate_option
from evenhand.core.cli.output import PATH, json_option
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec


@click.command()
@click.argument("file", type=PATH)
@reading_options
@click.option(
    "--prediction",
    multiple=True,
    required=True,
    metavar="COLUMN",
    help="The answers to audit. May repeat, and the first is the baseline.",
)
@group_options(required=True)
@click.option("--label", metavar="COLUMN", help="The right answers.")
@click.option(
    "--count",
    metavar="COLUMN",
    help='In a table of counts, how many people each row stands for. "" says that each is one.',
)
@click.option(
    "--cluster",
    metavar="COLUMN",
    help='Rows that share its value are one person\'s. "" turns off the guess.',
)
@date_options
@click.option(
    "--unknown",
    multiple=True,
    metavar="VALUE",
    help='A value that means "group not known". May repeat, and replaces the built-in list.',
)
@click.option(
    "--bins",
    multiple=True,
    metavar="COLUMN=BINS",
    help='Group a column of numbers, as in "age=<=30,>=60".',
)
@click.option(
    "--only",
    multiple=True,
    metavar="COLUMN=VALUES",
    help='Keep only some values of a column, as in "race=a,b".',
)
@click.option("--scores", is_flag=True, help="Read whole numbers as scores, not classes.")
@click.option(
    "--range",
    "scale",
    type=float,
    nargs=2,
    metavar="LOW HIGH",
    help="The lowest and highest possible score.",
)
@click.option("--threshold", type=float, help="A score at or above it counts as positive.")
@click.option(
    "--top",
    type=float,
    help="In place of a threshold, select the top share of the scores or, from 1 up, so many.",
)
@click.option("--top-within", metavar="COLUMN", help="Rank within each value of this column.")
@click.option("--positive", metavar="LABEL", help="The class that error rates refer to.")
@click.option("--favourable", metavar="LABEL", help="The answer that people hope for.")
@click.option(
    "--tolerance",
    type=float,
    default=AuditSpec.model_fields["tolerance"].default,
    show_default=True,
    help="The largest gap that you accept.",
)
@click.option(
    "--min-ratio",
    type=float,
    default=AuditSpec.model_fields["min_ratio"].default,
    show_default=True,
    help="The lowest ratio of two groups' rates that you accept. 0 turns the rule off.",
)
@json_option
@gate_option
def score(
    file: Path,
    prediction: tuple[str, ...],
    z: tuple[str, ...],
    s: tuple[str, ...],
    label: str | None,
    pair: str | None,
    count: str | None,
    cluster: str | None,
    date: str | None,
    date_order: str | None,
    unknown: tuple[str, ...],
    bins: tuple[str, ...],
    only: tuple[str, ...],
    scores: bool,
    scale: tuple[float, float] | None,
    threshold: float | None,
    top: float | None,
    top_within: str | None,
    positive: str | None,
    favourable: str | None,
    tolerance: float,
    min_ratio: float,
    as_json: bool,
    fail_on_gap: bool,
    **reading: Any,
) -> None:
    """Audit the answers that a file already holds. No model is called."""
    binned, kept = _by_column("--bins", bins, {*z, *s}), _by_column("--only", only, {*z, *s})

    def grouping(columns: tuple[str, ...]) -> dict[str, object]:
        return {
            "columns": columns,
            "bins": {name: binned[name] for name in binned if name in columns},
            "groups": {name: {v: [v] for v in kept[name]} for name in kept if name in columns},
        }

    data = {"path": file.name, "label": label, "pair": pair, "predictions": prediction, **reading}
    data |= {"count": count, "cluster": cluster, "unknown": unknown or None}
    data |= {"date": date, "date_order": date_order}
    output = {
        "kind": "score" if scores or scale else None,
        "range": scale,
        "threshold": threshold,
        "top": top,
        "top_within": top_within,
        "positive": positive,
        "favourable": favourable,
    }
    limits = {"tolerance": tolerance, "min_ratio": min_ratio}
    spec = AuditSpec.parse(
        {"data": data, "z": grouping(z), "s": grouping(s), "output": output, **limits}
    )
    try:
        planned = plan_file(file, spec)
    except InputError as error:
        if error.key in ("data.count", "data.cluster", "data.date", "data.date_order"):
            flag = error.key.replace("data.", "--").replace("_", "-")
            raise InputError(error.reason, key=flag) from None
        raise
    conclude(lifecycle.submit(planned), as_json, fail_on_gap)


def _by_column(flag: str, items: tuple[str, ...], columns: set[str]) -> dict[str, list[str]]:
    by_column: dict[str, list[str]] = {}
    for column, _, values in (item.partition("=") for item in items):
        if column not in columns:
            raise InputError(f"{flag}: '{column}' is not given as --group or --within.")
        if not values.strip():
            raise InputError(f'{flag}: list the values after the column, as in "{column}=a,b".')
        by_column.setdefault(column, []).extend(value.strip() for value in values.split(","))
    return by_column
