"""What helps and what it costs: the audit's correction, or else its saved FuRud rule."""

from dataclasses import dataclass, replace

from evenhand.core.furud.assessment import Assessment
from evenhand.core.report.conclusion import NextStep
from evenhand.core.report.html.decision.pictures import Chart, before_and_after
from evenhand.core.report.results import Results
from evenhand.core.report.sections.rule import ClassRemedy, for_classes, for_groups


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
        return _of_rule(for_classes(results, rule))
    of_rule = tuple(for_groups(rule, results.names.z)) if rule else ()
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


def _of_rule(tried: ClassRemedy) -> Correction:
    return Correction(
        tried.headline,
        tried.standing,
        tried.credited,
        (tried.reason,),
        tried.cost,
        cautions=tried.cautions,
        chart=before_and_after(tried.title, tried.before, tried.after),
        next_step=tried.next_step,
    )
