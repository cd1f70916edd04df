"""The spelling of URLs: one form to request, one to compare, and which site each belongs to."""

import re
from functools import lru_cache, partial
from urllib.parse import quote, urlsplit

import httpx
from ada_url import join_url
from w3lib.url import canonicalize_url

_MAX_LENGTH = 8_000
"""What RFC 9110 (4.1) asks servers to support."""
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|msclkid")


def absolute(base: str, link: str, encoding: str = "utf-8") -> str:
    """The URL that a browser requests for a link (WHATWG URL standard). Empty if the link makes none.

    `encoding` is the page's. It applies to the query, while a path is always in UTF-8.
    """
    address, mark, query = link.partition("#")[0].partition("?")
    if not query.isascii() and not encoding.startswith("utf"):
        query = _BEYOND_ASCII.sub(partial(_escaped, encoding), query)
    try:
        return join_url(base, address + mark + query).partition("#")[0]
    except ValueError:
        return ""


def _escaped(encoding: str, character: re.Match[str]) -> str:
    """A character that the encoding lacks is sent as `&#NUMBER;`."""
    return quote(character[0], safe="", encoding=encoding, errors="xmlcharrefreplace")


@lru_cache(maxsize=8192)
def normalise(url: str) -> str | None:
    """The URL without fragment, password, default port or dot segments. None unless it is HTTP(S)."""
    try:
        parsed = httpx.URL(url)
        if parsed.scheme not in ("http", "https") or not parsed.host or len(url) > _MAX_LENGTH:
            return None
        normal = str(parsed.copy_with(fragment=None, userinfo=b"", raw_path=parsed.raw_path))
        urlsplit(normal).port  # noqa: B018 (raises if it is out of range)
    except (httpx.InvalidURL, ValueError):
        return None
    return normal


@lru_cache(maxsize=8192)
def identity(url: str) -> str:
    """Equal for normal URLs that differ only in escapes, the order of parameters, or tracking."""
    address, _, query = canonicalize_url(url).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair.partition("=")[0])]
    return f"{address}?{'&'.join(kept)}" if kept else address


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


def site(url: str) -> str:
    """Host and port, whatever the scheme, with or without `www`."""
    return urlsplit(url).netloc.removeprefix("www.")
