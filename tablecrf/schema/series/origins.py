"""Which source each row of a table is from. A merged table says so in its column `source`."""

import re
from dataclasses import replace

from tablecrf.table import Column, Table

_PART_NUMBER = re.compile(r"#\d+$")


def source_column(table: Table) -> int | None:
    """The position of the column `source`. Unlike those of `--from-source` after it, it has no header."""
    at = len(table.columns) - table._origin_columns
    return at if table._origin_columns and table.columns[at].header is None else None


def row_sources(table: Table) -> list[str]:
    """Of each record, then of each aggregate."""
    at = source_column(table)
    if at is None:
        return [table.source] * (len(table.rows) + len(table.aggregates))
    return [without_part_number(str(row[at])) for row in (*table.rows, *table.aggregates)]


def sources_of(table: Table) -> list[str]:
    """Each once, in order."""
    if source_column(table) is None:
        return [table.source]
    return list(dict.fromkeys([table.source, *row_sources(table)]))


def without_part_number(source: str) -> str:
    """Where a document gives several parts of a merged table, the second is from `page.html#2`."""
    return _PART_NUMBER.sub("", source)


def with_source_column(table: Table, name: str) -> Table:
    """The table as `--merge` would give it, if it has no such column yet."""
    if source_column(table) is not None:
        return table
    at = len(table.columns) - table._origin_columns
    return replace(
        table,
        columns=[*table.columns[:at], Column(name, None, "text"), *table.columns[at:]],
        rows=[(*row[:at], table.source, *row[at:]) for row in table.rows],
        aggregates=[(*row[:at], table.source, *row[at:]) for row in table.aggregates],
        _origin_columns=table._origin_columns + 1,
    )
