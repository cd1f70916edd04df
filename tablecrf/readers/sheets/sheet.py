"""A worksheet as its file states it: sparse cells, merges and what is hidden."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tablecrf.grid import parse_cell_name
from tablecrf.options import Options
from tablecrf.readers.sheets.cells import Cell, CellFormat

PASSWORD_PROTECTED = "the file is password-protected; save a copy without the password"


class Area(NamedTuple):
    rows: range
    columns: range

    @classmethod
    def parse(cls, reference: str) -> "Area":
        """From `B4:F20` or `B4`. Raises ValueError."""
        first, _, last = reference.partition(":")
        (top, left), (bottom, right) = parse_cell_name(first), parse_cell_name(last or first)
        return cls(
            range(min(top, bottom), max(top, bottom) + 1), range(min(left, right), max(left, right) + 1)
        )

    @classmethod
    def at(cls, row: int, column: int, height: int, width: int) -> "Area":
        return cls(range(row, row + height), range(column, column + width))


@dataclass
class Sheet:
    name: str
    cells: dict[int, dict[int, Cell]] = field(default_factory=dict)
    """By row, then column. Styled blanks may be among them."""
    merges: list[Area] = field(default_factory=list)
    links: list[tuple[Area, str]] = field(default_factory=list)
    centred_across: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each cell that is aligned "centre across selection", in reading order."""
    hidden_rows: list[range] = field(default_factory=list)
    filtered_rows: list[range] = field(default_factory=list)
    """The rows under a filter that is in use. They count as shown."""
    hidden_columns: list[range] = field(default_factory=list)
    uncached: dict[tuple[int, int], "Uncached"] = field(default_factory=dict)


class Uncached(NamedTuple):
    """A formula that was saved without its result."""

    formula: str
    cell_format: CellFormat


class CellBudget:
    """Counts a workbook's cells against the limit, before they are made."""

    def __init__(self, location: str, options: Options) -> None:
        self._location = location
        self._options = options
        self._spent = 0

    def check(self, cells: int) -> None:
        self._options.check_limit("max_cells", self._spent + cells, self._location)

    def spend(self, cells: int) -> None:
        self.check(cells)
        self._spent += cells
