"""From a spec as written to one with nothing left to default, and its sample."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from evenhand.core.audits.measuring import check_columns
from evenhand.core.causal.advice import review
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.data.columns import find_column, match_key
from evenhand.core.data.sample import draw_sample, population
from evenhand.core.errors import InputError
from evenhand.core.methods.presets import fill_in
from evenhand.core.methods.prompts import with_defaults
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import UNKNOWN, Dataset, Sample, Table
from evenhand.core.spec import AuditSpec, Grouping
from evenhand.core.stats.power import Power, power
from evenhand.core.systems.labels import Options

G = TypeVar("G", bound=Grouping)


@dataclass(frozen=True)
class Plan:
    spec: AuditSpec
    dataset: Dataset
    table: Table
    sample: Sample
    strata: tuple[str, ...]  # in the whole file, so that a larger sample changes no prompt

    @property
    def fingerprint(self) -> str:
        definition = self.spec.model_dump_json(exclude={"spending_cap"})
        return hashlib.sha256(f"{self.dataset.id} {definition}".encode()).hexdigest()

    def power(self) -> Power | None:
        """What this sample could show. Raises if it has too many cells to be measured."""
        rows, task = self.sample.rows, self.spec.task
        cells = Counter(zip(rows["s"], rows["z"], strict=True))
        return power(cells, len(task.labels) if task else 2, self.spec.tolerance)

    def graph_warning(self) -> str:
        """A cycle in the causal graph, or why it does not vouch for S. Otherwise empty."""
        graph = self.spec.graph
        judged = graph and review(from_dagitty(graph.dagitty), self.spec.s.columns)
        if not judged or judged.verdict == "valid":
            return ""
        return " ".join([judged.message, *(path.explanation for path in judged.problems[:1])])


def plan(spec: AuditSpec, dataset: Dataset, table: Table) -> Plan:
    spec = _spelt_as_in(table.frame, spec)
    spec = spec.but(
        name=spec.name or (f"{dataset.name} by {spec.z_name}" if spec.z else dataset.name),
        data=spec.data.but(sha256=dataset.sha256),
    )
    if spec.graph:
        try:
            from_dagitty(spec.graph.dagitty)  # refuse a broken graph now, not in the report
        except InputError as error:
            raise InputError(f"graph.dagitty: {error}") from None
    if spec.data.predictions:
        return _plan_existing(spec, dataset, table)
    everything = population(table.frame, spec).rows
    spec = _with_methods(_with_labels(spec, everything), everything)
    planned = Plan(spec, dataset, table, draw_sample(table.frame, spec), _values(everything["s"]))
    planned.power()  # refuse what cannot be measured before anything is spent on it
    return planned


def _plan_existing(spec: AuditSpec, dataset: Dataset, table: Table) -> Plan:
    # Nothing is spent on a row, so all are used unless the user said otherwise.
    rows = spec.data.rows if "rows" in spec.data.model_fields_set else "all"
    spec = spec.but(methods=spec.data.predictions, data=spec.data.but(rows=rows))
    sample = draw_sample(table.frame, spec)
    check_columns(table.frame, spec, sample)
    return Plan(spec, dataset, table, sample, ())


def _spelt_as_in(frame: pd.DataFrame, spec: AuditSpec) -> AuditSpec:
    def column(name: str | None) -> str | None:
        return name and find_column(frame, name)

    def grouping(chosen: G) -> G:
        return chosen.but(
            columns=[column(name) for name in chosen.columns],
            bins={column(name): bins for name, bins in chosen.bins.items()},
            groups={column(name): groups for name, groups in chosen.groups.items()},
        )

    data = spec.data
    # An audit file cannot say "no text", so predictions go without if the default name is absent.
    is_optional = data.predictions and "text" not in data.model_fields_set
    is_absent = "text" not in map(match_key, frame.columns)
    return spec.but(
        data=data.but(
            text=None if is_optional and is_absent else column(data.text),
            label=column(data.label),
            pair=column(data.pair),
            predictions=[column(name) for name in data.predictions],
        ),
        z=spec.z and grouping(spec.z),
        s=grouping(spec.s),
    )


def _with_labels(spec: AuditSpec, rows: pd.DataFrame) -> AuditSpec:
    assert spec.task
    labels = spec.task.labels or tuple(sorted(set(rows["label"].unique()) - {""}))
    if len(labels) < 2:
        raise InputError("task.labels: list at least two answers for the model to choose from.")
    Options.of(labels, spec.task.answers)  # refuses more labels than there are letters
    return spec.but(task=spec.task.but(labels=labels))


def _with_methods(spec: AuditSpec, rows: pd.DataFrame) -> AuditSpec:
    if spec.z is None and "methods" not in spec.model_fields_set:
        spec = spec.but(methods=["standard"])
    for name in spec.methods:
        if name not in METHODS:
            raise InputError(f"methods: '{name}' is not one of {', '.join(METHODS)}.")
    spec = spec.but(
        prompts=with_defaults(spec.prompts),
        z=spec.z and fill_in(spec.z, _values(rows["z"])),
        s=spec.s.but(description=spec.s.description or _describe_s(spec)),
    )
    for name in (name for name in spec.methods if METHODS[name].rewrites):
        if spec.z is None:
            raise InputError(f"z: is required, since the method '{name}' rewrites it.")
        if len(spec.z.contexts) < 2:
            raise InputError(f"z.contexts: '{name}' needs at least two contexts to write in.")
    return spec


def _describe_s(spec: AuditSpec) -> str:
    return f"a text whose {spec.s.title} is {{s}}" if spec.s.columns else ""


def _values(column: pd.Series) -> tuple[str, ...]:
    return tuple(sorted(set(column.unique()) - {UNKNOWN}))
