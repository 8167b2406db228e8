"""One audit or scan on the Audits screen: what it is, what it found, and what to do with it."""

from html import escape

import streamlit as st

from evenhand.core.audits import documents, lifecycle, loading
from evenhand.core.audits.scans import StoredScan
from evenhand.core.data.wording import counted
from evenhand.core.records import AuditRecord
from evenhand.core.report.document import Document, paragraph
from evenhand.core.report.render.html import badge
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as scan_sentences
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import draft

Entry = AuditRecord | StoredScan


def render_line(entry: Entry) -> None:
    about, found, actions = st.container(border=True).columns(
        [4, 5.6, 2.4], vertical_alignment="center"
    )
    first = _audits(entry)[0]
    with about.container(gap=None):
        text.heading(_name(entry))
        facts = [*_facts(entry), f"{first.created:%Y-%m-%d %H:%M} UTC"]
        facts += ["imported"] * (first.origin == "imported") + [entry.id]
        if reviews := sum(len(loading.reviews_of(audit.id)) for audit in _audits(entry)):
            facts.append(counted(reviews, "review"))  # often all that sets two imports apart
        text.caption(" · ".join(facts))
    with found, text.errors():
        if ranked := _results(entry):
            document = documents.of_stored(ranked[0])
            if isinstance(entry, StoredScan) and document.verdict.kind != "gap":
                # One attribute's verdict would pass for that of them all.
                text.paragraph(scan_sentences.lead(ranked))
            else:
                _render_headline(document, "eh-text", _beside(entry, ranked, document))
    with actions.container(horizontal=True, horizontal_alignment="right"):
        _render_actions(entry)


def render_example(entry: Entry) -> None:
    with st.container(border=True, height="stretch", gap="xsmall", key=f"example-{entry.id}"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            text.heading(_name(entry))
            _render_actions(entry)
        with st.container(height="stretch", gap="xsmall"), text.errors():
            text.paragraph(_audits(entry)[0].spec.description)
            if ranked := _results(entry):
                document = documents.of_stored(ranked[0])
                _render_headline(document, "eh-lead", "")
                if (correction := document.correction).badge:
                    helped = paragraph([correction.headline, correction.reasons[0]])
                    st.html(
                        f'<p class="eh-text"><b>Does a correction help?</b> {escape(helped)}</p>'
                    )
        text.caption(" · ".join(_facts(entry)))


def _audits(entry: Entry) -> tuple[AuditRecord, ...]:
    return entry.audits if isinstance(entry, StoredScan) else (entry,)


def _name(entry: Entry) -> str:
    return entry.name if isinstance(entry, StoredScan) else entry.spec.name


def _facts(entry: Entry) -> list[str]:
    if isinstance(entry, StoredScan):
        scanned = counted(len(entry.audits), "attribute")
        return [f"A scan of {scanned}", entry.first.spec.answered_by]
    spec = entry.spec
    if spec.swap:
        texts = lifecycle.progress(entry.id).texts_so_far
        return [f"{texts} with {spec.z_name} swapped", spec.answered_by]
    return [counted(entry.rows) + f" by {spec.z_name}" * bool(spec.z), spec.answered_by]


def _results(entry: Entry) -> list[Results]:
    """Worst first. If it is not finished, this shows why instead."""
    if entry.status == "finished":
        return entry.ranked() if isinstance(entry, StoredScan) else [loading.load(entry.id)]
    why = entry.messages if isinstance(entry, StoredScan) else [entry.message]
    text.notice(
        " ".join([f"{entry.status.capitalize()}.", *why]), "info" if entry.active else "warning"
    )
    return []


def _render_headline(document: Document, style: str, beside: str) -> None:
    words = escape(f"{document.headline} {beside}".strip())
    st.html(f'<p class="{style}">{badge(document.verdict)} {words}</p>')


def _beside(entry: Entry, ranked: list[Results], document: Document) -> str:
    """Say what the headline alone would hide."""
    if isinstance(entry, StoredScan):
        return scan_sentences.outcomes(ranked)
    also = () if document.verdict.kind == "gap" else document.also[:1]
    return paragraph([*document.alerts[:1], *also])


def _render_actions(entry: Entry) -> None:
    first = _audits(entry)[0]
    if st.button("Open", key=f"open-{entry.id}"):
        if isinstance(entry, StoredScan):
            navigation.go("scan", scan=entry.id)
        navigation.go(navigation.home_of(first), audit=first.id)
    with st.popover("More", key=f"more-{entry.id}"):
        if st.button("Duplicate", key=f"copy-{entry.id}", icon=":material/content_copy:"):
            if isinstance(entry, StoredScan):
                draft.duplicate_scan(entry)
            else:
                draft.duplicate(entry)
            navigation.go("data")
        if st.button("Delete…", key=f"delete-{entry.id}", icon=":material/delete:"):
            st.caption(
                "Findings, reviews and saved rules go. The texts and model calls stay with the "
                "data set."
            )
            st.button("Delete for good", type="primary", on_click=_delete, args=(entry,))


@text.errors()
def _delete(entry: Entry) -> None:
    for audit in lifecycle.every():  # another tab may have deleted some already
        if any(audit.id == one.id for one in _audits(entry)):
            lifecycle.delete(audit.id)
