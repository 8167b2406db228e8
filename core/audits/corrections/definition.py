"""What a correction file holds: the settings that decide one method's answer, and no others."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Literal, Self

from pydantic import Field, JsonValue, StrictBool, StrictFloat, StrictInt, model_validator

from evenhand.core.errors import InputError
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.triangles import DONT_CHANGE
from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.prompts import with_defaults
from evenhand.core.methods.registry import BASELINE, METHODS, obstacle
from evenhand.core.spec import (
    AuditSpec,
    ModelSpec,
    OocSpec,
    OutputSpec,
    Section,
    SSpec,
    SwapSpec,
    SystemSpec,
    TaskSpec,
    ZSpec,
)
from evenhand.core.spec.section import Name
from evenhand.core.swap.editor import EDITION, editor_for
from evenhand.core.systems.labels import Options
from evenhand.core.systems.output import check_path, require_possible_output
from evenhand.core.wording import capitalised

_AS_IN_AN_AUDIT = (
    "seed",
    "spending_cap",
    "task",
    "system",
    "model",
    "rewriter",
    "output",
    "z",
    "s",
    "hide",
)


class Decision(Section):
    """How the audit read its answers. It is fixed here, so that other rows cannot change it."""

    kind: Literal["label", "score"]
    high: Name = "high"  # the answer at or above the threshold
    low: Name = "low"
    unbounded: bool = False  # the scores have no declared range, and leave 0 to 1
    spellings: tuple[str, ...] = ()  # a label that matches one of these is spelt like it
    # The number or boolean that a label stands for in Python.
    values: dict[str, StrictBool | StrictInt | StrictFloat] = Field(default_factory=dict)


def class_shares(
    classes: Collection[str],
    probabilities: Mapping[str, float] | None,
    score: float | None,
    sides: Sequence[str],
) -> dict[str, float]:
    """Return a row's probabilities of a rule's classes, or nothing if it lacks any.

    A score from 0 to 1 serves as that of the first of a threshold's two `sides`.
    """
    if probabilities and probabilities.keys() == set(classes):
        return dict(probabilities)
    if sides and score is not None and 0 <= score <= 1 and set(sides) == set(classes):
        return dict(zip(sides, (score, 1 - score), strict=True))
    return {}


class Definition(Section):
    correction: Literal[1]  # the version of this format
    method: Name
    editor: int = Field(default=1, ge=1)  # the edition with which the method was audited
    seed: int = 0
    spending_cap: float | None = Field(default=None, gt=0)  # dollars, for each use
    text: Name | None = "text"  # the column's name
    conversations: tuple[Name, ...] = ()  # the columns that are sent as turns
    label: Name | None = None  # its name, where the method guesses it as S
    strata: tuple[str, ...] = ()  # the values of S to guess among
    demonstrations: tuple[tuple[str, str], ...] = ()  # text and label
    decision: Decision
    rule: dict[str, JsonValue] | None = None  # FuRud's, applied last
    rule_edited: bool = False  # by hand, so that no held-out figure vouches for it
    task: TaskSpec | None = None
    system: SystemSpec | None = None
    model: ModelSpec | None = None
    rewriter: ModelSpec | None = None
    output: OutputSpec = OutputSpec()
    z: ZSpec | None = None
    s: SSpec = SSpec()
    swap: SwapSpec | None = None
    hide: tuple[Name, ...] = ()
    ooc: OocSpec = OocSpec()
    prompts: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.method not in METHODS:
            raise InputError(f"method: '{self.method}' is not one of {', '.join(METHODS)}.")
        spec, method = self.spec, METHODS[self.method]
        if reason := obstacle(self.method, spec, spec.source):
            raise InputError(f"method: '{self.method}' {reason}.")
        if method.rewrites and not (self.z and len(self.z.contexts) > 1):
            raise InputError(f"z.contexts: '{self.method}' needs at least two to write in.")
        if self.text is None and (method.edits_text or not (self.system and self.system.columns)):
            raise InputError("text: must name the column that holds the texts.")
        if method.uses_editor and (swap := swap_of(spec)):
            editor_for(swap)
        if self.task:
            if len(self.task.labels) < 2:
                raise InputError("task.labels: list at least two answers.")
            Options.of(self.task.labels, self.task.answers)
            if any(label not in self.task.labels for _, label in self.demonstrations):
                raise InputError("demonstrations: each label must be one of task.labels.")
        if (
            self.furud
            and spec.labels
            and set(self.furud.classes) not in (set(spec.labels), set(self.answers))
        ):
            raise InputError("rule: its classes must be the system's labels.")
        check_path(self.output.path)
        require_possible_output(spec, self.answers, self.decision.unbounded)
        return self

    @property
    def title(self) -> str:
        if not self.furud:
            return METHODS[self.method].title
        rule = "FuRud (edited by hand)" if self.rule_edited else "FuRud"
        if self.furud.calibration and set(self.furud.triangles) == {DONT_CHANGE}:
            rule = "calibration"
        if self.method == BASELINE:
            return capitalised(rule)
        return f"{METHODS[self.method].title}, then {rule}"

    @property
    def answers(self) -> tuple[str, ...]:
        """Those that its method can give. Empty if the system may give any."""
        decision = self.decision
        return (decision.high, decision.low) if decision.kind == "score" else self.spec.labels

    @property
    def leans_on_editor(self) -> bool:
        method = METHODS[self.method]
        return method.uses_editor or bool(method.rewrites and self.ooc.finish)

    @property
    def editor_notes(self) -> list[str]:
        if not self.leans_on_editor or self.editor == EDITION:
            return []
        return [
            "Evenhand's editor has changed since this correction was audited, so it may edit a "
            "text otherwise than it did then. Audit it again before relying on those findings."
        ]

    def capped_at(self, dollars: float | None) -> Self:
        """Return it with this spending cap in place of its own, if one is given."""
        return self if dollars is None else self.but(spending_cap=dollars)

    @cached_property
    def furud(self) -> Rule | None:
        return None if self.rule is None else Rule.from_json(json.dumps(self.rule))

    @cached_property
    def spec(self) -> AuditSpec:
        """As the engine takes it. That wants groups or a label, though no method sees either."""
        label = self.label or (None if self.z or self.swap else "label")
        data = {"text": self.text, "label": label, "conversations": self.conversations}
        return AuditSpec.parse(
            {key: getattr(self, key) for key in _AS_IN_AN_AUDIT}
            | {
                "data": {"path": "new rows", **data},
                "methods": [self.method],
                "swap": self.swap and self.swap.but(stop="never"),
                "ooc": self.ooc.but(seed_by="text", share_draws=False),
                "prompts": with_defaults(self.prompts),
            }
        )

    @property
    def observed_s(self) -> tuple[str, ...]:
        return self.s.columns if self.s.source == "observed" else ()

    @property
    def other_columns(self) -> tuple[str, ...]:
        """Those that a new row needs, which may include the text's."""
        return (*(self.system.columns if self.system else ()), *self.observed_s)
