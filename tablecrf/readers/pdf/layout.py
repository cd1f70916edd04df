"""A table as it stands on the page, and its conversion to the rows of a Grid."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product

from tablecrf.grid import PLAIN, Extra, Row, Span, Style
from tablecrf.readers.pdf.direction import with_brackets_paired
from tablecrf.readers.pdf.lines import lines_of, phrase_of, runs_of
from tablecrf.readers.pdf.page import Box, Font, Page, Shading, Word, box_around
from tablecrf.readers.superscripts import join_runs

# A line that ends in a hyphen or a slash was broken inside a word or a range.
_BROKEN = re.compile(r"\w[-–/]$")
_IN_LINE = 1.0  # In points.
_MOST = 0.7
_SPACE = 0.28
"""The width of a space in ems, as in Helvetica."""


@dataclass
class Cell:
    rows: range
    columns: range
    words: list[Word]


@dataclass
class Layout:
    box: Box
    columns: list[Box]
    cells: list[Cell]
    """Those that have text."""
    is_ruled: bool
    header_rows: int = 0
    """How many rows the header has, where a rule or its spans make that plain.

    They are then like `th` cells.
    """
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    bottom_of_notes: float = 0.0
    doubt: str = ""
    """What it is, if not a table by itself. It may still be the end of the table on the page before."""

    @property
    def height(self) -> int:
        return max(cell.rows.stop for cell in self.cells)

    @property
    def full_rows(self) -> int:
        """How many rows have more than one cell."""
        return sum(count > 1 for count in Counter(cell.rows.start for cell in self.cells).values())

    @property
    def filled(self) -> float:
        """The number of cells with text, as a share of rows times columns."""
        return len(self.cells) / (self.height * len(self.columns))


def text_of(words: list[Word]) -> tuple[str, tuple[str, ...]]:
    """The text of some lines, and the footnote marks that were taken out of it."""
    if all(word.is_turned for word in words):
        return join_runs([(" ".join(word.text for word in sorted(words, key=lambda word: word.left)), False)])
    runs: list[tuple[str, bool]] = []
    for line in lines_of(words):
        if runs and not _BROKEN.search(runs[-1][0]):
            runs.append((" ", False))
        runs += runs_of(line.words)
    text, marks = join_runs(runs)
    return with_brackets_paired(text), marks


def rows_of(layout: Layout, page: Page) -> list[Row]:
    width, shading = len(layout.columns), Shading(page.fills)
    styles = [[PLAIN] * width for _ in range(layout.height)]
    rows = [Row(at, [""] * width, styles[at], page=page.number) for at in range(layout.height)]
    for cell in layout.cells:
        box = box_around(cell.words)
        text, marks = text_of(cell.words)
        is_header = cell.rows.start < layout.header_rows
        style = _style(phrase_of(cell.words).font, shading.colour_at(box.centre, box.middle), is_header)
        if len(cell.columns) == width and box.left > layout.columns[0].right:
            style = replace(style, align="center")
        for at, column in product(cell.rows, cell.columns):
            row = rows[at]
            row.texts[column], styles[at][column] = text, style
            if len(cell.rows) > 1 or len(cell.columns) > 1:
                span = Span(
                    len(cell.rows), len(cell.columns), at - cell.rows.start, column - cell.columns.start
                )
                row.spans = (row.spans or {}) | {column: span}
            if marks:
                row.extras = (row.extras or {}) | {column: Extra(marks=marks)}
    _set_indents(layout, rows)
    return rows


def _set_indents(layout: Layout, rows: list[Row]) -> None:
    labels = [
        cell
        for cell in layout.cells
        if cell.columns.start == 0
        and cell.rows.start >= layout.header_rows
        and _start_of(cell) < layout.columns[0].right
    ]
    if not labels or not _are_flush_left([cell for cell in labels if len(cell.columns) == 1]):
        return
    margin = min(map(_start_of, labels))
    for cell in labels:
        for at in cell.rows:
            rows[at].indent = round((_start_of(cell) - margin) / (_SPACE * cell.words[0].font.size))


def _start_of(cell: Cell) -> float:
    """Where the first line begins, not counting a footnote mark that hangs before it."""
    words = lines_of(cell.words)[0].words
    return next((word.left for word in words if not word.is_raised), words[0].left)


def _are_flush_left(labels: list[Cell]) -> bool:
    """Labels that are centred or flush right begin at many places, but have no indentation."""
    lines = [line for cell in labels for line in lines_of(cell.words)]
    centred = _most_in_line([line.centre for line in lines])
    on_right = _most_in_line([line.right for line in lines])
    return max(centred, on_right) <= max(_most_in_line([line.left for line in lines]), _MOST * len(lines))


def _most_in_line(positions: list[float]) -> int:
    return max((sum(abs(other - each) < _IN_LINE for other in positions) for each in positions), default=0)


@lru_cache(maxsize=1024)
def _style(font: Font, background: str, is_header: bool) -> Style:
    return Style(
        header=is_header,
        bold=font.bold,
        italic=font.italic,
        colour=font.colour,
        background=background,
        size=font.size,
    )
