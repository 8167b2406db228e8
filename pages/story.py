"""What should someone who was not there take from this audit?"""

from pathlib import Path

import streamlit as st

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.render import html
from evenhand.pages.ui import navigation
from evenhand.pages.ui.results.reading_controls import as_linked, parameters

audit = as_linked(StoredAudit.load(navigation.current_audit(navigation.listed_audits())))
navigation.link("findings", "Back to the details", "back", audit=audit.id, **parameters())
with st.spinner("Working it out…", show_time=True):
    document = audit.document()
    decision = html.decision_page(document, audit.price(document.next_step))
    chapters = html.story(document)
for style in (*html.STORY_STYLES, Path(navigation.__file__).with_name("story.css")):
    st.html(style)
st.html(decision)
st.html(chapters)
st.html(f"<script>{html.DECISION_SCRIPT.read_text('utf-8')}</script>", unsafe_allow_javascript=True)
navigation.link("audits", "All audits", "back")
