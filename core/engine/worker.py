"""The worker process: takes chunks of rows from a DBOS queue and runs them."""

import asyncio
import logging
import os
import socket
import threading
import time
from collections import ChainMap, Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dbos import DBOS, SetEnqueueOptions

from evenhand.core.engine import worker_socket
from evenhand.core.engine.endpoints import Endpoints, Keys
from evenhand.core.engine.stored import StoredRun, unfinished_chunks
from evenhand.core.errors import EvenhandError, InputError, RunError
from evenhand.core.records import AuditRecord
from evenhand.db import audits, calls
from evenhand.db.engine import check_queue
from evenhand.db.home import home, queue_url, team_url

_QUEUE = "chunks"
# DBOS would otherwise derive this from the source, and an upgrade would strand unfinished work.
_WORKFLOW_VERSION = "1"
_IDLE_SECONDS = 20.0
_OUTAGE_SECONDS = 3600.0  # that an idle worker waits for a team's database, to record a pause
_log = logging.getLogger("evenhand")

Which = tuple[str, int]  # an audit and its run


class Worker:
    def __init__(
        self, server_keys: Keys, open_run: Callable[[AuditRecord, Endpoints, Keys], StoredRun]
    ) -> None:
        self._open_run = open_run
        self._server_keys = dict(server_keys)
        self._audit_keys: dict[str, dict[str, str]] = {}  # by audit
        self._endpoints = Endpoints(on_probed=calls.set_dialect)
        self._runs: dict[Which, StoredRun] = {}
        self._chunks_under_way: Counter[Which] = Counter()
        self._unrecorded: dict[Which, str] = {}  # pauses that the database has yet to take
        self._last_wanted = time.monotonic()
        self._exit_lock = threading.Lock()

    def serve(self, until_idle: bool, on_ready: Callable[[], None]) -> None:
        audits.every()  # migrate, or refuse a newer database, before taking any work
        check_queue()
        number, _held = worker_socket.claim_number()
        DBOS(
            config={
                "name": "evenhand",
                "system_database_url": queue_url(),
                "application_version": _WORKFLOW_VERSION,
                "executor_id": f"{socket.gethostname()}:{home()}:{number}",
                "log_level": "WARNING",
            }
        )

        @DBOS.step(name="work")
        async def work(audit_id: str, run: int, start: int, stop: int) -> None:
            await self._work(audit_id, run, range(start, stop))

        @DBOS.workflow(name="chunk")
        async def chunk(audit_id: str, run: int, start: int, stop: int) -> None:
            await work(audit_id, run, start, stop)

        DBOS.launch()
        # Two chunks at once, so that one's last calls overlap the next one's first. Each run is
        # a partition, so that none waits for a long audit or for what is left of a stopped run.
        queue = DBOS.register_queue(
            _QUEUE, partition_worker_concurrency=2, polling_interval_sec=0.2
        )

        def enqueue(audit: AuditRecord) -> None:
            with SetEnqueueOptions(queue_partition_key=f"{audit.id}/{audit.run}"):
                for positions in unfinished_chunks(audit):
                    queue.enqueue(chunk, audit.id, audit.run, positions.start, positions.stop)

        worker_socket.listen(number, partial(self._answer, enqueue=enqueue))
        on_ready()
        while True:
            time.sleep(1)
            self._record_pauses()
            if until_idle:
                self._leave_if_idle()

    def _answer(
        self, note: worker_socket.Note, enqueue: Callable[[AuditRecord], None]
    ) -> worker_socket.Note:
        with self._exit_lock:
            self._last_wanted = time.monotonic()
        which = audit_id, _ = note.get("audit", ""), note.get("run", 0)
        if "keys" in note:
            self._audit_keys.setdefault(audit_id, {}).update(note["keys"])
        if note.get("enqueue"):
            try:
                enqueue(audits.get(audit_id))
            except Exception as error:
                self._unrecorded[which] = _reason(error)
        return {"trouble": self._unrecorded.get(which), "pid": os.getpid()}

    async def _work(self, audit_id: str, number: int, positions: range) -> None:
        """A chunk is dropped only if its run has ended, or is about to be recorded as paused."""
        which = audit_id, number
        if which in self._unrecorded:
            return
        try:
            audit = await asyncio.to_thread(audits.get, audit_id)
        except InputError:
            return  # it was deleted
        except RunError as unreadable:
            self._unrecorded[which] = str(unreadable)
            return
        if audit.run != number or not audit.active:
            return
        self._chunks_under_way[which] += 1
        try:
            if which not in self._runs:
                keys = ChainMap(self._audit_keys.setdefault(audit_id, {}), self._server_keys)
                run = await asyncio.to_thread(self._open_run, audit, self._endpoints, keys)
                self._runs.setdefault(which, run)
            await self._runs[which].work(positions)
        except Exception as error:
            try:
                await asyncio.to_thread(audits.report, audit, "paused", _reason(error))
            except RunError as unwritable:
                self._unrecorded[which] = str(unwritable)
        finally:
            self._chunks_under_way[which] -= 1
            self._last_wanted = time.monotonic()
            with suppress(RunError):  # they are closed after a later chunk
                await self._close_ended_runs()

    def _record_pauses(self) -> None:
        """Other machines cannot ask this worker, and would wait for ever for what it dropped."""
        for (audit_id, number), reason in self._unrecorded.copy().items():
            with suppress(RunError):
                with suppress(InputError):  # it was deleted
                    audits.report(replace(audits.get(audit_id), run=number), "paused", reason)
                del self._unrecorded[audit_id, number]

    async def _close_ended_runs(self) -> None:
        """A run is kept between its chunks, so that its server is probed only once."""
        for which, run in list(self._runs.items()):
            if self._chunks_under_way[which]:
                continue
            ended = run.halted or not await asyncio.to_thread(audits.is_current, run.audit)
            if ended and not self._chunks_under_way[which] and which in self._runs:
                await self._runs.pop(which).close()

    def _leave_if_idle(self) -> None:
        with self._exit_lock:
            patience = _OUTAGE_SECONDS if self._unrecorded and team_url() else _IDLE_SECONDS
            quiet = time.monotonic() - self._last_wanted > patience
            if quiet and not self._chunks_under_way.total():
                os._exit(0)  # with the lock held, so that no one is told that work was accepted


def _reason(error: Exception) -> str:
    if isinstance(error, EvenhandError | OSError):
        return str(error)
    _log.error("Unexpected error", exc_info=error)
    return f"Unexpected error ({type(error).__name__}). The worker's log has the details."
