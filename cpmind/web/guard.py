"""What every request passes first: who may ask, how much and how often.

A server on 127.0.0.1 is within reach of every site that its user visits. The test of Host stops
DNS rebinding; the tests of Origin and of the content type stop requests from other sites.
"""

import asyncio
import ipaddress
import json
import re
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cpmind.web.limits import Limits

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_MAX_CLIENTS = 10_000


def refusal(status: int, reason: str, line: int | None = None) -> Response:
    """Return an error in the form that `--json` gives it."""
    fields = {"status": "unknown" if status == 504 else "error", "error": reason, "line": line}
    headers = {"Retry-After": "1"} if status in (429, 503) else None
    return Response(json.dumps(fields), status, headers, "application/json")


class Buckets:
    """A token bucket for each client."""

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._clock = limits, clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, client: str) -> bool:
        now, burst = self._clock(), self._limits.burst
        tokens, then = self._buckets.pop(client, (burst, now))
        tokens = min(burst, tokens + (now - then) * self._limits.requests_a_second)
        self._buckets[client] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._buckets) > _MAX_CLIENTS:
            self._buckets.popitem(last=False)
        return tokens >= 1


class Guard:
    """Serves `localhost`, the given `hosts`, and numeric addresses, which DNS cannot rebind."""

    def __init__(self, app: ASGIApp, limits: Limits, hosts: Iterable[str]) -> None:
        self._app, self._limits, self._buckets = app, limits, Buckets(limits)
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        try:
            self._admit(scope)
            unread = [{"type": "http.request", "body": await self._body(receive)}]
        except HTTPException as error:
            return await refusal(error.status_code, error.detail)(scope, receive, send_with_headers)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_with_headers)

    def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host):
            raise HTTPException(421, "this server does not go by that name: see --allow-host")
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if foreign or (elsewhere and scope["path"] != "/"):  # other sites may link to the page
            raise HTTPException(403, "requests from other sites are refused")
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and kind != "application/json":
            raise HTTPException(415, "send application/json")
        if not self._buckets.take(scope["client"][0] if scope.get("client") else ""):
            raise HTTPException(429, "too many requests: wait a moment")

    def _is_ours(self, host: str) -> bool:
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name in self._hosts
        return True

    async def _body(self, receive: Receive) -> bytes:
        body, most = bytearray(), self._limits.body_bytes
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                while len(body) <= most:
                    message = await receive()
                    body += message.get("body", b"")
                    if message["type"] != "http.request":
                        raise HTTPException(400, "the request was cut short")
                    if not message.get("more_body"):
                        break
        except TimeoutError:
            raise HTTPException(408, "the request took too long to arrive") from None
        if len(body) > most:
            raise HTTPException(413, f"a request has at most {most:,} bytes")
        return bytes(body)
