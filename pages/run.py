"""What will it cost, and how far is it?"""

import streamlit as st

from evenhand.core.audits.stored import StoredAudit
from evenhand.pages.ui import navigation
from evenhand.pages.ui.setup import drafts, run_progress, run_setup

st.title("Run", anchor=False)
if not st.query_params.get("audit") and (drafts.current() or "draft" in st.query_params):
    run_setup.render(drafts.required())
else:
    run_progress.render(StoredAudit.load(navigation.current_audit(navigation.listed_audits())))
