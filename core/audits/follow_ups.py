"""Start and watch a stored audit's follow-ups, and run them in the worker.

Each has a run: an unlisted audit without rows, which holds how it stands and what it spent.
"""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from evenhand.core.audits import credentials, lifecycle, listing
from evenhand.core.audits.estimate import NOTHING, Estimate, walk_cases
from evenhand.core.audits.procedures import carry_out
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.endpoints import Endpoints, Keys
from evenhand.core.engine.job import Job
from evenhand.core.engine.run import CalledOff
from evenhand.core.engine.stored import StoredRun
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import AuditRecord, Case, FollowUp, Prediction
from evenhand.db import audits, follow_ups

_SECONDS_A_LOOK = 0.2


@dataclass(frozen=True)
class StoredFollowUp:
    audit: StoredAudit
    name: str

    @property
    def last_run(self) -> AuditRecord | None:
        """Say how its last run stands, if it has had one here."""
        return listing.current(self._run_id) if audits.exists(self._run_id) else None

    @property
    def settings(self) -> dict[str, Any]:
        """Return those that it was last started with."""
        follow_up = self.audit.follow_ups().get(self.name)
        return follow_up.settings if follow_up else {}

    def estimate(
        self, cases: Sequence[Case], method: str = BASELINE, job: Job | None = None
    ) -> Estimate:
        """Say what asking about these cases would take, beyond the replies that are stored."""
        if not cases:
            return NOTHING
        job = job or self.audit.job()
        job = replace(job, spec=job.spec.but(methods=[method]))
        return walk_cases(self.audit.record, job, cases)

    def start(
        self,
        settings: Mapping[str, Any],
        keys: Keys | None = None,
        spending_cap: float | None = None,
    ) -> None:
        """Hand it to the worker. Raises `SystemChanged` if the system does not answer as it did.

        Starting it again resumes it. Columns of past answers need no call, so it ends at once.
        """
        audit, last = self.audit, self.last_run
        audit.record.require_finished()
        spec = audit.record.spec
        if not spec.is_live:
            follow_ups.save(audit.id, carry_out(audit, self.name, settings))
            return
        spec = spec.but(spending_cap=spending_cap or (last or audit.record).spec.spending_cap)
        keys = credentials.for_worker(spec, keys)
        lifecycle.recheck(audit.id, audit.extension(None), keys)
        self.stop()
        earlier = audit.follow_ups().get(self.name) or FollowUp(self.name, {})
        follow_ups.save(audit.id, replace(earlier, settings=dict(settings)))
        audits.add_follow_up_run(self._new_run())
        audits.begin_run(self._run_id, 0, spec)
        lifecycle.hand_to_worker(self._run_id, keys)

    def stop(self) -> None:
        if run := self.last_run:
            StoredAudit(run).stop()

    def wait(self, say: Callable[[str], object] = lambda _: None) -> AuditRecord | None:
        """Return its run once that has ended, and `say` what it does till then. Ctrl-C stops it."""
        said = ""
        try:
            while (run := self.last_run) and run.active:
                if run.message and run.message != said:
                    say(said := run.message)
                time.sleep(_SECONDS_A_LOOK)
        except KeyboardInterrupt:
            self.stop()
            raise
        return run

    @property
    def _run_id(self) -> str:
        return f"{self.audit.id}.{self.name}"

    def _new_run(self) -> AuditRecord:
        parent = self.audit.record
        run = replace(parent, id=self._run_id, parent=parent.id, trial=True, status="stopped")
        return replace(run, created=datetime.now(UTC), calls_sent=0, cost=0.0)


class FollowUpRun(StoredRun):
    async def _answer(self, positions: range) -> None:
        loop = asyncio.get_running_loop()

        def send(job: Job, method: str, cases: Sequence[Case]) -> list[Prediction]:
            asking = self._run.answers(job, method, cases)
            return asyncio.run_coroutine_threadsafe(asking, loop).result()

        def work() -> None:
            audit = StoredAudit(audits.get(self.audit.payer))
            name = self.audit.id.removeprefix(f"{audit.id}.")
            say = partial(audits.report, self.audit, "running")
            done = carry_out(audit, name, audit.follow_ups()[name].settings, send, say)
            if audits.is_current(self.audit):
                follow_ups.save(audit.id, done)
                audits.report(self.audit, "finished")

        # A thread of its own, since it waits on stores that need the loop's threads.
        with ThreadPoolExecutor(1) as thread, suppress(CalledOff):
            await loop.run_in_executor(thread, work)


def open_run(audit: AuditRecord, endpoints: Endpoints, keys: Keys) -> StoredRun:
    return (FollowUpRun if audit.parent else StoredRun)(audit, endpoints, keys)
