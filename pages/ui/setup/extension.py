"""Add rows or methods to an audit that has been run."""

from dataclasses import replace

import streamlit as st

from evenhand.core.audits import datasets, lifecycle, setup
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.recheck import RECHECKED_ROWS, SystemChanged, needs_recheck
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.methods.registry import METHODS
from evenhand.core.report.results import Results
from evenhand.core.report.sections.next_step import TEXTS_TIMES
from evenhand.core.report.text.names import method_title
from evenhand.pages.ui import keys, navigation, text
from evenhand.pages.ui.setup import cost_view, footer

_REUSED = "Everything already answered is reused."
_RECHECKED = f"Up to {RECHECKED_ROWS} rows are asked again first, in case the system has changed."


def title(results: Results) -> str:
    if not _can_grow(results):
        return "Add a method"
    return "Go on for a narrower interval" if results.audit.spec.swap else "Add rows or a method"


def render(audit: StoredAudit) -> None:
    results = audit.results
    if not keys.can_call(audit.spec):
        return
    total = datasets.get(audit.record.dataset).rows
    size, methods = st.columns([1, 2])
    had, can_grow = results.sample.size, _can_grow(results)
    most = total if can_grow else had
    offer = min(TEXTS_TIMES * had, most) if audit.spec.swap else had
    # A next step on Findings names the rows to have, or the method to add.
    wanted, to_add = st.query_params.get("rows", ""), st.query_params.get("add")
    if wanted.isdecimal() or to_add:
        offer = max(had, min(int(wanted[:9]) if wanted.isdecimal() else had, most))
    label = f"{results.design.unit.title()}s, of {total:,}"
    rows = size.number_input(label, had, total, offer, step=20, disabled=not can_grow)
    usable = setup.usable_methods(audit.spec, audit.spec.source)
    offered = [name for name in usable if name not in audit.spec.methods]
    added = methods.multiselect(
        "Methods to add",
        offered,
        [name for name in offered if name == to_add],
        format_func=lambda name: f"{method_title(name)} ({METHODS[name].cost})",
    )
    if rows == had and not added:
        st.caption(_REUSED)
        return
    larger = audit.extension(None if rows == had else rows, added)
    keys.fields_for(audit.spec, "extend")
    if change := st.session_state.get(f"changed-{audit.id}"):
        _offer_new_audit(replace(larger, extends=None), change)
        return
    cost_view.render(larger)
    with st.bottom, text.errors(), footer.row():
        if st.button("Extend the audit", type="primary"):
            _extend(audit, larger)
        text.caption(f"{_REUSED} {_RECHECKED}" if needs_recheck(audit.spec) else _REUSED)


def _extend(audit: StoredAudit, larger: Plan) -> None:
    try:
        with st.spinner("Starting…"):
            audit.extend(larger, keys.typed())
    except SystemChanged as change:
        st.session_state[f"changed-{audit.id}"] = str(change)
    else:
        for name in ("extend", "rows", "add"):  # so that the run's end leads to the findings
            st.query_params.pop(name, None)
    st.rerun()


def _offer_new_audit(planned: Plan, change: str) -> None:
    text.notice(change, "warning")
    cost_view.render(planned)
    with st.bottom, text.errors(), footer.row():
        if st.button("Start a new audit instead", type="primary"):
            with st.spinner("Starting…"):
                audit_id = lifecycle.submit(planned, keys.typed())
            navigation.go("run", audit=audit_id)
        text.caption("It asks about every row anew, and this audit is kept as it is.")


def _can_grow(results: Results) -> bool:
    sample = results.sample
    if results.audit.spec.swap:
        return sample.has_more_texts(results.audit.spec.data.rows)
    return sample.design != "all" and sample.size < datasets.get(results.audit.dataset).rows
