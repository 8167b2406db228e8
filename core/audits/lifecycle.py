"""Submit, stop, resume and extend audits, and say how far they are. The worker does the work."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from evenhand.core.audits import credentials, datasets
from evenhand.core.audits.estimate import walk_sample
from evenhand.core.audits.listing import current, with_worker_state
from evenhand.core.audits.planning import Plan, plan_more
from evenhand.core.audits.recheck import require_asked, require_unchanged
from evenhand.core.data.wording import counted
from evenhand.core.designs import design_of
from evenhand.core.designs.base import Predictions
from evenhand.core.engine import worker_socket
from evenhand.core.engine.endpoints import Keys
from evenhand.core.engine.stored import job_of
from evenhand.core.errors import InputError, RunError
from evenhand.core.records import AuditRecord
from evenhand.core.spec import AuditSpec
from evenhand.db import audits, calls, predictions

_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Progress:
    audit: AuditRecord
    done: dict[str, int]  # rows by method
    texts: tuple[int, int] | None = None  # of a swap test: those answered, and all that it may ask

    @property
    def may_end_early(self) -> bool:
        """If so, its share is a least and its time left a most."""
        return design_of(self.audit.spec).stops_early and self.audit.status != "finished"

    @property
    def texts_so_far(self) -> str:
        if self.texts is None:
            return ""
        done, most = self.texts
        if self.audit.status == "finished":
            return counted(most, "text")
        limit = "at most " if self.may_end_early else ""
        return f"{done:,} of {limit}{counted(most, 'text')}"

    @property
    def share(self) -> float:
        """By calls while there are some, since rows finish in bursts."""
        audit = self.audit
        if audit.status == "finished":
            return 1.0
        by_rows = sum(self.done.values()) / (audit.rows * len(audit.spec.methods))
        by_calls = audit.calls_sent / max(1, audit.sent_before + audit.calls_planned)
        return min(0.99, by_calls if audit.calls_planned else by_rows)

    @property
    def stage_share(self) -> float:
        """Of the model's download or conversion while that lasts, and then of the run."""
        return self.share if self.audit.preparing is None else self.audit.preparing

    @property
    def seconds_left(self) -> float | None:
        audit = self.audit
        sent = audit.calls_sent - audit.sent_before
        if audit.status != "running" or not audit.started or not 3 <= sent < audit.calls_planned:
            return None
        return (datetime.now(UTC) - audit.started).total_seconds() * (
            audit.calls_planned / sent - 1
        )


def submit(
    planned: Plan,
    keys: Keys | None = None,
    *,
    again: bool = False,
    trial: bool = False,
    tried: str | None = None,
    in_scan: bool = False,
) -> str:
    """Stores and starts an audit, or resumes an unfinished one of the same settings.

    A finished one stands in where a new one would only replay it, unless it is wanted `again`.
    The audit takes over the replies of the trial that was just `tried` for it.
    """
    if (swap := planned.spec.swap) and not in_scan:  # a copy of a scan's audit stands alone
        planned = replace(planned, spec=planned.spec.but(swap=swap.but(scan="", passed_over={})))
    planned = planned.pinned(keys)
    spec = planned.spec
    own_code = credentials.own_code(spec) if planned.may_import else {}
    keys = credentials.for_worker(spec, {**own_code, **(keys or {})})
    datasets.add(planned.dataset, planned.table)
    new = planned.new_audit(trial=trial)

    def is_twin(audit: AuditRecord) -> bool:
        if trial or not planned.is_plan_of(audit):
            return False
        if audit.status == "finished":
            return in_scan or (planned.replays and not again and not audit.chosen_output)
        return in_scan or planned.resumes(audit) or with_worker_state(audit).active

    sample = planned.sample
    if not spec.is_live:  # no worker reads these texts, and the data set has them
        sample = replace(sample, rows=sample.rows.assign(text=""))
    audit_id = audits.add(new, sample, planned.strata, is_twin)
    if tried and audit_id == new.id:
        calls.hand_over(tried, audit_id)
    audit = current(audit_id)
    if audit.status != "finished" and (audit_id == new.id or not audit.active):
        _start(audit, audit.spec.but(spending_cap=spec.spending_cap), keys)
    return audit_id


def afresh(audit_id: str, keys: Keys | None = None) -> str:
    """A new audit like this one, which asks for every reply anew."""
    return submit(replace(extension(audit_id, None, ()), reuse="none", extends=None), keys)


def resume(
    audit_id: str,
    keys: Keys | None = None,
    *,
    retry_failed: bool = False,
    spending_cap: float | None = None,
) -> None:
    """Also for an audit that looks active: another machine may have died with some of its rows."""
    audit = audits.get(audit_id)
    spec = audit.spec.but(spending_cap=spending_cap or audit.spec.spending_cap)
    if audit.status == "finished" and not (retry_failed and spec.is_live):
        return
    keys = credentials.for_worker(spec, keys)
    if retry_failed:
        predictions.forget_failures(audit)
    _start(audit, spec, keys)


def stop(audit_id: str) -> None:
    """Calls in flight are still stored."""
    audits.report(audits.get(audit_id), "stopped")


def extension(audit_id: str, rows: int | str | None, methods: Sequence[str]) -> Plan:
    """The plan of this audit with more rows or methods."""
    audit = audits.get(audit_id)
    if not audit.spec.is_live:
        raise InputError("An audit of existing predictions has no rows or methods to add.")
    data = datasets.get(audit.dataset), datasets.table(audit.dataset)
    larger = plan_more(audit.spec, audits.sample(audit_id), *data, rows, methods)
    return replace(larger, extends=audit)


def extend(audit_id: str, larger: Plan, keys: Keys | None = None) -> None:
    """Raises `SystemChanged`, and adds nothing, if the system answers otherwise than it did."""
    keys = credentials.for_worker(larger.spec, keys)
    recheck(audit_id, larger, keys)
    audits.extend(audit_id, larger.spec, larger.sample, larger.strata)
    _start(audits.get(audit_id), larger.spec, keys)


def recheck(audit_id: str, planned: Plan, keys: Keys) -> None:
    """Raises `SystemChanged` if the system answers this audit's rows otherwise than it did."""
    sample = audits.sample(audit_id)
    stored = predictions.answers(audit_id, sample.rows.index.tolist())
    require_unchanged(planned, sample, stored, partial(_answers_to, keys=keys))


def wait_for(audit_id: str) -> AuditRecord:
    while (audit := current(audit_id)).active:
        time.sleep(_POLL_SECONDS)
    return audit


def progress(audit_id: str) -> Progress:
    audit, done = current(audit_id), predictions.counts(audit_id)
    slowest = min(done.get(method, 0) for method in audit.spec.methods)
    return Progress(audit, done, audits.texts(audit_id, slowest) if audit.spec.swap else None)


def delete(audit_id: str) -> None:
    """Its model calls stay with the data set, for other audits to reuse."""
    audits.delete(audits.get(audit_id))


def _answers_to(planned: Plan, keys: Keys) -> Predictions:
    """Runs a trial in the worker, which alone may have the system's key, and waits for it."""
    trial_id = submit(planned, keys, trial=True)
    require_asked(wait_for(trial_id))
    return predictions.answers(trial_id, planned.sample.rows.index.tolist())


def _start(audit: AuditRecord, spec: AuditSpec, keys: Keys) -> None:
    audit = replace(audit, spec=spec)
    if not predictions.has_answers(audit.id):  # so that a resume asks the mended system
        predictions.forget_failures(audit)
    expected = walk_sample(audit, job_of(audit), audits.sample(audit.id))
    # Before a worker is started, so that it skips the chunks that it recovers from the last run.
    audits.begin_run(audit.id, expected.calls, spec)
    hand_to_worker(audit.id, keys)


def hand_to_worker(audit_id: str, keys: Keys) -> None:
    try:
        worker_socket.ensure_one()
        which = {"audit": audit_id, "run": audits.get(audit_id).run}
        worker_socket.tell({**which, "keys": dict(keys)})
        if not worker_socket.tell({**which, "enqueue": True}, every=False):
            raise RunError("The worker stopped before it took the audit.")
    except RunError as error:
        audits.report(audits.get(audit_id), "paused", str(error))
