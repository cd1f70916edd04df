"""Reads the tables of an HTML page as a desktop browser without scripts shows them."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.html.comments import comments_with_tables, reveal
from tablecrf.readers.html.nesting import nesting_depth
from tablecrf.readers.html.page import Page

_TABLE_TAG = re.compile("<table", re.IGNORECASE)
_ROW_ROLE = re.compile(r"""=\s?["']?row["'\s>]""")
_DOCTYPE = re.compile(r"<!doctype\s+html([^>]*)", re.IGNORECASE)
_OLD_DOCTYPE = re.compile(r"""html [23]|html 4\.0 (?:trans|frame)|html 4\.01 (?:trans|frame)[^"']*["']\s*$""")


def read_html(
    document: Document, options: Options, *, skip_layout: bool = False
) -> tuple[list[Grid], list[str]]:
    """A grid for each table, in document order, and warnings about the page.

    With `skip_layout`, a grid that has `obvious_layout` may come without its rows.
    """
    text, warnings = decode(
        document.content, content_type=document.content_type, encoding=options.encoding, html=True
    )
    if not _TABLE_TAG.search(text) and not _ROW_ROLE.search(text):
        return [], []
    _check_nesting(text, document, options)
    tree = LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)
    comments = comments_with_tables(tree, text)
    if options.comments:
        for comment in comments:
            _check_nesting(comment.comment_content or "", document, options)
            reveal(tree, comment)
    elif comments:
        count = "an HTML comment holds" if len(comments) == 1 else f"{len(comments):,} HTML comments hold"
        warnings.append(f"{count} a table (--comments reads such tables)")
    page = Page(tree, document, options, quirks=_is_quirks_mode(text))
    del text
    return page.grids(skip_layout=skip_layout), warnings


def _check_nesting(text: str, document: Document, options: Options) -> None:
    options.check_limit("max_nesting", nesting_depth(text, options.max_nesting), document.location)


def _is_quirks_mode(text: str) -> bool:
    """In this mode, which old and missing doctypes ask for, a table does not inherit bold, italic or size."""
    doctype = _DOCTYPE.search(text, 0, 2000)
    return not doctype or bool(_OLD_DOCTYPE.search(doctype[1].lower()))
