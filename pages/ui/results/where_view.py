"""What the screen adds to slices and periods: a slice's rows, and the choice of a date column."""

import streamlit as st

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.sections.slices import SlicesPart
from evenhand.pages.ui import date_picker, navigation, text
from evenhand.pages.ui.results import document_view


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
