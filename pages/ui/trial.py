"""Wait for a trial without blocking the page."""

import streamlit as st

from evenhand.core.audits import lifecycle
from evenhand.pages.ui import text


def is_done(trial_id: str) -> bool:
    """Otherwise shows how far it is, and reruns the page when it ends."""
    audit = lifecycle.current(trial_id)
    if audit.active:
        _poll(trial_id)
    elif audit.status != "finished":
        text.notice(audit.message or "The trial was stopped.", "error")
    return audit.status == "finished"


@st.fragment(run_every=1)
def _poll(trial_id: str) -> None:
    now = lifecycle.progress(trial_id)
    if not now.audit.active:
        st.rerun()
    st.progress(now.stage_share, text.plain(now.audit.message or "Asking the model…"))
