"""Choosing S, and what the graph and the data have to say about the choice."""

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.causal.advice import Advice, StrataCheck
from evenhand.core.causal.cells import coverage
from evenhand.core.causal.graph import CausalGraph
from evenhand.core.errors import InputError
from evenhand.core.records import Sample
from evenhand.core.report.sections.assumptions import as_sections
from evenhand.core.report.text.checklist import Evidence, checklist
from evenhand.core.spec import JOINT, SSpec, ZSpec
from evenhand.core.wording import listed, quoted
from evenhand.pages.ui import text, wording
from evenhand.pages.ui.results import document_view
from evenhand.pages.ui.setup import draft_edits, drafts, fields, grouping
from evenhand.pages.ui.setup.drafts import Draft

_SETS_SHOWN = 12


def render_choice(draft: Draft, graph: CausalGraph, advice: Advice) -> None:
    with st.container():
        _render_valid_sets(draft, graph, advice)
    st.multiselect(
        "Compare only rows with the same",
        setup.other_columns(draft.dataset, draft.data, draft.z),
        placeholder="Nothing: compare the groups over all rows",
        select_all=False,
        help="Several columns give their combinations. The papers and the audit file call this S.",
        **fields.bound(
            "s", list(draft.s.columns), lambda s: draft_edits.set_graph(draft, graph, s)
        ),
    )
    if draft.s.columns:
        with drafts.checked(draft, "graph"):
            draft.s = grouping.render_grouping(draft, draft.s, "s")


def render_warnings(draft: Draft) -> Sample | None:
    """Returns the rows, unless this S cannot be used at all. A warning stops nobody."""
    try:
        sample = setup.rows(draft.dataset, draft.data, draft.z, draft.s)
    except InputError as error:
        message = draft.problems["graph"] = wording.of_error(error)
        text.notice(message, "error")
        return None
    for warning in coverage(sample.rows).warnings:
        text.notice(warning, "warning")
    if draft.s.bins or draft.s.groups:
        without_s = setup.rows(draft.dataset, draft.data, draft.z, SSpec())
        left_out = len(without_s.rows) - len(sample.rows)
        text.notice(
            f"Values of {quoted(draft.s.title)} are binned or merged, so the rows that are "
            "compared are only roughly alike, and some false gap may remain."
            + (f" Rows left out by this: {left_out:,}." if left_out else "")
        )
    return sample


def render_checklist(draft: Draft, z: ZSpec, verdict: StrataCheck, sample: Sample) -> None:
    evidence = None if draft.data.predictions else Evidence()
    text.caption("Counts are of the whole file. What needs a model is measured during the run.")
    items = checklist(z.title, draft.s, verdict, coverage(sample.rows), evidence)
    document_view.render(as_sections(items))


def _render_valid_sets(draft: Draft, graph: CausalGraph, advice: Advice) -> None:
    if not advice.sets:
        text.paragraph(advice.message)
        return
    text.caption("The smallest choices that are valid in this graph:")
    with st.container(horizontal=True):
        for columns in advice.sets[:_SETS_SHOWN]:
            st.button(
                text.plain(JOINT.join(columns) or "All rows"),
                key=fields.key("set", columns),
                icon=":material/check:" if set(columns) == set(draft.s.columns) else None,
                on_click=draft_edits.set_graph,
                args=(draft, graph, columns),
            )
    text.bullets(JOINT.join(columns) for columns in advice.sets[_SETS_SHOWN:])


def render_departure(draft: Draft, advice: Advice, verdict: StrataCheck) -> None:
    """Where S is not what the graph implies, say so, and keep the user's reason."""
    assert draft.graph
    reason = ""
    if verdict.verdict == "cycle":
        text.notice("Nothing can be checked until the cycle is gone.", "error")
        return
    if advice.s is None or set(draft.s.columns) != set(advice.s):
        within = f"rows with the same {listed(draft.s.columns)}" if draft.s.columns else "all rows"
        tone: text.Tone = "info" if verdict.verdict == "valid" else "warning"
        text.notice(f"This audit compares {within}. {verdict.message}", tone)
        reason = st.text_input(
            "Your reason for going on with this comparison",
            draft.graph.override,
            key=fields.key("override", draft.s.columns),
            help="It is stored with the audit, and printed in the report.",
        )
    draft.graph = draft.graph.but(override=reason.strip())
