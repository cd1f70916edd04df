"""Finds the tables of one page: first those that rules draw, then those that white space does."""

from collections import Counter
from statistics import median

from tablecrf.readers.pdf.areas import find_areas
from tablecrf.readers.pdf.captions import CAPTION, NOTE, caption_of, notes_of
from tablecrf.readers.pdf.layout import Cell, Layout, text_of
from tablecrf.readers.pdf.lines import Line, lines_of, phrase_of, tidy_typed_graphics
from tablecrf.readers.pdf.page import Box, Page, Word
from tablecrf.readers.pdf.ruled import Frame, find_frames, read_ruled
from tablecrf.readers.pdf.unruled import read_unruled, wide_rules
from tablecrf.readers.text import FIGURE_CAPTION

# Chosen by eye on government reports.
_LEAST_FILLED = 0.3
_SMALLEST_DRAWING = 20  # In points. Ticks, bullets and rounded corners are smaller.


def find_tables(page: Page) -> list[Layout]:
    """From the top down."""
    tidy_typed_graphics(page)
    if not page.words:
        return []
    layouts: list[Layout] = []
    free = page.words
    for frame in find_frames(page):
        _take_in_labels(frame, free)
        inside = [word for word in free if frame.box.holds(word)]
        if not inside or _heads_unruled_rows(frame, inside, free):
            continue
        layout = read_ruled(frame, inside) or _read_partly_ruled(frame, inside, page)
        if layout and _is_table(layout, page):
            layouts.append(layout)
            free = [word for word in free if not frame.box.holds(word)]
    lines = lines_of(free, page.verticals)
    for area in list(find_areas(lines, page, [layout.box for layout in layouts])):
        layout = read_unruled(area, page)
        if layout and _is_table(layout, page):
            layouts.append(layout)
    in_tables = {word for layout in layouts for cell in layout.cells for word in cell.words}
    outside = lines_of(word for word in free if word not in in_tables)
    for layout in layouts:
        _add_caption_and_notes(layout, outside)
        layout.is_fragment = not _is_convincing(layout, page)
    return sorted(layouts, key=lambda each: (each.box.top, each.box.left))


def _take_in_labels(frame: Frame, words: list[Word]) -> None:
    """Widen a frame that is drawn around the figures only, with their labels to the left of it."""
    box = frame.box
    beside = lines_of(
        word for word in words if box.top < word.middle < box.bottom and word.right <= box.left + 1
    )
    inside = lines_of((word for word in words if box.holds(word)), frame.verticals)
    records = [line for line in inside if line.phrases[0].is_figure]
    if len(records) < 3 or 2 * len(records) < len(inside) or any(len(line.phrases) > 1 for line in beside):
        return
    level = [
        line for line in beside if any(abs(line.bottom - each.bottom) < line.size / 4 for each in inside)
    ]
    runs_on = sum(line.phrases[0].starts_in_lower_case for line in beside)
    if len(level) >= 0.8 * max(len(beside), len(records)) and 3 * runs_on < len(beside):
        box.left = min(line.left for line in beside)


def _heads_unruled_rows(frame: Frame, inside: list[Word], words: list[Word]) -> bool:
    """Whether the frame is only a boxed header, or one shaded row, of a table that goes on without rules."""
    box = frame.box
    lines = lines_of(inside, frame.verticals)
    if sum(any(phrase.is_amount for phrase in line.phrases[1:]) for line in lines) > 1 or len(lines) > 6:
        return False
    reach = 2.5 * lines[-1].size
    for top, bottom in (box.bottom, box.bottom + reach), (box.top - reach, box.top):
        near = lines_of(word for word in words if Box(box.left, top, box.right, bottom).holds(word))
        if any(
            len(line.phrases) > 1 and not CAPTION.match(line.text) and not NOTE.match(line.text)
            for line in near
        ):
            return len({rule.at for rule in frame.horizontals}) <= 3
    return False


def _read_partly_ruled(frame: Frame, words: list[Word], page: Page) -> Layout | None:
    """A frame with some rules between its columns is one table. A plain border may hold anything."""
    box = frame.box
    if not any(box.left + 10 < rule.at < box.right - 10 for rule in frame.verticals):
        return None
    return read_unruled(lines_of(words, frame.verticals), page)


def _holds_drawing(box: Box, page: Page) -> bool:
    """Whether a large curved or slanted shape lies in the box, other than a border or a crossed corner."""
    for drawing in page.drawings:
        is_border = (
            drawing.shared_width(box) > 0.95 * box.width and drawing.shared_height(box) > 0.95 * box.height
        )
        is_in_corner = abs(drawing.left - box.left) + abs(drawing.top - box.top) < _SMALLEST_DRAWING / 2
        is_large = max(drawing.width, drawing.height) > _SMALLEST_DRAWING
        if is_large and box.holds(drawing) and not is_border and not is_in_corner:
            return True
    return False


def _is_table(layout: Layout, page: Page) -> bool:
    """False for the grid and labels of a chart, which leave most cells empty."""
    slots = layout.height * len(layout.columns)
    filled = len(layout.cells) / slots
    if max(Counter(cell.rows.start for cell in layout.cells).values()) < 2:
        return False
    if _holds_drawing(layout.box, page) or _has_bars(layout, page):
        return filled > 0.85 and layout.height > 2
    return filled >= _LEAST_FILLED or layout.is_ruled


def _has_bars(layout: Layout, page: Page) -> bool:
    """Whether shaded boxes stand on one line and end at many heights, or the same lying down."""
    fills = [fill for fill in page.fills if layout.box.meets(fill) and fill.colour != "ffffff"]
    for base, tip in ("bottom", "top"), ("left", "right"):
        tips: dict[int, set[int]] = {}
        for fill in fills:
            tips.setdefault(round(getattr(fill, base)), set()).add(round(getattr(fill, tip) / 2))
        if any(len(each) > 3 for each in tips.values()):
            return True
    return False


def _is_convincing(layout: Layout, page: Page) -> bool:
    """Text lines up by chance in lists, page headers and legends, so a table without rules must show more."""
    full_rows = sum(count > 1 for count in Counter(cell.rows.start for cell in layout.cells).values())
    is_figure = bool(FIGURE_CAPTION.match(layout.caption))
    fullness = len(layout.cells) / (layout.height * len(layout.columns))
    if is_figure and fullness < 0.7:
        return False
    if layout.is_ruled:
        return full_rows > 1
    values = [phrase_of(cell.words) for cell in layout.cells if cell.columns.start]
    amounts = sum(phrase.is_amount for phrase in values)
    box = layout.box
    rules = [rule for rule in wide_rules(page.horizontals, box) if box.top - 12 < rule.at < box.bottom + 12]
    if len(rules) > 1 or (CAPTION.match(layout.caption) and not is_figure):
        return full_rows > 1
    if 2 * sum(len(cell.columns) > 1 for cell in layout.cells) > full_rows + len(layout.columns):
        return False
    if 2 * amounts >= len(values):
        return full_rows > 2
    return full_rows > 2 and (len(layout.columns) > 2 or bool(rules) or full_rows > 4) and fullness > 0.6


def _add_caption_and_notes(layout: Layout, outside: list[Line]) -> None:
    size = median(word.font.size for cell in layout.cells for word in cell.words)
    _take_out_framed_text(layout)
    text_size = max(size, median([line.size for line in outside] or [size]))
    layout.caption = layout.caption or caption_of(layout.box, outside, text_size)
    notes, layout.bottom_of_notes = notes_of(layout.box, outside, size)
    layout.notes += notes


def _take_out_framed_text(layout: Layout) -> None:
    """A frame may enclose the caption and the notes too, each in a cell as wide as the table."""
    first, last = layout.cells[0], layout.cells[-1]
    width = len(layout.columns)
    if len(last.columns) == width and last is not first and NOTE.search(text := text_of(last.words)[0]):
        layout.notes.append(text)
        layout.cells.pop()
    if (
        len(first.columns) == width
        and len(layout.cells) > 1
        and CAPTION.match(text := text_of(first.words)[0])
    ):
        layout.caption = text
        shift = len(first.rows)
        layout.cells = [
            Cell(range(cell.rows.start - shift, cell.rows.stop - shift), cell.columns, cell.words)
            for cell in layout.cells[1:]
        ]
