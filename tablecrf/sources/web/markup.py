"""Finds the links in a page, a style sheet or a sitemap. No tree is built, so nesting costs nothing."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin

from lxml import etree
from w3lib.encoding import html_to_unicode

_IMPORT = re.compile(r"""@import\s*+(?:url\(\s*+)?["']?([^"')\s;]+)""", re.I)
_REFRESH = re.compile(r"""[\d.\s]*+[;,]\s*+(?:url\s*+=\s*+)?["']?([^"']+)""", re.I)
_SITEMAP = re.compile(rb"(\xef\xbb\xbf)?(\s|<[?!][^>]*+>)*+<(\w+:)?(urlset|sitemapindex)\b")


@dataclass
class Links:
    """Absolute URLs, in the order of the source."""

    pages: list[str] = field(default_factory=list)
    stylesheets: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def absolute(base: str, link: str) -> str:
    """Empty if the link makes no URL."""
    try:
        return urljoin(base, link.strip()).partition("#")[0]
    except ValueError:
        return ""


def forbids_following(robots_directives: str) -> bool:
    return bool({"nofollow", "none"} & set(re.split(r"[\s,]+", robots_directives.lower())))


def page_links(url: str, content: bytes, content_type: str | None) -> Links:
    scanner = _PageScanner()
    text = html_to_unicode(content_type, content)[1]
    parser = etree.HTMLParser(target=scanner, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    with suppress(etree.LxmlError):  # Keep the links up to the damage.
        etree.fromstring(text.encode(errors="replace"), parser)
    base = absolute(url, scanner.base or "") or url
    pages = [] if scanner.nofollow else [absolute(base, link) for link in dict.fromkeys(scanner.pages)]
    sheets = [absolute(base, link) for link in scanner.stylesheets]
    return Links(pages, sheets + imports(base, "".join(scanner.style)))


def imports(url: str, stylesheet: str) -> list[str]:
    return [absolute(url, link) for link in _IMPORT.findall(stylesheet)]


def is_sitemap(head: bytes) -> bool:
    return _SITEMAP.match(head) is not None


def sitemap_links(url: str, content: bytes) -> Links:
    scanner = _SitemapScanner()
    parser = etree.XMLParser(target=scanner, resolve_entities=False, recover=True)  # type: ignore[arg-type]
    with suppress(etree.LxmlError):
        etree.fromstring(content.lstrip(), parser)
    pages = [absolute(url, link) for link in scanner.found["url"]]
    sitemaps = [absolute(url, link) for link in scanner.found["sitemap"]]
    return Links(pages, sitemaps=sitemaps)


class _PageScanner:
    def __init__(self) -> None:
        self.base: str | None = None
        self.nofollow = False
        self.pages: list[str] = []
        self.stylesheets: list[str] = []
        self.style: list[str] = []
        self._tag = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._tag = tag
        if tag in ("a", "area", "link") and "href" in attributes:
            self._link(tag, attributes)
        elif tag in ("frame", "iframe") and "src" in attributes:
            self.pages.append(attributes["src"])
        elif tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag == "meta":
            self._meta(attributes)

    def _link(self, tag: str, attributes: Mapping[str, str]) -> None:
        relations = set(attributes.get("rel", "").lower().replace(",", " ").split())
        if tag == "link" and "stylesheet" in relations:
            if "alternate" not in relations and attributes.get("media", "").strip().lower() != "print":
                self.stylesheets.append(attributes["href"])
        elif "nofollow" not in relations and (tag != "link" or relations & {"canonical", "next", "prev"}):
            self.pages.append(attributes["href"])

    def _meta(self, attributes: Mapping[str, str]) -> None:
        content = attributes.get("content", "")
        if attributes.get("name", "").lower() in ("robots", "tablecrf"):
            self.nofollow |= forbids_following(content)
        elif attributes.get("http-equiv", "").lower() == "refresh" and (target := _REFRESH.match(content)):
            self.pages.append(target[1])

    def data(self, text: str) -> None:
        if self._tag == "style":
            self.style.append(text)

    def close(self) -> None:
        """Required of a parser's target."""


class _SitemapScanner:
    def __init__(self) -> None:
        self.found: dict[str, list[str]] = {"url": [], "sitemap": []}
        self._open: list[str] = []
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append(tag.rpartition("}")[2])
        self._text = []

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        if self._open.pop() == "loc" and self._open and self._open[-1] in self.found:
            self.found[self._open[-1]].append("".join(self._text))

    def close(self) -> None:
        """Required of a parser's target."""
