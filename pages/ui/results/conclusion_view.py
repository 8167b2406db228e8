"""The first screen of Findings: the headline, its picture, what helped and what to do next."""

from html import escape

import streamlit as st

from evenhand.core.report import conclusion_panels
from evenhand.core.report.conclusion import Conclusion, Remedy
from evenhand.core.report.results import Results
from evenhand.pages.ui import charts, text
from evenhand.pages.ui.results import next_step_view, panel_views


def render(results: Results) -> None:
    said = results.conclusion
    with st.container(key="conclusion", gap="xsmall"):
        _render_headline(said)
        left, right = st.columns([4, 3], gap="medium")
        cell = None
        with left, st.container(gap=None):
            if picture := conclusion_panels.picture(results):
                assert picture.figure is not None
                text.heading(picture.title)
                text.caption(picture.caption)
                if conclusion_panels.shows_heatmap(results):
                    cell = panel_views.clicked_cell(results, picture, "bias")
                else:
                    charts.show(picture.figure, "picture", picture.title)
        with right, st.container(gap="xsmall"):
            _render_gaps(results)
            next_step_view.render(results)
        text.caption(results.source)
    panel_views.render_cell(results, cell, "bias")


def _render_headline(said: Conclusion) -> None:
    found = said.finding
    badge = f'<span class="verdict {found.verdict}">{found.standing}</span>'
    st.html(
        f'<p class="eh-lead eh-headline">{escape(found.headline)}</p>'
        f'<p class="eh-text">{badge} {escape(" ".join([found.sureness, *said.also]))}</p>'
    )
    if said.alerts:
        text.notice(" ".join(said.alerts), "warning")


def _render_gaps(results: Results) -> None:
    if (panel := conclusion_panels.before_and_after(results)) is None:
        return
    heading = f'<h3 class="eh-heading">{escape(panel.title)}</h3>'
    body = f'{panel.html}<p class="eh-caption">{escape(panel.caption)}</p>'
    if remedy := results.conclusion.remedy:
        kind = "no_concern" if remedy.credited else "inconclusive"
        heading += f'<span class="verdict {kind}">{remedy.standing}</span>'
        body = f'<p class="eh-caption">{escape(remedy.how)}</p>{body}{_reasons(remedy)}'
    st.html(f'<section class="eh-card"><header>{heading}</header>{body}</section>')


def _reasons(remedy: Remedy) -> str:
    cautions = escape(" ".join(remedy.cautions))
    return f'<p class="eh-text">{escape(" ".join(remedy.sentences))}</p>' + (
        cautions and f'<p class="eh-notice eh-warning" role="note">{cautions}</p>'
    )
