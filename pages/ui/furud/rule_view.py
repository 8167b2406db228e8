"""The rule as membership plots, and the user's swaps of its triangles."""

from collections.abc import Iterator, Sequence

import streamlit as st

from evenhand.core.audits.furud import KeptRule, Source
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.rule import CorrectedRow, Rule
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.triangles import TRIANGLES
from evenhand.core.report.charts.furud_figures import membership_figure
from evenhand.core.report.text import furud_sentences as sentences
from evenhand.core.report.text import furud_tables as tables
from evenhand.pages.ui import charts, text

_DRAWN_AT_FIRST = 8
_BY_NAME = {sentences.triangle_name(triangle): triangle for triangle in TRIANGLES}


def edit_for(source: Source, settings: Settings, opened: KeptRule | None) -> Rule | None:
    """Swaps belong to one fit, and are dropped when the rule is refitted."""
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
    text.caption(
        "Each class's line turns its probability into a score, and the highest score wins. "
        "The bars show where that probability falls on the held-out rows."
    )
    render_plots(assessment, "rule")
    text.caption(sentences.ties_sentence(assessment.evaluation))


def render_scores(correction: CorrectedRow) -> None:
    text.paragraph(sentences.correction_sentence(correction))
    share = st.column_config.ProgressColumn(format="%.3f", min_value=0, max_value=1, color="blue")
    st.dataframe(
        tables.scores(correction),
        hide_index=True,
        column_config={"Probability": share, "Score": share},
    )


def render_plots(
    assessment: Assessment, place: str, correction: CorrectedRow | None = None
) -> None:
    rule, words = assessment.rule, sentences.rule_in_words(assessment.rule)
    for name in _in_cards(_drawn(rule, place, correction)):
        position = rule.classes.index(name)
        marked = correction.probabilities[name] if correction else None
        _render_swap(assessment, name, f"swap-{place}-{position}")
        charts.show(
            membership_figure(rule, name, assessment.evaluation.rows, marked),
            f"membership-{place}-{position}",
            f"Membership function. {words[position]}",
        )
        text.paragraph(words[position])


def _drawn(rule: Rule, place: str, correction: CorrectedRow | None) -> Sequence[str]:
    if len(rule.classes) <= _DRAWN_AT_FIRST:
        return rule.classes
    first = list(rule.classes)
    if correction:
        first = list(dict.fromkeys([correction.before, *tables.scores(correction)["Class"]]))
    return st.multiselect(
        f"Classes to draw, of {len(rule.classes)}",
        rule.classes,
        first[:_DRAWN_AT_FIRST],
        key=f"drawn-{place}-{first}",
    )


def _in_cards(names: Sequence[str]) -> Iterator[str]:
    """Yields each name from inside its own card, two cards to a line."""
    for start in range(0, len(names), 2):
        for column, name in zip(st.columns(2), names[start : start + 2], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                yield name


def _render_swap(assessment: Assessment, name: str, key: str) -> None:
    rule = assessment.rule

    def swap() -> None:
        st.session_state["furud-edit"] = rule.swap(name, _BY_NAME[st.session_state[key]])

    st.session_state[key] = sentences.triangle_name(rule.triangle(name))
    heading, picker = st.columns([1, 2], gap="xsmall", vertical_alignment="center")
    with heading:
        text.heading(name)
    picker.selectbox(
        f"Triangle for {text.plain(name)}",
        list(_BY_NAME),
        key=key,
        on_change=swap,
        label_visibility="collapsed",
    )
