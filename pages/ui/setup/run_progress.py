"""A submitted audit: how far it is, and stopping, resuming or extending it."""

from typing import Literal

import streamlit as st

from evenhand.core.audits import lifecycle
from evenhand.core.audits.estimate import notices
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.records import AuditRecord
from evenhand.core.report.sections import scan as scan_sentences
from evenhand.core.report.text.costs import dollars, duration
from evenhand.core.report.text.names import Names
from evenhand.pages.ui import keys, navigation, text, wording
from evenhand.pages.ui.results import afresh, live_gaps
from evenhand.pages.ui.setup import draft, extension, way_out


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
    results = StoredAudit.load(audit_id).results
    if audit.status == "finished" and "extend" in st.query_params:
        text.heading(extension.title(results))
        with text.errors():
            extension.render(results)
        navigation.link("findings", "Back to the findings", "back", audit=audit_id)
        return
    methods = results.findings.methods.values()
    failed, in_vain = sum(own.failed for own in methods), not any(own.answered for own in methods)
    cause = StoredAudit(results.audit).why_unread()
    _render_progress(now, in_vain=in_vain)
    if is_misread := in_vain and bool(cause):
        if audit.status != "paused":  # a pause has given its reason
            text.notice(cause, "error")
        way_out.render("audit", lambda: draft.duplicate(audit), "primary")
    else:
        _render_so_far(now)
        if failed:
            said = f"{failed:,} predictions failed. Findings lists them by group and reason."
            text.notice(f"{said} {cause}".strip(), "warning")
    _render_next_steps(audit, failed, has_way_out=is_misread)
    is_wanted = "extend" in st.query_params
    extend = st.expander(extension.title(results), is_wanted, key="extend", on_change="rerun")
    if extend.open:
        with extend, text.errors():
            extension.render(results)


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


def _render_progress(now: lifecycle.Progress, *, in_vain: bool = False) -> None:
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
            "finished": "No row got a usable answer." if in_vain else "The audit is finished.",
        }[audit.status]
    )
    if audit.preparing is not None and audit.active:
        st.progress(audit.preparing, text.plain(audit.message))
    else:
        st.progress(now.share)
    if audit.status == "paused":
        text.notice(wording.of_pause(audit.message), "error")
    spent = f" · {dollars(audit.cost)} spent" if audit.cost else ""
    text.caption(f"{audit.calls_sent:,} calls sent{spent}")


def _render_so_far(now: lifecycle.Progress) -> None:
    audit = now.audit
    if audit.spec.swap:
        results = StoredAudit.load(audit.id).results
        live_gaps.render([results])
        text.paragraph(scan_sentences.sentence(results))
        return
    columns = st.columns(3)
    for position, method in enumerate(audit.spec.methods):
        done = now.done.get(method, 0)
        label = f"{Names.of(audit.spec).method(method)}: {done:,} of {audit.rows:,} rows"
        columns[position % 3].progress(min(1.0, done / audit.rows), label)


def _render_next_steps(audit: AuditRecord, failed: int, *, has_way_out: bool) -> None:
    finished, spec = audit.status == "finished", audit.spec
    main: Literal["primary", "secondary"] = "secondary" if has_way_out else "primary"
    cap, can_call = None, True
    if failed or not finished:
        text.bullets(notices(spec))
        can_call = keys.fields_for(spec, "resume")
        if spec.spending_cap:
            cap = st.number_input("Spending cap, in dollars", 0.0, value=spec.spending_cap)
    row = st.container(horizontal=True)
    resume = not finished and row.button(
        "Resume", type=main, icon=":material/play_arrow:", disabled=not can_call
    )
    if row.button("See the findings", type=main if finished else "secondary"):
        navigation.go("findings", audit=audit.id)
    retry = failed > 0 and row.button(
        "Retry the failed rows", icon=":material/refresh:", disabled=not can_call
    )
    with row:
        afresh.render(audit)
    if resume or retry:
        with st.spinner("Starting…"):
            lifecycle.resume(audit.id, keys.typed(), retry_failed=retry, spending_cap=cap)
        st.rerun()
