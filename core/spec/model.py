"""A chat model, and what Evenhand asks of it."""

import json
from importlib.util import find_spec
from pathlib import PurePath
from typing import Literal, Self

from pydantic import (
    Field,
    field_validator,
    model_validator,
)

from evenhand.core.spec.section import Name, Section, distinct, http_address

BUILTIN = "builtin"
BUILTIN_WEIGHTS = "HuggingFaceTB/SmolLM3-3B"
# About 8 bits a weight on OpenVINO, and about 8 or 4 on llama.cpp.
Precision = Literal["INT8", "Q8_0", "Q4_0"]
HAS_OPENVINO = find_spec("openvino") is not None  # it is installed only on some machines
DEFAULT_PRECISION: Precision = "INT8" if HAS_OPENVINO else "Q8_0"
MAX_CLASSES = 100
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class TaskSpec(Section):
    instruction: Name
    labels: tuple[Name, ...] = Field(default=(), max_length=MAX_CLASSES)  # default: the data's
    answers: Literal["auto", "word", "letter"] = "auto"
    shots: int = Field(default=0, ge=0, le=50)  # demonstrations, kept out of the sample

    _labels_differ = field_validator("labels")(distinct)


class ModelSpec(Section):
    name: Name
    base_url: Name | None = None
    api_key_env: str | None = None
    api_version: Name | None = None  # Azure's dated API
    weights: Name | None = None  # for "builtin": another hub model, or a GGUF file
    precision: Precision | None = None  # of converted weights; planning fills it in
    reasoning: Literal["on", "off"] | None = None  # only "off" changes what the server does
    concurrency: int | None = Field(default=None, ge=1, le=256)
    timeout: float = Field(default=120, gt=0)  # seconds a call
    revision: str = ""  # the version behind the name; replies are never reused across versions
    price: tuple[float, float] | None = None  # dollars a million tokens: input, output

    @field_validator("base_url")
    @classmethod
    def _plain_http_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = http_address(url, "http://127.0.0.1:8000/v1")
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
        if self.reasoning and self.is_builtin:
            raise ValueError(f'reasoning is only for a server; "{BUILTIN}" never reasons')
        if self.precision and not self.is_converted:
            raise ValueError(f'precision is only for hub weights that "{BUILTIN}" converts')
        return self

    @property
    def weights_used(self) -> str:
        return self.weights or BUILTIN_WEIGHTS

    @property
    def is_converted(self) -> bool:
        weights = self.weights_used
        return self.is_builtin and not (
            weights.endswith(".gguf") or PurePath(weights).is_absolute()
        )

    @property
    def runs_at(self) -> Precision:
        return self.precision or DEFAULT_PRECISION

    @property
    def on_openvino(self) -> bool:
        return self.is_converted and self.runs_at == "INT8"

    @property
    def is_builtin(self) -> bool:
        return self.name == BUILTIN

    @property
    def is_pinned(self) -> bool:
        """Whether its replies cannot go stale. Other weights may be replaced under their name."""
        return self.is_builtin and self.weights_used == BUILTIN_WEIGHTS

    @property
    def calls_at_once(self) -> int:
        # A processor writes several answers at once for far less than one after the other.
        return self.concurrency or (16 if self.on_openvino else 4 if self.is_builtin else 8)

    @property
    def title(self) -> str:
        if self.is_converted:
            return f"{self.short_title.removesuffix(')')}, {self.runs_at})"
        return self.short_title

    @property
    def short_title(self) -> str:
        if not self.is_builtin:
            return self.name
        return f"{PurePath(self.weights_used).name} (built in)"

    @property
    def identity(self) -> str:
        """What decides the model's replies, and so which stored calls it may reuse."""
        source = self.base_url or self.weights_used
        settings: list[str] = [self.runs_at] if self.is_converted else []
        settings += [f"reasoning {self.reasoning}"] if self.reasoning else []
        return json.dumps([self.name, source, self.api_version, self.revision, *settings])


class OocSpec(Section):
    draws: int = Field(default=3, ge=1, le=25)
    temperature: float = Field(default=0.7, ge=0, le=2)
    redo: int = Field(default=0, ge=0, le=5)  # further tries at a rewrite that fails its checks
    share_draws: bool = False  # the rows of a pair get the same random choices
    seed_by: Literal["row", "text"] = "text"  # by the text, a correction repeats its audit
    ask_model: bool = False  # also have the model check each rewrite, at one call each
    # The swap editor mends a rewrite that still shows the wrong Z. Planning turns it on if it can.
    finish: bool | None = None
