"""Causal graph: which rows are fair to compare?"""

import streamlit as st

from evenhand.core.causal.advice import advise, review
from evenhand.core.causal.graph import fit_to_file, new_graph
from evenhand.core.causal.presets import answers_for, preset
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import (
    draft_edits,
    drafts,
    footer,
    graph_answer,
    graph_editor,
    graph_questions,
    strata,
    z_editor,
)

st.title("Causal graph", anchor=False)

draft = drafts.required()
drafts.require_settled(draft, "data")
draft.problems.pop("graph", None)
if draft.swap:
    navigation.dead_end(
        "A swap test compares each text with itself, so it needs no graph.",
        "run",
        "Continue to Run",
    )
z = draft.z or navigation.dead_end(
    "No groups are being compared, so there is no graph to draw. To compare some, choose a group "
    "column on the Data screen.",
    "run",
    "Continue to Run",
)
if not (draft.graph or draft.s.columns or graph_questions.asked(draft)):
    graph_questions.settle(draft, [])
with st.container():
    graph = draft_edits.graph_of(draft, z)
label, has_text = draft.data.label, bool(draft.data.text)
answers = answers_for(graph, label) if graph else None
judged = graph and (advise(graph), review(graph, draft.s.columns))

# These are filled in below, once the choices that they depend on are known.
result, warnings = st.container(gap="xsmall"), st.container()
questions, picture = st.columns([2, 3], gap="medium")

with questions:
    if graph and not answers:
        text.paragraph("This is your own graph. Starting again replaces it with a standard one.")
        st.button(
            "Start again", key="draft-restart", on_click=draft_edits.drop_graph, args=(draft,)
        )
    else:
        graph_questions.render(draft, answers)
drawn = graph or fit_to_file(new_graph(z.columns), has_text)
with st.expander("Edit the graph" if graph else "Draw your own graph", key="draft-editor"):
    graph_editor.render_editor(draft, drawn)
with st.container():
    if graph and judged:
        with st.expander("Choose what to compare within", key="draft-strata"):
            strata.render_choice(draft, graph, judged[0])
with warnings:
    if judged:
        strata.render_departure(draft, *judged)
    sample = strata.render_warnings(draft)

if graph and judged:
    with result:
        graph_answer.render_result(draft, judged[0], sample)
    with picture:
        graph_answer.render_drawing(draft, graph, *judged)
        story = preset(z.columns, label, answers, has_text) if answers else None
        graph_answer.render_reasons(story, judged[1])
else:
    with result:
        graph_answer.render_unanswered(draft, sample)
    with picture:
        graph_questions.render_example(draft)

if sample and not draft.data.predictions:
    with st.expander("What a model is told if it rewrites the texts", key="draft-ooc"):
        z_editor.render_z(draft, z, sample)
        z_editor.render_s(draft)
    with warnings:
        z_editor.warn_of_codes(draft, sample)
if sample and judged:
    with st.expander("Assumptions checklist", key="draft-checklist"):
        strata.render_checklist(draft, z, judged[1], sample)
with st.expander("Import or download (DAGitty)", key="draft-dagitty"):
    graph_editor.render_dagitty(draft, drawn)

obstacle = draft.problems.get("graph")
if judged and judged[0].outcome == "cycle":
    obstacle = "Remove the cycle from your graph."
elif not (graph or draft.s.columns):
    obstacle = obstacle or "To go on, answer for your file."
footer.render_continue("run", obstacle)
