"""A primary key, where one column is plainly an identifier. Being unique by chance is not enough."""

import re
from collections.abc import Sequence

from tablecrf.grid import Value
from tablecrf.table import Column
from tablecrf.values.vocabulary import any_of, is_unspaced, words_for

_SPACED_KEY_WORD = any_of([word for word in words_for("key") if not is_unspaced(word)])
_UNSPACED_KEY_WORD = any_of([word for word in words_for("key") if is_unspaced(word)])
_NAMES_AN_IDENTIFIER = re.compile(rf"(?:^|_){_SPACED_KEY_WORD}(?:_|$)|{_UNSPACED_KEY_WORD}$")
_NAMES_A_NUMBER = re.compile(rf"(?:^|_){any_of(words_for('key_number'))}$|nummer$")
"""`order_no`, or a compound such as `kundennummer`."""
_CODE = re.compile(r"[A-Z]{1,6}[-_/]?\d[-\dA-Z]*")
"""Such as `AB-1042`."""
_UNMISTAKABLE_NAMES = ("id", "uuid", "sku", "isbn")
_LEADING_COLUMNS = 2
"""Further right, a code more likely refers to something else, and may repeat in next month's table."""
_FEWEST_CODES = 3
"""So many cells must look like codes for a column to be a key on looks alone."""
_LONGEST_KEY = 64
"""In characters. Like the two numbers above, it was chosen by eye."""


def primary_key(columns: Sequence[Column], values: Sequence[Sequence[Value]], records: int) -> list[str]:
    """The name of the first column that identifies the records, or no name."""
    if records < 2 or len(columns) < 2:
        return []
    for at, (column, cells) in enumerate(zip(columns, values)):
        may_be_key = column.type in ("text", "integer") and not column.unit
        if may_be_key and _is_identifier(at, column, cells, records) and is_unique(cells[:records]):
            return [column.name]
    return []


def _is_identifier(at: int, column: Column, cells: Sequence[Value], records: int) -> bool:
    if _NAMES_AN_IDENTIFIER.search(column.name):
        return at < _LEADING_COLUMNS or column.name in _UNMISTAKABLE_NAMES
    if at > 0:
        return False
    if _NAMES_A_NUMBER.search(column.name):
        return True
    if records < _FEWEST_CODES:
        return False
    return all(isinstance(cell, str) and _CODE.fullmatch(cell) for cell in cells[:records])


def is_unique(cells: Sequence[Value]) -> bool:
    """True if every cell is filled, short, and different even to a database that ignores case."""
    if None in cells:
        return False
    if not isinstance(cells[0], str):
        return len(set(cells)) == len(cells)
    texts = set(map(str.casefold, map(str, cells)))
    return len(texts) == len(cells) and max(map(len, texts)) <= _LONGEST_KEY
