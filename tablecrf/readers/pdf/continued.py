"""Makes a Grid of each table, and adds to it the parts that follow on later pages."""

import re
from dataclasses import dataclass
from itertools import count

from tablecrf.grid import PLAIN, Context, Grid, Row, Style
from tablecrf.messages import Caution, Harm
from tablecrf.readers.pdf.layout import Layout, is_broken, rows_of
from tablecrf.readers.pdf.lines import Phrase, lines_of
from tablecrf.readers.pdf.page import TOUCHING, Box, Page
from tablecrf.readers.pdf.verdict import CHART, looks_like_table
from tablecrf.values.missing import is_missing
from tablecrf.values.shapes import is_figure
from tablecrf.values.titles import is_numbered_title
from tablecrf.values.words import says_continued

# Chosen by eye. A running head and a page number may stand between two parts, but a paragraph may not.
_MOST_LINES_IN_MARGIN = 3
_MOST_HEADER_ROWS = 5
_ROWS_COMPARED = 5
_FARTHEST_TOTAL = 90  # In points.
_PAGE_NUMBER = re.compile(r"\b\d{1,3}\b")
_NUMBER = re.compile(r"(?:\b[A-Z]{1,4}[-. ]?)?\d+(?:[-.]\d+)*[a-z]?\b|\b[IVX]+\b|\b[A-Z]\b")
_DIGITS = re.compile(r"[\d\W]*\d\W*")
_HEADING = Style(bold=True)
# A private character by itself is usually a bullet or a tick from a font of symbols.
_UNMAPPED = re.compile("\ufffd|[\ue000-\uf8ff].|.[\ue000-\uf8ff]")
_UNMAPPED_FONT = Caution(
    Harm.WRONG,
    "unknown characters",
    "the PDF's font does not say what some characters are; check them against the page",
)
_RECOGNISED = Caution(
    Harm.WRONG,
    "text from OCR",
    "the text was recognised from a scan (OCR); check the digits against the page",
)


@dataclass
class _OpenTable:
    """The latest table, which the next part may continue."""

    grid: Grid
    columns: list[Box]
    page: Page
    part: Layout
    """The latest of it."""
    heading: str


class Joiner:
    def __init__(self, source: str) -> None:
        self.grids: list[Grid] = []
        self.cells = 0
        self.skipped: list[str] = []
        """The ids of the grids that were skipped although they look like tables."""
        self._source = source
        self._open: _OpenTable | None = None

    def add(self, page: Page, layouts: list[Layout]) -> None:
        tables, others = count(1), count(1)
        for layout in layouts:
            rows = rows_of(layout, page)
            self.cells += len(rows) * len(layout.columns)
            last = self._open
            if (
                last
                and _may_continue(last, layout, page)
                and (added := _rows_added(last, layout, rows, page))
            ):
                if page is not last.page and _is_rest_of(last.grid.rows, added[0]):
                    _append_text(last.grid.rows[-1], added.pop(0))
                for row in added:
                    row.index = len(last.grid.rows)
                    last.grid.rows.append(row)
                columns = layout.columns if len(layout.columns) == last.grid.width else last.columns
                self._keep_open(last.grid, columns, layout, page, last.heading)
            elif not layout.doubt:
                grid = self._new_grid(f"page{page.number}-{next(tables)}", layout, rows)
                self._keep_open(grid, layout.columns, layout, page, layout.heading)
            elif (is_missed := looks_like_table(layout, page)) or layout.full_rows > 1:
                # It is counted as skipped, and a correction can bring it back.
                name = f"page{page.number}-other{next(others)}"
                self._new_grid(name, layout, rows)
                self.skipped += [name] if is_missed else []

    def _new_grid(self, name: str, layout: Layout, rows: list[Row]) -> Grid:
        grid = Grid(self._source, name, "pdf", rows, range(len(layout.columns)), caption=layout.caption)
        grid.obvious_layout, grid.context = layout.doubt, Context(near=layout.above)
        self.grids.append(grid)
        return grid

    def _keep_open(self, grid: Grid, columns: list[Box], layout: Layout, page: Page, heading: str) -> None:
        grid.notes = tuple(dict.fromkeys([*grid.notes, *layout.notes]))
        words = (word for cell in layout.cells for word in cell.words)
        if _UNMAPPED_FONT not in grid.warnings and any(_UNMAPPED.search(word.text) for word in words):
            grid.warnings.append(_UNMAPPED_FONT)
        if _RECOGNISED not in grid.warnings and page.is_recognised:
            grid.warnings.append(_RECOGNISED)
        self._open = _OpenTable(grid, columns, page, layout, heading)


def _is_rest_of(rows: list[Row], row: Row) -> bool:
    """Whether a page's first row is only the end of cells that the page break has cut."""
    last, records = rows[-1], rows[-_ROWS_COMPARED:]
    filled = [at for at, text in enumerate(row.texts) if text]
    if row.spans or last.spans or any(not last.texts[at] or is_figure(row.texts[at]) for at in filled):
        return False
    lacking = [
        at for at, text in enumerate(row.texts) if not text and all(each.texts[at] for each in records)
    ]
    goes_on = all(row.texts[at][0].islower() for at in filled)
    return bool(lacking) and (goes_on or (0 in lacking and all(" " in last.texts[at] for at in filled)))


def _append_text(row: Row, rest: Row) -> None:
    for at, text in enumerate(rest.texts):
        row.texts[at] += text if not text or is_broken(row.texts[at], text) else f" {text}"
    row.extras = (rest.extras or {}) | (row.extras or {}) or None


def _may_continue(last: _OpenTable, layout: Layout, page: Page) -> bool:
    """Whether the part stands where a continuation would, and is not named as another table."""
    if layout.doubt == CHART:
        return False
    bottom = last.part.bottom_of_notes
    if page is last.page:
        # A total or a section may be set far below the records before it, with no header of its own.
        between = lines_of(Box(layout.box.left, bottom, layout.box.right, layout.box.top).select(page.words))
        is_next = 0 < layout.box.top - bottom < _FARTHEST_TOTAL and len(between) <= len(layout.above[:1])
        return is_next and not layout.caption and _opens_with_figures(layout)
    if page.number != last.page.number + 1:
        return False
    if is_numbered_title(layout.caption) and is_numbered_title(last.grid.caption):
        return _NUMBER.findall(layout.caption)[:1] == _NUMBER.findall(last.grid.caption)[:1]
    if says_continued(layout.heading):
        return True
    below = lines_of(word for word in last.page.words if word.top > bottom)
    above = lines_of(word for word in page.words if word.bottom < layout.box.top)
    return max(len(below), len(above)) <= _MOST_LINES_IN_MARGIN and not is_numbered_title(layout.caption)


def _rows_added(last: _OpenTable, layout: Layout, rows: list[Row], page: Page) -> list[Row]:
    """The rows that go on the last table. None do if the part has a header or columns of its own."""
    grid, caption = last.grid, layout.heading
    if page is last.page and layout.above:
        caption = layout.above[0].text
    has_new_heading = caption not in last.heading and not (
        is_numbered_title(caption) or says_continued(caption)
    )
    if repeated := _repeated_header(grid.rows, layout, rows):
        if has_new_heading or _is_on_other_subject(last.part, layout):
            return []
        # A header that differs in its first cell names a new section, so the later stages need to see it.
        is_renamed = any(row.texts[0] != first.texts[0] for row, first in zip(rows[:repeated], grid.rows))
        return rows if is_renamed else rows[repeated:]
    slots = _slots(last.columns, layout.columns)
    if slots is None or _opens_with_header(layout, rows[0], grid.rows, slots):
        return []
    # Over records with no header, what looked like a caption is the heading of their group.
    heading = Row(0, [caption, *[""] * (grid.width - 1)], [_HEADING] * grid.width, page=rows[0].page)
    return ([heading] if has_new_heading else []) + [_spread(row, slots, grid.width) for row in rows]


def _is_on_other_subject(before: Layout, layout: Layout) -> bool:
    """Whether two pages are set alike, but for the line above the table, as in a report by region."""
    if not (before.above and layout.above) or abs(before.box.top - layout.box.top) > TOUCHING:
        return False
    old, new = (_PAGE_NUMBER.sub("", each.above[0].text) for each in (before, layout))
    return old != new and not says_continued(new)


def _repeated_header(first: list[Row], layout: Layout, rows: list[Row]) -> int:
    """How many rows at the top say the same as the table's first rows, leaving aside the first column."""
    if _opens_with_amounts(layout) and rows[0].texts[0] != first[0].texts[0]:
        return 0  # A record may well have the same values as the first one.
    repeated = 0
    for old, new in zip(first[:_MOST_HEADER_ROWS], rows):
        is_header = repeated < layout.header_rows or old.texts[0] in ("", first[0].texts[0])
        if not is_header or old.texts[1:] != new.texts[1:]:
            break
        repeated += 1
    return repeated if any(text for row in rows[:repeated] for text in row.texts[1:]) else 0


def _top_values(layout: Layout) -> list[Phrase]:
    return [cell.phrase for cell in layout.cells if cell.rows.start == 0 and cell.columns.start > 0]


def _opens_with_amounts(layout: Layout) -> bool:
    values = _top_values(layout)
    return not layout.header_rows and 2 * sum(phrase.is_amount for phrase in values) >= len(values) > 0


def _opens_with_figures(layout: Layout) -> bool:
    """A dash will do too."""
    values = _top_values(layout)
    are_missing = bool(values) and not any(each.isalnum() for phrase in values for each in phrase.text)
    return are_missing or _opens_with_amounts(layout)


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


def _opens_with_header(layout: Layout, first: Row, earlier: list[Row], slots: list[int]) -> bool:
    """Whether the first row is a header of its own, as that of a wide table's further columns is."""
    corner = earlier[0].texts[0]
    if first.texts[0] == corner and all(row.texts[0] != corner for row in earlier[_MOST_HEADER_ROWS:]):
        return True
    if _opens_with_amounts(layout):
        return False
    values = _top_values(layout)
    if values and all(phrase.font.bold for phrase in values):
        return True
    # Or it has words where the last record has numbers.
    last = earlier[-1].texts
    over_numbers = [text for text, at in zip(first.texts, slots) if text and _DIGITS.fullmatch(last[at])]
    return bool(over_numbers) and all(
        any(map(str.isalpha, text)) and not is_missing(text) for text in over_numbers
    )


def _spread(row: Row, slots: list[int], width: int) -> Row:
    if len(slots) == width:
        return row
    texts, styles = [""] * width, [PLAIN] * width
    for at, text, style in zip(slots, row.own_texts(), row.styles or ()):
        texts[at], styles[at] = text, style
    extras = {slots[at]: extra for at, extra in (row.extras or {}).items()}
    return Row(row.index, texts, styles, extras=extras or None, indent=row.indent, page=row.page)
