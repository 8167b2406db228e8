"""Is it biased, and what helps?"""

from evenhand.pages.ui import navigation
from evenhand.pages.ui.results import conclusion_view, gate_view, reading_controls
from evenhand.pages.ui.results.findings_actions import render_actions
from evenhand.pages.ui.results.findings_tabs import render_tabs

(picker,) = navigation.title_row("Findings", 9.5)
with picker:
    stored = navigation.choose_audit(says_if_unfinished=False)
results = reading_controls.as_chosen(stored)

conclusion_view.render(results)
render_actions(results)
reading_controls.render_controls(results)
gate_view.render(results)
render_tabs(results)
