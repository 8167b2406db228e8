"""What the rule did: the answer first, then before and after, its rivals and its stability."""

import streamlit as st

from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.stability import RESAMPLES, stability
from evenhand.core.report.charts import furud_figures as figures
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.text import furud_sentences as sentences
from evenhand.core.report.text import furud_tables as tables
from evenhand.core.report.text.caveats import caveat_text
from evenhand.pages.ui import charts, text
from evenhand.pages.ui.furud import rule_view
from evenhand.pages.ui.results.document_view import render_table


def render_answer(assessment: Assessment) -> None:
    evaluation, rivals = assessment.evaluation, assessment.rivals
    text.lead(sentences.weakest_sentence(evaluation))
    text.paragraph(sentences.effect_sentence(evaluation))
    warnings = sentences.screen_warnings(assessment)
    if evaluation.widens_gap:
        warnings.insert(0, _by_group(assessment))
    if better := sentences.better_rival_sentence(rivals):
        warnings.append(f"{better} See “Other corrections”.")
    if warnings:
        text.notice(" ".join(warnings), "warning")
    if assessment.edited:
        rule_view.render_undo()


def render_basis(assessment: Assessment, credit: str) -> None:
    split = assessment.study.split
    search = "" if assessment.edited else f"{sentences.search_sentence(assessment.fit)} "
    text.caption(" ".join([f"{search}{sentences.split_sentence(split)} {credit}.", *split.notes]))


def render_before_and_after(assessment: Assessment) -> None:
    evaluation = assessment.evaluation
    text.caption("Held-out rows are those that the rule was not learned from.")
    text.paragraph(f"{sentences.verdict(evaluation)} {_by_group(assessment)}".strip())
    render_table(tables.before_and_after(evaluation, assessment.material.z_name))
    terms = ["COBias", "SI-bias"] if evaluation.group_bias else ["COBias"]
    text.caption(" ".join(f"{term}: {GLOSSARY[term]}" for term in terms))
    if evaluation.group_bias:
        text.bullets(map(caveat_text, evaluation.group_bias.after.caveats))
    charts.show(
        figures.class_accuracy_figure(evaluation),
        "class-accuracy",
        "Each class's accuracy before and after the rule",
    )
    sides = {"before": evaluation.before, "after": evaluation.after}
    places = (
        st.columns(2) if len(assessment.rule.classes) <= 6 else [st.container(), st.container()]
    )
    for place, (side, performance) in zip(places, sides.items(), strict=True):
        with place:
            st.subheader(f"Predictions {side}", anchor=False)
            charts.show(
                figures.confusion_figure(performance),
                f"confusion-{side}",
                f"Confusion matrix {side} the rule",
            )


def render_rivals(assessment: Assessment) -> None:
    evaluation, rivals = assessment.evaluation, assessment.rivals
    text.paragraph(sentences.rivals_verdict(rivals))
    text.caption("Three simpler corrections, fitted and judged on the same rows as FuRud.")
    render_table(tables.corrections(evaluation, rivals))
    text.bullets(map(sentences.rival_sentence, rivals))
    st.subheader("Accuracy against evenness", anchor=False)
    text.caption(
        "Up and to the left is better. The other rules are those that none beats on both counts "
        "on the fitting rows. Whiskers are 95% intervals."
    )
    charts.show(
        figures.trade_off_figure(evaluation, assessment.alternatives, rivals),
        "trade-off",
        "Accuracy against COBias for the chosen rule, other rules and the simpler corrections",
    )


def render_stability(assessment: Assessment) -> None:
    study, fitted = assessment.study, assessment.fit.rule
    subject = (assessment.material, len(study.split.fit), study.seed, assessment.objective)
    measured_for, resampled = st.session_state.get("furud-stability", (None, None))
    if measured_for != subject:
        text.paragraph(
            f"Would other rows have picked other triangles? This refits on {RESAMPLES} resamples "
            f"of the fitting rows, which takes {sentences.roughly(assessment.resampling_seconds)}."
        )
        place = st.empty()
        if not place.button("Measure stability", type="primary"):
            return
        bar = place.progress(0.0)
        resampled = stability(
            study.split, assessment.fit, seed=study.seed, on_progress=bar.progress
        )
        st.session_state["furud-stability"] = subject, resampled
        st.rerun()
    text.paragraph(sentences.stability_sentence(resampled, fitted, study.split))
    if assessment.edited:
        text.caption("This concerns the fitted rule, not your edit.")
    charts.show(
        figures.stability_figure(resampled, fitted),
        "stability",
        "How often each class picked each triangle",
    )


def _by_group(assessment: Assessment) -> str:
    return sentences.group_bias_sentence(assessment.evaluation, assessment.material.z_name) or ""
