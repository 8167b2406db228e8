"""Test the difference between two audits of the same rows."""

from collections.abc import Sequence
from itertools import combinations

import streamlit as st

from evenhand.core.audits import change
from evenhand.core.errors import InputError
from evenhand.core.report.results import Results
from evenhand.core.report.text import change_sentences
from evenhand.core.report.text.caveats import caveat_text
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results import document_view

Side = tuple[Results, str]  # an audit, and one of its methods


def render(audits: Sequence[Results]) -> None:
    audits = [
        results
        for results in audits
        if any(method.answered for method in results.findings.methods.values())
    ]
    if len(audits) < 2:
        return
    st.subheader("What changed between two audits", anchor=False)
    newest_first = sorted(audits, key=lambda results: results.audit.created, reverse=True)
    pairs = list(combinations(newest_first, 2))
    fitting = next((pair for pair in pairs if _cause(*pair) is None), None)
    if fitting is None:
        newer, older = pairs[0]
        text.caption(
            "A difference can be tested only between two audits of the same rows, and there are no "
            f"such two here. Audit {older.audit.id} differs from audit {newer.audit.id} in that "
            f"{_cause(newer, older)}."
        )
        return
    left, right = st.columns(2)
    with left:
        before = _choose("before", "Before", audits, fitting[1])
    with right:
        now = _choose("now", "Now", audits, fitting[0])
    if before == now:
        text.notice("Choose two that differ.")
        return
    try:
        difference = change.between(*now, *before)
    except InputError as error:
        text.notice(str(error), "warning")
        return
    text.paragraph(change_sentences.headline(difference.drift))
    if (table := change_sentences.table(difference.drift)).rows:
        document_view.render_table(table)
    text.caption(
        f"{change_sentences.basis(difference, now[0])} A change is shown only if its interval "
        "leaves out zero. Each has its own 5% risk, so among many pairs one may differ by luck."
    )
    for results, method in (before, now):
        if objection := results.findings.methods[method].disqualified_by:
            text.notice(f"Audit {results.audit.id}: {caveat_text(objection)}", "warning")


def _cause(newer: Results, older: Results) -> str | None:
    return change.difference(newer.audit.spec, newer.sample, older)


def _choose(parameter: str, label: str, audits: Sequence[Results], default: Results) -> Side:
    sides = {
        f"{results.audit.id}-{method}": (results, method)
        for results in audits
        for method in results.outcomes
    }

    def title(key: str) -> str:
        results, method = sides[key]
        audit = results.audit
        return f"{audit.id} · {results.title(method)} · {results.answered_by} · {audit.spec.name}"

    first = f"{default.audit.id}-{default.first_method}"
    return sides[navigation.select(parameter, label, list(sides), title, first)]
