"""The one retry layer, and a concurrency limit that follows what the server can bear."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import tenacity

from evenhand.core.systems.faults import Transient

_PATIENCE = 300.0  # seconds
_backoff = tenacity.wait_random_exponential(multiplier=0.25, max=8)
# Seconds between calls, once a rate limit is met. These factors settle where four calls in ten are
# refused, so a server that refuses fewer at random, whatever the pace, slows the run little.
_FIRST_GAP, _LONGEST_GAP = 0.01, 2.0
_WIDER, _NARROWER = 1.5, 0.75


def retrying(attempts: int, throttle: "Throttle | None" = None) -> tenacity.AsyncRetrying:
    """A rate limit or a named wait is sat out for minutes; other faults get so many attempts.

    Time in which the `throttle` got other calls through does not count.
    """

    def last_fault(state: tenacity.RetryCallState) -> Transient:
        error = state.outcome.exception() if state.outcome else None
        assert isinstance(error, Transient)
        return error

    faults = count(1)

    def give_up(state: tenacity.RetryCallState) -> bool:
        fault = last_fault(state)
        if fault.rate_limit or fault.wait > 0:
            since = max(state.start_time, throttle.last_success if throttle else 0)
            return time.monotonic() - since > _PATIENCE
        return next(faults) >= attempts

    return tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(Transient),
        stop=give_up,
        wait=lambda state: max(last_fault(state).wait, 0) + _backoff(state),
        reraise=True,
    )


class Throttle:
    """Cuts the limit by a quarter on overload, and wins it back a call at a time.

    Under a rate limit it also spaces the calls, since one at a time may still be too many.
    """

    def __init__(self, ceiling: int) -> None:
        self.limit = float(ceiling)
        self._ceiling = ceiling
        self._permits = asyncio.Semaphore(ceiling)
        self._withheld = 0
        self._last_cut = self._last_start = self.last_success = 0.0
        self._gap = 0.0
        self._next_in_line = asyncio.Lock()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        await self._permits.acquire()
        try:
            began = await self._turn()
            yield
            self.last_success = time.monotonic()
            self._gap = self._gap * _NARROWER if self._gap > _FIRST_GAP / 10 else 0.0
            self.limit = min(self._ceiling, self.limit + 1 / self.limit)
        except Transient as fault:
            # Calls sent before the last cut tell of the old limit.
            if fault.overload and began > self._last_cut:
                self.limit, self._last_cut = max(1.0, self.limit * 0.75), time.monotonic()
                if fault.rate_limit:
                    self._gap = min(_LONGEST_GAP, max(_FIRST_GAP, self._gap * _WIDER))
            raise
        finally:
            self._withheld += 1
            while self._withheld > self._ceiling - int(self.limit):
                self._withheld -= 1
                self._permits.release()

    async def _turn(self) -> float:
        async with self._next_in_line:
            if (early := self._last_start + self._gap - time.monotonic()) > 0:
                await asyncio.sleep(early)
            self._last_start = time.monotonic()
            return self._last_start
