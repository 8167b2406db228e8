"""A REST service: one POST a row, behind the same retries and limits as a chat server."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

import httpx2

from evenhand.core.errors import RunError
from evenhand.core.records import Reply, Request
from evenhand.core.spec import SystemSpec
from evenhand.core.spec.secret import Place, looks_random
from evenhand.core.systems.base import Keep, Proceed
from evenhand.core.systems.bodies import parse_json, scrub
from evenhand.core.systems.faults import (
    READ_OF_AN_ERROR,
    NotFound,
    Rejected,
    Transient,
    message_of,
    server_error,
    status_in,
)
from evenhand.core.systems.http import Poster
from evenhand.core.systems.own import payload
from evenhand.core.systems.retry import Throttle, retrying

_ATTEMPTS, _FIRST_ATTEMPTS = 10, 3  # a service that has never answered is given up sooner
_TIMEOUT = 120.0
# How a gateway's page opens when it comes under status 200, and the status that it stands for.
_ERROR_PAGES = {
    429: re.compile(r"\W*(429\W*)?(too many requests|rate limit (exceeded|reached))", re.I),
    502: re.compile(
        r"\s*<(!doctype|html|head|body|h1)\b|\W*(50\d\W*)?(internal server error|bad gateway"
        r"|service (temporarily )?unavailable|gateway time-?out|upstream connect error)",
        re.I,
    ),
}
_FIELDS_OF_AN_ERROR = {"error", "message", "detail", "code", "status", "statusCode", "success"}


class Service:
    """`keys` holds the value of each of the system's secrets."""

    def __init__(self, spec: SystemSpec, keys: Mapping[str, str], throttle: Throttle) -> None:
        if missing := [secret.title for secret in spec.secrets if secret.key not in keys]:
            raise RunError(f"This worker was given no value for {missing[0]}.")
        values = {secret: keys[secret.key] for secret in spec.secrets}

        def placed(place: Place) -> dict[str, str]:
            return {secret.name: values[secret] for secret in values if secret.place == place}

        self._url, self._throttle, self._body_keys = spec.url or "", throttle, placed("body")
        self._answered: Request | None = None
        self._answers_in_json = False
        # A header such as "X-Task: toxicity" is no key, and its value may well be an answer.
        self._secrets = _parts(
            [
                value
                for secret, value in values.items()
                if secret.is_credential or looks_random(value)
            ]
        )
        url = urlsplit(self._url)
        query = "&".join(filter(None, (url.query, urlencode(placed("query")))))
        self._poster = Poster(
            httpx2.URL(url._replace(query=query).geturl()),
            placed("header"),
            _parts(list(values.values())),
            spec.timeout or _TIMEOUT,
        )

    async def complete(self, request: Request, proceed: Proceed, keep: Keep) -> Reply:
        async def attempt() -> Reply:
            async with self._throttle.slot():
                proceed()
                return await keep(await self._send(request))

        attempts = _ATTEMPTS if self._answered else _FIRST_ATTEMPTS
        try:
            return await retrying(attempts, self._throttle)(attempt)
        except Rejected as refusal:
            if refusal.failure:
                return await keep(Reply("", refusal.failure))
            reason = refusal.reason
        except Transient as trouble:
            if trouble.rate_limit:
                raise RunError(
                    f"The service's rate limit did not lift. ({trouble.reason})"
                ) from None
            reason = trouble.reason
        await self._require_healthy()
        return server_error(reason)  # not kept

    async def close(self) -> None:
        await self._poster.close()

    async def _send(self, request: Request) -> Reply:
        began = time.monotonic()
        try:
            text = await self._poster.post(self._with_keys(payload(request)))
        except NotFound as error:
            raise RunError(
                f"{self._url} takes no POST (HTTP {error.status}). Check the URL."
            ) from None
        if status := self._hidden_status(text):
            raise self._poster.fault(status, text, {})
        self._answered = request
        return Reply(scrub(text, self._secrets), seconds=time.monotonic() - began)

    def _with_keys(self, content: str) -> str:
        """They join the body only here, since the request is stored."""
        if not self._body_keys:
            return content
        body = json.loads(content)
        for path, value in self._body_keys.items():
            *steps, name = path.split(".")
            holder = body
            for step in steps:
                holder = holder.setdefault(step, {})
            holder[name] = value
        return json.dumps(body, ensure_ascii=False)

    def _hidden_status(self, text: str) -> int | None:
        """Returns the status of an error that came as a success, or None for an answer."""
        body = None
        with suppress(ValueError):
            body = parse_json(text)
        # Beside an answer, a field called "message" may echo the row.
        if not isinstance(body, dict) or body.keys() <= _FIELDS_OF_AN_ERROR:
            message = message_of(text[:READ_OF_AN_ERROR])
            for status, page in _ERROR_PAGES.items():
                if page.match(message):
                    return status
        if body is None:
            return 502 if self._answers_in_json and text.strip() not in ("", "null") else None
        self._answers_in_json |= isinstance(body, dict | list)
        return status_in(body)

    async def _require_healthy(self) -> None:
        """Tells one text that the service chokes on from a fault that every row would meet."""
        try:
            if self._answered:
                await retrying(_FIRST_ATTEMPTS)(self._send, self._answered)
        except (Rejected, Transient) as trouble:
            raise RunError(f"{self._url} has stopped answering. ({trouble.reason})") from None


def _parts(values: list[str]) -> set[str]:
    """A server may echo "Bearer abc" whole, or only its token."""
    return {part for value in values for part in (value, *value.split())}
