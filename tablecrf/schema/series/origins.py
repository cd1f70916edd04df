"""Which source each row of a table is from. A merged table says so in its column `source`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from math import prod
from typing import TypeVar

from tablecrf.grid import Value
from tablecrf.messages import amended
from tablecrf.table import Column, Table

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")
_PART_NUMBER = re.compile(r"#\d+$")


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> defaultdict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def source_column(table: Table) -> int | None:
    """The position of the column `source`. Those that other flags add after it have a header or steps."""
    at = len(table.columns) - table._origin_columns
    if not table._origin_columns or table.columns[at].header is not None or table.columns[at].steps:
        return None
    return at


def parts_of(table: Table) -> dict[str, list[Table]]:
    """For each source, in order, the tables of it that were merged. A plain table is its own only part."""
    return dict(grouped(table._parts or [table], lambda part: part.source))


def source_marks(parts: list[Table]) -> list[str]:
    """What the column `source` says of the records of each of these tables, once they are merged."""
    if len({part.source for part in parts}) == len(parts):
        return [part.source for part in parts]
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
    return [f"{part.source}#{next(numbers[part.source])}" for part in parts]


def row_sources(table: Table) -> list[str]:
    """Of each record, then of each aggregate."""
    at = source_column(table)
    if at is None:
        return [table.source] * (len(table.rows) + len(table.aggregates))
    values = [str(row[at]) for row in (*table.rows, *table.aggregates)]
    are_numbered = len(parts_of(table)) < len(table._parts)
    return list(map(without_part_number, values)) if are_numbered else values


def without_part_number(source: str) -> str:
    """Where a document gives several parts of a merged table, the second is from `page.html#2`."""
    return _PART_NUMBER.sub("", source)


def by_source(table: Table) -> dict[str, Table]:
    """A merged table, taken apart into what each source would have given under its name and in its types."""
    if len(table._parts) < 2:
        return {table.source: table}
    shares = {source: _share(table, parts) for source, parts in parts_of(table).items()}
    sources = row_sources(table)
    for kind, owners in (("rows", sources[: len(table.rows)]), ("aggregates", sources[len(table.rows) :])):
        places = []
        for row, source in zip(getattr(table, kind), owners):
            rows = getattr(shares[source], kind)
            places.append(len(rows))
            rows.append(row)
        for mark in table.marks:
            if mark.part == kind and mark.row is not None:
                shares[owners[mark.row]].marks.append(mark._replace(row=places[mark.row]))
    for warning in table.warnings:
        source, _, text = warning.partition(": ")
        if source in shares:
            shares[source].warnings.append(amended(warning, text=text))
        else:
            shares[table.source].warnings.append(warning)
    return shares


def _share(table: Table, parts: list[Table]) -> Table:
    """What the parts of one source say of themselves, with no rows yet."""
    first = parts[0]
    own = {column.name: column for column in first.columns}
    titles = [part.title for part in parts if part.title and part.title != first.title]
    return replace(
        first,
        name=table.name,
        columns=[_as_in_part(column, own.get(column.name, column)) for column in table.columns],
        primary_key=table.primary_key,
        rows=[],
        aggregates=[],
        marks=[mark for part in parts for mark in part.marks if mark.column in own],
        notes=list(dict.fromkeys([*titles, *(note for part in parts for note in part.notes)])),
        warnings=[],
        confidence=prod(part.confidence for part in parts),
        _document_warnings=[warning for part in parts for warning in part._document_warnings],
    )


def _as_in_part(column: Column, own: Column) -> Column:
    header = column.header and (own.header or column.header)
    return replace(column, header=header, levels=own.levels, unit=own.unit, scale=own.scale)


def relabelled(table: Table, labels: Mapping[str, str]) -> Table:
    """The table with another label for each of its sources."""
    if all(old == new for old, new in labels.items()):
        return table
    at = source_column(table)
    rows: list[tuple[Value, ...]] = [*table.rows, *table.aggregates]
    if at is not None:
        rows = [
            (*row[:at], labels[source] + str(row[at]).removeprefix(source), *row[at + 1 :])
            for row, source in zip(rows, row_sources(table))
        ]
    warnings = []
    for warning in table.warnings:
        source, _, text = warning.partition(": ")
        warnings.append(amended(warning, text=f"{labels[source]}: {text}") if source in labels else warning)
    return replace(
        table,
        source=labels[table.source],
        rows=rows[: len(table.rows)],
        aggregates=rows[len(table.rows) :],
        warnings=warnings,
        _parts=[replace(part, source=labels[part.source]) for part in table._parts],
    )
