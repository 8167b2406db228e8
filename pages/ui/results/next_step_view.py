"""An audit's next step as a button. One that spends anything is confirmed where it leads."""

from html import escape

import streamlit as st

from evenhand.core.audits import pricing
from evenhand.core.methods.edits import swap_of
from evenhand.core.report.document import NextStep
from evenhand.core.report.results import Results
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results import findings_actions, reading_controls
from evenhand.pages.ui.setup import draft


def render(results: Results, step: NextStep) -> None:
    price = pricing.price(results.audit, step)
    with st.container(key="next-step", gap="xsmall"):
        st.html(f'<p class="eh-text"><b>Next step.</b> {escape(step.why)}</p>')
        label = text.plain(step.label + (price and f" ({price})"))
        if step.kind == "report":
            findings_actions.download(results.audit, "html", "Download the report", "primary")
        elif st.button(label, type="primary", key="take-next-step"):
            _take(step, results)


def _take(step: NextStep, results: Results) -> None:
    audit = results.audit
    match step.kind:
        case "finish" | "retry":
            navigation.go("run", audit=audit.id)
        case "add_rows":
            navigation.go("run", audit=audit.id, extend=1, rows=step.rows)
        case "try_correction":
            navigation.go("run", audit=audit.id, extend=1, add=step.method)
        case "export":
            chosen = reading_controls.parameters()
            chosen |= {} if results.findings.has_groups else {"rule": "1"}
            navigation.go("correct", audit=audit.id, method=step.method, **chosen)
        case "furud":
            navigation.go("furud", audit=audit.id)
        case "read_as_scores":
            st.query_params["kind"] = "score"
            st.rerun()
        case "swap_test":
            draft.duplicate(audit, swap_of(audit.spec))
            navigation.go("data")
        case "fix_system":
            draft.duplicate(audit)
            navigation.go("run")
        case "set_up" | "more_data":
            draft.duplicate(audit)
            navigation.go("data")
