"""Which audits there are, and how each stands. This loads no library for data or models."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from evenhand.core.engine import worker_socket
from evenhand.core.records import AuditRecord
from evenhand.db import audits
from evenhand.db.home import team_url

_STARTING_GRACE = timedelta(seconds=60)


def current(audit_id: str) -> AuditRecord:
    return with_worker_state(audits.get(audit_id))


def every() -> list[AuditRecord]:
    return [with_worker_state(audit) for audit in audits.every()]


def by_scan(records: Iterable[AuditRecord]) -> dict[str, list[AuditRecord]]:
    """Group them, newest scan first. An imported second audit of an attribute stands alone."""
    members: dict[str, dict[str, AuditRecord]] = {}
    for record in sorted(records, key=lambda record: record.created):
        if (swap := record.spec.swap) and swap.scan:
            members.setdefault(swap.scan, {}).setdefault(swap.attribute, record)
    return {scan_id: list(tests.values()) for scan_id, tests in reversed(members.items())}


def with_worker_state(audit: AuditRecord) -> AuditRecord:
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
