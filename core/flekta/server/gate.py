"""What every request passes before any work is done: the checks of host, token and size."""

from __future__ import annotations

import asyncio
import ipaddress
import secrets
import socket
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flekta.server.answers import as_json
from flekta.server.metrics import Metrics
from flekta.server.settings import MOST_BODY_BYTES, MOST_SECONDS_FOR_A_BODY, ServiceSettings

# These tell nothing of the models. A browser could not ask for the token without the page.
OPEN_PATHS = ("/", "/health", "/openapi.json")
_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_TOO_LARGE = f"The body is past the limit of {MOST_BODY_BYTES:,} bytes. Send less at a time."
_TOO_SLOW = f"The body did not arrive within {MOST_SECONDS_FOR_A_BODY} seconds."


class Gate:
    """ASGI middleware that refuses strangers, and counts and times all requests."""

    def __init__(
        self, app: ASGIApp, settings: ServiceSettings, metrics: Metrics, paths: Collection[str]
    ) -> None:
        self._app = app
        self._metrics = metrics
        self._paths = paths
        self._token = settings.token().encode()
        self._is_local = settings.is_local
        names = [*_LOCAL_NAMES, settings.host, *map(_host_name, settings.allowed_hosts)]
        if not settings.is_local:
            names.append(socket.gethostname())
        self._host_names = {name.lower() for name in names if name}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start = time.perf_counter()
        path = scope["path"] if scope["path"] in self._paths else "other"

        async def counting_send(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                self._metrics.count_request(path, message["status"], time.perf_counter() - start)

        answer = self._refusal(path, dict(scope["headers"])) or self._app
        await answer(scope, receive, counting_send)

    def _refusal(self, path: str, headers: dict[bytes, bytes]) -> Response | None:
        host = headers.get(b"host", b"").decode("latin-1")
        # A web page can point a name of its own at this machine, and then read the answers.
        if not self._is_our_name(_host_name(host)):
            detail = "The Host header is not a name of this service. Add it with --allowed-host."
            return refusal(HTTPStatus.BAD_REQUEST, detail)
        origin = headers.get(b"origin")
        if origin is not None and not self._is_our_page(origin.decode("latin-1"), host):
            return refusal(HTTPStatus.FORBIDDEN, "Pages of other sites may not use this service.")
        if self._token and path not in OPEN_PATHS and not self._has_token(headers):
            detail = "Send the header: Authorization: Bearer TOKEN"
            return refusal(HTTPStatus.UNAUTHORIZED, detail, {"WWW-Authenticate": "Bearer"})
        return None

    def _is_our_name(self, name: str) -> bool:
        return name in self._host_names or (not self._is_local and _is_address(name))

    def _is_our_page(self, origin: str, host: str) -> bool:
        """Behind a proxy, the page's own name is an allowed one and not that of the Host header."""
        site = origin.partition("://")[2]
        return site == host or _host_name(site) in self._host_names

    def _has_token(self, headers: dict[bytes, bytes]) -> bool:
        scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
        return scheme.lower() == b"bearer" and secrets.compare_digest(given.strip(), self._token)


async def limited_body(request: Request) -> bytes:
    """A request's body. Reading stops as soon as it is too large or too slow."""
    if int(dict(request.scope["headers"]).get(b"content-length", 0)) > MOST_BODY_BYTES:
        raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TOO_LARGE)
    body = bytearray()
    with suppress(TimeoutError):
        async with asyncio.timeout(MOST_SECONDS_FOR_A_BODY):
            while (part := await request.receive())["type"] == "http.request":
                body += part.get("body", b"")
                if len(body) > MOST_BODY_BYTES:
                    raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TOO_LARGE)
                if not part.get("more_body"):
                    return bytes(body)
    raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, _TOO_SLOW)  # Or the client has gone.


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(as_json({"detail": detail}), status, headers, "application/json")


@lru_cache(64)
def _host_name(host: str) -> str:
    """`[::1]:8000` gives `::1`, and anything malformed an empty string."""
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


@lru_cache(64)
def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
