"""Data: what do I want to do, and was my file read rightly?"""

import streamlit as st

from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import draft, footer, preview, roles, sources, upload, ways

(beside_title,) = navigation.title_row("Data", 9.5)

if draft.current() is None and upload.current() is None:
    if st.query_params.pop("draft", None):
        text.notice(draft.GONE, "warning")
    sources.render_sources(ways.render_opening())
elif preview.render_reading():
    now = draft.required()
    now.problems.pop("data", None)
    with beside_title:
        ways.render_switch(now)
    with st.container(), draft.checked(now, "data"):
        roles.render_roles(now)
    footer.render_continue("graph" if now.z else "run", now.problems.get("data"))
