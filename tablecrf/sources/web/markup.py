"""Finds the links in a page or a style sheet. No tree is built, so nesting costs nothing."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from lxml import etree
from w3lib.encoding import html_to_unicode

from tablecrf.sources.settings import WebSettings
from tablecrf.sources.web.addresses import absolute
from tablecrf.sources.web.agents import forbids_following, product_tokens

_IMPORT = re.compile(r"""@import\s*+(?:url\(\s*+)?["']?([^"')\s;]+)""", re.I)
_REFRESH = re.compile(r"""[\d.\s]*+[;,]\s*+(?:url\s*+=\s*+)?["']?([^"']+)""", re.I)


@dataclass
class Links:
    """Absolute URLs, in the order of the source."""

    pages: list[str] = field(default_factory=list)
    stylesheets: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def page_links(
    url: str, content: bytes, content_type: str | None, user_agent: str = WebSettings.user_agent
) -> Links:
    scanner = _PageScanner(user_agent)
    encoding, text = html_to_unicode(content_type, content)
    parser = etree.HTMLParser(target=scanner, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    with suppress(etree.LxmlError):  # Keep the links up to the damage.
        etree.fromstring(text.encode(errors="replace"), parser)
    base = absolute(url, scanner.base or "") or url
    pages = (
        [] if scanner.nofollow else [absolute(base, link, encoding) for link in dict.fromkeys(scanner.pages)]
    )
    sheets = [absolute(base, link) for link in scanner.stylesheets]
    return Links(pages, sheets + imports(base, "".join(scanner.style)))


def imports(url: str, stylesheet: str) -> list[str]:
    return [absolute(url, link) for link in _IMPORT.findall(stylesheet)]


class _PageScanner:
    def __init__(self, user_agent: str) -> None:
        self._user_agent = user_agent
        self._meta_names = {"robots", "tablecrf", *product_tokens(user_agent)}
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
        if attributes.get("name", "").lower() in self._meta_names:
            self.nofollow |= forbids_following(content, self._user_agent)
        elif attributes.get("http-equiv", "").lower() == "refresh" and (target := _REFRESH.match(content)):
            self.pages.append(target[1])

    def data(self, text: str) -> None:
        if self._tag == "style":
            self.style.append(text)

    def close(self) -> None:
        """Required of a parser's target."""
