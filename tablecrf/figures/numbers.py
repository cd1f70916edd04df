"""A table's figures as one matrix of numbers, in the steps that they were rounded to."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise, starmap
from operator import ge, le

import numpy
from numpy.typing import NDArray

from tablecrf.values import loose_number, uses_decimal_comma

NOTHING = frozenset(("", "-", "–", "—", "―", "−", "--"))
"""These count as zero. Any other text in place of a figure is a figure withheld."""

_MOST_COLUMNS = 16
_SAMPLE_ROWS = 200
_MOST_DECIMALS = 4
_MOSTLY = 0.65
"""A column's step fits this share of its figures. The others may be rates or amounts per share."""
_LARGEST = 1e18
_MOST_LARGE_ROWS = 300
_BATCH_ROWS = 500
_NOT_OF_A_NUMBER = " '%$€£"
_FEW_ROWS = 5
_FEW_YEARS = 4
_YEARS = range(1800, 2100)

Vector = list[float]


class Numbers:
    """Rows are known by their positions in `rows`. A cell without a number counts as 0."""

    def __init__(self, texts_by_slot: Sequence[Sequence[str]], slots: Sequence[int]) -> None:
        self.height = len(texts_by_slot[0]) if texts_by_slot else 0
        self.texts: list[Sequence[str]] = []
        self.columns: list[Sequence[float]] = []
        every_column = [texts_by_slot[slot] for slot in _spread(slots)]
        stride = self.height // _SAMPLE_ROWS + 1
        comma = uses_decimal_comma(text for texts in every_column for text in texts[::stride])
        for texts in every_column:
            values = _values(texts, comma)
            sample = list(filter(None, values[::stride])) or list(filter(None, values))[:_SAMPLE_ROWS]
            if not sample or _are_years(sample):
                continue
            step = rounding_step(sample)
            column = array("d", (numpy.array(values) / step).tobytes())  # A quarter of a list's size.
            # A column that repeats another, as `Total` does where there is one part, is no further evidence.
            if column not in self.columns:
                self.texts.append(texts)
                self.columns.append(column)

    @cached_property
    def matrix(self) -> NDArray[numpy.float64]:
        """By row and column."""
        return numpy.array(self.columns, float).reshape(len(self.columns), self.height).T

    def of(self, row: int) -> Vector:
        return [column[row] for column in self.columns]

    def sum_of(self, rows: Sequence[int]) -> Vector:
        return [sum(map(column.__getitem__, rows)) for column in self.columns]

    @cached_property
    def filled_rows(self) -> list[int]:
        """Those that have some figure other than 0."""
        return numpy.flatnonzero(self.matrix.any(axis=1)).tolist()

    def count(self, column: int, figure: float) -> int:
        """How often the column has the figure."""
        figures = self._in_order[column]
        return bisect_right(figures, figure) - bisect_left(figures, figure)

    @cached_property
    def _in_order(self) -> list[memoryview]:
        """A view gives plain floats, which are compared far more quickly than numpy's."""
        return [figures.data for figures in numpy.sort(self.matrix.T.copy())]

    @cached_property
    def is_ranked(self) -> list[bool]:
        """For each column, whether the whole table is sorted by it."""
        return list(map(_is_sorted, self.columns))

    def largest_rows(self) -> set[int]:
        """Those whose figure in some column is far larger than most, as the sum of many rows is."""
        rows: set[int] = set()
        for sizes in numpy.abs(self.matrix.T):
            large = numpy.flatnonzero(sizes > 2 * numpy.median(sizes[sizes > 0]))
            rows.update(large[sizes[large].argsort()[-_MOST_LARGE_ROWS:]].tolist())
        return rows

    def is_withheld(self, column: int, rows: Sequence[int]) -> bool:
        """True if one of the rows has a sign such as `(D)` or `n/a` in place of its figure."""
        texts, values = self.texts[column], self.columns[column]
        return any(not values[row] and texts[row] not in NOTHING and "0" not in texts[row] for row in rows)


def _spread(slots: Sequence[int]) -> list[int]:
    """The first few, and others spread evenly over the rest."""
    half = _MOST_COLUMNS // 2
    return [*slots[:half], *slots[half :: max(len(slots) - half - 1, 0) // half + 1]]


def _values(texts: Sequence[str], decimal_comma: bool) -> Vector:
    """Past the first rows, `float` reads most batches at once, when their separators and units are off."""
    values: Vector = []
    for start in range(0, len(texts), _BATCH_ROWS):
        batch = texts[start : start + _BATCH_ROWS]
        quick = _plain_values(batch, decimal_comma) if start else None
        values += quick or [_value(text, decimal_comma) for text in batch]
    return values


def _value(text: str, decimal_comma: bool) -> float:
    number = loose_number(text, decimal_comma) if text else None
    return number[0] if number and abs(number[0]) < _LARGEST else 0.0


def _plain_values(texts: Sequence[str], decimal_comma: bool) -> Vector | None:
    joined = ";".join([text or "0" for text in texts] if "" in texts else texts)
    for character in _NOT_OF_A_NUMBER + ("." if decimal_comma else ","):
        joined = joined.replace(character, "")
    with suppress(ValueError):
        values = list(map(float, joined.replace(",", ".").split(";")))
        if len(values) == len(texts) and abs(sum(values)) < _LARGEST:
            return values
    return None


def _is_sorted(column: Sequence[float]) -> bool:
    is_long_enough = any(islice(filter(None, column), _FEW_ROWS, None))
    return is_long_enough and any(all(starmap(order, pairwise(filter(None, column)))) for order in (le, ge))


def _are_years(values: Vector) -> bool:
    """In brackets, a year is read as a negative number."""
    return len(values) > _FEW_YEARS and all(value % 1 == 0 and int(abs(value)) in _YEARS for value in values)


def rounding_step(values: Sequence[float]) -> float:
    """The unit that a column's figures seem rounded to, such as 0.01 or 100."""
    for decimals in range(_MOST_DECIMALS + 1):
        if sum(round(value, decimals) == value for value in values) >= _MOSTLY * len(values):
            break
    if decimals:
        return 10.0**-decimals
    whole = set(values)
    for step in (1000, 100, 10, 5):
        # A few round figures are chance, unless they have digits to spare.
        is_telling = len(whole) > 8 or (len(whole) > 4 and max(whole) >= 200 * step)
        if is_telling and all(value % step == 0 for value in whole):
            return step
    return 1
