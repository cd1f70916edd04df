"""Runs a page's scripts in Chromium.

The browser has no network of its own. Each request goes through the caller's `fetch`, and so through
the same guard, robots.txt and limits as any other.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

import httpx

from tablecrf.errors import SourceError, UsageError, install_command
from tablecrf.sources.context import Context
from tablecrf.sources.web import addresses
from tablecrf.sources.web.fetcher import Request, Response, Stopped

try:
    from playwright import sync_api as playwright
except ImportError:
    raise UsageError(f"--render needs Playwright: {install_command('render')}") from None

Fetch = Callable[[Request, bool], Response | None]
"""Takes a request, and whether its answer may be kept for other pages."""

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_STATIC = ("script", "stylesheet")
_OWN_HEADERS = {"accept-encoding", "content-encoding", "content-length", "transfer-encoding", "host"}
_SETTLE_MILLISECONDS = 10_000
_LATE_TABLE_MILLISECONDS = 2_000
_SOURCE = "() => (document.doctype ? '<!DOCTYPE html>' : '') + document.documentElement.outerHTML"


class Browser:
    def __init__(self, context: Context) -> None:
        program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
        if program is None:
            raise UsageError("--render needs Chromium or Chrome on PATH, such as Debian's chromium package")
        self._context = context
        self._program = program
        self._open = ExitStack()
        self._browser: playwright.Browser | None = None
        # Playwright must stay in one thread, and one without a running event loop such as Jupyter's.
        self._thread = context.enter_context(ThreadPoolExecutor(1, "tablecrf-browser"))
        context.callback(self._thread.submit, self._close)

    def render(self, response: Response, fetch: Fetch) -> Response:
        html = self._thread.submit(self._render, response, fetch).result()
        content = html.encode(errors="replace")
        self._context.options.check_limit("max_bytes", len(content), response.url)
        headers = httpx.Headers(response.headers)
        headers["content-type"] = "text/html; charset=utf-8"
        return replace(response, headers=headers, content=content)

    def _render(self, response: Response, fetch: Fetch) -> str:
        web = self._context.web
        try:
            session = self._running().new_context(
                user_agent=web.user_agent, service_workers="block", accept_downloads=False
            )
            with session:
                session.set_default_timeout(web.timeout * 1000)
                session.route("**/*", partial(_answer, [response], fetch))
                return _settled_source(session.new_page(), response.url, web.timeout * 1000)
        except playwright.TimeoutError as error:
            raise SourceError(response.url, "rendering timed out; raise --timeout to wait longer") from error
        except playwright.Error as error:
            raise SourceError(response.url, f"cannot be rendered: {_first_line(error)}") from error

    def _running(self) -> playwright.Browser:
        if self._browser is None or not self._browser.is_connected():
            self._close()
            launch = partial(
                self._open.enter_context(playwright.sync_playwright()).chromium.launch,
                executable_path=self._program,
                args=_NO_NETWORK,
                handle_sigint=False,
                chromium_sandbox=os.name == "nt" or os.geteuid() != 0,  # It refuses to sandbox root.
            )
            try:
                self._browser = self._open.enter_context(launch())
            except playwright.Error as error:
                raise UsageError(f"--render cannot start {self._program}: {_first_line(error)}") from error
        return self._browser

    def _close(self) -> None:
        with suppress(Exception):  # After Ctrl-C the browser may be gone already.
            self._open.close()


def _settled_source(page: playwright.Page, url: str, milliseconds: float) -> str:
    page.goto(url)
    with suppress(playwright.TimeoutError):  # Some pages never stop asking for things.
        page.wait_for_load_state("networkidle", timeout=min(milliseconds, _SETTLE_MILLISECONDS))
    with suppress(playwright.TimeoutError):
        cells = "td, [role=cell], [role=gridcell]"
        page.wait_for_selector(cells, state="attached", timeout=_LATE_TABLE_MILLISECONDS)
    # Not `page.content()`, which waits for ever on a script that never ends.
    return str(page.wait_for_function(_SOURCE).json_value())


def _answer(unserved_page: list[Response], fetch: Fetch, route: playwright.Route) -> None:
    asked = route.request
    response = None
    if asked.is_navigation_request():
        response = unserved_page.pop() if unserved_page else None
    elif asked.resource_type in (*_STATIC, "xhr", "fetch"):
        headers = {name: value for name, value in asked.headers.items() if name not in _OWN_HEADERS}
        request = Request(asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer)
        with suppress(Stopped):
            response = fetch(request, asked.resource_type in _STATIC)
    with suppress(playwright.Error):  # The page may have closed in the meantime.
        if response is None:
            route.abort("aborted")  # This code leaves the page as it is, if it tried to leave.
            return
        headers = {name: value for name, value in response.headers.items() if name not in _OWN_HEADERS}
        # Without this header, Playwright would let any origin read the response.
        headers.setdefault("access-control-allow-origin", addresses.origin(response.url))
        route.fulfill(headers=headers, body=response.content)


def _first_line(error: playwright.Error) -> str:
    return error.message.partition("\n")[0]
