"""The detail beneath an audit's verdict. Only the open tab is worked out."""

import streamlit as st

from evenhand.core.report.results import Results
from evenhand.core.report.sections import groups as group_panels
from evenhand.core.report.sections import methods as panels
from evenhand.core.report.sections.assumptions import assumptions
from evenhand.core.report.text import sentences
from evenhand.core.report.text.lead import details
from evenhand.core.report.text.tables import method_table
from evenhand.pages.ui import charts, navigation, text
from evenhand.pages.ui.results.paired_views import render_texts
from evenhand.pages.ui.results.panel_views import (
    render,
    render_checklist,
    render_heatmap,
    render_table,
)


def render_tabs(results: Results) -> None:
    findings = results.findings
    views = {
        "All figures": _render_figures,
        "Heatmaps": findings.has_groups and not findings.sequential and _render_heatmaps,
        "Text by text": results.findings.main_tests is not None and render_texts,
        "By group": findings.has_groups and _render_groups,
        "Method by method": _render_method,
        "What helps": len(findings.methods) > 1 and _render_what_helps,
        "Assumptions": findings.has_groups and not findings.sequential and _render_assumptions,
        "Limits and terms": _render_limits,
    }
    shown = {title: view for title, view in views.items() if view}
    tabs = st.tabs(list(shown), key="view", on_change="rerun", bind="query-params")
    for tab, view in zip(tabs, shown.values(), strict=True):
        if tab.open:
            with tab:
                view(results)


def _render_figures(results: Results) -> None:
    render_table(method_table(results))
    for line in sentences.mixed_evidence(results.findings, results.names):
        text.caption(line)
    text.bullets(details(results))
    for warning in results.further_warnings:
        text.notice(warning, "warning")
    render(panels.intervals(results), "intervals")


def _render_heatmaps(results: Results) -> None:
    bias = panels.bias(results)
    if bias is None:
        text.notice("There is no heatmap until two groups in one stratum have answers.")
    render_heatmap(results, bias, "all-gaps")
    render_heatmap(results, panels.change(results), "change")


def _render_groups(results: Results) -> None:
    method = results.first_method
    if len(methods := list(results.findings.methods)) > 1:
        method = navigation.select("method", "Method", methods, results.title, method)
    shown = [*group_panels.tables(results, method), *group_panels.charts(results, method)]
    for position, panel in enumerate(shown):
        render(panel, f"groups-{position}")
    reading = results.findings.reading
    if not (reading.positive and reading.favourable):
        text.caption(
            "Error rates need true labels and a positive class, and impact ratios a favourable "
            "answer. Choose them under “How answers are read”, above."
        )


def _render_method(results: Results) -> None:
    findings = results.findings
    label = panels.label_of_interest(results)
    left, right = st.columns(2)
    with left:
        methods = list(findings.methods)
        method = navigation.select("method", "Method", methods, results.title, results.first_method)
    if label and findings.has_groups:
        with right:
            label = navigation.select("answer", "Answer", findings.labels, default=label)
    if findings.has_groups:
        own = findings.methods[method]
        verdict = sentences.verdict_line(own, findings.tolerance), sentences.chance_sentence(own)
        text.paragraph(" ".join(filter(None, verdict)))
    for warning in results.warnings(method):
        text.notice(warning, "warning")
    if label:
        render_heatmap(results, panels.rates(results, method, label), f"rates-{method}")
        render(panels.selection(results, method, label), "selection")
    render(panels.gaps(results, method), "gaps")
    render(panels.flips(results, method), "flips")
    render(panels.failures(results, method), "failures")
    render(panels.rewrite_checks(results, method), "checks")
    render(panels.guesses(results, method), "guesses")
    if method in results.rewriting_methods:
        navigation.link("rewrites", "Read the rewrites", audit=results.audit.id, method=method)


def _render_what_helps(results: Results) -> None:
    shown = {
        "bias-change": panels.bias_change(results),
        "quality-change": panels.quality_change(results),
        "trade-off": panels.trade_off(results),
    }
    if not any(shown.values()):
        text.notice("No method can be compared with a baseline on these rows.")
    for key, panel in shown.items():
        render(panel, key)


def _render_assumptions(results: Results) -> None:
    found = assumptions(results)
    assert found, "the tab is shown only for an audit with groups"
    text.caption("Data can count against an assumption, but never prove it.")
    if found.graph is not None:
        charts.show(found.graph, "graph", "The causal graph of this audit")
    text.bullets(found.open_paths)
    if found.override:
        text.notice(f"The reason given for departing from the graph: {found.override}", "warning")
    render_checklist(found.items)


def _render_limits(results: Results) -> None:
    st.subheader("What this audit cannot show", anchor=False)
    text.bullets(results.limits())
    st.subheader("Rows used and left out", anchor=False)
    text.bullets(results.exclusions)
    st.subheader("Terms", anchor=False)
    text.bullets(f"{term}. {meaning}" for term, meaning in sentences.GLOSSARY.items())
