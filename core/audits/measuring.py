"""Turns an audit's answers into its results, wherever the answers are kept."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

import pandas as pd

from evenhand.core.data.conversations import texts_in
from evenhand.core.designs import design_of
from evenhand.core.designs.base import Predictions
from evenhand.core.designs.thresholds import read_answers
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import first_method, traits_of
from evenhand.core.records import AuditRecord, Prediction, Sample, outcomes_of
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.systems.column import read_predictions
from evenhand.core.wording import counted

_cut = attrgetter("threshold", "top", "top_within")


def of_answers(
    audit: AuditRecord,
    sample: Sample,
    answers: pd.DataFrame,
    notes: Sequence[str],
    frame: pd.DataFrame | None = None,
    predictions: Predictions | None = None,
) -> Results:
    """`answers` has a line for each method and row, as `records.outcome_table` makes it.

    The design says whether it has a use for the data's `frame` and the `predictions` in full.
    """
    by_row = _without_unsure_scores(answers, audit.as_read.spec).set_index("row")
    outcomes = {method: by_row[by_row["method"] == method] for method in audit.spec.methods}
    notes = [*notes, *sample.notes, *_unedited(audit.spec, outcomes), *_truncated(answers)]
    return _results(audit, sample, outcomes, notes, frame, predictions)


def of_columns(
    audit: AuditRecord, sample: Sample, frame: pd.DataFrame, notes: Sequence[str]
) -> Results:
    spec = audit.as_read.spec
    if spec.data.text:
        texts = texts_in(frame[spec.data.text], spec.data)
        sample = replace(sample, rows=sample.rows.assign(text=texts))
    columns, more_notes = read_predictions(frame, spec, sample)
    no_calls: dict[str, Any] = {
        "label_mass": float("nan"),
        "calls": 0,
        "guess": "",
        "checks": None,
        "truncated": False,
    }
    outcomes = {
        name: given.assign(probabilities=None, **no_calls) for name, given in columns.items()
    }
    return _results(audit, sample, outcomes, [*notes, *sample.notes, *more_notes], frame)


def read_alike(results: Results, method: str, made: Mapping[int, Prediction]) -> pd.DataFrame:
    """Read further answers to some of an audit's rows as its own were read, but select no top."""
    spec, reading = results.audit.spec, results.findings.reading
    # Or these few answers would be left to tell whether they are scores.
    kind = "score" if reading.graded or reading.is_cut else "label"
    spec = spec.but(output=spec.output.but(kind=kind, top=None, top_within=None))
    answers = outcomes_of({(method, row): prediction for row, prediction in made.items()})
    outcome = _without_unsure_sides(answers, spec).set_index("row")
    return read_answers({method: outcome}, results.sample, spec).outcomes[method]


def check_columns(frame: pd.DataFrame, spec: AuditSpec, sample: Sample) -> None:
    """Refuse prediction columns that cannot be used, and settings that do not fit them."""
    outcomes, _ = read_predictions(frame, spec, sample)
    if mistakes := read_answers(outcomes, sample, spec, frame).mistakes:
        raise InputError(" ".join(mistakes))


def _is_only_a_bound(answers: pd.DataFrame) -> pd.Series:
    """Where a top-k list left the positive class out, the score is only the most it could be."""
    return answers["unlisted"].astype(bool) & answers["probabilities"].isna()


def _without_unsure_scores(answers: pd.DataFrame, spec: AuditSpec) -> pd.DataFrame:
    is_first = (answers["method"] == first_method(spec)) & (answers["failure"] == "")
    if is_first.any() and _is_only_a_bound(answers)[is_first].all():  # its name may be wrong
        return answers.assign(failure=answers["failure"].replace("", "positive class never listed"))
    return _without_unsure_sides(answers, spec)


def _without_unsure_sides(answers: pd.DataFrame, spec: AuditSpec) -> pd.DataFrame:
    """A bound that reaches the threshold does not tell on which side the score lies."""
    if (threshold := spec.output.threshold) is None:
        return answers
    is_unsure = _is_only_a_bound(answers) & (answers["score"] >= threshold)
    return answers.assign(failure=answers["failure"].mask(is_unsure, "no score"))


def _truncated(answers: pd.DataFrame) -> Iterator[str]:
    if count := answers.loc[answers["truncated"].astype(bool), "row"].nunique():
        yield (
            f"The system cut {count:,} of {counted(answers['row'].nunique(), 'text')} short, so "
            "what came after the cut had no effect."
        )


def _unedited(spec: AuditSpec, outcomes: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    for name, method in traits_of(spec).items():
        checks = outcomes[name]["checks"].tolist() if method.uses_editor else []
        if count := sum(not edits for edits in checks):
            yield (
                f"{method.title} found nothing to swap in {count:,} of "
                f"{counted(len(checks), 'text')}, and classified those as they are."
            )


def _results(
    audit: AuditRecord,
    sample: Sample,
    outcomes: dict[str, pd.DataFrame],
    notes: list[str],
    frame: pd.DataFrame | None,
    predictions: Predictions | None = None,
) -> Results:
    planned, audit = audit.spec.output, audit.as_read
    design = design_of(audit.spec, sample)
    if frame is not None:
        sample = design.by_person(sample, frame)
    answers, chosen = read_answers(outcomes, sample, audit.spec, frame), audit.spec.output
    is_late = answers.reading.is_cut and _cut(chosen) != _cut(planned)
    answers = replace(answers, reading=replace(answers.reading, threshold_chosen_late=is_late))
    findings = design.measure(answers, frame, predictions)
    notes += [*sample.notes, *answers.mistakes, *answers.notes]
    if findings.unpaired:
        notes.append(
            f"Left out {counted(findings.unpaired)} in no pair when comparing groups: a row is "
            "compared only with the rows of another group in its own set."
        )
    if findings.reading.is_cut and (answers.sample.rows["label"] != "").any():
        sample = answers.sample  # so that a row is shown as right exactly when it counts as right
    unique = tuple(dict.fromkeys(notes))
    return Results(audit, sample, answers.outcomes, findings, unique, answers.mistakes)
