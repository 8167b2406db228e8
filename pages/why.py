"""What causes the gap, and where does it fall?"""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.document import paragraph
from evenhand.core.report.explanation import Explanation
from evenhand.core.report.sections.slices import SlicesPart
from evenhand.core.stats.causes import EXPLAIN
from evenhand.pages.ui import date_picker, navigation, text
from evenhand.pages.ui.results import causes_view, document_view, next_step_view

_HEADLINE = Markup('<p class="eh-lead eh-headline">{}</p><p class="eh-text">{}</p>')


def render_answer(follow_up: StoredFollowUp, explained: Explanation) -> None:
    with st.container(key="conclusion", gap="xsmall"):
        text.caption(f"{explained.verdict}. {explained.gap}")
        rest = explained.findings[1:] if explained.confirmed else ()
        st.html(_HEADLINE.format(explained.headline.text, paragraph(rest)))
        if not explained.picture:
            render_advice(follow_up, explained)
            return
        left, right = st.columns([4, 3], gap="medium")
        with left, st.container(gap=None):
            document_view.render_figure(replace(explained.picture, name="headline"), None)
        with right, st.container(gap="xsmall"):
            render_advice(follow_up, explained)
        text.caption(explained.source)


def render_advice(follow_up: StoredFollowUp, explained: Explanation) -> None:
    audit = follow_up.audit
    if explained.advice:
        with st.container(border=True, gap="xsmall"):
            text.heading("What to do")
            text.paragraph(explained.advice.text)
            causes_view.render_word_actions(audit, explained.method)
    if explained.awaits_calls:
        if explained.confirmed:  # or else the headline says it
            waiting = (part.otherwise for part in explained.parts.values() if part.awaits_calls)
            text.paragraph(paragraph(filter(None, waiting)))
        causes_view.render_offer(follow_up, explained.method)
    else:
        step = audit.document().next_step
        next_step_view.render(audit, step.then or step)
    if explained.caution:
        text.caption(explained.caution.text)


def render_parts(follow_up: StoredFollowUp, explained: Explanation) -> None:
    titles = [part.section.title for part in explained.parts.values()]
    tabs = st.tabs(titles, key="part", on_change="rerun", bind="query-params")
    for tab, (key, part) in zip(tabs, explained.parts.items(), strict=True):
        if tab.open:
            with tab, text.errors():
                if key == "periods":
                    render_date_choice(follow_up.audit)
                document_view.render(part.section.blocks)
                if isinstance(part, SlicesPart):
                    render_slice_rows(part)
                elif key in ("cues", "words") and not part.awaits_calls:
                    causes_view.render_more(follow_up, explained.method)


def render_slice_rows(part: SlicesPart) -> None:
    if not (names := list(part.listings)):
        return
    with st.container(width=620):
        places = range(1, len(names) + 1)
        place = navigation.select("slice", "Show the rows where", places, lambda at: names[at - 1])
    rows, headings = part.listings[names[place - 1]]()
    document_view.render_rows(rows, headings, "The rows of the chosen slice")


def render_date_choice(audit: StoredAudit) -> None:
    """Keep a choice whose dates can be read, and say what is wrong with any other."""
    data = audit.spec.data
    saved = data.date, data.date_order
    chosen = date_picker.pick(list(audit.frame().columns), data, f"date-{audit.id}-{saved}")
    if chosen != saved:
        with text.errors():
            audit.save_date(*chosen)
            st.rerun()


def choose_method(audit: StoredAudit) -> str:
    results = audit.results
    methods = list(results.findings.methods)
    if len(methods) == 1:
        return methods[0]
    return navigation.select("method", "Method", methods, results.title, results.first_method)


audit_picker, method_picker = navigation.title_row("Why", 7, 2.5)
with audit_picker:
    audit = navigation.choose_audit(says_if_unfinished=False)
if audit.status != "finished":
    unfinished = f"This audit is {audit.status}. Its gap can be explained once it has finished."
    navigation.dead_end(unfinished, "run", "See its progress", audit=audit.id)
with method_picker:
    method = choose_method(audit)
follow_up, explained = StoredFollowUp(audit, EXPLAIN), audit.explanation(method)
if not explained.parts:
    navigation.dead_end(explained.headline.text, "findings", "See the findings", audit=audit.id)
render_answer(follow_up, explained)
render_parts(follow_up, explained)
