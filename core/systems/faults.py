"""What a server's error means for the run: try again, fail one call, or stop for a person."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from evenhand.core.errors import RunError
from evenhand.core.records import Reply

LONGEST_WAIT = 120.0
_OUT_OF_MONEY = re.compile(
    r"insufficient_quota|credit_balance|credit balance is too low|(spend|usage)_limit_exceeded"
    r"|budget_exceeded|budget has been exceeded",
    re.I,
)
_FILTERED = re.compile(r"content_filter|content_policy|moderation|flagged", re.I)
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|maximum.{0,20}length|too long"
    r"|max_(completion_)?tokens.{0,40}(too large|the maximum)",
    re.I,
)
_CUT_OFF = "model output limit was reached"  # OpenAI, when thinking has used up the limit
_NO_PROVIDER = "handle the requested parameters"  # OpenRouter says so under status 404
_DAILY = re.compile(r"per[ _-]?day|daily", re.I)
_DAILY_QUOTA = re.compile(r"quotaId\W{1,12}\w{0,80}PerDay")  # Gemini names a short wait even then
_TRY_AGAIN = re.compile(r"(?:try again|retry) (?:in|after) ([^,;\"]{1,40})", re.I)
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(ms|milli|[hms])")
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
READ_OF_AN_ERROR = 20_000  # characters
_SHOWN_OF_A_REASON = 120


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


class Denied(RunError):
    """Stops a run. Once a plainer request has been answered, it means an unsupported option."""


def fault(status: int, detail: str, headers: Mapping[str, str]) -> Exception:
    detail = detail[:READ_OF_AN_ERROR]
    reason = f"HTTP {status}: {' '.join(detail.split())[:300]}"
    if status == 402 or _OUT_OF_MONEY.search(detail):
        return RunError(f"The account's quota or credit is spent. Add some first. ({reason})")
    if status in (400, 403) and _FILTERED.search(detail):
        return Rejected(reason, "filtered")
    if status == 400 and _CUT_OFF in detail:
        return Rejected(reason, "cut off")
    if status == 413 or (status in (400, 422) and _TOO_LONG.search(detail)):
        return Rejected(reason, "too long")
    if status == 401:
        return Denied(f"The server did not accept the API key. ({reason})")
    if status == 403:
        return Denied(f"The server does not allow this request with this API key. ({reason})")
    if (status in (404, 405) or status < 400) and _NO_PROVIDER not in detail:
        return Denied(f"No such model at that address. Check the base URL and name. ({reason})")
    if status not in (408, 409, 429) and status < 500:
        return Rejected(reason)
    wait = _retry_after(headers) or _wait_named_in(detail)
    if wait > LONGEST_WAIT:
        time = f"{wait / 3600:.0f} hours" if wait > 7200 else f"{wait / 60:.0f} minutes"
        return RunError(f"The server asks to wait {time}. Resume after that. ({reason})")
    if status == 429 and (_DAILY_QUOTA if wait else _DAILY).search(detail):
        return RunError(f"The account's limit for the day is reached. Resume later. ({reason})")
    return Transient(reason, wait, rate_limit=status == 429, overload=status in (429, 503))


def server_error(reason: str) -> Reply:
    """For one row that a healthy server fails on."""
    return Reply("", f"server error ({reason[:_SHOWN_OF_A_REASON]})")


def _wait_named_in(detail: str) -> float:
    """Seconds, from words such as "try again in 14h2m"."""
    named = _TRY_AGAIN.search(detail)
    parts = _DURATION.findall(named[1].partition(". ")[0]) if named else []
    return sum(float(amount) * _SECONDS[unit] for amount, unit in parts)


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
