"""The rows of a long table that could be the sum of a run of rows above or below them.

Evidence is counted in bits, as in `features/arithmetic.py`, which examines the rows that are found here.
"""

from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from tablecrf.features.arithmetic import EXACT_BELOW, MOST_SLACK, RELATIVE_SLACK
from tablecrf.features.long.columns import Flags, Floats
from tablecrf.features.structure.exports import BITS_BEYOND_CHANCE

_Rows = NDArray[numpy.intp]

_SEARCHED_COLUMNS = 4
"""Columns in which a run of parts is looked for. All columns then check it."""
_LONG_RUN = 20
"""A sum of so many rows is far larger than a record, so that few records could equal it by chance."""
_NEIGHBOURS = 100


class PossibleSums(NamedTuple):
    rows: Flags
    sure: Flags
    """Those that add up a long run from the table's end or from an odd row, far too exactly for chance."""


def possible_sums(columns: Sequence[Floats], odd: Flags) -> PossibleSums:
    sums = _sums_either_way(columns, odd)
    if not sums.sure.any():
        return sums
    # A grand total adds up the records without their subtotals.
    outer = _sums_either_way([numpy.where(sums.sure, 0, values) for values in columns], odd | sums.rows)
    return PossibleSums(sums.rows | outer.rows, sums.sure | outer.sure)


def _sums_either_way(columns: Sequence[Floats], odd: Flags) -> PossibleSums:
    down = _sums_of_rows_above(columns, odd)
    up = _sums_of_rows_above([values[::-1] for values in columns], odd[::-1])
    return PossibleSums(down.rows | up.rows[::-1], down.sure | up.sure[::-1])


def _sums_of_rows_above(columns: Sequence[Floats], odd: Flags) -> PossibleSums:
    """About one row in a table has as many bits by chance as the table's length has."""
    chance = log2(len(odd))
    running = [numpy.concatenate(([0], numpy.cumsum(values))) for values in columns]
    found, sure = numpy.zeros_like(odd), numpy.zeros_like(odd)
    searchable = [pair for pair in zip(columns, running) if pair[0].min() >= 0]
    runs = [_runs_that_give(*pair) for pair in searchable[:_SEARCHED_COLUMNS]]
    for rows, starts in runs:
        # A longer run had more chances to agree.
        found[rows[_bits(columns, running, rows, starts) - numpy.log2(rows - starts) >= chance]] = True
    for values in columns:
        found |= _towers(values)

    # A run that begins at an odd row, or just below one, had no such chances.
    marked = odd | found
    is_natural_start = marked | numpy.concatenate(([True], marked[:-1]))
    runs = [(rows[is_natural_start[starts]], starts[is_natural_start[starts]]) for rows, starts in runs]
    if len(searchable) < len(columns):
        runs += _likely_runs(columns, marked)
    for rows, starts in runs:
        bits = _bits(columns, running, rows, starts)
        found[rows[bits >= chance]] = True
        sure[rows[(bits >= chance + BITS_BEYOND_CHANCE) & (rows - starts >= _LONG_RUN)]] = True
    return PossibleSums(found, sure)


def _runs_that_give(values: Floats, sums: Floats) -> tuple[_Rows, _Rows]:
    """The rows whose figure is about the sum of several just above, each with the first of those."""
    slack = MOST_SLACK + values * RELATIVE_SLACK
    # Most figures are smaller than the two above them together, and need no search.
    rows = 2 + numpy.flatnonzero((values[2:] > 0) & (values[2:] + slack[2:] >= values[1:-1] + values[:-2]))
    wanted = sums[rows] - values[rows]
    after = numpy.searchsorted(sums, wanted).clip(1, len(values))
    starts = after - (wanted - sums[after - 1] < sums[after] - wanted)
    is_run = (numpy.abs(sums[starts] - wanted) <= slack[rows]) & (rows - starts > 1)
    return rows[is_run], starts[is_run]


def _likely_runs(columns: Sequence[Floats], marked: Flags) -> Iterator[tuple[_Rows, _Rows]]:
    """Negative figures defeat the search, so these begin below the last marked row, or at the top."""
    rows = numpy.arange(len(marked))
    below_marked = numpy.concatenate(([0], numpy.maximum.accumulate(numpy.where(marked, rows + 1, 0))[:-1]))
    first_figure = min((values != 0).argmax() for values in columns)
    for starts in (below_marked, numpy.full_like(rows, first_figure)):
        yield rows[rows - starts > 1], starts[rows - starts > 1]


def _bits(columns: Sequence[Floats], running: Sequence[Floats], rows: _Rows, starts: _Rows) -> Floats:
    """How unlikely it is by chance that each row agrees so well with the sum of the run from its start."""
    bits = numpy.zeros(len(rows))
    for values, sums in zip(columns, running):
        figures = values[rows]
        sizes, errors = numpy.abs(figures), numpy.abs(sums[rows] - sums[starts] - figures)
        agreeing = numpy.flatnonzero(errors <= MOST_SLACK * (sizes >= EXACT_BELOW) + sizes * RELATIVE_SLACK)
        bits[agreeing] += numpy.log2(1 + sizes[agreeing] / (1 + 2 * errors[agreeing]))
    return bits


def _towers(values: Floats) -> Flags:
    """The figures that are larger than all their neighbours above together, as a total of totals is."""
    sizes = numpy.abs(values)
    rows = numpy.flatnonzero(sizes)
    running = numpy.cumsum(sizes[rows])
    above = running[_NEIGHBOURS:-1] - running[: -_NEIGHBOURS - 1]
    judged = rows[_NEIGHBOURS + 1 :]
    towers = numpy.zeros(len(values), numpy.bool_)
    towers[judged] = sizes[judged] > above
    return towers
