"""Builds the JSON result of `evenhand furud`."""

from collections.abc import Sequence

from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import ClassPerformance, Evaluation
from evenhand.core.furud.split import Split
from evenhand.core.furud.study import Fit, Rival
from evenhand.core.report.contract import Json
from evenhand.core.report.text.furud_sentences import warnings
from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.intervals import Measured


def assessment_json(assessment: Assessment) -> Json:
    figures = result_json(
        assessment.study.split, assessment.fit, assessment.evaluation, assessment.rivals
    )
    return figures | {"warnings": warnings(assessment)}


def result_json(split: Split, fit: Fit, evaluation: Evaluation, rivals: Sequence[Rival]) -> Json:
    """`energy` is on the fitting rows. Every other figure is on the held-out rows."""
    before, after = _performance(evaluation.before), _performance(evaluation.after)
    change = _headline(evaluation.change)
    if groups := evaluation.group_bias:
        before |= _si_bias(groups.before)
        after |= _si_bias(groups.after)
        change |= _figure("si_bias", groups.change)
    return {
        "rule": fit.rule.to_dict(),
        "form": fit.form,
        "forms": fit.forms,
        "energy": fit.energy,
        "exact": fit.exact,
        "before": before,
        "after": after,
        "change": change,
        "objective": fit.objective.model_dump(),
        "rows": {"fitting": len(split.fit), "held_out": len(split.test)}
        | evaluation.outcome_counts,
        **_figure("tie_share", evaluation.tie_share),
        "comparisons": {
            rival.name: _performance(rival.performance)
            | {"lead": _headline(rival.lead), "standing": rival.standing}
            for rival in rivals
        },
        "notes": list(split.notes),
    }


def _figure(name: str, estimate: Measured | None) -> Json:
    return {
        name: estimate.value if estimate else None,
        f"{name}_interval": list(estimate.interval) if estimate else None,
    }


def _headline(figures: CorrectionEffect | ClassPerformance) -> Json:
    return _figure("accuracy", figures.accuracy) | _figure("cobias", figures.cobias)


def _performance(performance: ClassPerformance) -> Json:
    names = list(performance.class_accuracy)
    classes = {
        name: _figure("accuracy", performance.class_accuracy[name])
        | {"predicted": dict(zip(names, counts, strict=True))}
        for name, counts in zip(names, performance.confusion.tolist(), strict=True)
    }
    return _headline(performance) | {"classes": classes}


def _si_bias(findings: MethodFindings) -> Json:
    return {
        "si_bias": findings.si_bias,
        "si_bias_interval": list(findings.interval) if findings.interval else None,
        "verdict": findings.verdict,
    }
