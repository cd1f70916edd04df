"""A table as it stands on the page, and its conversion to the rows of a Grid."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise, product, takewhile
from unicodedata import east_asian_width

from tablecrf import grid
from tablecrf.grid import PLAIN, Extra, Row, Span, Style
from tablecrf.readers.pdf.direction import with_brackets_paired
from tablecrf.readers.pdf.lines import Line, Phrase, lines_of, phrase_of, runs_of
from tablecrf.readers.pdf.page import Box, Font, Page, Shading, Word
from tablecrf.readers.superscripts import join_runs
from tablecrf.values.shapes import is_figure

_BROKEN = re.compile(r"\w[-‐‑–/]$")
_FIGURES_ONLY = re.compile(r"[\d\W]+")
_IN_LINE = 1.0  # In points.
_MOST = 0.7
_SPACE = 0.28
"""The width of a space in ems, as in Helvetica."""


@dataclass
class Cell:
    rows: range
    columns: range
    words: list[Word]

    @cached_property
    def lines(self) -> list[Line]:
        if len(self.words) == 1:  # As most cells are.
            return [Line(*self.phrase.edges, [self.phrase])]
        return lines_of(self.words)

    @cached_property
    def phrase(self) -> Phrase:
        """All its words as one phrase."""
        if len(self.words) == 1:
            return phrase_of(self.words)
        first, *others = self.lines
        if others or len(first.phrases) > 1:
            return phrase_of([word for line in self.lines for word in line.words])
        return first.phrases[0]

    @property
    def text(self) -> str:
        return text_of(self)[0]

    def moved(self, down: int, across: int = 0) -> "Cell":
        rows = range(self.rows.start + down, self.rows.stop + down)
        return Cell(rows, range(self.columns.start + across, self.columns.stop + across), self.words)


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
    """Only one with a number, as in `Table 3`."""
    above: tuple[grid.Line, ...] = ()
    """Where it has none, the paragraphs above it, the nearest first."""
    notes: list[str] = field(default_factory=list)
    bottom_of_notes: float = 0.0
    doubt: str = ""
    """What it is, if not a table by itself. It may still be the end of the table on the page before."""

    @property
    def heading(self) -> str:
        """Its caption, or else what stands out just above it."""
        lines = takewhile(lambda line: line.is_bold or line.is_large or line.text[:1] in "([", self.above[:3])
        return self.caption or " ".join(line.text for line in reversed(list(lines)))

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


def text_of(cell: Cell) -> tuple[str, tuple[str, ...]]:
    """The text of a cell, and the footnote marks that were taken out of it."""
    if len(cell.words) == 1 and cell.words[0].text.isascii():
        return cell.words[0].text, ()
    if all(word.is_turned for word in cell.words):
        return join_runs([(" ".join(word.text for word in sorted(cell.words, key=lambda w: w.order)), False)])
    runs = runs_of(cell.lines[0].words)
    for above, line in pairwise(cell.lines):
        if not is_broken(above.text, line.text):
            runs.append((" ", False))
        runs += runs_of(line.words)
    text, marks = join_runs(runs)
    return with_brackets_paired(text), marks


def is_broken(above: str, below: str) -> bool:
    """Whether a line ends inside a word, a range or a figure, or in a script that has no spaces."""
    if _BROKEN.search(above) or all(east_asian_width(each) in "WF" for each in (above[-1], below[0])):
        return not "가" <= below[0] <= "힣"  # Korean has them.
    if not (_FIGURES_ONLY.fullmatch(above + below) and is_figure(above + below)):
        return False
    return above[-1] in ".," or below[0] in ".," or not is_figure(above)


def rows_of(layout: Layout, page: Page) -> list[Row]:
    width, shading = len(layout.columns), Shading(page.fills)
    styles = [[PLAIN] * width for _ in range(layout.height)]
    rows = [Row(at, [""] * width, styles[at], page=page.number) for at in range(layout.height)]
    for cell in layout.cells:
        box = cell.phrase
        text, marks = text_of(cell)
        parts = _separate_amounts(cell, text)
        is_header = cell.rows.start < layout.header_rows
        style = _style(box.font, shading.colour_at(box.centre, box.middle), is_header)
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
            if marks or parts:
                row.extras = (row.extras or {}) | {column: Extra(marks=marks, parts=parts)}
    _set_indents(layout, rows)
    return rows


def _separate_amounts(cell: Cell, text: str) -> tuple[str, ...]:
    """`120` over `345` must not pass for the number `120 345`."""
    phrases = [phrase for line in cell.lines for phrase in line.phrases] if " " in text else []
    texts = tuple(phrase.text for phrase in phrases if phrase.is_amount)
    return texts if len(texts) > 1 and " ".join(texts) == text else ()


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
    words = cell.lines[0].words
    return next((word.left for word in words if not word.is_raised), words[0].left)


def _are_flush_left(labels: list[Cell]) -> bool:
    """Labels that are centred or flush right begin at many places, but have no indentation."""
    lines = [line for cell in labels for line in cell.lines]
    centred = _most_in_line([line.centre for line in lines])
    on_right = _most_in_line([line.right for line in lines])
    return max(centred, on_right) <= max(_most_in_line([line.left for line in lines]), _MOST * len(lines))


def _most_in_line(positions: list[float]) -> int:
    positions = sorted(positions)
    return max(
        (bisect(positions, x + _IN_LINE) - bisect(positions, x - _IN_LINE) for x in positions), default=0
    )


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
