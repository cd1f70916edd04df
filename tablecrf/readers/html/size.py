"""Refuses a page that is too large to parse, before the parser takes the memory.

`--max-cells` bounds the tables. These two limits bound the rest of the page, and a single text or cell.
"""

import re
from itertools import pairwise

from tablecrf.options import Options

_TABLE_EDGE = re.compile(r"<(/?)table[\s>]", re.IGNORECASE)
_CELL_EDGE = re.compile(r"<(?:(t[dh])|/t[dh]|/?table)[\s>]|\Z", re.IGNORECASE)


def check_size(text: str, location: str, options: Options) -> None:
    if _has_longer_text(text, options.max_cell_length) or _has_longer_cell(text, options.max_cell_length):
        options.check_limit("max_cell_length", options.max_cell_length + 1, location)
    if len(text) > options.max_elements * len("<p>"):
        options.check_limit("max_elements", _start_tags_outside_tables(text), location)


def _has_longer_text(text: str, length: int) -> bool:
    """Whether more than `length` characters pass without a tag."""
    start = 0
    while len(text) - start > length:
        start = text.rfind("<", start, start + length + 1) + 1
        if not start:
            return True
    return False


def _has_longer_cell(text: str, length: int) -> bool:
    """Whether a cell's markup, up to any table in it, has more than `length` characters."""
    if len(text) <= length:
        return False
    edges = pairwise(_CELL_EDGE.finditer(text))
    return any(edge[1] and after.start() - edge.end() > length for edge, after in edges)


def _start_tags_outside_tables(text: str) -> int:
    count = depth = start = 0
    for edge in _TABLE_EDGE.finditer(text):
        if not depth:
            count += _start_tags(text, start, edge.start())
        depth = max(depth - 1, 0) if edge[1] else depth + 1
        start = edge.end()
    return count if depth else count + _start_tags(text, start, len(text))


def _start_tags(text: str, start: int, end: int) -> int:
    return text.count("<", start, end) - text.count("</", start, end)
