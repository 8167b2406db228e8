"""A model that answers every request with a reply, a counted failure, or a reason to pause."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect, Reply, Request
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.chat.prices import price
from evenhand.core.systems.chat.probe import QUESTION, unreachable
from evenhand.core.systems.faults import Rejected, Transient
from evenhand.core.systems.retry import Throttle, retrying

_ATTEMPTS = 10
_SHOWN_OF_A_REASON = 120


@dataclass
class Client:
    connection: Connection
    dialect: Dialect
    throttle: Throttle
    adapt: Callable[[Request], Request] = lambda request: request

    async def complete(
        self,
        request: Request,
        proceed: Callable[[], None],
        keep: Callable[[Reply], Awaitable[Reply]],
    ) -> Reply:
        """`proceed` raises to call off a request that is not yet sent.

        `keep` stores the reply while its slot is still held, so that a crash loses no more
        replies than there are slots.
        """

        async def attempt() -> Reply:
            async with self.throttle.slot():
                proceed()
                reply = await self._send(request)
                tokens = reply.input_tokens, reply.cached_tokens, reply.output_tokens
                return await keep(replace(reply, cost=price(self.connection.model, *tokens)))

        try:
            return await retrying(_ATTEMPTS)(attempt)
        except Rejected as fault:
            if fault.failure:
                return await keep(Reply("", fault.failure))
            reason = fault.reason
        except Transient as fault:
            if fault.rate_limit:
                raise RunError(f"The server's rate limit did not lift. ({fault.reason})") from None
            reason = fault.reason
        await self._require_healthy(request, reason)
        return Reply("", f"server error ({reason[:_SHOWN_OF_A_REASON]})")  # not kept

    async def close(self) -> None:
        await self.connection.close()

    async def _send(self, request: Request) -> Reply:
        adapted = self.adapt(request) if request.parameters is None else request
        reply, _ = await self.connection.send(adapted, self.dialect)
        return reply

    async def _require_healthy(self, request: Request, reason: str) -> None:
        """Tells one text that the server chokes on from a fault that every row would meet."""
        question = QUESTION.messages[-1].content
        turns = tuple(replace(turn, content=question) for turn in request.messages)
        try:
            await retrying(attempts=3)(self._send, replace(request, messages=turns))
        except Rejected:
            raise RunError(
                f"The model server rejects this request whatever its text. ({reason})"
            ) from None
        except Transient:
            raise unreachable(self.connection, reason) from None
