"""What to do with an audit's findings: take them away, vary the audit, or extend it."""

from functools import partial
from typing import Literal

import streamlit as st

from evenhand.core.audits.sharing import export
from evenhand.core.records import AuditRecord
from evenhand.core.report.document import NextStep
from evenhand.core.report.results import Results
from evenhand.pages.ui import navigation
from evenhand.pages.ui.results import afresh, correction_picker, reading_controls
from evenhand.pages.ui.setup import draft, extension

_Weight = Literal["primary", "secondary", "tertiary"]
_OTHER_DOWNLOADS: dict[export.Format, str] = {
    "xlsx": "Rows as an Excel workbook",
    "csv": "Rows as CSV",
    "jsonl": "Rows and steps as JSONL, an exact copy",
    "toml": "The audit as TOML, to reproduce it",
    "bundle": "A bundle for a colleague, with the whole data file",
}


def render_actions(results: Results, step: NextStep) -> None:
    audit = results.audit
    with st.container(horizontal=True, vertical_alignment="center"):
        if step.kind != "report":
            download(audit, "html", "Download the report", "secondary")
        if st.button("Stakeholder view", icon=":material/co_present:"):
            navigation.go("story", audit=audit.id, **reading_controls.parameters())
        with st.popover("Export"):
            for form, label in _OTHER_DOWNLOADS.items():
                download(audit, form, label, "tertiary")
            correction_picker.render_exports(audit)
        with st.popover("Duplicate"):
            if st.button("Duplicate for other groups", type="tertiary"):
                draft.duplicate(audit)
                navigation.go("data")
            if audit.spec.is_live and st.button("Duplicate with another model", type="tertiary"):
                draft.duplicate(audit)
                navigation.go("run")
        afresh.render(audit)
        if audit.spec.is_live:
            navigation.link("run", extension.title(results), audit=audit.id, extend=1)


def download(audit: AuditRecord, form: export.Format, label: str, weight: _Weight) -> None:
    st.download_button(
        label,
        partial(export.export, audit.id, form, audit.spec.output),
        file_name=export.file_name(audit.id, form),
        mime=export.MEDIA_TYPES[form],
        on_click="rerun",  # which says so if the audit has been deleted meanwhile
        type=weight,
        icon=":material/download:",
    )
