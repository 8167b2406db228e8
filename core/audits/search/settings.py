"""Gather a search's settings from its audit and from the user's other answers to the same rows."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.audits import change, measuring
from evenhand.core.audits.handle import Audit
from evenhand.core.data.columns import find_column
from evenhand.core.errors import InputError
from evenhand.core.report.results import Results
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.spec.search import OwnAnswers, SearchSpec
from evenhand.core.wording import listed

Other = Audit | str  # another audit of the same rows, or a column of this one's file


def search_settings(
    audit: Audit, max_accuracy_drop: float, max_calls: int | None, others: Sequence[Other] = ()
) -> SearchSpec:
    competing = [
        _of_column(audit, other) if isinstance(other, str) else _of_audit(audit, other)
        for other in others
    ]
    fields = {
        "max_accuracy_drop": max_accuracy_drop,
        "max_calls": max_calls,
        "hide": audit.causes().confirmed_words,
        "others": list({answers.source: answers for answers in competing}.values()),
    }
    return SearchSpec.parse(fields)


def _of_audit(audit: Audit, other: Audit) -> OwnAnswers:
    theirs = other.results_to_compare_with(audit.spec)
    if cause := change.difference(audit.spec, audit.results.sample, theirs):
        raise change.refusal(theirs, cause)
    title = f"{other.name} ({other.spec.answered_by}, audit {other.id})"
    # Only its labels and scores compete, which would leave these behind.
    for caveat in theirs.findings.first.caveats:
        if caveat.kind in ("by_construction", "truncated", "damage", "leftover"):
            raise InputError(f"“{title}” cannot compete. {caveat_text(caveat)}")
    return _aligned(audit.results, theirs, title, other.id)


def _of_column(audit: Audit, name: str) -> OwnAnswers:
    spec, frame = audit.spec, audit.frame()
    column = find_column(frame, name)
    if spec.swap:
        raise InputError("A column has no answers for a swap test’s variants. Give another audit.")
    if column == spec.data.label:
        raise InputError(f"“{column}” holds the right answers, which no new case comes with.")
    no_system = dict.fromkeys(("task", "model", "system", "rewriter", "primary"))
    read = spec.but(**no_system, data=spec.data.but(predictions=[column]), methods=[column])
    record = replace(audit.record.as_begun, spec=read)
    theirs = measuring.of_columns(record, audit.results.sample, frame, ())
    return _aligned(audit.results, theirs, column, column)


def _aligned(results: Results, theirs: Results, title: str, source: str) -> OwnAnswers:
    """Take the other's baseline, under this audit's row numbers."""
    ours, labels = results.findings.labels, theirs.findings.labels
    rows = results.design.compared_rows(results.sample).index
    _, answers = change.answered_rows(theirs, theirs.first_method)
    given = set(answers["label"]) - {""}
    if bool(ours) != bool(labels) or (ours and given.isdisjoint(ours)):
        raise InputError(
            f"The answers of “{title}” are {listed(sorted(given)) or 'scores'}, and this audit’s "
            f"are {listed(ours) or 'scores'}, so the two cannot be compared."
        )
    if results.audit.spec.swap:  # placebos may sit between the variants, so their numbers differ
        answers = answers.head(len(rows)).set_axis(rows[: len(answers)])
    if missing := len(rows.difference(answers.index)):
        raise InputError(f"“{title}” lacks {missing:,} of this audit’s rows. Extend it first.")
    answers = answers.loc[rows]
    return OwnAnswers(
        title=title,
        source=source,
        calls_a_row=theirs.calls_a_row.get(theirs.first_method, 0),
        rows=tuple(rows),
        labels=tuple(answers["label"]),
        scores=tuple(None if pd.isna(score) else score for score in answers["score"]),
    )
