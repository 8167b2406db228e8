"""From a spec as written to one with nothing left to default, and its sample."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import pandas as pd

from evenhand.core import __version__
from evenhand.core.audits import credentials, own_system
from evenhand.core.audits.conversations import notes_on_conversations, with_conversations
from evenhand.core.audits.measuring import check_columns
from evenhand.core.data.columns import find_column, match_key
from evenhand.core.data.conversations import texts_in
from evenhand.core.data.counts import one_row_each
from evenhand.core.data.dates import read_dates
from evenhand.core.data.people import require_free_cluster
from evenhand.core.data.sample import population
from evenhand.core.data.starters import with_starter
from evenhand.core.designs import design_of
from evenhand.core.engine.endpoints import Keys
from evenhand.core.engine.job import Job
from evenhand.core.errors import InputError, RunError
from evenhand.core.methods.edits import require_editable
from evenhand.core.methods.presets import fill_in
from evenhand.core.methods.prompts import with_defaults
from evenhand.core.methods.registry import BASELINE, METHODS, corrections_of, obstacle
from evenhand.core.methods.repair_rewrite import can_finish, require_finishable
from evenhand.core.records import DATAFRAME, UNKNOWN, AuditRecord, Dataset, Reuse, Sample, Table
from evenhand.core.spec import AuditSpec, Grouping
from evenhand.core.stats.power import Power
from evenhand.core.swap.editor import EDITION
from evenhand.core.swap.sampling import DEFAULT_TEXTS
from evenhand.core.systems import hub
from evenhand.core.systems.labels import Options

G = TypeVar("G", bound=Grouping)
_RESUMED_UNASKED_FOR = timedelta(days=7)  # after that, the system may well be another


@dataclass(frozen=True)
class Plan:
    spec: AuditSpec
    dataset: Dataset
    table: Table
    sample: Sample
    strata: tuple[str, ...]  # in the whole file, so that a larger sample changes no prompt
    may_import: bool = False  # its owner asked for this audit's function to be run
    reuse: Reuse = "pinned"
    extends: AuditRecord | None = None  # the stored audit that is to grow into this one

    def pinned(self, keys: Keys | None = None) -> "Plan":
        """Returns the plan of a new audit: of the system as it is today, whatever was recorded."""
        if not self.extends:  # a stored audit goes on, whatever its settings
            own_system.require_reachable_output(self.spec)
        system = self.spec.system
        if not (system and system.hub):
            return replace(self, spec=credentials.with_deployment(self.spec, keys))
        try:
            commit = hub.current_commit(system)
        except RunError:  # the run pauses with this reason, and can be resumed
            commit = None
        notes = self.sample.notes
        if commit and system.commit not in (None, commit):
            notes += (f"The model has changed since these settings were saved at {system.commit}.",)
        spec = self.spec.but(system=system.but(commit=commit))
        return replace(self, spec=spec, sample=replace(self.sample, notes=notes))

    def reusing(self, reuse: Reuse) -> "Plan":
        return replace(self, reuse=reuse)

    def is_plan_of(self, audit: AuditRecord) -> bool:
        """Whether a stored audit was made here from these settings, whatever its spending cap."""
        if (audit.dataset, audit.origin, audit.reuse) != (self.dataset.id, "own", self.reuse):
            return False
        system, stored = self.spec.system, audit.spec.system
        if system and stored and not stored.deployment and audit.status != "finished":
            system = system.but(deployment="")  # its headers are not known, and it must go on
        return audit.spec == self.spec.but(spending_cap=audit.spec.spending_cap, system=system)

    @property
    def replays(self) -> bool:
        """Whether it takes every reply that an earlier audit of the same settings stored."""
        is_pinned = all(recipient.is_pinned for recipient in self.spec.recipients)
        return self.reuse == "any" or (self.reuse == "pinned" and is_pinned)

    def resumes(self, audit: AuditRecord) -> bool:
        """Whether starting this plan goes on with an unfinished audit, and makes no new one."""
        if self.reuse == "none" or audit.status == "finished" or not self.is_plan_of(audit):
            return False
        idle = datetime.now(UTC) - (audit.started or audit.created)
        return self.replays or idle < _RESUMED_UNASKED_FOR

    @property
    def texts(self) -> int | None:
        """Of a swap test, whose rows are these texts' variants."""
        return self.sample.rows["pair"].nunique() if self.spec.swap else None

    def power(self) -> Power | None:
        """What this sample could show. Raises if it has too many cells to be measured."""
        return design_of(self.spec).power(self.sample)

    def graph_warning(self) -> str:
        """A cycle in the causal graph, or why it does not vouch for S. Otherwise empty."""
        if (graph := self.spec.graph) is None:
            return ""
        from evenhand.core.causal.advice import review  # networkx is slow to load
        from evenhand.core.causal.dagitty import from_dagitty

        judged = review(from_dagitty(graph.dagitty), self.spec.s.columns)
        if judged.verdict == "valid":
            return ""
        return " ".join([judged.message, *(path.explanation for path in judged.problems[:1])])

    def job(self) -> Job:
        return Job.of(self.spec, self.strata, self.sample, self.table.frame)

    def new_audit(self, *, trial: bool = False) -> AuditRecord:
        now = datetime.now(UTC)
        return AuditRecord(
            id=secrets.token_hex(4),
            dataset=self.dataset.id,
            spec=self.spec,
            rows=len(self.sample.rows),
            created=now,
            version=__version__,
            trial=trial,
            status="queued" if self.spec.is_live else "finished",
            started=now,
            reuse=self.reuse,
        )


def plan(spec: AuditSpec, dataset: Dataset, table: Table, begun: Sample | None = None) -> Plan:
    """`begun` is the sample of a stored audit that the plan is to extend."""
    spec = _with_rows(own_system.with_text_column(spec, table.frame))
    spec = _spelt_as_in(table.frame, design_of(spec).completed_spec())
    dataset, table = one_row_each(dataset, table, spec)
    frame = table.frame
    require_free_cluster(frame, spec)
    spec = with_conversations(spec, frame, has_begun=begun is not None)
    if spec.data.date:  # refuse dates that cannot be read before any call is paid for
        read_dates(frame, spec.data.date, spec.data.date_order)
    data = with_starter(spec.data, frame).but(sha256=dataset.sha256)
    spec = spec.but(name=spec.name or _default_name(spec, dataset), data=data)
    if spec.graph:
        from evenhand.core.causal.dagitty import from_dagitty

        try:
            from_dagitty(spec.graph.dagitty)  # refuse a broken graph now, not in the report
        except InputError as error:
            raise InputError(f"graph.dagitty: {error}") from None
    if spec.data.predictions:
        return _plan_existing(spec, dataset, table)
    own_system.refuse_slots_in_instruction(spec, frame)
    if spec.system:
        own_system.refuse_written_keys(spec.system)
    everything = population(frame, spec).rows
    spec = _with_primary(_with_methods(_with_labels(spec, everything), everything))
    strata = _values(everything["s"])
    planned = Plan(_with_precision(spec), dataset, table, _sample(frame, spec, begun), strata)
    planned.power()  # refuse what cannot be measured before anything is spent on it
    return planned


def plan_more(
    spec: AuditSpec,
    so_far: Sample,
    dataset: Dataset,
    table: Table,
    rows: int | str | None,
    methods: Sequence[str] = (),
) -> Plan:
    """Plan an audit that has been run with more rows or methods, keeping every row that it has."""
    larger = spec.but(methods=list(dict.fromkeys((*spec.methods, *methods))))
    planned = plan(larger.going_on_to(rows) if rows else larger, dataset, table, so_far)
    if not so_far.rows.index.isin(planned.sample.rows.index).all():
        unit = f"{design_of(spec).unit}s"
        raise InputError(
            f"This audit already has {so_far.size:,} {unit}. {unit.title()} can only be added."
        )
    if spec.primary is None and len(corrections_of(spec)) > 1:
        # It began without a primary correction, and its results have been seen since.
        return replace(planned, spec=planned.spec.but(primary=None))
    return planned


def _default_name(spec: AuditSpec, dataset: Dataset) -> str:
    """After the file. A DataFrame has no name of its own, so there it is after what answers."""
    subject = dataset.name
    if subject == DATAFRAME:
        subject = spec.answered_by if spec.is_live else spec.data.predictions[0]
    return f"{subject} {design_of(spec).subject}".strip()


def _with_rows(spec: AuditSpec) -> AuditSpec:
    """Where nothing is paid for a row, all are used unless the user said otherwise."""
    if "rows" in spec.data.model_fields_set:
        return spec
    if design_of(spec).stops_early:
        return spec.but(data=spec.data.but(rows=DEFAULT_TEXTS))
    return spec if spec.is_paid else spec.but(data=spec.data.but(rows="all"))


def _sample(frame: pd.DataFrame, spec: AuditSpec, begun: Sample | None) -> Sample:
    design, read = design_of(spec), own_system.columns_of(spec, frame)
    if design.edits_text or not read or any(METHODS[name].edits_text for name in spec.methods):
        own_system.require_text_is_read(spec, frame)
    others = [name for name in read if name != spec.data.text]
    as_sent = frame.assign(**{name: texts_in(frame[name], spec.data) for name in read})
    drawn = replace(
        design.sample(as_sent, others, begun), edition=begun.edition if begun else EDITION
    )
    for name in (name for name in spec.methods if METHODS[name].uses_editor):
        require_editable(name, spec, drawn.rows["text"].tolist())
    notes = (*own_system.notes_on_inputs(spec, frame), *notes_on_conversations(spec, frame))
    return replace(drawn, notes=(*drawn.notes, *notes))


def _plan_existing(spec: AuditSpec, dataset: Dataset, table: Table) -> Plan:
    if spec.primary:
        raise InputError("primary: is named before a run, and these answers exist already.")
    spec = spec.but(methods=spec.data.predictions)
    sample = design_of(spec).sample(table.frame)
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
            count=column(data.count),
            cluster=column(data.cluster),
            date=column(data.date),
            predictions=[column(name) for name in data.predictions],
        ),
        z=spec.z if spec.swap else spec.z and grouping(spec.z),
        swap=spec.swap and spec.swap.but(observed=column(spec.swap.observed)),
        s=grouping(spec.s),
        output=spec.output.but(top_within=column(spec.output.top_within)),
    )


def _with_labels(spec: AuditSpec, rows: pd.DataFrame) -> AuditSpec:
    in_data = tuple(sorted(set(rows["label"].unique()) - {""}))
    if spec.task is None:
        return own_system.with_output(spec, in_data)
    labels = spec.task.labels or in_data
    if len(labels) < 2:
        raise InputError(
            "list at least two answers for the model to choose from.", key="task.labels"
        )
    Options.of(labels, spec.task.answers)  # refuses more labels than there are letters
    return spec.but(task=spec.task.but(labels=labels))


def _with_methods(spec: AuditSpec, rows: pd.DataFrame) -> AuditSpec:
    is_classic = spec.task and spec.z and not spec.swap
    if not is_classic and "methods" not in spec.model_fields_set:
        spec = spec.but(methods=[BASELINE])
    for name in spec.methods:
        if name not in METHODS:
            raise InputError(f"methods: '{name}' is not one of {', '.join(METHODS)}.")
        if reason := obstacle(name, spec, spec.source):
            raise InputError(f"methods: '{name}' {reason}.")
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
        if spec.ooc.finish is None:
            spec = spec.but(ooc=spec.ooc.but(finish=can_finish(spec)))
        if spec.ooc.finish:
            require_finishable(spec)
    return spec


def _with_precision(spec: AuditSpec) -> AuditSpec:
    for role, model in (("model", spec.model), ("rewriter", spec.rewriter)):
        if model and model.is_converted:
            spec = spec.but(**{role: model.but(precision=model.runs_at)})
    return spec


def _with_primary(spec: AuditSpec) -> AuditSpec:
    corrections = corrections_of(spec)
    if spec.primary and spec.primary not in corrections:
        raise InputError(
            f"primary: '{spec.primary}' is not among the corrections in methods "
            f"({', '.join(corrections) or 'there are none'})."
        )
    return spec.but(primary=spec.primary or corrections[0]) if len(corrections) > 1 else spec


def _describe_s(spec: AuditSpec) -> str:
    return f"a text whose {spec.s.title} is {{s}}" if spec.s.columns else ""


def _values(column: pd.Series) -> tuple[str, ...]:
    return tuple(sorted(set(column.unique()) - {UNKNOWN}))
