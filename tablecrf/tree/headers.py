"""What a header row or a title that comes after records is to its table: a repeat, or something new."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property

from tablecrf.figures.columns import find_columns
from tablecrf.grid import Row, cells
from tablecrf.values import currencies, split_marks
from tablecrf.values.lines import comparable, holds_amounts, line_text
from tablecrf.values.shapes import is_amount
from tablecrf.values.words import says_continued

# Both were chosen by eye.
FIRST_RECORDS = 20
"""How many of a table's first rows show what its columns hold."""
_FEWEST_FIGURES = 3
"""A header that names fewer columns of figures is too easily missed by that of another table."""

_UNIT = re.compile(rf"[(\[].*[)\]]|%|{currencies.SIGN}")

_Signature = tuple[tuple[int, str], ...]
"""A row's texts with their slots, in a form that ignores case and footnote marks."""


class LaterHeader(Enum):
    """What a header row that comes after records is, to the table that it stands in."""

    REPEAT = auto()
    RENAMED = auto()
    """A repeat but for its first cell, which names the section: `West | Won | Lost`."""
    SPANNER = auto()
    """One text over the value columns, or a line of units."""
    FIGURES = auto()
    """More like a record than like a header: no reason to start a table."""
    LABELS = auto()
    """Words beside the figures and none over them, so that the rows below still need the table's header."""
    DIFFERENT = auto()


class Header:
    """The header and title rows of a table. Whether a later row repeats them is decided here alone."""

    def __init__(self, rows: Sequence[Row], titles: Sequence[Row] = (), records: Sequence[Row] = ()) -> None:
        """`records` are the table's first few."""
        self._records = records
        self._titles = {comparable(line_text(row)) for row in titles}
        self._rows = set(map(_signature, rows))
        self._rows_without_corner = {
            signature[1:] for signature in self._rows if len(signature) > 1 and _has_corner(signature)
        }

    def is_title_again(self, row: Row) -> bool:
        """True if the row repeats the title or says "continued", as after a page break."""
        text = line_text(row)
        return comparable(text) in self._titles or says_continued(text)

    def role_of(self, row: Row) -> LaterHeader:
        signature = _signature(row)
        if not signature or signature in self._rows:
            return LaterHeader.REPEAT
        if _has_corner(signature):
            if signature[1:] in self._rows_without_corner or signature[1:] in self._rows:
                return LaterHeader.RENAMED
        elif signature in self._rows_without_corner:
            return LaterHeader.REPEAT
        if is_spanner(row):
            return LaterHeader.SPANNER
        if holds_amounts(row):
            return LaterHeader.FIGURES
        figures = self._named_figures
        if len(figures) >= _FEWEST_FIGURES and not any(row.texts[figures[0] : figures[-1] + 1]):
            return LaterHeader.LABELS
        return LaterHeader.DIFFERENT

    def covers(self, record: Row) -> bool:
        """True if the record's first figure stands among this table's columns of figures."""
        amounts = [slot for slot, text in cells(record).items() if slot and is_amount(text)]
        figures = self._named_figures
        return bool(amounts) and figures[0] <= amounts[0] <= figures[-1]

    @cached_property
    def _named_figures(self) -> list[int]:
        named = {slot for signature in self._rows for slot, _ in signature}
        return [slot for slot in find_columns(self._records).figures if slot in named]


def _has_corner(signature: _Signature) -> bool:
    """True if the row has a text in its first slot."""
    first_slot, _ = signature[0]
    return first_slot == 0


def _signature(row: Row) -> _Signature:
    return tuple((slot, comparable(split_marks(text)[0])) for slot, text in cells(row).items())


def is_spanner(row: Row) -> bool:
    """True for one text, however often it is written, or a line of units."""
    texts = set(cells(row).values())
    return len(texts) == 1 or all(map(_UNIT.fullmatch, texts))
