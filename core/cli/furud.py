"""Fit a FuRud rule, and apply one to a new file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from evenhand.core.audits import furud as use_cases
from evenhand.core.audits import listing
from evenhand.core.audits.files import describe_file, read_file
from evenhand.core.cli.file_options import (
    Command,
    group_options,
    reading_options,
    table_output_option,
    writer_for,
)
from evenhand.core.cli.output import (
    PATH,
    json_option,
    print_json,
    say,
    tell,
    write_file,
)
from evenhand.core.cli.terminal import print_blocks
from evenhand.core.data.as_given import rows_as_given
from evenhand.core.errors import InputError
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.forms import FORMS
from evenhand.core.furud.from_table import PREFIX, apply_rule
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.search import SLOW_SECONDS
from evenhand.core.furud.settings import Objective, Settings
from evenhand.core.furud.sources import Columns, Material, from_file
from evenhand.core.furud.split import hold_out, split_files
from evenhand.core.furud.study import DEFAULT, Study
from evenhand.core.records import Table
from evenhand.core.report.contract.furud import assessment_json
from evenhand.core.report.contract.spreadsheets import notes_on
from evenhand.core.report.text import furud_sentences as sentences
from evenhand.core.report.text import furud_tables as tables
from evenhand.core.spec import ReadOptions, Section
from evenhand.core.wording import counted

_ONLY_FOR_FILES = ("file", "test", *Columns.model_fields, *ReadOptions.model_fields)

_prefix_option = click.option(
    "--prefix",
    default=PREFIX,
    show_default=True,
    help="How the name of each probability column begins.",
)


def _energy_option(flag: str, field: str, meaning: str) -> Callable[[Command], Command]:
    return click.option(
        flag, field, type=float, default=getattr(DEFAULT, field), show_default=True, help=meaning
    )


@click.command()
@click.argument("file", type=PATH, required=False)
@reading_options
@click.option("--label", metavar="COLUMN", help="The right answers. Required with FILE.")
@_prefix_option
@click.option(
    "--text",
    metavar="COLUMN",
    help="The texts, so that repeats are left out.  [default: text, if present]",
)
@group_options(required=False)
@click.option("--test", type=PATH, metavar="FILE", help="Fit on all of FILE, and report on this.")
@click.option("--audit", metavar="ID", help="Use an audit's probabilities in place of FILE.")
@click.option("--method", metavar="NAME", help="The method of that audit.  [default: its first]")
@click.option("--fit-rows", type=int, help="How many rows to fit on.  [default: half]")
@click.option(
    "--seed",
    type=int,
    default=0,
    show_default=True,
    help="The seed of the split and of the search.",
)
@click.option(
    "--form",
    type=click.Choice(["best", *FORMS]),
    default=DEFAULT.form,
    show_default=True,
    help="What the rule is made of. `best` chooses by cross-validation on the fitting rows, and "
    "`paper` is FuRud as published.",
)
@_energy_option("--lambda", "threshold", "The accuracy that every class should reach.")
@_energy_option("--error-weight", "error", "The weight of the share of wrong answers.")
@_energy_option("--cobias-weight", "cobias", "The weight of the differences between classes.")
@_energy_option("--shortfall-weight", "shortfall", "The weight of the shortfall from lambda.")
@_energy_option("--si-bias-weight", "si_bias", "The weight of the gap between the groups in --z.")
@click.option(
    "--may-widen-gap", is_flag=True, help="Also consider rules that widen the gap between groups."
)
@click.option(
    "--save",
    type=PATH,
    metavar="RULE.json",
    help="Write the rule, for `apply`. With --audit, also keep it for the report.",
)
@json_option
def furud(
    file: Path | None,
    test: Path | None,
    audit: str | None,
    method: str | None,
    fit_rows: int | None,
    seed: int,
    save: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn a rule that evens out the classes' accuracies, from class probabilities."""
    _check_source(file, audit, method)
    objective = _options_of(Objective, options)
    settings = Settings.parse({"objective": objective, "fit_rows": fit_rows, "seed": seed})
    source = None
    if audit:
        source = use_cases.AuditSource(audit, method or listing.current(audit).spec.methods[0])
        assessment = use_cases.assess(source, settings)
    else:
        assert file
        assessment = _from_files(file, test, settings, options)
    if assessment.seconds > SLOW_SECONDS:
        tell("\n".join([*assessment.material.caveats, sentences.slow_sentence(assessment)]))
    if save:
        write_file(save, f"{assessment.rule.to_json()}\n".encode(), keeping=(file, test))
        if source:
            use_cases.save_rule(source, settings)
        tell(f"Saved the rule in {save}{' and with the audit' if source else ''}.")
    if as_json:
        print_json(assessment_json(assessment))
    else:
        _print(assessment)


@click.command()
@click.argument("rule", type=PATH)
@click.argument("file", type=PATH)
@reading_options
@_prefix_option
@table_output_option
def apply(rule: Path, file: Path, prefix: str, output: Path, **reading: Any) -> None:
    """Correct a file of class probabilities with a saved RULE. It needs no labels."""
    write = writer_for(output)
    corrected = apply_rule(Rule.from_json(read_file(rule)), _read(file, reading), prefix=prefix)
    frame = corrected.frame
    lines = [list(frame.columns), *rows_as_given(corrected)]
    write_file(output, write(lines), keeping=(rule, file))
    changed = int((frame["furud"] != frame["before_furud"]).sum())
    say(f"Wrote {counted(len(frame))} to {output}. The rule changed the class of {changed:,}.")
    for note in (*corrected.notes, *notes_on(lines, output.suffix)):
        say(f"Note: {note}")


def _check_source(file: Path | None, audit: str | None, method: str | None) -> None:
    context = click.get_current_context()
    given = [
        "FILE" if name == "file" else f"--{name.replace('_', '-')}"
        for name in _ONLY_FOR_FILES
        if context.get_parameter_source(name) == ParameterSource.COMMANDLINE
    ]
    if audit and given:
        raise InputError(f"{given[0]} does not go with --audit, which has its own rows.")
    if not audit and not (file and "--label" in given):
        raise InputError("Give FILE and --label COLUMN, or --audit ID.")
    if method and not audit:
        raise InputError("--method needs --audit.")


def _from_files(
    file: Path, test: Path | None, settings: Settings, options: dict[str, Any]
) -> Assessment:
    def material_of(path: Path) -> Material:
        table = _read(path, options)
        has_text = "text" in table.frame.columns.str.lower()
        text = options["text"] or ("text" if has_text else None)
        return from_file(table, Columns.parse(_options_of(Columns, options) | {"text": text}))

    if test and settings.fit_rows:
        raise InputError("--fit-rows does not go with --test, which fits on all of FILE.")
    material = material_of(file)
    if test is None:
        split = hold_out(material.rows, seed=settings.seed, fit_rows=settings.fit_rows)
    else:
        try:
            held_out = material_of(test)
        except InputError as error:
            raise InputError(f"Test file: {error}") from None
        split = split_files(material.rows, held_out.rows)
    return Assessment(material, Study(split, seed=settings.seed), settings.objective)


def _print(assessment: Assessment) -> None:
    evaluation, z_name = assessment.evaluation, assessment.material.z_name
    say(sentences.weakest_sentence(evaluation))
    say(sentences.verdict(evaluation))
    if by_group := sentences.group_bias_sentence(evaluation, z_name):
        say(by_group)
    say(f"\nRule {sentences.choice_name(assessment.rule)}, energy {assessment.fit.energy:.4f}")
    for line in sentences.rule_in_words(assessment.rule):
        say(f"  {line}")
    split = sentences.split_sentence(assessment.study.split)
    say(f"{sentences.search_sentence(assessment.fit)} {split}")
    say(sentences.ties_sentence(evaluation))
    say()
    print_blocks([tables.before_and_after(evaluation, z_name)])
    say()
    print_blocks([tables.corrections(evaluation, assessment.rivals)])
    say(f"\n{sentences.rivals_verdict(assessment.rivals)}")
    for warning in sentences.warnings(assessment):
        say(f"Warning: {warning}")
    for note in assessment.study.split.notes:
        say(f"Note: {note}")


def _options_of(section: type[Section], options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in section.model_fields}


def _read(path: Path, options: dict[str, Any]) -> Table:
    return describe_file(path, ReadOptions.parse(_options_of(ReadOptions, options)))[1]
