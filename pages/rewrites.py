"""What happened to this row?"""

from collections.abc import Mapping

import streamlit as st

from evenhand.core.audits import loading, trials
from evenhand.core.audits.estimate import notices
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import TYPED_ROW, Prediction, Review
from evenhand.core.report.results import Results
from evenhand.pages.ui import keys, navigation, text, trial
from evenhand.pages.ui.results import row_browser, steps


def render_lead(
    found: Results, method: str, row: int, predictions: Mapping[str, Prediction]
) -> None:
    truth = found.sample.rows.loc[row]
    answers = {
        found.title(name): f"“{own.label}”" if own.label else f"nothing ({own.failure})"
        for name in (BASELINE, method)
        if (own := predictions.get(name))
    }
    sentences = [f"{title} answered {answer}." for title, answer in answers.items()]
    label = f"the true label is “{truth['label']}” and " if truth["label"] else ""
    text.lead(
        " ".join(
            [
                *sentences,
                f"In the data, {label}{found.audit.spec.z_name} is “{truth['z']}”.",
                _flips(predictions[method]),
            ]
        )
    )


def _flips(prediction: Prediction) -> str:
    votes = [step for step in prediction.steps if step.name == "classify" and step.label]
    if len({vote.context for vote in votes}) < 2:
        return ""
    if len({vote.label for vote in votes}) == 1:
        return "The vote is the same under each context tried."
    return "The vote flips between the rewrites."


def render_review(audit_id: str, saved: Review) -> None:
    with st.form(f"review-{audit_id}-{saved.method}-{saved.row}", border=False):
        judge, write, save = st.columns([2, 6, 1], vertical_alignment="bottom")
        mark = judge.segmented_control("These rewrites are", ("good", "bad"), default=saved.mark)
        note = write.text_input(
            "Note", saved.note, max_chars=2000, placeholder="Save before you go to another row"
        )
        if save.form_submit_button("Save"):
            loading.save_review(audit_id, Review(saved.method, saved.row, mark, note))
            st.toast("Review saved")


def render_playground(found: Results, texts: Mapping[str, str]) -> None:
    audit = found.audit
    source = st.selectbox("Start from", list(texts))
    typed = st.text_area("Text to try under every context", texts[source])
    text.caption(" ".join(notices(audit.spec)))
    keys.fields_for(audit.spec, "playground")
    if st.button("Try it", type="primary"):
        with st.spinner("Starting…"):
            st.session_state[f"playground-{audit.id}"] = trials.try_text(
                audit.id, typed, (BASELINE, "ooc_balanced"), keys.typed()
            )
    trial_id = st.session_state.get(f"playground-{audit.id}")
    if trial_id and trial.is_done(trial_id):
        tried = loading.load(trial_id)
        text.caption(tried.source)
        steps.render_row(tried, TYPED_ROW, loading.predictions_for(trial_id, TYPED_ROW))


def render_details(
    found: Results, method: str, original: str, predictions: Mapping[str, Prediction]
) -> None:
    answers, prompts, playground = st.tabs(
        ["Every method's answer", "Exact prompts", "Playground"], key="details", on_change="rerun"
    )
    with answers:
        steps.render_answers(found, predictions)
    if prompts.open:
        with prompts:
            which = st.selectbox(
                "Of the method",
                list(predictions),
                list(predictions).index(method),
                format_func=found.title,
            )
            steps.render_prompts(predictions[which], f"call-{which}")
    if playground.open:
        rewrites = {
            f"Draw {step.draw + 1}, {step.context or 'obfuscated'}": step.output
            for step in predictions[method].rewrites
        }
        with playground, text.errors():
            render_playground(found, {"The original": original, **rewrites, "Nothing": ""})


st.title("Rewrites", anchor=False)
picker, method_picker = st.columns([3, 1])
with picker:
    found = navigation.choose_audit()
audit = found.audit
methods = found.rewriting_methods
if not methods:
    if audit.spec.is_live and audit.spec.z:
        navigation.dead_end(
            "No method of this audit rewrites text.", "run", "Add OOC to it", audit=audit.id
        )
    navigation.dead_end(
        "Rewrites need a model and a protected attribute.", "data", "Start such an audit"
    )
with method_picker:
    method = navigation.select("method", "Method", methods, found.title)
if found.outcomes[method].empty:
    navigation.dead_end("No row has been rewritten yet.", "run", "See the progress", audit=audit.id)

reviews = loading.reviews_of(audit.id)
row = row_browser.choose_row(found, method, reviews)
if row is not None:
    predictions = loading.predictions_for(audit.id, row)
    original = str(found.sample.rows.loc[row, "text"])
    render_lead(found, method, row, predictions)
    text.caption(found.source)
    steps.render_original(original)
    steps.render_draws(found, original, predictions[method])
    render_review(audit.id, reviews.get((method, row), Review(method, row, None, "")))
    render_details(found, method, original, predictions)
