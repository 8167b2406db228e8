"""Data: was my file read rightly?"""

import streamlit as st

from evenhand.pages.ui import navigation
from evenhand.pages.ui.setup import draft, preview, roles, sources, upload

st.title("Data", anchor=False)

if draft.current() is None and upload.current() is None:
    sources.render_sources()
elif table := preview.render_reading():
    now = draft.required()
    now.problems.pop("data", None)
    with st.container(), draft.checked(now, "data"):
        roles.render_roles(now, table)
    if st.button("Continue", type="primary", key="draft-to-graph", disabled="data" in now.problems):
        navigation.go("graph" if now.z else "run")
