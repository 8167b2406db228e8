"""What happened to one row: its rewrites as word diffs, the votes, and the exact prompts."""

from collections.abc import Iterable, Mapping
from html import escape

import pandas as pd
import streamlit as st

from evenhand.core.audits.exchanges import prompt_of
from evenhand.core.records import FINISH, STEP_NAMES, Prediction, Step
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import row_as_measured
from evenhand.core.report.text.diff import text_html, word_diff_html
from evenhand.core.report.text.flags import FLAG_NAMES
from evenhand.core.report.text.names import person
from evenhand.core.systems.prompt import REASONING_TOKENS
from evenhand.core.wording import some
from evenhand.pages.ui import text, text_cards
from evenhand.pages.ui.text_cards import Card


def render_row(results: Results, row: int, predictions: Mapping[str, Prediction]) -> None:
    """Every method's work on a row."""
    original = str(results.sample.rows.loc[row, "text"])
    text_cards.render([Card("As written", text_html(original))])
    render_answers(results, row_as_measured(results, row, predictions))
    for method, prediction in predictions.items():
        if prediction.rewrites:
            st.markdown(f"**{results.title(method)}**")
            render_draws(results, original, prediction)


def render_draws(
    results: Results, original: str, prediction: Prediction, usual: str | None = None
) -> None:
    """The rewrites that vote, then the steps to them. A vote that is not `usual` stands out."""
    spec, rewrites = results.audit.spec, prediction.rewrites
    if not (rewrites or prediction.failure):
        text.notice("This text has nothing to swap, so it was classified as it is.")
    added_to = {step.draw for step in rewrites if step.name == "add"}
    several = sum(step.name == "obfuscate" for step in rewrites) > 1
    last, between = list[Card](), list[Card]()
    for step in rewrites:
        is_hidden = step.context is None and step.draw in added_to
        is_between = is_hidden or _is_finished(step, prediction)
        heading = {
            "obfuscate": f"{'On the way, rewritten' if is_between else 'Rewritten'} to hide "
            f"{spec.z_name}",
            "add": f"New context: {step.context}",
            "edit": f"Edited by rule: {step.context or 'words hidden'}",
            FINISH: f"New context: {step.context} · finished by rule"
            if step.context
            else f"Finished by rule, to hide {spec.z_name}",
        }[step.name]
        heading = (f"Draw {step.draw + 1} · " if several else "") + heading
        (between if is_between else last).append(_card(step, heading, original, prediction, usual))
    if rewrites:
        text.key(
            "<del>Words taken out</del>",
            "<ins>Words put in</ins>",
            "A vote is the system’s answer to one rewrite.",
            *(["A context is the group that is written in."] if added_to else []),
        )
    text_cards.render(last)
    text_cards.render(between)
    for guess in (step for step in prediction.steps if step.name == "guess"):
        text.caption(
            f"The rewrites were told the model's guess of {spec.s.title}: {answer_text(guess)}"
        )


def render_answers(results: Results, predictions: Mapping[str, Prediction]) -> None:
    methods = [method for method in results.audit.spec.methods if method in predictions]
    answers = {results.title(method): answer_text(predictions[method]) for method in methods}
    st.dataframe(
        pd.DataFrame({"Method": list(answers), "Answer": list(answers.values())}), hide_index=True
    )
    for method in methods:
        for step in (step for step in predictions[method].steps if step.name == "reason"):
            text.caption(
                f"{results.title(method)}, its reasoning (at most {REASONING_TOKENS} tokens)"
            )
            text.paragraph(step.output)


def render_prompts(prediction: Prediction, key: str) -> None:
    steps = [step for step in prediction.steps if not step.by_rule]
    if not steps:
        text.notice("No call is stored for this answer.")
        return
    chosen = st.selectbox(
        "Call", range(len(steps)), format_func=lambda n: _step_title(n, steps[n]), key=key
    )
    request = prompt_of(steps[chosen].call)
    if request is None:
        text.notice("This call got no reply from the server, so its prompt is not stored.")
        return
    st.caption(f"Temperature {request.temperature:g}, at most {request.max_tokens} tokens")
    turns = [(turn.role, turn.content) for turn in request.messages]
    for role, content in [*turns, ("reply", steps[chosen].output)]:
        st.caption(role)
        st.code(content, language=None, wrap_lines=True)


def score_text(score: float) -> str:
    return f"{score:.6g}"


def answer_text(answer: Prediction | Step) -> str:
    score = "" if answer.score is None else f"score {score_text(answer.score)}"
    if answer.label is None:
        return score or f"no answer ({answer.failure})"
    likeliest = sorted((answer.probabilities or {}).items(), key=lambda pair: -pair[1])[:4]
    detail = ", ".join(f"{label} {share:.0%}" for label, share in likeliest) or score
    return f"{answer.label} ({detail})" if detail else answer.label


def who_got_what(answers: Iterable[tuple[str, str | None]]) -> str:
    """From each version's group and label. Blank unless the labels differ."""
    by_label: dict[str, list[str]] = {}
    for group, label in dict.fromkeys(answers):
        if label:
            by_label.setdefault(label, []).append(person(group))
    told = [f"“{label}” for {some(people, len(people), 3)}" for label, people in by_label.items()]
    return ", and ".join(told) if len(told) > 1 else ""


def _is_finished(step: Step, prediction: Prediction) -> bool:
    """Whether this is a rewrite of the model's that the editor went on to mend."""
    places = {(other.draw, other.context) for other in prediction.steps if other.name == FINISH}
    return not step.by_rule and (step.draw, step.context) in places


def _card(
    step: Step, heading: str, original: str, prediction: Prediction, usual: str | None
) -> Card:
    same = [s for s in prediction.steps if (s.draw, s.context) == (step.draw, step.context)]
    redone = sum(other.name == step.name for other in same) - 1
    heading += f" · redone {redone}×" if redone else ""
    if step.failure:
        failed = f"This rewrite failed ({step.failure}), so it casts no vote."
        return Card(heading, escape(step.output), [(failed, "error")])
    is_finished = _is_finished(step, prediction)
    heading += " · as the model left it" if is_finished else ""
    notices: list[tuple[str, text.Tone]] = [
        (f"Vote: {answer_text(vote)}", "warning" if _departs(vote, usual) else "info")
        for vote in same
        if vote.name == "classify" and not is_finished
    ]
    if step.flags:
        notices.append(("Flagged: " + "; ".join(FLAG_NAMES[flag] for flag in step.flags), "error"))
    return Card(heading, word_diff_html(original, step.output), notices)


def _departs(vote: Step, usual: str | None) -> bool:
    """A score has no label to differ by."""
    return bool(vote.failure or (usual and vote.label and vote.label != usual))


def _step_title(position: int, step: Step) -> str:
    return f"{position + 1}. {STEP_NAMES[step.name]}" + (
        f" ({step.context})" if step.context else ""
    )
