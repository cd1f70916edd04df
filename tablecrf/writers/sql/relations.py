"""A Table as one database can hold it: the SQL tables, with their types, and the catalog's rows."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any
from zlib import crc32

from tablecrf.messages import Caution, Harm
from tablecrf.table import LONGEST_NAME, Column, ColumnType, Table
from tablecrf.writers.base import CATALOG, totals_table
from tablecrf.writers.cells import ColumnFormatter, Record, decimal_size, formatted_batches, has_zone, plain
from tablecrf.writers.sql import catalog
from tablecrf.writers.sql.dialects import LONGEST_KEY, Dialect

_ROWS_IN_AN_INSERT = 500
_CHARACTERS_IN_AN_INSERT = 200_000  # Even at four bytes each, under any server's default packet size.
_BYTES_A_CHARACTER = 4
# Generous estimates of what a value takes in a stored row, in bytes, with its length and padding.
_TEXT_OVERHEAD = 4
_DECIMAL_OVERHEAD = 16
_FIXED_SIZE = 12


@dataclass(frozen=True)
class Field:
    """A column of a SQL table."""

    name: str
    type: ColumnType
    declared: str
    """Its type in SQL."""
    as_text: bool = False
    """The values are of `type`, but the column is text."""


_RECORD_NUMBER = Field("tablecrf_record", "integer", "BIGINT")


@dataclass(frozen=True)
class Relation:
    """One SQL table with its rows."""

    name: str
    fields: list[Field]
    rows: Sequence[Record]
    key: Sequence[str] = ()

    def create(self, dialect: Dialect, *, if_missing: bool = False) -> str:
        lines = [f"{dialect.quote(field.name)} {field.declared}" for field in self.fields]
        if self.key:
            lines.append(f"PRIMARY KEY ({', '.join(map(dialect.quote, self.key))})")
        verb = "CREATE TABLE IF NOT EXISTS" if if_missing else "CREATE TABLE"
        body = ",\n  ".join(lines)
        return f"{verb} {dialect.quote(self.name)} (\n  {body}\n){dialect.table_options}"

    def inserts(self, dialect: Dialect) -> Iterator[str]:
        head = f"{self._insert_into(dialect)} VALUES\n  ("
        for batch in formatted_batches(self.rows, [_formatter(field, dialect) for field in self.fields]):
            lines = list(map(", ".join, batch))
            longest = max(map(len, lines))
            step = min(_ROWS_IN_AN_INSERT, _CHARACTERS_IN_AN_INSERT // longest) or 1
            for start in range(0, len(lines), step):
                yield head + "),\n  (".join(lines[start : start + step]) + ")"

    def json_inserts(self, duckdb: Dialect) -> Iterator[str]:
        """The rows as texts in JSON, which DuckDB casts twenty times as fast as it parses VALUES."""
        texts = ", ".join(f"texts[{at}]" for at in range(1, len(self.fields) + 1))
        for batch in formatted_batches(self.rows, [plain(field.type, null=None) for field in self.fields]):
            rows = duckdb.string(json.dumps(list(batch), ensure_ascii=False))
            parsed = f"""SELECT unnest(from_json({rows}, '[["VARCHAR"]]')) AS texts"""
            yield f"{self._insert_into(duckdb)} SELECT {texts} FROM ({parsed})"

    def _insert_into(self, dialect: Dialect) -> str:
        columns = ", ".join(dialect.quote(field.name) for field in self.fields)
        return f"INSERT INTO {dialect.quote(self.name)} ({columns})"


@dataclass(frozen=True)
class Stored:
    """What one Table becomes: its records and totals, in parts if it is too wide, and its catalog rows."""

    relations: list[Relation]
    catalog: Relation
    warnings: list[str]


def store(table: Table, dialect: Dialect) -> Stored:
    warnings: list[str] = []
    key = _usable_key(table, warnings)
    totals = totals_table(table)
    fields, total_fields, sizes = [], [], []
    for at, (column, of_totals) in enumerate(zip(table.columns, totals.columns)):
        is_key = column.name in key
        values, total_values = list(map(itemgetter(at), table.rows)), list(map(itemgetter(at), totals.rows))
        is_shared = of_totals.type == column.type
        field = _field(column, values + total_values if is_shared else values, is_key, dialect, warnings)
        fields.append(field)
        total_fields.append(field if is_shared else _field(of_totals, total_values, False, dialect, warnings))
        size = _bytes_in_row(field, values, is_key, dialect)
        sizes.append(max(size, _bytes_in_row(total_fields[-1], total_values, False, dialect)))
    whole = [Relation(table.name, fields, table.rows, key)]
    if totals.rows:
        whole.append(Relation(totals.name, total_fields, totals.rows))
    slices = _column_slices(sizes, dialect)
    relations = [part for relation in whole for part in _split(relation, slices)]
    if len(slices) > 1:
        names = ", ".join(relation.name for relation in relations[: len(slices)])
        text = (
            f"{len(fields):,} columns are too many for {dialect.title}: "
            f"they are in {names}, which join on {_RECORD_NUMBER.name}"
        )
        warnings.append(Caution(Harm.FORM, "too many columns", text))
    entries = catalog.catalog_rows(table, [relation.name for relation in relations], warnings)
    return Stored(relations, catalog_relation(dialect, entries), warnings)


def catalog_relation(dialect: Dialect, rows: Sequence[Record] = ()) -> Relation:
    columns = catalog.COLUMNS.items()
    fields = [Field(name, type, str(dialect.column_type(type, ()))) for name, type in columns]
    return Relation(CATALOG, fields, rows)


def forget(names: Sequence[str], dialect: Dialect) -> str:
    """The statement that takes earlier tables of these names out of the catalog."""
    return f"DELETE FROM {CATALOG} WHERE table_name IN {dialect.string_list(names)}"


def _usable_key(table: Table, warnings: list[str]) -> list[str]:
    for at, column in enumerate(table.columns):
        if column.name in table.primary_key and column.type == "text":
            texts = [str(row[at]) for row in table.rows]
            # MySQL ignores trailing spaces in a key, and PostgreSQL cannot store NUL.
            if any(len(text) > LONGEST_KEY or text.endswith(" ") or "\0" in text for text in texts):
                text = f"column {column.name} has values that an index cannot hold: no primary key"
                warnings.append(Caution(Harm.FORM, "no primary key", text))
                return []
    return table.primary_key


def _field(column: Column, values: list[Any], key: bool, dialect: Dialect, warnings: list[str]) -> Field:
    name, type = column.name, column.type
    if type == "text" and not dialect.holds_nul and any("\0" in text for text in values if text):
        text = f"column {name}: {dialect.title} cannot store NUL, which is written as U+FFFD"
        warnings.append(Caution(Harm.WRONG, "NUL replaced", text, columns=[name]))
    if type in ("time", "timestamp") and has_zone(values):
        reason = ", to keep its offsets from UTC"
    elif declared := dialect.column_type(type, values, key=key):
        return Field(name, type, declared)
    else:
        reason = f": {dialect.title} cannot hold all its digits"
    warnings.append(
        Caution(Harm.FORM, "stored as text", f"column {name} is stored as text{reason}", columns=[name])
    )
    return Field(name, type, str(dialect.column_type("text", values, key=key)), as_text=True)


def _formatter(field: Field, dialect: Dialect) -> ColumnFormatter:
    if not field.as_text:
        return dialect.formatter(field.type)
    strings, texts = dialect.formatter("text"), plain(field.type, null=None)
    return lambda values: strings(texts(values))


def _bytes_in_row(field: Field, values: list[Any], key: bool, dialect: Dialect) -> int:
    """The most that a column can take of the room in a row, padding included."""
    if dialect.max_row_bytes is None:
        return 0
    if field.type == "text" or field.as_text:
        return _BYTES_A_CHARACTER * LONGEST_KEY if key else dialect.text_bytes + _TEXT_OVERHEAD
    if field.type == "decimal":
        digits = sum(decimal_size(values))
        return _DECIMAL_OVERHEAD + digits // 2  # A byte holds two digits.
    return _FIXED_SIZE


def _column_slices(sizes: Sequence[int], dialect: Dialect) -> list[slice]:
    """Runs of columns that each fit in one SQL table, with room for the record's number."""
    slices, start, used = [], 0, 0
    for at, size in enumerate(sizes):
        used += size
        too_many = at - start + 1 >= dialect.max_columns
        too_large = dialect.max_row_bytes is not None and used > dialect.max_row_bytes
        if too_many or too_large:
            slices.append(slice(start, at))
            start, used = at, size
    return [*slices, slice(start, None)]


def _split(relation: Relation, slices: Sequence[slice]) -> Iterator[Relation]:
    if len(slices) == 1:
        yield relation
        return
    for number, columns in enumerate(slices, 1):
        yield replace(
            relation,
            name=relation.name if number == 1 else _part_name(relation.name, number),
            fields=[_RECORD_NUMBER, *relation.fields[columns]],
            rows=[(at, *row[columns]) for at, row in enumerate(relation.rows, 1)],
            key=[_RECORD_NUMBER.name],
        )


def _part_name(name: str, number: int) -> str:
    """No extracted table has two underscores in a row in its name, so this one is free."""
    suffix = f"__part{number}"
    if len(name.encode()) + len(suffix) > LONGEST_NAME:
        suffix = f"_{crc32(name.encode()):08x}{suffix}"
    return name.encode()[: LONGEST_NAME - len(suffix)].decode(errors="ignore") + suffix
