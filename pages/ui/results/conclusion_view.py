"""The first screen of a result: the lead, its picture, what helped and what to do next."""

from textwrap import shorten

import streamlit as st
from markupsafe import Markup

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.document import Correction, Document, paragraph
from evenhand.core.report.render.html import badge
from evenhand.core.report.render.tracks import TRACKS_KEY, gap_tracks, share_tracks
from evenhand.core.report.sections.methods import failures
from evenhand.pages.ui import text
from evenhand.pages.ui.results import document_view, next_step_view

_ONE_LINE = 165  # characters
_CAPTION = Markup('<p class="eh-caption">{}</p>')
_VERDICT = Markup('<p class="eh-lead eh-headline">{}</p><p class="eh-text">{} {}</p>')
_LEAD = _VERDICT + Markup('<p class="eh-text">{}</p>')


def render(document: Document, audit: StoredAudit) -> None:
    results, picture, cell = audit.results, document.picture, None
    with st.container(key="conclusion", gap="xsmall"):
        if about := results.audit.spec.description:
            text.caption(shorten(about, _ONE_LINE, placeholder="…"))
        render_lead(document)
        left, right = st.columns([4, 3], gap="medium")
        with left, st.container(gap=None):
            if picture:
                cell = document_view.render_figure(picture, results)
            elif failed := failures(results, document.method):
                document_view.render([failed])
            render_also(document)
        with right, st.container(gap="xsmall"):
            render_card(document)
            next_step_view.render(audit, document.next_step)
        text.caption(document.source)
    document_view.render_cell(results, cell, picture.name if picture else "")


def render_lead(document: Document) -> None:
    headline, sureness, untested = map(str, document.lead)
    st.html(_LEAD.format(headline, badge(document.verdict), sureness, untested))
    if document.alerts:
        text.notice(paragraph(document.alerts), "warning")


def render_also(document: Document) -> None:
    if document.also:
        st.html(Markup('<p class="eh-text eh-also">{}</p>').format(paragraph(document.also)))


def render_verdict(correction: Correction) -> None:
    """Open a screen on what a correction did, and on whether that is proven."""
    assert correction.badge
    reason = paragraph(correction.reasons[:1])
    st.html(_VERDICT.format(correction.headline.text, badge(correction.badge), reason))


def render_evidence(correction: Correction, tolerance: float) -> None:
    """Draw the rest of what `render_verdict` began."""
    if not (correction.before and correction.after):
        return
    rest = paragraph([*correction.costs, *correction.reasons[1:]])
    words = Markup('<p class="eh-text">{}</p>').format(rest) + _cautions(correction)
    picture = _how(correction) + _before_and_after(correction, tolerance)
    st.html(f'<section class="eh-card">{picture}{words}</section>')


def _how(correction: Correction) -> Markup:
    return _CAPTION.format(f"{correction.title}: {correction.how}") if correction.how else Markup()


def _cautions(correction: Correction) -> Markup:
    if not correction.cautions:
        return Markup()
    return Markup('<p class="eh-notice eh-warning">{}</p>').format(paragraph(correction.cautions))


def _before_and_after(correction: Correction, tolerance: float | None) -> Markup:
    """Draw a gap against the `tolerance` or, with none, plain shares."""
    if not (correction.before or correction.after):
        return Markup()
    ends = {"Before": correction.before, "After": correction.after}
    if tolerance is not None:
        return gap_tracks(ends, tolerance) + _CAPTION.format(TRACKS_KEY)
    shares = {title: end.value for title, end in ends.items() if end}
    return _CAPTION.format(f"{correction.measure}:") + share_tracks(shares)


def render_card(document: Document) -> None:
    correction, heading = document.correction, Markup('<h3 class="eh-heading">{}</h3>')
    header, picture = heading.format("Did a correction help?"), Markup()
    if correction.badge:
        header = heading.format("Did the correction help?") + badge(correction.badge)
        picture = _how(correction) + _before_and_after(correction, document.tolerance)
    elif document.gap and document.tolerance is not None:
        header = heading.format("How sure is it?")
        picture = gap_tracks({"Largest gap": document.gap}, document.tolerance)
        picture += _CAPTION.format(TRACKS_KEY)
    rest = paragraph([*correction.reasons, *correction.costs])
    words = Markup('<p class="eh-text"><b>{}</b> {}</p>').format(correction.headline.text, rest)
    words += _cautions(correction)
    st.html(f'<section class="eh-card"><header>{header}</header>{picture}{words}</section>')
