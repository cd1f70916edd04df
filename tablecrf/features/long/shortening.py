"""Chooses the rows of a long grid that the model is to read, and folds the others."""

from collections.abc import Collection
from dataclasses import fields, replace
from itertools import cycle

import numpy

from tablecrf.features.long.abridged import AbridgedGrid
from tablecrf.features.long.columns import Columns, Flags
from tablecrf.features.long.odd_rows import odd_rows
from tablecrf.features.long.sums import possible_sums
from tablecrf.features.profile import LONG_TABLE, even_sample
from tablecrf.grid import Grid, Row

_END_ROWS = 300
_SURROUNDINGS = 8
"""The rows kept on each side of an odd one."""
_SHORTEST_FOLD = 8
_MOST_KEPT = 0.7
"""If a larger share of the rows is needed, the model may as well read them all."""


def abridge(grid: Grid, taught_names: Collection[str] = ()) -> AbridgedGrid | None:
    """None if the model should read the whole grid. `taught_names` are tokens that mark a row as odd."""
    is_blank = numpy.array([row.blank for row in grid.rows])
    positions: list[int] = numpy.flatnonzero(~is_blank).tolist()
    if len(positions) <= LONG_TABLE:
        return None
    columns = Columns([grid.rows[at] for at in positions])
    odd, traits = odd_rows(columns, positions, taught_names)
    sums = possible_sums([column.values for column in columns.figures], odd)
    odd |= sums.rows
    is_kept = _with_surroundings(odd)
    if is_kept.mean() > _MOST_KEPT:
        return None

    rows: list[Row] = []
    kept_positions: list[int | None] = []
    numbers: dict[int, int] = {}  # From a row's number in the whole grid to that in the abridged one.
    fold_sizes: dict[int, int] = {}
    for folds, run in enumerate(_runs(is_kept)):
        if numbers:
            folded = range(next(reversed(numbers)) + 1, run.start)
            fold_sizes[len(numbers) + folds - 1] = _rows_of_figures(columns, folded)
            rows.append(_folded(columns, folded))
            kept_positions.append(None)
        numbers |= {at: number for number, at in enumerate(run, len(numbers) + folds)}
        start = positions[run.start - 1] + 1 if run.start else 0
        stop = positions[run.stop] if run.stop < len(positions) else len(grid.rows)
        rows += grid.rows[start:stop]
        kept_positions += range(start, stop)

    plain = cycle(number for at, number in numbers.items() if not odd[at])
    place_of = {position: place for place, position in enumerate(kept_positions)}
    stand_ins = [numpy.flatnonzero(trait & is_kept) for trait in traits if (trait & ~is_kept).any()]
    copied = {field.name: getattr(grid, field.name) for field in fields(Grid) if field.name != "rows"}
    return AbridgedGrid(
        **copied,
        rows=rows,
        whole=grid,
        height=len(positions),
        positions=kept_positions,
        blank_positions=numpy.flatnonzero(is_blank).tolist(),
        sample=[numbers[at] if odd[at] else next(plain) for at in even_sample(len(positions))],
        long_sums=frozenset(numbers[at] for at in numpy.flatnonzero(sums.sure).tolist()),
        fold_sizes=fold_sizes,
        summed_slots=[column.slot for column in columns.figures],
        stand_ins=[[place_of[positions[at]] for at in each.tolist()] for each in stand_ins],
    )


def _with_surroundings(odd: Flags) -> Flags:
    is_kept: Flags = numpy.convolve(odd, numpy.ones(2 * _SURROUNDINGS + 1), "same") > 0
    is_kept[:_END_ROWS] = is_kept[-_END_ROWS:] = True
    for run in _runs(~is_kept):
        if len(run) < _SHORTEST_FOLD:
            is_kept[run.start : run.stop] = True
    return is_kept


def _runs(flags: Flags) -> list[range]:
    edges = numpy.flatnonzero(numpy.diff(flags, prepend=False, append=False)).tolist()
    return list(map(range, edges[::2], edges[1::2]))


def _rows_of_figures(columns: Columns, run: range) -> int:
    figures = [column.values[run.start : run.stop] for column in columns.figures]
    return max(int(numpy.any(figures, axis=0).sum()), 1)


def _folded(columns: Columns, run: range) -> Row:
    """The run's first record, with the figures of the whole run."""
    first = columns.rows[run.start]
    texts = first.texts.copy()
    for column in columns.figures:
        if total := column.values[run.start : run.stop].sum():
            texts[column.slot] = column.text(total)
    return replace(first, texts=texts)
