"""Causal graph: what should I compare within?"""

import streamlit as st

from evenhand.core.causal.advice import advise, review
from evenhand.pages.ui import navigation
from evenhand.pages.ui.setup import draft, draft_edits, graph_answer, graph_editor, strata, z_editor

st.title("Causal graph", anchor=False)

now = draft.required()
draft.require_settled(now, "data")
now.problems.pop("graph", None)
if now.swap:
    navigation.dead_end(
        "A swap test compares each text with itself, so it needs no graph.",
        "run",
        "Continue to Run",
    )
z = now.z or navigation.dead_end(
    "No groups are being compared, so there is no graph to draw. To compare some, choose Z on "
    "the Data screen.",
    "run",
    "Continue to Run",
)
graph = draft_edits.graph_of(now, z)
advice, verdict = advise(graph), review(graph, now.s.columns)

with st.container():
    graph_answer.render_answer(now, graph, advice, verdict)
warnings = st.container()  # filled in below, once the choices that they depend on are known

with st.expander("Edit the graph", key="draft-editor"):
    graph_editor.render_editor(now, graph)
with st.expander("Choose another S", key="draft-strata"):
    strata.render_choice(now, graph, advice)
with warnings:
    sample = strata.render_warnings(now, advice, verdict)
if sample and not now.data.predictions:
    with st.expander("What OOC is told", key="draft-ooc"):
        z_editor.render_z(now, z, sample)
        z_editor.render_s(now)
    with warnings:
        z_editor.warn_of_codes(now, sample)
if sample:
    with st.expander("Assumptions checklist", key="draft-checklist"):
        strata.render_checklist(now, z, verdict, sample)
with st.expander("Import or download (DAGitty)", key="draft-dagitty"):
    graph_editor.render_dagitty(now, graph)

ready = advice.outcome != "cycle" and "graph" not in now.problems
if st.button("Continue", type="primary", key="draft-to-run", disabled=not ready):
    navigation.go("run")
