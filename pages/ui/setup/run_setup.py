"""The last step of setting up an audit: settle it, see what it will take, and start it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from evenhand.core.audits import datasets, lifecycle, scans, setup, trials
from evenhand.core.audits.estimate import stale_since
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.scan_plan import ScanPlan, plan_scan
from evenhand.core.causal.advice import advise
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec
from evenhand.pages.ui import keys, navigation, text, trial, wording
from evenhand.pages.ui.setup import (
    cost_view,
    footer,
    method_form,
    model_picker,
    output_form,
    run_settings,
    summary,
    system_form,
    tried_rows,
)
from evenhand.pages.ui.setup.drafts import Draft, begin, checked, require_settled

_TRIAL_HEIGHT = 340  # pixels


def render(draft: Draft) -> None:
    require_settled(draft, "data", "graph")
    if draft.graph and advise(from_dagitty(draft.graph.dagitty)).outcome == "cycle":
        message = "Your causal graph has a cycle, so it cannot say which rows are fair to compare."
        navigation.dead_end(message, "graph", "Go to Causal graph")
    if draft.s.columns:
        try:  # the Data screen may have given one of those columns another job since
            setup.rows(draft.dataset, draft.data, draft.z, draft.s)
        except InputError as error:
            navigation.dead_end(wording.of_error(error), "graph", "Change it")
    summary.render_lead(draft)
    draft.problems.pop("run", None)
    with st.container():
        _warn_of_no_graph(draft)
    if not draft.data.predictions:
        _render_system(draft)
    with st.container(), checked(draft, "run"):
        output_form.render(draft)
    if not draft.data.predictions:
        with st.container():
            method_form.render(draft)
        st.subheader(f"On how many {'texts' if draft.swap else 'rows'}?", anchor=False)
    run_settings.render_sample(draft)
    if not draft.data.predictions:
        run_settings.render_more(draft)
    draft.settings["name"] = st.text_input(
        "Name of the audit",
        draft.settings.get("name", ""),
        placeholder="Optional",
        key="draft-name",
    )
    st.subheader("What will be audited", anchor=False)
    summary.render_choices(draft, _shown_fields(draft))
    if not _still_needed(draft):
        with checked(draft, "run"):
            planned = _with_reuse(_plan(draft))
            cost_view.render(planned)
    if missing := _still_needed(draft):  # planning may have found something more
        with footer.row():
            _start_button(draft, disabled=True)
            text.caption(missing)
    else:
        with st.bottom, checked(draft, "run"):
            _render_actions(draft, planned)


def _warn_of_no_graph(draft: Draft) -> None:
    if draft.z and not draft.graph and not draft.s.columns:
        text.notice(
            "The questions on the Causal graph screen are not answered, so the groups will be "
            "compared over all rows. If they differ in something that rightly matters, a fair "
            "system would then show a gap.",
            "warning",
        )
        navigation.link("graph", "Answer the questions")


def _render_system(draft: Draft) -> None:
    system_form.choose_kind(draft)
    with st.container(), checked(draft, "run"):
        system_form.render(draft)
    with st.container():  # so that the fields below keep their place
        if draft.has_chat_model:
            draft.settings["model"] = model_picker.render(
                "Which model?",
                draft.settings.get("model") or {},
                "model",
                own_messages=draft.kind == "messages",
            )


def _still_needed(draft: Draft) -> str | None:
    settings = _shown_fields(draft)
    if problem := draft.problems.get("run"):
        return problem
    if draft.data.predictions:
        return None
    if "task" in settings and not settings["task"]["instruction"].strip():
        return "To start, write your prompt."
    for model in (settings.get("model"), settings.get("rewriter")):
        if model and not (model["name"].strip() and model.get("base_url", True)):
            return "To start, give the server's base URL and the model's name."
    return None if settings["methods"] else "To start, tick a method."


def _shown_fields(draft: Draft) -> dict[str, Any]:
    """Without settings that an earlier choice left behind, and that the screen now hides."""
    is_live = not draft.data.predictions
    rewrites = is_live and run_settings.rewrites(draft)
    is_shown = {
        "task": draft.source == "task",
        "system": is_live,
        "methods": is_live,
        "primary": is_live and not draft.is_scan,
        "model": draft.has_chat_model,
        "rewriter": rewrites,
        "prompts": is_live and run_settings.uses_prompts(draft),
        "spending_cap": draft.has_chat_model or rewrites,
    }
    return {key: value for key, value in draft.fields().items() if is_shown.get(key, True)}


def _plan(draft: Draft) -> Plan | ScanPlan:
    """Kept until a choice changes, since a large file or a scan takes seconds to plan."""
    spec, dataset = AuditSpec.parse(_shown_fields(draft)), datasets.get(draft.dataset)
    about = dataset.id, draft.is_scan, spec
    if st.session_state.get("draft-plan", [None])[0] != about:
        with st.spinner("Planning…"):
            made = (plan_scan if draft.is_scan else plan)(spec, dataset, datasets.table(dataset.id))
        if draft.is_copy and not spec.name and isinstance(made, Plan):
            made = replace(made, spec=made.spec.but(name=setup.unused_name(made.spec.name)))
        st.session_state["draft-plan"] = about, made
    planned: Plan | ScanPlan = st.session_state["draft-plan"][1]
    return planned


def _with_reuse(planned: Plan | ScanPlan) -> Plan | ScanPlan:
    """Offers the stored replies of a system that may have changed since, if there are any."""
    since = stale_since(cost_view.first_of(planned))
    if not since or not st.checkbox(
        f"Reuse this system’s stored replies, which go back to {since:%Y-%m-%d}",
        key="draft-reuse",
        help="It saves calls. If the system has changed since, the findings are of the old one.",
    ):
        return planned
    return planned.reusing("any")


def _start_button(draft: Draft, *, disabled: bool = False) -> bool:
    label = f"Start the {'scan' if draft.is_scan else 'audit'}"
    return st.button(label, type="primary", icon=":material/play_arrow:", disabled=disabled)


def _render_actions(draft: Draft, planned: Plan | ScanPlan) -> None:
    first, above, tried = cost_view.first_of(planned), st.container(), None
    with footer.row():
        if _start_button(draft):
            _start(planned)
        if first.spec.is_live:
            start = partial(trials.try_rows, first, keys.typed())
            is_written = first.spec.model_writes_variants
            label = "Write three texts first" if is_written else "Try three rows first"
            tried = trial.offer(
                label, "draft-trial", cost_view.fingerprint(planned), start, primary=False
            )
        text.caption(cost_view.in_brief(planned))
    if tried:
        fold = above.expander("What was sent, and what came back", expanded=True)
        with fold.container(height=_TRIAL_HEIGHT, border=False):
            tried_rows.render(tried)


def _start(planned: Plan | ScanPlan) -> None:
    _, tried = st.session_state.get("draft-trial", (None, None))
    with st.spinner("Starting…"):
        if isinstance(planned, ScanPlan):
            screen, started = "scan", {"scan": scans.submit(planned, keys.typed(), tried=tried)}
        else:
            screen = "run" if planned.spec.is_live else "findings"
            started = {"audit": lifecycle.submit(planned, keys.typed(), tried=tried)}
    begin(None)
    navigation.go(screen, **started)
