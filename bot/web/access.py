"""Who may ask. The documents are public; a question takes work and may cost money."""

import asyncio
import base64
import ipaddress
import secrets
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

_BEARER = HTTPBearer(auto_error=False, description="COPOM_API_TOKEN, when it is set.")

# A proxy on this machine makes every visitor look local, but for these.
_PROXY_HEADERS = ("x-forwarded-", "forwarded", "x-real-ip", "via", "cf-connecting-ip")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Access:
    """Checks to use as dependencies. Each refuses a request by raising."""

    def __init__(self, token: str | None, public_url: str | None) -> None:
        self._token = token
        self._public = urlsplit(public_url or "")

    async def reader(self, request: Request) -> None:
        """Anyone, under a name of ours: another site may point its own name at loopback."""
        host = _host_of(request)
        if not (self._token or is_loopback(host) or host == self._public.hostname):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Unknown Host. See COPOM_PUBLIC_URL.")

    async def member(self, request: Request, _: Annotated[object, Depends(_BEARER)]) -> None:
        """Whoever has the token or, if there is none, is on this machine."""
        if not self._token:
            proxied = any(name.startswith(_PROXY_HEADERS) for name in request.headers)
            if proxied or not is_loopback(_host_of(request)):
                raise HTTPException(HTTPStatus.FORBIDDEN, "Set COPOM_API_TOKEN to ask from afar.")
        elif not secrets.compare_digest(_credential_of(request), self._token.encode()):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send COPOM_API_TOKEN as a Bearer token, or as the password.",
                {"WWW-Authenticate": 'Basic realm="copom", charset="UTF-8"'},
            )

    async def same_site(self, request: Request) -> None:
        """Not on another site's behalf. Browsers say so in these headers, which no page can set."""
        site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
        if site is not None:
            is_ours = site in ("same-origin", "none")
        else:
            hosts = {request.headers.get("host"), self._public.netloc or None}
            is_ours = origin is None or origin.partition("://")[2] in hosts
        if not is_ours:
            raise HTTPException(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")


class Capacity:
    """Runs a few requests at once, lets a few more wait, and turns the rest away at once."""

    def __init__(self, running: int, waiting: int) -> None:
        self._running = asyncio.Semaphore(running)
        self._places = asyncio.Semaphore(running + waiting)

    async def turn(self) -> AsyncIterator[None]:
        if self._places.locked():
            raise HTTPException(
                HTTPStatus.TOO_MANY_REQUESTS, "Too many requests in hand.", {"Retry-After": "2"}
            )
        async with self._places, self._running:
            yield


def _host_of(request: Request) -> str:
    try:
        return urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        return ""


def _credential_of(request: Request) -> bytes:
    """Basic is for browsers, which ask for a password and keep it for the session."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.strip().encode("latin-1")
    try:
        return base64.b64decode(value).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
