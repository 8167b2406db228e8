"""What will it cost, and how far is it?"""

import streamlit as st

from evenhand.pages.ui import navigation
from evenhand.pages.ui.setup import draft, run_progress, run_setup

st.title("Run", anchor=False)
audit_id = st.query_params.get("audit")
if not audit_id and (draft.current() or "draft" in st.query_params):
    run_setup.render(draft.required())
elif (
    audit_id := audit_id
    or st.session_state.get("last_audit")
    or next(iter(navigation.listed_audits()), None)
):
    run_progress.render(audit_id)
else:
    navigation.dead_end("There is nothing to run yet.", "data", "Start with your data")
