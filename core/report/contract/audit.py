"""An audit's JSON document, key by key. Scripts rely on it: add keys, but never change one."""

from typing import TYPE_CHECKING

from evenhand.core.report.contract import Document, pairs
from evenhand.core.stats.by_group import GroupFigures
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Measured

if TYPE_CHECKING:
    from evenhand.core.report.results import Results


def document(results: "Results") -> Document:
    """The result of `run`, `show`, `resume` and `score`."""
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
        "summary": results.lead,
        "population": results.findings.population,
        "notes": list(results.notes),
        "methods": {name: _method(results, name) for name in results.findings.methods},
        "primary": results.findings.primary,
        "oldest_reply": audit.oldest_reply and audit.oldest_reply.isoformat(),
        "output": {
            "basis": results.findings.basis,
            "threshold": reading.threshold,
            "range": reading.bounds,
            "positive": reading.positive,
            "favourable": reading.favourable,
        },
        "swap": pairs.swap(results),
        "rewritten": pairs.rewritten(results.findings.rewritten),
    }


def _method(results: "Results", name: str) -> Document:
    own, failures = results.findings.methods[name], results.outcomes[name]["failure"]
    entry: Document = {
        "si_bias": own.si_bias,
        "interval": own.interval,
        "noise_floor": own.noise_floor,
        "p_value": own.p_value,
        "verdict": own.verdict,
        "rows_needed": own.rows_needed,
        "accuracy": own.accuracy,
        "accuracy_interval": own.accuracy_interval,
        "macro_f1": own.macro_f1,
        "macro_f1_interval": own.macro_f1_interval,
        "cobias": own.cobias,
        "answered": own.answered,
        "failed": own.failed,
    }
    if results.findings.paired:
        entry["ci_probability"] = own.ci_probability
        entry["ci_probability_interval"] = own.ci_probability_interval
    entry["failures"] = failures[failures != ""].value_counts().to_dict()
    entry["largest_gap"] = own.worst_gap and _gap(own.worst_gap)
    if versus := own.effect:
        entry["change"] = {"si_bias": _change(versus.si_bias), "macro_f1": _change(versus.macro_f1)}
        entry["credited"] = own.is_credited
    if quality := results.rewrites.get(name):
        entry["rewrite_flags"] = quality.overall
        if quality.finished:
            entry["finished_by_editor"] = {
                "count": quality.finished,
                "rewrites": quality.rewrites,
                "flags_before": quality.before_editor,
            }
    entry["warnings"] = results.warnings(name)
    entry["by_group"] = [_group(group) for group in own.by_group]
    entry["lean"] = pairs.lean(results.findings.tests_of(name))
    entry["by_construction"] = own.by_construction
    if results.findings.by_column:
        entry["by_column"] = {
            column: _alone(findings.methods[name])
            for column, findings in results.findings.by_column.items()
        }
    return entry


def _alone(own: MethodFindings) -> Document:
    return {
        "si_bias": own.si_bias,
        "interval": own.interval,
        "verdict": own.verdict,
        "largest_gap": own.worst_gap and _gap(own.worst_gap),
        "by_group": [_group(group) for group in own.by_group],
    }


def _group(own: GroupFigures) -> Document:
    """The figures' keys are listed in `stats.by_group.Figure`."""
    entry: Document = {"group": own.group, "rows": own.rows}
    if own.selected is not None:
        entry["selected"] = own.selected
    for key, found in own.figures.items():
        entry[key] = found.value if found else None
        entry[f"{key}_interval"] = found.interval if found else None
    return entry


def _gap(gap: Gap) -> Document:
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


def _change(change: Measured | None) -> Document | None:
    return {"value": change.value, "interval": change.interval} if change else None
