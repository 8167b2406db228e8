"""From an audit's answers to its results, wherever the answers are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import pandas as pd

from evenhand.core.data.groups import assign
from evenhand.core.data.wording import counted
from evenhand.core.designs import versions as pairing
from evenhand.core.designs.thresholds import Decided, decide
from evenhand.core.errors import InputError
from evenhand.core.methods.edits import BY_EDITS
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import (
    OUTCOME_COLUMNS,
    Audit,
    Prediction,
    Sample,
    WholeAudit,
    outcome_table,
)
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.fixed_sample import Findings, measure
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.swap_findings import at_every_look
from evenhand.core.systems.column import read_predictions

_BY_CONSTRUCTION = (BY_EDITS,)  # it evens out a text with the editor that made the variants


def of_answers(
    audit: Audit,
    sample: Sample,
    answers: pd.DataFrame,
    notes: Sequence[str],
    frame: pd.DataFrame | None = None,
    predictions: Mapping[tuple[str, int], Prediction] | None = None,
) -> Results:
    """`answers` has a line for each method and row, as `records.outcome_table` makes it.

    With the data's `frame`, each of several Z columns is also measured alone. With
    Balanced OOC's `predictions` in full, its rewrites are compared as pairs.
    """
    by_row = answers.set_index("row")
    outcomes = {method: by_row[by_row["method"] == method] for method in audit.spec.methods}
    results = _results(
        audit, sample, outcomes, frame, [*notes, *sample.notes, *_unedited(outcomes)]
    )
    if predictions and pairing.pairs_rewrites(audit.spec):
        return replace(results, rewritten=pairing.of_rewrites(audit.spec, sample, predictions))
    return results


def of_whole(whole: WholeAudit) -> Results:
    """For an audit that is held in memory."""
    audit, sample, frame, notes = whole.audit, whole.sample, whole.table.frame, whole.table.notes
    if not audit.spec.is_live:
        return of_columns(audit, sample, frame, notes)
    lines = (
        vars(made) | made.summary() | {"method": method, "row": row}
        for (method, row), made in whole.predictions.items()
    )
    answers = outcome_table(map(itemgetter(*OUTCOME_COLUMNS), lines))
    return of_answers(audit, sample, answers, notes, frame, whole.predictions)


def of_columns(audit: Audit, sample: Sample, frame: pd.DataFrame, notes: Sequence[str]) -> Results:
    spec = audit.spec
    if spec.data.text:
        sample = replace(sample, rows=sample.rows.assign(text=frame[spec.data.text]))
    columns, more_notes = read_predictions(frame, spec, sample)
    no_calls: dict[str, Any] = {"label_mass": float("nan"), "calls": 0, "guess": "", "checks": None}
    outcomes = {name: own.assign(probabilities=None, **no_calls) for name, own in columns.items()}
    return _results(audit, sample, outcomes, frame, [*notes, *sample.notes, *more_notes])


def check_columns(frame: pd.DataFrame, spec: AuditSpec, sample: Sample) -> None:
    """Refuse prediction columns that cannot be used, and settings that do not fit them."""
    if mistakes := decide(read_predictions(frame, spec, sample)[0], sample, spec).mistakes:
        raise InputError(" ".join(mistakes))


def _unedited(outcomes: Mapping[str, pd.DataFrame]) -> list[str]:
    checks = outcomes[BY_EDITS]["checks"].tolist() if BY_EDITS in outcomes else []
    if not (count := sum(not edits for edits in checks)):
        return []
    return [
        f"OOC by edits found nothing to swap in {count:,} of {counted(len(checks), 'text')}, "
        "and classified those as they are."
    ]


def _results(
    audit: Audit,
    sample: Sample,
    outcomes: dict[str, pd.DataFrame],
    frame: pd.DataFrame | None,
    notes: list[str],
) -> Results:
    spec = audit.spec
    decided = decide(outcomes, sample, spec)
    is_swap = sample.design == "swap"  # which a text that was typed for a swap test is not
    findings, pairs = _of_swap(decided, spec) if is_swap else _of_rows(decided, spec)
    notes += [*decided.mistakes, *decided.notes]
    if findings.unpaired:
        notes.append(
            f"Left out {counted(findings.unpaired)} in no pair when comparing groups: a row is "
            "compared only with the rows of another group in its own set."
        )
    alone = {} if frame is None else _each_column_alone(decided, spec, frame)
    if findings.reading.threshold is not None and (decided.sample.rows["label"] != "").any():
        sample = decided.sample  # so that a row is shown as right exactly when it counts as right
    unique = tuple(dict.fromkeys(notes))
    results = Results(
        audit, sample, decided.outcomes, findings, unique, alone, decided.mistakes, pairs
    )
    if is_swap and results.main_pairs:
        return replace(results, observed=pairing.beside_swap(spec, decided, results.main_pairs))
    return results


def _of_rows(decided: Decided, spec: AuditSpec) -> tuple[Findings, dict[str, PairedTests]]:
    findings, found = _measure(decided, spec), {}
    for name, own in findings.methods.items():
        if findings.paired and (pairs := pairing.of_column(spec, decided, name)):
            is_lean = findings.reading.graded and not findings.has_strata
            gap = (own.clearest_gap or own.worst_gap) if is_lean else None
            found[name] = replace(pairs, verdict_gap=gap)
    return findings, found


def _of_swap(decided: Decided, spec: AuditSpec) -> tuple[Findings, dict[str, PairedTests]]:
    """Each method is measured on its complete texts, without placebos or the texts as written."""
    assert spec.z
    pairs = {name: pairing.of_swap(spec, decided, name) for name in decided.outcomes}
    rows = decided.sample.rows
    rows = rows[rows["z"].isin(spec.z.contexts)]
    if len(asked := max((own.versions.index for own in pairs.values()), key=len)):
        rows = rows[rows.index.isin(asked)]
    outcomes = {name: decided.outcomes[name].loc[own.versions.index] for name, own in pairs.items()}
    variants = replace(decided, sample=replace(decided.sample, rows=rows), outcomes=outcomes)
    is_evened_out = spec.swap and spec.swap.attribute in spec.swap.evened_out
    by_construction = spec.methods if is_evened_out else _BY_CONSTRUCTION
    return at_every_look(_measure(variants, spec), pairs, by_construction), pairs


def _measure(decided: Decided, spec: AuditSpec) -> Findings:
    outcomes = decided.outcomes
    return measure(
        decided.sample,
        {method: own["label"] for method, own in outcomes.items()},
        decided.labels,
        tolerance=spec.tolerance,
        seed=spec.seed,
        baseline=BASELINE if spec.is_live else spec.methods[0],
        scores={method: own["score"] for method, own in outcomes.items()},
        reading=decided.reading,
        primary=spec.primary,
    )


def _each_column_alone(
    decided: Decided, spec: AuditSpec, frame: pd.DataFrame
) -> dict[str, Findings]:
    """From the file, since a row whose race is unknown may still have a known sex."""
    if spec.z is None or len(spec.z.columns) < 2 or decided.sample.design == "swap":
        return {}
    found = {}
    for column in spec.z.columns:
        groups, _ = assign(frame, spec.z.only(column), spec.data.merge_spellings)
        sample = replace(decided.sample, rows=decided.sample.rows.assign(z=groups))
        found[column] = _measure(replace(decided, sample=sample), spec)
    return found
