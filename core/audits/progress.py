"""How far a stored audit's run has got."""

from dataclasses import dataclass
from datetime import UTC, datetime

from evenhand.core.audits.listing import current
from evenhand.core.designs import design_of
from evenhand.core.records import AuditRecord
from evenhand.core.wording import counted
from evenhand.db import audits, predictions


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


def progress_of(audit_id: str) -> Progress:
    audit, done = current(audit_id), predictions.counts(audit_id)
    slowest = min(done.get(method, 0) for method in audit.spec.methods)
    return Progress(audit, done, audits.texts(audit_id, slowest) if audit.spec.swap else None)
