"""`tablecrf_catalog`: all that is known of a table beside its values, one fact a row.

A new kind of fact is one more line in `_entries`, and older catalogs just lack it. A new column is one more
in `COLUMNS` and in `_Entry`: a load adds it to an older catalog, but a script cannot.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

from tablecrf.document import veiled
from tablecrf.messages import as_caution
from tablecrf.schema.series.origins import by_source, parts_of, row_sources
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


@dataclass(frozen=True)
class Receipt:
    """The entry `receipt`: what a later update needs to know of one source's rows in one table.

    Scripts write none, since they do not know where they will be run, and neither did older releases.
    """

    place: str
    """Veiled, as `database` is: those who read the database need not learn the folders of its maker."""
    digest: str
    database: str
    """The absolute path that the database's file had. Empty for a server."""
    picks: dict[str, Any]
    """The options that decided which tables the source gave, and under which names."""
    action: str
    """What `--if-exists` was."""
    own_table: bool
    """False if the user created the table, whose types are then never changed."""
    grids: list[str]
    records: int
    proven: list[list[str]]
    assumed: list[list[str]]

    @classmethod
    def parse(cls, text: str) -> "Receipt":
        stored = json.loads(text)
        return cls(*(stored[field.name] for field in fields(cls)))


def catalog_rows(table: Table, stored_in: Sequence[str], warnings: Sequence[str]) -> list[Record]:
    """`stored_in` names the SQL tables that hold `table`, and `warnings` are those of storing it."""
    entries = [(table.source, entry) for entry in _entries(table, stored_in, warnings)]
    for source, parts in parts_of(table).items():
        entries += [(source, _Entry("lesson", part._lesson)) for part in parts if part._lesson]
    for source, share in by_source(table).items() if table.marks else ():
        entries += [(source, entry) for entry in _marks(share)]
    known = ((source, entry) for source, entry in entries if entry.value is not None)
    return [(FORMAT_VERSION, table.name, source, at, *entry) for at, (source, entry) in enumerate(known, 1)]


def receipt_rows(
    table: Table, database: str, picks: dict[str, Any], action: str, *, own_table: bool
) -> Iterator[Record]:
    records = Counter(row_sources(table)[: len(table.rows)])
    for source, parts in parts_of(table).items():
        place, digest = parts[0]._identity or ("", "")
        receipt = Receipt(
            veiled(place),
            digest,
            veiled(database),
            picks,
            action,
            own_table,
            grids=list(dict.fromkeys(str(part.table) for part in parts)),
            records=records[source],
            proven=sorted([*pair] for part in parts for pair in part._conventions.proven),
            assumed=sorted([*pair] for part in parts for pair in part._conventions.assumed),
        )
        yield FORMAT_VERSION, table.name, source, 0, *_Entry("receipt", json.dumps(asdict(receipt)))


def _entries(table: Table, stored_in: Sequence[str], warnings: Sequence[str]) -> list[_Entry]:
    sources = parts_of(table)
    return [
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
        *_judgement(table, warnings),
    ]


def _judgement(table: Table, warnings: Sequence[str]) -> Iterator[_Entry]:
    findings = [*table.findings, *(as_caution(warning).finding() for warning in warnings)]
    yield _Entry("verdict", "check" if any(finding.needs_check for finding in findings) else "sure")
    yield _Entry("confidence", str(round(table.confidence, 4)))
    for code, harm, text, rows, columns in findings:
        yield _Entry("warning", text)
        yield _Entry("finding", code, ",".join(columns) or None, harm, cell=",".join(map(str, rows)) or None)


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
