"""Is it biased, and what helps?"""

from evenhand.pages.ui import navigation
from evenhand.pages.ui.results import conclusion_view, document_view, gate_view, reading_controls
from evenhand.pages.ui.results.findings_actions import render_actions

(picker,) = navigation.title_row("Findings", 9.5)
with picker:
    stored = navigation.choose_audit(says_if_unfinished=False)
audit = reading_controls.as_linked(stored)
document = audit.document()

conclusion_view.render(document, audit)
render_actions(audit, document.next_step)
reading_controls.render_controls(audit)
gate_view.render(audit.results)
document_view.render_tabs(document, audit.results)
