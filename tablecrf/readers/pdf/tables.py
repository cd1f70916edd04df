"""Finds the tables of one page: first those that rules draw, then those that white space does."""

from statistics import median

from tablecrf.readers.pdf.areas import find_areas
from tablecrf.readers.pdf.captions import CAPTION, NOTE, caption_of, notes_of
from tablecrf.readers.pdf.layout import Cell, Layout, text_of
from tablecrf.readers.pdf.lines import Line, lines_of, tidy_typed_graphics
from tablecrf.readers.pdf.page import Box, Page, Word
from tablecrf.readers.pdf.ruled import Frame, find_frames, read_ruled, rows_of_stacked_header
from tablecrf.readers.pdf.unruled import read_unruled
from tablecrf.readers.pdf.verdict import why_no_table

# Chosen by eye on government reports.
_FEWEST_LABELS = 3
_LEVEL_SHARE = 0.8
_MOST_LINES_IN_BOXED_HEADER = 6
_MOST_RULES_IN_BOXED_HEADER = 5
_NEXT_ROW = 2.5  # In ems.
_INSIDE = 10  # In points, from the border.


def find_tables(page: Page) -> list[Layout]:
    """From the top down, with those that are doubted."""
    tidy_typed_graphics(page)
    ruled, free = _ruled_tables(page)
    areas = find_areas(lines_of(free, page.verticals), page, [layout.box for layout in ruled])
    unruled = [layout for area in areas if (layout := read_unruled(area, page)) and layout.full_rows]
    # A caption or a list of notes may itself have passed for a table.
    taken = {
        word for each in unruled if not why_no_table(each, page) for cell in each.cells for word in cell.words
    }
    outside = lines_of(word for word in free if word not in taken)
    layouts = sorted(ruled + unruled, key=lambda layout: (layout.box.top, layout.box.left))
    for layout in layouts:
        _add_caption_and_notes(layout, outside, [other.box for other in layouts])
        layout.doubt = why_no_table(layout, page)
    return layouts


def _ruled_tables(page: Page) -> tuple[list[Layout], list[Word]]:
    """The tables that have a frame, and the words that are left."""
    layouts = []
    free = page.words
    for frame in find_frames(page):
        if not any(map(frame.box.holds, free)):
            continue
        _take_in_labels(frame, free)
        inside = [word for word in free if frame.box.holds(word)]
        if _heads_unruled_rows(frame, inside, free):
            continue
        layout = read_ruled(frame, inside) or _read_partly_ruled(frame, inside, page)
        if layout and layout.full_rows:
            layouts.append(layout)
            free = [word for word in free if not frame.box.holds(word)]
    return layouts, free


def _take_in_labels(frame: Frame, words: list[Word]) -> None:
    """Widen a frame that is drawn around the figures only, with their labels to the left of it."""
    box = frame.box
    beside = lines_of(
        word for word in words if box.top < word.middle < box.bottom and word.right <= box.left + 1
    )
    inside = lines_of((word for word in words if box.holds(word)), frame.verticals)
    records = [line for line in inside if line.phrases[0].is_figure]
    if (
        len(records) < _FEWEST_LABELS
        or 2 * len(records) < len(inside)
        or any(len(line.phrases) > 1 for line in beside)
    ):
        return
    level = [
        line for line in beside if any(abs(line.bottom - each.bottom) < line.size / 4 for each in inside)
    ]
    runs_on = sum(line.phrases[0].starts_in_lower_case for line in beside)
    if len(level) >= _LEVEL_SHARE * max(len(beside), len(records)) and 3 * runs_on < len(beside):
        box.left = min(line.left for line in beside)


def _heads_unruled_rows(frame: Frame, inside: list[Word], words: list[Word]) -> bool:
    """Whether the frame is only a boxed header, or one shaded row, of a table that goes on without rules."""
    box = frame.box
    lines = lines_of(inside, frame.verticals)
    if (
        sum(any(phrase.is_amount for phrase in line.phrases[1:]) for line in lines) > 1
        or len(lines) > _MOST_LINES_IN_BOXED_HEADER
    ):
        return False
    reach = _NEXT_ROW * lines[-1].size
    for top, bottom in (box.bottom, box.bottom + reach), (box.top - reach, box.top):
        near = lines_of(word for word in words if Box(box.left, top, box.right, bottom).holds(word))
        if any(
            len(line.phrases) > 1 and not CAPTION.match(line.text) and not NOTE.match(line.text)
            for line in near
        ):
            return len({rule.at for rule in frame.horizontals}) <= _MOST_RULES_IN_BOXED_HEADER
    return False


def _read_partly_ruled(frame: Frame, words: list[Word], page: Page) -> Layout | None:
    """A frame with some rules between its columns is one table. A plain border may hold anything."""
    box = frame.box
    if not any(box.left + _INSIDE < rule.at < box.right - _INSIDE for rule in frame.verticals):
        return None
    return read_unruled(lines_of(words, frame.verticals), page)


def _add_caption_and_notes(layout: Layout, outside: list[Line], others: list[Box]) -> None:
    size = median(word.font.size for cell in layout.cells for word in cell.words)
    _take_out_framed_text(layout)
    text_size = max(size, median([line.size for line in outside] or [size]))
    layout.caption = layout.caption or caption_of(layout.box, outside, text_size, others)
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
        layout.header_rows = rows_of_stacked_header(layout.cells)
