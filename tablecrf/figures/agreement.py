"""Whether a row's figures agree with what other rows give, and how much that proves.

Evidence is counted in bits, as how unlikely the agreement is by chance: 12 equal to 5 and 7 says little, and
48,366 equal to its parts in ten columns says all.
"""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from math import log2, sqrt
from statistics import median
from typing import NamedTuple

from tablecrf.figures.numbers import Numbers, Vector

_RELATIVE_SLACK = 3e-5
LOOSEST = 0.03
"""No rounding excuses a sum that is off by more than this share, so small counts are exact."""
_MOST_BITS_A_COLUMN = 14
_BITS_OF_A_RATE, _BITS_OF_A_MISS = 0.5, 5
"""What a column that disagrees takes off the evidence, if it may hold rates and if it may not."""
_BITS_OF_A_REPEAT = 0.7
"""Of a figure that is only one of its parts again."""
_SMALL_FIGURE, _TRIFLE = 100, 0.002
_COMPARED_PARTS = 50
_CONVINCING_BITS = 7
_CONVINCING_SHARE = 0.3
_LEAST_LISTED, _MOST_LISTED = 0.9, 1.02
"""Parts that make up such a share of their whole leave only a small remainder."""


def tolerance(total: float, parts: int) -> float:
    """How far rounding may put a sum off. Both `total` and the result are in rounding steps.

    Each figure is off by half a step at most, and the errors of many partly cancel.
    """
    size = abs(total)
    rounding = min((parts + 1) / 2, 1.5 * sqrt(parts)) if parts > 1 else 0
    return min(rounding, size * LOOSEST) + size * _RELATIVE_SLACK


class Agreement(NamedTuple):
    bits: float
    share: float
    """Of the columns that could be compared, those that agree."""

    @property
    def is_convincing(self) -> bool:
        return self.bits >= _CONVINCING_BITS and self.share >= _CONVINCING_SHARE

    def plus(self, bits: float) -> "Agreement":
        return Agreement(self.bits + bits, self.share)


NO_AGREEMENT = Agreement(0.0, 0.0)


def agreement(numbers: Numbers, row: int, expected: Vector, parts: Sequence[int]) -> Agreement:
    """Compare a row with the figures that its `parts` give."""
    bits, agreeing, misses = 0.0, 0, []
    for column, (values, wanted) in enumerate(zip(numbers.columns, expected)):
        value = values[row]
        error = abs(value - wanted)
        if value and error <= tolerance(value, len(parts)):
            agreeing += 1
            bits += _bits(numbers, column, value, error, parts)
        elif abs(wanted) > 0.5 and (value or "0" in numbers.texts[column][row]):
            misses.append(column)
    if not agreeing:
        return NO_AGREEMENT
    compared = agreeing
    for column in misses:
        value, wanted = numbers.columns[column][row], expected[column]
        if value > wanted and numbers.is_withheld(column, parts):
            continue
        compared += 1
        may_be_rate = len(parts) > 1 and 0 < abs(value) < 0.8 * abs(wanted)
        bits -= _BITS_OF_A_RATE if may_be_rate else _BITS_OF_A_MISS
    return Agreement(bits, agreeing / compared)


def nearness(numbers: Numbers, row: int, expected: Vector, parts: Sequence[int]) -> Agreement:
    """For a sum that is a little off all over, as figures that are adjusted one by one are.

    The columns of a table are much alike, so several of them say little more than one.
    """
    pairs = [(value, wanted) for value, wanted in zip(numbers.of(row), expected) if value and wanted]
    errors = [abs(wanted / value - 1) for value, wanted in pairs if abs(value) > _SMALL_FIGURE]
    errors = [error for error in errors if error < LOOSEST]
    if not errors:
        return NO_AGREEMENT
    first = next(column for column in numbers.columns if column[row])
    if max(abs(first[part]) for part in parts) > _LEAST_LISTED * abs(first[row]):
        return NO_AGREEMENT  # It is only much like one of them.
    # The search then takes off the bits for a long run, which was bound to come within a part of it.
    return Agreement(log2(len(errors) / 2 / (median(errors) + _TRIFLE)), len(errors) / len(pairs))


def _bits(numbers: Numbers, column: int, value: float, error: float, parts: Sequence[int]) -> float:
    """The figure could have had any value up to its size, and fell within the band of its error."""
    size = _telling_size(value)
    if len(parts) > 1:
        figures = list(map(numbers.columns[column].__getitem__, parts[:_COMPARED_PARTS]))
        # In a ranking, many a row is about the sum of the next few. A true total would break the order.
        if value in figures or (numbers.is_ranked[column] and len(parts) < len(numbers.filled_rows) - 2):
            return _BITS_OF_A_REPEAT
        # Among figures that are all much alike, such as ids, it had less room than that.
        size = min(size, 2 * (max(value, *figures) - min(value, *figures)))
    # A figure that the column has again and again is no surprise.
    repeats = numbers.count(column, value) - 2
    odds = size / (1 + 2 * error)
    if repeats > 0:
        odds = min(odds, len(numbers.filled_rows) / repeats)
    return min(log2(1 + odds), _MOST_BITS_A_COLUMN)


def _telling_size(value: float) -> float:
    """Round figures agree by chance more often, so their trailing zeros count for little."""
    size = round(abs(value))
    if size % 10:
        return size - 0.75
    return size / 5 if size % 100 else size / 25


class Relation(StrEnum):
    SUM = "sum"
    REMAINDER = "remainder"
    """Their sum and a little more, or their sum with some of them withheld."""
    MEAN = "mean"
    """Between the least and the greatest of them, as a rate is."""
    WHOLE = "whole"
    """Well over their sum, as with "of which" lines."""
    OVERLAP = "overlap"
    """Over each of them, but under their sum."""
    OTHER = "other"
    UNKNOWN = "unknown"


ADDS_UP = frozenset((Relation.SUM, Relation.REMAINDER))


def sum_agreement(numbers: Numbers, whole: int, parts: Sequence[int]) -> Agreement:
    if not parts:
        return NO_AGREEMENT
    return agreement(numbers, whole, numbers.sum_of(parts), parts).plus(-log2(len(parts)))


def relation(numbers: Numbers, whole: int, parts: Sequence[int]) -> Relation:
    """How a row stands to rows that the layout makes its parts: what most columns say, unless it is a sum."""
    found = sum_agreement(numbers, whole, parts)
    if found.is_convincing or (found.share == 1 and len(parts) > 1):
        return Relation.SUM
    votes: Counter[Relation] = Counter()
    for column, values in enumerate(numbers.columns):
        if values[whole] and any(map(values.__getitem__, parts)):
            votes[_relation_in_column(numbers, column, whole, parts)] += 1
    if votes[Relation.REMAINDER] >= max(1.0, _CONVINCING_SHARE * votes.total()):
        return Relation.REMAINDER
    return max(votes, key=votes.__getitem__, default=Relation.UNKNOWN)


def _relation_in_column(numbers: Numbers, column: int, whole: int, parts: Sequence[int]) -> Relation:
    values = numbers.columns[column]
    value, figures = values[whole], list(filter(None, map(values.__getitem__, parts)))
    listed = sum(figures) / value
    if len(parts) > 1 and _LEAST_LISTED <= listed <= _MOST_LISTED:
        return Relation.REMAINDER
    if 0 < listed < 1:
        is_explained = len(parts) > 1 and numbers.is_withheld(column, parts)
        return Relation.REMAINDER if is_explained else Relation.WHOLE
    if min(figures) <= value <= max(figures):
        return Relation.MEAN
    return Relation.OVERLAP if listed > 1 and value > max(figures) else Relation.OTHER
