"""HTTP for every source: pauses, retries, limits, and redirects followed one checked step at a time."""

import base64
import io
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.request import getproxies

import httpx
from cachetools import LRUCache

from tablecrf.errors import SourceError, UsageError
from tablecrf.sources import media
from tablecrf.sources.context import Context, without_password
from tablecrf.sources.items import PassedOver
from tablecrf.sources.web import addresses, compression
from tablecrf.sources.web.guard import Guard, resolve
from tablecrf.sources.web.watchdog import Watchdog

_MAX_REDIRECTS = 10
_TEMPORARY_STATUSES = {408, 429, 500, 502, 503, 504}
# Waits are in seconds. The back-off doubles with each try.
_FIRST_BACK_OFF = 0.5
_LONGEST_BACK_OFF = 60
_LONGEST_RETRY_AFTER = 300
_MAX_HOSTS = 10_000
_FROM_THE_START = re.compile(r"bytes 0-(?P<last>\d+)/(?P<size>\d+)", re.I)


class FetchError(SourceError):
    status: int | None = None
    """The last HTTP status, if the server answered."""

    @property
    def is_absent(self) -> bool:
        """The server works, and does not give this URL."""
        if self.status is None or self.status == HTTPStatus.TOO_MANY_REQUESTS:
            return False
        return self.status < HTTPStatus.INTERNAL_SERVER_ERROR


class Stopped(BaseException):
    """The run has ended, while its fetching thread was still at work."""


@dataclass(frozen=True)
class Request:
    url: str
    from_public: bool = False
    """A public site led here, so private addresses are refused."""
    check: Callable[["Request"], None] | None = None
    """Sees this request and each redirect of it, and raises to stop it."""
    wanted: Callable[["Response"], bool] | None = None
    """Sees the response before its body is read, and raises to stop it. False leaves it to the content."""
    paced: bool = True
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None


@dataclass(frozen=True)
class Response:
    url: str
    """After redirects."""
    is_public: bool
    headers: httpx.Headers
    content: bytes = b""

    @property
    def content_type(self) -> str | None:
        return str(self.headers.get("content-type", "")) or None


class Fetcher:
    """The one HTTP client of a run."""

    def __init__(
        self,
        context: Context,
        transport: httpx.BaseTransport | None = None,
        resolver: Callable[[str], list[str]] = resolve,
    ) -> None:
        self._context = context
        has_proxy = bool(context.web.proxy or getproxies().keys() & {"http", "https", "all"})
        named = filter(None, map(addresses.normalise, context.start_urls))
        self._guard = Guard(resolver, named, has_proxy=has_proxy)
        self._own_headers = _own_headers(context)
        self._last_request: LRUCache[str, float] = LRUCache(_MAX_HOSTS)
        self.crawl_delays: dict[str, float] = {}
        """By host, from robots.txt."""
        self.busy_sites: dict[str, str] = {}
        """The sites that have asked to be left alone, each with its answer."""
        self._not_before: dict[str, float] = {}
        self._watchdog = Watchdog(context.web.timeout)
        web = context.web
        headers = {"User-Agent": web.user_agent, "Accept-Encoding": compression.ACCEPTED}
        try:
            client = httpx.Client(headers=headers, timeout=web.timeout, proxy=web.proxy, transport=transport)
        except (ValueError, ImportError, httpx.InvalidURL) as error:
            raise UsageError(f"the proxy cannot be used: {error}") from None
        self._client = context.enter_context(client)

    def get(self, request: Request) -> Response:
        """A whole successful response. Raises SourceError, or PassedOver."""
        with self._open(request, whole=True) as (response, _):
            return response

    def stream(self, request: Request) -> Iterator[bytes]:
        """The body as it was sent, of any size."""
        request = replace(request, headers={"Accept-Encoding": "identity"})
        with self._open(request, whole=False) as (response, raw):
            try:
                yield from raw.iter_raw()
            except httpx.HTTPError as error:
                raise FetchError(response.url, _describe(error)) from error

    @contextmanager
    def _open(self, request: Request, whole: bool) -> Iterator[tuple[Response, httpx.Response]]:
        asked = without_password(request.url)
        for _ in range(_MAX_REDIRECTS + 1):
            url = addresses.normalise(request.url)
            if url is None:
                if without_password(request.url) == asked:
                    raise FetchError(asked, "not a valid HTTP URL")
                raise FetchError(asked, "redirects to what is not a valid HTTP URL")
            request = replace(request, url=url)
            if request.from_public:
                self._guard.check(url)
            if request.check:
                request.check(request)
            self._wait_as_asked(url)
            response, raw = self._with_retries(request, whole)
            self._note_request_to_wait(url, raw)
            with closing(raw):
                if raw.is_success:
                    yield response, raw
                    return
            if not raw.has_redirect_location:
                raise _status_error(asked, raw, _status_line(raw))
            request = _redirected(request, response, raw.status_code)
        raise _status_error(asked, raw, "too many redirects")

    def _with_retries(self, request: Request, whole: bool) -> tuple[Response, httpx.Response]:
        retries = self._context.web.retries if request.method == "GET" else 0
        attempt = 0
        while True:
            wait = min(_FIRST_BACK_OFF * 2**attempt, _LONGEST_BACK_OFF)
            try:
                response, raw = self._once(request, whole)
            except httpx.HTTPError as error:
                if attempt == retries:
                    raise FetchError(request.url, _describe(error)) from error
            else:
                wait = max(wait, _retry_after(raw.headers))
                is_last = attempt == retries or wait > _LONGEST_RETRY_AFTER
                if is_last or raw.status_code not in _TEMPORARY_STATUSES:
                    return response, raw
                raw.close()
            self._sleep(wait)
            attempt += 1

    def _once(self, request: Request, whole: bool) -> tuple[Response, httpx.Response]:
        url = request.url
        headers = httpx.Headers(request.headers)
        headers.update(self._own_headers.get(addresses.origin(url), {}))
        check_address = self._guard.watch(url, request.from_public)

        def trace(event: str, details: dict[str, Any]) -> None:
            check_address(event, details)
            self._watchdog.trace(event, details)

        outgoing = self._client.build_request(
            request.method, url, headers=headers, content=request.body, extensions={"trace": trace}
        )
        with self._turn(addresses.host(url), request.paced), self._watchdog.watching():
            try:
                raw = self._client.send(outgoing, stream=True, follow_redirects=False)
            except (httpx.InvalidURL, UnicodeError) as error:  # In the host's name, or in a redirect.
                raise FetchError(url, f"not a valid HTTP URL: {error}") from error
            response = Response(url, request.from_public or self._guard.is_public(url), raw.headers)
            if _is_unwanted_part(raw):
                raw.close()
                raise SourceError(url, f"the server sent only a part of it, unasked ({_status_line(raw)})")
            if not whole or not raw.is_success:
                return response, raw
            with closing(raw):
                return replace(response, content=self._read(request, response, raw)), raw

    def _read(self, request: Request, response: Response, raw: httpx.Response) -> bytes:
        options, url = self._context.options, response.url
        chunks = self._chunks(raw)
        content = io.BytesIO()
        if request.wanted and not request.wanted(response):
            # The headers leave it open, so the start of the body decides.
            while content.tell() < media.HEAD_BYTES and (chunk := next(chunks, b"")):
                content.write(chunk)
            if not media.looks_like_tables(content.getvalue()):
                raise PassedOver(url, media.NOT_A_DOCUMENT)
        declared = raw.headers.get("content-length", "")
        options.check_limit("max_bytes", int(declared) if declared.isdecimal() else content.tell(), url)
        for chunk in chunks:
            content.write(chunk)
            options.check_limit("max_bytes", content.tell(), url)
        return compression.unpack(url, content.getvalue(), raw.headers.get("content-encoding", ""), options)

    def _chunks(self, raw: httpx.Response) -> Iterator[bytes]:
        for chunk in raw.iter_raw():
            self._watchdog.received(len(chunk))
            yield chunk

    def _note_request_to_wait(self, url: str, raw: httpx.Response) -> None:
        """Remember what a site's last answer to a request asked for: it holds for its other URLs too."""
        site = addresses.site(url)
        seconds = _retry_after(raw.headers) if raw.status_code in _TEMPORARY_STATUSES else 0
        if seconds > 0:
            self._not_before[site] = time.monotonic() + seconds
        if raw.status_code == HTTPStatus.TOO_MANY_REQUESTS or seconds > _LONGEST_RETRY_AFTER:
            asks = f", and the site asks for a wait of {seconds:,.0f} seconds" if seconds > 0 else ""
            self.busy_sites[site] = _status_line(raw) + asks

    def _wait_as_asked(self, url: str) -> None:
        site = addresses.site(url)
        seconds = self._not_before.get(site, 0) - time.monotonic()
        if seconds > _LONGEST_RETRY_AFTER:
            raise FetchError(url, f"not requested: an earlier request got {self.busy_sites[site]}")
        self._sleep(seconds)

    @contextmanager
    def _turn(self, host: str, paced: bool) -> Iterator[None]:
        """Wait until the host has had its pause, which counts from the end of the last request."""
        pause = max(self._context.web.pause, self.crawl_delays.get(host, 0)) if paced else 0
        last = self._last_request.get(host)
        self._sleep(0 if last is None else last + pause - time.monotonic())
        try:
            yield
        finally:
            self._last_request[host] = time.monotonic()

    def _sleep(self, seconds: float) -> None:
        if self._context.stopping.wait(max(seconds, 0)):
            raise Stopped


def _own_headers(context: Context) -> dict[str, dict[str, str]]:
    """By origin, the headers that may hold secrets: only the origins that the user named get them."""
    by_origin: dict[str, dict[str, str]] = {}
    for given in context.start_urls:
        if url := addresses.normalise(given):
            headers = dict(context.web.headers)
            parsed = httpx.URL(given)
            if parsed.userinfo:
                secret = base64.b64encode(f"{parsed.username}:{parsed.password}".encode()).decode()
                headers["Authorization"] = f"Basic {secret}"
            origin = addresses.origin(url)
            for allowed in (origin, origin.replace("http:", "https:", 1)):
                by_origin.setdefault(allowed, {}).update(headers)
    return by_origin


def _redirected(request: Request, response: Response, status: int) -> Request:
    url = addresses.absolute(response.url, response.headers["location"])
    request = replace(request, url=url, from_public=response.is_public)
    if status in (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT):  # These keep the method.
        return request
    return replace(request, method="GET", body=None)


def _status_line(raw: httpx.Response) -> str:
    return f"HTTP {raw.status_code} {raw.reason_phrase}".strip()


def _is_unwanted_part(raw: httpx.Response) -> bool:
    if raw.status_code != HTTPStatus.PARTIAL_CONTENT or "range" in raw.request.headers:
        return False
    span = _FROM_THE_START.fullmatch(raw.headers.get("content-range", "").strip())
    return span is None or int(span["last"]) + 1 != int(span["size"])


def _status_error(url: str, raw: httpx.Response, cause: str) -> FetchError:
    error = FetchError(url, cause)
    error.status = raw.status_code
    return error


def _describe(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "timed out; raise --timeout to wait longer"
    if isinstance(error, httpx.ConnectError):
        return f"cannot connect: {error}"
    return f"the request failed: {error or type(error).__name__}"


def _retry_after(headers: httpx.Headers) -> float:
    """The seconds that the server asks for, as a number or as a date."""
    value = headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
