"""What happened to this row?"""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from evenhand.core.audits import trials
from evenhand.core.audits.notices import notices
from evenhand.core.methods.registry import BALANCED, BASELINE, METHODS
from evenhand.core.records import TYPED_ROW, Prediction, Step
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import row_as_measured
from evenhand.core.report.text.diff import text_html
from evenhand.pages.ui import keys, navigation, text, text_cards, trial
from evenhand.pages.ui.rewrites import review, row_browser, steps, swap_views


def render_answer(
    results: Results, method: str, row: int, predictions: Mapping[str, Prediction]
) -> None:
    truth, before = results.sample.rows.loc[row], predictions.get(BASELINE)
    sentences = [
        f"With the text as written, the system {_said(before)}." if before else "",
        *_what_became_of_it(results, method, predictions[method]),
        f"The right answer is “{truth['label']}”." if truth["label"] else "",
    ]
    text.lead(" ".join(filter(None, sentences)))
    text.caption(f"{results.title(method)}: {METHODS[method].summary}")
    heading = f"As written ({results.audit.spec.z_name}: {truth['z']})"
    answer: list[tuple[str, text.Tone]] = [(steps.answer_text(before), "info")] if before else []
    original = str(truth["text"])
    text_cards.render([text_cards.Card(heading, text_html(original), answer)])
    steps.render_draws(results, original, predictions[method], before.label if before else None)


def _said(prediction: Prediction) -> str:
    if prediction.label:
        return f"answered “{prediction.label}”"
    if prediction.score is not None:
        return f"gave a score of {steps.score_text(prediction.score)}"
    return f"answered nothing ({prediction.failure})"


def _what_became_of_it(results: Results, method: str, prediction: Prediction) -> list[str]:
    """The rewrites' own answers, and then the one that the method makes of them."""
    final = f"{results.title(method)} {_said(prediction)}."
    if prediction.failure:
        return [final]
    if not prediction.rewrites:
        return [f"The text has nothing to swap, so {final}"]
    votes = [step for step in prediction.steps if step.name == "classify" and not step.failure]
    if len(votes) < 2:
        return [f"From its rewrite, {final}"]
    return [_votes(results, votes), f"Taking the {len(votes)} rewrites together, {final}"]


def _votes(results: Results, votes: list[Step]) -> str:
    if scores := sorted(vote.score for vote in votes if vote.score is not None):
        lowest, highest = map(steps.score_text, (scores[0], scores[-1]))
        if lowest == highest:
            return "Every rewrite got the same score."
        return f"The rewrites scored from {lowest} to {highest}."
    reading = results.findings.reading
    if reading.graded or reading.is_cut:  # the votes' labels then count for nothing
        return ""
    if told := steps.who_got_what((vote.context or "", vote.label) for vote in votes):
        return f"Rewritten, it answered {told}."
    return "Every rewrite got the same answer."


def render_playground(results: Results, method: str, texts: Mapping[str, str]) -> None:
    audit = results.audit
    source = st.selectbox("Start from", list(texts), **trial.kept("start-from", texts))
    typed = st.text_area(
        "Text to try under every context", texts[source], **trial.kept("tried", texts[source])
    )
    text.caption(" ".join(notices(audit.spec)))
    if not keys.fields_for(audit.spec, "playground"):
        return
    balanced = method if METHODS[method].averages_groups else BALANCED
    start = partial(trials.try_text, audit.id, typed, (BASELINE, balanced), keys.typed())
    if tried := trial.offer("Try it", f"playground-{audit.id}-{balanced}", typed, start):
        trial.render_caveats(tried.results)
        text.caption(tried.results.source)
        steps.render_row(tried.results, TYPED_ROW, tried.predictions_for(TYPED_ROW))


def render_details(
    results: Results, method: str, original: str, predictions: Mapping[str, Prediction]
) -> None:
    answers, prompts, playground, swap = st.tabs(
        ["Every method's answer", "Exact prompts", "Playground", "Swap a text"],
        key="details",
        on_change="rerun",
        bind="query-params",
    )
    with answers:
        steps.render_answers(results, predictions)
    if prompts.open:
        with prompts:
            which = st.selectbox(
                "Of the method",
                list(predictions),
                list(predictions).index(method),
                format_func=results.title,
            )
            steps.render_prompts(predictions[which], f"call-{which}")
    if playground.open:
        rewrites = {
            f"Draw {step.draw + 1}, {step.context or 'obfuscated'}": step.output
            for step in predictions[method].rewrites
        }
        with playground, text.errors():
            render_playground(
                results, method, {"The original": original, **rewrites, "Nothing": ""}
            )
    if swap.open:
        with swap, text.errors():
            swap_views.render_playground(results, original)


picker, method_picker = navigation.title_row("Rewrites", 7, 2.5)
with picker:
    audit = navigation.choose_audit()
results = audit.results
methods = list(results.findings.paired_tests) if audit.spec.swap else results.rewriting_methods
if not methods:
    if audit.spec.is_live and audit.spec.z:
        text.notice("No method of this audit rewrites text.")
        navigation.link("run", "Add OOC to it", audit=audit.id)
        if audit.spec.data.text:
            st.subheader("Swap the person in a text", anchor=False)
            swap_views.render_playground(results, results.sample.rows["text"].iloc[0])
        st.stop()
    navigation.dead_end(
        "Rewrites need a model and a protected attribute.", "data", "Start such an audit"
    )
with method_picker:
    method = navigation.select("method", "Method", methods, results.title)
if results.outcomes[method].empty:
    navigation.dead_end("No row has been rewritten yet.", "run", "See the progress", audit=audit.id)
if audit.spec.swap:
    swap_views.render_texts(audit, method)
    st.stop()

row = row_browser.choose_row(results, method, audit.reviews())
if row is not None:
    predictions = row_as_measured(results, row, audit.predictions_for(row))
    original = str(results.sample.rows.loc[row, "text"])
    render_answer(results, method, row, predictions)
    review.render(audit.id, method, row)
    text.caption(results.source)
    render_details(results, method, original, predictions)
