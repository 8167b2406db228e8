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
                reply, _ = await self.connection.send(self.adapt(request), self.dialect)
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
        await self._require_healthy(reason)
        return Reply("", f"server error ({reason[:_SHOWN_OF_A_REASON]})")  # not kept

    async def close(self) -> None:
        await self.connection.close()

    async def _require_healthy(self, reason: str) -> None:
        """Tells one text that the server chokes on from a server that is down."""
        try:
            await retrying(attempts=3)(self.connection.send, self.adapt(QUESTION), self.dialect)
        except (Rejected, Transient):
            raise unreachable(self.connection, reason) from None
