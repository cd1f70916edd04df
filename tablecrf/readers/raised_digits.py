"""Decides whether the digits raised after a figure are a footnote mark, or a part of it: 10⁶, $19⁹⁹.

The cell alone cannot tell. They are a mark if the document has such a note, or marks of about that number
elsewhere in the table. Otherwise they are cents if no footnote would have such a number, and else the cell
keeps them as text.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain

from tablecrf.grid import Grid, Row, cells, raised_marks
from tablecrf.readers.superscripts import AS_SUPERSCRIPT, RaisedDigits
from tablecrf.values import currencies
from tablecrf.values.marks import SUPERSCRIPT_DIGITS
from tablecrf.values.shapes import uses_decimal_comma

# A whole price, perhaps with its decimal mark already, and with what it is for, as in `$19./month`.
_WHOLE = re.compile(
    rf"[-−]?(?:{currencies.BEFORE_NUMBER})? ?[-−]?\d+(?:[,. ']\d{{3}})*[.,]?"
    rf"(?: ?(?:{currencies.AFTER_NUMBER}))?(?: ?/ ?[^\W\d]+)?"
)
_END_OF_FIGURE = re.compile(r"(?<=\d)([.,]?)(?=\D*$)")
_TEN = re.compile(r"[<>≤≥~≈]? ?10")
_AS_DIGITS = str.maketrans(SUPERSCRIPT_DIGITS, "0123456789")
_NOTE = re.compile(r"[(\[]?(\d{1,3})[)\].]? ?[^\W\d_a-z]")
_NOTE_IN_PAGE = re.compile(
    r"<(?:p|li|div|br|dd)\b[^<>]*+>(?:\s|<(?:a|em|font|i|small|span)\b[^<>]*+>)*+<sup[^<>]*+>(\d+)<"
)
_SURE_CENTS = re.compile(r"0\d|2[5-9]|[3-9]\d")
_PRICE_ENDINGS = {"00", "95", "99"}
_FEWEST_POWERS = 3

_Cell = tuple[Row, int, str]
"""A row, a slot, and the digits raised there."""


def settle_raised_digits(grids: list[Grid], page: str) -> None:
    """`page` is the document's text, if it is a text."""
    in_page: set[str] | None = None
    for grid in grids:
        for slot, column in _figures_with_digits(grid).items():
            if doubtful := _doubtful(column):
                if in_page is None:
                    in_page = set(_NOTE_IN_PAGE.findall(page))
                if not {digits for _, _, digits in doubtful} <= in_page | _footnotes(grid, doubtful):
                    _put_back(doubtful, uses_decimal_comma(row.texts[slot] for row in grid.rows))


def _figures_with_digits(grid: Grid) -> dict[int, list[_Cell]]:
    by_slot: dict[int, list[_Cell]] = defaultdict(list)
    for row in grid.rows:
        for slot, extra in row.extras.items() if row.extras else ():
            if extra.marks and isinstance(digits := extra.marks[0], RaisedDigits):
                by_slot[slot].append((row, slot, digits))
    return by_slot


def _doubtful(column: list[_Cell]) -> list[_Cell]:
    """Tens, a run of powers of two, and whole prices with two digits."""
    powers_of_two = {digits for row, slot, digits in column if row.texts[slot] == "2"}
    has_prices = any(digits in _PRICE_ENDINGS for _, _, digits in column)
    doubtful = []
    for row, slot, digits in column:
        text = row.texts[slot]
        is_power = _TEN.fullmatch(text) or (text == "2" and len(powers_of_two) >= _FEWEST_POWERS)
        is_price = len(digits) == 2 and _WHOLE.fullmatch(text) and (has_prices or _has_currency(text))
        if is_power or is_price:
            doubtful.append((row, slot, digits))
    return doubtful


def _has_currency(text: str) -> bool:
    return bool(text.partition("/")[0].strip("0123456789,.' -−"))


def _footnotes(grid: Grid, doubtful: list[_Cell]) -> set[str]:
    """The numbers of the table's notes, and those in and beside the run of its other marks."""
    lines = (" ".join(texts.values()) for texts in map(cells, grid.rows) if len(texts) <= 2)
    notes = (_NOTE.match(line.translate(_AS_DIGITS)) for line in chain(lines, grid.notes, grid.context.below))
    numbers = {note[1] for note in notes if note}
    marks = Counter(mark for row in grid.rows for mark in raised_marks(row))
    for mark in marks - Counter(digits for _, _, digits in doubtful):
        if mark.isdecimal():
            numbers.update(str(int(mark) + step) for step in (-1, 0, 1))
    return numbers


def _put_back(doubtful: list[_Cell], has_decimal_comma: bool) -> None:
    numbers = {digits for _, _, digits in doubtful}
    are_counted = any(str(int(digits) + 1) in numbers for digits in numbers)
    are_cents = bool(numbers & _PRICE_ENDINGS) or (
        any(map(_SURE_CENTS.fullmatch, numbers)) and not are_counted
    )
    has_decimal_comma |= any(re.search(r"\.\d", row.texts[slot]) for row, slot, _ in doubtful)
    for row, slot, digits in doubtful:
        text = row.texts[slot]
        whole, decimal_mark, rest = _END_OF_FIGURE.split(text, maxsplit=1)
        if len(digits) == 2 and (decimal_mark or (are_cents and _has_currency(text))):
            ending = (decimal_mark or ("," if has_decimal_comma else ".")) + digits
        elif _TEN.fullmatch(text):
            ending = digits.translate(AS_SUPERSCRIPT)
        else:
            ending = f"^{digits}"  # Raised characters would be taken for a mark again.
        row.texts[slot] = whole + ending + rest
        assert row.extras
        row.extras[slot] = replace(row.extras[slot], marks=row.extras[slot].marks[1:])
