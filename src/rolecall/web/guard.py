"""Refusing requests that a page of another site makes the user's browser send.

Such a page can post to this machine, or point its own domain's name at it and read the answers.
Starlette's `TrustedHostMiddleware` cannot allow "any address but no name", and reads no `Origin`.
"""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Guard:
    """`host` is where the server listens. `allowed` are further names for it, such as a proxy's."""

    def __init__(self, app: ASGIApp, host: str, allowed: Iterable[str]) -> None:
        self._app = app
        self._allowed = {name for each in allowed if (name := _name(each))}
        self._names = {"localhost", host.lower(), *self._allowed}
        address = _address(host)
        self._is_open = not address.is_loopback if address else host.lower() != "localhost"
        if self._is_open:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (JSONResponse({"detail": cause}, 403) if cause else self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        host, origin = headers.get("Host", "localhost"), headers.get("Origin")
        name = _name(host)
        address = _address(name)
        if name not in self._names and not (address and (self._is_open or address.is_loopback)):
            return f"this server does not answer to {host!r}, unless --allow-host names it"
        if origin is None or origin.partition("://")[2].lower() == host.lower():
            return None
        if _name(origin) in self._allowed:  # A proxy may have put our own address in `Host`.
            return None
        return f"pages of {origin!r} may not call this server, unless --allow-host names it"


def _name(place: str) -> str:
    """The host in a URL or in `host:port`. Empty if there is none."""
    try:
        return urlsplit(place if "://" in place else f"//{place}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
