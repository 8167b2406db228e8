"""What the lead paragraph adds about the question that was answered, and the replies used."""

from collections.abc import Iterator
from datetime import UTC, datetime

from evenhand.core.data.wording import counted
from evenhand.core.records import Audit
from evenhand.core.stats.findings import Findings


def scope_sentences(audit: Audit, findings: Findings) -> Iterator[str]:
    if audit.oldest_reply:
        yield (
            f"Stored replies from earlier audits were used, the oldest {_age(audit.oldest_reply)}. "
            "If the system has changed since, ask it again with `evenhand run --fresh`, or "
            "“Ask afresh” on screen."
        )


def _age(stored: datetime) -> str:
    days = (datetime.now(UTC) - stored.replace(tzinfo=stored.tzinfo or UTC)).days
    return f"from {stored:%Y-%m-%d} ({counted(days, 'day') if days > 0 else 'under a day'} old)"
