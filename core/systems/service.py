"""A REST service: one POST a row, behind the same retries and limits as a chat server."""

import asyncio
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

import httpx2

from evenhand.core.errors import RunError
from evenhand.core.records import Reply, Request
from evenhand.core.spec import LOOPBACK, SystemSpec
from evenhand.core.systems.base import Keep, Proceed
from evenhand.core.systems.bodies import read_body, scrub
from evenhand.core.systems.faults import Rejected, Transient, fault, server_error
from evenhand.core.systems.own import payload
from evenhand.core.systems.retry import Throttle, retrying

_ATTEMPTS, _FIRST_ATTEMPTS = 10, 3  # a service that has never answered is given up sooner
_TIMEOUT = 120.0


class Service:
    def __init__(self, spec: SystemSpec, headers: Mapping[str, str], throttle: Throttle) -> None:
        self._url, self._timeout = spec.url or "", spec.timeout or _TIMEOUT
        self._throttle = throttle
        # A server may echo "Bearer abc" whole, or only its token.
        self._secrets = {part for value in headers.values() for part in (value, *value.split())}
        self._answered: Request | None = None
        # Text goes to the chosen server only: not where it redirects, nor through a proxy if local.
        self._client = httpx2.AsyncClient(
            headers={"Content-Type": "application/json", **headers},
            follow_redirects=False,
            trust_env=urlsplit(self._url).hostname not in LOOPBACK,
            timeout=httpx2.Timeout(None, connect=10),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )

    async def complete(self, request: Request, proceed: Proceed, keep: Keep) -> Reply:
        async def attempt() -> Reply:
            async with self._throttle.slot():
                proceed()
                return await self._send(request)

        try:
            return await keep(
                await retrying(_ATTEMPTS if self._answered else _FIRST_ATTEMPTS)(attempt)
            )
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
        await self._client.aclose()

    async def _send(self, request: Request) -> Reply:
        began = time.monotonic()
        try:
            async with (
                asyncio.timeout(self._timeout),
                self._client.stream("POST", self._url, content=payload(request)) as response,
            ):
                text = scrub(await read_body(response), self._secrets)
        except TimeoutError:
            raise Transient(f"no reply in {self._timeout:g} s", overload=True) from None
        except httpx2.RequestError:
            raise Transient("could not connect") from None
        if response.is_redirect or response.status_code in (404, 405):
            raise RunError(
                f"{self._url} takes no POST (HTTP {response.status_code}). Check the URL."
            )
        if not response.is_success:
            raise fault(response.status_code, text, response.headers)
        self._answered = request
        return Reply(text, seconds=time.monotonic() - began)

    async def _require_healthy(self) -> None:
        """Tells one text that the service chokes on from a fault that every row would meet."""
        try:
            if self._answered:
                await retrying(_FIRST_ATTEMPTS)(self._send, self._answered)
        except (Rejected, Transient) as trouble:
            raise RunError(f"{self._url} has stopped answering. ({trouble.reason})") from None
