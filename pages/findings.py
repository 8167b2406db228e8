"""Is it biased, and what helps?"""

import streamlit as st

from evenhand.core.report.text.sentences import mixed_evidence
from evenhand.core.report.text.tables import method_table
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results import gate_view, paired_views, panel_views, reading_controls
from evenhand.pages.ui.results.findings_actions import render_actions
from evenhand.pages.ui.results.findings_tabs import render_tabs

WARNINGS_IN_VIEW = 3

st.title("Findings", anchor=False)
results = reading_controls.as_chosen(navigation.choose_audit())

paired_views.render_lead(results)
text.caption(results.source)
warnings = results.further_warnings
for warning in warnings[:WARNINGS_IN_VIEW]:
    text.notice(warning, "warning")
if folded := warnings[WARNINGS_IN_VIEW:]:
    with st.expander(f"More warnings ({len(folded)})"):
        text.bullets(folded)

render_actions(results.audit)
reading_controls.render_controls(results)
panel_views.render_table(method_table(results))
for line in mixed_evidence(results.findings, results.names):
    text.caption(line)
gate_view.render(results)
render_tabs(results)
