"""One of the Banco Central's hosts: polite requests, retries, and replies that are validated."""

import ssl
import time
from collections.abc import Callable, Mapping
from functools import cache
from http import HTTPStatus
from typing import TypeVar
from urllib.parse import quote, urlencode

import httpx2
from pydantic import BaseModel, ValidationError
from tenacity import (
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_after_delay,
    wait_exponential,
)

from knowledge.errors import CopomError
from knowledge.sources.folder import PUBLIC_SITE
from knowledge.sources.items import first_problem

T = TypeVar("T")
_Body = TypeVar("_Body", bound=BaseModel)

# The site's firewall is reported to want these, with an agent that starts like a browser's.
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; copom)",
    "Referer": f"{PUBLIC_SITE}/",
}
_CONNECT_SECONDS = 3.0
_LONGEST_PAUSE = 0.5
_ATTEMPTS = 3
_FIRST_BACKOFF = 0.2


class ServiceError(CopomError):
    """The service is down, or its reply is unusable."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RemoteService:
    """Asks one thing at a time, and rests between requests as long as the last one took."""

    def __init__(self, client: httpx2.Client, url: str, timeout: float) -> None:
        self._client = client
        self._url = url.rstrip("/")
        self._timeout = timeout
        self._rested_at = 0.0

    def json(self, path: str, query: Mapping[str, object], model: type[_Body]) -> _Body:
        def parse(body: bytes) -> _Body:
            try:
                return model.model_validate_json(body)
            except ValidationError as error:
                raise ValueError(first_problem(error)) from None

        # Olinda refuses "+" for a space, and may refuse "%24" for "$".
        encoded = urlencode(query, quote_via=quote, safe="$,'()")
        return self._get(f"{path}?{encoded}" if query else path, "application/json", parse)

    def pdf(self, url: str) -> bytes:
        """Only the address's path is used, so a reply can't send us to another host."""

        def parse(body: bytes) -> bytes:
            if not body.startswith(b"%PDF-") or b"%%EOF" not in body[-1024:]:
                raise ValueError("not a whole PDF")
            return body

        try:
            path = httpx2.URL(url).raw_path.decode()
        except httpx2.InvalidURL:
            raise ServiceError(f"{url!r} is not the address of a PDF") from None
        return self._get(path, "application/pdf", parse)

    def _get(self, target: str, accept: str, parse: Callable[[bytes], T]) -> T:
        retrying = Retrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_attempt(_ATTEMPTS) | stop_after_delay(1.5 * self._timeout),
            wait=wait_exponential(multiplier=_FIRST_BACKOFF),
            reraise=True,
        )
        reply: T = retrying(self._attempt, f"{self._url}/{target.lstrip('/')}", accept, parse)
        return reply

    def _attempt(self, url: str, accept: str, parse: Callable[[bytes], T]) -> T:
        name = url.partition("?")[0]
        time.sleep(max(0.0, self._rested_at - time.monotonic()))
        start = time.monotonic()
        try:
            return parse(self._download(url, accept, deadline=start + self._timeout))
        except httpx2.HTTPStatusError as error:
            status = error.response.status_code
            raise ServiceError(f"{name} answered HTTP {status}", status) from None
        except httpx2.TimeoutException:
            raise ServiceError(f"{name} timed out") from None
        except httpx2.HTTPError as error:
            raise ServiceError(f"{name} failed ({error})") from None
        except ValueError as error:
            raise ServiceError(f"{name} gave an unusable reply ({error})") from None
        finally:
            now = time.monotonic()
            self._rested_at = now + min(now - start, _LONGEST_PAUSE)

    def _download(self, url: str, accept: str, deadline: float) -> bytes:
        timeout = httpx2.Timeout(self._timeout, connect=_CONNECT_SECONDS)
        headers = {"Accept": accept}
        with self._client.stream("GET", url, headers=headers, timeout=timeout) as response:
            response.raise_for_status()
            body = bytearray()
            for chunk in response.iter_bytes():
                # The client's own timeout is for each read, so a trickle would never meet it.
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("too slow")
                body += chunk
            return bytes(body)


def new_client() -> httpx2.Client:
    return httpx2.Client(headers=_HEADERS, follow_redirects=True, verify=_tls())


@cache
def _tls() -> ssl.SSLContext:
    """Loading the certificates takes longer than a whole poll."""
    return httpx2.create_ssl_context()


def _may_pass(error: BaseException) -> bool:
    """A refusal (4xx, "too many requests" included) waits for the next refresh."""
    return isinstance(error, ServiceError) and (
        error.status is None or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR
    )
