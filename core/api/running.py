"""Run a plan in this process, with a progress bar, and keep what Ctrl-C interrupts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand.core.audits import credentials
from evenhand.core.audits.handle import MemoryAudit
from evenhand.core.audits.planning import Plan, plan_more
from evenhand.core.audits.procedures import carry_out
from evenhand.core.audits.progress_bar import progress_bar
from evenhand.core.audits.recheck import require_asked, require_unchanged
from evenhand.core.designs.base import Predictions
from evenhand.core.engine.endpoints import Endpoints, Keys
from evenhand.core.engine.job import Job
from evenhand.core.engine.run import Run
from evenhand.core.engine.store import MemoryStore
from evenhand.core.errors import EvenhandError, InputError
from evenhand.core.records import (
    AuditRecord,
    Case,
    Dialect,
    Prediction,
    Status,
    StoredCall,
    WholeAudit,
)
from evenhand.core.systems.function import Caller, Function, import_function


@dataclass
class Runner:
    """Serves one system. The audits of a scan share its model, its calls and its spending."""

    function: Function | None = None
    keys: Keys = field(default_factory=dict, repr=False)
    progress: bool | None = None
    system: Any = field(default=None, repr=False)  # as the caller gave it, if `function` wraps it
    dialects: dict[str, Dialect] = field(default_factory=dict)
    spent: float = 0.0
    cause: BaseException | None = None  # of the last pause
    _scan_calls: dict[str, StoredCall] = field(default_factory=dict, repr=False)
    _endpoints: Endpoints | None = None
    _caller: Caller | None = None

    def run(self, planned: Plan, earlier: WholeAudit | None = None) -> WholeAudit:
        """Never raises once calls are sent: the audit's status and message say how it ended."""
        planned = planned if earlier else planned.pinned()
        audit, sample = planned.new_audit(), planned.sample
        if earlier:
            audit = replace(audit, oldest_reply=earlier.audit.oldest_reply)
        store = MemoryStore(self.spent, earlier, self._offered(audit))
        if store.made and all(made.failure for made in store.made.values()):
            store.made, store.calls = {}, {}  # so that a resume asks the mended system
        if planned.spec.is_live:
            status, message, needed = self._work(planned, store)
            sample = store.sample or sample
            if needed < len(sample.rows):
                sample = replace(sample, rows=sample.rows.head(needed), settled=True)
            cost = store.spent - self.spent + (earlier.audit.cost if earlier else 0.0)
            self.spent = store.spent
            audit = replace(audit, status=status, message=message, rows=len(sample.rows))
            audit = replace(audit, calls_sent=store.sent, cost=cost)
        made, calls = store.made.copy(), tuple(store.calls.copy().values())
        if audit.reuse == "any":
            older = (call.created for call in calls if call.created < audit.created)
            audit = replace(audit, oldest_reply=min(older, default=None))
        elif audit.reuse == "pinned" and planned.spec.scan_id:
            self._scan_calls |= {call.key: call for call in calls if not call.reply.failure}
        data = planned.dataset, planned.table, sample, planned.strata
        return WholeAudit(audit, *data, made, calls, (), (), earlier.follow_ups if earlier else ())

    def follow_up(
        self, audit: MemoryAudit, name: str, settings: Mapping[str, Any], spending_cap: float | None
    ) -> None:
        """Adds its outcome to the audit. Whatever ends it, the audit keeps the replies."""
        whole = audit.whole
        spec = whole.audit.spec.but(spending_cap=spending_cap or whole.audit.spec.spending_cap)
        if not spec.is_live:
            audit.keep(carry_out(audit, name, settings))
            return
        planned = plan_more(spec, whole.sample, whole.dataset, whole.table, None)
        require_unchanged(planned, whole.sample, whole.predictions, self.answers_to)
        store = MemoryStore(self.spent, replace(whole, predictions={}), self._offered(whole.audit))
        run, bar = self._run_of(planned, store), progress_bar(self.progress, unit=" calls")

        def show() -> None:
            bar.update(store.sent - whole.audit.calls_sent - bar.n)

        def send(job: Job, method: str, cases: Sequence[Case]) -> list[Prediction]:
            return run.wait_for(run.answers(job, method, cases), show)

        try:
            audit.keep(carry_out(audit, name, settings, send, bar.set_description_str))
        finally:
            bar.close()
            run.wait_for(run.close())
            calls = {call.key: call for call in whole.calls} | store.calls
            audit.whole = replace(audit.whole, calls=tuple(calls.values()))
            self.spent = store.spent

    def answers_to(self, planned: Plan) -> Predictions:
        ended = self.run(planned)
        require_asked(ended.audit)
        return ended.predictions

    def _offered(self, audit: AuditRecord) -> Callable[[str], StoredCall | None]:
        if audit.reuse == "any":
            from evenhand.db import calls  # only then does Python open the database

            return lambda key: next(iter(calls.stored(audit, [key])), None)
        return self._scan_calls.get if audit.reuse == "pinned" else lambda _: None

    def _work(self, planned: Plan, store: MemoryStore) -> tuple[Status, str, int]:
        run, cases = self._run_of(planned, store), planned.sample.cases()
        bar = progress_bar(
            self.progress,
            desc=planned.spec.z_name if planned.spec.swap else None,
            total=len(cases) * len(planned.spec.methods),
            unit=" answers",
        )

        def show() -> None:
            message, share = store.waiting_for
            bar.set_postfix_str(f"{message} {share:.0%}" if share else message, refresh=False)
            bar.update(len(store.made) - bar.n)
            bar.refresh()

        try:
            with bar:
                return "finished", "", run.work_here(cases, planned.sample, show)
        except KeyboardInterrupt:
            return "stopped", "", len(cases)
        except EvenhandError as error:
            self.cause = self._caller.last_error if self._caller else None
            return "paused", str(error), len(cases)

    def _run_of(self, planned: Plan, store: MemoryStore) -> Run:
        system, keys = planned.spec.system, credentials.secrets_of(planned.spec, self.keys)
        if self._endpoints is None:
            if system and system.python:
                self.function = import_function(system.python, system.folder)
            if system and system.is_function:
                if self.function is None:
                    raise InputError(credentials.missing_function(planned.spec) or "")
                self._caller = Caller(self.function, system)
            self._endpoints = Endpoints(self._caller, self.dialects.__setitem__)
        return Run(planned.job(), store, self._endpoints, keys)


def unasked(planned: Plan) -> WholeAudit:
    """Return the audit of a plan that is stopped before its first call."""
    audit = replace(planned.new_audit(), status="stopped")
    return WholeAudit(
        audit, planned.dataset, planned.table, planned.sample, planned.strata, {}, (), (), ()
    )
