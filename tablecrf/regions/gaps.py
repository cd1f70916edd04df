"""Shortens very long runs of blank rows, so that one stray cell far down a sheet costs little."""

from itertools import groupby

from tablecrf.grid import LONGEST_GAP, Grid


def with_short_gaps(grid: Grid) -> Grid:
    """Each row keeps its place in the source, which is what messages and marks give."""
    rows = grid.rows
    if not any(row.blank for row in rows[LONGEST_GAP::LONGEST_GAP]):
        return grid
    kept: list[int] = []
    for is_blank, run in groupby(range(len(rows)), lambda at: rows[at].blank):
        kept += list(run)[: LONGEST_GAP if is_blank else None]
    return grid.select(kept)
