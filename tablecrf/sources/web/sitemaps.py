"""The URLs in a sitemap, in each form that sitemaps.org allows: XML, RSS, Atom and plain text."""

import re
from collections.abc import Mapping
from contextlib import suppress

from lxml import etree

from tablecrf import compressed
from tablecrf.sources.context import is_url
from tablecrf.sources.web.addresses import absolute
from tablecrf.sources.web.markup import Links

_HEAD_BYTES = 100_000
"""Room for a long comment before the root element."""
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_ROOT = re.compile(rb"(\s|<!--.*?-->|<[?!][^>]*+>)*+<(\w+:)?(urlset|sitemapindex|rss|feed|RDF)\b", re.S)


def is_xml_sitemap(content: bytes) -> bool:
    return _ROOT.match(_head(content)) is not None


def is_list_of_urls(content: bytes) -> bool:
    lines = _head(content).decode(errors="replace").split()
    if len(content) > _HEAD_BYTES:
        del lines[-1:]  # It may be cut short.
    return bool(lines) and all(map(is_url, lines))


def sitemap_links(url: str, content: bytes) -> Links:
    """Those of a sitemap that is unpacked. Anything else, such as an error page, has none."""
    content = content.removeprefix(_BYTE_ORDER_MARK).lstrip()
    if not content.startswith((b"<", b"\xff\xfe", b"\xfe\xff")):  # XML may be in UTF-16.
        lines = map(str.strip, content.decode(errors="replace").splitlines())
        return Links([absolute(url, line) for line in lines if is_url(line)])
    scanner = _Scanner()
    parser = etree.XMLParser(target=scanner, resolve_entities=False, recover=True)  # type: ignore[arg-type]
    with suppress(etree.LxmlError):  # Keep the links up to the damage.
        etree.fromstring(content, parser)
    pages = [absolute(url, link) for link in scanner.pages]
    return Links(pages, sitemaps=[absolute(url, link) for link in scanner.sitemaps])


def _head(content: bytes) -> bytes:
    return compressed.head(content, _HEAD_BYTES).removeprefix(_BYTE_ORDER_MARK)


class _Scanner:
    def __init__(self) -> None:
        self.pages: list[str] = []
        self.sitemaps: list[str] = []
        self._open: list[str] = []
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append(tag.rpartition("}")[2])
        self._text = []
        is_atom_link = self._open[-2:] == ["entry", "link"] and "href" in attributes
        if is_atom_link and attributes.get("rel", "alternate") == "alternate":
            # With entities unresolved, libxml2 hands over an attribute's ampersand as a reference.
            self.pages.append(attributes["href"].replace("&#38;", "&"))

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        text = "".join(self._text).strip()
        if text and self._open[-2:] in (["url", "loc"], ["item", "link"]):
            self.pages.append(text)
        elif text and self._open[-2:] == ["sitemap", "loc"]:
            self.sitemaps.append(text)
        self._open.pop()

    def close(self) -> None:
        """Required of a parser's target."""
