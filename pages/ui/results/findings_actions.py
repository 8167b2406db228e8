"""What to do with an audit's findings: take them away, vary the audit, or extend it."""

from functools import partial

import streamlit as st

from evenhand.core.audits.scans import Stored
from evenhand.core.audits.sharing import formats
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.document import NextStep
from evenhand.pages.ui import navigation
from evenhand.pages.ui.results import afresh, correction_picker, reading_controls
from evenhand.pages.ui.running import Emphasis
from evenhand.pages.ui.setup import drafts, extension

_OTHER_DOWNLOADS: dict[formats.Format, str] = {
    "xlsx": "Rows as an Excel workbook",
    "csv": "Rows as CSV",
    "jsonl": "Rows and steps as JSONL, an exact copy",
    "toml": "The {} as TOML, to reproduce it",
    "bundle": "A bundle for a colleague, with the whole data file",
}


def render_actions(audit: StoredAudit, step: NextStep) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if step.kind != "report":
            download(audit, "html", "Download the report", "secondary")
        if st.button("Stakeholder view", icon=":material/co_present:"):
            navigation.go("story", audit=audit.id, **reading_controls.parameters())
        with st.popover("Export"):
            render_downloads(audit)
            correction_picker.render_exports(audit)
        with st.popover("Duplicate"):
            if st.button("Duplicate for other groups", type="tertiary"):
                drafts.duplicate(audit.record)
                navigation.go("data")
            if audit.spec.is_live and st.button("Duplicate with another model", type="tertiary"):
                drafts.duplicate(audit.record)
                navigation.go("run")
        if step.kind != "explain" and audit.findings.first.verdict == "gap":
            navigation.link("why", "Why", audit=audit.id)
        if step.kind != "find_correction" and not audit.results.why_no_search:
            navigation.link("fix", "Best correction", audit=audit.id)
        afresh.render(audit)
        if audit.spec.is_live:
            navigation.link("run", extension.title(audit.results), audit=audit.id, extend=1)


def render_downloads(stored: Stored) -> None:
    for form, label in _OTHER_DOWNLOADS.items():
        download(stored, form, label.format(stored.noun), "tertiary")


def download(stored: Stored, form: formats.Format, label: str, emphasis: Emphasis) -> None:
    st.download_button(
        label,
        partial(stored.export, form),
        file_name=formats.file_name(stored.id, form),
        mime=formats.MEDIA_TYPES[form],
        on_click="rerun",  # which says so if the audit has been deleted meanwhile
        type=emphasis,
        icon=":material/download:",
    )
