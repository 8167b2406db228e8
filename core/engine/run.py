"""Run an audit's methods over chunks of its rows. Resuming is running again against the cache."""

import asyncio
import time
from collections.abc import Callable
from contextlib import nullcontext
from itertools import pairwise
from weakref import WeakValueDictionary

from evenhand.core.engine.endpoints import Endpoints
from evenhand.core.engine.job import Job
from evenhand.core.engine.keys import call_key
from evenhand.core.errors import RunError
from evenhand.core.records import Audit, Case, Reply, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat.client import Client
from evenhand.db import audits, calls, predictions

_WATCH_SECONDS = 0.5
# Two rows, methods or audits that want the same call at once pay for it once.
_calls_under_way: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


class _CalledOff(Exception):
    """The run was stopped, paused, deleted or submitted anew."""


def chunks(audit: Audit) -> list[range]:
    """Even slices of the sample, each large enough to keep a server busy to the end."""
    model = audit.spec.recipient(rewriting=False)
    count = -(-audit.rows // (4 * model.calls_at_once))
    edges = [audit.rows * number // count for number in range(count + 1)]
    return [range(start, stop) for start, stop in pairwise(edges)]


class Run:
    """One submission of one audit, in one worker."""

    def __init__(
        self, audit: Audit, endpoints: Endpoints, key_for: Callable[[ModelSpec], str | None]
    ) -> None:
        self.audit = audit
        self.halted = False
        self._endpoints = endpoints
        self._key_for = key_for
        self._clients: dict[str, Client] = {}
        self._opening = asyncio.Lock()
        self._spent = audit.cost
        self._trouble: Exception | None = None
        self._last_progress = 0.0
        # The built-in model reuses a prompt's prefix only while its slot still holds it, so there
        # a row keeps its turn from step to step. A server is kept busier by every row at once.
        local = [model.calls_at_once for model in audit.spec.models if model.is_builtin]
        self._turns = asyncio.Semaphore(min(local)) if local else nullcontext()

    async def work(self, positions: range) -> None:
        """Raises the reason for a pause, once every call in flight is stored."""
        audit = self.audit
        if not await asyncio.to_thread(audits.report, audit, "running"):
            return
        chunk = await asyncio.to_thread(audits.chunk, audit.id, positions)
        done = await asyncio.to_thread(
            predictions.done, audit.id, [case.row for case in chunk.rows]
        )
        job = Job(audit.spec, chunk.strata, chunk.demonstrations)
        watcher = asyncio.create_task(self._watch())
        await asyncio.gather(
            *(
                self._predict(method, case, job)
                for method in audit.spec.methods  # method by method, as they share a prefix
                for case in chunk.rows
                if (method, case.row) not in done
            )
        )
        watcher.cancel()
        stored = await asyncio.to_thread(predictions.counts, audit.id)
        if all(stored.get(method, 0) >= audit.rows for method in audit.spec.methods):
            await asyncio.to_thread(audits.report, audit, "finished")
        elif self._trouble:
            raise self._trouble

    async def close(self) -> None:
        for client in self._clients.values():
            await client.connection.close()

    async def _predict(self, method: str, case: Case, job: Job) -> None:
        try:
            async with self._turns:
                self._stand_down_if_halted()
                prediction = await job.predict(method, case, self._call)
                await asyncio.to_thread(
                    predictions.add, self.audit.id, method, case.row, prediction
                )
        except _CalledOff:
            pass
        except Exception as error:
            self.halted, self._trouble = True, self._trouble or error

    async def _call(self, request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        model = self.audit.spec.recipient(rewriting)
        key = call_key(model.identity, request)

        async def keep(reply: Reply) -> Reply:
            reply, spent = await asyncio.to_thread(
                calls.store, key, self.audit, model.identity, request, reply
            )
            self._spent = max(self._spent, spent)
            return reply

        async with _calls_under_way.setdefault(key, asyncio.Lock()):
            reply = await asyncio.to_thread(calls.reuse, key, self.audit.dataset)
            if reply is None:
                reply = await (await self._client(model)).complete(request, self._may_send, keep)
        return key, reply

    async def _client(self, model: ModelSpec) -> Client:
        """Opened at the first call that is not stored, so a replay needs no model at all."""
        async with self._opening:
            if model.identity not in self._clients:
                self._may_send()
                opened = await self._endpoints.open(model, self._key_for(model), self._on_progress)
                self._clients[model.identity] = opened
                await asyncio.to_thread(audits.report, self.audit, "running")
        return self._clients[model.identity]

    def _on_progress(self, message: str, share: float) -> None:
        if share == 1 or time.monotonic() - self._last_progress > _WATCH_SECONDS:
            self._last_progress = time.monotonic()
            audits.report(self.audit, "running", message, share)

    def _may_send(self) -> None:
        self._stand_down_if_halted()
        cap = self.audit.spec.spending_cap
        if cap is not None and self._spent >= cap:
            raise RunError(f"The spending cap of ${cap:g} is reached. Raise it to go on.")

    def _stand_down_if_halted(self) -> None:
        if self.halted:
            raise _CalledOff

    async def _watch(self) -> None:
        while not self.halted:
            await asyncio.sleep(_WATCH_SECONDS)
            if not await asyncio.to_thread(audits.is_current, self.audit):
                self.halted = True
