"""The last step of setting up an audit: settle it, see what it will take, and start it."""

from typing import Any

import streamlit as st

from evenhand.core.audits import datasets, lifecycle, loading, trials
from evenhand.core.audits.estimate import Estimate, estimate, notices
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.causal.advice import advise
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.methods.registry import METHODS
from evenhand.core.report.text.sentences import power_sentence
from evenhand.core.report.text.tables import dollars, duration
from evenhand.core.spec import AuditSpec
from evenhand.pages.ui import keys, navigation, text, trial
from evenhand.pages.ui.results import steps
from evenhand.pages.ui.setup import model_picker, run_settings, summary
from evenhand.pages.ui.setup.draft import Draft, begin, require_settled


def render(draft: Draft) -> None:
    require_settled(draft, "data", "graph")
    if draft.graph and advise(from_dagitty(draft.graph.dagitty)).outcome == "cycle":
        message = "Your causal graph has a cycle, so it cannot say which rows are fair to compare."
        navigation.dead_end(message, "graph", "Go to Causal graph")
    heading = st.container()
    if draft.z and not draft.graph and not draft.s.columns:
        text.notice(
            "No causal graph is chosen, so groups will be compared over all rows. If they differ "
            "in their true labels, a fair model would then show a gap.",
            "warning",
        )
        navigation.link("graph", "Choose what to compare within")
    if draft.data.predictions:
        text.paragraph(
            "The predictions are already in your file, so no model is called and nothing is spent."
        )
    else:
        run_settings.render_task(draft)
        st.subheader("Which model?", anchor=False)
        draft.settings["model"] = model_picker.render(draft.settings.get("model") or {}, "model")
        run_settings.render_methods(draft)
        st.subheader("On how many rows?", anchor=False)
    run_settings.render_sample(draft)
    if not draft.data.predictions:
        run_settings.render_more(draft)
    draft.settings["name"] = st.text_input(
        "Name of the audit",
        draft.settings.get("name", ""),
        placeholder="Optional",
        key="draft-name",
    )
    with heading:  # last, as it names the model that was chosen below it
        summary.render(draft)
    if missing := _still_needed(draft):
        text.notice(f"To see what it will take, {missing}.")
        return
    planned = _plan(draft)
    render_cost(planned)
    _render_actions(planned)


def render_cost(planned: Plan) -> None:
    with st.container(border=True):
        if planned.spec.is_live:
            expected = _estimate(planned.fingerprint, planned)
            calls, tokens, time, cost = st.columns(4)
            calls.metric(
                "Calls", f"{expected.calls:,}", help=f"{expected.cached:,} more are reused."
            )
            tokens.metric("Tokens, about", f"{expected.input_tokens + expected.output_tokens:,}")
            time.metric("Time, roughly", duration(expected.seconds))
            cost.metric("Cost, about", text.plain(dollars(expected.cost)))
        power = planned.power()
        reach = [power_sentence(power, planned.spec.tolerance)] if power else []
        text.bullets([*notices(planned.spec), *reach, *planned.sample.notes])


def _still_needed(draft: Draft) -> str | None:
    settings = _shown_fields(draft)
    if draft.data.predictions:
        return None
    if not settings["task"]["instruction"].strip():
        return "write your prompt"
    for model in (settings["model"], settings.get("rewriter")):
        if model and not (model["name"].strip() and model.get("base_url", True)):
            return "give the server's base URL and the model's name"
    return None if settings["methods"] else "choose a method"


def _shown_fields(draft: Draft) -> dict[str, Any]:
    """Without settings that an earlier choice left behind, and that the screen now hides."""
    hidden: tuple[str, ...] = ()
    if draft.data.predictions:
        hidden = ("task", "model", "rewriter", "methods", "prompts", "spending_cap")
    elif not any(METHODS[name].rewrites for name in draft.settings["methods"]):
        hidden = ("rewriter",)
    return {key: value for key, value in draft.fields().items() if key not in hidden}


def _plan(draft: Draft) -> Plan:
    spec = AuditSpec.parse(_shown_fields(draft))
    planned = plan(spec, datasets.get(draft.dataset), datasets.table(draft.dataset))
    return lifecycle.on_stored_weights(planned)


@st.cache_data(ttl=20, max_entries=32, show_spinner=False)
def _estimate(fingerprint: str, _planned: Plan) -> Estimate:
    return estimate(_planned)


def _render_actions(planned: Plan) -> None:
    row = st.container(horizontal=True)
    if row.button("Start the audit", type="primary", icon=":material/play_arrow:"):
        with st.spinner("Starting…"):
            audit_id = lifecycle.submit(planned, keys.typed())
        begin(None)
        navigation.go("run" if planned.spec.is_live else "findings", audit=audit_id)
    if planned.spec.is_live and row.button(
        "Try three rows first", help="The full run reuses these calls."
    ):
        with st.spinner("Starting…"):
            st.session_state["draft-trial"] = (
                planned.fingerprint,
                trials.try_rows(planned, keys.typed()),
            )
    tried, trial_id = st.session_state.get("draft-trial", (None, None))
    if tried == planned.fingerprint and trial.is_done(trial_id):
        found = loading.load(trial_id)
        text.caption(found.source)
        rows = found.sample.rows
        for tab, number in zip(
            st.tabs([f"Row {n + 1:,}" for n in rows.index]), rows.index, strict=True
        ):
            with tab:
                steps.render_row(found, number, loading.predictions_for(trial_id, number))
