"""Is it biased, and what helps?"""

import streamlit as st

from evenhand.core.report.sentences import mixed_evidence
from evenhand.core.report.tables import method_table
from evenhand.pages.ui import exhibits, navigation, text
from evenhand.pages.ui.findings_actions import render_actions
from evenhand.pages.ui.findings_tabs import render_tabs

WARNINGS_IN_VIEW = 3

st.title("Findings", anchor=False)
results = navigation.choose_audit()

text.lead(results.lead)
text.caption(results.source)
warnings = results.further_warnings
for warning in warnings[:WARNINGS_IN_VIEW]:
    text.notice(warning, "warning")
if folded := warnings[WARNINGS_IN_VIEW:]:
    with st.expander(f"More warnings ({len(folded)})"):
        text.bullets(folded)

render_actions(results.audit)
exhibits.render_table(method_table(results))
for line in mixed_evidence(results.findings, results.names):
    text.caption(line)
render_tabs(results)
