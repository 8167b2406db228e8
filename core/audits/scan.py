"""A scan: one swap test for each attribute that the texts allow, sharing one error rate and cap."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.core.audits.planning import Plan, plan
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Dataset, Table
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.swap.editor import ATTRIBUTES
from evenhand.core.swap.sampling import NothingToSwap

FEWEST_TEXTS = 8  # fewer could settle nothing, and would only take a share of the error rate


@dataclass(frozen=True)
class Scan:
    plans: tuple[Plan, ...]
    passed_over: dict[str, int]  # attributes, each with the few texts that mention it

    @property
    def note(self) -> str:
        names = ", ".join(f"{name} ({texts})" for name, texts in self.passed_over.items())
        return names and f"Not tested, since fewer than {FEWEST_TEXTS} texts mention them: {names}."


def as_swap(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Any audit's settings as those of a swap test of its baseline."""
    kept = {key: value for key, value in fields.items() if key not in ("z", "s", "graph")}
    for section, changes in (("data", {"pair": None}), ("swap", {})):
        own = kept.get(section) or {}
        kept[section] = own | changes if isinstance(own, dict) else own
    if isinstance(kept["swap"], dict):
        kept["swap"].setdefault("attribute", next(iter(ATTRIBUTES)))
    return kept | {"methods": [BASELINE]}


def plan_scan(spec: AuditSpec, dataset: Dataset, table: Table, named: Sequence[str] = ()) -> Scan:
    """`spec` is a swap test. Its own words, groups and real column serve its own attribute."""
    assert spec.swap
    given = spec.swap
    every = [*ATTRIBUTES, given.attribute]
    plans, passed_over = [], {}
    for attribute in dict.fromkeys(named or every):
        swap = given
        if attribute != given.attribute:
            swap = given.but(attribute=attribute, groups={}, compare=(), observed=None)
        name = spec.name and f"{spec.name}: {attribute}"
        try:
            planned = plan(spec.but(swap=swap, z=None, name=name), dataset, table)
        except NothingToSwap:
            passed_over[attribute] = 0
            continue
        texts = planned.sample.rows["pair"].nunique()
        if texts >= FEWEST_TEXTS or attribute in named:
            plans.append(planned)
        else:
            passed_over[attribute] = texts
    if not plans:
        raise InputError(
            f"No attribute is mentioned in {FEWEST_TEXTS} texts or more, so there is nothing to "
            'scan. To add a sentence to each text, set swap.add, as in "The writer is {{group}}."'
        )
    shared = {"shared_among": len(plans), "scan": secrets.token_hex(4)}
    return Scan(tuple(_with_swap(one, shared) for one in plans), passed_over)


def worst_first(found: Iterable[Results]) -> list[Results]:
    """Proven gaps lead, and within each kind the largest."""

    def rank(results: Results) -> tuple[bool, float]:
        own = results.findings.methods[results.first_method]
        return own.verdict != "gap", 1 if own.si_bias is None else -own.si_bias

    return sorted(found, key=rank)


def _with_swap(planned: Plan, changes: Mapping[str, Any]) -> Plan:
    assert planned.spec.swap
    return replace(planned, spec=planned.spec.but(swap=planned.spec.swap.but(**changes)))
