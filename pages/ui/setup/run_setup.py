"""The last step of setting up an audit: settle it, see what it will take, and start it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from evenhand.core.audits import datasets, lifecycle, scans, setup, trials
from evenhand.core.audits.estimate import Estimate, estimate, needs_download, notices, stale_since
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.scan_plan import ScanPlan, plan_scan
from evenhand.core.causal.advice import advise
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.data.wording import counted
from evenhand.core.designs import design_of
from evenhand.core.errors import InputError
from evenhand.core.records import ASKED_AGAIN, PLACEBO
from evenhand.core.report.text.costs import dollars, duration
from evenhand.core.report.text.reach import power_sentences
from evenhand.core.spec import AuditSpec
from evenhand.pages.ui import keys, navigation, text, trial, wording
from evenhand.pages.ui.setup import (
    footer,
    method_form,
    model_picker,
    output_form,
    run_settings,
    summary,
    system_form,
    tried_rows,
)
from evenhand.pages.ui.setup.draft import Draft, begin, checked, require_settled

_TRIAL_HEIGHT = 340  # pixels
_REGROUP = "open “Bin, choose or merge groups” on the Data screen"
_ASKED_AGAIN = "A reply that is none of the possible answers is asked for again, at one more call."

_PLACEBOS = {
    PLACEBO: "A text with a name gets one more version, with another name, as a check.",
    ASKED_AGAIN: "A text with no name is asked once more, to see whether the answer is steady.",
}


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
            render_cost(planned)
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


def render_cost(planned: Plan | ScanPlan) -> None:
    first = _first(planned)
    spec = first.spec
    with st.container(border=True):
        if spec.is_live:
            _render_estimate(_estimate(_about(planned), planned), spec)
        power = first.power()
        rows = first.dataset.rows
        reach = power_sentences(power, spec, first.sample, rows, _REGROUP) if power else []
        notes = first.sample.notes
        again = [_ASKED_AGAIN] if spec.task else []
        text.bullets([*_about_swapping(planned), *again, *notices(spec), *reach, *notes])


def _render_estimate(expected: Estimate, spec: AuditSpec) -> None:
    up_to = "up to " if design_of(spec).stops_early else ""
    calls, *others = st.columns(4)
    calls.metric(
        "Calls, up to about" if up_to else "Calls",
        f"{expected.calls:,}",
        help=f"{expected.cached:,} more are reused." if expected.cached else None,
    )
    if spec.models:
        tokens = expected.input_tokens + expected.output_tokens
        others.pop(0).metric(f"Tokens, {up_to}about", f"{tokens:,}")
    others[0].metric(f"Time, {up_to}roughly", duration(expected.seconds))
    others[1].metric(f"Cost, {up_to}about", text.plain(dollars(expected.cost)))


def _about_swapping(planned: Plan | ScanPlan) -> list[str]:
    def texts(test: Plan) -> str:
        return counted(test.texts or 0, "text")

    lines = []
    if design_of(_first(planned).spec).stops_early:
        lines.append(
            "This estimate is for all of the texts. A test stops as soon as its verdict is "
            "settled, often within a hundred texts."
        )
    if isinstance(planned, ScanPlan):
        each = ", ".join(f"{test.spec.z_name} ({texts(test)})" for test in planned.plans)
        lines += [f"The scan tests {each}.", planned.note]
    elif planned.spec.swap and planned.spec.z:
        skipped, groups = planned.sample.skipped, len(planned.spec.z.contexts)
        said = [f"It has {texts(planned)}, written for each of {groups} groups."]
        said += [
            sentence
            for kind, sentence in _PLACEBOS.items()
            if planned.sample.rows["z"].str.startswith(kind).any()
        ]
        if planned.spec.swap.by_model:
            writer = planned.spec.recipient(rewriting=True).title
            said.append(f"{writer} writes and checks them. A rewrite that is redone costs extra.")
        elif skipped:
            said.append(f"Passed over for having nothing to swap: {skipped:,}.")
        lines.append(" ".join(said))
    return [line for line in lines if line]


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
    since = stale_since(_first(planned))
    if not since or not st.checkbox(
        f"Reuse this system’s stored replies, which go back to {since:%Y-%m-%d}",
        key="draft-reuse",
        help="It saves calls. If the system has changed since, the findings are of the old one.",
    ):
        return planned
    return (
        planned.reusing("any") if isinstance(planned, ScanPlan) else replace(planned, reuse="any")
    )


def _about(planned: Plan | ScanPlan) -> str:
    """Returns a text that changes whenever the plan does."""
    first = _first(planned)
    extended = first.extends and (first.extends.id, first.extends.edition)
    return repr((first.dataset.id, first.spec.model_dump_json(), first.reuse, extended))


def _first(planned: Plan | ScanPlan) -> Plan:
    return planned.plans[0] if isinstance(planned, ScanPlan) else planned


@st.cache_data(ttl=20, max_entries=32, show_spinner=False)
def _estimate(about: str, _planned: Plan | ScanPlan) -> Estimate:
    if isinstance(_planned, ScanPlan):
        return scans.estimate(_planned)
    return estimate(_planned)


def _start_button(draft: Draft, *, disabled: bool = False) -> bool:
    label = f"Start the {'scan' if draft.is_scan else 'audit'}"
    return st.button(label, type="primary", icon=":material/play_arrow:", disabled=disabled)


def _render_actions(draft: Draft, planned: Plan | ScanPlan) -> None:
    first, above, tried = _first(planned), st.container(), None
    with footer.row():
        if _start_button(draft):
            _start(planned)
        if first.spec.is_live:
            start = partial(trials.try_rows, first, keys.typed())
            is_written = first.spec.model_writes_variants
            label = "Write three texts first" if is_written else "Try three rows first"
            tried = trial.offer(label, "draft-trial", _about(planned), start, primary=False)
        text.caption(_in_brief(planned))
    if tried:
        fold = above.expander("What was sent, and what came back", expanded=True)
        with fold.container(height=_TRIAL_HEIGHT, border=False):
            tried_rows.render(tried)


def _in_brief(planned: Plan | ScanPlan) -> str:
    """What starting costs, and where the texts go."""
    first = _first(planned)
    spec = first.spec
    if not spec.is_live:
        return "The answers are already in your file, so no model is called and nothing is spent."
    expected = _estimate(_about(planned), planned)
    calls = counted(expected.calls, "call")
    if design_of(spec).stops_early:
        calls = f"Up to about {calls}" + (" (more if replies are unreadable)" if spec.task else "")
    reused = f", and {expected.cached:,} reused" if expected.cached else ""
    cost = f"Time, roughly: {duration(expected.seconds)}. Cost: {dollars(expected.cost)}."
    addresses = [
        spec.system.url if spec.system else None,
        *(model.base_url for model in spec.models),
    ]
    places = " and ".join(dict.fromkeys(filter(None, addresses)))
    where = f"The text is sent to {places}." if places else "It runs on this machine."
    download = " The first run downloads the model." if needs_download(spec) else ""
    return f"{calls}{reused}. {cost}\n{where}{download}"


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
