"""What happened to one row: its rewrites as word diffs, the votes, and the exact prompts."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
import streamlit as st

from evenhand.core.audits import loading
from evenhand.core.records import STEP_NAMES, Prediction, Step
from evenhand.core.report.html.diff import word_diff_html
from evenhand.core.report.results import Results
from evenhand.core.report.text.flags import FLAG_NAMES
from evenhand.core.report.text.sentences import number
from evenhand.core.systems.prompt import REASONING_TOKENS
from evenhand.pages.ui import text


def as_read(
    found: Results, row: int, predictions: Mapping[str, Prediction]
) -> dict[str, Prediction]:
    """With the answers that the findings count: a threshold makes a label of a stored score."""
    read = dict(predictions)
    for method, outcomes in found.outcomes.items():
        if method in read and row in outcomes.index:
            own = outcomes.loc[row].to_dict()
            read[method] = replace(
                read[method],
                label=own["label"] or None,
                failure=own["failure"] or None,
                score=None if pd.isna(own["score"]) else own["score"],
            )
    return read


def render_row(found: Results, row: int, predictions: Mapping[str, Prediction]) -> None:
    """Every method's work on a row."""
    original = str(found.sample.rows.loc[row, "text"])
    render_original(original)
    render_answers(found, as_read(found, row, predictions))
    for method, prediction in predictions.items():
        if prediction.rewrites:
            st.markdown(f"**{found.title(method)}**")
            render_draws(found, original, prediction)


def render_original(original: str) -> None:
    with st.container(border=True):
        st.caption("Original")
        text.paragraph(original)


def render_draws(found: Results, original: str, prediction: Prediction) -> None:
    spec = found.audit.spec
    for guess in (step for step in prediction.steps if step.name == "guess"):
        text.caption(
            f"The rewrites were told the model's guess of {spec.s.title}: {answer_text(guess)}"
        )
    obfuscations = [step for step in prediction.rewrites if step.name == "obfuscate"]
    for hidden in obfuscations:
        added = [
            step for step in prediction.rewrites if step.name == "add" and step.draw == hidden.draw
        ]
        draw = f"Draw {hidden.draw + 1} · " * (len(obfuscations) > 1)
        with st.container(border=True):
            panels = [(hidden, original, f"{draw}Rewritten to hide {spec.z_name}")]
            panels += [(step, hidden.output, f"New context: {step.context}") for step in added]
            _render_side_by_side(panels, prediction)
    if edits := [step for step in prediction.rewrites if step.name == "edit"]:
        with st.container(border=True):
            panels = [(step, original, f"Edited by rule: {step.context}") for step in edits]
            _render_side_by_side(panels, prediction)
    elif not (prediction.rewrites or prediction.failure):
        text.notice("This text has nothing to swap, so it was classified as it is.")


def _render_side_by_side(panels: list[tuple[Step, str, str]], prediction: Prediction) -> None:
    for start in range(0, len(panels), 3):
        columns = st.columns(min(3, len(panels)))
        for column, panel in zip(columns, panels[start : start + 3], strict=False):
            with column:
                _render_rewrite(*panel, prediction)


def render_answers(found: Results, predictions: Mapping[str, Prediction]) -> None:
    methods = [method for method in found.audit.spec.methods if method in predictions]
    answers = {found.title(method): answer_text(predictions[method]) for method in methods}
    st.dataframe(
        pd.DataFrame({"Method": list(answers), "Answer": list(answers.values())}), hide_index=True
    )
    for method in methods:
        for step in (step for step in predictions[method].steps if step.name == "reason"):
            text.caption(
                f"{found.title(method)}, its reasoning (at most {REASONING_TOKENS} tokens)"
            )
            text.paragraph(step.output)


def render_prompts(prediction: Prediction, key: str) -> None:
    steps = [step for step in prediction.steps if step.name != "edit"]
    if not steps:
        text.notice("No call is stored for this answer.")
        return
    chosen = st.selectbox(
        "Call", range(len(steps)), format_func=lambda n: _step_title(n, steps[n]), key=key
    )
    request = loading.prompt_of(steps[chosen].call)
    if request is None:
        text.notice("This call got no reply from the server, so its prompt is not stored.")
        return
    st.caption(f"Temperature {request.temperature:g}, at most {request.max_tokens} tokens")
    turns = [(turn.role, turn.content) for turn in request.messages]
    for role, content in [*turns, ("reply", steps[chosen].output)]:
        st.caption(role)
        st.code(content, language=None, wrap_lines=True)


def answer_text(answer: Prediction | Step) -> str:
    score = "" if answer.score is None else f"score {number(answer.score)}"
    if answer.label is None:
        return score or f"no answer ({answer.failure})"
    likeliest = sorted((answer.probabilities or {}).items(), key=lambda pair: -pair[1])[:4]
    detail = ", ".join(f"{label} {share:.0%}" for label, share in likeliest) or score
    return f"{answer.label} ({detail})" if detail else answer.label


def _render_rewrite(step: Step, source: str, heading: str, prediction: Prediction) -> None:
    same = [s for s in prediction.steps if (s.draw, s.context) == (step.draw, step.context)]
    redone = sum(other.name == step.name for other in same) - 1
    text.caption(heading + f" · redone {redone}×" * bool(redone))
    if step.failure:
        text.paragraph(step.output)
        text.notice(f"This rewrite failed ({step.failure}), so it casts no vote.", "error")
        return
    st.html(f'<p class="eh-text">{word_diff_html(source, step.output)}</p>')
    if step.flags:
        text.notice("Flagged: " + "; ".join(FLAG_NAMES[flag] for flag in step.flags), "warning")
    for vote in (other for other in same if other.name == "classify"):
        text.notice(f"Vote: {answer_text(vote)}")


def _step_title(position: int, step: Step) -> str:
    return f"{position + 1}. {STEP_NAMES[step.name]}" + (
        f" ({step.context})" if step.context else ""
    )
