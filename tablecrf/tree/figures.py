"""How a row's figures stand to those of other rows: whether they are their sum, or about it, or their mean.

Agreement is counted in bits, as how unlikely it is by chance: 12 equal to 5 and 7 says little, and 48,366
equal to its parts in ten columns says all.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import compress, islice
from math import inf, isnan, log2, nan, sqrt
from operator import add, sub, truediv
from typing import NamedTuple

from tablecrf.tree.lines import Line
from tablecrf.values import loose_number, uses_decimal_comma
from tablecrf.values.dates import YEAR

_Vector = tuple[float, ...]

_YEAR = re.compile(YEAR)
_MOST_COLUMNS = 10
_SAMPLE_ROWS = 40
_MOST_DECIMALS = 4
_LONGEST_RUN = 400
"""How many rows are tried as the parts of one total. The world has fewer countries."""
NOTHING = frozenset(("", "-", "–", "—", "―", "−", "--"))
"""These count as zero. Any other text in place of a figure is a figure withheld."""

# These were chosen by eye on the corpus.
_CONVINCING_BITS = 7
_CONVINCING_SHARE = 0.3
_MOST_BITS_A_COLUMN = 12
_RELATIVE_SLACK = 3e-5
_LOOSEST = 0.05
"""No rounding excuses a sum that is off by more than this share."""
LEAST_LISTED = 0.9
"""Children that make up this share of their parent leave only a small remainder."""
_MOST_LISTED = 1.02
_FEW_YEARS = 4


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


class Run(NamedTuple):
    """The first `length` of some rows, whose sum agrees with a total."""

    length: int
    bits: float
    share: float
    """Of the columns that could be compared, those that agree."""

    @property
    def is_convincing(self) -> bool:
        return self.bits >= _CONVINCING_BITS and self.share >= _CONVINCING_SHARE

    @property
    def fits_a_total(self) -> bool:
        """Less evidence is needed of what a row adds up, once it is known to be a total."""
        return self.is_convincing or (self.share == 1 and self.length > 1)


NO_RUN = Run(0, 0.0, 0.0)


def rounding_step(numbers: Sequence[tuple[float, int]]) -> float:
    """The unit that figures seem rounded to, from each one's value and its count of decimals."""
    decimals = max((decimals for value, decimals in numbers if value % 1), default=0)
    if decimals:
        return 10.0 ** -min(decimals, _MOST_DECIMALS)
    whole = {value for value, _ in numbers}
    for step in (1000, 100, 10, 5):
        # A few round figures are chance, unless they have digits to spare.
        is_telling = len(whole) > 8 or (len(whole) > 4 and max(whole) >= 200 * step)
        if is_telling and all(value % step == 0 for value in whole):
            return step
    return 1


def rounding_slack(total: float, parts: int) -> float:
    """How far rounding may put a sum off, with `total` and the result in rounding steps.

    Each figure is off by half a step at most, and the errors of many partly cancel.
    """
    return min((parts + 1) / 2, 1.5 * sqrt(parts)) + abs(total) * _RELATIVE_SLACK


class Figures:
    """The figures of a table's lines, in rounding steps. Each line is read when it is first asked for."""

    def __init__(self, lines: Sequence[Line], slots: Sequence[int]) -> None:
        self._lines = lines
        # The first few columns, and others spread evenly over the rest.
        half = _MOST_COLUMNS // 2
        self._slots = [*slots[:half], *slots[half :: max(len(slots) - half - 1, 0) // half + 1]]
        self._read: dict[Line, tuple[_Vector, _Vector]] = {}

    @cached_property
    def _notation(self) -> tuple[bool, list[float]]:
        """Whether the comma is the decimal mark, and each column's rounding step."""
        sample = [line.row.texts for line in self._lines[:: len(self._lines) // _SAMPLE_ROWS + 1]]
        columns = [[texts[slot] for texts in sample if texts[slot]] for slot in self._slots]
        comma = uses_decimal_comma(text for column in columns for text in column)
        numbers = [[number for text in column if (number := loose_number(text, comma))] for column in columns]
        # A column of years is read in endless steps, so that each of them counts as nothing.
        return comma, [inf if _are_years(column) else rounding_step(column) for column in numbers]

    def _vectors(self, line: Line) -> tuple[_Vector, _Vector]:
        """The figures with 0 where there is none, and beside them NaN where one is withheld, else 0."""
        if line not in self._read:
            comma, steps = self._notation
            values, withheld = [], []
            for slot, step in zip(self._slots, steps):
                text = line.row.texts[slot]
                number = loose_number(text, comma) if text else None
                values.append(number[0] / step if number else 0.0)
                withheld.append(0.0 if number or text in NOTHING else nan)
            self._read[line] = tuple(values), tuple(withheld)
        return self._read[line]

    def of(self, line: Line) -> _Vector:
        return (self._read.get(line) or self._vectors(line))[0]

    def best_run(self, total: Line, candidates: Iterable[Line]) -> Run:
        """The run at the start of the candidates whose sum agrees best with the total."""
        target = self.of(total)
        sizes = [abs(value) or inf for value in target]
        if min(sizes, default=inf) == inf:
            return NO_RUN
        best = NO_RUN
        sums = (0.0,) * len(target)
        run: list[Line] = []
        for line in islice(candidates, _LONGEST_RUN):
            run.append(line)
            values = self.of(line)
            if not any(values):
                if best.length == len(run) - 1 > 0:
                    best = best._replace(length=len(run))  # A row without figures may be one more part.
                continue
            sums = tuple(map(add, sums, values))
            # Most runs are far off in every column, which is quick to see.
            least_error = min(compress(map(truediv, map(abs, map(sub, sums, target)), sizes), target))
            if least_error <= _LOOSEST:
                found = _agreement(target, sums, self._withheld(run), len(run))
                best = found if found.bits > best.bits else best
            elif least_error > 1 and min(sums) >= 0:
                break
        return best

    def _withheld(self, lines: Sequence[Line]) -> _Vector:
        return tuple(map(sum, zip(*(self._vectors(line)[1] for line in lines))))

    def agreement(self, total: Line, parts: Sequence[Line]) -> Run:
        if not parts:
            return NO_RUN
        sums = tuple(map(sum, zip(*map(self.of, parts))))
        return _agreement(self.of(total), sums, self._withheld(parts), len(parts))

    def minuend(self, total: Line, above: Sequence[Line]) -> Line | None:
        """The one of the rows above, nearest first, that gives the total when those between are taken off."""
        target = self.of(total)
        nothing = between = (0.0,) * len(target)
        for length, line in enumerate(above, 1):
            if length > 1:
                rest = tuple(map(sub, self.of(line), between))
                if _agreement(target, rest, nothing, length).is_convincing:
                    return line
            between = tuple(map(add, between, self.of(line)))
        return None

    def are_ranked(self, lines: Sequence[Line]) -> bool:
        """True if the lines are sorted by some column, in which their figures are all different."""
        return any(
            len(set(column)) == len(column) and list(column) in (sorted(column), sorted(column, reverse=True))
            for column in zip(*map(self.of, lines))
        )

    def relation(self, whole: Line, parts: Sequence[Line]) -> Relation:
        """What most columns say, unless enough of them add up: the others are then rates."""
        if not parts:
            return Relation.UNKNOWN
        values, gaps = zip(*map(self._vectors, parts))
        by_column, withheld = list(zip(*values)), tuple(map(sum, zip(*gaps)))
        if _agreement(self.of(whole), tuple(map(sum, by_column)), withheld, len(parts)).fits_a_total:
            return Relation.SUM
        columns = zip(self.of(whole), by_column, withheld)
        votes = Counter(
            _relation(value, column, isnan(gap)) for value, column, gap in columns if value and any(column)
        )
        if votes[Relation.REMAINDER] >= max(1.0, _CONVINCING_SHARE * votes.total()):
            return Relation.REMAINDER
        return max(votes, key=votes.__getitem__, default=Relation.UNKNOWN)


def _are_years(numbers: Sequence[tuple[float, int]]) -> bool:
    """In brackets, a year is read as a negative number."""
    return len(numbers) > _FEW_YEARS and all(_YEAR.fullmatch(f"{abs(value):g}") for value, _ in numbers)


def _agreement(target: _Vector, sums: _Vector, withheld: _Vector, parts: int) -> Run:
    bits, agreeing, compared = 0.0, 0, 0
    slack = rounding_slack(0, parts) if parts > 1 else 0
    for value, total, gap in zip(target, sums, withheld):
        if not value:
            continue
        size, error = abs(value), abs(value - total)
        # Small counts are exact, or any few of them would agree.
        if error <= min(slack, size * _LOOSEST) + size * _RELATIVE_SLACK:
            agreeing += 1
            bits += min(log2(1 + _telling_size(size) / (1 + 2 * error)), _MOST_BITS_A_COLUMN)
        elif isnan(gap):
            continue
        compared += 1
    if not agreeing:
        return NO_RUN
    return Run(parts, max(bits - log2(parts), 0.1), agreeing / compared)


def _telling_size(size: float) -> float:
    """Round figures agree by chance more often, so their trailing zeros count for little."""
    size = round(size)
    if size % 10:
        return size
    return size / 5 if size % 100 else size / 25


def _relation(value: float, column: Sequence[float], has_withheld: bool) -> Relation:
    figures = list(filter(None, column))
    listed = sum(figures) / value
    if len(column) > 1 and LEAST_LISTED <= listed <= _MOST_LISTED:
        return Relation.REMAINDER
    if 0 < listed < 1:
        return Relation.REMAINDER if has_withheld and len(column) > 1 else Relation.WHOLE
    if min(figures) <= value <= max(figures):
        return Relation.MEAN
    return Relation.OVERLAP if listed > 1 and value > max(figures) else Relation.OTHER
