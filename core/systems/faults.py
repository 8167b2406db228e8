"""What a server's error means for the run: try again, fail one call, or stop for a person."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from evenhand.core.errors import RunError

LONGEST_WAIT = 120.0
_OUT_OF_MONEY = re.compile(r"insufficient_quota|credit_balance|(spend|usage)_limit_exceeded")
_FILTERED = re.compile(r"content_filter|content_policy|moderation|flagged", re.I)
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|maximum.{0,20}length|too long", re.I)


@dataclass
class Transient(Exception):
    """Worth another try."""

    reason: str
    wait: float = 0.0
    rate_limit: bool = False
    overload: bool = False


@dataclass
class Rejected(Exception):
    """The server will not take this request. `failure` is set if the text is the cause."""

    reason: str
    failure: str | None = None


def fault(status: int, detail: str, headers: Mapping[str, str]) -> Exception:
    reason = f"HTTP {status}: {' '.join(detail.split())[:300]}"
    if status == 402 or _OUT_OF_MONEY.search(detail):
        return RunError(f"The account's quota or credit is spent. Add some first. ({reason})")
    if status in (400, 403) and _FILTERED.search(detail):
        return Rejected(reason, "filtered")
    if status == 413 or (status in (400, 422) and _TOO_LONG.search(detail)):
        return Rejected(reason, "too long")
    if status in (401, 403):
        return RunError(f"The server did not accept the API key. ({reason})")
    if status in (404, 405) or status < 400:
        return RunError(f"No such model at that address. Check the base URL and name. ({reason})")
    if status not in (408, 409, 429) and status < 500:
        return Rejected(reason)
    wait = _retry_after(headers)
    if wait > LONGEST_WAIT:
        return RunError(f"The server asks to wait {wait / 60:.0f} minutes. ({reason})")
    return Transient(reason, wait, rate_limit=status == 429, overload=status in (429, 503))


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "0")
    try:
        if "retry-after-ms" in headers:
            return float(headers["retry-after-ms"]) / 1000
        if re.fullmatch(r"[\d.]+", value):
            return float(value)
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0.0
