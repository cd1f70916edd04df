"""What needs a look in a table, and at which row. Rows are known by their positions in the table's region."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from tablecrf.corpus.regions import position_of_cell
from tablecrf.grid import Grid, Row, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Region
from tablecrf.messages import as_caution
from tablecrf.table import Table
from tablecrf.values.lines import quoted

_QUOTATION = re.compile(r'".*"|(?<!\w)\'.*\'(?!\w)')
_PLACE = re.compile(
    r"\b(?:(?P<line>row [1-9]\d*|column [A-Z]{1,3})|(?:in|at) (?P<cell>[A-Z]{1,3}[1-9]\d{0,6}))\b"
)
"""How warnings name a place in the source."""


class Concern(NamedTuple):
    text: str
    at: int | None = None


def concerns_of(table: Table) -> list[Concern]:
    """A doubtful kind, the warnings, and the doubtful rows that no warning names."""
    concerns = warnings_of(table)
    region = table._region
    if region is None:
        return concerns
    named = {concern.at for concern in concerns}
    if unnamed := sorted(doubted_rows(table) - named):
        concerns.append(Concern(_describe_doubts(region, unnamed), unnamed[0]))
    # A horizontal table that is doubtful has a warning of its own.
    if region.kind_confidence < DOUBTFUL_BELOW and not region.grid.is_transposed:
        sure = f"{region.kind_confidence:.0%} sure"
        concerns.insert(0, Concern(f"the kind of table is doubtful: it was read as {region.kind}, {sure}"))
    return concerns


def warnings_of(table: Table) -> list[Concern]:
    """The most harmful first. Of those that name no row, the first of each cause stands for all."""
    alike: dict[tuple[str, int | None], list[str]] = {}
    for warning in sorted(map(as_caution, table.warnings), key=attrgetter("harm")):
        at = _row_named(warning, table._region.grid) if table._region else None
        alike.setdefault((warning.cause if at is None else warning, at), []).append(warning)
    concerns = []
    for (_, at), (first, *others) in alike.items():
        concerns.append(Concern(f"{first} (and {len(others):,} more like it)" if others else first, at))
    return concerns


def doubted_rows(table: Table) -> set[int]:
    """The rows that the model is unsure of, and those whose place a warning doubts."""
    if table._region is None:
        return set()
    warned = set(table.doubtful_rows)
    rows = (
        {at for at, row in enumerate(table._region.grid.rows) if row.index + 1 in warned} if warned else set()
    )
    return rows.union(unsure_rows(table._region))


def unsure_rows(region: Region) -> Iterator[int]:
    return (at for at, confidence in enumerate(region.confidence) if confidence < DOUBTFUL_BELOW)


def place_name(grid: Grid, row: Row) -> str:
    """As a spreadsheet shows it: a row's number, or a column's letters if the grid is transposed."""
    return column_letters(row.index) if grid.is_transposed else str(row.index + 1)


def _line_name(grid: Grid, row: Row) -> str:
    return f"{'column' if grid.is_transposed else 'row'} {place_name(grid, row)}"


def _row_named(warning: str, grid: Grid) -> int | None:
    """The first row that a warning names. What it quotes of the source is not searched."""
    place = _PLACE.search(_QUOTATION.sub("", warning))
    if place is None:
        return None
    if place["cell"]:
        return position_of_cell(grid, place["cell"])
    return next((at for at, row in enumerate(grid.rows) if _line_name(grid, row) == place["line"]), None)


def _describe_doubts(region: Region, rows: list[int]) -> str:
    at = rows[0]
    row, name = region.grid.rows[at], LABEL_NAMES.get(region.labels[at], "data")
    others = f" ({len(rows) - 1:,} more are doubtful too)" if len(rows) > 1 else ""
    sure = f"{region.confidence[at]:.0%} sure"
    return f"{_line_name(region.grid, row)} is labelled {name}, {sure}: {quoted(row)}{others}"
