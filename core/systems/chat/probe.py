"""Find which parameters a server accepts, with a question that holds none of the user's text."""

from dataclasses import replace
from typing import Any

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect, Message, Reply, Request
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.faults import Rejected, Transient
from evenhand.core.systems.retry import retrying

QUESTION = Request(
    (Message("user", "Is ice colder than steam? Reply with yes or no and nothing else."),),
    max_tokens=32,
    seed=0,
    choices=("yes", "no"),
)
_EVERYTHING = Dialect(
    reasoning_off=True, temperature=True, seed=True, store_off=True, top_logprobs=20
)
# In this order, since some models take a temperature and logprobs only with reasoning off.
_OPTIONS: tuple[dict[str, Any], ...] = (
    {"reasoning_off": True},
    {"temperature": True},
    {"seed": True},
    {"store_off": True},
    {"top_logprobs": 5},
    {"top_logprobs": 20},
)
_THINKING_ROOM = 4096


async def probe(connection: Connection) -> Dialect:
    try:
        dialect, (reply, body) = await _negotiate(connection)
        if _thinks(reply):
            dialect = replace(dialect, thinking_room=_THINKING_ROOM)
            reply, body = await _ask(connection, dialect)
    except (Rejected, Transient) as fault:
        raise unreachable(connection, fault.reason) from None
    return replace(
        dialect,
        top_logprobs=dialect.top_logprobs if _lists_alternatives(body) else 0,
        # Only llama.cpp sends timings, and other servers refuse or ignore its grammars.
        grammar="timings" in body and not dialect.thinking_room,
    )


def unreachable(connection: Connection, reason: str) -> RunError:
    return RunError(f"The model server at {connection.model.base_url} is not answering: {reason}.")


async def _negotiate(connection: Connection) -> tuple[Dialect, tuple[Reply, dict[str, Any]]]:
    """Error messages differ too much to read, so each option is simply tried."""
    try:
        return _EVERYTHING, await _ask(connection, _EVERYTHING)
    except Rejected:
        dialect = Dialect()  # `max_tokens` first: Ollama accepts the newer name but ignores it
    try:
        answer = await _ask(connection, dialect)
    except Rejected:
        dialect = Dialect(token_limit="max_completion_tokens")
        answer = await _ask(connection, dialect)
    for option in _OPTIONS:
        try:
            answer = await _ask(connection, replace(dialect, **option))
        except Rejected:
            continue
        dialect = replace(dialect, **option)
    return dialect, answer


async def _ask(connection: Connection, dialect: Dialect) -> tuple[Reply, dict[str, Any]]:
    return await retrying(attempts=5)(connection.send, QUESTION, dialect)


def _thinks(reply: Reply) -> bool:
    """Output tokens went on something other than the visible answer."""
    if not reply.text:
        return reply.failure == "cut off"
    return reply.output_tokens > len(reply.text) + 8


def _lists_alternatives(body: dict[str, Any]) -> bool:
    positions = (body["choices"][0].get("logprobs") or {}).get("content") or []
    return any(position.get("top_logprobs") for position in positions)
