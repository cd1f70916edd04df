"""Reads the cell ranges that a person types, such as `A1:C9, E1:G9`."""

import re
from itertools import combinations

from tablecrf.corpus.annotations import RegionAnnotation
from tablecrf.errors import UsageError
from tablecrf.grid import Grid, cell_name


def parse_ranges(typed: str, grid: Grid) -> list[str]:
    """The ranges as `Grid.source_range` writes them, or the whole grid for none. Raises UsageError."""
    words = re.findall(r"[^\s,;]+", re.sub(r"\s*:\s*", ":", typed.upper()))
    ranges = [_parse_range(word, grid) for word in words]
    for one, other in combinations(ranges, 2):
        if one.overlaps(other):
            raise UsageError(f"{one.range} and {other.range} overlap, so their records would come twice")
    return [each.range for each in ranges] or [grid.source_range()]


def _parse_range(word: str, grid: Grid) -> RegionAnnotation:
    if not re.fullmatch(r"[^:]+:[^:]+", word):
        raise UsageError(f"{word} is not a range: give two corners with a colon between, such as A1:C9")
    try:
        top, left, bottom, right = RegionAnnotation(word, "", "").bounds()
    except ValueError as error:
        raise UsageError(str(error)) from error
    *_, last_row, last_column = RegionAnnotation(grid.source_range(), "", "").bounds()
    if bottom > last_row or right > last_column:
        raise UsageError(f"{word} reaches outside {grid.source_range()}")
    if (top, left) == (bottom, right):
        raise UsageError(f"{word} is only one cell: give the table's top left and bottom right corners")
    slots = [slot for slot, column in enumerate(grid.columns) if left <= column <= right]
    if not any(row.texts[slot] for row in grid.rows if top <= row.index <= bottom for slot in slots):
        raise UsageError(f"{word} has no text in it")
    return RegionAnnotation(f"{cell_name(top, left)}:{cell_name(bottom, right)}", "", "")
