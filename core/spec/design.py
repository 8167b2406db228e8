"""The two halves of an audit's settings: what is compared on which rows, and what answers."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field, model_validator

from evenhand.core.spec.data import DataSpec, GraphSpec, SSpec, ZSpec, keep_apart
from evenhand.core.spec.model import OocSpec
from evenhand.core.spec.output import OutputSpec
from evenhand.core.spec.section import Name, Section
from evenhand.core.spec.swap import MOST_WORDS, SwapSpec
from evenhand.core.spec.system import Kind

# Columns of the file, Evenhand's own prompt, or one of the kinds of `SystemSpec`.
SourceKind = Literal["columns", "task", Kind]


@dataclass(frozen=True)
class Source:
    """What gives the answers, as far as a method needs to know. It has no address or prompt."""

    kind: SourceKind
    has_rewriter: bool

    @property
    def is_chat(self) -> bool:
        return self.kind in ("task", "messages")

    @property
    def has_task(self) -> bool:
        """Whether Evenhand writes the prompt, and so may change the form of the answer."""
        return self.kind == "task"


class DesignSpec(Section):
    """The settings that hold whatever system answers, so they can be tried before one is chosen."""

    seed: int = Field(default=0, ge=0, lt=2**32)
    data: DataSpec
    z: ZSpec | None = None
    s: SSpec = SSpec()
    graph: GraphSpec | None = None
    ooc: OocSpec = OocSpec()
    output: OutputSpec = OutputSpec()
    swap: SwapSpec | None = None
    hide: tuple[Name, ...] = Field(default=(), max_length=MOST_WORDS)  # what a correction deletes

    @model_validator(mode="after")
    def _has_one_source_of_groups(self) -> Self:
        if swap := self.swap:
            if not self.is_live:
                raise ValueError("a swap test needs a system to ask, not data.predictions")
            # Planning writes the attribute into `z`, and an exported audit file keeps it there.
            if self.z and self.z.columns != (swap.attribute,):
                raise ValueError("give z or swap, not both; swap.observed names the real groups")
            if self.data.pair:
                raise ValueError("a swap test compares a text with itself: give no data.pair")
        return self

    @model_validator(mode="after")
    def _gives_each_column_one_role(self) -> Self:
        groups = self.z.columns if self.z else ()
        keep_apart(groups, self.s.columns)
        for role, columns in (
            ("a group column", groups),
            ("what to compare within", self.s.columns),
        ):
            if shared := set(columns) & set(self.data.predictions):
                raise ValueError(f"You chose '{min(shared)}' both as the answers and as {role}.")
        return self

    @property
    def is_live(self) -> bool:
        """Whether answers come from asking a system, not from columns of the file."""
        return not self.data.predictions

    @property
    def model_writes_variants(self) -> bool:
        return bool(self.swap and self.swap.by_model)

    @property
    def shots(self) -> int:
        """How many rows are kept out of the sample, for the prompt to show."""
        return 0

    @property
    def labels(self) -> tuple[str, ...]:
        """The answers that the system was declared to give. Empty if its answers must tell."""
        return self.output.labels

    @property
    def labels_key(self) -> str:
        return "output.labels"

    @property
    def s_is_label(self) -> bool:
        return self.s.columns == (self.data.label,) and not (self.s.groups or self.s.bins)

    @property
    def z_name(self) -> str:
        if self.swap and self.swap.attribute == "race_gender":
            return "race and gender"
        return self.z.title if self.z else "group"

    @property
    def s_name(self) -> str:
        return f"true {self.s.title}" if self.s_is_label else self.s.title
