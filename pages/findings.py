"""Is it biased, and what helps?"""

from evenhand.core.audits import documents
from evenhand.pages.ui import navigation
from evenhand.pages.ui.results import conclusion_view, document_view, gate_view, reading_controls
from evenhand.pages.ui.results.findings_actions import render_actions

(picker,) = navigation.title_row("Findings", 9.5)
with picker:
    stored = navigation.choose_audit(says_if_unfinished=False)
results = reading_controls.as_chosen(stored)
document = documents.of_stored(results)

conclusion_view.render(document, results)
render_actions(results, document.next_step)
reading_controls.render_controls(results)
gate_view.render(results)
document_view.render_tabs(document, results)
