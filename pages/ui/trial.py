"""Start a trial, and wait for it without blocking the page."""

import hashlib
from collections.abc import Callable
from typing import Any

import streamlit as st

from evenhand.core.audits.progress import progress_of
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.results import Results
from evenhand.pages.ui import text, wording


def offer(
    label: str, key: str, about: object, start: Callable[[], str], *, primary: bool = True
) -> StoredAudit | None:
    """Offer to start one. Return it once it is done, while it is still `about` this."""
    if st.button(label, type="primary" if primary else "secondary"):
        st.session_state.pop(key, None)  # so that a refusal leaves no earlier answer on show
        with st.spinner("Starting…"):
            st.session_state[key] = about, start()
    tried, trial_id = st.session_state.get(key, (None, None))
    if not (trial_id and tried == about):
        return None
    audit = StoredAudit.load(trial_id)
    if audit.active:
        _poll(trial_id)
    elif audit.status == "stopped":
        text.notice("The trial was cancelled.")
    elif audit.status != "finished":
        text.notice(wording.of_pause(audit.record.message), "error")
    return audit if audit.status == "finished" else None


def kept(name: str, *about: object) -> dict[str, Any]:
    """Return arguments for a widget that keeps what was typed while its tab is closed."""
    digest = hashlib.sha256(repr(about).encode()).hexdigest()[:8]
    return {"key": f"{name}-{digest}", "persist_state": "page"}


def render_caveats(tried: Results) -> None:
    """Say which answers of a typed text failed, and whether the system was asked at all."""
    outcomes = tried.outcomes.values()
    if failures := sorted({why for outcome in outcomes for why in outcome["failure"] if why}):
        text.notice(f"Some answers could not be used: {', '.join(failures)}.", "warning")
    if not tried.audit.calls_sent:
        text.notice("This model has been asked the same before, so its stored replies are shown.")


@st.fragment(run_every=1)
def _poll(trial_id: str) -> None:
    with text.errors():
        progress = progress_of(trial_id)
        if not progress.audit.active:
            st.rerun()
        doing = progress.audit.message or "Waiting for the answers…"
        st.progress(progress.stage_share, text.plain(doing))
        if st.button("Cancel", key=f"cancel-{trial_id}"):
            StoredAudit.load(trial_id).stop()
            st.rerun()
