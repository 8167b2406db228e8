"""The first screen of Findings: the headline, its picture, what helped and what to do next."""

from textwrap import shorten

import streamlit as st
from markupsafe import Markup, escape

from evenhand.core.audits import story
from evenhand.core.report.charts.tracks import share_tracks
from evenhand.core.report.conclusion import Conclusion, Remedy
from evenhand.core.report.results import Results
from evenhand.core.report.sections import picture as conclusion_panels
from evenhand.core.report.sections.rule import ClassRemedy, for_classes
from evenhand.core.report.text.tables import badge
from evenhand.pages.ui import charts, text
from evenhand.pages.ui.results import next_step_view, panel_views

_ONE_LINE = 165  # characters
_CAPTION = Markup('<p class="eh-caption">{}</p>')


def render(results: Results) -> None:
    said = results.conclusion
    with st.container(key="conclusion", gap="xsmall"):
        if about := results.audit.spec.description:
            text.caption(shorten(about, _ONE_LINE, placeholder="…"))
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
            step = said.next_step
            if not results.findings.has_groups and (rule := story.rule_of(results)):
                tried = for_classes(results, rule)
                step = tried.next_step if step.kind == "furud" else step
                _render_rule(tried)
            _render_gaps(results)
            next_step_view.render(results, step)
        text.caption(results.source)
    panel_views.render_cell(results, cell, "bias")


def _render_headline(said: Conclusion) -> None:
    found = said.finding
    mark = badge(found.verdict, found.standing)
    st.html(
        f'<p class="eh-lead eh-headline">{escape(found.headline)}</p>'
        f'<p class="eh-text">{mark} {escape(" ".join([found.sureness, *said.also]))}</p>'
    )
    if said.alerts:
        text.notice(" ".join(said.alerts), "warning")


def _render_gaps(results: Results) -> None:
    if (panel := conclusion_panels.before_and_after(results)) is None:
        return
    remedy = results.conclusion.remedy
    how = _CAPTION.format(f"{remedy.title}: {remedy.how}") if remedy and remedy.how else Markup()
    _render_card(panel.title, how + (panel.html or "") + _CAPTION.format(panel.caption), remedy)


def _render_rule(tried: ClassRemedy) -> None:
    bars = share_tracks({"Before": tried.before, "After": tried.after})
    how = _CAPTION.format(f"A FuRud rule learns to even out the answers. {tried.title}:")
    _render_card("Did the correction help?", how + bars, tried)


def _render_card(title: str, picture: Markup, tried: Remedy | ClassRemedy | None) -> None:
    heading, words = Markup('<h3 class="eh-heading">{}</h3>').format(title), Markup()
    if tried:
        heading += badge("no_concern" if tried.credited else "inconclusive", tried.standing)
        first, *rest = tried.sentences
        words = Markup('<p class="eh-text"><b>{}</b> {}</p>').format(first, " ".join(rest))
    if tried and tried.cautions:
        words += Markup('<p class="eh-notice eh-warning">{}</p>').format(" ".join(tried.cautions))
    st.html(f'<section class="eh-card"><header>{heading}</header>{picture}{words}</section>')
