"""Tells tables from the charts, prose and lists whose text lines up too.

The classifier of kinds sees only cells, so it cannot know that they lie over a chart's bars or were cut out
of two columns of prose. What passes here still goes to it.
"""

import re
from collections import Counter, defaultdict

from tablecrf.readers.pdf.layout import Layout
from tablecrf.readers.pdf.lines import Phrase
from tablecrf.readers.pdf.page import WHITE, Box, Page
from tablecrf.readers.pdf.prose import WORDS_IN_LINE_OF_PROSE
from tablecrf.readers.pdf.unruled import wide_rules
from tablecrf.values.titles import is_figure_title, is_numbered_title

# Chosen by eye on government reports. First, the share of cells that must have text:
_LEAST_FILLED = 0.3
_LEAST_FILLED_WITH_WORDS = 0.6
_LEAST_FILLED_IN_FIGURE = 0.7
_LEAST_FILLED_OVER_DRAWING = 0.85
_SMALLEST_DRAWING = 20  # In points. Ticks, bullets and rounded corners are smaller.
_NEAR, _NEAR_CHART = 12, 80  # In points.
_FEWEST_AMOUNTS = 3
_IN_LINE = 1.5  # In points.
_LEAST_ALIGNED = 0.8
_FEWEST_BARS = 4
_FEWEST_ROWS = 3
_FEWEST_ROWS_OF_TWO_WORDS = 5

_PAGE_NUMBER = re.compile(r"\d{1,4}")
CHART, _PROSE, _CONTENTS = "a chart", "prose", "a table of contents"


def why_no_table(layout: Layout, page: Page) -> str:
    """What the layout is instead, or nothing if it is a table."""
    if layout.full_rows < 2:
        return "a single row"
    is_called_table = is_numbered_title(layout.caption)
    if _is_chart(layout, page) and not (is_called_table and layout.filled > _LEAST_FILLED):
        return CHART
    if layout.is_ruled:
        return ""
    if not (is_called_table or _is_mostly_amounts(layout) or _is_aligned(layout)):
        return _PROSE
    if _is_contents(layout, page):
        return _CONTENTS
    box = layout.box
    rules = sum(box.top - _NEAR < rule.at < box.bottom + _NEAR for rule in wide_rules(page.horizontals, box))
    if is_called_table:
        return ""
    if layout.full_rows < _FEWEST_ROWS:
        return "" if _is_short_table(layout, rules) else "text that lines up by chance"
    if rules > 1 and layout.filled >= _LEAST_FILLED:
        return ""
    return "" if _is_regular(layout, has_rule=rules > 0) else "text that lines up by chance"


def looks_like_table(layout: Layout, page: Page) -> bool:
    """For what is skipped: whether it has labelled amounts enough that a user should be told."""
    labelled = {c.rows.start for c in layout.cells if c.columns.start == 0 and not c.phrase.is_figure}
    amounts = Counter(c.rows.start for c in layout.cells if c.rows.start in labelled and c.phrase.is_amount)
    near = layout.box.grown(_NEAR_CHART)
    if layout.doubt == _CONTENTS:
        return False
    if layout.doubt == CHART or _has_bars(near, page) or _holds_drawing(near, page):
        # A table may have a bar or a line drawn in each row.
        is_full = layout.filled > _LEAST_FILLED_IN_FIGURE and not is_figure_title(layout.caption)
        return is_full and sum(count > 1 for count in amounts.values()) >= _FEWEST_ROWS
    is_long = (
        layout.full_rows >= _FEWEST_ROWS_OF_TWO_WORDS and len(layout.columns) > 2 and layout.doubt != _PROSE
    )
    return is_long or (amounts.total() >= _FEWEST_AMOUNTS and 2 * len(amounts) >= layout.height)


def _is_chart(layout: Layout, page: Page) -> bool:
    """A chart's grid and labels leave many cells empty."""
    if is_figure_title(layout.caption) and layout.filled < _LEAST_FILLED_IN_FIGURE:
        return True
    has_records = layout.header_rows and layout.full_rows == layout.height
    if (has_records or layout.filled > _LEAST_FILLED_OVER_DRAWING) and layout.height >= _FEWEST_ROWS:
        return False
    return _holds_drawing(layout.box, page) or _has_bars(layout.box, page)


def _holds_drawing(box: Box, page: Page) -> bool:
    """Whether a large curved or slanted shape lies in the box, other than a border or a crossed corner."""
    for drawing in page.drawings:
        is_border = box.width - drawing.width < _NEAR
        is_in_corner = abs(drawing.left - box.left) + abs(drawing.top - box.top) < _NEAR
        is_large = max(drawing.width, drawing.height) > _SMALLEST_DRAWING
        if is_large and box.holds(drawing) and not is_border and not is_in_corner:
            return True
    return False


def _has_bars(box: Box, page: Page) -> bool:
    """Whether shaded boxes start from one line and each end somewhere else. Shaded cells end together."""
    fills = [fill for fill in page.fills if box.meets(fill) and fill.colour != WHITE]
    standing = [(round(fill.bottom), round(fill.top)) for fill in fills]
    lying = [(round(fill.left), round(fill.right)) for fill in fills]
    for bars in standing, lying:
        tips: dict[int, set[int]] = defaultdict(set)
        for base, tip in bars:
            tips[base].add(tip)
        ending_at = Counter(tip for _, tip in set(bars))
        starting_at = Counter(base for base, _ in bars)
        for base, own in tips.items():
            if sum(ending_at[tip] == 1 for tip in own) >= max(_FEWEST_BARS, starting_at[base] / 3):
                return True
    return False


def _is_aligned(layout: Layout) -> bool:
    """Whether most cells are in line with another of their column. The gaps in prose or formulas are not."""
    cells = [
        cell for cell in layout.cells if cell.columns.start and cell.rows.start >= max(layout.header_rows, 1)
    ]
    by_column: dict[int, list[Phrase]] = defaultdict(list)
    for cell in layout.cells:
        by_column[cell.columns.start].append(cell.phrase)
    aligned = sum(
        cell.phrase.is_amount
        or any(_is_in_line(cell.phrase, other) for other in by_column[cell.columns.start])
        for cell in cells
    )
    return aligned >= _LEAST_ALIGNED * len(cells)


def _is_in_line(phrase: Phrase, other: Phrase) -> bool:
    offsets = [phrase.left - other.left, phrase.centre - other.centre]
    # Justified lines end together too.
    offsets += [phrase.right - other.right] if len(phrase.words) < WORDS_IN_LINE_OF_PROSE else []
    return other is not phrase and min(map(abs, offsets)) < _IN_LINE


def _is_contents(layout: Layout, page: Page) -> bool:
    """Whether dots lead to whole numbers that never fall, under no header."""
    end = len(layout.columns) - 1
    last = [cell.phrase.text for cell in layout.cells if cell.columns.start == end]
    numbers = [int(text) for text in last if _PAGE_NUMBER.fullmatch(text)]
    leaders = sum(layout.box.top < y < layout.box.bottom for y in page.leaders)
    amounts = sum(cell.phrase.is_amount for cell in layout.cells if cell.columns.start == end - 1 > 0)
    is_rising = len(numbers) == len(last) >= _FEWEST_ROWS and numbers == sorted(numbers)
    return is_rising and 2 * leaders > len(numbers) > 2 * amounts


def _is_mostly_amounts(layout: Layout) -> bool:
    values = [cell.phrase for cell in layout.cells if cell.columns.start]
    return 2 * sum(phrase.is_amount for phrase in values) >= len(values)


def _is_short_table(layout: Layout, rules: int) -> bool:
    """A header and one record need two signs of a table: rules, bold headings, or words over amounts."""
    top = [cell.phrase for cell in layout.cells if cell.rows.start == 0]
    amounts = sum(cell.phrase.is_amount for cell in layout.cells if cell.rows.start)
    is_bold = len(top) > 1 and all(phrase.font.bold for phrase in top)
    heads_amounts = amounts > 1 and not any(phrase.is_amount for phrase in top)
    return (rules > 0) + is_bold + heads_amounts > 1 and layout.filled > _LEAST_FILLED_WITH_WORDS


def _is_regular(layout: Layout, has_rule: bool) -> bool:
    """Text lines up by chance in lists, letterheads and legends, so a bare table must show more."""
    if _is_mostly_amounts(layout):
        return layout.filled >= _LEAST_FILLED
    is_large = len(layout.columns) > 2 or layout.full_rows >= _FEWEST_ROWS_OF_TWO_WORDS
    top = [cell.phrase for cell in layout.cells if cell.rows.start == 0]
    is_bold = all(phrase.font.bold for phrase in top) and not layout.cells[-1].phrase.font.bold
    is_headed = (has_rule or is_bold) and len(top) == len(layout.columns) > 2
    return is_headed or ((is_large or has_rule) and layout.filled > _LEAST_FILLED_WITH_WORDS)
