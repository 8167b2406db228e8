"""The values that pass between layers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

import pandas as pd

from evenhand.core.spec import AuditSpec, ReadOptions

UNKNOWN = "unknown"  # a blank Z or S: counted and shown, never compared as if it were a group
ALL_ROWS = "all rows"  # the one stratum of an audit with no S
SAMPLE_COLUMNS = ("text", "label", "z", "s", "pair", "weight")
LOW_LABEL_MASS = 0.5  # under this, class probabilities are scaled up from too little
LOW_MASS_WARNING = (
    "The model typically put under half of its probability on the labels, so its class "
    "probabilities are a rough guide."
)


@dataclass(frozen=True)
class Table:
    """A file as read. Every cell is text, a blank is "", and the index counts rows from 0."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    assumed: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    sha256: str
    rows: int
    created: datetime


@dataclass(frozen=True)
class Sample:
    """The rows of an audit, with their true Y, Z and S. A method never receives these.

    `rows` is indexed by position in the table and has the columns `text`, `label` ("" if
    none), `z`, `s`, `pair` ("" if none) and `weight` (how many of the file's rows it stands for).
    """

    rows: pd.DataFrame
    design: Literal["all", "balanced", "random", "sets"]
    demonstrations: tuple[tuple[str, str], ...] = ()  # text and label
    notes: tuple[str, ...] = ()  # what was merged or left out


class Case(NamedTuple):
    """What the worker may know of a row: neither its label nor its Z."""

    row: int
    text: str
    s: str
    pair: str


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0.0
    seed: int | None = None  # set on sampled calls, from (audit seed, row, draw, step)
    choices: tuple[str, ...] = ()  # the only answers wanted, for servers that can enforce that


@dataclass(frozen=True)
class Token:
    text: str
    alternatives: tuple[tuple[str, float], ...]  # the likeliest tokens here, with probabilities


@dataclass(frozen=True)
class Reply:
    text: str
    failure: str | None = None  # "refused", "filtered", "too long", "cut off", a server error
    tokens: tuple[Token, ...] = ()
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None


@dataclass(frozen=True)
class StoredCall:
    key: str
    model: str  # its `ModelSpec.identity`
    created: datetime
    request: Request
    reply: Reply


@dataclass(frozen=True)
class Step:
    """One model call of a method. `call` finds its exact prompt in the call cache."""

    name: str
    call: str
    output: str
    draw: int = 0
    context: str | None = None
    label: str | None = None
    probabilities: dict[str, float] | None = None
    failure: str | None = None
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prediction:
    """A label, or the reason for having none."""

    label: str | None = None
    failure: str | None = None
    probabilities: dict[str, float] | None = None
    label_mass: float | None = None  # probability on the labels before normalising
    steps: tuple[Step, ...] = ()

    @property
    def rewrites(self) -> tuple[Step, ...]:
        """The rewrites that counted: of those that were redone, the last."""
        last = {
            (step.name, step.draw, step.context): step
            for step in self.steps
            if step.name in ("obfuscate", "add")
        }
        return tuple(last.values())


@dataclass(frozen=True)
class Dialect:
    """The request parameters that one server and model accept, as found by probing."""

    token_limit: str = "max_tokens"
    reasoning_off: bool = False
    temperature: bool = False
    seed: bool = False
    store_off: bool = False
    top_logprobs: int = 0  # 0: no class probabilities
    grammar: bool = False
    thinking_room: int = 0  # further output tokens, for a model that thinks before it answers


Status = Literal["queued", "running", "stopped", "paused", "finished"]
Origin = Literal["own", "imported", "example"]


@dataclass(frozen=True)
class Audit:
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
    run: int = 0  # counts submissions, so that work left over from an earlier one stands down
    started: datetime | None = None  # of this run, as are the next two
    sent_before: int = 0
    calls_planned: int = 0
    calls_sent: int = 0
    cost: float = 0.0

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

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
class WholeAudit:
    """All that another installation needs to show an audit and go on with it."""

    audit: Audit
    dataset: Dataset
    table: Table
    sample: Sample
    strata: tuple[str, ...]
    predictions: dict[tuple[str, int], Prediction]  # by method and row
    calls: tuple[StoredCall, ...]
    reviews: tuple[Review, ...]
    rules: tuple[SavedRule, ...]
