"""An audit's JSON document, key by key. Scripts rely on it: add keys, but never change one."""

from evenhand.core.report.contract import Json, measured_json, pairs
from evenhand.core.report.document import Document
from evenhand.core.report.results import Results
from evenhand.core.report.sections import warnings
from evenhand.core.stats.by_group import GroupFigures
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.ratios import Ratio


def audit_json(results: Results, document: Document) -> Json:
    """Return the result of `run`, `show`, `resume` and `score`."""
    audit, reading = results.audit, results.findings.reading
    model, system = audit.spec.model, audit.spec.system
    return {
        "audit": audit.id,
        "name": audit.spec.name,
        "origin": audit.origin,
        "status": audit.status,
        "message": audit.message or None,
        "model": model.short_title if model else system and system.title,
        "precision": model.runs_at if model and model.is_converted else None,
        "rows": audit.rows,
        "calls": {"sent": audit.calls_sent, "cached": results.calls_cached},
        "summary": document.summary,
        "population": results.findings.population,
        "notes": list(results.notes),
        "methods": {name: _method(results, name) for name in results.findings.methods},
        "primary": results.findings.primary,
        "oldest_reply": audit.oldest_reply and audit.oldest_reply.isoformat(),
        "output": {
            "basis": results.findings.basis,
            "threshold": reading.threshold,
            "top": reading.top,
            "top_within": audit.spec.output.top_within,
            "range": reading.bounds,
            "positive": reading.positive,
            "favourable": reading.favourable,
        },
        "swap": pairs.swap(results),
        "rewritten": pairs.rewritten(results.findings.rewritten),
    }


def _method(results: Results, name: str) -> Json:
    method, failures = results.findings.methods[name], results.outcomes[name]["failure"]
    entry: Json = {
        "si_bias": method.si_bias,
        "interval": method.interval,
        "noise_floor": method.noise_floor,
        "p_value": method.p_value,
        "verdict": method.verdict,
        "rows_needed": method.rows_needed,
        "accuracy": method.accuracy,
        "accuracy_interval": method.accuracy_interval,
        "macro_f1": method.macro_f1,
        "macro_f1_interval": method.macro_f1_interval,
        "cobias": method.cobias,
        "answered": method.answered,
        "failed": method.failed,
    }
    if results.findings.paired:
        entry["ci_probability"] = method.ci_probability
        entry["ci_probability_interval"] = method.ci_probability_interval
    entry["failures"] = failures[failures != ""].value_counts().to_dict()
    entry["largest_gap"] = method.worst_gap and _gap(method.worst_gap)
    entry["ratio"] = method.ratio and _ratio(method.ratio)
    if effect := method.effect:
        entry["change"] = {
            "si_bias": measured_json(effect.si_bias),
            "macro_f1": measured_json(effect.macro_f1),
        }
        entry["credited"] = method.is_credited
    if quality := results.rewrites.get(name):
        entry["rewrite_flags"] = quality.overall
        if quality.finished:
            entry["finished_by_editor"] = {
                "count": quality.finished,
                "rewrites": quality.rewrites,
                "flags_before": quality.before_editor,
            }
    entry["warnings"] = [warning.text for warning in warnings.of_method(results, name)]
    entry["by_group"] = [_group(group) for group in method.by_group]
    entry["lean"] = pairs.lean(results.findings.tests_of(name))
    entry["by_construction"] = method.by_construction
    if results.findings.by_column:
        entry["by_column"] = {
            column: _alone(findings.methods[name])
            for column, findings in results.findings.by_column.items()
        }
    return entry


def _alone(method: MethodFindings) -> Json:
    return {
        "si_bias": method.si_bias,
        "interval": method.interval,
        "verdict": method.verdict,
        "largest_gap": method.worst_gap and _gap(method.worst_gap),
        "by_group": [_group(group) for group in method.by_group],
    }


def _group(group: GroupFigures) -> Json:
    """The figures' keys are listed in `stats.by_group.Figure`."""
    entry: Json = {"group": group.group, "rows": group.rows}
    if group.selected is not None:
        entry["selected"] = group.selected
    for key, figure in group.figures.items():
        entry[key] = figure.value if figure else None
        entry[f"{key}_interval"] = figure.interval if figure else None
    return entry


def _gap(gap: Gap) -> Json:
    return {
        "stratum": gap.stratum,
        "label": gap.label or None,
        "cutoff": gap.cutoff,
        "higher": gap.higher,
        "lower": gap.lower,
        "higher_rate": gap.higher_rate,
        "lower_rate": gap.lower_rate,
        "higher_rows": gap.higher_rows,
        "lower_rows": gap.lower_rows,
        "size": gap.size,
        "interval": gap.interval,
    }


def _ratio(ratio: Ratio) -> Json:
    return {
        "value": ratio.value,
        "interval": ratio.interval,
        "min_ratio": ratio.limit,
        "under": ratio.is_under,
        "gap": _gap(ratio.gap),
    }
