"""Makes a response into a Document: rendered if asked, and with its style sheets fetched beforehand."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from cachetools import LRUCache

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.messages import Harm
from tablecrf.sources import media
from tablecrf.sources.context import Context, is_url
from tablecrf.sources.items import Notice, PassedOver, warning_about
from tablecrf.sources.web import addresses, markup
from tablecrf.sources.web.fetcher import Fetcher, Request, Response

_MAX_STYLESHEETS_A_PAGE = 100
_MAX_CACHED_BYTES = 64_000_000
_ENTRY_BYTES = 500
"""A guess at what an entry costs beside its content, so that failures fill the cache too."""

Check = Callable[[Request], None] | None


@dataclass(frozen=True)
class FetchedStylesheets:
    """A page's style sheets by URL. It travels with the Document, so that workers need no network."""

    by_url: dict[str, bytes]

    def __call__(self, url: str) -> bytes | None:
        # The readers join URLs without escaping them, and so did the crawl states of release 0.1.0.
        return self.by_url.get(url.partition("#")[0]) or self.by_url.get(addresses.absolute(url, url))


class Pages:
    def __init__(self, context: Context) -> None:
        self._fetcher = context.shared(Fetcher)
        self._cache: LRUCache[tuple[str, bool], Response | None] = LRUCache(_MAX_CACHED_BYTES, _size)
        self._notices: list[Notice] = []
        self._user_agent = context.web.user_agent
        self._browser = None
        if context.web.render:
            from tablecrf.sources.web.browser import Browser

            self._browser = Browser(context)

    def rendered(self, response: Response, check: Check = None) -> Response:
        """With `--render`, the page after its scripts have run."""
        if self._browser is None or not media.is_html(response.content_type, response.content):
            return response

        def fetch(request: Request, is_static: bool) -> Response | None:
            request = replace(request, from_public=response.is_public, check=check, paced=False)
            return self._cached(request) if is_static else self._part(request)

        return self._browser.render(response, fetch)

    def links(self, response: Response) -> markup.Links:
        if not media.is_html(response.content_type, response.content):
            return markup.Links()
        return markup.page_links(response.url, response.content, response.content_type, self._user_agent)

    def document(self, response: Response, links: markup.Links, check: Check = None) -> Document:
        sheets: dict[str, bytes] = {}
        seen: set[str] = set()
        waiting = deque((url, response.is_public) for url in links.stylesheets)
        while waiting and len(seen) < _MAX_STYLESHEETS_A_PAGE:
            url, from_public = waiting.popleft()
            if url in seen or not is_url(url):
                continue
            seen.add(url)
            if sheet := self._cached(Request(url, from_public, check)):
                sheets[url] = sheet.content
                imported = markup.imports(url, sheet.content.decode(errors="replace"))
                waiting.extend((link, sheet.is_public) for link in imported)
        if any(url not in seen for url, _ in waiting):
            text = f"only the first {_MAX_STYLESHEETS_A_PAGE} of its style sheets are read"
            self._notices.append(warning_about(response.url, Harm.WRONG, "missing parts of pages", text))
        return Document(
            response.url,
            response.content,
            content_type=response.content_type,
            stylesheets=FetchedStylesheets(sheets),
        )

    def take_notices(self) -> list[Notice]:
        """What went wrong with the parts of pages since the last call."""
        notices, self._notices = self._notices, []
        return notices

    def _cached(self, request: Request) -> Response | None:
        """A part that pages share. The one that was used longest ago is forgotten first."""
        key = (request.url, request.from_public)
        if key in self._cache:
            return self._cache[key]
        response = self._cache[key] = self._part(request)
        return response

    def _part(self, request: Request) -> Response | None:
        """A style sheet, a script or a script's data. A failure gives None and leaves a notice."""
        try:
            return self._fetcher.get(request)
        except SourceError as error:
            cause = error.cause
        except PassedOver as passed:
            cause = passed.notice.warning or passed.notice.reason
        self._notices.append(
            warning_about(
                request.url,
                Harm.WRONG,
                "missing parts of pages",
                f"the page is read without this part: {cause}",
            )
        )
        return None


def _size(response: Response | None) -> int:
    """At most the whole cache, which would refuse more."""
    return min(_ENTRY_BYTES + (len(response.content) if response else 0), _MAX_CACHED_BYTES)
