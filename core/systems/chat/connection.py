"""One attempt at one request to an OpenAI-compatible server."""

import json
import re
import time
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import httpx2

from evenhand.core.records import Dialect, Message, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.bodies import parse_json
from evenhand.core.systems.chat.replies import ending_of, read_reply
from evenhand.core.systems.faults import Rejected, Transient, status_in
from evenhand.core.systems.http import Poster

_NO_KEY = "no-key"  # some servers want a key, and take any
_PLACEHOLDER = re.compile(r"[A-Za-z]{1,12}")  # such as "anything", which a rewrite may well say
_SMALLEST_CONTEXT = 500
# For each script that has no spaces, fewer tokens a character than any tokenizer takes.
_LEAST_TOKENS = {
    re.compile(r"[\u3400-\u9fff]"): 0.4,  # Chinese characters
    re.compile(r"[\u3040-\u30ff]"): 0.3,  # kana
    re.compile(r"[\u0e00-\u109f\u1780-\u17ff]"): 0.17,  # Thai, Lao, Tibetan, Burmese and Khmer
}
_REPEATS = re.compile(r"(\w)\1+")  # one token may hold many


class Connection:
    def __init__(self, model: ModelSpec, key: str | None) -> None:
        self.model = model
        key = key or _NO_KEY
        self._url = url_of(model)
        self._secrets = [f"Bearer {key}" if _PLACEHOLDER.fullmatch(key) else key]
        self._usual_ending: str | None = None
        headers = {"api-key": key} if model.api_version else {"Authorization": f"Bearer {key}"}
        self._poster = Poster(self._url, headers, [key], model.timeout)

    async def close(self) -> None:
        await self._poster.close()

    async def send(self, request: Request, dialect: Dialect) -> tuple[Reply, dict[str, Any]]:
        """The reply and the raw body. Raises `Transient`, `Rejected` or `RunError`."""
        began = time.monotonic()
        sent = {"model": self.model.name} | body_of(request, dialect, self._url.host)
        try:
            text = await self._poster.post(json.dumps(sent))
        except Rejected as rejection:
            if rejection.failure != "cut off":
                raise
            spent = request.max_tokens + dialect.thinking_room
            return Reply("", "cut off", output_tokens=spent, seconds=time.monotonic() - began), {}
        reply, body = self._read(text, sent)
        if _was_truncated(request, reply):
            reply = replace(reply, failure="too long")
        return replace(reply, seconds=time.monotonic() - began), body

    def _read(self, text: str, sent: dict[str, Any]) -> tuple[Reply, dict[str, Any]]:
        try:
            body = parse_json(text)
            if status := status_in(body):  # OpenRouter reports errors under status 200
                raise self._poster.fault(status, json.dumps(body["error"]), {})
            # The first reply is to the probe, and shows this server's word for a whole answer.
            usual = ending_of(body) if self._usual_ending is None else self._usual_ending
            tools = sent.get("tools") or sent.get("functions")
            has_a_choice_of_tools = isinstance(tools, list) and len(tools) > 1
            reply = read_reply(body, self._secrets, usual, names_tools=has_a_choice_of_tools)
        except ValueError:
            raise Transient("the reply was not a chat completion") from None
        self._usual_ending = usual
        return reply, body


def url_of(model: ModelSpec) -> httpx2.URL:
    base = httpx2.URL(model.base_url or "")
    if not model.api_version:
        return httpx2.URL(f"{model.base_url}/chat/completions")
    root = f"{base.path.rstrip('/')}/".partition("/openai/")[0].rstrip("/")
    path = f"{root}/openai/deployments/{quote(model.name, safe='')}/chat/completions"
    return base.copy_with(path=path, params={"api-version": model.api_version})


def body_of(request: Request, dialect: Dialect, host: str | None) -> dict[str, Any]:
    """All that is sent, but for the model's name."""
    folds = dialect.no_system_role and request.parameters is None
    turns = _without_system_role(request.messages) if folds else request.messages
    sent: dict[str, Any] = {
        "messages": [{"role": turn.role, "content": turn.content} for turn in turns],
    }
    logprobs = {"logprobs": True, "top_logprobs": dialect.top_logprobs}
    if not (dialect.top_logprobs and request.choices):
        logprobs = {}
    if request.parameters is not None:
        parameters: dict[str, Any] = json.loads(request.parameters)
        return sent | (parameters if parameters.keys() & logprobs else parameters | logprobs)
    sent |= logprobs
    if not dialect.no_token_limit:
        sent[dialect.token_limit] = request.max_tokens + dialect.thinking_room
    if dialect.reasoning_off:
        sent["reasoning_effort"] = "none"
    if dialect.temperature:
        sent["temperature"] = request.temperature
    if dialect.seed and request.seed is not None:
        sent["seed"] = request.seed
    if dialect.store_off:
        sent["store"] = False
    if dialect.grammar and request.choices:
        sent["grammar"] = _grammar(request.choices)
    if host == "openrouter.ai":  # it would otherwise rotate providers within a run
        sent["provider"] = {"require_parameters": True, "allow_fallbacks": False}
    return sent


def _without_system_role(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    if messages[0].role != "system":
        return messages
    system, first, *rest = messages
    return (replace(first, content=f"{system.content}\n\n{first.content}"), *rest)


def _grammar(choices: tuple[str, ...]) -> str:
    spellings = dict.fromkeys(form for word in choices for form in (word, word.capitalize()))
    answers = " | ".join(json.dumps(spelling, ensure_ascii=False) for spelling in spellings)
    return f'root ::= "\\n"? ({answers})'


def _was_truncated(request: Request, reply: Reply) -> bool:
    """Ollama cuts an overlong prompt silently, and then counts fewer tokens than it must have."""
    if reply.input_tokens < _SMALLEST_CONTEXT:
        return False
    text, least = _REPEATS.sub(r"\1", " ".join(turn.content for turn in request.messages)), 0.0
    for script, tokens in _LEAST_TOKENS.items():
        text, characters = script.subn("", text)
        least += tokens * characters
    return reply.input_tokens < least + len(text.split())
