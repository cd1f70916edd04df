"""Find rows that are the sum, mean or difference of others, in close to linear time.

One sweep keeps a stack of running sums. A row that equals the sum of the top of the stack replaces its parts,
so that nested subtotals and the grand total are found alike. Sweeping backwards finds totals that come first.
Evidence is counted in bits: about how unlikely the agreement is by chance.
"""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise, product
from math import log2, sqrt
from operator import add, itemgetter, mul, sub
from typing import NamedTuple

Vector = tuple[float, ...]

_CONVINCING_BITS = 7
_MOST_BITS_A_COLUMN = 12
_PIVOT_COLUMNS = 4
_SIGNED_REACH = 24
_DIFFERENCE_REACH = 13
_MOST_CLASSES = 6


class Match(NamedTuple):
    bits: float
    share: float
    """Of the row's figures, those that agree."""
    parts: int
    far_end: int = 0
    """The position of the part that is furthest away."""

    @property
    def convincing(self) -> bool:
        return self.bits >= _CONVINCING_BITS and self.share >= 0.3


NO_MATCH = Match(0.0, 0.0, 0)


def agreement(vector: Vector, expected: Vector, parts: int, slack: float) -> Match:
    """Compare a row with what `parts` rows give, allowing `slack` last digits for rounding."""
    bits, agreeing, compared = 0.0, 0, 0
    for value, wanted in zip(vector, expected):
        if value and wanted:
            compared += 1
            size, error = abs(value), abs(value - wanted)
            if error <= slack * (size >= 30) + size * 2e-4:
                agreeing += 1
                bits += min(log2(1 + _significand(size) / (1 + 2 * _significand(error))), _MOST_BITS_A_COLUMN)
    return Match(bits - log2(parts), agreeing / compared, parts) if agreeing else NO_MATCH


def _significand(size: float) -> float:
    """Round figures agree by chance more often, so their trailing zeros count for little. Shares make 100."""
    if size in (100, 1000):
        return size / 4
    return size if size % 10 else size / 5 if size % 100 else size / 30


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
        del self.sums[-parts:], self.members[-parts:]

    def top(self, parts: int) -> Vector:
        return tuple(map(sub, self.sums[-1], self.sums[-1 - parts]))

    def best_sum(self, vector: Vector) -> Match:
        runs = self._likely_runs(vector) if len(self.members) > 1 else None
        if not runs:
            return NO_MATCH
        return self._located([agreement(vector, self.top(parts), parts, _slack(parts)) for parts in runs])

    def _located(self, matches: list[Match]) -> Match:
        bits, share, parts, _ = max(NO_MATCH, *matches)
        return Match(bits, share, parts, self.members[-parts]) if parts else NO_MATCH

    def _likely_runs(self, vector: Vector) -> set[int]:
        """Run lengths whose sum is near the row's figure in one of its first columns."""
        sums, height, tried = self.sums, len(self.members), 0
        runs = set()
        for column, value in enumerate(vector):
            if not value:
                continue
            start, near = sums[-1][column] - value, 6 + abs(value) * 2e-4
            starts: Sequence[int] = ()
            if self.signed[column]:
                starts = (0, 1, *range(max(height - _SIGNED_REACH, 2), height - 1))
            elif -near <= start <= sums[-3][column] + near:
                found = bisect_left(sums, start, key=itemgetter(column))
                starts = range(max(found - 1, 0), min(found + 2, height))
            for at in starts:
                if -near <= sums[at][column] - start <= near and at < height - 1:
                    runs.add(height - at)
            tried += 1
            if tried == _PIVOT_COLUMNS:
                break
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
            match = agreement(vector, expected, parts, 1.5)
            matches.append(match._replace(bits=match.bits - parts / 2))
        return self._located(matches) if matches else NO_MATCH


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
                if -1.5 <= first + rest - value <= 1.5:
                    yield signs
        elif -1.5 <= first - (sums[-1] - sums[-parts]) - value <= 1.5:
            yield (1.0,) + (-1.0,) * (parts - 1)


def _slack(parts: int) -> float:
    return min(0.5 + sqrt(parts) * 0.7, 6)


_MIXED_SIGNS = {
    parts: [(1.0, *rest) for rest in product((1.0, -1.0), repeat=parts - 1) if -1 in rest]
    for parts in (2, 3, 4)
}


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
        whole = stack.best_sum(vector)
        difference = stack.best_difference(vector) if differences and not whole.convincing else NO_MATCH
        best = whole
        if by_class and whole.share < 1:
            best = max(whole, *[peers.best_sum(vector) for peers in by_class.values()])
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


def means(vectors: Sequence[Vector], block_starts: Sequence[bool]) -> list[Match]:
    """Match each row against the mean of its block so far, and of all the rows before it."""
    stack, start, matches = _Stack([True] * len(vectors[0])), 0, []
    for at, vector in enumerate(vectors):
        best = NO_MATCH
        for parts in {at, at - 1, at - start}:
            if parts >= 2 and vector != vectors[at - 1]:
                skipped = stack.top(1) if parts == at - 1 else (0.0,) * len(vector)
                total = map(sub, stack.top(at if parts == at - 1 else parts), skipped)
                best = max(best, agreement(vector, tuple(value / parts for value in total), 2, 0.6))
        matches.append(best)
        if block_starts[at]:
            start = at
        stack.push(vector, at)
    return matches
