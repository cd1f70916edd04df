"""The source that follows links: breadth first, politely, and able to go on after being killed."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from tablecrf.errors import SourceError
from tablecrf.formats import format_named_by, format_served_as
from tablecrf.messages import Caution, Harm
from tablecrf.sources import media
from tablecrf.sources.context import Context, without_password
from tablecrf.sources.items import Loaded, Notice, PassedOver, RunSuspended, as_source_error, warning_about
from tablecrf.sources.web import addresses, agents, compression, markup, sitemaps
from tablecrf.sources.web.fetcher import Fetcher, FetchError, Request, Response
from tablecrf.sources.web.pages import Pages
from tablecrf.sources.web.robots import Robots
from tablecrf.sources.web.state import Link, Role, State

# These decide which pages a crawl holds, so it cannot go on with other values.
_DEFINING = ("max_depth", "include", "exclude", "any_site", "sitemaps", "render")
_UNREMARKABLE_DELAY = 5
"""In seconds. A longer Crawl-delay is announced, so that the run does not seem to hang."""
_KNOWN_REDIRECT = "redirect to a known page"
_FILE_NAME = re.compile(r"""filename\*?=(?:[\w-]*'[\w-]*')?"?([^";]+)""", re.I)


def crawl(location: str, context: Context) -> Iterator[Loaded]:
    """All the start URLs of a run make one crawl, which the first of them gives."""
    if addresses.normalise(location) is None:
        raise SourceError(without_password(location), "not a valid HTTP URL")
    return context.shared(_Crawl).items


@dataclass
class _Visit:
    """What came of one link: the URLs requested for it, the links found, and the items to yield."""

    link: Link
    requested: list[str] = field(default_factory=list)
    found: list[Link] = field(default_factory=list)
    items: list[Loaded] = field(default_factory=list)


class _Crawl:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._web = web = context.web
        self._fetcher = context.shared(Fetcher)
        self._pages = context.shared(Pages)
        self._robots = Robots(self._fetcher, web.user_agent)
        starts = _normalised(context.start_urls)
        self._starts = [url for url in starts if not media.has_warc_suffix(urlsplit(url).path)]
        settings = json.dumps({"urls": self._starts, **{name: getattr(web, name) for name in _DEFINING}})
        self._state = State(_state_path(web.state, settings), settings)
        self._finished = False
        context.push(self._close)
        self.items = self._run()

    def _close(self, kind: object, error: BaseException | None, traceback: object) -> None:
        state = self._state
        is_done = self._finished and error is None
        can_resume = state.pages_requested > 0 and not is_done
        state.close(delete=not can_resume)
        if error is not None and state.path and can_resume:
            error.add_note(f"run the same command to resume the crawl, which is kept in {state.path}")

    def _run(self) -> Iterator[Loaded]:
        state, most = self._state, self._web.max_pages
        if state.pages_requested:
            text = f"resuming a crawl after page {state.pages_requested:,}; delete this file to start again"
            yield warning_about(str(state.path), Harm.PROGRESS, "resumed crawl", text)
        state.begin([Link(url, Role.START, 0, False) for url in self._starts])
        self._estimate()
        yield from state.kept_items()
        while state.pages_requested < most and state.sitemaps_requested < most:
            link = state.next_link()
            if link is None:
                break
            if link.role is Role.START:
                yield from self._warn_of_slow_pace(link.url)
            visit = self._visit(link)
            if answer := self._request_to_wait(visit):
                # The visit is not recorded, so that it is made again. Without a state, nothing can resume.
                cause = f"{answer}, so the crawl stops here"
                if state.path:
                    raise RunSuspended(f"{link.url}: {cause}")
                yield SourceError(link.url, cause)
                return
            state.record(link, visit.requested, visit.found, visit.items)
            self._estimate()
            yield from visit.items
        if state.waiting:
            text = f"stopped at --max-pages {most}; links not yet followed: {state.waiting:,}"
            yield warning_about(self._starts[0], Harm.LOST, "--max-pages", text)
        self._finished = True

    def _request_to_wait(self, visit: _Visit) -> str | None:
        """The answer, if one of the crawl's own sites has asked to be left alone. Others only lose links."""
        own = self._state.sites
        if visit.link.role is Role.START:
            own = own | set(map(addresses.site, visit.requested))
        return next((answer for site, answer in self._fetcher.busy_sites.items() if site in own), None)

    def _warn_of_slow_pace(self, url: str) -> Iterator[Notice]:
        delay = self._robots.crawl_delay(Request(url))
        if delay > max(self._web.pause, _UNREMARKABLE_DELAY):
            yield warning_about(
                url, Harm.PROGRESS, "slow crawl", f"robots.txt asks for {delay:g} seconds between requests"
            )

    def _estimate(self) -> None:
        known = self._state.pages_requested + self._state.waiting
        self._context.expected_pages = min(known, self._web.max_pages)

    def _visit(self, link: Link) -> _Visit:
        visit = _Visit(link)
        wanted = None if link.role in (Role.START, Role.SITEMAP) else _is_document
        try:
            response = self._fetcher.get(
                Request(link.url, link.from_public, partial(self._admit, visit), wanted)
            )
            if _is_sitemap(link, response):
                content = compression.unpack(response.url, response.content, "gzip", self._context.options)
                self._follow(visit, response, sitemaps.sitemap_links(response.url, content), Role.LISTED)
            else:
                self._read_page(visit, response)
        except (SourceError, PassedOver) as error:
            visit.items += _failure(link, error)
        except Exception as error:  # One page must not end the crawl, now or on each resumption.
            visit.items.append(as_source_error(link.url, error))
        visit.items[:0] = self._pages.take_notices()
        return visit

    def _admit(self, visit: _Visit, request: Request) -> None:
        """Raise unless the link, or a redirect of it, may be requested."""
        url = request.url
        if visit.requested and self._state.was_visited(url):
            raise PassedOver(visit.link.url, _KNOWN_REDIRECT)
        if visit.link.role in (Role.LINK, Role.LISTED):
            if not self._in_scope(url):
                raise PassedOver(visit.link.url, "redirect out of the crawl")
            if media.has_other_suffix(urlsplit(url).path):
                raise PassedOver(url, media.NOT_A_DOCUMENT)
        self._robots.check(request)
        visit.requested.append(url)

    def _read_page(self, visit: _Visit, response: Response) -> None:
        is_start = visit.link.role is Role.START
        response = self._pages.rendered(response, self._robots.check)
        links = self._pages.links(response)
        if is_start or (response.content and not media.lacks_tables(response.content)):
            visit.items.append(self._pages.document(response, links, self._robots.check))
        else:
            visit.items.append(Notice(response.url, media.NO_TABLE))
        tags = response.headers.get_list("x-robots-tag")
        if any(agents.forbids_following(tag, self._web.user_agent) for tag in tags):
            links.pages = []
        if is_start and self._web.sitemaps:
            named = self._robots.sitemaps(Request(response.url, response.is_public)) or ["/sitemap.xml"]
            links.sitemaps = [addresses.absolute(response.url, url) for url in named]
        self._follow(visit, response, links, Role.LINK)

    def _follow(self, visit: _Visit, response: Response, links: markup.Links, role: Role) -> None:
        depth = visit.link.depth
        if visit.link.role is Role.START:  # Where a start URL redirects to is the site that was meant.
            self._state.sites.add(addresses.site(response.url))
        if self._web.max_depth is not None and depth >= self._web.max_depth:
            return
        for url in _normalised(links.sitemaps):
            visit.found.append(Link(url, Role.SITEMAP, depth, response.is_public))
        for url in _normalised(links.pages):
            if self._in_scope(url):
                visit.found.append(Link(url, role, depth + 1, response.is_public))

    def _in_scope(self, url: str) -> bool:
        web = self._web
        return (
            (web.any_site or addresses.site(url) in self._state.sites)
            and (not web.include or any(re.search(pattern, url) for pattern in web.include))
            and not any(re.search(pattern, url) for pattern in web.exclude)
        )


def _normalised(urls: list[str]) -> Iterator[str]:
    """Without those that are no HTTP URLs."""
    return filter(None, map(addresses.normalise, urls))


def _is_document(response: Response) -> bool:
    """True if the headers show a document, and False if they leave it open. Raises if it is none."""
    named = _FILE_NAME.search(response.headers.get("content-disposition", ""))
    name = named[1] if named else media.file_name(response.url)
    if media.may_hold_tables(response.content_type, name):
        return True
    if media.says_nothing(response.content_type, name):
        return False
    raise PassedOver(response.url, media.NOT_A_DOCUMENT)


def _is_sitemap(link: Link, response: Response) -> bool:
    if link.role is Role.SITEMAP or sitemaps.is_xml_sitemap(response.content):
        return True
    # A CSV file may be one column of URLs.
    may_be_text = link.role is Role.START and format_named_by(media.file_name(response.url)) is None
    return (
        may_be_text
        and format_served_as(response.content_type) is None
        and sitemaps.is_list_of_urls(response.content)
    )


def _failure(link: Link, error: SourceError | PassedOver) -> list[Loaded]:
    """Only the user's own URLs, and documents past a limit, make the run fail."""
    if isinstance(error, PassedOver):
        is_failure = link.role is Role.START and error.notice.reason != _KNOWN_REDIRECT
        return [as_source_error(link.url, error) if is_failure else error.notice]
    if link.role is Role.START or not isinstance(error, FetchError):
        return [error]
    if link.role is not Role.SITEMAP:
        return [
            Notice(link.url, "dead link", Caution(Harm.LEFT_OUT, "dead links", f"dead link: {error.cause}"))
        ]
    if error.is_absent:  # Most sites have no sitemap.
        return []
    return [
        warning_about(link.url, Harm.LOST, "unreadable sitemap", f"the sitemap cannot be read: {error.cause}")
    ]


def _state_path(given: str | None, settings: str) -> Path | None:
    """In a folder, each crawl has a file that is named after its settings."""
    if given is None:
        return None
    if os.fspath(given).endswith(("/", os.sep)) or Path(given).is_dir():
        return Path(given, f"crawl-{hashlib.sha256(settings.encode()).hexdigest()[:16]}.state")
    return Path(given)
