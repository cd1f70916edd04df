"""Reads the tables of an HTML page as a desktop browser without scripts shows them."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.html.nesting import estimate_nesting
from tablecrf.readers.html.page import Page, comments_with_tables, reveal

_TABLE_TAG = re.compile("<table", re.IGNORECASE)
_TABLE_END = re.compile("</table", re.IGNORECASE)
_PAGE_END = re.compile("</(?:body|html)", re.IGNORECASE)
_ROW_ROLE = re.compile(r"""=\s?["']?row["'\s>]""")
_DOCTYPE = re.compile(r"<!doctype\s+html([^>]*)", re.IGNORECASE)
_OLD_DOCTYPE = re.compile(r"""html [23]|html 4\.0 (?:trans|frame)|html 4\.01 (?:trans|frame)[^"']*["']\s*$""")


def read_html(
    document: Document, options: Options, *, skip_layout: bool = False
) -> tuple[list[Grid], list[str]]:
    """A grid for each table, in document order, and warnings about the page.

    With `skip_layout`, a grid that has `obvious_layout` may come without its rows.
    """
    text, warnings = decode(document.content, content_type=document.content_type, encoding=options.encoding)
    if not _TABLE_TAG.search(text) and not _ROW_ROLE.search(text):
        return [], []
    _check_nesting(text, document, options)
    try:
        tree = LexborHTMLParser(text.encode("utf-8", "replace"), options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        # HTML has no syntax errors.
        raise SourceError(document.location, "not enough memory to parse the page") from None
    comments = comments_with_tables(tree, text)
    if options.comments:
        for comment in comments:
            _check_nesting(comment.comment_content or "", document, options)
            reveal(tree, comment)
    elif comments:
        count = "an HTML comment holds" if len(comments) == 1 else f"{len(comments):,} HTML comments hold"
        warnings.append(f"{count} a table (--comments reads such tables)")
    if _ends_inside_table(text):
        warnings.append("the page ends inside a table: it may be cut short, and its last row with it")
    page = Page(tree, document, options, quirks=_is_quirks_mode(text))
    del text
    return page.grids(skip_layout=skip_layout), warnings


def _check_nesting(text: str, document: Document, options: Options) -> None:
    options.check_limit("max_nesting", estimate_nesting(text, options.max_nesting), document.location)


def _ends_inside_table(text: str) -> bool:
    if _PAGE_END.search(text, max(len(text) - 1000, 0)) or _PAGE_END.search(text):
        return False
    return len(_TABLE_TAG.findall(text)) > len(_TABLE_END.findall(text))


def _is_quirks_mode(text: str) -> bool:
    """In this mode, which old and missing doctypes ask for, a table does not inherit bold, italic or size."""
    doctype = _DOCTYPE.search(text, 0, 2000)
    return not doctype or bool(_OLD_DOCTYPE.search(doctype[1].lower()))
