"""The URLs in a sitemap, in each form that sitemaps.org allows: XML, RSS, Atom and plain text."""

import re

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
    parser = etree.XMLParser(resolve_entities=False, recover=True)  # It keeps the links up to any damage.
    try:
        root = etree.fromstring(content, parser)
    except etree.LxmlError:
        return Links()
    if root is None:
        return Links()
    pages = _links(url, root, "url/{*}loc", "item/{*}link")
    for link in root.iterfind(".//{*}entry/{*}link[@href]"):
        if link.get("rel", "alternate") == "alternate":
            pages.append(absolute(url, link.get("href", "")))
    return Links(pages, sitemaps=_links(url, root, "sitemap/{*}loc"))


def _links(url: str, root: etree._Element, *paths: str) -> list[str]:
    texts = ((each.text or "").strip() for path in paths for each in root.iterfind(".//{*}" + path))
    return [absolute(url, text) for text in texts if text]


def _head(content: bytes) -> bytes:
    return compressed.head(content, _HEAD_BYTES).removeprefix(_BYTE_ORDER_MARK)
