"""Submit, stop, resume and extend audits, and say how far they are. The worker does the work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from evenhand.core.audits import credentials, datasets
from evenhand.core.audits.estimate import WALKED_ROWS, walk
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.data.wording import counted
from evenhand.core.designs import design_of
from evenhand.core.engine import worker_socket
from evenhand.core.engine.endpoints import Keys
from evenhand.core.engine.stored import job_of
from evenhand.core.errors import InputError, RunError
from evenhand.core.methods.registry import corrections_of
from evenhand.core.records import Audit
from evenhand.core.spec import (
    DEFAULT_PRECISION,
    FIRST_PRECISION,
    PRECISIONS,
    AuditSpec,
    ModelSpec,
    Precision,
)
from evenhand.db import audits, calls, predictions
from evenhand.db.home import team_url

_STARTING_GRACE = timedelta(seconds=60)


@dataclass(frozen=True)
class Progress:
    audit: Audit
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
        return f"{done:,} of {'at most ' * self.may_end_early}{counted(most, 'text')}"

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


def usual_precision(dataset_id: str, model: ModelSpec) -> Precision:
    """A data set stays on the earliest weights whose replies are stored for it."""
    for precision in reversed(PRECISIONS):
        if calls.exist(dataset_id, [model.but(precision=precision).identity]):
            return precision
    return DEFAULT_PRECISION


def on_stored_weights(planned: Plan) -> Plan:
    """With the usual precision for each model whose precision the user left open."""
    models = {role: getattr(planned.spec, role) for role in planned.open_precisions}
    settled = {
        role: model.but(precision=usual_precision(planned.dataset.id, model))
        for role, model in models.items()
    }
    return replace(planned, spec=planned.spec.but(**settled)) if settled else planned


def submit(
    planned: Plan,
    keys: Keys | None = None,
    *,
    again: bool = False,
    fresh: bool = False,
    trial: str = "",
    in_scan: bool = False,
    wary: bool = False,
) -> str:
    """Store and start an audit. An identical one is resumed or reused, unless wanted `again`.

    A `fresh` one reuses no stored reply. `trial` names what sets a trial apart from the audit
    whose spec it shares. A `wary` run pauses if none of its first replies can be read. Only the
    dashboard asks for that, since scripts count on such a run to finish.
    """
    if (swap := planned.spec.swap) and not in_scan:  # a copy of a scan's audit stands alone
        planned = replace(planned, spec=planned.spec.but(swap=swap.but(scan="", passed_over={})))
    spec = planned.spec
    own_code = credentials.own_code(spec) if planned.may_import else {}
    keys = credentials.for_worker(spec, {**own_code, **(keys or {})})
    datasets.add(planned.dataset, planned.table)
    new = planned.new_audit(trial=bool(trial), fresh=fresh)
    fingerprint = planned.fingerprint + trial + ("fresh" if fresh else "")
    sample = planned.sample
    if not spec.is_live:  # no worker reads these texts, and the data set has them
        sample = replace(sample, rows=sample.rows.assign(text=""))
    audit_id = audits.add(new, sample, planned.strata, fingerprint, again or fresh)
    audit = current(audit_id)
    if audit.status != "finished" and (audit_id == new.id or not audit.active):
        _start(audit, audit.spec.but(spending_cap=spec.spending_cap), keys, wary=wary)
    return audit_id


def afresh(audit_id: str, keys: Keys | None = None) -> str:
    """A new audit like this one, which asks for every reply anew."""
    audit = audits.get(audit_id)
    return submit(_replanned(audit, audit.spec), keys, fresh=True, wary=True)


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
    spec = audit.spec
    if not spec.is_live:
        raise InputError("An audit of existing predictions has no rows or methods to add.")
    spec = spec.but(methods=list(dict.fromkeys((*spec.methods, *methods))))
    if rows:
        spec = spec.going_on_to(rows)
    larger = _replanned(audit, spec)
    so_far = audits.sample(audit_id).rows
    if not so_far.index.isin(larger.sample.rows.index).all():
        had = so_far["pair"].nunique() if spec.swap else audit.rows
        what = "texts" if spec.swap else "rows"
        raise InputError(
            f"This audit already has {had:,} {what}. {what.title()} can only be added."
        )
    return larger


def extend(audit_id: str, larger: Plan, keys: Keys | None = None) -> None:
    keys = credentials.for_worker(larger.spec, keys)
    audits.extend(audit_id, larger.spec, larger.sample, larger.strata, larger.fingerprint)
    _start(audits.get(audit_id), larger.spec, keys)


def current(audit_id: str) -> Audit:
    return _with_worker_state(audits.get(audit_id))


def every() -> list[Audit]:
    return [_with_worker_state(audit) for audit in audits.every()]


def progress(audit_id: str) -> Progress:
    audit, done = current(audit_id), predictions.counts(audit_id)
    slowest = min(done.get(method, 0) for method in audit.spec.methods)
    return Progress(audit, done, audits.texts(audit_id, slowest) if audit.spec.swap else None)


def delete(audit_id: str) -> None:
    """Its model calls stay with the data set, for other audits to reuse."""
    audits.delete(audits.get(audit_id))


def _replanned(audit: Audit, spec: AuditSpec) -> Plan:
    begun_on = spec.at_precision(FIRST_PRECISION)
    planned = plan(begun_on, datasets.get(audit.dataset), datasets.table(audit.dataset))
    if audit.spec.primary is None and len(corrections_of(audit.spec)) > 1:
        # It began without a primary correction, and its results have been seen since.
        return replace(planned, spec=planned.spec.but(primary=None))
    return planned


def _start(audit: Audit, spec: AuditSpec, keys: Keys, *, wary: bool = False) -> None:
    audit = replace(audit, spec=spec)
    some = audits.cases(audit.id, range(0, audit.rows, -(-audit.rows // WALKED_ROWS)))
    # Before a worker is started, so that it skips the chunks that it recovers from the last run.
    audits.begin_run(audit.id, walk(audit, job_of(audit), some).calls, spec)
    try:
        worker_socket.ensure_one()
        which = {"audit": audit.id, "run": audits.get(audit.id).run}
        worker_socket.tell({**which, "keys": dict(keys), "wary": wary})
        if not worker_socket.tell({**which, "enqueue": True}, every=False):
            raise RunError("The worker stopped before it took the audit.")
    except RunError as error:
        audits.report(audits.get(audit.id), "paused", str(error))


def _with_worker_state(audit: Audit) -> Audit:
    """The database cannot tell that a worker died, or that it could no longer write."""
    if not audit.active:
        return audit
    answers = worker_socket.tell({"audit": audit.id, "run": audit.run})
    trouble = next((answer["trouble"] for answer in answers if answer["trouble"]), None)
    just_queued = audit.status == "queued" and (
        datetime.now(UTC) - (audit.started or audit.created) < _STARTING_GRACE
    )
    if not (answers or just_queued or team_url()):
        trouble = "The worker stopped before the run was done. Every answer so far is kept."
    return replace(audit, status="paused", message=trouble) if trouble else audit
