"""The system that a user really runs: their own messages, a function, a service or a hub model."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from evenhand.core.spec.section import Name, Section, added, distinct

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
    "headers_env": ("url",),
    "parameters": ("messages", "hub"),
    "inputs": ("python", "function"),
    "batch": ("python", "function", "hub"),
    "folder": ("python",),
    "concurrency": ("python", "function", "url"),
    "timeout": ("url",),
    "revision": ("url", "hub"),
    "commit": ("hub",),
}
_SET_BY_EVENHAND = {"model", "messages", "stream"}
_LOCAL_ROWS_AT_ONCE = 64  # handed over together, since each hand-over costs more than a fast call


class Turn(Section):
    role: Literal["system", "developer", "user", "assistant"]
    content: str


class SystemSpec(Section):
    messages: tuple[Turn, ...] = ()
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
    commit: Name | None = added(None)  # of a hub model, or its folder's hash; planning fills it in

    _inputs_differ = field_validator("inputs")(distinct)

    @field_validator("url")
    @classmethod
    def _holds_no_secret(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("must look like http://127.0.0.1:9000/score")
            if "@" in parts.netloc or re.search(
                "key|token|secret|sig|code|pass", parts.query, re.I
            ):
                raise ValueError("must hold no password or key; send that through headers_env")
        return url

    @field_validator("headers_env")
    @classmethod
    def _names_variables(cls, headers: dict[str, str]) -> dict[str, str]:
        if not all(name.isidentifier() for name in headers.values() if name):
            raise ValueError("must give names of environment variables, never their values")
        return headers

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in _KINDS) != 1:
            raise ValueError("give exactly one of messages, python, url and hub")
        for key, kinds in _ONLY_FOR.items():
            if getattr(self, key) and self.kind not in kinds:
                raise ValueError(f"{key} goes with {kinds[0]}, not with {self.kind}")
        if self.kind in ("messages", "url") and not self.columns:
            place = "body" if self.url else "messages"
            raise ValueError(
                f"{place} must hold a column's name in double braces, as in {{{{text}}}}"
            )
        if None in _leaves([self.body or "", self.parameters]):
            raise ValueError("body and parameters cannot hold null, which TOML cannot store")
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
        version = self.commit or self.revision
        return json.dumps([self.kind, self.title, version, self.parameters], sort_keys=True)

    @property
    def is_pinned(self) -> bool:
        """Whether `identity` names the system's content, so that its replies cannot go stale."""
        return self.commit is not None

    @property
    def headers(self) -> dict[str, str]:
        """Each header, under the name by which its value travels with the API keys."""
        return {f"{self.url} {header}": header for header in self.headers_env}


def _leaves(value: JsonValue) -> Iterator[JsonValue]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value
