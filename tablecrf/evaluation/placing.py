"""Whether each row ends in its right place, once a grid has been cut into tables, turned or skipped."""

from collections.abc import Sequence
from typing import NamedTuple

from tablecrf.corpus.examples import Example
from tablecrf.labels import SHAPE_OF_KIND, UNKNOWN, Region

_LOST = "-"
"""The place of a row whose table was skipped or turned."""
_PRECEDENCE = f"D{_LOST}AHGN"
"""Where tables stand side by side, a row that is a record in one of them counts as a record."""
_PLACES = str.maketrans("TB", "NN")
"""Titles and notes count as one place."""


class Misplaced(NamedTuple):
    number: int
    """As `Row.index`."""
    true: str
    found: str

    @property
    def changes_records(self) -> bool:
        return "D" in (self.true, self.found)


def misplaced_rows(example: Example, regions: Sequence[Region]) -> list[Misplaced]:
    places = _places(regions)
    either = {"D", "A"} if example.totals_unmarked else set()
    rows = (
        Misplaced(row.index, label.translate(_PLACES), places.get(row.index, "N"))
        for row, label in zip(example.grid.rows, example.labels or "")
        if label not in ("B", UNKNOWN)
    )
    return [row for row in rows if row.true != row.found and {row.true, row.found} != either]


def _places(regions: Sequence[Region]) -> dict[int, str]:
    places: dict[int, str] = {}
    for region in regions:
        grid = region.grid
        indexes = grid.columns if grid.is_transposed else [row.index for row in grid.rows]
        is_read_down = SHAPE_OF_KIND[region.kind] in ("records", "pairs")
        labels = region.labels.translate(_PLACES) if is_read_down else _LOST * len(indexes)
        for index, label in zip(indexes, labels):
            places[index] = min(places.get(index, "N"), label, key=_PRECEDENCE.index)
    return places
