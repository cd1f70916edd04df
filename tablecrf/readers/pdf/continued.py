"""Makes a Grid of each table, and adds to it the parts that follow on later pages."""

import re
from dataclasses import dataclass, replace

from tablecrf.grid import PLAIN, Grid, Row
from tablecrf.readers.pdf.layout import Layout, rows_of
from tablecrf.readers.pdf.lines import lines_of, phrase_of
from tablecrf.readers.pdf.page import Box, Page
from tablecrf.readers.text import TABLE_CAPTION

# Chosen by eye. A running head and a page number may stand between two parts, but a paragraph may not.
_MOST_LINES_IN_MARGIN = 3
_MOST_HEADER_ROWS = 5
_CONTINUED = re.compile(
    r"\b(continued|cont'?d|cont\.|concluded|fortsetzung|suite|continuación|continuação)", re.I
)
_UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff]")


@dataclass
class _Open:
    """The last table of a page."""

    grid: Grid
    layout: Layout
    page: int
    ends_page: bool


class Joiner:
    def __init__(self, source: str) -> None:
        self.grids: list[Grid] = []
        self.cells = 0
        self._source = source
        self._open: _Open | None = None

    def add(self, page: Page, layouts: list[Layout]) -> None:
        last = self._open if self._open and self._open.page == page.number - 1 else None
        count = 0
        for layout in layouts:
            rows = rows_of(layout, page)
            self.cells += len(rows) * len(layout.columns)
            if last and _join(last, layout, rows, page):
                grid = last.grid
                layout = (
                    layout
                    if len(layout.columns) == grid.width
                    else replace(layout, columns=last.layout.columns)
                )
            elif layout.is_fragment:
                continue
            else:
                count += 1
                grid = Grid(
                    self._source, f"page{page.number}-{count}", "pdf", rows, range(len(layout.columns))
                )
                grid.caption = layout.caption
                self.grids.append(grid)
            grid.notes = tuple(dict.fromkeys([*grid.notes, *layout.notes]))
            _warn_of_doubtful_text(grid, rows, page)
            below = lines_of(word for word in page.words if word.top > layout.bottom_of_notes)
            self._open = _Open(grid, layout, page.number, len(below) <= _MOST_LINES_IN_MARGIN)
            last = None


def _warn_of_doubtful_text(grid: Grid, rows: list[Row], page: Page) -> None:
    doubts = []
    if any(_UNMAPPED.search(text) for row in rows for text in row.texts if len(text) > 1):
        doubts.append("the PDF's font does not say what some characters are; check the text against the page")
    if page.is_recognised:
        doubts.append(
            "the text was recognised from a scan (OCR), so digits may be wrong; check them against the page"
        )
    grid.warnings += [doubt for doubt in doubts if doubt not in grid.warnings]


def _join(last: _Open, layout: Layout, rows: list[Row], page: Page) -> bool:
    """Add the rows to the last page's table, if they continue it."""
    grid = last.grid
    is_announced = bool(_CONTINUED.search(layout.caption))
    is_same_caption = _number_of(layout.caption) == _number_of(grid.caption)
    repeated = _repeated_header(grid.rows, rows)
    if layout.caption and not is_announced and not is_same_caption:
        return False
    if not is_announced:
        above = lines_of(word for word in page.words if word.bottom < layout.box.top)
        if not last.ends_page or (len(above) > _MOST_LINES_IN_MARGIN and not layout.caption):
            return False
    if repeated:
        # A header that differs in its first cell names a new section, so the later stages need to see it.
        is_renamed = any(row.texts[0] != first.texts[0] for row, first in zip(rows[:repeated], grid.rows))
        added = rows if is_renamed else rows[repeated:]
    else:
        slots = _slots(last.layout.columns, layout.columns)
        if slots is None or _opens_with_header(layout, rows, grid.rows[-1], slots):
            return False
        added = [_spread(row, slots, grid.width) for row in rows]
    for row in added:
        row.index = len(grid.rows)
        grid.rows.append(row)
    return True


def _number_of(caption: str) -> str:
    """`Table 7` of a numbered caption, or else all of it."""
    return " ".join(caption.split()[:2]) if TABLE_CAPTION.match(caption) else caption


def _repeated_header(first: list[Row], rows: list[Row]) -> int:
    """How many rows at the top say the same as the table's first rows, leaving aside the first column."""
    count = 0
    for old, new in zip(first[:_MOST_HEADER_ROWS], rows):
        is_header = (
            count == 0
            or old.texts[0] in ("", first[0].texts[0])
            or bool(old.styles and old.styles[-1].header)
        )
        if not is_header or not any(old.texts[1:]) or old.texts[1:] != new.texts[1:]:
            break
        count += 1
    # A record may well have the same values as the first one. Only under the same label is it a header.
    if (
        count
        and rows[0].texts[0] != first[0].texts[0]
        and not any(map(str.isalpha, "".join(rows[0].texts[1:])))
    ):
        return 0
    return count


def _slots(old: list[Box], new: list[Box]) -> list[int] | None:
    """For each column on the new page, the old one that it stands under.

    A column may be empty on this page.
    """
    # Facing pages may have different margins.
    shifts = [0.0, old[0].left - new[0].left] if len(new) == len(old) else [0.0]
    for shift in shifts:
        moved = [Box(column.left + shift, 0, column.right + shift, 0) for column in new]
        slots = [max(range(len(old)), key=lambda at: old[at].shared_width(column)) for column in moved]
        if len(set(slots)) == len(slots) and all(
            old[at].shared_width(each) > 0 for at, each in zip(slots, moved)
        ):
            return slots
    return None


def _opens_with_header(layout: Layout, rows: list[Row], last: Row, slots: list[int]) -> bool:
    """Whether the first row is a header of its own: bold, or words where the last record has numbers."""
    top = [cell for cell in layout.cells if cell.rows.start == 0 and cell.columns.start > 0]
    if any(phrase_of(cell.words).is_amount for cell in top) and not layout.header_rows:
        return False
    if layout.header_rows or (top and all(phrase_of(cell.words).font.bold for cell in top)):
        return True
    numeric = [
        text
        for text, at in zip(rows[0].texts, slots)
        if text and re.fullmatch(r"[\d\W]*\d\W*", last.texts[at])
    ]
    return bool(numeric) and all(any(map(str.isalpha, text)) for text in numeric)


def _spread(row: Row, slots: list[int], width: int) -> Row:
    if len(slots) == width:
        return row
    texts, styles = [""] * width, [PLAIN] * width
    for at, text, style in zip(slots, row.own_texts(), row.styles or ()):
        texts[at], styles[at] = text, style
    extras = {slots[at]: extra for at, extra in (row.extras or {}).items()}
    return Row(row.index, texts, styles, extras=extras or None, indent=row.indent)
