"""A model that answers every request with a reply, a counted failure, or a reason to pause."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect, Reply, Request
from evenhand.core.systems.base import Keep, Proceed
from evenhand.core.systems.chat.connection import Connection, body_of
from evenhand.core.systems.chat.prices import price
from evenhand.core.systems.chat.probe import QUESTION, THINKING_ROOM, rejects_any_text, unreachable
from evenhand.core.systems.faults import Denied, Rejected, Transient, server_error
from evenhand.core.systems.retry import Throttle, retrying
from evenhand.core.systems.thinking import thought_first

_ATTEMPTS = 10
_LARGE_LIMIT = 512  # tokens; from here on, the limit itself may be what overfills a context


@dataclass
class Client:
    connection: Connection
    dialect: Dialect
    throttle: Throttle
    adapt: Callable[[Request], Request] = lambda request: request
    _adds_logprobs: bool = True  # to a user's own request

    async def complete(self, request: Request, proceed: Proceed, keep: Keep) -> Reply:
        tries: list[Reply] = []

        async def attempt() -> Reply:
            async with self.throttle.slot():
                proceed()
                if not tries:
                    tries.append(await self._send(request, self.dialect))
                if self._needs_room(request, tries[0]):
                    room = max(THINKING_ROOM, 4 * self.dialect.thinking_room)
                    roomier = replace(self.dialect, thinking_room=room)
                    tries.append(await self._send(request, roomier))
                return await keep(_with_usage_of_all(tries))

        try:
            return await retrying(_ATTEMPTS, self.throttle)(attempt)
        except Rejected as fault:
            if fault.failure == "too long" and request.parameters is not None:
                await self._require_healthy(request, fault.reason)  # their limit may be the cause
            if fault.failure:
                return await keep(_with_usage_of_all([*tries, Reply("", fault.failure)]))
            reason = fault.reason
        except Transient as fault:
            if fault.rate_limit:
                raise RunError(f"The server's rate limit did not lift. ({fault.reason})") from None
            reason = fault.reason
        await self._require_healthy(request, reason)
        return server_error(reason)  # not kept

    async def close(self) -> None:
        await self.connection.close()

    async def _send(self, request: Request, dialect: Dialect) -> Reply:
        send = self._send_ours if request.parameters is None else self._send_theirs
        reply = await send(self.adapt(request), dialect)
        tokens = reply.input_tokens, reply.cached_tokens, reply.output_tokens
        return replace(reply, cost=price(self.connection.model, *tokens))

    async def _send_ours(self, request: Request, dialect: Dialect) -> Reply:
        try:
            reply, _ = await self.connection.send(request, dialect)
        except Rejected as fault:
            is_large = request.max_tokens + dialect.thinking_room >= _LARGE_LIMIT
            if not (is_large and fault.failure == "too long"):
                raise
            # With no limit, the server allows whatever its context has left.
            reply, _ = await self.connection.send(request, replace(dialect, no_token_limit=True))
        return reply

    async def _send_theirs(self, request: Request, dialect: Dialect) -> Reply:
        """Probabilities are our only addition, and the user's own parameters may rule them out."""
        if not self._adds_logprobs:
            dialect = replace(dialect, top_logprobs=0)
        try:
            reply, _ = await self.connection.send(request, dialect)
        except (Rejected, Denied) as fault:
            plain = replace(dialect, top_logprobs=0)
            is_the_text = isinstance(fault, Rejected) and fault.failure
            if is_the_text or body_of(request, plain, None) == body_of(request, dialect, None):
                raise
            reply, _ = await self.connection.send(request, plain)
            self._adds_logprobs = False
        return reply

    def _needs_room(self, request: Request, reply: Reply) -> bool:
        """Some models think on hard rows only, which the probe's easy question cannot show."""
        is_fixed = (
            request.parameters is not None or self.dialect.grammar or self.dialect.no_token_limit
        )
        return not is_fixed and reply.failure == "cut off" and thought_first(reply)

    async def _require_healthy(self, request: Request, reason: str) -> None:
        """Tells one text that the server chokes on from a fault that every row would meet."""
        question = QUESTION.messages[-1].content
        turns = tuple(replace(turn, content=question) for turn in request.messages)
        try:
            await retrying(attempts=3)(self._send, replace(request, messages=turns), self.dialect)
        except Rejected:
            raise rejects_any_text(reason) from None
        except Transient:
            raise unreachable(self.connection, reason) from None


def _with_usage_of_all(tries: list[Reply]) -> Reply:
    """The last reply. Those before it were paid for too."""
    costs = [reply.cost for reply in tries if reply.cost is not None]
    return replace(
        tries[-1],
        input_tokens=sum(reply.input_tokens for reply in tries),
        cached_tokens=sum(reply.cached_tokens for reply in tries),
        output_tokens=sum(reply.output_tokens for reply in tries),
        seconds=sum(reply.seconds for reply in tries),
        cost=sum(costs) if costs else None,
    )
