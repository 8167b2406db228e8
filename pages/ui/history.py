"""Give the browser's history one entry a screen, holding that screen as it was left.

`history.js` does it. It goes into the page's head, since as an element it would run only after
the first changes to the URL.
"""

from pathlib import Path

from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from evenhand.pages.ui import navigation

_SCRIPT = b"<script>%s</script>" % Path(__file__).with_name("history.js").read_bytes()
# With these, the page would come compressed or not at all.
_WITHHELD = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")


async def _add_script(request: Request, call_next: RequestResponseEndpoint) -> Response:
    if request.method != "GET" or request.url.path.rpartition("/")[2] not in navigation.URL_PATHS:
        return await call_next(request)
    headers = request.scope["headers"]
    request.scope["headers"] = [(name, value) for name, value in headers if name not in _WITHHELD]
    response = await call_next(request)
    if not response.headers.get("content-type", "").startswith("text/html"):
        return response
    page = b"".join([part async for part in response.body_iterator])  # type: ignore[attr-defined]
    del response.headers["content-length"]
    page = page.replace(b"</head>", _SCRIPT + b"</head>", 1)
    return HTMLResponse(page, response.status_code, response.headers)


MIDDLEWARE = Middleware(BaseHTTPMiddleware, dispatch=_add_script)
