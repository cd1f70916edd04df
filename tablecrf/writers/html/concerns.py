"""A table's findings, each with its place in the table's region. Rows are known by their positions there."""

from typing import NamedTuple

from tablecrf.grid import Grid, Row, column_letters, continues, parse_cell_name
from tablecrf.messages import Finding
from tablecrf.schema.series.origins import grouped
from tablecrf.table import Table

_MOST_ALIKE = 3
"""Of the findings of one code that need a check. Of any other code, the first stands for all."""


class Concern(NamedTuple):
    text: str
    at: int | None = None
    slot: int | None = None
    """Of the cell, if it is about a column."""
    needs_check: bool = False


def concerns_of(table: Table) -> list[Concern]:
    """The worst first."""
    concerns = []
    for alike in grouped(table.findings, lambda finding: (finding.harm, finding.code)).values():
        shown = alike[: _MOST_ALIKE if alike[0].needs_check else 1]
        if more := len(alike) - len(shown):
            shown[-1] = shown[-1]._replace(text=f"{shown[-1].text} (and {more:,} more like it)")
        concerns += [Concern(each.text, *_place(each, table), each.needs_check) for each in shown]
    return concerns


def doubted_rows(table: Table) -> set[int]:
    """Those whose label or place a finding doubts. One that names a column is about values."""
    doubts = (finding for finding in table.findings if finding.needs_check and not finding.columns)
    numbers = {*table.doubtful_rows, *(row for finding in doubts for row in finding.rows)}
    rows = table._region.grid.rows if table._region and numbers else []
    return {at for at, row in enumerate(rows) if row.index + 1 in numbers}


def place_name(grid: Grid, row: Row) -> str:
    """As a spreadsheet shows it: a row's number, or a column's letters if the grid is transposed."""
    return column_letters(row.index) if grid.is_transposed else str(row.index + 1)


def _place(finding: Finding, table: Table) -> tuple[int | None, int | None]:
    """Its first row and its first column. With a column alone, that column's first cell."""
    if table._region is None:
        return None, None
    grid = table._region.grid
    cell = next((each._first_cell for each in table.columns if each.name in finding.columns[:1]), "")
    along, across = parse_cell_name(cell) if cell else (None, None)
    if grid.is_transposed:
        along, across = across, along
    # The later counts: a header that was a table of its own has rows of the same numbers.
    positions = {row.index: at for at, row in enumerate(grid.rows)}
    wanted = [row - 1 for row in finding.rows] or [-1 if along is None else along]
    at = next((positions[index] for index in wanted if index in positions), None)
    if at is None or across is None or across not in grid.columns:
        return at, None
    slots = range(grid.columns.index(across), -1, -1)
    return at, next((slot for slot in slots if not continues(grid.rows[at], slot)), None)
