"""One audit or scan on the Audits screen: what it is, what it found, and what to do with it."""

from html import escape

import streamlit as st

from evenhand.core.audits.progress import progress_of
from evenhand.core.audits.scans import Stored, StoredScan
from evenhand.core.designs import design_of
from evenhand.core.report.document import Document, paragraph
from evenhand.core.report.render.html import badge
from evenhand.core.wording import counted
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import drafts


def render_line(entry: Stored) -> None:
    about, outcome, actions = st.container(border=True).columns(
        [4, 5.6, 2.4], vertical_alignment="center"
    )
    first = entry.audits[0].record
    with about.container(gap=None):
        text.heading(entry.name)
        facts = [*_facts(entry), f"{first.created:%Y-%m-%d %H:%M} UTC"]
        if first.origin == "imported":
            facts.append("imported")
        facts.append(entry.id)
        if reviews := sum(len(audit.reviews()) for audit in entry.audits):
            facts.append(counted(reviews, "review"))  # often all that sets two imports apart
        text.caption(" · ".join(facts))
    with outcome, text.errors():
        if document := _document(entry):
            _render_headline(document, "eh-text", _beside(document))
    with actions.container(horizontal=True, horizontal_alignment="right"):
        _render_actions(entry)


def render_example(entry: Stored) -> None:
    with st.container(border=True, height="stretch", gap="xsmall", key=f"example-{entry.id}"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            text.heading(entry.name)
            _render_actions(entry)
        with st.container(height="stretch", gap="xsmall"), text.errors():
            text.paragraph(entry.audits[0].spec.description)
            if document := _document(entry):
                _render_headline(document, "eh-lead", "")
                if (correction := document.correction).badge:
                    helped = paragraph([correction.headline, correction.reasons[0]])
                    st.html(
                        f'<p class="eh-text"><b>Does a correction help?</b> {escape(helped)}</p>'
                    )
        text.caption(" · ".join(_facts(entry)))


def _facts(entry: Stored) -> list[str]:
    spec = entry.audits[0].spec
    if isinstance(entry, StoredScan):
        size = f"A scan of {counted(len(entry.audits), 'attribute')}"
    else:
        texts = spec.swap and progress_of(entry.id).texts_so_far
        size = f"{texts or counted(entry.record.rows)} {design_of(spec).subject}".strip()
    return [size, spec.answered_by]


def _document(entry: Stored) -> Document | None:
    """Return what it found. If it is not finished, show why instead."""
    if entry.status == "finished":
        return entry.document()
    why = " ".join([f"{entry.status.capitalize()}.", *entry.messages])
    text.notice(why, "info" if entry.active else "warning")
    return None


def _render_headline(document: Document, style: str, beside: str) -> None:
    words = escape(f"{document.headline} {beside}".strip())
    st.html(f'<p class="{style}">{badge(document.verdict)} {words}</p>')


def _beside(document: Document) -> str:
    """Say what the headline alone would hide."""
    is_gap = document.verdict.kind == "gap"
    also = [said for said in document.also[:1] if not is_gap or said.id == "scan.outcomes"]
    return paragraph([*document.alerts[:1], *also])


def _render_actions(entry: Stored) -> None:
    if st.button("Open", key=f"open-{entry.id}"):
        if isinstance(entry, StoredScan):
            navigation.go("scan", scan=entry.id)
        navigation.go("findings", audit=entry.id)
    with st.popover("More", key=f"more-{entry.id}"):
        if st.button("Duplicate", key=f"copy-{entry.id}", icon=":material/content_copy:"):
            drafts.duplicate_whole(entry)
            navigation.go("data")
        if st.button("Delete…", key=f"delete-{entry.id}", icon=":material/delete:"):
            st.caption(
                "Findings, reviews and saved rules go. The texts and model calls stay with the "
                "data set."
            )
            st.button("Delete for good", type="primary", on_click=text.errors()(entry.delete))
