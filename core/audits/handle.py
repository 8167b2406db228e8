"""`Audit`: the one handle that Python, the command line and the pages hold an audit by.

This module needs no database. `stored.py` has the handle of an audit that lies in one.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import pandas as pd

from evenhand.core.audits import measuring
from evenhand.core.audits.corrections.extract import Extracted, extract, extract_best
from evenhand.core.audits.gate import judge
from evenhand.core.data.columns import find_column
from evenhand.core.data.dates import read_dates
from evenhand.core.designs import design_of
from evenhand.core.designs.base import Predictions
from evenhand.core.engine import unreadable
from evenhand.core.engine.job import Job
from evenhand.core.errors import InputError
from evenhand.core.furud.rule import Rule
from evenhand.core.records import (
    AuditRecord,
    Dialect,
    FollowUp,
    Prediction,
    Review,
    Sample,
    Status,
    WholeAudit,
    outcomes_of,
)
from evenhand.core.report.compose import describe
from evenhand.core.report.compose_why import explanation
from evenhand.core.report.contract import rows
from evenhand.core.report.contract.audit import audit_json
from evenhand.core.report.document import Document, NextStep
from evenhand.core.report.explanation import Explanation
from evenhand.core.report.gate import Gate
from evenhand.core.report.render import html
from evenhand.core.report.results import Annex, Results, RuleInUse
from evenhand.core.spec import AuditSpec
from evenhand.core.spec.data import DateOrder
from evenhand.core.stats.causes import EXPLAIN, Causes
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.search import BEST, SEARCH, Search

T = TypeVar("T")


class Audit(ABC):
    """An audit as it was when the handle was made. A subclass says where its parts are kept."""

    record: AuditRecord

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def name(self) -> str:
        return self.record.spec.name

    @property
    def status(self) -> Status:
        return self.record.status

    @property
    def spec(self) -> AuditSpec:
        """Return its settings, with the reading that is in force."""
        return self.record.as_read.spec

    @cached_property
    def results(self) -> Results:
        return self._measure()

    @property
    def findings(self) -> Findings:
        return self.results.findings

    @property
    def reading(self) -> Reading:
        return self.findings.reading

    @property
    def has_answers(self) -> bool:
        return any(method.answered for method in self.findings.methods.values())

    def why_unread(self) -> str:
        """Quote one reply that could not be read. Empty if there is none."""
        return unreadable.first_cause(self.spec, self.results.outcomes, self.predictions_for)

    def document(self, method: str | None = None) -> Document:
        """Describe it, leading with the baseline's answers or with those of `method`."""
        reviews = list(self.reviews().values())
        annex = Annex(
            self.predictions_for,
            self.dialects(),
            reviews,
            self.rule(),
            self.why_unread(),
            self.search(),
            self.outcome(EXPLAIN, Causes) is not None,
            self.explanation,
        )
        return describe(self.results, annex, method)

    def explanation(self, method: str | None = None) -> Explanation:
        """Say why and where the baseline, or `method`, has its gap. Nothing is asked."""
        method = method or self.results.first_method
        self.spec.require_method(method)
        return explanation(self.results, self.frame(), self.causes(), method)

    def causes(self) -> Causes:
        """Return what asking the system again has shown so far."""
        return self.outcome(EXPLAIN, Causes) or Causes()

    def search(self) -> Search | None:
        """Return what the search for the best correction found, if that still holds."""
        return self.outcome(SEARCH, Search)

    def outcome(self, name: str, kind: type[T]) -> T | None:
        """Return what a follow-up found, unless the rows or their reading have changed since."""
        follow_up = self.follow_ups().get(name)
        return follow_up.outcome_for(self.record, kind) if follow_up else None

    def job(self) -> Job:
        """Return what the engine needs to ask as this audit does."""
        return Job.of(self.record.spec, self._strata(), self._sample(), self.frame())

    def to_dict(self) -> dict[str, Any]:
        return audit_json(self.results, self.document())

    def report(self) -> str:
        document = self.document()
        return html.report(document, self.price(document.next_step))

    def price(self, step: NextStep) -> str:
        """Say what the next step would take. Blank if it costs nothing or cannot be planned."""
        return ""

    def check(
        self,
        method: str | None = None,
        earlier: Results | None = None,
        max_accuracy_drop: float | None = None,
    ) -> tuple[Gate, Document]:
        """Judge the answers as a gate would, and describe those that were judged."""
        gate = judge(self.results, method, earlier, max_accuracy_drop)
        return gate, self.document(gate.method)

    def results_to_compare_with(self, later: AuditSpec) -> Results:
        """Read the answers as a later audit does, if that one is set up as this one began."""
        is_like = later.output == self.record.spec.output
        return (self.as_begun() if is_like and self.record.chosen_output else self).results

    def correction(
        self, method: str | None = None, rule: Rule | None = None, rule_edited: bool = False
    ) -> Extracted:
        """Take out one method, or else the `BEST` chain. A FuRud `rule` is applied last."""
        if method != BEST:
            extracted = extract(self.results, method, self._strata(), rule, rule_edited)
        elif rule:
            raise InputError("The best correction was judged as a whole, and takes no other rule.")
        else:
            extracted = extract_best(self.results, self.search(), self._strata())
        definition = extracted.definition
        if definition.decision.unbounded and self._answers()["score"].isna().all():
            # Its answers, such as "70%", were read as classes and cut later. They must be again.
            definition = definition.but(output=definition.output.but(kind="label"))
        return replace(extracted, definition=definition)

    def row_records(self) -> Iterator[rows.Record]:
        """Yield each audited row with its answers, steps and reviews."""
        return rows.records(self.results, self.frame(), self._predictions(), self.reviews())

    def row_lines(self) -> list[list[Any]]:
        """Return a header and then the rows, for a spreadsheet."""
        return list(rows.flatten(self.row_records(), self.results, list(self.frame().columns)))

    def _spec_with_date(self, column: str | None, order: DateOrder | None) -> AuditSpec:
        """Return its settings with this date column, once it is sure that the dates can be read."""
        if column:
            column = find_column(self.frame(), column)
            read_dates(self.frame(), column, order)
        spec = self.record.spec
        return spec.but(data=spec.data.but(date=column, date_order=order if column else None))

    def _measure(self) -> Results:
        record, sample, notes = self.record, self._sample(), self._notes()
        if not record.spec.is_live:
            return measuring.of_columns(record, sample, self.frame(), notes)
        design = design_of(record.spec, sample)
        has_cells = design.reads_file and not record.trial  # a typed text has none
        frame = self.frame() if has_cells else None
        steps = self._predictions(design.reads_steps_of) if design.reads_steps_of else None
        return measuring.of_answers(record, sample, self._answers(), notes, frame, steps)

    @abstractmethod
    def as_begun(self) -> Self:
        """Return the same answers, read as the audit was set up to. Nothing is stored."""

    @abstractmethod
    def predictions_for(self, row: int) -> dict[str, Prediction]:
        """Return every method's prediction for one row, with its steps."""

    @abstractmethod
    def reviews(self) -> dict[tuple[str, int], Review]:
        """Return the reviews by method and row."""

    @abstractmethod
    def rule(self) -> RuleInUse | None: ...

    @abstractmethod
    def follow_ups(self) -> dict[str, FollowUp]: ...

    @abstractmethod
    def dialects(self) -> Mapping[str, Dialect]: ...

    @abstractmethod
    def _sample(self) -> Sample: ...

    @abstractmethod
    def _strata(self) -> tuple[str, ...]: ...

    @abstractmethod
    def frame(self) -> pd.DataFrame: ...

    @abstractmethod
    def _notes(self) -> tuple[str, ...]: ...

    @abstractmethod
    def _answers(self) -> pd.DataFrame:
        """Return a line for each method and row, as `outcome_table` makes it."""

    @abstractmethod
    def _predictions(self, method: str | None = None) -> Predictions:
        """Return the predictions with their steps: at least those of `method`, or else all."""


@dataclass(eq=False)
class MemoryAudit(Audit):
    """An audit that Python ran, that a bundle holds, or that was copied out of the database."""

    whole: WholeAudit
    probed: Mapping[str, Dialect] = field(default_factory=dict)
    rule_in_use: RuleInUse | None = None

    def __post_init__(self) -> None:
        self.record = self.whole.audit

    def as_begun(self) -> Self:
        return replace(self, whole=replace(self.whole, audit=self.record.as_begun))

    def with_date(self, column: str | None, order: DateOrder | None = None) -> Self:
        """Return the same answers with another date column."""
        record = replace(self.record, spec=self._spec_with_date(column, order))
        return replace(self, whole=replace(self.whole, audit=record))

    def keep(self, follow_up: FollowUp) -> None:
        follow_ups = self.follow_ups() | {follow_up.name: follow_up}
        self.whole = replace(self.whole, follow_ups=tuple(follow_ups.values()))

    def predictions_for(self, row: int) -> dict[str, Prediction]:
        made = self.whole.predictions
        return {name: made[name, row] for name in self.spec.methods if (name, row) in made}

    def reviews(self) -> dict[tuple[str, int], Review]:
        return {(review.method, review.row): review for review in self.whole.reviews}

    def rule(self) -> RuleInUse | None:
        return self.rule_in_use

    def follow_ups(self) -> dict[str, FollowUp]:
        return {follow_up.name: follow_up for follow_up in self.whole.follow_ups}

    def dialects(self) -> Mapping[str, Dialect]:
        return self.probed

    def _sample(self) -> Sample:
        return self.whole.sample

    def _strata(self) -> tuple[str, ...]:
        return self.whole.strata

    def frame(self) -> pd.DataFrame:
        return self.whole.table.frame

    def _notes(self) -> tuple[str, ...]:
        return self.whole.table.notes

    def _answers(self) -> pd.DataFrame:
        return outcomes_of(self.whole.predictions)

    def _predictions(self, method: str | None = None) -> Predictions:
        return self.whole.predictions
