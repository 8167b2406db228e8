"""Whether `evenhand check` would pass these answers, and why not."""

import streamlit as st

from evenhand.core.audits.gate import judge
from evenhand.core.audits.sharing import formats
from evenhand.core.report.results import Results
from evenhand.core.report.text import gate_sentences
from evenhand.pages.ui import text


def render(results: Results) -> None:
    if not results.findings.has_groups:
        return
    first = judge(results)
    answer = "Yes" if first.passed else "No"
    fold = st.expander(f"Would it pass a check? {answer}", key="gate", on_change="rerun")
    if not fold.open:  # judging every method of a large audit would slow each rerun
        return
    with fold:
        text.paragraph(
            "A check is a gate for a pull request or a monthly job. It passes only a system that "
            "is shown to be within the tolerance, and that still does its job."
        )
        others = (judge(results, name) for name in results.outcomes if name != first.method)
        for gate in (first, *others):
            outcome = "would pass" if gate.passed else "would not pass"
            text.heading(f"{results.title(gate.method)} {outcome}")
            text.bullets(gate_sentences.reason_lines(gate) or [gate_sentences.answers(gate)])
        if (system := results.audit.spec.system) and system.function:  # no file can name it
            text.caption("That is on the answers shown here. From Python, it is result.check().")
            return
        text.caption(
            "That is on the answers shown here. To ask afresh and see what has changed, export the "
            "audit as TOML, put it beside its data file, and run:"
        )
        audit_id = results.audit.id
        st.code(f"evenhand check {formats.file_name(audit_id, 'toml')} --against {audit_id}", None)
