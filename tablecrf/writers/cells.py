"""Values as text, a column of a batch of rows at a time, which is several times faster than by cell."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from tablecrf.grid import Value
from tablecrf.table import ColumnType
from tablecrf.values.characters import pattern_of
from tablecrf.values.conversion import decimal_text, plain_text

Record = tuple[Value, ...]
ColumnFormatter = Callable[[Sequence[Any]], Sequence[str]]

CONTROLS = "\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
"""For a character class: what a terminal or a line-based client would act on, and not just show."""
_SURROGATE = re.compile("[\ud800-\udfff]")
UNPRINTABLE = re.compile(f"[{CONTROLS}\ud800-\udfff]")
_CELLS_IN_A_BATCH = 20_000
DOUBLE_DIGITS = 15
"""A decimal of this many digits survives the trip through an IEEE 754 double."""
_TOO_LONG: int = 10**DOUBLE_DIGITS
_MOST_DECIMALS = 30
_FIRST_DAY = date(1900, 3, 1)
"""Excel has no day before 1900, and a 29 February in that year, which other programs lack."""


def formatted_batches(
    rows: Sequence[Record], formatters: Sequence[ColumnFormatter]
) -> Iterator[Iterator[tuple[str, ...]]]:
    """The rows as texts, in batches, with one formatter for each column."""
    size = max(1, _CELLS_IN_A_BATCH // max(1, len(formatters)))
    for start in range(0, len(rows), size):
        columns = zip(*rows[start : start + size])
        yield zip(*[formatter(column) for formatter, column in zip(formatters, columns, strict=True)])


def each(convert: Callable[[Any], str], null: str) -> ColumnFormatter:
    """A formatter that converts value by value, and writes `null` for None."""
    return lambda values: [null if value is None else convert(value) for value in values]


def plain(type: ColumnType, null: Any = "") -> ColumnFormatter:
    """A formatter that gives what `plain_text` does, for values of one type."""
    if type == "decimal":
        return each(decimal_text, null)
    return each(str if type in ("text", "integer", "date") else plain_text, null)


def decimal_size(values: Sequence[Any]) -> tuple[int, int]:
    """The most digits before the point, and the most after it, among decimals and None."""
    texts = " " + " ".join([decimal_text(value) for value in values if value is not None])
    patterns = set(pattern_of(texts.replace("-", "").replace(" 0", " ")).split())
    parts = [pattern.partition(".") for pattern in patterns] or [("", "", "")]
    return max(len(before) for before, _, _ in parts), max(len(after) for _, _, after in parts)


def are_short_decimals(texts: Iterable[str], most_decimals: int = DOUBLE_DIGITS) -> bool:
    """True if none of these printed decimals has an exponent, or nearly as many digits as a double holds."""
    pattern = pattern_of(" ".join(texts))
    if "E" in pattern or "." + "1" * (most_decimals + 1) in pattern:
        return False
    return "1" * DOUBLE_DIGITS not in pattern.replace(".", "1")


def fits_double(value: int | Decimal) -> bool:
    """True if the nearest binary float prints as this very number."""
    text = str(value)
    return _is_short(text) or Decimal(repr(float(text))) == value


def _is_short(decimal: str) -> bool:
    return len(decimal) <= DOUBLE_DIGITS and "E" not in decimal


def keeps_type_in_a_sheet(value: Value) -> bool:
    """False if a spreadsheet's typed cell would show another value."""
    if isinstance(value, int):
        return abs(value) < _TOO_LONG
    if isinstance(value, Decimal):
        if _is_short(str(value)):
            return True
        whole, decimals = decimal_size([value])
        digits = "".join(map(str, value.as_tuple().digits)).rstrip("0")
        is_short = len(digits) <= DOUBLE_DIGITS and whole <= DOUBLE_DIGITS and decimals <= _MOST_DECIMALS
        return is_short and fits_double(value)
    if isinstance(value, datetime | time) and (value.tzinfo or value.microsecond % 1000):
        return False
    return not isinstance(value, date) or value.toordinal() >= _FIRST_DAY.toordinal()


def has_zone(values: Sequence[Any]) -> bool:
    """True if any of these times or timestamps states its offset from UTC."""
    return any(value is not None and value.tzinfo is not None for value in values)


def one_line(text: str) -> str:
    """Text that is safe in a comment or a terminal."""
    return UNPRINTABLE.sub(" ", text)


def encodable(text: str) -> str:
    """Without the lone surrogates that UTF-8 cannot hold. File names that are not UTF-8 have them."""
    return _SURROGATE.sub("\ufffd", text)
