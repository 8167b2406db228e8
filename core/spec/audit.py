"""`AuditSpec`: everything that decides a result."""

from pathlib import PureWindowsPath
from typing import Self

from pydantic import (
    Field,
    field_validator,
    model_validator,
)

from evenhand.core.errors import InputError
from evenhand.core.spec.design import DesignSpec, Source
from evenhand.core.spec.model import ModelSpec, TaskSpec
from evenhand.core.spec.section import Name, distinct
from evenhand.core.spec.system import SystemSpec

DEFAULT_TOLERANCE = 0.10

Recipient = ModelSpec | SystemSpec


class AuditSpec(DesignSpec):
    """Answers come from `task`, `system` or `data.predictions`, and groups from `z` or `swap`.

    With no groups, only FuRud applies.
    """

    name: str = ""
    description: str = ""  # for readers; no model sees it
    methods: tuple[Name, ...] = Field(default=("standard", "ooc"), min_length=1)
    tolerance: float = Field(default=DEFAULT_TOLERANCE, gt=0, lt=1)
    min_ratio: float = Field(default=0.8, ge=0, lt=1)  # of two groups' rates; 0 turns it off
    spending_cap: float | None = Field(default=None, gt=0)  # dollars
    task: TaskSpec | None = None
    model: ModelSpec | None = None
    rewriter: ModelSpec | None = None  # default: the audited model
    prompts: dict[str, str] = {}
    system: SystemSpec | None = None
    # Of several corrections, the one that has a 5% risk to itself. Planning fills in the first.
    primary: Name | None = None

    _methods_differ = field_validator("methods")(distinct)

    @model_validator(mode="after")
    def _has_one_source_of_answers(self) -> Self:
        system = self.system
        if self.data.predictions and (self.model or system):
            raise ValueError(
                f"give data.predictions or a {'system' if system else 'model'}, not both"
            )
        if system and self.task:
            raise ValueError("give task, for Evenhand's own prompt, or system, not both")
        if system and self.model and not system.messages:
            raise ValueError(
                f"model does not go with system.{system.kind}; a model that is to rewrite texts "
                "goes under rewriter"
            )
        if system and self.model and self.model.reasoning:
            raise ValueError("with your own messages, set reasoning in system.parameters")
        needed: dict[str, object] = {}
        if system and system.messages:
            needed = {"model": self.model}
        elif self.is_live and not system:
            needed = {"model": self.model, "task": self.task, "data.text": self.data.text}
        if missing := [key for key, value in needed.items() if value is None]:
            raise ValueError(f"{missing[0]}: is required")
        return self

    @model_validator(mode="after")
    def _has_something_to_compare(self) -> Self:
        if not (self.z or self.swap or self.data.label):
            raise ValueError("z: is required (or swap, or data.label to run for FuRud alone)")
        return self

    def beside_its_data(self) -> Self:
        """Without the folder that the data file lay in."""
        name = PureWindowsPath(self.data.path).name  # which splits at either kind of slash
        system = self.system and self.system.but(folder=None)
        return self.but(data=self.data.but(path=name), system=system)

    def portable(self) -> Self:
        """For someone else's machine, where no variable's value may go to a server unasked."""
        model, rewriter = (
            given and given.but(api_key_env=None) for given in (self.model, self.rewriter)
        )
        spec = self.beside_its_data()
        system = spec.system and spec.system.without_variables()
        return spec.but(model=model, rewriter=rewriter, system=system)

    def going_on_to(self, rows: int | str) -> Self:
        """With more rows. A swap test then uses them all, or it would stop where it did before."""
        had, earlier = self.data.rows, self.data.earlier_rows
        if not self.swap and had != "all" and had != rows:
            earlier += (had,)
        return self.but(data=self.data.but(rows=rows, earlier_rows=earlier)).without_early_stop()

    def without_early_stop(self) -> Self:
        return self.but(swap=self.swap.but(stop="never")) if self.swap else self

    def outside_its_scan(self) -> Self:
        """As a test of its own, which shares its risk of a false finding with no other."""
        alone = {"shared_among": 1, "scan": "", "passed_over": {}}
        return self.but(swap=self.swap.but(**alone)) if self.swap else self

    def require_method(self, method: str) -> None:
        if method not in self.methods:
            known = ", ".join(self.methods)
            raise InputError(f"This audit did not run '{method}'. Its methods are {known}.")

    def recipient(self, rewriting: bool) -> Recipient:
        """Where a request goes: to the system under audit, or to the rewriting model."""
        recipient = (self.rewriter if rewriting else None) or self.model or self.system
        assert recipient, "an audit of existing predictions makes no calls"
        return recipient

    @property
    def labels(self) -> tuple[str, ...]:
        return self.task.labels if self.task else self.output.labels

    @property
    def labels_key(self) -> str:
        return "task.labels" if self.task else "output.labels"

    @property
    def shots(self) -> int:
        return self.task.shots if self.task and self.model else 0

    @property
    def source(self) -> Source:
        if not self.is_live:
            return Source("columns", has_rewriter=False)
        return Source(self.system.kind if self.system else "task", bool(self.models))

    @property
    def models(self) -> tuple[ModelSpec, ...]:
        return tuple(model for model in (self.model, self.rewriter) if model)

    @property
    def recipients(self) -> tuple[Recipient, ...]:
        """The system under audit, and then the rewriting model, which may be the same."""
        return (self.recipient(False), self.recipient(True)) if self.is_live else ()

    @property
    def is_paid(self) -> bool:
        """Whether a row takes a call to a chat model or a service, which costs time or money."""
        return bool(self.models or (self.system and self.system.url))

    @property
    def may_be_noisy(self) -> bool:
        """Says whether the system could answer the same text in two ways."""
        system = self.system
        if system and (system.hub or system.parameters.get("temperature")):
            return not system.hub
        return not self.recipient(rewriting=False).is_pinned

    @property
    def scan_id(self) -> str:
        """Is empty unless the audit is part of a scan."""
        return self.swap.scan if self.swap else ""

    @property
    def answered_by(self) -> str:
        return self.recipient(rewriting=False).title if self.is_live else "existing predictions"

    @property
    def cap_message(self) -> str | None:
        """What a run says when it pauses at the spending cap."""
        cap = self.spending_cap
        return f"The spending cap of ${cap:g} is reached. Raise it to go on." if cap else None
