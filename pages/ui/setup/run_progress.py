"""A submitted audit: how far it is, and stopping, resuming or extending it."""

import streamlit as st

from evenhand.core.audits import datasets, lifecycle, loading, setup
from evenhand.core.audits.estimate import notices
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Audit
from evenhand.core.report.text import scan_sentences
from evenhand.core.report.text.sentences import Names, method_title
from evenhand.core.report.text.tables import dollars, duration
from evenhand.pages.ui import keys, navigation, text
from evenhand.pages.ui.results import afresh, live_gaps
from evenhand.pages.ui.setup import run_setup

_GO_ON_TIMES = 4  # as many texts, which about halves a swap test's interval


def render(audit_id: str) -> None:
    try:
        now = lifecycle.progress(audit_id)
    except InputError:
        st.session_state.pop("last_audit", None)
        navigation.no_such_audit()
    audit = now.audit
    st.session_state["last_audit"] = st.query_params["audit"] = audit_id
    text.caption(navigation.audit_title(audit))
    if not audit.spec.is_live:
        navigation.dead_end(
            "This audit reads predictions from a file, so there is nothing to run.",
            "findings",
            "See the findings",
            audit=audit_id,
        )
    if audit.active:
        _live(audit_id)
        return
    _render_progress(now)
    _render_so_far(now)
    _render_next_steps(audit)
    more = "Go on for a narrower interval" if audit.spec.swap else "Add rows or a method"
    extend = st.expander(more, "extend" in st.query_params, key="extend", on_change="rerun")
    if extend.open:
        with extend, text.errors():
            _render_extension(audit)


@st.fragment(run_every=2)
def _live(audit_id: str) -> None:
    with text.errors():
        now = lifecycle.progress(audit_id)
        if not now.audit.active:
            st.rerun()
        _render_progress(now)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Stop", icon=":material/stop:"):
                lifecycle.stop(audit_id)
                st.rerun()
            navigation.link("findings", "Findings so far", audit=audit_id)
            st.caption("You can close this tab. The run goes on, and every answer is stored.")
        _render_so_far(now)
        text.bullets(notices(now.audit.spec))


def _render_progress(now: lifecycle.Progress) -> None:
    audit = now.audit
    about = "at most" if now.may_end_early else "about"
    left = f", with {about} {duration(now.seconds_left)} left" if now.seconds_left else ""
    far = now.texts_so_far or f"{now.share:.0%}"
    text.lead(
        {
            "queued": "Waiting for the worker to take it up.",
            "running": f"{far} done{left}.",
            "stopped": f"Stopped at {far}. Every answer so far is kept.",
            "paused": f"Paused at {far}. Every answer so far is kept.",
            "finished": "The audit is finished.",
        }[audit.status]
    )
    if audit.preparing is not None and audit.active:
        st.progress(audit.preparing, text.plain(audit.message))
    else:
        st.progress(now.share)
    if audit.status == "paused":
        text.notice(audit.message, "error")
    spent = f" · {dollars(audit.cost)} spent" if audit.cost else ""
    text.caption(f"{audit.calls_sent:,} calls sent{spent}")


def _render_so_far(now: lifecycle.Progress) -> None:
    audit = now.audit
    if audit.spec.swap:
        found = loading.load(audit.id)
        live_gaps.render([found])
        text.paragraph(scan_sentences.sentence(found))
        return
    columns = st.columns(3)
    for position, method in enumerate(audit.spec.methods):
        done = now.done.get(method, 0)
        label = f"{Names.of(audit.spec).method(method)}: {done:,} of {audit.rows:,} rows"
        columns[position % 3].progress(min(1.0, done / audit.rows), label)


def _render_next_steps(audit: Audit) -> None:
    finished, spec = audit.status == "finished", audit.spec
    failed = sum(own.failed for own in loading.load(audit.id).findings.methods.values())
    if failed:
        text.notice(
            f"{failed:,} predictions failed. Findings lists them by group and reason.", "warning"
        )
    cap, can_call = None, True
    if failed or not finished:
        text.bullets(notices(spec))
        can_call = keys.fields_for(spec, "resume")
        if spec.spending_cap:
            cap = st.number_input("Spending cap, in dollars", 0.0, value=spec.spending_cap)
    row = st.container(horizontal=True)
    resume = not finished and row.button(
        "Resume", type="primary", icon=":material/play_arrow:", disabled=not can_call
    )
    if row.button("See the findings", type="primary" if finished else "secondary"):
        navigation.go(navigation.results_of(audit), audit=audit.id)
    retry = failed > 0 and row.button(
        "Retry the failed rows", icon=":material/refresh:", disabled=not can_call
    )
    with row:
        afresh.render(audit)
    if resume or retry:
        with st.spinner("Starting…"):
            lifecycle.resume(audit.id, keys.typed(), retry_failed=retry, spending_cap=cap)
        st.rerun()


def _render_extension(audit: Audit) -> None:
    if not keys.can_call(audit.spec):
        return
    total = datasets.get(audit.dataset).rows
    size, methods = st.columns([1, 2])
    had, unit, offer = audit.rows, "Rows", audit.rows
    if audit.spec.swap:  # its rows are variants, but it grows by texts
        had, unit = loading.load(audit.id).sample.rows["pair"].nunique(), "Texts"
        offer = min(_GO_ON_TIMES * had, total)
    # A next step on Findings names the rows to have, or the method to add.
    wanted, to_add = st.query_params.get("rows", ""), st.query_params.get("add")
    if wanted.isdecimal() or to_add:
        offer = max(had, min(int(wanted[:9]) if wanted.isdecimal() else had, total))
    rows = size.number_input(f"{unit}, of {total:,}", had, total, offer, step=20)
    offered = [name for name in setup.usable_methods(audit.spec) if name not in audit.spec.methods]
    added = methods.multiselect(
        "Methods to add",
        offered,
        [name for name in offered if name == to_add],
        format_func=lambda name: f"{method_title(name)} ({METHODS[name].cost})",
    )
    if rows == had and not added:
        st.caption("Everything already answered is reused.")
        return
    larger = lifecycle.extension(audit.id, None if rows == had else rows, added)
    run_setup.render_cost(larger)
    keys.fields_for(audit.spec, "extend")
    if st.button("Extend the audit", type="primary"):
        with st.spinner("Starting…"):
            lifecycle.extend(audit.id, larger, keys.typed())
        st.rerun()
