"""One attempt at one request to an OpenAI-compatible server."""

import asyncio
import json
import time
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from evenhand.core.records import Dialect, Message, Reply, Request
from evenhand.core.spec import LOOPBACK, ModelSpec
from evenhand.core.systems.bodies import parse_json, read_body, scrub
from evenhand.core.systems.chat.replies import read_reply
from evenhand.core.systems.faults import READ_OF_AN_ERROR, Rejected, Transient, fault

_NO_KEY = "no-key"  # left empty, the SDK would send the environment's OpenAI key to any server
_SMALLEST_CONTEXT = 500


class Connection:
    def __init__(self, model: ModelSpec, key: str | None) -> None:
        self.model = model
        self._key = key or _NO_KEY
        self._host = urlsplit(model.base_url or "").hostname
        self._client = self._open()

    def _open(self) -> openai.AsyncOpenAI:
        settings: dict[str, Any] = {
            "api_key": self._key,
            "max_retries": 0,
            "timeout": openai.Timeout(None, connect=10),
            # Text goes to the chosen server only: not where it redirects, nor, if it is on this
            # machine, through a proxy.
            "http_client": openai.DefaultAsyncHttpxClient(
                follow_redirects=False,
                trust_env=self._host not in LOOPBACK,
                event_hooks={"response": [self._raise_fault]},
            ),
        }
        if self.model.api_version:
            url = urlsplit(self.model.base_url or "")
            root = f"{url.path}/".partition("/openai/")[0]  # the SDK adds the rest
            return openai.AsyncAzureOpenAI(
                azure_endpoint=url._replace(path=root).geturl(),
                api_version=self.model.api_version,
                **settings,
            )
        return openai.AsyncOpenAI(base_url=self.model.base_url, **settings)

    async def close(self) -> None:
        await self._client.close()

    async def send(self, request: Request, dialect: Dialect) -> tuple[Reply, dict[str, Any]]:
        """The reply and the raw body. Raises `Transient`, `Rejected` or `RunError`."""
        began = time.monotonic()
        try:
            # The SDK's own timeout restarts with every byte of a trickling response.
            async with (
                asyncio.timeout(self.model.timeout),
                self._client.chat.completions.with_streaming_response.create(
                    model=self.model.name,
                    messages=[],  # given here, each would be walked against the SDK's types
                    extra_body=body_of(request, dialect, self._host),
                    extra_headers=self._headers(),
                ) as response,
            ):
                text = await read_body(response.http_response)
        except TimeoutError:
            raise Transient(f"no reply in {self.model.timeout:g} s", overload=True) from None
        except (openai.APIConnectionError, httpx2.RequestError):
            raise Transient("could not connect") from None
        except Rejected as rejection:
            if rejection.failure != "cut off":
                raise
            spent = request.max_tokens + dialect.thinking_room
            return Reply("", "cut off", output_tokens=spent, seconds=time.monotonic() - began), {}
        reply, body = self._read(text)
        if _was_truncated(request, reply):
            reply = replace(reply, failure="too long")
        return replace(reply, seconds=time.monotonic() - began), body

    def _headers(self) -> dict[str, Any]:
        """Keeps the environment's OpenAI settings, and any token in them, off this request."""
        inherited = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        if self.model.api_version:
            return {**inherited, "Authorization": openai.omit, "api-key": self._key}
        return {**inherited, "Authorization": f"Bearer {self._key}"}

    async def _raise_fault(self, response: httpx2.Response) -> None:
        """Ahead of the SDK, which would read and parse an error of any size."""
        if not response.is_success:
            detail = scrub((await read_body(response))[:READ_OF_AN_ERROR], [self._key])
            raise fault(response.status_code, detail, response.headers)

    def _read(self, text: str) -> tuple[Reply, dict[str, Any]]:
        try:
            body = parse_json(text)
            if isinstance(body, dict) and isinstance(error := body.get("error"), dict):
                code = error.get("code")  # OpenRouter reports errors under status 200
                detail = scrub(json.dumps(error), [self._key])
                raise fault(code if isinstance(code, int) else 500, detail, {})
            return read_reply(body, [self._key]), body
        except ValueError:
            raise Transient("the reply was not a chat completion") from None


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
        own: dict[str, Any] = json.loads(request.parameters)
        return sent | (own if own.keys() & logprobs else own | logprobs)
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
    """Ollama cuts an overlong prompt silently. No prompt has fewer tokens than words."""
    words = sum(len(message.content.split()) for message in request.messages)
    return _SMALLEST_CONTEXT <= reply.input_tokens < words
