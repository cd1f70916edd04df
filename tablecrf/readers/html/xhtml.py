"""XHTML, which a browser parses as XML. There `<title/>` is empty; in HTML it holds the rest of the page."""

import html
import re

from tablecrf.document import Document
from tablecrf.readers.html.nesting import VOID

_XHTML_NAME = re.compile(r"\.xht(?:ml)?(?:\.gz)?(?:$|\?)", re.IGNORECASE)
_HTML_NAME = re.compile(r"\.html?(?:\.gz)?$", re.IGNORECASE)
_RAW_TEXT_CLOSED = re.compile(r"<(?:title|script|style|textarea|iframe)(?:\s[^<>]*)?/>")
_DIFFERENCE = re.compile(
    r"""<(?P<tag>[A-Za-z][^\s/<>]*+)(?P<attributes>(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+)/>"""
    r"|<(?P<raw>script|style)[\s>].*?(?:</(?P=raw)>|\Z)"
    r"|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)",
    re.DOTALL,
)


def is_xhtml(document: Document, text: str) -> bool:
    """By the Content-Type or the name, as in a browser. Failing those, by an XML declaration."""
    if "xml" in (document.content_type or "") or _XHTML_NAME.search(document.location):
        return True
    if not text.startswith("<?xml"):
        return False
    is_called_html = "html" in (document.content_type or "") or _HTML_NAME.search(document.location)
    # XHTML that was saved under the name of HTML would lose its tables to one such tag.
    return not is_called_html or _RAW_TEXT_CLOSED.search(text) is not None


def as_html(text: str) -> str:
    """The page with an end tag for each element that closes itself, and with CDATA as plain text."""
    return _DIFFERENCE.sub(_in_html, text)


def _in_html(match: re.Match[str]) -> str:
    if match["text"] is not None:
        return html.escape(match["text"])
    if match["raw"]:
        return match[0].replace("<![CDATA[", "").replace("]]>", "")
    if match["tag"].lower() in VOID:
        return match[0]
    return f"<{match['tag']}{match['attributes']}></{match['tag']}>"
