"""Post JSON to the one address that the user chose, and to no other."""

import asyncio
import logging
import ssl
from collections.abc import Collection, Mapping
from contextlib import suppress
from ipaddress import ip_address

import httpx2

from evenhand.core.errors import RunError
from evenhand.core.systems.bodies import TOO_LARGE, scrub, storable
from evenhand.core.systems.faults import READ_OF_AN_ERROR, Denied, Rejected, Transient, fault

LARGEST_BODY = 32_000_000  # bytes; a few thousand tokens with their logprobs take 10 MB
_LOG = logging.getLogger("httpx2")  # it writes each request's URL, whose query may hold a key


class Poster:
    """`secrets` are kept out of every error and log line."""

    def __init__(
        self, url: httpx2.URL, headers: Mapping[str, str], secrets: Collection[str], timeout: float
    ) -> None:
        self._url, self._secrets, self._timeout = url, secrets, timeout
        self._client = httpx2.AsyncClient(
            headers={"Content-Type": "application/json", **headers},
            follow_redirects=False,
            trust_env=not is_this_machine(url.host),  # which keeps a proxy out of it
            verify=httpx2.create_ssl_context(),  # which reads SSL_CERT_FILE in either case
            timeout=httpx2.Timeout(None, connect=10),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
        _LOG.addFilter(self._scrub_log)

    async def close(self) -> None:
        await self._client.aclose()
        _LOG.removeFilter(self._scrub_log)

    async def post(self, content: str) -> str:
        """Returns the body of a success. Raises `Transient`, `Rejected` or `RunError`."""
        try:
            # The client's own timeout restarts with every byte of a trickling response.
            async with (
                asyncio.timeout(self._timeout),
                self._client.stream("POST", self._url, content=content) as response,
            ):
                text = await _read_body(response)
        except TimeoutError:
            raise Transient(f"no reply in {self._timeout:g} s", overload=True) from None
        except httpx2.RequestError as error:
            raise self._connection_fault(error) from None
        if response.next_request:
            address = scrub(str(response.next_request.url.copy_with(query=None)), self._secrets)
            raise Denied(
                f"The server redirects to {address} (HTTP {response.status_code}). Texts go only "
                "where you send them, so if that address is right, put it in the URL."
            )
        if not response.is_success:
            raise self.fault(response.status_code, text, response.headers)
        return text

    def fault(self, status: int, body: str, headers: Mapping[str, str]) -> Exception:
        return fault(status, scrub(storable(body[:READ_OF_AN_ERROR]), self._secrets), headers)

    def _connection_fault(self, error: BaseException) -> Exception:
        if isinstance(error, ssl.SSLCertVerificationError):
            return RunError(
                f"The TLS certificate of {self._url.host} is not trusted: {error.verify_message}. "
                "If your organisation issued it, name its authority's file in SSL_CERT_FILE."
            )
        if isinstance(error, ssl.SSLError) and error.reason:
            return Transient(f"TLS failed with {error.reason}; check that the server speaks https")
        cause = error.__cause__ or error.__context__
        return self._connection_fault(cause) if cause else Transient("could not connect")

    def _scrub_log(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = record.getMessage().replace(str(self._url), self._plain_url), ()
        return True

    @property
    def _plain_url(self) -> str:
        return str(self._url.copy_with(query=None))


async def _read_body(response: httpx2.Response) -> str:
    """The text of a streamed response. Raises `Rejected` as soon as it passes the limit."""
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise Rejected(f"the reply is larger than {LARGEST_BODY // 10**6} MB", TOO_LARGE)
    return body.decode(response.encoding or "utf-8", errors="replace")


def is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host.removeprefix("::ffff:"))
        return address.is_loopback or address.is_unspecified
    return f".{host}".rstrip(".").endswith(".localhost")
