"""Reads what stands between a table and the one before it, where that may be only the turn of a page.

A page that was made from a printed report keeps its page breaks, and they cut long tables into pieces.
"""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from tablecrf.grid import Gap
from tablecrf.readers.html.lines import is_frame, walk
from tablecrf.readers.html.outline import PageOutline, PageTable, is_hidden
from tablecrf.readers.text import clean_text

_MOST_STEPS = 300
_MOST_CHARACTERS = 600
"""More text than this is no page footer and header. Chosen by eye on company filings."""
_BREAK_STYLE = re.compile(r"break-(before|after)\s*:\s*(?:always|page|left|right)", re.IGNORECASE)
_BREAK_CLASS = re.compile(r"page-?_?break", re.IGNORECASE)
_INLINE_TAGS = frozenset(["a", "b", "i", "u", "em", "strong", "span", "font", "small", "sup", "sub"])
_PAGE_BREAK = "\f"


def gap_above(table: PageTable, outline: PageOutline) -> Gap | None:
    """None if no table is near above."""
    # All of these go upwards, so the pieces are the text in reverse.
    pieces = [_PAGE_BREAK] if _break_side(table.node) == "before" else []
    entered: set[int] = set()
    length = 0
    for node in islice(walk(table, outline, upwards=True, is_hidden=is_hidden), _MOST_STEPS):
        if node.is_text_node:
            if not _is_in_page_link(node):
                pieces.append(" ".join(f"|{node.text_content}|".split())[1:-1])
                length += len(pieces[-1].strip())
            if length > _MOST_CHARACTERS:
                return None
            continue
        is_its_start = node.mem_id in entered or (outline.holds_table(node) and _holds(node, table.node))
        entered.add(node.mem_id)
        if _break_side(node) == ("before" if is_its_start else "after"):
            pieces.append(_PAGE_BREAK)
        elif node.tag not in _INLINE_TAGS:
            pieces.append("\n")
        before = outline.tables.get(node.mem_id)
        if before and not is_frame(before):
            foot, page_break, head = "".join(reversed(pieces)).rpartition(_PAGE_BREAK)
            return Gap(before.id, _lines(foot), bool(page_break), _lines(head))
    return None


def _break_side(element: LexborNode) -> str:
    """`before` or `after` if the element asks for a page break there, else an empty string."""
    attributes = element.attributes
    if not attributes:
        return ""
    if found := _BREAK_STYLE.search(attributes.get("style") or ""):
        return found[1].lower()
    return "before" if _BREAK_CLASS.search(attributes.get("class") or "") else ""


def _holds(element: LexborNode, inner: LexborNode) -> bool:
    node = inner.parent
    while node is not None and node.mem_id != element.mem_id:
        node = node.parent
    return node is not None


def _is_in_page_link(text: LexborNode) -> bool:
    """As `Table of Contents` or `Back to top` is."""
    node = text.parent
    while node is not None and node.tag in _INLINE_TAGS:
        if (node.attributes.get("href") or "").startswith("#"):
            return True
        node = node.parent
    return False


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(clean_text, text.splitlines())))
