"""What to do with an audit's findings: take them away, vary the audit, or extend it."""

from functools import partial

import streamlit as st

from evenhand.core.audits.corrections import file
from evenhand.core.audits.corrections.extract import Extracted
from evenhand.core.audits.scans import Stored
from evenhand.core.audits.sharing import formats
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import corrections_of
from evenhand.core.report.document import NextStep
from evenhand.core.report.text.names import method_title
from evenhand.core.stats.search import BEST
from evenhand.core.wording import counted
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results import afresh, reading_controls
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
            _render_corrections(audit)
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


def _render_corrections(audit: StoredAudit) -> None:
    """Offer each in the Export menu. One that needs a further choice is left to the screen."""
    if not audit.spec.is_live:
        return
    for method in (BEST, *corrections_of(audit.spec)):
        try:
            extracted = audit.correction(method)
        except InputError:
            continue
        if not extracted.definition.demonstrations:
            title = "best correction" if method == BEST else f"correction “{method_title(method)}”"
            _download_correction(extracted, f"The {title}, to use elsewhere", "tertiary")
    parameters = reading_controls.parameters()
    navigation.link("correct", "Use a correction on new rows", audit=audit.id, **parameters)


def render_correction_download(extracted: Extracted, emphasis: Emphasis) -> None:
    shown = len(extracted.definition.demonstrations)
    if not shown or st.checkbox(
        f"Its prompt shows {counted(shown)} of your data. Let the correction file hold them"
    ):
        _download_correction(extracted, "Download the correction file", emphasis)


def _download_correction(extracted: Extracted, label: str, emphasis: Emphasis) -> None:
    st.download_button(
        label,
        file.to_toml(extracted, with_demonstrations=True),
        f"{extracted.definition.method}-correction.toml",
        "application/toml",
        help=text.plain(" ".join(extracted.notes)) if emphasis == "tertiary" else None,
        on_click="ignore",
        type=emphasis,
        icon=":material/download:",
    )
