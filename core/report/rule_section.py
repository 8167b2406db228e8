"""The report's account of a saved FuRud rule."""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.furud.outcome import Outcome
from evenhand.core.report import furud_figures, furud_sentences, furud_tables
from evenhand.core.report.exhibits import Exhibit

_MOST_PLOTS = 6


@dataclass(frozen=True)
class RuleSection:
    method: str  # whose probabilities the rule corrects
    verdict: str
    basis: str
    warnings: list[str]
    exhibits: list[Exhibit]


def rule_section(method: str, outcome: Outcome) -> RuleSection:
    evaluation, split, z_name = outcome.evaluation, outcome.study.split, outcome.material.z_name
    by_group = furud_sentences.group_bias_sentence(evaluation, z_name)
    search = [] if outcome.edited else [furud_sentences.search_sentence(outcome.fit)]
    is_tuned = not outcome.edited and outcome.tuned
    return RuleSection(
        method,
        " ".join(filter(None, [furud_sentences.verdict(evaluation), by_group])),
        " ".join([*search, furud_sentences.split_sentence(split), *split.notes]),
        [*furud_sentences.warnings(outcome), *([furud_sentences.TUNED] if is_tuned else [])],
        _exhibits(outcome),
    )


def _exhibits(outcome: Outcome) -> list[Exhibit]:
    rule, evaluation = outcome.rule, outcome.evaluation
    triangles = [
        (name, furud_sentences.triangle_name(own), furud_sentences.triangle_in_words(own))
        for name, own in zip(rule.classes, rule.triangles, strict=True)
    ]
    settings = ", ".join(
        f"{key} = {value}" for key, value in outcome.objective.model_dump().items()
    )
    plots = [
        Exhibit(
            f"How “{name}” is scored",
            "Its triangle, over the probabilities of the fitting rows.",
            furud_figures.membership_figure(rule, name, outcome.study.split.fit),
        )
        for name in (rule.classes if len(rule.classes) <= _MOST_PLOTS else ())
    ]
    return [
        Exhibit(
            "The rule",
            "Each class’s probability is scored by a triangle, and the highest score wins. "
            f"Settings of the search: {settings}; seed = {outcome.study.seed}.",
            table=pd.DataFrame(triangles, columns=["Class", "Triangle", "In words"]),
        ),
        *plots,
        Exhibit(
            "Before and after",
            "On the held-out rows.",
            furud_figures.class_accuracy_figure(evaluation),
            furud_tables.before_and_after(evaluation, outcome.material.z_name),
        ),
        Exhibit(
            "Against simpler corrections",
            furud_sentences.rivals_verdict(outcome.rivals),
            table=furud_tables.corrections(evaluation, outcome.rivals),
        ),
    ]
