"""Finds, for many rows at once, the rows beside them that come near to giving their figures.

This only proposes, with numpy and a loose tolerance. `agreement` then judges what is proposed.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from tablecrf.figures.agreement import LOOSEST
from tablecrf.figures.numbers import Numbers, Vector

_Floats = NDArray[numpy.float64]
_Places = NDArray[numpy.intp]

_SIGNED_REACH, ANY_SIGNS = 14, 5
"""How many parts a difference may have, and up to how many they may have any signs."""
_LEAST_NEAR = 0.24
"""The share of a row's figures that must come near. The others may be rates."""
_BATCH = 2000
"""Rows at a time, which bounds the memory."""


class Proposal(NamedTuple):
    row: int
    parts: list[int]
    expected: Vector
    """What the parts give, in each column."""


class Query(NamedTuple):
    """Asks for a run of rows in `sequence` that begins at `edge` and adds up to `row`."""

    row: int
    sequence: int
    edge: int
    side: int
    """-1 for the rows before the edge, and 1 for those from it on."""


class Sieve:
    def __init__(self, numbers: Numbers) -> None:
        self._matrix = numbers.matrix
        # Where figures are withheld, a sum may show in only one column.
        rows = numbers.filled_rows[:_BATCH]
        withheld = sum(numbers.is_withheld(column, rows) for column in range(len(numbers.columns)))
        self._least_near = _LEAST_NEAR * (1 - withheld / len(numbers.columns))

    def runs(self, sequences: Sequence[list[int]], queries: Sequence[Query]) -> Iterator[Proposal]:
        """The best run for each query. All sequences lie end to end, to be searched in one pass."""
        if not queries:
            return
        order = [row for sequence in sequences for row in sequence]
        bounds = numpy.array([0, *accumulate(map(len, sequences))])
        running = numpy.zeros((len(order) + 1, self._matrix.shape[1]))
        numpy.cumsum(self._matrix[order], axis=0, out=running[1:])
        ranks = running.argsort(axis=0, kind="stable")
        for batch in range(0, len(queries), _BATCH):
            rows, sequence, edges, sides = map(numpy.array, zip(*queries[batch : batch + _BATCH]))
            edges = edges + bounds[sequence]
            ends = _nearest(running, ranks, running[edges] + sides[:, None] * self._matrix[rows])
            is_inside = (bounds[sequence, None] <= ends) & (ends <= bounds[sequence + 1, None])
            ends = numpy.where(
                is_inside & ((ends - edges[:, None]) * sides[:, None] > 0), ends, edges[:, None]
            )
            sums = (running[ends] - running[edges, None]) * sides[:, None, None]
            for at, choice in self._best(rows, sums):
                start, stop = sorted((edges[at], ends[at, choice]))
                yield Proposal(int(rows[at]), order[start:stop], sums[at, choice].tolist())

    def differences(self, sequence: list[int], edges: dict[int, int]) -> Iterator[Proposal]:
        """For each row, the best way to add and take off the last rows of `sequence` before its edge."""
        if not edges:
            return
        signs, lengths = _sign_patterns()
        padded = numpy.vstack([numpy.zeros((_SIGNED_REACH, self._matrix.shape[1])), self._matrix[sequence]])
        pairs = list(edges.items())
        for batch in range(0, len(pairs), _BATCH):
            rows, stops = numpy.array(pairs[batch : batch + _BATCH]).T
            results = signs @ padded[stops[:, None] + numpy.arange(_SIGNED_REACH)]
            for at, choice in self._best(rows, results, nearness=LOOSEST / 10):
                if (start := stops[at] - lengths[choice]) >= 0:
                    yield Proposal(int(rows[at]), sequence[start : stops[at]], results[at, choice].tolist())

    def _best(self, rows: _Places, choices: _Floats, nearness: float = LOOSEST) -> Iterable[tuple[int, int]]:
        """For each row that some of its choices come near to, its position and that of the nearest."""
        values = self._matrix[rows][:, None, :]
        sizes, errors = numpy.abs(values), numpy.abs(choices - values)
        is_near = errors < sizes * nearness
        near_columns = is_near.sum(axis=2).max(axis=1)
        kept = numpy.flatnonzero(near_columns > self._least_near * (sizes[:, 0] > 0).sum(axis=1))
        if not kept.size:
            return ()
        odds = numpy.where(is_near[kept], 1 + sizes[kept] / (1 + 2 * errors[kept]), 1)
        return zip(kept.tolist(), numpy.log(odds).sum(axis=2).argmax(axis=1).tolist())


def _nearest(running: _Floats, ranks: _Places, wanted: _Floats) -> _Places:
    """For each wanted figure, the place in its column whose running sum is nearest to it."""
    columns = numpy.arange(running.shape[1])
    ordered = running[ranks, columns]
    halfway = (ordered[1:] + ordered[:-1]) / 2
    found = [column.searchsorted(figures) for column, figures in zip(halfway.T, wanted.T)]
    places: _Places = ranks[numpy.array(found).T, columns]
    return places


@cache
def _sign_patterns() -> tuple[_Floats, list[int]]:
    """A row for each way to take some of the last rows off, the shortest first, and their lengths."""
    patterns: list[tuple[int, ...]] = [(-1, 1)]
    for length in range(2, _SIGNED_REACH + 1):
        if length <= ANY_SIGNS:
            patterns += [(1, *rest) for rest in product((1, -1), repeat=length - 1) if -1 in rest]
        else:
            patterns += [(1,) * (length - costs) + (-1,) * costs for costs in (length - 1, length - 2, 1)]
        patterns.append((-1,) * length)  # A loss, printed below its costs.
    padded = [(0,) * (_SIGNED_REACH - len(pattern)) + pattern for pattern in patterns]
    return numpy.array(padded, float), list(map(len, patterns))
