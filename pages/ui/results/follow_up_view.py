"""Start a follow-up of an audit, and show how it stands until it has finished."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.pages.ui import keys, running, text, wording


def start(
    follow_up: StoredFollowUp, settings: Mapping[str, Any], spending_cap: float | None = None
) -> None:
    with st.spinner("Starting…"):
        follow_up.start(settings, keys.typed(), spending_cap)
    st.rerun()


def progress(follow_up: StoredFollowUp) -> bool:
    """Draw it if it is running, stopped or paused, and say whether it is."""
    run = follow_up.last_run
    if run is None or run.status == "finished":
        return False
    if run.active:
        _live(follow_up)
        return True
    spent = running.spent([run])
    text.paragraph(f"{run.status.title()}, with {spent}. Every reply so far is kept.")
    if run.status == "paused":
        text.notice(wording.of_pause(run.message), "error")
    can_call, cap = keys.fields_for(run.spec, f"resume-{follow_up.name}"), run.spec.spending_cap
    if cap:
        cap = st.number_input("Spending cap, in dollars", 0.0, value=cap, key=f"cap-{run.id}")
    if st.button("Resume", type="primary", icon=":material/play_arrow:", disabled=not can_call):
        with text.errors():
            start(follow_up, follow_up.settings, cap)
    return True


@st.fragment(run_every=2)
def _live(follow_up: StoredFollowUp) -> None:
    with text.errors():
        run = follow_up.last_run
        if not (run and run.active):
            st.rerun()
        waiting = "Waiting for the worker to take it up." if run.status == "queued" else "Working."
        text.lead(run.message or waiting)
        text.caption(running.spent([run]))
        running.render_stop(follow_up.stop)
