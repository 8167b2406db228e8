"""Data: what do I want to do, and was my file read rightly?"""

import streamlit as st

from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.setup import drafts, footer, modes, preview, roles, sources, upload

(beside_title,) = navigation.title_row("Data", 9.5)

if drafts.current() is None and upload.current() is None:
    if st.query_params.pop("draft", None):
        text.notice(drafts.GONE, "warning")
    sources.render_sources(modes.render_opening())
elif preview.render_reading():
    draft = drafts.required()
    draft.problems.pop("data", None)
    with beside_title:
        modes.render_switch(draft)
    with st.container(), drafts.checked(draft, "data"):
        roles.render_roles(draft)
    footer.render_continue("graph" if draft.z else "run", draft.problems.get("data"))
