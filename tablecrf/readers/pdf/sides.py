"""Parts what only stands side by side: two tables, a table and a chart, or the blocks of one long list."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from tablecrf.readers.pdf.captions import is_caption_or_note
from tablecrf.readers.pdf.layout import Cell, Layout
from tablecrf.readers.pdf.lines import Line, only
from tablecrf.readers.pdf.page import Box, Page, box_around
from tablecrf.values.shapes import loose_number

# Chosen by eye.
_FEWEST_ROWS = 3
_MOST = 0.7
_OFTEN = 0.15
_MOST_OF_WIDTH = 0.85
_MOST_HEADER_ROWS = 4


def sides_of(lines: list[Line], layout: Layout, page: Page) -> tuple[list[Line], list[Line]] | None:
    """The lines left and right of a gap between the layout's columns that parts two things."""
    amounts = Counter(cell.columns.start for cell in layout.cells if cell.phrase.is_amount)
    cuts = [
        (before.right + after.left) / 2
        for at, (before, after) in enumerate(pairwise(layout.columns))
        # Two full columns of amounts belong together.
        if min(amounts[at], amounts[at + 1]) < _MOST * layout.full_rows
    ]
    # The outermost first, so that what is cut off takes none of the table with it.
    cuts.sort(key=lambda x: -abs(x - layout.box.centre))
    walls = [rule.at for rule in page.verticals if rule.end - rule.start > _MOST * layout.box.height]
    for x in walls + cuts:
        left = only(lines, replace(layout.box, right=x).holds)
        right = only(lines, replace(layout.box, left=x).holds)
        if left and right and _are_unrelated(left, right, len(lines), page, x in walls):
            return left, right
    return None


def _are_unrelated(left: list[Line], right: list[Line], count: int, page: Page, is_walled: bool) -> bool:
    """`count` is the number of lines that the two have together."""
    tables = [side for side in (left, right) if _has_labelled_rows(side)]
    if not tables:
        return False
    other = right if tables[0] is left else left
    is_painted_apart = _is_painted_apart(tables[0], other)
    is_ruled_apart = _has_own_rules(tables[0], other, page)
    if len(tables) == 1:
        is_out_of_step = count - len(tables[0]) > (1 - _MOST) * len(other)
        is_aside = is_ruled_apart or any(is_caption_or_note(line.text) for line in other)
        return is_painted_apart and (is_out_of_step or (is_aside and len(other) < _MOST_OF_WIDTH * count))
    if is_painted_apart and all(map(_is_painted_by_row, tables)):
        return True
    is_panel = is_walled and all(map(_has_headings, tables))
    return is_panel or (is_ruled_apart and _has_own_rules(right, left, page))


def _has_headings(lines: list[Line]) -> bool:
    """Whether it has records, and often a line that heads some of them."""
    records = sum(not line.phrases[0].is_figure and line.phrases[-1].is_figure for line in lines)
    headings = sum(len(line.phrases) == 1 and not line.phrases[0].is_figure for line in lines)
    return records >= _FEWEST_ROWS and headings > _OFTEN * len(lines)


def _has_labelled_rows(lines: list[Line]) -> bool:
    rows = [line for line in lines if len(line.phrases) > 1]
    labels = [first for line in rows if not (first := line.phrases[0]).is_amount and first.text[0].isalnum()]
    return len(rows) >= _FEWEST_ROWS and len(labels) > _MOST * len(rows)


def _is_painted_apart(table: list[Line], other: list[Line]) -> bool:
    """Whether the other lines come before the table or after it, but for a few such as a title."""
    orders = sorted(phrase.order for line in table for phrase in line.phrases)
    first, last = orders[1], orders[-2]
    among = [first < phrase.order < last for line in other for phrase in line.phrases]
    return 10 * sum(among) <= len(among)


def _is_painted_by_row(lines: list[Line]) -> bool:
    rows = [line.phrases for line in lines if len(line.phrases) > 1]
    return 2 * sum(above[-1].order < below[0].order for above, below in pairwise(rows)) >= len(rows) - 1


def _has_own_rules(lines: list[Line], others: list[Line], page: Page) -> bool:
    """Whether rules run across these lines, and none on into the others."""
    box, other = box_around(lines), box_around(others)
    near = box.grown(2 * lines[0].size)
    rules = [Box(rule.start, rule.at, rule.end, rule.at) for rule in page.horizontals]
    own = [rule for rule in rules if rule.meets(near) and rule.shared_width(box) > _MOST_OF_WIDTH * box.width]
    return len(own) > 1 and all(rule.shared_width(other) <= 0 for rule in own)


def stack_blocks(layout: Layout) -> None:
    """A list may be set in blocks across the page, each under the same header. Put them under each other."""
    width = len(layout.columns)
    top = [cell for cell in layout.cells if cell.rows.start == 0]
    depth = max([layout.header_rows, *(cell.rows.stop for cell in top)])
    header = [cell for cell in layout.cells if cell.rows.start < depth]
    texts = [[cell.text for cell in header if column in cell.columns] for column in range(width)]
    sizes = [size for size in range(2, width // 2 + 1) if texts == texts[:size] * (width // size)]
    if not sizes or depth > _MOST_HEADER_ROWS or any(cell.phrase.is_figure for cell in header):
        return
    size = sizes[0]
    is_crossed = any(cell.columns.start // size != cell.columns[-1] // size for cell in layout.cells)
    if is_crossed or not all(texts) or texts[0] == texts[1] or not _are_keys(layout, depth, size):
        return
    cells: list[Cell] = []
    for start in range(0, width, size):
        down = max(cell.rows.stop for cell in cells) - depth if start else 0
        cells += [
            cell.moved(down, -start)
            for cell in layout.cells
            if start <= cell.columns.start < start + size and (not start or cell.rows.start >= depth)
        ]
    layout.cells, layout.columns = cells, layout.columns[:size]


def _are_keys(layout: Layout, depth: int, size: int) -> bool:
    """Whether the first columns of the blocks name their rows: with words of their own, or sorted numbers."""
    cells = [cell for cell in layout.cells if cell.rows.start >= depth and cell.columns.start % size == 0]
    cells.sort(key=lambda cell: (cell.columns.start, cell.rows.start))
    numbers = [number[0] for cell in cells if (number := loose_number(cell.text))]
    is_sorted = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    # Under `Team, Goals, Team, Goals` each row is one match, and the same teams stand on both sides.
    first = {cell.text for cell in cells if cell.columns.start == 0}
    shared = first & {cell.text for cell in cells if cell.columns.start}
    return len(shared) <= 1 and (is_sorted or 2 * len(numbers) < len(cells))
