"""What helps and what it costs: the audit's correction, or else its saved FuRud rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from evenhand.core.data.wording import counted
from evenhand.core.furud.assessment import Assessment
from evenhand.core.report.conclusion import NextStep
from evenhand.core.report.html.decision.pictures import Chart, before_and_after
from evenhand.core.report.results import Results
from evenhand.core.report.text.furud_sentences import FEW_ROWS
from evenhand.core.report.text.units import (
    in_100,
    per_100,
    range_per_100,
)
from evenhand.core.stats.intervals import Measured

_RULE = "the saved FuRud rule"
_ADJUSTED = "It was adjusted in sight of these figures, which may flatter it."


@dataclass(frozen=True)
class Correction:
    headline: str
    standing: str = ""
    credited: bool = False
    sentences: tuple[str, ...] = ()
    cost: str = ""
    how: str = ""
    cautions: tuple[str, ...] = ()
    chart: Chart | None = None
    next_step: NextStep | None = None  # once a rule is saved, in place of fitting one


def correction(results: Results, rule: Assessment | None) -> Correction:
    if rule and not results.findings.has_groups:
        return _for_classes(results, rule)
    of_rule = tuple(_for_groups(rule, results.names.z)) if rule else ()
    if (remedy := results.conclusion.remedy) is None:
        if of_rule:
            return Correction(of_rule[0], sentences=of_rule[1:])
        if results.findings.baseline and len(results.findings.methods) > 1:
            return Correction("No correction can be judged, as no gap between groups was measured.")
        return Correction("No correction was tried, so none is known to help.")
    said = remedy.reason, remedy.who_moved, remedy.others
    shown = Correction(
        remedy.headline,
        remedy.standing,
        remedy.credited,
        (*filter(None, said), *of_rule),
        remedy.cost,
        remedy.how,
        remedy.cautions,
    )
    if remedy.after is None:
        return shown
    chart = before_and_after("The largest gap", remedy.before.value, remedy.after.value)
    return replace(shown, chart=chart)


def _for_classes(results: Results, rule: Assessment) -> Correction:
    """It is judged on the rows that it was not fitted on, so its "before" is of those alone."""
    evaluation = rule.evaluation
    before, after, spread = evaluation.before, evaluation.after, evaluation.change.cobias
    moves = {
        name: (old.value, new.value)
        for name, old in before.class_accuracy.items()
        if old and (new := after.class_accuracy[name])
    }
    name = results.conclusion.finding.affected
    if name not in moves:
        name = min(moves, key=lambda one: moves[one][0])
    credited = bool(spread and spread.fell and not _was_adjusted(rule))
    if spread and spread.rose:
        standing, reason = "Made it worse", "The kinds of case became less even, beyond chance."
    elif credited:
        standing, reason = "Credited", "The kinds of case became more even, beyond chance."
    elif spread and spread.fell:
        standing, reason = "Not credited", _ADJUSTED
    else:
        standing, reason = "Not credited", "It was not shown to even out the kinds of case."
    said = [reason]
    costs = [
        f"Right answers in all {_went(before.accuracy.value, after.accuracy.value)}"
        f"{_chance(evaluation.change.accuracy)}.",
    ]
    payer = min(moves, key=lambda one: moves[one][1] - moves[one][0])
    if payer != name and moves[payer][1] < moves[payer][0]:
        costs.append(f"“{payer}” pays most: its right answers {_went(*moves[payer])}.")
    costs.append("The rule needs cases with known answers to learn from, and no further calls.")
    step = NextStep("furud", "Test the rule on new cases", "They need known right answers.")
    if better := any(rival.standing == "better" for rival in rule.rivals):
        said.append("A simpler correction did better on the same cases.")
    if credited and better:
        why = "The FuRud screen and the report’s details compare them."
        step = NextStep("furud", "Weigh the rule against the simpler correction", why)
    elif credited:
        why = "Check it again on new cases once it is in use."
        step = NextStep(
            "export", "Put the rule to use", why, method=results.conclusion.finding.method
        )
    measured = {one: own for one, own in after.class_accuracy.items() if own}
    weakest = min(measured, key=lambda one: measured[one].value)
    cautions = [
        f"With the rule, the weakest kind of case is “{weakest}”, likely to be recognised "
        f"{range_per_100(measured[weakest].interval)} times in 100."
    ]
    if evaluation.rows.class_sizes.min() < FEW_ROWS:
        cautions.append("Some kinds of case are too few for the rule’s figures to be firm.")
    chart = before_and_after(f"Right answers for “{name}”", *moves[name])
    return Correction(
        f"{_kept_back(rule)}, right answers for “{name}” {_went(*moves[name])}.",
        standing,
        credited,
        tuple(said),
        " ".join(costs),
        cautions=tuple(cautions),
        chart=chart,
        next_step=step,
    )


def _for_groups(rule: Assessment, z_name: str) -> Iterator[str]:
    groups = rule.evaluation.group_bias
    if not (groups and groups.change) or None in (groups.before.si_bias, groups.after.si_bias):
        yield f"What {_RULE} does to the gap by {z_name} could not be measured."
        return
    went = _went(groups.before.si_bias or 0, groups.after.si_bias or 0)
    yield f"{_kept_back(rule)}, the largest gap {went}{_chance(groups.change)}."
    if _was_adjusted(rule):
        yield _ADJUSTED
    if groups.after.constant:
        yield "It nearly always gives one answer, so a small gap is no credit."


def _was_adjusted(rule: Assessment) -> bool:
    return rule.edited or rule.tuned


def _kept_back(rule: Assessment) -> str:
    return f"On the {counted(len(rule.evaluation.rows), 'case')} kept back to test {_RULE}"


def _went(before: float, after: float) -> str:
    if per_100(before) == per_100(after):
        return f"stayed at {in_100(after)}"
    return f"went from {per_100(before)} to {in_100(after)}"


def _chance(change: Measured) -> str:
    if change.rose or change.fell:
        return ", which is more than chance explains"
    return ", which could be chance" if change.value else ""
