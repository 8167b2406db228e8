"""What a saved FuRud rule did, judged on the rows that it was not fitted on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import plotly.graph_objects as go

from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.probabilities import FEW_ROWS
from evenhand.core.report.charts import furud_figures
from evenhand.core.report.document import (
    Block,
    Correction,
    Figure,
    Prose,
    Statement,
    Table,
    say,
)
from evenhand.core.report.results import Results, RuleInUse
from evenhand.core.report.sections.correction import accuracy_lost, badge_of
from evenhand.core.report.text import furud_sentences, furud_tables
from evenhand.core.report.text.caveats import caveat_statement, caveat_text
from evenhand.core.report.text.units import from_to, range_per_100
from evenhand.core.stats.intervals import Measured
from evenhand.core.wording import counted

_HOW = "A rule learns from known answers to even out the classes."
_MOST_PLOTS = 6
_PLOT_HEIGHT = 225  # three to a page


def for_classes(rule: Assessment, affected: str | None) -> Correction:
    """Judge the rule on the class that the headline is about, or else on the weakest."""
    evaluation, effect = rule.evaluation, rule.effect
    moves = {
        name: (before, after)
        for name, before in evaluation.before.class_accuracy.items()
        if before and (after := evaluation.after.class_accuracy[name])
    }
    name = affected if affected in moves else min(moves, key=lambda name: moves[name][0].value)
    before, after = moves[name]
    reason = {
        "helped": "The kinds of case became more even, beyond chance.",
        "worse": "The kinds of case became less even, beyond chance.",
        "not_shown": "It was not shown to even out the kinds of case.",
    }[effect.outcome]
    if effect.beats_luck and effect.disqualified_by:
        reason = caveat_text(effect.disqualified_by)
    said = f"{_held_out(rule)}, right answers for “{name}” {from_to(before.value, after.value)}."
    return Correction(
        say("correction", said, before=before.value, after=after.value),
        (say("correction.reason", reason, credited=effect.credited),),
        tuple(_costs(rule, moves, name)),
        (*accuracy_lost(effect), *_cautions(rule, moves)),
        badge_of(effect),
        effect.credited,
        title="FuRud",
        how=_HOW,
        measure=f"Right answers for “{name}”",
        before=before,
        after=after,
    )


def for_groups(rule: Assessment, z_name: str, tried: Correction) -> Correction:
    """Add what the rule does to the gap, after any correction that the audit itself `tried`."""
    said = tuple(_on_the_gap(rule, z_name))
    if tried.badge:
        return replace(tried, reasons=(*tried.reasons, *said))
    return Correction(said[0], said[1:], cautions=tuple(accuracy_lost(rule.effect)))


def in_full(results: Results, saved: RuleInUse) -> Iterator[Block]:
    rule = saved.assessment
    evaluation, split, z_name = rule.evaluation, rule.study.split, rule.material.z_name
    basis = [
        "FuRud evens out accuracy between classes, by rescoring the probabilities of "
        f"{results.title(saved.method)}. This is the rule last saved. Only the first page and "
        "this section use it.",
        "" if rule.edited else furud_sentences.search_sentence(rule.fit),
        furud_sentences.CALIBRATES if rule.rule.calibration else "",
        furud_sentences.split_sentence(split),
        *split.notes,
    ]
    verdict = [
        furud_sentences.verdict(evaluation),
        furud_sentences.group_bias_sentence(evaluation, z_name),
    ]
    yield Prose([say("rule.basis", line) for line in basis if line], "caption")
    yield Prose([say("rule.verdict", line) for line in verdict if line])
    yield Prose(
        [say("rule.warning", line) for line in furud_sentences.screen_warnings(rule)], "warnings"
    )
    settings = ", ".join(f"{key} = {value}" for key, value in rule.objective.model_dump().items())
    yield Table(
        ["Class", "Triangle", "In words"],
        [
            [name, furud_sentences.triangle_name(shape), furud_sentences.triangle_in_words(shape)]
            for name, shape in zip(rule.rule.classes, rule.rule.triangles, strict=True)
        ],
        "The rule",
        "Each class’s probability is scored by a triangle, and the highest score wins. "
        f"Settings of the search: {settings}; seed = {rule.study.seed}.",
    )
    for name in rule.rule.classes if len(rule.rule.classes) <= _MOST_PLOTS else ():
        caption = "Its triangle, over the probabilities of the fitting rows."
        draw = partial(_membership, rule, name)
        yield Figure(f"membership: {name}", f"How “{name}” is scored", caption, draw)
    draw = partial(furud_figures.class_accuracy_figure, evaluation)
    yield Figure("rule", "Before and after", "On the held-out rows.", draw)
    yield furud_tables.before_and_after(evaluation, z_name)
    yield replace(
        furud_tables.corrections(evaluation, rule.rivals),
        title="Against simpler corrections",
        caption=furud_sentences.rivals_verdict(rule.rivals),
    )


def _membership(rule: Assessment, name: str) -> go.Figure:
    figure = furud_figures.membership_figure(rule.rule, name, rule.study.split.fit)
    return figure.update_layout(height=_PLOT_HEIGHT)


def _on_the_gap(rule: Assessment, z_name: str) -> Iterator[Statement]:
    groups = rule.evaluation.group_bias
    before, after = (groups.before.si_bias, groups.after.si_bias) if groups else (None, None)
    if not (groups and groups.change) or before is None or after is None:
        said = f"What the saved FuRud rule does to the gap by {z_name} could not be measured."
        yield say("rule.gap", said)
        return
    said = f"{_held_out(rule)}, the largest gap {from_to(before, after)}{_chance(groups.change)}."
    yield say("rule.gap", said, before=before, after=after)
    if objection := rule.effect.disqualified_by:
        yield caveat_statement(objection)
    if groups.after.constant:
        said = "It nearly always gives one answer, so a small gap is no credit."
        yield say("rule.constant", said)


def _costs(
    rule: Assessment, moves: dict[str, tuple[Measured, Measured]], helped: str
) -> Iterator[Statement]:
    before, after = rule.evaluation.before.accuracy.value, rule.evaluation.after.accuracy.value
    said = f"Right answers in all {from_to(before, after)}{_chance(rule.effect.accuracy)}."
    yield say("correction.accuracy", said, before=before, after=after)
    loser = min(moves, key=lambda name: moves[name][1].value - moves[name][0].value)
    before, after = (side.value for side in moves[loser])
    if loser != helped and after < before:
        said = f"“{loser}” loses most: its right answers {from_to(before, after)}."
        yield say("rule.loser", said, name=loser, before=before, after=after)
    said = "The rule needs cases with known answers to learn from, and no further calls."
    yield say("correction.calls", said, calls=0)


def _cautions(rule: Assessment, moves: dict[str, tuple[Measured, Measured]]) -> Iterator[Statement]:
    weakest = min(moves, key=lambda name: moves[name][1].value)
    yield say(
        "rule.weakest",
        f"With the rule, the weakest kind of case is “{weakest}”, likely to be recognised "
        f"{range_per_100(moves[weakest][1].interval)} times in 100.",
        name=weakest,
    )
    if rule.evaluation.rows.class_sets.min() < FEW_ROWS:
        yield say("rule.few", "Some kinds of case are too few for the rule’s figures to be firm.")


def _held_out(rule: Assessment) -> str:
    cases = counted(len(rule.evaluation.rows), "case")
    return f"On the {cases} that the saved FuRud rule did not learn from"


def _chance(change: Measured | None) -> str:
    if change and (change.rose or change.fell):
        return ", which is more than chance explains"
    return ", which could be chance" if change and change.value else ""
