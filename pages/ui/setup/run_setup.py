"""The last step of setting up an audit: settle it, see what it will take, and start it."""

from typing import Any

import streamlit as st

from evenhand.core.audits import datasets, lifecycle, scans, trials
from evenhand.core.audits.estimate import Estimate, estimate, notices
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.scan import Scan, plan_scan
from evenhand.core.causal.advice import advise
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.data.wording import counted
from evenhand.core.engine.stopping import stops_early
from evenhand.core.records import PLACEBO
from evenhand.core.report.text.sentences import power_sentence
from evenhand.core.report.text.tables import dollars, duration
from evenhand.core.spec import AuditSpec
from evenhand.pages.ui import keys, navigation, text, trial
from evenhand.pages.ui.setup import (
    model_picker,
    output_form,
    run_settings,
    summary,
    system_form,
    tried_rows,
)
from evenhand.pages.ui.setup.draft import Draft, begin, checked, require_settled
from evenhand.pages.ui.wording import in_screen_words


def render(draft: Draft) -> None:
    require_settled(draft, "data", "graph")
    if draft.graph and advise(from_dagitty(draft.graph.dagitty)).outcome == "cycle":
        message = "Your causal graph has a cycle, so it cannot say which rows are fair to compare."
        navigation.dead_end(message, "graph", "Go to Causal graph")
    heading = st.container()
    draft.problems.pop("run", None)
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
        _render_system(draft)
    with st.container(), checked(draft, "run"):
        output_form.render(draft)
    if not draft.data.predictions:
        run_settings.render_methods(draft)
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
    with heading:  # last, as it names the model that was chosen below it
        summary.render(draft, _shown_fields(draft))
    if missing := _still_needed(draft):
        text.notice(f"To see what it will take, {missing}")
        return
    with checked(draft, "run"):
        planned = _plan(draft)
        render_cost(planned)
        _render_actions(planned)


def _render_system(draft: Draft) -> None:
    system_form.choose_kind(draft)
    with st.container(), checked(draft, "run"):
        system_form.render(draft)
    with st.container():  # so that the fields below keep their place
        if draft.has_chat_model:
            st.subheader("Which model?", anchor=False)
            draft.settings["model"] = model_picker.render(
                draft.settings.get("model") or {},
                "model",
                draft.dataset,
                own_messages=draft.kind == "messages",
            )


def render_cost(planned: Plan | Scan) -> None:
    first = _first(planned)
    spec = first.spec
    with st.container(border=True):
        if spec.is_live:
            _render_estimate(_estimate(first.fingerprint, planned), spec)
        power = first.power()
        reach = [power_sentence(power, spec.tolerance)] if power else []
        notes = map(in_screen_words, first.sample.notes)
        text.bullets([*_about_swapping(planned), *notices(spec), *reach, *notes])


def _render_estimate(expected: Estimate, spec: AuditSpec) -> None:
    up_to, at_most = ("up to ", ", at most") if stops_early(spec) else ("", "")
    calls, *others = st.columns(4)
    calls.metric(
        f"Calls{at_most}", f"{expected.calls:,}", help=f"{expected.cached:,} more are reused."
    )
    if spec.models:
        tokens = expected.input_tokens + expected.output_tokens
        others.pop(0).metric(f"Tokens, {up_to}about", f"{tokens:,}")
    others[0].metric(f"Time, {up_to}roughly", duration(expected.seconds))
    others[1].metric(f"Cost, {up_to}about", text.plain(dollars(expected.cost)))


def _about_swapping(planned: Plan | Scan) -> list[str]:
    def texts(one: Plan) -> str:
        return counted(one.texts or 0, "text")

    lines = []
    if stops_early(_first(planned).spec):
        lines.append(
            "This is an estimate of the most that it can take. A test stops as soon as its "
            "verdict is settled, often within a hundred texts."
        )
    if isinstance(planned, Scan):
        each = ", ".join(f"{one.spec.z_name} ({texts(one)})" for one in planned.plans)
        lines += [f"The scan tests {each}.", planned.note]
    elif planned.spec.swap and planned.spec.z:
        skipped, groups = planned.sample.skipped, len(planned.spec.z.contexts)
        has_placebos = bool(planned.sample.rows["z"].str.startswith(PLACEBO).any())
        lines.append(
            f"It has {texts(planned)}, written for each of {groups} groups."
            + " A text with a name gets one more version, with another name, as a check."
            * has_placebos
            + f" Passed over for having nothing to swap: {skipped:,}." * bool(skipped)
        )
    return [line for line in lines if line]


def _still_needed(draft: Draft) -> str | None:
    settings = _shown_fields(draft)
    if problem := draft.problems.get("run"):
        return f"finish the choices above. {problem}"
    if draft.data.predictions:
        return None
    if "task" in settings and not settings["task"]["instruction"].strip():
        return "write your prompt."
    for model in (settings.get("model"), settings.get("rewriter")):
        if model and not (model["name"].strip() and model.get("base_url", True)):
            return "give the server's base URL and the model's name."
    return None if settings["methods"] else "choose a method."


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


def _plan(draft: Draft) -> Plan | Scan:
    """Kept until a choice changes, since a large file or a scan takes seconds to plan."""
    spec, dataset = AuditSpec.parse(_shown_fields(draft)), datasets.get(draft.dataset)
    about = dataset.id, draft.is_scan, spec
    if st.session_state.get("draft-plan", [None])[0] != about:
        with st.spinner("Planning…"):
            made = (plan_scan if draft.is_scan else plan)(spec, dataset, datasets.table(dataset.id))
        st.session_state["draft-plan"] = about, made
    planned: Plan | Scan = st.session_state["draft-plan"][1]
    return planned


def _first(planned: Plan | Scan) -> Plan:
    return planned.plans[0] if isinstance(planned, Scan) else planned


@st.cache_data(ttl=20, max_entries=32, show_spinner=False)
def _estimate(fingerprint: str, _planned: Plan | Scan) -> Estimate:
    if isinstance(_planned, Scan):
        return scans.estimate(_planned)
    return estimate(_planned)


def _render_actions(planned: Plan | Scan) -> None:
    row, first = st.container(horizontal=True), _first(planned)
    what = "scan" if isinstance(planned, Scan) else "audit"
    if row.button(f"Start the {what}", type="primary", icon=":material/play_arrow:"):
        with st.spinner("Starting…"):
            if isinstance(planned, Scan):
                screen, started = "scan", scans.submit(planned, keys.typed())
            else:
                screen = "run" if planned.spec.is_live else "findings"
                started = lifecycle.submit(planned, keys.typed())
        begin(None)
        navigation.go(screen, **{what: started})
    if first.spec.is_live and row.button(
        "Try three rows first", help="Shows what is sent, what comes back and how it is read."
    ):
        with st.spinner("Starting…"):
            st.session_state["draft-trial"] = (
                first.fingerprint,
                trials.try_rows(first, keys.typed()),
            )
    tried, trial_id = st.session_state.get("draft-trial", (None, None))
    if tried == first.fingerprint and trial.is_done(trial_id):
        tried_rows.render(trial_id)
