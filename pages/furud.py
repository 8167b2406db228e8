"""Which classes lose out, and how are they corrected?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from evenhand.core.audits import furud
from evenhand.core.furud.outcome import Outcome
from evenhand.pages.ui import (
    furud_results,
    furud_rows,
    furud_rule,
    furud_saved,
    furud_settings,
    furud_source,
    text,
)

st.title("FuRud", anchor=False)
text.caption("Which classes lose out, and how are they corrected?")
source, credit = furud_source.choose()
material = furud_source.material_of(source)

answer = st.container()
with st.expander("Change λ, the weights or the fitting rows", icon=":material/tune:"):
    settings = furud_settings.choose(material)
with answer:
    outcome = furud.outcome(source, settings, furud_rule.edit_for(source, settings))
    if not furud_settings.may_search(outcome):
        st.stop()
    with st.spinner("Searching for the rule…", show_time=True):
        outcome.search()
    furud_results.render_answer(outcome, credit)

parts: dict[str, Callable[[Outcome], None]] = {
    "The rule": furud_rule.render_rule,
    "Before and after": furud_results.render_before_and_after,
    "Row by row": furud_rows.render_rows,
    "Try a text": partial(furud_rows.render_typed, source),
    "Other corrections": furud_results.render_rivals,
    "Stability": furud_results.render_stability,
    "Save": partial(furud_saved.render_saved, source, settings),
}
st.session_state.setdefault("furud-tab", "Row by row" if "row" in st.query_params else "The rule")
tabs = st.tabs(list(parts), key="furud-tab", on_change="rerun")
for tab, render in zip(tabs, parts.values(), strict=True):
    if tab.open:
        with tab, text.errors():
            render(outcome)
