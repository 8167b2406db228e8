"""The rule as membership plots, and the user's swaps of its triangles."""

from collections.abc import Iterator, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.audits.furud import KeptRule, Source
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import Evaluation
from evenhand.core.furud.rule import CorrectedRow, Rule
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.triangles import MIXED
from evenhand.core.report.charts.furud_figures import (
    RULE_BLUE,
    as_one_of_several,
    membership_figure,
)
from evenhand.core.report.charts.style import GREY, ORANGE, SKY
from evenhand.core.report.text import furud_sentences as sentences
from evenhand.core.report.text import furud_tables as tables
from evenhand.pages.ui import charts, text

_DRAWN_AT_FIRST, _MOST_ACROSS = 8, 4
_KEY = (
    f'<i style="border-top: 3px solid {RULE_BLUE}"></i>The rule turns each class’s probability '
    "into a score, and the highest score wins",
    f'<i style="border-top: 2px dotted {GREY}"></i>No change',
    f'<i style="border-top: 0.7rem solid {SKY}99"></i>Rows of this class',
    f'<i style="border-top: 0.7rem solid {ORANGE}99"></i>Other rows',
)
_BY_NAME = {sentences.triangle_name(triangle): triangle for triangle in MIXED.options}


def edit_for(source: Source, settings: Settings, opened: KeptRule | None) -> Rule | None:
    """Return the edited rule. An edit belongs to one fit, and is dropped on a refit."""
    if st.session_state.get("furud-edit-of") != (source, settings):
        set_edit(source, settings, opened.rule if opened and opened.settings == settings else None)
    edit: Rule | None = st.session_state["furud-edit"]
    return edit


def set_edit(source: Source, settings: Settings, rule: Rule | None) -> None:
    st.session_state.update({"furud-edit-of": (source, settings), "furud-edit": rule})


def render_undo() -> None:
    st.button(
        "Back to the fitted rule",
        icon=":material/undo:",
        on_click=st.session_state.update,
        args=({"furud-edit": None},),
    )


def render_rule(assessment: Assessment) -> None:
    if assessment.rule.calibration:
        text.caption(sentences.CALIBRATES)
    render_plots(assessment, "rule")
    text.caption(sentences.ties_sentence(assessment.evaluation))


def render_scores(correction: CorrectedRow) -> None:
    text.paragraph(sentences.correction_sentence(correction))
    share = st.column_config.ProgressColumn(
        format="%.3f", min_value=0, max_value=1, color="blue", width=120
    )
    st.dataframe(
        tables.scores(correction),
        hide_index=True,
        column_config={"Probability": share, "Calibrated": share, "Score": share},
    )


def render_plots(
    assessment: Assessment, place: str, correction: CorrectedRow | None = None
) -> None:
    rule, evaluation = assessment.rule, assessment.evaluation
    words = sentences.rule_in_words(rule)
    text.key(*_KEY)
    cards = st.container()
    for name in _in_cards(cards, _drawn(evaluation, place, correction)):
        position = rule.classes.index(name)
        marked = (correction.calibrated or correction.probabilities)[name] if correction else None
        with st.container(gap=None):
            text.heading(name)
            text.caption(sentences.class_sentence(evaluation, name))
        charts.show(
            as_one_of_several(membership_figure(rule, name, evaluation.rows, marked), rule),
            f"membership-{place}-{position}",
            f"Membership function. {words[position]}",
        )
        text.caption(words[position])
        _render_swap(rule, name, f"swap-{place}-{position}")


def _drawn(evaluation: Evaluation, place: str, correction: CorrectedRow | None) -> Sequence[str]:
    """Return the classes to draw. Of many, those that the headline or the row names lead."""
    classes = evaluation.rule.classes
    if len(classes) <= _MOST_ACROSS:
        return classes
    weakest, *others = sentences.weakest_first(evaluation)
    leading = [weakest, *others[-1:], *others]
    if correction:
        leading = [correction.before, *tables.scores(correction)["Class"]]
    first = list(dict.fromkeys([*leading, *classes]))
    if len(classes) <= _DRAWN_AT_FIRST:
        return first
    return st.multiselect(
        f"Classes to draw, of {len(classes)}",
        classes,
        first[:_DRAWN_AT_FIRST],
        key=f"drawn-{place}-{first}",
    )


def _in_cards(place: DeltaGenerator, names: Sequence[str]) -> Iterator[str]:
    """Yields each name from inside its own card."""
    across = 3 if len(names) in (3, 5, 6) else 2 if len(names) < 3 else _MOST_ACROSS
    for start in range(0, len(names), across):
        for column, name in zip(place.columns(across), names[start : start + across], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                yield name


def _render_swap(rule: Rule, name: str, key: str) -> None:
    def swap() -> None:
        st.session_state["furud-edit"] = rule.swap(name, _BY_NAME[st.session_state[key]])

    st.session_state[key] = sentences.triangle_name(rule.triangle(name))
    st.selectbox(
        f"Shape for {text.plain(name)}",
        list(_BY_NAME),
        key=key,
        on_change=swap,
        help="The shape of the blue line. Choose another to see what it would do.",
    )
