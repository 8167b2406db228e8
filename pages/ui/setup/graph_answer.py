"""The plain questions, the graph that they lead to, and the S that it implies."""

from functools import partial

import streamlit as st

from evenhand.core.causal.advice import MAX_PATHS, Advice, StrataCheck
from evenhand.core.causal.graph import CausalGraph
from evenhand.core.causal.presets import QUESTIONS, answers_for, preset
from evenhand.core.report.charts.graph import graph_figure
from evenhand.pages.ui import charts, text
from evenhand.pages.ui.setup import draft_edits, fields
from evenhand.pages.ui.setup.draft import Draft

_FIRST_ANSWERS = {"label_first": True, "selected": False}


def render_answer(now: Draft, graph: CausalGraph, advice: Advice, verdict: StrataCheck) -> None:
    answers = answers_for(graph, now.data.label)
    story = preset(graph.z_columns, now.data.label, **answers) if answers else None
    text.lead(advice.message)
    questions, drawing = st.columns([2, 3], gap="large")
    with questions:
        if now.data.label:
            _render_questions(now, graph, answers)
        st.subheader(story.title if story else "Your own graph", anchor=False)
        if story:
            text.paragraph(story.reason)
        elif now.data.label:
            text.paragraph("Answering a question above replaces it with a standard graph.")
        else:
            st.button("Start again", key="draft-restart", on_click=_answer, args=(now, graph, {}))
    with drawing:
        _render_drawing(now, graph, advice, verdict)
        for assumption in story.assumptions if story else verdict.assumptions:
            text.caption(f"Assumed: {assumption}")


def _render_questions(now: Draft, graph: CausalGraph, answers: dict[str, bool] | None) -> None:
    def change(key: str, answer: str) -> None:
        _answer(now, graph, (answers or {}) | {key: answer == "Yes"})

    st.caption("Check that these answers are true of your data. The advice follows from them.")
    for question in QUESTIONS:
        shown = answers and ("Yes" if answers[question.key] else "No")
        st.radio(
            question.text,
            ("Yes", "No"),
            index=None,
            horizontal=True,
            help=question.help,
            **fields.bound(question.key, shown, partial(change, question.key)),
        )


def _answer(now: Draft, graph: CausalGraph, answers: dict[str, bool]) -> None:
    story = preset(graph.z_columns, now.data.label, **_FIRST_ANSWERS | answers)
    draft_edits.set_graph(now, story.graph, story.advice.s)


def _render_drawing(now: Draft, graph: CausalGraph, advice: Advice, verdict: StrataCheck) -> None:
    """Paths that S leaves open are always marked. Those that it blocks are marked on request."""
    picture = st.container()
    problems = verdict.problems
    if advice.problems and not problems and st.toggle("Show what S blocks", key="draft-blocked"):
        problems = advice.problems
        text.caption("With no S, these paths would be open:")
    marked = problems
    if len(problems) > 1:
        one = st.selectbox(
            "Path to highlight",
            range(len(problems)),
            index=None,
            format_func=lambda place: f"{place + 1}. {problems[place].route}",
            placeholder="All",
            key=fields.key("path", problems),
        )
        marked = problems if one is None else (problems[one],)
    text.bullets(f"{problem.route}\n{problem.explanation}" for problem in problems)
    if verdict.more_paths:
        text.caption(f"Only the {MAX_PATHS} shortest open paths are listed.")
    with picture:
        held = now.s.columns if problems == verdict.problems else ()
        figure = graph_figure(graph, held, {arrow for path in marked for arrow in path.arrows})
        charts.show(figure, "draft-drawing", f"The causal graph. {advice.message}")
