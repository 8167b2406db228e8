"""Which classes lose out, and how are they corrected?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from evenhand.core.audits import furud
from evenhand.core.furud.assessment import Assessment
from evenhand.pages.ui import text
from evenhand.pages.ui.furud import (
    answer_view,
    row_view,
    rule_view,
    saved_rules,
    settings_form,
    source_picker,
)

saved_rules.open_if_asked()
source, credit = source_picker.choose()
material = source_picker.material_of(source)
if opened := saved_rules.opened(source):
    saved_rules.render_growth(opened, material)
    source = opened.source
    material = furud.material(source)

answer = st.container()
with st.expander("Change how the rule is learned", icon=":material/tune:"):
    settings = settings_form.choose(material)
with answer:
    assessment = furud.assess(source, settings, rule_view.edit_for(source, settings, opened))
    if not settings_form.may_search(assessment):
        st.stop()
    with st.spinner("Searching for the rule…", show_time=True):
        assessment.search()
    answer_view.render_answer(assessment)

parts: dict[str, Callable[[Assessment], None]] = {
    "The rule": rule_view.render_rule,
    "Before and after": answer_view.render_before_and_after,
    "Row by row": row_view.render_rows,
    "Try a text": partial(row_view.render_typed, source),
    "Other corrections": answer_view.render_rivals,
    "Stability": answer_view.render_stability,
    "Save": partial(saved_rules.render_saved, source, settings),
}
st.session_state.setdefault("furud-tab", "Row by row" if "row" in st.query_params else "The rule")
tabs = answer.tabs(list(parts), key="furud-tab", on_change="rerun")
for tab, render in zip(tabs, parts.values(), strict=True):
    if tab.open:
        with tab, text.errors():
            render(assessment)
answer_view.render_basis(assessment, credit)
