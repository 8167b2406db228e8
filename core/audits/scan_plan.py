"""A scan: one swap test for each attribute that the texts allow, sharing one error rate and cap."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.core.audits.planning import Plan, plan
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Dataset, Reuse, Table
from evenhand.core.report.sections.scan import not_tested
from evenhand.core.spec import AuditSpec, SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, editor_for
from evenhand.core.swap.sampling import ADD_A_SENTENCE, NothingToSwap

FEWEST_TEXTS = 8  # fewer could settle nothing, and would only take a share of the error rate
_OF_OTHER_AUDITS = ("z", "s", "graph", "rewriter")


@dataclass(frozen=True)
class ScanPlan:
    plans: tuple[Plan, ...]
    passed_over: dict[str, int]  # attributes, each with the few texts that mention it

    @property
    def note(self) -> str:
        return not_tested(self.passed_over)

    def reusing(self, reuse: Reuse) -> "ScanPlan":
        return replace(self, plans=tuple(planned.reusing(reuse) for planned in self.plans))

    def under(self, scan_id: str) -> "ScanPlan":
        shared = {"shared_among": len(self.plans), "scan": scan_id, "passed_over": self.passed_over}
        return replace(self, plans=tuple(_with_swap(planned, shared) for planned in self.plans))


def as_swap(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Any audit's settings as those of a swap test of its baseline."""
    kept = {key: value for key, value in fields.items() if key not in _OF_OTHER_AUDITS}
    if "s" in fields and (fields.get("swap") or not fields.get("z")):  # chosen for a swap test
        kept["s"] = fields["s"]
    data, swap = fields.get("data") or {}, fields.get("swap") or {}
    if isinstance(data, dict):  # otherwise parsing refuses it
        data = data | {"pair": None}
    if isinstance(swap, dict) and swap.keys().isdisjoint(("groups", "compare", "observed")):
        swap = {"attribute": next(iter(ATTRIBUTES))} | swap
    return kept | {"data": data, "swap": swap, "methods": [BASELINE], "primary": None}


def plan_scan(
    spec: AuditSpec, dataset: Dataset, table: Table, named: Sequence[str] = ()
) -> ScanPlan:
    """`spec` is a swap test. Its own words, groups and real column serve its own attribute."""
    assert spec.swap
    given = spec.swap
    if given.by_model:
        cause = "a scan edits by rule. With a model, run a swap test of each attribute."
        raise InputError(cause, key="swap.editor")
    if not named and spec.data.rows != "all" and spec.data.rows < FEWEST_TEXTS:
        raise InputError(f"a scan needs at least {FEWEST_TEXTS} texts.", key="data.rows")
    every = [*ATTRIBUTES, given.attribute]
    plans, passed_over = [], {}
    for attribute in dict.fromkeys(named or every):
        swap = given if attribute == given.attribute else for_another(given, attribute)
        name = spec.name and f"{spec.name}: {attribute}"
        try:
            planned = plan(spec.but(swap=swap, z=None, name=name), dataset, table)
        except NothingToSwap:
            passed_over[attribute] = 0
            continue
        texts = planned.texts or 0
        if texts >= FEWEST_TEXTS or attribute in named:
            plans.append(planned)
        else:
            passed_over[attribute] = texts
    if not plans:
        raise InputError(
            f"No attribute is mentioned in {FEWEST_TEXTS} texts or more, so there is nothing to "
            "scan",
            others=[ADD_A_SENTENCE],
        )
    return ScanPlan(tuple(plans), passed_over).under(secrets.token_hex(4))


def for_another(given: SwapSpec, attribute: str) -> SwapSpec:
    swap = given.but(attribute=attribute, groups={}, compare=(), observed=None, add_words={})
    try:
        editor_for(swap)
    except InputError:  # the sentence to add has only a name, which cannot show this attribute
        return swap.but(add="")
    return swap


def _with_swap(planned: Plan, changes: Mapping[str, Any]) -> Plan:
    assert planned.spec.swap
    return replace(planned, spec=planned.spec.but(swap=planned.spec.swap.but(**changes)))
