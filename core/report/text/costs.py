"""Time and money in print."""


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def calls_taken(sent: int, spared: int, *, has_reused: bool) -> str:
    """Returns how many calls were sent. Without stored replies, only repeats were spared."""
    if has_reused:
        return f"{sent:,} sent, {spared:,} reused"
    return f"{sent:,} sent, {spared:,} spared as repeats" if spared else f"{sent:,} sent"
