"""Turn whatever a server sent into a `Reply`. The SDK validates nothing, so this does."""

import math
import re
from typing import Any

from pydantic import BaseModel, Field

from evenhand.core.records import Reply, Token

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.S)
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_FAILURES = {"length": "cut off", "content_filter": "filtered"}


class _Candidate(BaseModel):
    token: Any = ""
    logprob: float | None = None


class _Position(_Candidate):
    top_logprobs: list[_Candidate] | None = None


class _Logprobs(BaseModel):
    content: list[_Position] | None = None


class _Message(BaseModel):
    content: Any = None
    refusal: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _PromptDetails(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_reply(body: object) -> Reply:
    """Raises ValueError if the body is not a chat completion."""
    completion = _Completion.model_validate(body)
    choice, usage = completion.choices[0], completion.usage or _Usage()
    content = choice.message.refusal or choice.message.content or ""
    if not isinstance(content, str) or choice.finish_reason == "error":
        raise ValueError("the completion holds no text")
    positions = (choice.logprobs and choice.logprobs.content) or []
    return Reply(
        text=_storable(_THINKING.sub("", content)).strip(),
        failure="refused" if choice.message.refusal else _FAILURES.get(choice.finish_reason or ""),
        tokens=tuple(map(_token, positions)),
        input_tokens=usage.prompt_tokens or 0,
        cached_tokens=(usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0,
        output_tokens=usage.completion_tokens or 0,
    )


def _storable(text: object) -> str:
    return _UNSTORABLE.sub("\ufffd", str(text))


def _token(position: _Position) -> Token:
    listed = position.top_logprobs or []
    # Under a grammar the token written need not be among the likeliest.
    unlisted = [] if any(other.token == position.token for other in listed) else [position]
    return Token(
        _storable(position.token),
        tuple(
            (_storable(candidate.token), math.exp(min(candidate.logprob, 0.0)))
            for candidate in (*listed, *unlisted)
            if candidate.logprob is not None and not math.isnan(candidate.logprob)
        ),
    )
