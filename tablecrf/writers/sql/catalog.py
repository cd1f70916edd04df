"""`tablecrf_catalog`: all that is known of a table beside its values, one fact a row."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tablecrf.schema.series.origins import sources_of
from tablecrf.table import ColumnType, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.cells import Record

FORMAT_VERSION = 1

COLUMNS: dict[str, ColumnType] = {
    "format_version": "integer",
    "table_name": "text",
    "source": "text",
    "ordinal": "integer",
    "entry": "text",
    "value": "text",
    "column_name": "text",
    "part": "text",
    "record": "integer",
    "record_key": "text",
    "cell": "text",
}


class _Entry(NamedTuple):
    entry: str
    value: str | None
    column_name: str | None = None
    part: str | None = None
    record: int | None = None
    record_key: str | None = None
    cell: str | None = None


def catalog_rows(table: Table, stored_in: Sequence[str], warnings: Sequence[str]) -> list[Record]:
    """`stored_in` names the SQL tables that hold `table`, and `warnings` are those of storing it."""
    sources = sources_of(table)
    entries = [
        _Entry("table", str(table.table)),
        _Entry("kind", table.kind),
        _Entry("title", table.title),
        *(_Entry("stored_in", name) for name in stored_in),
        *(_Entry("merged_from", source) for source in sources if len(sources) > 1),
        *(_Entry("header", column.header, column.name) for column in table.columns),
        *(_Entry("unit", column.unit, column.name) for column in table.columns),
        *(_Entry("scale", str(column.scale), column.name) for column in table.columns if column.scale),
        *_levels(table),
        *(_Entry("step", step, column.name) for column in table.columns for step in column.steps),
        *(_Entry("note", note) for note in table.notes),
        *(_Entry("warning", warning) for warning in [*table.warnings, *warnings]),
        *_marks(table),
    ]
    known = (entry for entry in entries if entry.value is not None)
    return [(FORMAT_VERSION, table.name, table.source, at, *entry) for at, entry in enumerate(known, 1)]


def _levels(table: Table) -> Iterator[_Entry]:
    """Only for a header of several levels: one of a single level is in the entry `header`."""
    for column in table.columns:
        if len(column.levels) > 1:
            yield from (_Entry("level", level, column.name) for level in column.levels)


def _marks(table: Table) -> Iterator[_Entry]:
    # SQL rows have no order, so a mark also gives the value that a person would find its record by.
    names = [column.name for column in table.columns]
    key_at = names.index(table.primary_key[0]) if table.primary_key else 0
    for mark in table.marks:
        if mark.row is None:
            yield _Entry("mark", mark.text, mark.column, mark.part, cell=mark.cell)
        else:
            key = plain_text(getattr(table, mark.part)[mark.row][key_at]) or None
            yield _Entry("mark", mark.text, mark.column, mark.part, mark.row + 1, key, mark.cell)
