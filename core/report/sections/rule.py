"""What a saved FuRud rule did, judged on the rows that it was not fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.core.data.wording import counted
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.probabilities import FEW_ROWS
from evenhand.core.report.sections.correction import standing_of
from evenhand.core.report.sections.next_step import NextStep
from evenhand.core.report.text.furud_sentences import RIVAL_TITLES
from evenhand.core.report.text.units import from_to, in_100, per_100, range_per_100
from evenhand.core.stats.intervals import Measured

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

_ADJUSTED = "It was adjusted in sight of these figures, which may flatter it."


@dataclass(frozen=True)
class ClassRemedy:
    title: str  # of `before` and `after`, which are the headline class's shares of right answers
    before: float
    after: float
    credited: bool
    standing: str
    headline: str
    reason: str
    cost: str
    cautions: tuple[str, ...]
    next_step: NextStep

    @property
    def sentences(self) -> list[str]:
        return [self.headline, self.reason, self.cost]


def for_classes(results: "Results", rule: Assessment) -> ClassRemedy:
    evaluation = rule.evaluation
    spread = evaluation.change.cobias
    moves = {
        name: (old.value, new.value)
        for name, old in evaluation.before.class_accuracy.items()
        if old and (new := evaluation.after.class_accuracy[name])
    }
    name = results.conclusion.finding.affected
    if name not in moves:
        name = min(moves, key=lambda one: moves[one][0])
    credited = bool(spread and spread.fell and not _was_adjusted(rule))
    if spread and spread.rose:
        reason = "The kinds of case became less even, beyond chance."
    elif spread and spread.fell:
        reason = "The kinds of case became more even, beyond chance." if credited else _ADJUSTED
    else:
        reason = "It was not shown to even out the kinds of case."
    return ClassRemedy(
        f"Right answers for “{name}”",
        *moves[name],
        credited,
        standing_of(credited, spread),
        f"{_held_out(rule)}, right answers for “{name}” {from_to(*moves[name])}.",
        reason,
        " ".join(_costs(rule, moves, name)),
        tuple(_cautions(rule)),
        _next_step(results, rule, credited),
    )


def for_groups(rule: Assessment, z_name: str) -> Iterator[str]:
    groups = rule.evaluation.group_bias
    if not (groups and groups.change) or None in (groups.before.si_bias, groups.after.si_bias):
        yield f"What the saved FuRud rule does to the gap by {z_name} could not be measured."
        return
    went = from_to(groups.before.si_bias or 0, groups.after.si_bias or 0)
    yield f"{_held_out(rule)}, the largest gap {went}{_chance(groups.change)}."
    if _was_adjusted(rule):
        yield _ADJUSTED
    if groups.after.constant:
        yield "It nearly always gives one answer, so a small gap is no credit."


def _costs(rule: Assessment, moves: dict[str, tuple[float, float]], helped: str) -> Iterator[str]:
    evaluation = rule.evaluation
    went = from_to(evaluation.before.accuracy.value, evaluation.after.accuracy.value)
    yield f"Right answers in all {went}{_chance(evaluation.change.accuracy)}."
    loser = min(moves, key=lambda one: moves[one][1] - moves[one][0])
    if loser != helped and moves[loser][1] < moves[loser][0]:
        yield f"“{loser}” loses most: its right answers {from_to(*moves[loser])}."
    yield "The rule needs cases with known answers to learn from, and no further calls."


def _cautions(rule: Assessment) -> Iterator[str]:
    measured = {one: own for one, own in rule.evaluation.after.class_accuracy.items() if own}
    weakest = min(measured, key=lambda one: measured[one].value)
    yield (
        f"With the rule, the weakest kind of case is “{weakest}”, likely to be recognised "
        f"{range_per_100(measured[weakest].interval)} times in 100."
    )
    if rule.evaluation.rows.class_sets.min() < FEW_ROWS:
        yield "Some kinds of case are too few for the rule’s figures to be firm."


def _next_step(results: "Results", rule: Assessment, credited: bool) -> NextStep:
    if better := [rival for rival in rule.rivals if rival.standing == "better"]:
        best = max(better, key=lambda rival: rival.performance.accuracy.value)
        why = (
            f"A simpler correction, “{RIVAL_TITLES[best.name]}”, did better on the same cases. "
            f"Over all kinds of case it gets {in_100(best.performance.accuracy.value)} right, "
            f"against the rule’s {per_100(rule.evaluation.after.accuracy.value)}."
        )
        return NextStep("furud", "Compare the two corrections", why)
    if not credited:
        return NextStep("furud", "Test the rule on new cases", "They need known right answers.")
    why = "Check it again on new cases once it is in use."
    return NextStep("export", "Put the rule to use", why, method=results.conclusion.finding.method)


def _was_adjusted(rule: Assessment) -> bool:
    return rule.edited or rule.tuned


def _held_out(rule: Assessment) -> str:
    cases = counted(len(rule.evaluation.rows), "case")
    return f"On the {cases} that the saved FuRud rule did not learn from"


def _chance(change: Measured | None) -> str:
    if change is None:
        return ""
    if change.rose or change.fell:
        return ", which is more than chance explains"
    return ", which could be chance" if change.value else ""
