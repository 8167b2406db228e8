"""The system that a user really runs: their own messages, a function, a service or a hub model."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from evenhand.core.spec.secret import Place, Secret
from evenhand.core.spec.section import Name, Section, distinct, http_address

SLOT = re.compile(r"\{\{\s*([^{}\s][^{}]{0,200}?)\s*\}\}")
Kind = Literal["messages", "python", "url", "hub", "function"]

_DESCRIPTIONS: dict[Kind, str] = {
    "messages": "a chat model with the user’s own messages",
    "python": "the Python function {}",
    "url": "the service at {}",
    "hub": "the text classifier {}",
    "function": "{}, passed from Python",
}
_KINDS = tuple(_DESCRIPTIONS)
_ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    "body": ("url",),
    "numbers": ("url",),
    "headers_env": ("url",),
    "query_env": ("url",),
    "body_env": ("url",),
    "deployment": ("url",),
    "parameters": ("messages", "hub", "function"),
    "inputs": ("python", "function", "hub"),
    "batch": ("python", "function", "hub"),
    "folder": ("python",),
    "concurrency": ("python", "function", "url"),
    "timeout": ("url",),
    "revision": ("url", "hub"),
    "commit": ("hub",),
}
_SECRETS: dict[Place, str] = {"header": "headers_env", "query": "query_env", "body": "body_env"}
_JSON_FIELDS = ("body", "parameters")
_SET_BY_EVENHAND = {"model", "messages", "stream"}
_LOCAL_ROWS_AT_ONCE = 64  # handed over together, since each hand-over costs more than a fast call
_FieldName = Annotated[str, Field(pattern=r"^[\w-]+(\.[\w-]+)*$")]


class Turn(Section):
    role: Literal["system", "developer", "user", "assistant"]
    content: str


class Conversation(Section):
    """Stands among the messages for the turns in a column."""

    conversation: Name

    @property
    def role(self) -> Literal["user"]:
        return "user"

    @property
    def content(self) -> str:
        """A user's message that is one slot alone is sent as the turns in that cell."""
        return f"{{{{{self.conversation}}}}}"


def _as_message(given: Any) -> Any:
    """Chooses the kind first, so that an error speaks of that kind alone."""
    if not isinstance(given, dict):
        return given
    return (Conversation if "conversation" in given else Turn).model_validate(given)


class SystemSpec(Section):
    messages: tuple[Annotated[Turn | Conversation, BeforeValidator(_as_message)], ...] = ()
    python: Annotated[str, Field(pattern=r"^[\w.]+:[\w.]+$")] | None = None
    url: Name | None = None
    hub: Name | None = None
    function: Name | None = None  # only the name of one that was passed to the Python API
    body: JsonValue = None
    headers_env: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], str] = {}  # "": typed at the run
    parameters: dict[str, JsonValue] = {}
    inputs: tuple[Name, ...] = ()  # the function gets these cells as a dict, not one text
    batch: int | None = Field(default=None, ge=1, le=10_000)
    folder: str | None = None  # where the module is looked for first
    concurrency: int | None = Field(default=None, ge=1, le=256)
    timeout: float | None = Field(default=None, gt=0)  # seconds a call
    revision: str = ""  # of a hub model; for a service, change it to ask anew
    commit: Name | None = None  # of a hub model, or its folder's hash, as audited
    query_env: dict[_FieldName, str] = {}  # like `headers_env`, for parameters of the URL
    body_env: dict[_FieldName, str] = {}  # and for fields of the body
    numbers: tuple[Name, ...] = ()  # columns whose cells go into the body as numbers
    deployment: str = ""  # a hash of the headers that are no keys, taken when an audit begins

    _inputs_differ = field_validator("inputs")(distinct)

    @field_validator("url")
    @classmethod
    def _holds_no_secret(cls, url: str | None) -> str | None:
        if url is not None and "@" in http_address(url, "http://127.0.0.1:9000/score").netloc:
            raise ValueError("must hold no password or key; send that as a header")
        return url

    @field_validator(*_SECRETS.values())
    @classmethod
    def _names_variables(cls, variables: dict[str, str]) -> dict[str, str]:
        if not all(name.isidentifier() for name in variables.values() if name):
            raise ValueError("must give names of environment variables, never their values")
        return variables

    @model_validator(mode="before")
    @classmethod
    def _reads_json_text(cls, fields: Any) -> Any:
        """TOML has no null, so `body_json` and `parameters_json` give those settings as text."""
        for name in _JSON_FIELDS:
            if isinstance(fields, dict) and (key := f"{name}_json") in fields:
                if name in fields:
                    raise ValueError(f"give {name} or {key}, not both")
                fields = dict(fields)
                try:
                    fields[name] = json.loads(fields.pop(key))
                except (TypeError, ValueError, RecursionError) as error:
                    raise ValueError(f"{key} is not JSON in a string: {error}") from None
        return fields

    @model_serializer(mode="wrap")
    def _writes_json_text(self, dump: SerializerFunctionWrapHandler, to: SerializationInfo) -> Any:
        fields = dump(self)
        for name in _JSON_FIELDS:
            if to.exclude_none and None in _leaves(fields.get(name, "")):
                fields[f"{name}_json"] = json.dumps(fields.pop(name), ensure_ascii=False, indent=2)
        return fields

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in _KINDS) != 1:
            raise ValueError("give exactly one of messages, python, url and hub")
        for key, kinds in _ONLY_FOR.items():
            if getattr(self, key) and self.kind not in kinds:
                raise ValueError(f"{key} goes with {kinds[0]}, not with {self.kind}")
        return self

    @model_validator(mode="after")
    def _can_make_a_request(self) -> Self:
        if self.kind in ("messages", "url") and not self.columns:
            place = "body" if self.url else "messages"
            raise ValueError(
                f"{place} must hold a column's name in double braces, as in {{{{text}}}}"
            )
        if alone := [name for name in self.numbers if name not in self.whole_slots]:
            raise ValueError(
                f'to go as a number, "{{{{{alone[0]}}}}}" must be a whole value of the body'
            )
        for name in self.body_env:
            holder = self.body
            for step in name.split(".")[:-1]:
                holder = holder.get(step, {}) if isinstance(holder, dict) else None
            if not isinstance(holder, dict):
                raise ValueError(f"the body has no object that could hold the field {name}")
        if self.messages and (taken := _SET_BY_EVENHAND & self.parameters.keys()):
            raise ValueError(f"parameters cannot set '{min(taken)}'")
        return self

    @property
    def kind(self) -> Kind:
        return next(kind for kind in _KINDS if getattr(self, kind))

    @property
    def is_function(self) -> bool:
        return self.kind in ("python", "function")

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that it reads, as the user spelt them. Empty if it reads the text alone."""
        templates = [*(turn.content for turn in self.messages), *map(str, _leaves(self.body))]
        slots = (name for template in templates for name in SLOT.findall(template))
        return tuple(dict.fromkeys((*self.inputs, *slots)))

    @property
    def conversations(self) -> tuple[str, ...]:
        return tuple(turn.conversation for turn in self.messages if isinstance(turn, Conversation))

    @property
    def whole_slots(self) -> tuple[str, ...]:
        """The columns that make up a value of the body by themselves, and so may go as numbers."""
        slots = (SLOT.fullmatch(str(leaf)) for leaf in _leaves(self.body))
        return tuple(dict.fromkeys(slot[1] for slot in slots if slot))

    @property
    def title(self) -> str:
        return self.python or self.function or self.url or self.hub or "your own messages"

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self.kind].format(self.title)

    @property
    def calls_at_once(self) -> int:
        if self.url:
            return self.concurrency or 8
        return max(_LOCAL_ROWS_AT_ONCE, self.batch or 1, self.concurrency or 1)

    @property
    def identity(self) -> str:
        """What decides the replies, beside the request. A function's serve one audit only."""
        version = {"commit": self.commit} if self.commit else self.revision
        deployment = [self.deployment] if self.deployment else []
        return json.dumps(
            [self.kind, self.title, version, self.parameters, *deployment], sort_keys=True
        )

    @property
    def is_pinned(self) -> bool:
        """Whether `identity` names the system's content, so that its replies cannot go stale."""
        return self.commit is not None

    @property
    def secrets(self) -> tuple[Secret, ...]:
        return tuple(
            Secret(self.url or "", place, name, variable)
            for place, setting in _SECRETS.items()
            for name, variable in getattr(self, setting).items()
        )

    def without_variables(self) -> Self:
        """Returns the same system, with every secret left to be typed."""
        return self.but(**{key: dict.fromkeys(getattr(self, key), "") for key in _SECRETS.values()})


def _leaves(value: JsonValue) -> Iterator[JsonValue]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value
