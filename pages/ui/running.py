"""What audits, scans and follow-ups share while they run, and when they have stopped short."""

from collections.abc import Callable, Sequence
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.audits.notices import notices
from evenhand.core.audits.scans import Stored
from evenhand.core.records import AuditRecord
from evenhand.core.report.render.tracks import gap_tracks
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.core.report.text.costs import dollars
from evenhand.core.wording import counted
from evenhand.pages.ui import keys, navigation, text
from evenhand.pages.ui.setup import drafts

Emphasis = Literal["primary", "secondary", "tertiary"]


def spent(runs: Sequence[AuditRecord]) -> str:
    sent = f"{counted(sum(run.calls_sent for run in runs), 'call')} sent"
    cost = sum(run.cost for run in runs)
    return f"{sent} and {dollars(cost)} spent" if cost else sent


def render_stop(stop: Callable[[], None]) -> DeltaGenerator:
    """Offer to stop, and return the row that the button is in."""
    with (row := st.container(horizontal=True, vertical_alignment="center")):
        if st.button("Stop", icon=":material/stop:"):
            stop()
            st.rerun()
        text.caption("You can close this tab. The run goes on, and every answer is stored.")
    return row


def render_gaps(tests: Sequence[Results]) -> None:
    """Draw each swap test's gap so far. It is HTML, since a Plotly chart blinks at each change."""
    tolerance = tests[0].findings.tolerance
    gaps = {words.title(test): test.findings.first.largest for test in tests}
    st.html(str(gap_tracks(gaps, tolerance, end=1)))
    text.caption(
        "The bar is the largest gap so far, and the thin line is the likely range (95% "
        "interval). The verdict is settled once that line leaves zero, or ends before the dashed "
        f"one: the {tolerance * 100:g} in 100 that you accept."
    )


def render_change_of_settings(stored: Stored, emphasis: Emphasis) -> None:
    """Offer the way on from a run whose replies could not be read."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Change the settings", type=emphasis):
            drafts.duplicate_whole(stored)
            navigation.go("run")
        text.caption(
            f"This opens a copy of the {stored.noun}, in which you can say what the answers are."
        )


def render_resuming(stored: Stored, failed: int, emphasis: Emphasis) -> DeltaGenerator:
    """Offer to go on, and to ask again for what `failed`. Return the row of those buttons."""
    is_finished, spec = stored.status == "finished", stored.audits[0].spec
    if is_finished and not failed:
        return st.container(horizontal=True)
    text.bullets(notices(spec))
    can_call = keys.fields_for(spec, "resume")
    if cap := max(audit.spec.spending_cap or 0.0 for audit in stored.audits):
        label = f"Spending cap for the whole {stored.noun}, in dollars"
        cap = st.number_input(label, 0.0, value=cap)
    row = st.container(horizontal=True)
    resume = not is_finished and row.button(
        "Resume", type=emphasis, icon=":material/play_arrow:", disabled=not can_call
    )
    retry = failed > 0 and row.button(
        "Retry the failed rows", icon=":material/refresh:", disabled=not can_call
    )
    if resume or retry:
        with text.errors():
            with st.spinner("Starting…"):
                stored.resume(keys.typed(), retry_failed=retry, spending_cap=cap or None)
            st.rerun()
    return row
