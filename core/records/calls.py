"""What goes to a model or a system, and what comes back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Message:
    role: Literal["system", "developer", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0.0
    seed: int | None = None  # set on sampled calls, from (audit seed, row, draw, step)
    choices: tuple[str, ...] = ()  # the only answers wanted, for servers that can enforce that
    # JSON. If set, the request is the user's own: these go to the server in place of the above.
    parameters: str | None = None
    again: bool = False  # a second asking, which is stored apart. The system is not told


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
    thinking_tokens: int = 0  # what it is expected to spend on that, for the estimate
    no_system_role: bool = False  # the system message has to go at the head of the user's
    no_token_limit: bool = False  # a limit with room to think is more than the model's context
