"""Relative links made absolute."""

from functools import lru_cache
from pathlib import Path
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from tablecrf.document import Document


def base_url(tree: LexborHTMLParser, document: Document) -> str:
    url = document.base_url or document.location
    if "://" not in url:
        url = Path(url).absolute().as_uri()
    base = tree.css_first("base[href]")
    return resolve(url, base.attributes["href"] or "") if base else url


def resolve(base: str, link: str) -> str:
    link = link.strip()
    if link.startswith(("http://", "https://")):
        return link
    try:
        # `urljoin` takes longer than reading the cell, and most links are plain paths from the root.
        if link[:1] == "/" and link[1:2] != "/" and "/." not in link:
            return _root(base) + link
        return urljoin(base, link)
    except ValueError:
        return link


@lru_cache(maxsize=64)
def _root(base: str) -> str:
    return urljoin(base, "/").removesuffix("/")
