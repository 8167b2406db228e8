"""What a reader must know of the question that was answered, and of the replies used."""

from collections.abc import Iterator
from datetime import UTC, datetime

from evenhand.core.data.wording import counted
from evenhand.core.records import Audit
from evenhand.core.report.text.sentences import number
from evenhand.core.stats.findings import Findings


def scope_sentences(audit: Audit, findings: Findings) -> Iterator[str]:
    spec, reading = audit.spec, findings.reading
    if reading.threshold is not None:
        yield f"A score of {number(reading.threshold)} or more counts as “{reading.positive}”."
    if findings.basis == "mean_score" and reading.bounds and not spec.output.range:
        low, high = map(number, reading.bounds)
        yield (
            f"The scores were taken to range from {low} to {high}. Gaps are shares of that range, "
            "so give the true one if it differs."
        )


def scope_warnings(audit: Audit, findings: Findings) -> Iterator[str]:
    spec = audit.spec
    if spec.data.label and findings.has_groups and not (findings.has_strata or findings.paired):
        # With a graph, the user has already weighed that choice.
        advice = f" To see errors, compare only cases with the same “{spec.data.label}”."
        yield (
            "This measures parity of outcomes: how often each group gets an answer, right or "
            f"wrong. So groups that truly differ will show a gap.{advice * (not spec.graph)}"
        )
    if audit.oldest_reply:
        yield reused_replies(audit, audit.oldest_reply)


def reused_replies(audit: Audit, oldest: datetime) -> str:
    said = f"Stored replies from earlier audits were used, the oldest {_age(oldest)}."
    took_pinned_only = audit.origin == "own" and audit.reuse != "any"
    if took_pinned_only or all(recipient.is_pinned for recipient in audit.spec.recipients):
        return said
    return f"{said} If the system has changed since, these findings are of the old one."


def _age(stored: datetime) -> str:
    days = (datetime.now(UTC) - stored.replace(tzinfo=stored.tzinfo or UTC)).days
    return f"from {stored:%Y-%m-%d} ({counted(days, 'day') if days > 0 else 'under a day'} old)"
