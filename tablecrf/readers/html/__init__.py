"""An HTML page comes in, and its tables go out as a desktop browser without scripts shows them.

`outline` finds the tables, `rows` and `cells` read what is visible in them, `spans` lays the cells out, and
`page` puts these together. Around a table, `lines` reads the text, `context` offers it for a title and notes,
and `gaps` tells what parts the table from the one before. `size` and `nesting` refuse a page that would cost
too much, before it is parsed.
"""

import re
from dataclasses import replace

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.formats import is_mhtml
from tablecrf.readers.html.comments import comments_with_tables, reveal
from tablecrf.readers.html.nesting import estimate_nesting
from tablecrf.readers.html.page import Page
from tablecrf.readers.html.size import check_size
from tablecrf.readers.html.xhtml import as_html, is_xhtml

_TABLE_TAG = re.compile("<table", re.IGNORECASE)
_TABLE_END = re.compile("</table", re.IGNORECASE)
_PAGE_END = re.compile("</(?:body|html)", re.IGNORECASE)
_ROW_ROLE = re.compile(r"""=\s?["']?row["'\s>]""")
# How far from either end of a page its doctype and its end tag are looked for.
_EDGE_CHARACTERS = 8000
_DOCTYPE = re.compile(r"<!doctype[^>]*>", re.IGNORECASE)


def read_html(
    document: Document, options: Options, text: str, *, skip_layout: bool = False
) -> tuple[list[Grid], list[str]]:
    """A grid for each table, in document order, and warnings about the page.

    With `skip_layout`, a grid that has `obvious_layout` may come without its rows.
    """
    if not _TABLE_TAG.search(text) and not _ROW_ROLE.search(text):
        return [], []
    is_xml = is_xhtml(document, text)
    if is_xml:
        text = as_html(text)
    tree = _parse(text, document, options)
    warnings = _reveal_or_report_comments(tree, text, document, options)
    page = Page(tree, document, options, quirks=not is_xml and _is_quirks_mode(text))
    grids = page.grids(skip_layout=skip_layout)
    if _ends_inside_table(text):
        warning = "the page ends inside a table: it may be cut short, and its last row with it"
        warnings.append(Caution(Harm.LOST, "page cut short", warning, grids=[grid.id for grid in grids[-1:]]))
    return grids, warnings


def read_mhtml(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    text, doubts = _pages_of_mhtml(document, options)
    grids, warnings = read_html(replace(document, content_type=None), options, text)
    return grids, doubts + warnings


def _pages_of_mhtml(document: Document, options: Options) -> tuple[str, list[str]]:
    """The HTML parts of a single-file web page, as one text. Excel saves a part for each sheet."""
    from email import message_from_bytes

    pages = [p for p in message_from_bytes(document.content).walk() if p.get_content_type() == "text/html"]
    if not pages:
        raise SourceError(document.location, "the MHTML file holds no web page")
    bodies = [page.get_payload(decode=True) for page in pages]
    content = b"\n".join(body for body in bodies if isinstance(body, bytes))
    return decode(content, content_type=str(pages[0]["Content-Type"]), encoding=options.encoding)


def read_generated_html(body: str, document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    """Reads the page that another reader made of `document`."""
    return read_html(replace(document, content_type=None), options, f"<!DOCTYPE html><body>{body}</body>")


def embedded_html(document: Document, options: Options) -> tuple[str, list[str]]:
    """What a page or an MHTML file shows, with every tag closed so that it can stand in another page."""
    text, warnings = decode(document.content, encoding=options.encoding)
    if is_mhtml(document, text):
        text, warnings = _pages_of_mhtml(document, options)
    tree = _parse(as_html(text) if is_xhtml(document, text) else text, document, options)
    styles = [style.html or "" for style in tree.css("head style")]
    return "".join(styles) + ((tree.body and tree.body.inner_html) or ""), warnings


def _parse(text: str, document: Document, options: Options) -> LexborHTMLParser:
    check_size(text, document.location, options)
    _check_nesting(text, document, options)
    try:
        return LexborHTMLParser(text.encode("utf-8", "replace"), options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        # HTML has no syntax errors, so this is the only way to fail.
        raise SourceError(document.location, "not enough memory to parse the page") from None


def _reveal_or_report_comments(
    tree: LexborHTMLParser, text: str, document: Document, options: Options
) -> list[str]:
    """With `--comments`, put the tables in comments into the page. Without it, warn that there are some."""
    comments = comments_with_tables(tree, text)
    if comments and not options.comments:
        count = "an HTML comment holds" if len(comments) == 1 else f"{len(comments):,} HTML comments hold"
        return [
            Caution(Harm.LEFT_OUT, "tables in comments", f"{count} a table (--comments reads such tables)")
        ]
    for comment in comments:
        _check_nesting(comment.comment_content or "", document, options)
        reveal(tree, comment)
    return []


def _check_nesting(text: str, document: Document, options: Options) -> None:
    options.check_limit("max_nesting", estimate_nesting(text, options.max_nesting), document.location)


def _ends_inside_table(text: str) -> bool:
    # The end tag is nearly always at the end, where it is found fastest.
    if _PAGE_END.search(text, max(len(text) - _EDGE_CHARACTERS, 0)) or _PAGE_END.search(text):
        return False
    return len(_TABLE_TAG.findall(text)) > len(_TABLE_END.findall(text))


def _is_quirks_mode(text: str) -> bool:
    """Old and missing doctypes ask for this mode, in which classes ignore case and tables inherit less."""
    doctype = _DOCTYPE.search(text, 0, _EDGE_CHARACTERS)
    if not doctype:
        return True
    # The parser knows which doctypes these are: only in this mode does it let a paragraph hold a table.
    sample = LexborHTMLParser(text[: doctype.end()].encode("utf-8", "replace") + b"<p><table>")
    return sample.css_first("p > table") is not None
