"""Run an audit again without the stored replies that it used, in case its system has changed."""

import streamlit as st

from evenhand.core.audits import lifecycle
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.notices import notices
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.text.costs import dollars
from evenhand.core.wording import counted
from evenhand.pages.ui import keys, navigation, text


def render(audit: StoredAudit) -> None:
    if audit.record.oldest_reply is None:
        return
    popover = st.popover("Ask afresh", icon=":material/refresh:", key="afresh", on_change="rerun")
    if not popover.open:
        return
    with popover, text.errors():
        if not keys.can_call(audit.spec):
            return
        planned = audit.afresh()
        expected = estimate(planned)
        cost = f", for about {dollars(expected.cost)}" if expected.cost else ""
        text.paragraph(
            f"This starts a new audit with the same rows and settings, and keeps this one. No "
            f"stored reply is reused, so it takes about {counted(expected.calls, 'call')}{cost}."
        )
        text.bullets(notices(audit.spec))
        keys.fields_for(audit.spec, "afresh")
        if st.button("Start the new audit", type="primary"):
            with st.spinner("Starting…"):
                new = lifecycle.submit(planned, keys.typed())
            navigation.go("run", audit=new)
