"""The report's account of a saved FuRud rule."""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.furud.assessment import Assessment
from evenhand.core.report.charts import furud_figures
from evenhand.core.report.sections.methods import Panel
from evenhand.core.report.text import furud_sentences, furud_tables

_MOST_PLOTS = 6
_PLOT_HEIGHT = 225  # three to a page


@dataclass(frozen=True)
class RuleSection:
    method: str  # whose probabilities the rule corrects
    assessment: Assessment
    verdict: str
    basis: str
    warnings: list[str]
    panels: list[Panel]


def rule_section(method: str, assessment: Assessment) -> RuleSection:
    evaluation, split, z_name = (
        assessment.evaluation,
        assessment.study.split,
        assessment.material.z_name,
    )
    by_group = furud_sentences.group_bias_sentence(evaluation, z_name)
    search = [] if assessment.edited else [furud_sentences.search_sentence(assessment.fit)]
    return RuleSection(
        method,
        assessment,
        " ".join(filter(None, [furud_sentences.verdict(evaluation), by_group])),
        " ".join([*search, furud_sentences.split_sentence(split), *split.notes]),
        furud_sentences.screen_warnings(assessment),
        _panels(assessment),
    )


def _panels(assessment: Assessment) -> list[Panel]:
    rule, evaluation = assessment.rule, assessment.evaluation
    triangles = [
        (name, furud_sentences.triangle_name(own), furud_sentences.triangle_in_words(own))
        for name, own in zip(rule.classes, rule.triangles, strict=True)
    ]
    settings = ", ".join(
        f"{key} = {value}" for key, value in assessment.objective.model_dump().items()
    )
    plots = [
        Panel(
            f"How “{name}” is scored",
            "Its triangle, over the probabilities of the fitting rows.",
            furud_figures.membership_figure(rule, name, assessment.study.split.fit).update_layout(
                height=_PLOT_HEIGHT
            ),
        )
        for name in (rule.classes if len(rule.classes) <= _MOST_PLOTS else ())
    ]
    return [
        Panel(
            "The rule",
            "Each class’s probability is scored by a triangle, and the highest score wins. "
            f"Settings of the search: {settings}; seed = {assessment.study.seed}.",
            table=pd.DataFrame(triangles, columns=["Class", "Triangle", "In words"]),
        ),
        *plots,
        Panel(
            "Before and after",
            "On the held-out rows.",
            furud_figures.class_accuracy_figure(evaluation),
            furud_tables.before_and_after(evaluation, assessment.material.z_name),
        ),
        Panel(
            "Against simpler corrections",
            furud_sentences.rivals_verdict(assessment.rivals),
            table=furud_tables.corrections(evaluation, assessment.rivals),
        ),
    ]
