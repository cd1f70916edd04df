"""Find rows that are the sum, mean or difference of others, in close to linear time.

One sweep keeps a stack of running sums. A row that equals the sum of the top of the stack replaces its parts,
so that nested subtotals and the grand total are found alike. Sweeping backwards finds totals that come first.
Evidence is counted in bits: about how unlikely the agreement is by chance.
"""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, compress, islice, pairwise, product
from math import log2, sqrt
from operator import add, itemgetter, mul, sub
from typing import NamedTuple

Vector = tuple[float, ...]

# Figures are in units of the last digit that their column prints, and so are the tolerances.
_CONVINCING_BITS = 7
"""Chance gives such an agreement about once in 128 times."""
_CONVINCING_SHARE = 0.3
"""Of a total's figures, at least these must agree. The others may be rates, which do not add up."""
_MOST_BITS_A_COLUMN = 12

EXACT_BELOW = 30
"""Smaller figures get no allowance for rounding, or nearly any two of them would agree."""
RELATIVE_SLACK = 2e-4
MOST_SLACK = 6
_DIFFERENCE_SLACK = 1.5
_MEAN_SLACK = 0.6

# What a figure's size is divided by, as evidence, if it is round.
_WHOLE_OF_SHARES = (100, 1000)
_WHOLE_DISCOUNT, _TENS_DISCOUNT, _HUNDREDS_DISCOUNT = 4, 5, 30

# Bounds on the search, which keep it close to linear.
_PIVOT_COLUMNS = 4
"""Columns in which a run of parts is looked for. All columns then check it."""
_SIGNED_REACH = 24
"""Rows to look back in a column with negative figures, whose running sums cannot be bisected."""
_DIFFERENCE_REACH = 13
_MOST_CLASSES = 6
_MIXED_SIGNS = {
    parts: [(1.0, *rest) for rest in product((1.0, -1.0), repeat=parts - 1) if -1 in rest]
    for parts in (2, 3, 4)
}
"""For a few rows, every way to add the first and subtract at least one other."""


class Match(NamedTuple):
    bits: float
    share: float
    """Of the row's figures, those that agree."""
    parts: int
    far_end: int = 0
    """The position of the part that is furthest away."""

    @property
    def convincing(self) -> bool:
        return self.bits >= _CONVINCING_BITS and self.share >= _CONVINCING_SHARE


NO_MATCH = Match(0.0, 0.0, 0)


def agreement(vector: Vector, expected: Vector, parts: int, slack: float) -> Match:
    """Compare a row with what `parts` rows give, allowing `slack` last digits for rounding."""
    bits, agreeing, compared = 0.0, 0, 0
    for value, wanted in zip(vector, expected):
        if value and wanted:
            compared += 1
            size, error = abs(value), abs(value - wanted)
            rounding = slack if size >= EXACT_BELOW else 0
            if error <= rounding + size * RELATIVE_SLACK:
                agreeing += 1
                # The figure could have had any value up to its size, and fell within this band.
                band = 1 + 2 * _discounted(error)
                bits += min(log2(1 + _discounted(size) / band), _MOST_BITS_A_COLUMN)
    if not agreeing:
        return NO_MATCH
    # A longer run had more chances to agree.
    return Match(bits - log2(parts), agreeing / compared, parts)


def _discounted(size: float) -> float:
    """A size as evidence: round figures agree by chance more often, so their zeros count for little."""
    if size % 10:
        return size
    if size in _WHOLE_OF_SHARES:
        return size / _WHOLE_DISCOUNT
    if size % 100:
        return size / _TENS_DISCOUNT
    return size / _HUNDREDS_DISCOUNT


_Pivot = tuple[int, float, float]
"""A column, a row's figure in it, and how near to that a sum must come."""


def _pivots(vector: Vector) -> list[_Pivot]:
    figures = islice(compress(enumerate(vector), vector), _PIVOT_COLUMNS)
    return [(column, value, MOST_SLACK + abs(value) * RELATIVE_SLACK) for column, value in figures]


class _Stack:
    """Running sums of the rows that are not yet part of a total."""

    def __init__(self, signed: Sequence[bool]) -> None:
        self.signed = signed
        self.sums: list[Vector] = [(0.0,) * len(signed)]
        self.members: list[int] = []

    def push(self, vector: Vector, at: int) -> None:
        self.members.append(at)
        self.sums.append(tuple(map(add, self.sums[-1], vector)))

    def collapse(self, parts: int) -> None:
        """Remove the last rows, whose total takes their place."""
        del self.sums[-parts:], self.members[-parts:]

    def top(self, parts: int) -> Vector:
        """The sum of the last rows."""
        return tuple(map(sub, self.sums[-1], self.sums[-1 - parts]))

    def best_sum(self, vector: Vector, pivots: list[_Pivot]) -> Match:
        runs = self._likely_runs(pivots) if len(self.members) > 1 else None
        if not runs:
            return NO_MATCH
        return self._best_with_far_end(
            [agreement(vector, self.top(parts), parts, slack_of_sum(parts)) for parts in runs]
        )

    def _best_with_far_end(self, matches: list[Match]) -> Match:
        bits, share, parts, _ = max(NO_MATCH, *matches)
        return Match(bits, share, parts, self.members[-parts]) if parts else NO_MATCH

    def _likely_runs(self, pivots: list[_Pivot]) -> set[int]:
        """Run lengths whose sum is near the row's figure in one of its first columns."""
        sums, height = self.sums, len(self.members)
        runs = set()
        for column, value, near in pivots:
            start = sums[-1][column] - value
            starts: Sequence[int]
            if self.signed[column]:
                starts = (0, 1, *range(max(height - _SIGNED_REACH, 2), height - 1))
            elif -near <= start <= sums[-3][column] + near:
                found = bisect_left(sums, start, key=itemgetter(column))
                starts = (found - 1, found, found + 1)
            else:
                continue
            for at in starts:
                if 0 <= at < height - 1 and -near <= sums[at][column] - start <= near:
                    runs.add(height - at)
        return runs

    def best_difference(self, vector: Vector) -> Match:
        """The first of the last few rows less some of the rest, as in an income statement."""
        sizes = list(map(abs, vector))
        column = sizes.index(max(sizes))
        sums = [each[column] for each in self.sums[-_DIFFERENCE_REACH - 1 :]]
        matches = []
        for signs in _signs_that_give(vector[column], sums):
            parts = len(signs)
            rows = [map(sub, after, before) for before, after in pairwise(self.sums[-1 - parts :])]
            expected = tuple([sum(map(mul, values, signs)) for values in zip(*rows)])
            match = agreement(vector, expected, parts, _DIFFERENCE_SLACK)
            # Each choice of sign was one more chance to agree.
            matches.append(match._replace(bits=match.bits - parts / 2))
        return self._best_with_far_end(matches) if matches else NO_MATCH


def _signs_that_give(value: float, sums: list[float]) -> Iterator[Vector]:
    """Ways to reach `value` from the last rows of a column, given as running sums.

    The first row is added. Of the rest, all are subtracted or, if they are few, at least one.
    """
    mixed: list[float] = [0.0]
    for parts in range(2, len(sums)):
        first = sums[-parts] - sums[-1 - parts]
        if parts in _MIXED_SIGNS:
            second = sums[1 - parts] - sums[-parts]
            mixed = [rest + second for rest in mixed] + [rest - second for rest in mixed]
            for rest, signs in zip(mixed[1:], _MIXED_SIGNS[parts]):
                if abs(first + rest - value) <= _DIFFERENCE_SLACK:
                    yield signs
        elif abs(first - (sums[-1] - sums[-parts]) - value) <= _DIFFERENCE_SLACK:
            yield (1.0,) + (-1.0,) * (parts - 1)


def slack_of_sum(parts: int) -> float:
    """Half a digit for the rounding of the total. That of its parts grows as their number's root."""
    return min(0.5 + sqrt(parts) * 0.7, MOST_SLACK)


class Sweep(NamedTuple):
    sums: list[Match]
    differences: list[Match]
    is_part: list[bool]


def sweep(
    vectors: Sequence[Vector], classes: Sequence[Hashable], ignored: Sequence[bool], *, differences: bool
) -> Sweep:
    """Match each row against the rows before it: all but the `ignored`, and those of one class alone.

    A class is a level of indentation or a style, which lets a total skip "of which" rows.
    """
    signed = [min(column) < 0 for column in zip(*vectors)]
    stack = _Stack(signed)
    distinct = list(dict.fromkeys(classes))[:_MOST_CLASSES]
    by_class = {name: _Stack(signed) for name in distinct} if len(distinct) > 1 else {}
    result = Sweep([], [], [False] * len(vectors))
    for at, vector in enumerate(vectors):
        pivots = _pivots(vector)
        whole = stack.best_sum(vector, pivots)
        difference = stack.best_difference(vector) if differences and not whole.convincing else NO_MATCH
        best = whole
        if by_class and whole.share < 1:
            best = max(whole, *[peers.best_sum(vector, pivots) for peers in by_class.values()])
        result.sums.append(best)
        result.differences.append(difference)
        found = max(whole, difference)
        is_total = found is not NO_MATCH and found.convincing
        if is_total:
            for member in stack.members[-found.parts :]:
                result.is_part[member] = True
            stack.collapse(found.parts)
        if is_total or not (ignored[at] or best.convincing):
            stack.push(vector, at)
        if by_class and classes[at] in by_class:
            by_class[classes[at]].push(vector, at)
    return result


def means(vectors: Sequence[Vector], block_starts: Sequence[bool], sizes: Sequence[int] = ()) -> list[Match]:
    """Match each row against the mean of its block so far, and of all the rows before it.

    `sizes` says how many rows each vector is the sum of, if not one.
    """
    stack, start, matches = _Stack([True] * len(vectors[0])), 0, []
    rows_before = list(accumulate(sizes or [1] * len(vectors), initial=0))
    for at, vector in enumerate(vectors):
        best = NO_MATCH
        for parts in {at, at - 1, at - start}:
            if parts >= 2 and vector != vectors[at - 1]:
                total, count = stack.top(parts), rows_before[at] - rows_before[at - parts]
                if parts == at - 1:  # all but the row just above, which may be their total
                    total, count = tuple(map(sub, stack.top(at), stack.top(1))), rows_before[at - 1]
                best = max(best, agreement(vector, tuple(value / count for value in total), 2, _MEAN_SLACK))
        matches.append(best)
        if block_starts[at]:
            start = at
        stack.push(vector, at)
    return matches
