"""The one retry layer, and a concurrency limit that follows what the server can bear."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import tenacity

from evenhand.core.systems.faults import Transient

_RATE_LIMIT_PATIENCE = 300.0
_backoff = tenacity.wait_random_exponential(multiplier=0.25, max=8)


def retrying(attempts: int) -> tenacity.AsyncRetrying:
    """Rate limits are waited out for minutes; other faults get so many attempts."""

    def last_fault(state: tenacity.RetryCallState) -> Transient:
        error = state.outcome.exception() if state.outcome else None
        assert isinstance(error, Transient)
        return error

    faults = count(1)

    def give_up(state: tenacity.RetryCallState) -> bool:
        if last_fault(state).rate_limit:
            return (state.seconds_since_start or 0) > _RATE_LIMIT_PATIENCE
        return next(faults) >= attempts

    return tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(Transient),
        stop=give_up,
        wait=lambda state: max(last_fault(state).wait, 0) + _backoff(state),
        reraise=True,
    )


class Throttle:
    """Cuts the limit by a quarter on overload, and wins it back a call at a time."""

    def __init__(self, ceiling: int) -> None:
        self.limit = float(ceiling)
        self._ceiling = ceiling
        self._permits = asyncio.Semaphore(ceiling)
        self._withheld = 0
        self._last_cut = 0.0

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        await self._permits.acquire()
        began = time.monotonic()
        try:
            yield
            self.limit = min(self._ceiling, self.limit + 1 / self.limit)
        except Transient as fault:
            # Calls sent before the last cut tell of the old limit.
            if fault.overload and began > self._last_cut:
                self.limit, self._last_cut = max(1.0, self.limit * 0.75), time.monotonic()
            raise
        finally:
            self._withheld += 1
            while self._withheld > self._ceiling - int(self.limit):
                self._withheld -= 1
                self._permits.release()
