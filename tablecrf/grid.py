"""The rectangle of cells that every reader gives.

A row holds parallel lists and sparse dictionaries, not an object per cell, so that ten million cells fit in
memory and whole rows go through `map` and `zip`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from itertools import compress, count
from string import ascii_uppercase
from typing import Literal, NamedTuple, TypeVar

Value = str | int | Decimal | bool | date | time | datetime | None
Format = Literal["html", "sheet", "csv", "pdf"]
Minus = Literal["", "picture", "style"]
Section = Literal["head", "body", "foot"]
_Item = TypeVar("_Item")

LONGEST_GAP = 1000
"""Extraction keeps so many of a run of blank rows: more than a person leaves on purpose."""


@dataclass(frozen=True, slots=True, eq=False)
class Style:
    """How a cell's text looks. Hashed by identity, for speed: readers share one object among like cells."""

    header: bool = False
    """A `th`, or an ARIA column or row header."""
    align: Literal["", "left", "center", "right"] = ""
    bold: bool = False
    italic: bool = False
    underline: bool = False
    colour: str = ""
    """Any token that is equal for equal colours; empty for black or unset."""
    background: str = ""
    """The same; empty for white, transparent or unset."""
    font: str = ""
    size: float = 0.0
    """In points; 0 where unset."""
    number_format: str = ""
    """Empty for General and for text."""
    border_top: bool = False
    border_bottom: bool = False


PLAIN = Style()


class Medium(NamedTuple):
    """What the later stages need to know about where a grid came from."""

    feature: Literal["html", "sheet", "csv"]
    """Which of its training tables the model should liken the grid to.

    Stored models know only these names.
    """
    has_style: bool
    may_hold_several: bool
    """Nothing marks where a table begins and ends, so the grid may hold several, and the text around them."""


_MEDIA: dict[Format, Medium] = {
    "html": Medium("html", has_style=True, may_hold_several=False),
    "sheet": Medium("sheet", has_style=True, may_hold_several=True),
    "csv": Medium("csv", has_style=False, may_hold_several=True),
    "pdf": Medium("html", has_style=True, may_hold_several=False),
}


class Span(NamedTuple):
    """The size of a merged cell, and how far this slot is from its top left one."""

    height: int
    width: int
    down: int
    across: int

    def transposed(self) -> "Span":
        return Span(height=self.width, width=self.height, down=self.across, across=self.down)


@dataclass(slots=True, unsafe_hash=True)
class Extra:
    """What a cell holds beside its text. Slots share one, so never change it; freezing is too slow."""

    links: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    """Superscript footnote marks, already taken out of the text."""
    parts: tuple[str, ...] = ()
    """The lines or list items, where there are several. The text is these, joined by spaces."""
    image: bool = False
    """There is a picture. With no other text, the cell's text is its alt text, else `image`."""
    control: bool = False
    """There is an input, select, textarea or button."""
    has_list: bool = False
    heading: bool = False
    """There is an `h1` to `h6`."""
    nested: tuple[int | str, ...] = ()
    """The ids of the grids directly inside. Their visible text is part of the cell's text."""
    unit: str = ""
    """The currency or percent sign that a number format shows."""
    formula: str = ""
    """A spreadsheet formula that adds or averages cells, or one that has no stored result."""
    alt: str = ""
    """The alt text of the pictures that stand beside the cell's text."""
    struck: str = ""
    """The part of the text that is struck out."""
    unstruck: str = ""
    """The rest of the text, where some is struck out."""
    minus: Minus = ""
    """What says that a figure without a sign may be negative: a picture's words, or only its style."""
    raw: str = ""
    """The text of a CSV or workbook cell with its white space, where that differs from the clean text."""


@dataclass(slots=True)
class Row:
    index: int
    """From 0, in source order: among the table's `tr`, the sheet's rows or the CSV records."""
    texts: list[str]
    """What a reader sees in each slot, trimmed, with single spaces. Merged cells repeat in each slot."""
    styles: Sequence[Style] | None = None
    """One for each slot. None in CSV, which has no style."""
    values: Sequence[Value] | None = None
    """For each slot, the number, date, time or boolean that a workbook stores, else None."""
    spans: dict[int, Span] | None = None
    extras: dict[int, Extra] | None = None
    indent: float = 0.0
    """Of the first cell with text, in about the width of a space: leading blanks, padding, indent level."""
    section: Section = "body"
    hidden: bool = False
    page: int | None = None
    """The page of a PDF, from 1, on which the row begins."""

    @property
    def blank(self) -> bool:
        """True if the row has no text, picture, control or formula."""
        if any(self.texts):
            return False
        if not self.extras:
            return True
        return not any(extra.control or extra.image or extra.formula for extra in self.extras.values())

    def own_texts(self) -> list[str]:
        """The texts with each merged cell only in its top left slot."""
        if not self.spans:
            return self.texts
        texts = self.texts.copy()
        for column, span in self.spans.items():
            if span.down or span.across:
                texts[column] = ""
        return texts


class Line(NamedTuple):
    """A line of a page's text, above or below a table."""

    text: str
    is_bold: bool = False
    is_centred: bool = False
    is_italic: bool = False
    """Or underlined."""
    is_large: bool = False
    starts_raised: bool = False
    """It begins with a superscript, as a footnote does."""
    is_heading: bool = False
    """An `h1` to `h6`. It is the last line, and its text is in `Grid.heading`."""


class Context(NamedTuple):
    """The text that stands around a table. `schema.titles` chooses a title and notes from it."""

    title: str = ""
    """The caption of the `figure` that holds the table, or the title of the chart beside it."""
    near: tuple[Line, ...] = ()
    """The few lines above the table, the nearest first."""
    far: tuple[Line, ...] = ()
    """Those further up, in a page that has several tables and no heading before this one."""
    before: "tuple[Context, ...] | None" = None
    """In such a page, the same for the tables before, the nearest first: it may share their heading."""
    below: tuple[str, ...] = ()
    """The footnotes and the source line."""

    @property
    def above(self) -> tuple[str, ...]:
        return tuple(line.text for line in self.near)


class Gap(NamedTuple):
    """The few lines of a page between a table and the one before it."""

    previous: int | str
    """The id of the table before."""
    foot: tuple[str, ...]
    """The lines above the page break."""
    has_page_break: bool
    head: tuple[str, ...]
    """The lines below the page break, or all of them if there is none."""


@dataclass(slots=True)
class Grid:
    """One `table` element, sheet or CSV file. A slot is one row's place in one column."""

    source: str
    id: int | str
    """The `table` key of the corpus format."""
    format: Format
    """Word and Markdown count as `html`, and aligned text as `csv`. Ask `medium` what follows from it."""
    rows: list[Row]
    """In display order, hidden ones included, all as wide as `columns`."""
    columns: Sequence[int]
    """The source column, from 0, of each slot. Hidden columns leave gaps."""
    caption: str = ""
    heading: str = ""
    """The nearest heading before the table, else the page's title. A sheet's name is its `id`."""
    language: str = ""
    """A BCP 47 tag, if the document declares one."""
    hints: frozenset[str] = frozenset()
    """Words from the markup, such as `class:wikitable`, `role:presentation`, `attr:border`, `in:form`."""
    parent: int | str | None = None
    """The id of the grid that this one is nested in."""
    follows: int | str | None = None
    """The id of the grid that ends just before this one, with no visible text between."""
    obvious_layout: str = ""
    """Why this cannot be a data table, where that is plain without the model."""
    warnings: list[str] = field(default_factory=list)
    is_transposed: bool = False
    """If so, `Row.index` counts source columns and `columns` source rows."""
    hidden_columns: frozenset[int] = frozenset()
    """Those of `columns` that were hidden rows before the grid was transposed."""
    context: Context = field(default_factory=Context)
    """Kept apart from `caption` and `heading`, which the features of stored models read."""
    gap: Gap | None = None

    notes: tuple[str, ...] = ()
    """Footnotes and source lines that the reader found outside the rows."""

    @property
    def medium(self) -> Medium:
        return _MEDIA[self.format]

    @property
    def width(self) -> int:
        return len(self.columns)

    def position(self, row: int, column: int) -> str:
        """The source position of a slot, such as `B4`."""
        return self.position_of(self.rows[row], column)

    def position_of(self, row: Row, column: int) -> str:
        if self.is_transposed:
            return cell_name(self.columns[column], row.index)
        return cell_name(row.index, self.columns[column])

    def line_of(self, cell: str) -> int:
        """The `Row.index` of the row that has a source position."""
        return parse_cell_name(cell)[1] if self.is_transposed else int(cell.lstrip(ascii_uppercase)) - 1

    def source_range(self) -> str:
        """The source cells that this grid covers, such as `B4:F20`."""
        rows: Sequence[int] = [row.index for row in self.rows]
        columns = self.columns
        if self.is_transposed:
            rows, columns = columns, rows
        return f"{cell_name(min(rows), min(columns))}:{cell_name(max(rows), max(columns))}"

    def in_source_order(self, items: Sequence[_Item]) -> list[_Item]:
        """Reorder a list with one item per row from display order, where `tfoot` is last, to source order."""
        return [items[at] for at in sorted(range(len(items)), key=lambda at: self.rows[at].index)]

    def in_display_order(self, items: Sequence[_Item]) -> list[_Item]:
        """The reverse of `in_source_order`."""
        return [items[row.index] for row in self.rows]

    def select(self, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None) -> "Grid":
        """A grid of some rows and columns. Spans keep their source sizes."""
        kept = self.rows if rows is None else [self.rows[at] for at in rows]
        if columns is None or list(columns) == list(range(self.width)):
            return replace(self, rows=kept)
        kept = [_select_columns(row, columns) for row in kept]
        return replace(self, rows=kept, columns=[self.columns[at] for at in columns])

    def transposed(self) -> "Grid":
        """The grid with its columns as rows. Source positions stay true."""
        rows = [_column_as_row(self.rows, at, index) for at, index in enumerate(self.columns)]
        columns = [row.index for row in self.rows]
        hidden = frozenset(row.index for row in self.rows if row.hidden)
        turned = not self.is_transposed
        return replace(self, rows=rows, columns=columns, is_transposed=turned, hidden_columns=hidden)


def _select_columns(row: Row, columns: Sequence[int]) -> Row:
    def dense(items: Sequence[_Item] | None) -> list[_Item] | None:
        if items is None:
            return None
        return [items[at] for at in columns]

    def sparse(items: dict[int, _Item] | None) -> dict[int, _Item] | None:
        if not items:
            return None
        return {new: items[old] for new, old in enumerate(columns) if old in items}

    return Row(
        index=row.index,
        texts=[row.texts[at] for at in columns],
        styles=dense(row.styles),
        values=dense(row.values),
        spans=sparse(row.spans),
        extras=sparse(row.extras),
        indent=row.indent,
        section=row.section,
        hidden=row.hidden,
        page=row.page,
    )


def _column_as_row(rows: list[Row], column: int, index: int) -> Row:
    result = Row(index, [row.texts[column] for row in rows], page=rows[0].page if rows else None)
    if any(row.styles for row in rows):
        result.styles = [row.styles[column] if row.styles else PLAIN for row in rows]
    if any(row.values for row in rows):
        result.values = [row.values[column] if row.values else None for row in rows]
    spans = {at: row.spans[column] for at, row in enumerate(rows) if row.spans and column in row.spans}
    result.spans = {at: span.transposed() for at, span in spans.items()} or None
    extras = {at: row.extras[column] for at, row in enumerate(rows) if row.extras and column in row.extras}
    result.extras = extras or None
    return result


@lru_cache(maxsize=4096)
def column_letters(column: int) -> str:
    """0 is A, 25 is Z, 26 is AA."""
    before, last = divmod(column, len(ascii_uppercase))
    if not before:
        return ascii_uppercase[last]
    return column_letters(before - 1) + ascii_uppercase[last]


def cell_name(row: int, column: int) -> str:
    """Such as `B4`, from a row and a column that count from 0."""
    return f"{column_letters(column)}{row + 1}"


def parse_cell_name(name: str) -> tuple[int, int]:
    """The row and column, from 0, of a name such as `B4`. Raises ValueError."""
    match = re.fullmatch(r"\$?([A-Za-z]{1,4})\$?([1-9][0-9]{0,9})", name)
    if not match:
        raise ValueError(f"{name!r} is not a cell such as B4")
    column = 0
    for letter in match[1].upper():
        column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return int(match[2]) - 1, column - 1


def continues(row: Row, slot: int) -> bool:
    """True if the slot belongs to the same merged cell as the slot on its left."""
    if not row.spans:
        return False
    span, before = row.spans.get(slot), row.spans.get(slot - 1)
    return bool(span and before and before.across < span.across and row.texts[slot - 1] == row.texts[slot])


def cells(row: Row) -> dict[int, str]:
    """The texts that begin in this row, by slot. A merged cell counts once."""
    found = dict(compress(enumerate(row.texts), row.texts))
    for slot, span in (row.spans or {}).items():
        if slot in found and (span.down or (span.across and continues(row, slot))):
            del found[slot]
    return found


def first_slot(row: Row) -> int:
    """That of the row's first text, or 0 if it has none."""
    return next(compress(count(), row.texts), 0)


def cell_width(row: Row, slot: int) -> int:
    """How many slots the cell at this one covers."""
    return row.spans[slot].width if row.spans and slot in row.spans else 1


def raised_marks(row: Row) -> list[str]:
    """The superscript marks that the reader took out of the row's cells."""
    extras = row.extras or {}
    return [mark for slot in sorted(extras) if not continues(row, slot) for mark in extras[slot].marks]
