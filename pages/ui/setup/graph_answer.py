"""What the graph says to compare, in the user's own words, and its drawing."""

import streamlit as st

from evenhand.core.causal.advice import MAX_PATHS, Advice, StrataCheck
from evenhand.core.causal.graph import CausalGraph
from evenhand.core.causal.presets import GraphPreset
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.report.charts.graph import graph_figure
from evenhand.core.wording import listed, quoted
from evenhand.pages.ui import charts, text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Draft


def render_unanswered(draft: Draft, sample: Sample | None) -> None:
    if draft.s.columns and sample:
        text.lead(
            f"This audit is set to compare {_like_with_like(draft, sample)}. Answer to check that."
        )
    else:
        text.lead("Which rows are fair to compare? Evenhand works it out from your answers.")


def render_result(draft: Draft, advice: Advice, sample: Sample | None) -> None:
    if advice.s and sample and set(advice.s) == set(draft.s.columns):
        text.heading(f"Compare {_like_with_like(draft, sample)}.")
        text.paragraph(advice.message)
    else:
        text.lead(advice.message)


def render_reasons(story: GraphPreset | None, verdict: StrataCheck) -> None:
    if story and story.reason:
        text.paragraph(story.reason)
    for assumption in story.assumptions if story else verdict.assumptions:
        text.caption(f"Assumed: {assumption}")


def _like_with_like(draft: Draft, sample: Sample) -> str:
    """By the commonest values, as in: 'nurse' with 'nurse', and 'surgeon' with 'surgeon'."""
    counts = sample.rows["s"].value_counts().drop(UNKNOWN, errors="ignore")
    names = sorted(counts.index, key=lambda name: (-counts[name], name))
    # A number or a range beside itself reads like a slip.
    if names and (draft.s.bins or names[0].isdecimal()):
        alike = "a similar" if draft.s.bins else "the same"
        return f"rows with {alike} {listed(draft.s.columns)}, such as {quoted(names[0])}"
    pairs = [f"{quoted(name)} with {quoted(name)}" for name in names[:2]]
    return f"{', '.join(pairs)}, and so on" if len(names) > 2 else ", and ".join(pairs)


def render_drawing(draft: Draft, graph: CausalGraph, advice: Advice, verdict: StrataCheck) -> None:
    """Paths that S leaves open are always marked. Those that it blocks are marked on request."""
    picture = st.container()
    problems = verdict.problems
    label = "Show what would go wrong over all rows"
    if advice.problems and not problems and st.toggle(label, key="draft-blocked"):
        problems = advice.problems
    marked = problems
    if len(problems) > 1:
        chosen = st.selectbox(
            "Path to highlight",
            range(len(problems)),
            index=None,
            format_func=lambda place: f"{place + 1}. {problems[place].route}",
            placeholder="All",
            key=fields.key("path", problems),
        )
        marked = problems if chosen is None else (problems[chosen],)
    text.bullets(f"{problem.route}\n{problem.explanation}" for problem in problems)
    if verdict.more_paths:
        text.caption(f"Only the {MAX_PATHS} shortest paths are listed.")
    with picture:
        held = draft.s.columns if problems == verdict.problems else ()
        figure = graph_figure(graph, held, {arrow for path in marked for arrow in path.arrows})
        charts.show(figure, "draft-drawing", f"The causal graph. {advice.message}")
