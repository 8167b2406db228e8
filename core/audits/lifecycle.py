"""Store an audit and hand it to the worker. `StoredAudit` stops, resumes and extends it."""

import time
from dataclasses import replace
from functools import partial

from evenhand.core.audits import credentials, datasets
from evenhand.core.audits.estimate import walk_sample
from evenhand.core.audits.listing import current, with_worker_state
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.recheck import require_asked, require_unchanged
from evenhand.core.designs.base import Predictions
from evenhand.core.engine import worker_socket
from evenhand.core.engine.endpoints import Keys
from evenhand.core.engine.stored import job_of
from evenhand.core.errors import RunError
from evenhand.core.records import AuditRecord
from evenhand.core.spec import AuditSpec
from evenhand.db import audits, calls, predictions

_POLL_SECONDS = 0.2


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
        start(audit, audit.spec.but(spending_cap=spec.spending_cap), keys)
    return audit_id


def start(audit: AuditRecord, spec: AuditSpec, keys: Keys) -> None:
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


def recheck(audit_id: str, planned: Plan, keys: Keys) -> None:
    """Raises `SystemChanged` if the system answers this audit's rows otherwise than it did."""
    sample = audits.sample(audit_id)
    stored = predictions.answers(audit_id, sample.rows.index.tolist())
    require_unchanged(planned, sample, stored, partial(_answers_to, keys=keys))


def wait_for(audit_id: str) -> AuditRecord:
    while (audit := current(audit_id)).active:
        time.sleep(_POLL_SECONDS)
    return audit


def _answers_to(planned: Plan, keys: Keys) -> Predictions:
    """Runs a trial in the worker, which alone may have the system's key, and waits for it."""
    trial_id = submit(planned, keys, trial=True)
    require_asked(wait_for(trial_id))
    return predictions.answers(trial_id, planned.sample.rows.index.tolist())
