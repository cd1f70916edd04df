"""Relative links made absolute."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from tablecrf.document import Document

_PLAIN_LINK = re.compile(r"(//|/|(?:\.\./)*)[\w%-][\w%.-]*+(?:/[^/.?#\s][^/?#\s]*+)*+/?(?:[?#]\S++)?")


def base_url(tree: LexborHTMLParser, document: Document) -> str:
    """What the page's links are relative to: its `<base>`, else its own address."""
    url = document.base_url or document.location
    if "://" not in url:
        url = Path(url).absolute().as_uri()
    base = tree.css_first("base[href]")
    return resolve(url, base.attributes["href"] or "") if base else url


def resolve(base: str, link: str) -> str:
    link = link.strip()
    if "\\" in link:  # Before the query, a browser reads a backslash as a slash.
        link = re.sub(r"^[^?#]+", lambda path: path[0].replace("\\", "/"), link)
    if link.startswith(("http://", "https://")):
        return link
    try:
        # `urljoin` takes longer than reading the cell, and most links only need a prefix.
        if plain := _PLAIN_LINK.fullmatch(link):
            return _prefix(base, plain[1]) + link[plain.end(1) :]
        return urljoin(base, link)
    except ValueError:
        return link


@lru_cache(maxsize=256)
def _prefix(base: str, start: str) -> str:
    """What the start of a link, such as `/` or `../`, stands for."""
    return urljoin(base, start + "x")[:-1]
