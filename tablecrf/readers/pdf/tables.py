"""Finds the tables of one page: first those that rules draw, then those that white space does."""

import math
from collections.abc import Iterator
from statistics import median

from tablecrf.readers.pdf.areas import find_areas
from tablecrf.readers.pdf.captions import caption_of, is_caption, notes_of, paragraphs_above
from tablecrf.readers.pdf.frames import Frame, find_frames, is_part_of_unruled_table, take_in_surroundings
from tablecrf.readers.pdf.layout import Layout
from tablecrf.readers.pdf.lines import Line, lines_of, tidy_typed_graphics
from tablecrf.readers.pdf.page import Box, Page, Word, box_around
from tablecrf.readers.pdf.ruled import read_ruled, rows_of_stacked_header
from tablecrf.readers.pdf.sides import sides_of, stack_blocks
from tablecrf.readers.pdf.unruled import read_unruled
from tablecrf.readers.pdf.verdict import why_no_table
from tablecrf.values.titles import is_source_line


def find_tables(page: Page) -> list[Layout]:
    """From the top down, with those that are doubted."""
    tidy_typed_graphics(page)
    layouts, free = _framed_tables(page)
    lines = lines_of(_without_print_codes(free), page.verticals)
    layouts += _unframed_tables(lines, page, [layout.box for layout in layouts])
    # A caption or a list of notes may itself have passed for a table.
    tables = [each for each in layouts if each.is_ruled or not why_no_table(each, page)]
    taken = {word for each in tables for cell in each.cells for word in cell.words}
    outside = lines_of(word for word in page.words if word not in taken and not word.is_turned)
    layouts.sort(key=lambda layout: (round(layout.box.top), layout.box.left))
    for layout in layouts:
        _add_caption_and_notes(layout, outside, tables)
        layout.doubt = why_no_table(layout, page)
        stack_blocks(layout)
    return layouts


def _framed_tables(page: Page) -> tuple[list[Layout], list[Word]]:
    """The tables that have a frame, and the words that are left."""
    layouts: list[Layout] = []
    free = page.words
    frames = find_frames(page)
    for frame in frames:
        inside = frame.box.select(free)
        if len(inside) < 2:
            continue
        lines = lines_of(inside, frame.verticals)
        if take_in_surroundings(frame, lines, free, frames):
            lines = lines_of(frame.box.select(free), frame.verticals)
        if not is_part_of_unruled_table(frame, lines, free) and (found := _read_frame(frame, lines, page)):
            layouts += found
            taken = {word for line in lines for word in line.words}
            free = [word for word in free if word not in taken]
    return layouts, free


def _read_frame(frame: Frame, lines: list[Line], page: Page) -> list[Layout]:
    """A frame with some rules between its columns is one table. A plain border may hold anything."""
    if layout := read_ruled(frame, lines):
        return [layout] if layout.full_rows else []
    if is_caption(lines[0].text):
        lines = lines[1:]
    return list(_read_area(lines, page)) if lines and frame.inner_verticals else []


def _unframed_tables(lines: list[Line], page: Page, obstacles: list[Box]) -> list[Layout]:
    return [layout for area in find_areas(lines, page, obstacles) for layout in _read_area(area, page)]


def _read_area(lines: list[Line], page: Page) -> Iterator[Layout]:
    layout = read_unruled(lines, page)
    if not layout or not layout.full_rows:
        return
    if sides := sides_of(lines, layout, page):
        for side in sides:
            yield from _unframed_tables(side, page, [])
    else:
        yield layout


def _without_print_codes(words: list[Word]) -> list[Word]:
    """Text that runs up or down the margin, beside all the rest, is no part of a table without a frame."""
    level = [word for word in words if not word.is_turned]
    if len(level) in (0, len(words)):
        return words
    text = box_around(level)
    return [word for word in words if not word.is_turned or word.shared_width(text) > 0]


def _add_caption_and_notes(layout: Layout, outside: list[Line], tables: list[Layout]) -> None:
    size = median(cell.words[0].font.size for cell in layout.cells)
    _take_out_framed_text(layout)
    box = layout.box
    layout.caption = layout.caption or caption_of(box, outside, [each.box for each in tables])
    if not layout.caption:
        text_size = max(size, median([line.size for line in outside] or [size]))
        higher = [each for each in tables if each.box.middle < box.top and each.box.shared_width(box) > 0]
        ceiling = max((each.bottom_of_notes for each in higher), default=-math.inf)
        layout.above = paragraphs_above(box, outside, text_size, ceiling)
    notes, layout.bottom_of_notes = notes_of(layout.box, outside, size)
    layout.notes += notes


def _take_out_framed_text(layout: Layout) -> None:
    """A frame may enclose the caption and the notes too, each in a cell as wide as the table."""
    first, last = layout.cells[0], layout.cells[-1]
    width = len(layout.columns)
    if len(last.columns) == width and last is not first and any(is_source_line(x.text) for x in last.lines):
        layout.notes.append(last.text)
        layout.cells.pop()
    if len(first.columns) == width and len(layout.cells) > 1 and is_caption(first.text):
        layout.caption = first.text
        layout.cells = [cell.moved(-len(first.rows)) for cell in layout.cells[1:]]
        layout.header_rows = rows_of_stacked_header(layout.cells)
