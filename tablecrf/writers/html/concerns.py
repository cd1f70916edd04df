"""What needs a look in a table, and at which row. Rows are known by their positions in the table's region."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from tablecrf.corpus.regions import position_of_cell
from tablecrf.grid import Grid, Row, cells, column_letters, continues
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Region
from tablecrf.messages import as_caution
from tablecrf.table import Table
from tablecrf.values.lines import quoted

_QUOTATION = re.compile(r'".*"|(?<!\w)\'.*\'(?!\w)')
_PLACE = re.compile(
    r"\b(?:(?P<line>row [1-9]\d*|column [A-Z]{1,3})|(?:in|at) (?P<cell>[A-Z]{1,3}[1-9]\d{0,6}))\b"
)
"""How warnings name a place in the source."""
_QUOTED_VALUE = re.compile(r"""(?<!\w)(['"])(.+?)(?<!\\)\1(?!\w)""")
_AFFIXES = "$€£¥%() "


class Concern(NamedTuple):
    text: str
    at: int | None = None
    slot: int | None = None
    """Of the cell, if it is about one value."""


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
    alike: dict[str, list[Concern]] = {}
    for warning in sorted(map(as_caution, table.warnings), key=attrgetter("harm")):
        concern = _with_named_place(warning, table._region.grid) if table._region else Concern(warning)
        alike.setdefault(warning.cause if concern.at is None else warning, []).append(concern)
    concerns = []
    for first, *others in alike.values():
        if first.at is None:
            first = _with_quoted_cell(first.text, table)
        more = f" (and {len(others):,} more like it)" if others else ""
        concerns.append(first._replace(text=first.text + more))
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


def _with_named_place(warning: str, grid: Grid) -> Concern:
    """The first row or cell that a warning names. What it quotes of the source is not searched."""
    place = _PLACE.search(_QUOTATION.sub("", warning))
    if place is None:
        return Concern(warning)
    if not place["cell"]:
        named = (at for at, row in enumerate(grid.rows) if _line_name(grid, row) == place["line"])
        return Concern(warning, next(named, None))
    at = position_of_cell(grid, place["cell"])
    if at is None:
        return Concern(warning)
    slots = (slot for slot in range(grid.width) if grid.position(at, slot) == place["cell"])
    return Concern(warning, at, next((slot for slot in slots if not continues(grid.rows[at], slot)), None))


def _with_quoted_cell(warning: str, table: Table) -> Concern:
    """The first cell that has the value that a warning quotes, if possible under the column that it names."""
    region, quotation = table._region, _QUOTED_VALUE.search(warning)
    if region is None or quotation is None:
        return Concern(warning)
    value = re.sub(r"\\(['\\])", r"\1", quotation[2]).removesuffix("…")
    column = next(
        (each for each in table.columns if re.match(rf"column {re.escape(each.name)}\b", warning)), None
    )
    header = [row for row, label in zip(region.grid.rows, region.labels) if label == "H"]
    leaf = column.levels[-1] if column and column.levels else None
    under = {slot for row in header for slot, text in enumerate(row.texts) if leaf and text.startswith(leaf)}
    found = [
        # A currency sign or a bracket may stand in a cell of its own.
        (slot not in under, text != value, at, slot)
        for at, (row, label) in enumerate(zip(region.grid.rows, region.labels))
        if label in "DA" and not row.hidden
        for slot, text in cells(row).items()
        if value in text or text.strip(_AFFIXES) == value.strip(_AFFIXES)
    ]
    return Concern(warning, *min(found)[2:]) if found else Concern(warning)


def _describe_doubts(region: Region, rows: list[int]) -> str:
    at = rows[0]
    row, name = region.grid.rows[at], LABEL_NAMES.get(region.labels[at], "data")
    others = f" ({len(rows) - 1:,} more are doubtful too)" if len(rows) > 1 else ""
    sure = f"{region.confidence[at]:.0%} sure"
    return f"{_line_name(region.grid, row)} is labelled {name}, {sure}: {quoted(row)}{others}"
