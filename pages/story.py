"""What should someone who was not there take from this audit?"""

from pathlib import Path

import streamlit as st

from evenhand.core.audits import loading, story
from evenhand.core.report.html.decision import page
from evenhand.core.report.html.story.parts import STYLE, story_html
from evenhand.pages.ui import navigation
from evenhand.pages.ui.results.reading_controls import as_chosen, parameters

found = as_chosen(loading.load(navigation.current_audit(navigation.listed_audits())))
audit = found.audit
navigation.link(
    navigation.home_of(audit), "Back to the details", "back", audit=audit.id, **parameters()
)
with st.spinner("Working it out…", show_time=True):
    decision, chapters = story.decision(found), story.chapters(found)
for style in (page.STYLE, STYLE, Path(navigation.__file__).with_name("story.css")):
    st.html(style)
st.html(decision)
st.html(story_html(found, chapters))
st.html(f"<script>{page.SCRIPT.read_text('utf-8')}</script>", unsafe_allow_javascript=True)
navigation.link("audits", "All audits", "back")
