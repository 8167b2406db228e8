"""The engine with the database for its store, working through an audit chunk by chunk."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import pairwise
from weakref import WeakValueDictionary

from evenhand.core.designs import design_of
from evenhand.core.designs.base import Predictions
from evenhand.core.engine.endpoints import Endpoints, Keys
from evenhand.core.engine.job import Job, columns_read
from evenhand.core.engine.run import Run, rows_at_once
from evenhand.core.errors import RunError
from evenhand.core.records import AuditRecord, Prediction, Reply, Sample, StoredCall
from evenhand.core.systems.batching import Batcher, Item, Result
from evenhand.db import audits, calls, datasets, predictions

_WATCH_SECONDS = 0.5
_FEWEST_ROWS_A_CHUNK = 200  # each chunk costs the queue several writes


def chunks(audit: AuditRecord) -> list[range]:
    """Even slices of the sample. A swap test or a follow-up is one, as its order matters."""
    size = max(rows_at_once(audit.spec), min(_FEWEST_ROWS_A_CHUNK, audit.rows // 20))
    count = 1 if audit.parent or design_of(audit.spec).asks_in_order else -(-audit.rows // size)
    edges = [audit.rows * number // count for number in range(count + 1)]
    return [range(start, stop) for start, stop in pairwise(edges)]


def unfinished_chunks(audit: AuditRecord) -> list[range]:
    """At least one, since it is a chunk that finds the audit finished."""
    every, done = chunks(audit), predictions.positions_done(audit)
    return [positions for positions in every if not done.issuperset(positions)] or every[-1:]


def job_of(audit: AuditRecord) -> Job:
    strata, demonstrations = audits.setting(audit.payer)
    system = audit.spec.system
    if not ((system and system.columns) or audit.spec.model_writes_variants):
        return Job(audit.spec, strata, demonstrations)
    frame = datasets.table(audit.dataset).frame
    edited = audits.sample(audit.payer).cells if audit.spec.swap else {}
    return Job(audit.spec, strata, demonstrations, columns_read(audit.spec, frame), edited, frame)


class StoredRun:
    """One submission of one audit, in one worker."""

    def __init__(self, audit: AuditRecord, endpoints: Endpoints, keys: Keys) -> None:
        self.audit = audit
        self._store = SqlStore(audit)
        self._run = Run(job_of(audit), self._store, endpoints, keys)

    @property
    def halted(self) -> bool:
        return self._run.halted

    async def work(self, positions: range) -> None:
        """Raises the reason for a pause, once every call in flight is stored."""
        if not await asyncio.to_thread(audits.report, self.audit, "running"):
            return
        watcher = asyncio.create_task(self._watch())
        try:
            await self._answer(positions)
        finally:
            watcher.cancel()

    async def _answer(self, positions: range) -> None:
        audit = self.audit
        cases = await asyncio.to_thread(audits.cases, audit.id, positions)
        sample = await asyncio.to_thread(audits.sample, audit.id) if audit.spec.swap else None
        needed = await self._run.work(cases, sample)
        if needed < (self._store.rows if sample else len(cases)):
            await asyncio.to_thread(audits.settle, audit, needed)
            return
        stored = await asyncio.to_thread(predictions.counts, audit.id)
        if all(stored.get(method, 0) >= self._store.rows for method in audit.spec.methods):
            await asyncio.to_thread(audits.report, audit, "finished")

    async def close(self) -> None:
        await self._run.close()

    async def _watch(self) -> None:
        """Notices that the run was stopped, paused, deleted or submitted anew."""
        while not self.halted:
            await asyncio.sleep(_WATCH_SECONDS)
            with suppress(RunError):  # the run may outlast a short outage, and so must its watch
                if not await asyncio.to_thread(audits.is_current, self.audit):
                    self._run.halted = True


class _Spending:
    dollars = 0.0


# By scan. Otherwise an audit that waited its turn would not know that the others reached the cap.
_SPENDING = WeakValueDictionary[str, _Spending]()


class SqlStore:
    """Rows that are ready at the same moment share a transaction."""

    def __init__(self, audit: AuditRecord) -> None:
        self._audit = audit
        self.rows = audit.rows  # fewer, once texts whose variants failed their checks are left out
        scan = audit.spec.scan_id
        self._spending = _SPENDING.setdefault(scan, _Spending()) if scan else _Spending()
        self._spending.dollars = audits.spent(audit)
        self._failed_calls: set[str] = set()  # a follow-up has no predictions to find them by
        self._replies = _together(partial(calls.reuse, audit))
        self._calls = _together(self._store_calls)
        self._predictions = _together(self._store_predictions)

    @property
    def spent(self) -> float:
        return self._spending.dollars

    async def reply(self, key: str) -> Reply | None:
        return await self._replies(key)

    async def keep_call(self, call: StoredCall) -> Reply:
        if call.reply.failure:
            self._failed_calls.add(call.key)
        return await self._calls(call)

    async def count_lost_call(self) -> None:
        await asyncio.to_thread(calls.count_lost, self._audit)

    async def predictions(self, rows: Collection[int]) -> Predictions:
        return await asyncio.to_thread(predictions.answers, self._audit.id, rows)

    async def keep_prediction(self, method: str, row: int, prediction: Prediction) -> None:
        await self._predictions((method, row, prediction))

    async def keep_sample(self, sample: Sample) -> None:
        await asyncio.to_thread(audits.replace_sample, self._audit, sample)
        self.rows = len(sample.rows)

    async def has_answers(self) -> bool:
        return await asyncio.to_thread(predictions.has_answers, self._audit.id)

    async def forget_failures(self) -> None:
        await asyncio.to_thread(predictions.forget_failures, self._audit, self._failed_calls)

    def report(self, message: str = "", share: float | None = None) -> None:
        audits.report(self._audit, "running", message, share)

    def _store_calls(self, made: list[StoredCall]) -> list[Reply]:
        standing = calls.store(self._audit, made)
        if self._audit.spec.spending_cap:
            self._spending.dollars = audits.spent(self._audit)
        return standing

    def _store_predictions(self, made: list[tuple[str, int, Prediction]]) -> list[None]:
        predictions.add(self._audit.id, made)
        return [None] * len(made)


def _together(work: Callable[[list[Item]], list[Result]]) -> Batcher[Item, Result]:
    return Batcher(lambda items: asyncio.to_thread(work, items))
