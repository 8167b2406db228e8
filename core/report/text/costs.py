"""Time and money in print."""

from collections.abc import Sequence

from evenhand.core.report.results import Results


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def charge(amount: float | None) -> str:
    """Word a cost to stand by itself, as on a button."""
    if amount is None:
        return "cost unknown"
    return dollars(amount) if amount else "no charge"


def calls_taken(audits: Sequence[Results]) -> str:
    """Returns how many calls were sent. Without stored replies, only repeats were spared."""
    sent = sum(results.audit.calls_sent for results in audits)
    spared = sum(results.calls_cached for results in audits)
    if any(results.audit.oldest_reply for results in audits):
        return f"{sent:,} sent, {spared:,} reused"
    return f"{sent:,} sent, {spared:,} spared as repeats" if spared else f"{sent:,} sent"
