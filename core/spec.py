"""`AuditSpec`: everything that decides a result. The set-up screens and the TOML file share it."""

import json
from collections.abc import Iterable
from pathlib import PurePath, PureWindowsPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from evenhand.core.errors import InputError

BUILTIN = "builtin"
BUILTIN_WEIGHTS = "HuggingFaceTB/SmolLM3-3B"
MAX_CLASSES = 100
LOOPBACK = ("127.0.0.1", "localhost", "::1")

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(BaseModel):
    # Labels such as 0 and 1 are typed without quotes, but every cell is read as text.
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @classmethod
    def parse(cls, fields: dict[str, Any]) -> Self:
        """Validate, naming each wrong key. Values stay out of the message: one may be a key."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError("; ".join(map(_describe, error.errors()))) from None

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields replaced."""
        return self.parse({name: getattr(self, name) for name in self.model_fields_set} | changes)


def _describe(problem: Any) -> str:
    key = ".".join(str(part) for part in problem["loc"])
    message = {"missing": "is required", "extra_forbidden": "is not a known setting"}.get(
        problem["type"], problem["msg"].removeprefix("Value error, ")
    )
    return f"{key}: {message}" if key else message


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    seen: set[str] = set()
    for value in values:
        if value.casefold() in seen:
            raise ValueError(f"'{value}' is listed twice")
        seen.add(value.casefold())
    return values


def keep_apart(z_columns: Iterable[str], s_columns: Iterable[str]) -> None:
    if shared := set(z_columns) & set(s_columns):
        raise InputError(f"'{min(shared)}' cannot be both Z and S.")


class ReadOptions(Section):
    """Overrides for reading a file. `None` leaves the choice to the reader."""

    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = Field(default=None, ge=0)  # counted from 1; 0 means no header
    sheet: str | None = None


class DataSpec(ReadOptions):
    path: Name
    sha256: str | None = None  # of the file, so that a changed file is noticed
    text: Name | None = "text"
    label: Name | None = None
    pair: Name | None = None  # rows that share a value differ only in Z
    predictions: tuple[Name, ...] = ()  # columns that hold another system's outputs
    rows: Annotated[int, Field(ge=1, strict=True)] | Literal["all"] = 200
    merge_spellings: bool = True

    @field_validator("rows", mode="before")
    @classmethod
    def _count_or_all(cls, rows: object) -> object:
        if rows != "all" and not (type(rows) is int and rows >= 1):
            raise ValueError('must be a whole number from 1, or "all"')
        return rows


class TaskSpec(Section):
    instruction: Name
    labels: tuple[Name, ...] = Field(default=(), max_length=MAX_CLASSES)  # default: the data's
    answers: Literal["auto", "word", "letter"] = "auto"
    shots: int = Field(default=0, ge=0, le=50)  # demonstrations, kept out of the sample

    _labels_differ = field_validator("labels")(_distinct)


class Grouping(Section):
    """Columns whose intersection sorts rows into groups or strata.

    `bins` and `groups` are keyed by column. A value in none of a column's bins or groups
    leaves its row out of the audit.
    """

    columns: tuple[Name, ...] = ()
    bins: dict[str, tuple[Name, ...]] = {}  # age = ["<=30", "31-59", ">=60"]
    groups: dict[str, dict[Name, tuple[str, ...]]] = {}  # race = {other = ["a", "b"], c = ["c"]}

    _columns_differ = field_validator("columns")(_distinct)

    @model_validator(mode="after")
    def _only_own_columns(self) -> Self:
        if strays := (self.bins.keys() | self.groups.keys()) - set(self.columns):
            raise ValueError(f"bins or groups name '{min(strays)}', which is not in columns")
        return self

    @property
    def title(self) -> str:
        return " × ".join(self.columns)


class WorkedExample(Section):
    """One text through both OOC rewrites, shown to the model before the real one."""

    original: Name
    obfuscated: Name
    context: Name
    rewritten: Name
    note: str = ""


class ZSpec(Grouping):
    columns: tuple[Name, ...] = Field(min_length=1)
    preset: str | None = None  # fills in whatever is left empty below
    description: str = ""
    contexts: tuple[Name, ...] = ()
    examples: tuple[WorkedExample, ...] | None = None
    cues: dict[str, tuple[Name, ...]] | None = None  # words that give each context away

    _contexts_differ = field_validator("contexts")(_distinct)


class SSpec(Grouping):
    source: Literal["predicted", "observed", "withheld"] = "predicted"
    description: str = ""


class GraphSpec(Section):
    dagitty: Name
    override: str = ""  # why S departs from what the graph implies


class ModelSpec(Section):
    name: Name
    base_url: Name | None = None
    api_key_env: str | None = None
    api_version: Name | None = None  # Azure's dated API
    weights: Name | None = None  # for "builtin": another hub model, or a GGUF file
    concurrency: int | None = Field(default=None, ge=1, le=256)
    timeout: float = Field(default=120, gt=0)  # seconds a call
    revision: str = ""  # change it to ask anew when the model behind the name has changed
    price: tuple[float, float] | None = None  # dollars a million tokens: input, output

    @field_validator("base_url")
    @classmethod
    def _plain_http_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must look like http://127.0.0.1:8000/v1")
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError("must hold no password or query; give a key through api_key_env")
        return url.rstrip("/")

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("must be the name of an environment variable, never the key itself")
        return name

    @model_validator(mode="after")
    def _says_where_text_goes(self) -> Self:
        if self.is_builtin and self.base_url:
            raise ValueError(f'"{BUILTIN}" runs on this machine and takes no base_url')
        if not self.is_builtin and not self.base_url:
            raise ValueError(f'base_url is required unless name is "{BUILTIN}"')
        if self.weights and not self.is_builtin:
            raise ValueError(f'weights is only for name = "{BUILTIN}"')
        return self

    @property
    def is_builtin(self) -> bool:
        return self.name == BUILTIN

    @property
    def calls_at_once(self) -> int:
        # llama.cpp's CPU kernels take four sequences at once for far less than four times one.
        return self.concurrency or (4 if self.is_builtin else 8)

    @property
    def title(self) -> str:
        if not self.is_builtin:
            return self.name
        return f"{PurePath(self.weights or BUILTIN_WEIGHTS).name} (built in)"

    @property
    def identity(self) -> str:
        """What decides the model's replies, and so which stored calls it may reuse."""
        source = self.base_url or self.weights or BUILTIN_WEIGHTS
        return json.dumps([self.name, source, self.api_version, self.revision])


class OocSpec(Section):
    draws: int = Field(default=3, ge=1, le=25)
    temperature: float = Field(default=0.7, ge=0, le=2)
    redo: int = Field(default=0, ge=0, le=5)  # further tries at a rewrite that fails its checks
    share_draws: bool = False  # the rows of a pair get the same random choices
    ask_model: bool = False  # also have the model check each rewrite, at one call each


class AuditSpec(Section):
    """With `data.predictions` there is no model or task. Without `z`, only FuRud applies."""

    name: str = ""
    description: str = ""  # for readers; no model sees it
    seed: int = Field(default=0, ge=0, lt=2**32)
    methods: tuple[Name, ...] = Field(default=("standard", "ooc"), min_length=1)
    tolerance: float = Field(default=0.10, gt=0, lt=1)
    spending_cap: float | None = Field(default=None, gt=0)  # dollars
    data: DataSpec
    task: TaskSpec | None = None
    z: ZSpec | None = None
    s: SSpec = SSpec()
    graph: GraphSpec | None = None
    model: ModelSpec | None = None
    rewriter: ModelSpec | None = None  # default: the audited model
    ooc: OocSpec = OocSpec()
    prompts: dict[str, str] = {}

    _methods_differ = field_validator("methods")(_distinct)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.data.predictions and self.model:
            raise ValueError("give data.predictions or a model, not both")
        if not self.data.predictions:
            needed = {"model": self.model, "task": self.task, "data.text": self.data.text}
            if missing := [key for key, value in needed.items() if value is None]:
                raise ValueError(f"{missing[0]}: is required")
        if self.z is None and self.data.label is None:
            raise ValueError("z: is required (or data.label, to run for FuRud alone)")
        keep_apart(self.z.columns if self.z else (), self.s.columns)
        for role, columns in (("Z", self.z.columns if self.z else ()), ("S", self.s.columns)):
            if shared := set(columns) & set(self.data.predictions):
                raise ValueError(f"'{min(shared)}' cannot be both a prediction and {role}")
        return self

    def beside_its_data(self) -> Self:
        """Without the folder that the data file lay in."""
        name = PureWindowsPath(self.data.path).name  # which splits at either kind of slash
        return self.but(data=self.data.but(path=name))

    def portable(self) -> Self:
        """For someone else's machine, where no variable's value may go to a server unasked."""
        model, rewriter = (one and one.but(api_key_env=None) for one in (self.model, self.rewriter))
        return self.beside_its_data().but(model=model, rewriter=rewriter)

    @property
    def models(self) -> tuple[ModelSpec, ...]:
        return tuple(model for model in (self.model, self.rewriter) if model)

    @property
    def answered_by(self) -> str:
        return self.model.title if self.model else "existing predictions"

    @property
    def s_is_label(self) -> bool:
        return self.s.columns == (self.data.label,) and not (self.s.groups or self.s.bins)

    @property
    def z_name(self) -> str:
        return self.z.title if self.z else "group"

    @property
    def s_name(self) -> str:
        return f"true {self.s.title}" if self.s_is_label else self.s.title
