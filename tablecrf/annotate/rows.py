"""The page numbers a table's rows from 0 through all its regions, in the order in which it shows them."""

from collections.abc import Iterator

from tablecrf.errors import UsageError
from tablecrf.grid import Grid, parse_cell_name
from tablecrf.labels import Labelling, Region


def numbered_regions(labelling: Labelling) -> Iterator[tuple[int, Region]]:
    """Each region, after the number of its first row."""
    start = 0
    for region in labelling.regions:
        yield start, region
        start += len(region.labels)


def locate(labelling: Labelling, number: int) -> tuple[Region, int]:
    """The region that has the row with this number, and the row's position in it."""
    for start, region in numbered_regions(labelling):
        if start <= number < start + len(region.labels):
            return region, number - start
    raise UsageError("the table has no such row")


class RowNumbers:
    """Finds the page's row for a place in the source, since the extracted tables are cut differently."""

    def __init__(self, labelling: Labelling, start: int | None = 0) -> None:
        """A table that this grid continues counts its rows from `start`. With None, it has none of them."""
        self._start = start or 0
        self._regions = [
            (region.grid, {row.index: number for number, row in enumerate(region.grid.rows, first)})
            for first, region in numbered_regions(labelling)
            if start is not None
        ]

    def of_cell(self, cell: str) -> int | None:
        return self._find(*parse_cell_name(cell)) if cell else None

    def of_row(self, grid: Grid, at: int) -> int | None:
        index, first = grid.rows[at].index, grid.columns[0]
        return self._find(first, index) if grid.is_transposed else self._find(index, first)

    def in_line_with(self, grid: Grid, at: int) -> int | None:
        """The same row of the source, even in a range that begins in another column."""
        index = grid.rows[at].index
        alike = (numbers for other, numbers in self._regions if other.is_transposed == grid.is_transposed)
        number = self.of_row(grid, at)
        return next((each[index] for each in alike if index in each), None) if number is None else number

    def _find(self, row: int, column: int) -> int | None:
        for grid, numbers in self._regions:
            along, across = (column, row) if grid.is_transposed else (row - self._start, column)
            if along in numbers and across in grid.columns:
                return numbers[along]
        return None
