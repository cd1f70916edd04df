"""robots.txt, as RFC 9309 defines it."""

from dataclasses import dataclass

from cachetools import TLRUCache
from protego import Protego

from tablecrf.errors import SourceError
from tablecrf.messages import Caution, Harm
from tablecrf.sources.items import PassedOver
from tablecrf.sources.web import addresses, agents
from tablecrf.sources.web.fetcher import Fetcher, FetchError, Request

# RFC 9309 asks that 500 KiB be read (2.5), and that a copy be kept for a day at most (2.4).
_MAX_BYTES = 512_000
_SECONDS_KEPT = 24 * 60 * 60
_SECONDS_KEPT_IF_UNREACHABLE = 60
_LONGEST_CRAWL_DELAY = 24 * 60 * 60
_MAX_ORIGINS = 1_000
_REASON = "forbidden by robots.txt"


@dataclass(frozen=True)
class _Rules:
    parsed: Protego
    failure: str = ""
    """Why robots.txt is unreachable, which forbids everything."""


def _expiry(origin: str, rules: _Rules, now: float) -> float:
    return now + (_SECONDS_KEPT_IF_UNREACHABLE if rules.failure else _SECONDS_KEPT)


class Robots:
    def __init__(self, fetcher: Fetcher, user_agent: str) -> None:
        self._fetcher = fetcher
        self._user_agent = user_agent
        self._by_origin: TLRUCache[str, _Rules] = TLRUCache(_MAX_ORIGINS, _expiry)

    def check(self, request: Request) -> None:
        rules = self._rules(request)
        if rules.failure:
            warning = Caution(
                Harm.LOST,
                "unreadable robots.txt",
                f"not fetched, because robots.txt cannot be read: {rules.failure}",
            )
            raise PassedOver(request.url, _REASON, warning)
        if not rules.parsed.can_fetch(request.url, agents.OURS):
            raise PassedOver(request.url, _REASON)

    def crawl_delay(self, request: Request) -> float:
        return self._rules(request).parsed.crawl_delay(agents.OURS) or 0

    def sitemaps(self, request: Request) -> list[str]:
        return list(self._rules(request).parsed.sitemaps)

    def _rules(self, request: Request) -> _Rules:
        origin = addresses.origin(request.url)
        rules = self._by_origin.get(origin)
        if rules is None:
            rules = self._by_origin[origin] = self._fetch(
                Request(f"{origin}/robots.txt", request.from_public)
            )
            if delay := rules.parsed.crawl_delay(agents.OURS):
                self._fetcher.crawl_delays[addresses.host(origin)] = min(delay, _LONGEST_CRAWL_DELAY)
        return rules

    def _fetch(self, request: Request) -> _Rules:
        try:
            content = self._fetcher.get(request).content
        except PassedOver as passed:
            return _Rules(Protego.parse(""), passed.notice.warning)
        except SourceError as error:
            is_absent = isinstance(error, FetchError) and error.is_absent
            return _Rules(Protego.parse(""), "" if is_absent else error.cause)
        # Protego would take a byte order mark for part of the first line.
        text = content[:_MAX_BYTES].decode("utf-8-sig", errors="replace")
        return _Rules(Protego.parse(agents.for_agent(text, self._user_agent)))
