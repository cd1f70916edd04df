"""Takes running heads and feet off the pages, so that they do not become rows of a table near them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from tablecrf.readers.pdf.captions import is_caption
from tablecrf.readers.pdf.lines import Line, lines_of
from tablecrf.readers.pdf.page import Box, Page

# Chosen by eye on government reports.
_MARGIN = 0.1  # As a share of the page's height.
_LEAST_GAP = 1.0  # In ems, between a running head and the rest of the page.
_MOST_PHRASES = 3

_Place = tuple[int, str]
"""A line's height on the page, and its text without the digits, since the page number changes."""


def without_running_heads(pages: Iterable[Page]) -> Iterator[Page]:
    """A running head is a line at the edge that the page before or the page after has too."""
    before: dict[_Place, Line] = {}
    own: dict[_Place, Line] = {}
    waiting: Page | None = None
    for page in chain(pages, [None]):
        after = _lines_at_edges(page) if page else {}
        if waiting:
            running = {
                word
                for place, line in own.items()
                if place in before or place in after
                for word in line.words
            }
            waiting.words = [word for word in waiting.words if word not in running]
            yield waiting
        before, own, waiting = own, after, page


def _lines_at_edges(page: Page) -> dict[_Place, Line]:
    margin = 2 * _MARGIN * page.box.height
    inner = Box(page.box.left, page.box.top + margin, page.box.right, page.box.bottom - margin).select(
        page.words
    )
    # Of the words away from the edges, only the outermost can be a running head's neighbours.
    inner.sort(key=lambda word: word.baseline)
    lines = lines_of(sorted(set(page.words) - set(inner[1:-1]), key=lambda word: word.order))
    if len(lines) < 2:
        return {}
    found = {}
    for line, neighbour in (lines[0], lines[1]), (lines[-1], lines[-2]):
        to_edge = min(line.middle - page.box.top, page.box.bottom - line.middle)
        is_apart = -line.shared_height(neighbour) > _LEAST_GAP * line.size
        if to_edge < _MARGIN * page.box.height and is_apart and not _may_be_content(line, neighbour, page):
            found[round(line.middle), re.sub(r"\d", "", line.text)] = line
    return found


def _may_be_content(line: Line, neighbour: Line, page: Page) -> bool:
    """Titles, headers and records can stand at the same place on every page too."""
    phrases = line.phrases
    if not 1 < len(phrases) <= _MOST_PHRASES or sum(phrase.is_amount for phrase in phrases) > 1:
        return True
    if is_caption(line.text) or any(rule.start < line.middle < rule.end for rule in page.verticals):
        return True
    in_columns = (own.shared_width(other) > 0 for own, other in zip(phrases, neighbour.phrases))
    return len(phrases) == len(neighbour.phrases) and all(in_columns)
