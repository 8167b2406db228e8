"""Prepare a check, and refuse whatever can be refused before a call is paid for."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.core.audits import change, gate
from evenhand.core.audits.files import read_file
from evenhand.core.audits.handle import Audit, MemoryAudit
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import first_method
from evenhand.core.records import Sample
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.wording import listed


@dataclass(frozen=True)
class PlannedCheck:
    plan: Plan
    method: str
    earlier: Results | None


def prepare(
    planned: Plan, method: str | None, against: str | None, max_accuracy_drop: float | None
) -> PlannedCheck:
    spec = planned.spec
    if spec.z is None:
        raise InputError("A check needs groups to compare. Add [z] or [swap] to the audit file.")
    first = first_method(spec)
    method = gate.chosen_method(method, spec.methods, first)
    gate.check_drop(max_accuracy_drop, against is not None or method != first)
    if max_accuracy_drop and not spec.data.label:
        raise InputError("A drop in accuracy needs true labels. Name their column in data.label.")
    if against and spec.model_writes_variants:
        planned = _with_earlier_variants(planned, _audits_named(against))
    earlier = None if against is None else earlier_audit(against, spec, planned.sample)
    if earlier:
        gate.require_answers(earlier, method)
    if spec.is_live:  # only what is judged is paid for
        needs_baseline = max_accuracy_drop and not earlier
        spec = spec.but(methods=[first, method] if needs_baseline else [method], primary=None)
        if needs_baseline:  # or the baseline's verdict would end the run
            spec = spec.without_early_stop()
    return PlannedCheck(replace(planned, spec=spec), method, earlier)


def earlier_audit(name: str, spec: AuditSpec, sample: Sample) -> Results:
    """The audit of these rows that has this id, or that lies in this bundle. Nothing is stored."""
    earlier_results = [audit.results_to_compare_with(spec) for audit in _audits_named(name)]
    causes = [change.difference(spec, sample, results) for results in earlier_results]
    fitting = [
        results for results, cause in zip(earlier_results, causes, strict=True) if cause is None
    ]
    if len(fitting) > 1:
        ids = listed(results.audit.id for results in fitting)
        raise InputError(
            f"{name} holds several audits of these rows: {ids}. "
            "Import it and give an id, or export one of them alone."
        )
    if not fitting:
        raise change.refusal(earlier_results[0], causes[0] or "")
    return fitting[0]


def _audits_named(name: str) -> list[Audit]:
    if name.isalnum() and not os.path.isfile(name):  # noqa: PTH113  (pathlib's raises on a long name)
        return [StoredAudit.load(name)]
    if not name:
        raise InputError("The earlier audit's name is blank. Give its id, or a bundle's path.")
    return [*map(MemoryAudit, bundles.read(read_file(Path(name))))]


def _with_earlier_variants(planned: Plan, earlier: list[Audit]) -> Plan:
    """Takes over what a model wrote of the same texts, since it may not write the same again."""

    def texts_of(spec: AuditSpec) -> tuple[object, ...]:
        return spec.data.but(path="any", rows="all"), spec.s, spec.without_early_stop().swap

    for audit in earlier:
        if texts_of(audit.spec) == texts_of(planned.spec):
            again = plan(planned.spec, planned.dataset, planned.table, audit.results.sample)
            return replace(planned, sample=again.sample)
    return planned
