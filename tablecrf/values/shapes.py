"""A quick, tolerant reading of one cell, for telling rows apart and for checking totals.

Nothing here decides a value in the output: that takes a whole column.
"""

import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.dates import YEAR, is_period, read_layout
from tablecrf.values.marks import FLAG_LETTER, SPACED_FLAG, split_value_marks
from tablecrf.values.missing import is_missing
from tablecrf.values.numbers import Numeral, read_numeral


class Shape(IntEnum):
    EMPTY = 0
    TEXT = 1
    NUMBER = 2
    DATE = 3
    """A date, a time of day, or a period such as `Jan 2020` or `2020 Q1`."""
    MISSING = 4


_EMPTY, _TEXT, _NUMBER, _DATE, _MISSING = Shape
_FIGURES = (Shape.NUMBER, Shape.DATE)
_LONGEST_VALUE = 70
"""Room for a timestamp with its weekday and zone. A longer text is not parsed."""
_LARGEST_EXPONENT = 200
"""Well within what a float holds, so that sums do not overflow."""
_SAMPLE = 200
_REMEMBERED_CELLS = 1 << 14
"""The kind, the features, the tree and the checks each ask about the same cells of a table."""
_YEAR = re.compile(rf"{YEAR}(?:\.0)?(?![\d.,])")
_find_digit = re.compile(r"\d").search
_ROUGHLY = re.compile(r"[<>≤≥~≈±] ?|c\. ")
_MEASURE = re.compile(
    r" ?(?:[kcm]?m[²³]?|[km]?g|t|ha|mi|ft|lbs?|[kKMGT]B|[kMG]Wh?|°[CF]?|pp|pts?|bps|bn|[kKMBx]"
    rf"|million|billion|{FLAG_LETTER}|[万億人件])\Z| {SPACED_FLAG}\Z"
)
_STAND_INS = frozenset(["tba", "tbc", "tbd", "nil", "none", "unknown", "withheld", "suppressed"])


@lru_cache(maxsize=_REMEMBERED_CELLS)
def classify(text: str) -> Shape:
    """What kind of value a cell seems to hold, in any locale."""
    if text.isdecimal():
        return _NUMBER
    if not _find_digit(text):
        if not text:
            return _EMPTY
        return _MISSING if is_missing(text) or text.lower() in _STAND_INS else _TEXT
    if len(text) > _LONGEST_VALUE:
        return _TEXT
    return _classify_pattern(pattern_of(fold(text)))


@lru_cache(maxsize=16384)
def _classify_pattern(pattern: str) -> Shape:
    if _loose_numeral(pattern):
        return _NUMBER
    bare = split_value_marks(pattern)[0]
    if read_layout(bare) or is_period(bare):
        return _DATE
    return _MISSING if is_missing(pattern) else _TEXT


@lru_cache(maxsize=16384)
def _loose_numeral(pattern: str) -> Numeral | None:
    """The number in a pattern that may also have marks, a common unit, or a sign such as `<` or `~`."""
    bare = split_value_marks(pattern)[0]
    if roughly := _ROUGHLY.match(bare):
        bare = bare[roughly.end() :]
    bare = _MEASURE.sub("", bare, count=1)
    # Filings put the closing bracket in a cell of its own.
    is_unclosed = "(" in bare and ")" not in bare
    numeral = read_numeral(bare + ")" if is_unclosed else bare)
    if not numeral:
        return None
    # In `\1 1`, the first digit is a mark's.
    offset = pattern.rfind(bare) if pattern.startswith("\\") else pattern.find(bare)
    return numeral._replace(start=numeral.start + offset, end=numeral.end + offset)


@lru_cache(maxsize=_REMEMBERED_CELLS)
def loose_number(text: str, decimal_comma: bool = False) -> tuple[float, int] | None:
    """The value of a cell and the count of its printed decimals. `decimal_comma` settles `1,234`."""
    if len(text) > _LONGEST_VALUE:
        return None
    if text.isdecimal():
        return float(text), 0
    folded = fold(text)
    numeral = _loose_numeral(pattern_of(folded))
    if not numeral:
        return None
    plain = numeral.plain(folded, numeral.points[-1 if decimal_comma else 0])
    if not numeral.exponent:
        return float(plain), len(plain.partition(".")[2])
    mantissa, _, exponent = plain.lower().partition("e")
    if abs(int(exponent)) > _LARGEST_EXPONENT:
        return None
    return float(plain), max(0, len(mantissa.partition(".")[2]) - int(exponent))


def uses_decimal_comma(texts: Iterable[str]) -> bool:
    """True if more of the numbers can only be read with a decimal comma than only with a point."""
    votes: Counter[str] = Counter()
    for text in texts:
        if ("," in text or "." in text) and len(text) <= _LONGEST_VALUE:
            numeral = _loose_numeral(pattern_of(fold(text)))
            if numeral and text.startswith(("0,", "0.")):
                votes[text[1]] += 1
            elif numeral:
                votes[numeral.points] += 1
    return votes[","] > votes["."]


def is_figure(text: str) -> bool:
    """True for a number or a date."""
    return classify(text) in _FIGURES


def is_year_or_date(text: str) -> bool:
    """A year or a date: the figures that headers are made of."""
    return _YEAR.match(text) is not None or classify(text) is Shape.DATE


def is_amount(text: str) -> bool:
    """True for a number that is not a year."""
    return classify(text) is Shape.NUMBER and not is_year_or_date(text)


def usual_shape(texts: Iterable[str]) -> Shape:
    """The commonest shape among the first filled cells of a column."""
    shapes = [
        shape for shape in map(classify, islice(filter(None, texts), _SAMPLE)) if shape != Shape.MISSING
    ]
    return max(sorted(set(shapes)), key=shapes.count, default=Shape.EMPTY)
