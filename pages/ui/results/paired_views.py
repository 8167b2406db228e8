"""Show what a system did when only the person in a text changed."""

import streamlit as st

from evenhand.core.report.results import Results
from evenhand.core.report.sections import versions as paired_panels
from evenhand.core.report.text import versions as words
from evenhand.core.report.text.caveats import caveat_text
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results.panel_views import render

_TEXTS_AT_FIRST, _TEXTS_AT_MOST = 5, 50


def render_texts(results: Results) -> None:
    """The tab on which each text is compared with itself."""
    pairs = results.findings.main_tests
    assert pairs, "the tab is shown only where there are pairs"
    method = results.first_method
    if len(methods := list(results.findings.paired_tests)) > 1:
        method = navigation.select("method", "Method", methods, results.title, method)
        pairs = results.findings.paired_tests[method]
    text.paragraph(words.summary(pairs, results.names.z))
    if objection := results.findings.methods[method].disqualified_by:
        text.notice(caveat_text(objection), "warning")
    if shown := paired_panels.at_a_glance(pairs):
        for position, column in enumerate(st.columns(len(shown), gap="large")):
            with column:
                render(shown[position], f"glance-{position}")
    if pairs.source == "rewrites":
        text.caption(words.limits(pairs, results.names.z)[0])
    more = len(pairs.moved_most(_TEXTS_AT_FIRST + 1)) > _TEXTS_AT_FIRST
    most = _TEXTS_AT_MOST if more and st.session_state.get("more_texts") else _TEXTS_AT_FIRST
    render(paired_panels.moved(pairs, most), "moved")
    if more:
        st.toggle(f"Show up to {_TEXTS_AT_MOST}", key="more_texts")
    render(paired_panels.gaps(pairs), "paired-gaps")
    render(paired_panels.leans(pairs), "leans")
    render(paired_panels.narrowing(pairs), "narrowing")
