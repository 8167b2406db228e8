"""An audit, and what is kept with it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self, TypeVar

from pydantic import TypeAdapter

from evenhand.core.errors import InputError
from evenhand.core.records.answers import Prediction
from evenhand.core.records.calls import StoredCall
from evenhand.core.records.rows import Dataset, Sample, Table
from evenhand.core.spec import AuditSpec, OutputSpec

T = TypeVar("T")
Status = Literal["queued", "running", "stopped", "paused", "finished"]
Origin = Literal["own", "imported", "example"]
# Which replies an audit takes from other audits: none, those that cannot go stale, or any.
Reuse = Literal["none", "pinned", "any"]


@dataclass(frozen=True)
class AuditRecord:
    id: str
    dataset: str
    spec: AuditSpec
    rows: int
    created: datetime
    version: str  # of Evenhand
    trial: bool = False  # a few rows tried from a screen; not listed
    origin: Origin = "own"
    status: Status = "queued"
    message: str = ""  # why it paused, or what it is waiting for
    preparing: float | None = None  # share done of a model's download or conversion
    run: int = 0  # counts submissions, so that work queued for an earlier one is skipped
    started: datetime | None = None  # of this run, as are the next two
    sent_before: int = 0
    calls_planned: int = 0
    calls_sent: int = 0
    cost: float = 0.0
    reuse: Reuse = "pinned"
    oldest_reply: datetime | None = None  # of the stored replies that other audits had paid for
    # How the user has since chosen to read the answers. Runs go by `spec.output`, which stays.
    chosen_output: OutputSpec | None = None
    parent: str | None = None  # the audit whose follow-up this one runs

    def require_finished(self) -> None:
        if self.status != "finished":
            raise InputError(f"This audit is {self.status}. Finish it first.")

    @property
    def payer(self) -> str:
        """Name the audit that owns its replies, and whose spending cap it shares."""
        return self.parent or self.id

    @property
    def basis(self) -> str:
        """Sum up its rows and their reading. A follow-up's outcome holds while these stay."""
        return f"{self.rows} {self.as_read.spec.output.model_dump_json(exclude_defaults=True)}"

    @property
    def as_read(self) -> Self:
        """Return it with the chosen reading in its spec, to be measured, shown or copied."""
        if self.chosen_output is None:
            return self
        return replace(self, spec=self.spec.but(output=self.chosen_output))

    @property
    def as_begun(self) -> Self:
        return replace(self, chosen_output=None)

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def edition(self) -> Hashable:
        """A key for caches. Unlike `run` alone, it tells a later bundle of it from an earlier."""
        return self.run, self.rows, self.spec.methods, None if self.active else self.calls_sent

    @property
    def is_at_cap(self) -> bool:
        """Paused by its own spending cap. Its cost cannot tell, since a scan shares one cap."""
        return self.status == "paused" and self.message == self.spec.cap_message

    @property
    def is_example(self) -> bool:
        return self.origin == "example"


@dataclass(frozen=True)
class Review:
    """A person's judgement of one row's rewrites under one method."""

    method: str
    row: int
    mark: Literal["good", "bad"] | None
    note: str


@dataclass(frozen=True)
class SavedRule:
    """A fitted FuRud rule. `audit` and `method` are None for a file of probabilities."""

    id: str
    dataset: str
    audit: str | None
    method: str | None
    document: dict[str, Any]
    created: datetime


@dataclass(frozen=True)
class FollowUp:
    """Further work on a finished audit, such as the search for a correction."""

    name: str
    settings: dict[str, Any]  # those that it was last started with
    outcome: dict[str, Any] | None = None  # of the last time that it finished
    basis: str = ""  # the audit's at that time

    def outcome_for(self, audit: AuditRecord, kind: type[T]) -> T | None:
        if self.outcome is None or self.basis != audit.basis:
            return None
        return TypeAdapter(kind).validate_python(self.outcome)


@dataclass(frozen=True)
class WholeAudit:
    """All that another installation needs to show an audit and go on with it."""

    audit: AuditRecord
    dataset: Dataset
    table: Table
    sample: Sample
    strata: tuple[str, ...]
    predictions: dict[tuple[str, int], Prediction]  # by method and row
    calls: tuple[StoredCall, ...]
    reviews: tuple[Review, ...]
    rules: tuple[SavedRule, ...]
    follow_ups: tuple[FollowUp, ...] = ()
