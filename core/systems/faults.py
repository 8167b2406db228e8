"""What a server's error means for the run: try again, fail one call, or stop for a person."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from evenhand.core.errors import RunError
from evenhand.core.records import Reply

LONGEST_WAIT = 120.0
# Where an error describes itself. Other fields may echo the request, and so the user's text.
_NESTING = ("error", "errors", "innererror", "detail", "details", "violations", "metadata", "raw")
_CODE_FIELDS = ("code", "type", "quotaId")
_MESSAGE_FIELDS = ("message", "msg")
_DEEPEST_ERROR = 10
_NO_ERROR = ("", "0", "false", "no", "none", "null", "ok", "success")
_FILTERED_CODES = {
    *("content_filter", "content_policy_violation", "moderation_blocked"),
    *("ResponsibleAIPolicyViolation", "data_inspection_failed"),
}
_TOO_LONG_CODES = {
    *("context_length_exceeded", "exceed_context_size_error"),
    *("string_above_max_length", "string_too_long"),
}
_SPENT_CODE = re.compile(
    r"insufficient_quota|credit_balance_exhausted|budget_exceeded|billing_hard_limit_reached"
    r"|(\w+_)?(spend|usage)_limit_exceeded"
)
# Some servers give no code for these. Each phrase counts only in a message, under its status.
_SPENT = re.compile(r"credit balance is too low|budget has been exceeded", re.I)
_FILTERED = re.compile(
    r"(input|prompt|content|request) was (flagged|filtered)|ContentPolicyViolation", re.I
)
_TOO_LONG = re.compile(
    r"context (length|size|window)|maximum.{0,20}length|(text|input|prompt|message) (is )?too long"
    r"|max_(completion_)?tokens.{0,40}(too large|the maximum)",
    re.I,
)
_TOO_LARGE_FOR_THE_RATE = "Request too large"  # OpenAI, under status 429; no wait would help
_CUT_OFF = "model output limit was reached"  # OpenAI, when thinking has used up the limit
_NO_PROVIDER = "handle the requested parameters"  # OpenRouter says so under status 404
_DAILY = re.compile(r"per[ _-]?day|daily", re.I)
_TRY_AGAIN = re.compile(r"(?:try again|retry) (?:in|after) ([^,;\"]{1,40})", re.I)
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(ms|milli|[hms])")
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
READ_OF_AN_ERROR = 1_000_000  # characters; it may quote a whole text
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


class NotFound(Denied):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def fault(status: int, body: str, headers: Mapping[str, str]) -> Exception:
    """Goes by the status and the error's own codes."""
    reason = f"HTTP {status}: {' '.join(body[:2000].split())[:300]}"
    fields = list(_fields(body))
    codes = {str(value) for name, value in fields if name in _CODE_FIELDS}
    message = message_of(body)
    is_spent = any(map(_SPENT_CODE.fullmatch, codes)) or (status == 400 and _SPENT.search(message))
    if status == 402 or is_spent:
        return RunError(f"The account's quota or credit is spent. Add some first. ({reason})")
    if failure := _failure_of_the_text(status, codes, message):
        return Rejected(reason, failure)
    if status == 401:
        return Denied(f"The server did not accept the API key. ({reason})")
    if status == 403:
        return Denied(f"The server does not allow this request with this API key. ({reason})")
    if (status in (404, 405) or status < 400) and _NO_PROVIDER not in message:
        return NotFound(
            f"No such model at that address. Check the base URL and name. ({reason})", status
        )
    if status not in (408, 409, 429) and status < 500:
        return Rejected(reason)
    loading = [value for name, value in fields if name == "estimated_time"]  # Hugging Face's
    wait = _retry_after(headers) or _wait_named_in(message) or _seconds(loading)
    if wait > LONGEST_WAIT:
        time = f"{wait / 3600:.0f} hours" if wait > 7200 else f"{wait / 60:.0f} minutes"
        return RunError(f"The server asks to wait {time}. Resume after that. ({reason})")
    # Gemini names a short wait even when the code of its quota says "PerDay".
    if status == 429 and _DAILY.search(" ".join(codes if wait else (*codes, message))):
        return RunError(f"The account's limit for the day is reached. Resume later. ({reason})")
    return Transient(reason, wait, rate_limit=status == 429, overload=status in (429, 503))


def status_in(body: Any) -> int | None:
    """Returns the status that an error in a successful response stands for, if there is one."""
    match body:
        case {"error": {"code": int(code)}}:
            return code if 400 <= code < 600 else None if code in (0, 200) else 500
        case {"error": {"message": str(words)} | str(words)}:
            return None if words.lower() in _NO_ERROR else 500
    return None


def message_of(body: str) -> str:
    """Returns what an error says in words, which is all of a body that is not JSON."""
    return " ".join(str(value) for name, value in _fields(body) if name in _MESSAGE_FIELDS)


def _failure_of_the_text(status: int, codes: set[str], message: str) -> str | None:
    if status in (400, 403) and (codes & _FILTERED_CODES or _FILTERED.search(message)):
        return "filtered"
    if status == 400 and _CUT_OFF in message:
        return "cut off"
    if status in (400, 422) and (codes & _TOO_LONG_CODES or _TOO_LONG.search(message)):
        return "too long"
    if status == 413 or (status == 429 and _TOO_LARGE_FOR_THE_RATE in message):
        return "too long"
    return None


def _fields(error: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Yields the fields of an error and of those inside it, where a gateway quotes them as text."""
    if depth > _DEEPEST_ERROR:
        return
    if isinstance(error, str):
        try:
            yield from _fields(json.loads(error), depth + 1)
        except (ValueError, RecursionError):
            yield "message", error
    elif isinstance(error, list):
        for item in error:
            yield from _fields(item, depth + 1)
    elif isinstance(error, dict):
        for name, value in error.items():
            yield from _fields(value, depth + 1) if name in _NESTING else [(name, value)]


def _seconds(values: list[Any]) -> float:
    return max((value for value in values if isinstance(value, int | float)), default=0.0)


def server_error(reason: str) -> Reply:
    """For one row that a healthy server fails on."""
    return Reply("", f"server error ({reason[:_SHOWN_OF_A_REASON]})")


def _wait_named_in(message: str) -> float:
    """Seconds, from words such as "try again in 14h2m"."""
    named = _TRY_AGAIN.search(message)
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
