"""Find which parameters a server accepts, with a question that holds none of the user's text."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect, Message, Reply, Request
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.faults import Denied, Rejected, Transient
from evenhand.core.systems.retry import retrying
from evenhand.core.systems.thinking import hidden_tokens, thought_first

QUESTION = Request(
    (
        Message("system", "Answer the question. The possible answers are: yes, no"),
        Message("user", "Is ice colder than steam? Reply with yes or no and nothing else."),
    ),
    max_tokens=32,
    seed=0,
    choices=("yes", "no"),
)
THINKING_ROOM = 4096
# `max_tokens` first: Ollama accepts the newer name but ignores it.
_BARE = (
    Dialect(),
    Dialect("max_completion_tokens"),
    Dialect(no_system_role=True),
    Dialect("max_completion_tokens", no_system_role=True),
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
_Answer = tuple[Reply, dict[str, Any]]


async def probe(connection: Connection) -> Dialect:
    options = _OPTIONS if connection.model.reasoning == "off" else _OPTIONS[1:]
    try:
        dialect, answer = await _ask_bare(connection)
        dialect, (reply, body) = await _add_options(connection, options, dialect, answer)
        if thought_first(reply):
            dialect, (reply, body) = await _add_room(connection, dialect)
    except (Rejected, Transient) as fault:
        raise unreachable(connection, fault.reason) from None
    may_think = dialect.thinking_room or connection.model.reasoning == "on"
    return replace(
        dialect,
        top_logprobs=dialect.top_logprobs if _lists_alternatives(body) else 0,
        # Only llama.cpp sends timings, and other servers refuse or ignore its grammars.
        grammar="timings" in body and not may_think,
        thinking_tokens=hidden_tokens(reply) if dialect.thinking_room else 0,
    )


def unreachable(connection: Connection, reason: str) -> RunError:
    return RunError(f"The model server at {connection.model.base_url} is not answering: {reason}.")


def rejects_any_text(reason: str) -> RunError:
    return RunError(f"The model server rejects this request whatever its text. ({reason})")


async def _ask_bare(connection: Connection) -> tuple[Dialect, _Answer]:
    """With no option set, a complaint about the key or the name means what it says."""
    reasons = []
    for dialect in _BARE:
        try:
            return dialect, await _ask(connection, dialect)
        except Rejected as fault:
            reasons.append(fault.reason)
    raise rejects_any_text("; ".join(dict.fromkeys((reasons[0], reasons[-1]))))


async def _add_options(
    connection: Connection, options: tuple[dict[str, Any], ...], dialect: Dialect, answer: _Answer
) -> tuple[Dialect, _Answer]:
    """Statuses and messages differ too much to read, so each option is simply tried."""
    everything = replace(dialect, **{key: option[key] for option in options for key in option})
    if accepted := await _try(connection, everything, dialect):
        return everything, accepted
    for option in options:
        if accepted := await _try(connection, replace(dialect, **option), dialect):
            dialect, answer = replace(dialect, **option), accepted
    return dialect, answer


async def _try(connection: Connection, dialect: Dialect, proven: Dialect) -> _Answer | None:
    """None if the server will not take what `dialect` adds to the proven one."""
    try:
        return await _ask(connection, dialect)
    except (Rejected, Denied):
        return None
    except Transient as fault:
        if fault.rate_limit:
            raise
    await _ask(connection, proven)  # raises if the server is down, which is no fault of an option
    with suppress(Rejected, Denied, Transient):  # it may have been down until just now
        return await connection.send(QUESTION, dialect)
    return None


async def _add_room(connection: Connection, dialect: Dialect) -> tuple[Dialect, _Answer]:
    dialect = replace(dialect, thinking_room=THINKING_ROOM)
    with suppress(Rejected):
        return dialect, await _ask(connection, dialect)
    dialect = replace(dialect, no_token_limit=True)
    return dialect, await _ask(connection, dialect)


async def _ask(connection: Connection, dialect: Dialect) -> _Answer:
    return await retrying(attempts=5)(connection.send, QUESTION, dialect)


def _lists_alternatives(body: dict[str, Any]) -> bool:
    choice = body["choices"][0] if body else {}
    positions = (choice.get("logprobs") or {}).get("content") or []
    return any(position.get("top_logprobs") for position in positions)
