"""An audit's next step as a button. One that spends anything is confirmed where it leads."""

from dataclasses import replace
from html import escape

import streamlit as st

from evenhand.core.audits.scans import Stored, StoredScan
from evenhand.core.methods.edits import swap_of
from evenhand.core.report.document import NextStep
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results import findings_actions, reading_controls
from evenhand.pages.ui.setup import drafts

_SCREENS = {
    "finish": "run",
    "retry": "run",
    "explain": "why",
    "find_correction": "fix",
    "furud": "furud",
}


def render(stored: Stored, step: NextStep) -> None:
    price = stored.price(step)
    with st.container(key="next-step", gap="xsmall"):
        st.html(f'<p class="eh-text"><b>Next step.</b> {escape(step.why)}</p>')
        label = text.plain(step.label + (price and f" ({price})"))
        if step.kind == "report":
            findings_actions.download(stored, "html", "Download the report", "primary")
        elif st.button(label, type="primary", key="take-next-step"):
            _take(step, stored)


def _take(step: NextStep, stored: Stored) -> None:
    audit = stored.leading if isinstance(stored, StoredScan) else stored
    match step.kind:
        case kind if kind in _SCREENS:
            navigation.go(_SCREENS[kind], audit=audit.id)
        case "add_rows":
            navigation.go("run", audit=audit.id, extend=1, rows=step.rows)
        case "try_correction":
            navigation.go("run", audit=audit.id, extend=1, add=step.method)
        case "export":
            chosen = reading_controls.parameters()
            chosen |= {} if audit.findings.has_groups else {"rule": "1"}
            navigation.go("correct", audit=audit.id, method=step.method, **chosen)
        case "read_as_scores":
            reading_controls.save(audit, kind="score")
            st.rerun()
        case "swap_test":
            drafts.duplicate(audit.record, swap_of(audit.spec))
            navigation.go("data")
        case "mend_swap":
            assert audit.spec.swap
            mended = audit.spec.but(swap=audit.spec.swap.but(**step.swap))
            drafts.duplicate(replace(audit.record, spec=mended))
            navigation.go("run")
        case "judge_leftover":
            drafts.duplicate_whole(stored)
            navigation.go("data", leftover=1)
        case "fix_system":
            drafts.duplicate_whole(stored)
            navigation.go("run")
        case "set_up" | "more_data":
            drafts.duplicate_whole(stored)
            navigation.go("data")
