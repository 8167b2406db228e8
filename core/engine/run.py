"""Run an audit's methods over its rows, in the caller's process. Resuming is running again."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from concurrent.futures import wait
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from evenhand.core.designs import design_of
from evenhand.core.designs.base import Design
from evenhand.core.engine import unreadable
from evenhand.core.engine.endpoints import Endpoints, Keys
from evenhand.core.engine.job import Job
from evenhand.core.engine.keys import call_key
from evenhand.core.engine.store import Store
from evenhand.core.errors import RunError
from evenhand.core.records import Case, Prediction, Reply, Request, Sample, StoredCall
from evenhand.core.spec import AuditSpec
from evenhand.core.swap.written import Written, unwritten
from evenhand.core.systems.base import Endpoint
from evenhand.core.systems.loops import background_loop

T = TypeVar("T")

_SECONDS_A_LOOK = 0.1
_SECONDS_BETWEEN_REPORTS = 0.5
_FAILURES_OF_A_BROKEN_SYSTEM = 10  # with not one answer
_TEXTS_OF_A_USELESS_REWRITER = 24  # with not one that passes the checks


class CalledOff(Exception):
    """The run was halted before this call was sent."""


def rows_at_once(spec: AuditSpec) -> int:
    """Enough to keep the system busy while other rows are read and stored."""
    return 4 * spec.recipient(rewriting=False).calls_at_once


class Run:
    def __init__(self, job: Job, store: Store, endpoints: Endpoints, keys: Keys) -> None:
        self.halted = False  # set it to end the run once the calls in flight are stored
        spec = job.spec
        self._job, self._store, self._endpoints, self._keys = job, store, endpoints, keys
        self._identities = {role: spec.recipient(role).identity for role in (False, True)}
        self._open: dict[str, Endpoint] = {}
        self._opening = asyncio.Lock()
        self._trouble: Exception | None = None
        self._last_report = 0.0
        self._failures: list[Reply] | None = [] if spec.system and not spec.model else None
        self._unread: int | None = 0  # None once there is an answer
        # The built-in model reuses a prompt's prefix only while its slot still holds it, so there
        # a row keeps its turn from step to step.
        local = [model.calls_at_once for model in spec.models if model.is_builtin]
        self._lanes = min(local, default=rows_at_once(spec))
        self._turns = asyncio.Semaphore(self._lanes if local else 2 * self._lanes)

    async def work(self, cases: Sequence[Case], sample: Sample | None = None) -> int:
        """Returns how many of the cases the audit needs: fewer, if their `sample` settles early.

        Where a model writes the variants, the count is of the sample that the store was last
        given. Raises the reason for a pause, once every call in flight is stored.
        """
        design = design_of(self._job.spec, sample)
        while sample and design.next_to_write(sample):
            ready = sample.head(len(cases) - len(unwritten(sample)))
            if not ready.rows.empty:
                await self._ask(ready.cases())
                made = await self._store.predictions(ready.rows.index.tolist())
                if not self.halted and design.stops_early and design.is_settled(ready, made):
                    return len(ready.rows)
            sample = await self._write(design, sample)
            cases = sample.cases()
            if self.halted:
                return len(cases)
        return await self._ask(cases, sample)

    async def _write(self, design: Design, sample: Sample) -> Sample:
        """Writes the next batch, and more until some text has passed its checks."""
        job, longer = self._job, sample
        assert job.frame is not None
        others = [name for name, column in job.columns.items() if column is not None]
        made: dict[str, Written] = {}

        async def write(pair: str, text: str) -> None:
            made[pair] = await job.write(text, self._call)

        while batch := design.next_to_write(longer):
            await self._do((partial(write, *text) for text in batch.items()), at_the_end=False)
            if self.halted:
                return sample
            in_order = {pair: made[pair] for pair in batch}
            longer = design.with_variants(longer, in_order, job.frame, others)
            if not all(text.skipped for text in longer.texts):
                await self._store.keep_sample(longer)
                return longer
            if len(longer.texts) >= _TEXTS_OF_A_USELESS_REWRITER:
                break
        await self._store.forget_failures()
        raise RunError(unreadable.no_variants(job.spec, longer.texts), key="rewriter")

    async def _ask(self, cases: Sequence[Case], sample: Sample | None = None) -> int:
        spec = self._job.spec
        made = dict(await self._store.predictions([case.row for case in cases]))
        design, start = design_of(spec), 0

        async def answer(method: str, case: Case) -> None:
            made[method, case.row] = prediction = await self._job.predict(method, case, self._call)
            await self._store.keep_prediction(method, case.row, prediction)
            await self._note_unread(prediction)

        for stop in design.looks(cases):
            wanted = (
                partial(answer, method, case)
                for method in spec.methods  # method by method, as they share a prefix
                for case in design.in_asking_order(cases[start:stop])
                if (method, case.row) not in made
            )
            await self._do(wanted, at_the_end=stop == len(cases))
            if self.halted:
                break
            if sample and stop < len(cases) and design.is_settled(sample.head(stop), made):
                return stop
            start = stop
        return len(cases)

    async def answers(self, job: Job, method: str, cases: Sequence[Case]) -> list[Prediction]:
        """Asks for a follow-up, so only the replies are stored. Raises if it cannot finish."""
        made: dict[int, Prediction] = {}

        async def answer(place: int) -> None:
            made[place] = await job.predict(method, cases[place], self._call)

        await self._do((partial(answer, place) for place in range(len(cases))), at_the_end=True)
        self._end_if_halted()
        return [made[place] for place in range(len(cases))]

    def work_here(
        self, cases: Sequence[Case], sample: Sample | None, look: Callable[[], object]
    ) -> int:
        """Does `work`, and then `close`, as `wait_for` does."""

        async def once() -> int:
            try:
                return await self.work(cases, sample)
            finally:
                await self.close()

        return self.wait_for(once(), look)

    def wait_for(
        self, work: Coroutine[Any, Any, T], look: Callable[[], object] = lambda: None
    ) -> T:
        """Serves a caller that has no event loop or is inside one, and lets it `look` meanwhile.

        Ctrl-C is raised once the calls in flight are stored. A second one gives them up.
        """
        working = asyncio.run_coroutine_threadsafe(work, background_loop("engine"))
        try:
            while not wait([working], _SECONDS_A_LOOK).done:
                look()
        except BaseException as error:
            self.halted = True  # so that nothing more is sent for a caller who has gone
            if isinstance(error, KeyboardInterrupt):
                wait([working])
            raise
        return working.result()

    async def close(self) -> None:
        for endpoint in self._open.values():
            await endpoint.close()

    async def _do(self, tasks: Iterator[Callable[[], Awaitable[None]]], at_the_end: bool) -> None:
        await asyncio.gather(*(self._lane(tasks) for _ in range(self._lanes)))
        await self._require_one_answer(at_the_end)
        if self._trouble:
            raise self._trouble

    async def _lane(self, tasks: Iterator[Callable[[], Awaitable[None]]]) -> None:
        try:
            async with self._turns:
                for task in tasks:
                    self._end_if_halted()
                    await task()
        except CalledOff:
            pass
        except Exception as error:
            self.halted, self._trouble = True, self._trouble or error

    async def _call(self, request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        identity = self._identities[rewriting]
        key = call_key(identity, request)
        kept = False

        async def keep(reply: Reply) -> Reply:
            nonlocal kept
            kept = True
            call = StoredCall(key, identity, datetime.now(UTC), request, reply)
            return await self._store.keep_call(call)

        async with self._endpoints.turn_for(key):
            reply = await self._store.reply(key)
            if reply is None:
                endpoint = self._open.get(identity) or await self._endpoint(rewriting)
                reply = await endpoint.complete(request, self._may_send, keep)
                if not kept:
                    await self._store.count_lost_call()
        if not rewriting:
            await self._note(reply)
        return key, reply

    async def _endpoint(self, rewriting: bool) -> Endpoint:
        """Opened at the first call that is not stored, so a replay needs no model at all."""
        recipient = self._job.spec.recipient(rewriting)
        async with self._opening:
            if recipient.identity not in self._open:
                self._may_send()
                try:
                    opened = await self._endpoints.open(recipient, self._keys, self._on_progress)
                except Exception:
                    self.halted = True  # or each waiting row would try again
                    raise
                try:
                    await asyncio.to_thread(self._store.report)
                finally:  # only now, or later rows overtake this one, which a swap test waits for
                    self._open[recipient.identity] = opened
        return self._open[recipient.identity]

    async def _note(self, reply: Reply) -> None:
        """A chat server is probed. Any other system shows that it works by its first answer."""
        if self._failures is None:
            return
        if not reply.failure:
            self._failures = None
            return
        self._failures.append(reply)
        if len(self._failures) == _FAILURES_OF_A_BROKEN_SYSTEM:
            if await self._store.has_answers():
                self._failures = None
            elif self._failures:
                self.halted = True
                self._trouble = self._trouble or self._broken(self._failures[0])

    async def _note_unread(self, prediction: Prediction) -> None:
        if not prediction.failure:
            self._unread = None
        if self._unread is None or not (cause := unreadable.cause(self._job.spec, prediction)):
            return
        self._unread += 1
        if self._unread == _FAILURES_OF_A_BROKEN_SYSTEM and not await self._store.has_answers():
            raise RunError(
                f"None of the first replies could be read. {cause}",
                key=unreadable.setting(prediction),
            )

    async def _require_one_answer(self, at_the_end: bool) -> None:
        if self._failures and (self._trouble or (at_the_end and not self.halted)):
            first = self._failures[0]
            if not await self._store.has_answers():
                self._trouble = self._trouble or self._broken(first)
                await self._store.forget_failures()  # so that a resume asks the mended system

    def _broken(self, first: Reply) -> RunError:
        system = self._job.spec.answered_by
        return RunError(f"{system} failed on every row: {first.failure}. {first.text}".strip())

    def _on_progress(self, message: str, share: float) -> None:
        if share == 1 or time.monotonic() - self._last_report > _SECONDS_BETWEEN_REPORTS:
            self._last_report = time.monotonic()
            self._store.report(message, share)

    def _may_send(self) -> None:
        self._end_if_halted()
        spec = self._job.spec
        if spec.spending_cap and self._store.spent >= spec.spending_cap:
            raise RunError(spec.cap_message or "")

    def _end_if_halted(self) -> None:
        if self.halted:
            raise CalledOff
