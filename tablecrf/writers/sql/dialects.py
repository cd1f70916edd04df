"""What differs between the four databases: types, limits, literals, and how a script is kept all-or-nothing.

Scripts hold plain SQL, with no client's own commands, so that any client or driver can run them. Some
clients go on after an error: each dialect's `opening` and `closing` see that nothing is then kept.
"""

import math
import re
from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar

from tablecrf.errors import UsageError
from tablecrf.table import ColumnType
from tablecrf.values.conversion import decimal_text
from tablecrf.writers.base import CATALOG
from tablecrf.writers.cells import (
    CONTROLS,
    DOUBLE_DIGITS,
    ColumnFormatter,
    are_short_decimals,
    decimal_size,
    each,
    encodable,
    fits_double,
)

LONGEST_KEY = 255
"""In characters. Indexes limit the length of a key."""

_CONTROL = re.compile(f"([{CONTROLS}])")
_CLASH = "nothing was loaded: a table name is taken (see --prefix)"
_PIECES_IN_A_GROUP = 30
"""Parsers limit the depth of an expression, so a long chain of `||` is bracketed in groups."""
_POSTGRESQL_DIGITS = 1000
"""The greatest precision that PostgreSQL lets a NUMERIC declare."""
_ROW_BYTES = 7800
"""A row must fit in about 8 KB in PostgreSQL and in InnoDB. The rest is left for the row's header."""
_SQLITE_SAFE_DECIMALS = 4
_ALMOST_HALF = 0.498
"""Of the gap between two floats. See `SQLite.decimal`."""


class Dialect:
    """Standard SQL. Each database overrides what it does otherwise."""

    name: ClassVar[str]
    title: ClassVar[str]
    max_columns: ClassVar[int]
    max_row_bytes: ClassVar[int | None] = None
    text_bytes: ClassVar[int] = 0
    """The most that a text can take of `max_row_bytes`. Longer ones are stored outside the row."""
    holds_nul: ClassVar[bool] = True
    character_function: ClassVar[str] = "chr"
    table_options: ClassVar[str] = ""
    session: ClassVar[tuple[str, ...]] = ()
    """Settings that the literals rely on."""
    before_rows: ClassVar[tuple[str, ...]] = ()
    types: ClassVar[dict[ColumnType, str]] = {
        "text": "TEXT",
        "integer": "BIGINT",
        "boolean": "BOOLEAN",
        "date": "DATE",
        "time": "TIME",
        "timestamp": "TIMESTAMP",
    }

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def column_type(self, type: ColumnType, values: Sequence[Any], *, key: bool = False) -> str | None:
        """The SQL type that holds all of `values` exactly, if there is one."""
        return self.decimal_type(values) if type == "decimal" else self.types[type]

    def decimal_type(self, values: Sequence[Decimal | None]) -> str | None:
        raise NotImplementedError

    def formatter(self, type: ColumnType) -> ColumnFormatter:
        if type == "text":
            return self._strings
        if type == "integer":
            return each(str, "NULL")
        if type == "decimal":
            return self._decimals
        if type == "boolean":
            return each(lambda value: "TRUE" if value else "FALSE", "NULL")
        return each(_remembered_literal if type == "date" else _iso_literal, "NULL")

    def decimal(self, value: Decimal) -> str:
        return decimal_text(value)

    def string(self, text: str) -> str:
        """A literal on one line, with no raw control character."""
        if text.isprintable() and "\\" not in text:
            return _quoted(text)
        return self._escaped(encodable(text))

    def string_list(self, texts: Sequence[str]) -> str:
        return "(" + ",\n  ".join(map(self.string, texts)) + ")"

    def opening(self, names: Sequence[str], catalog: str) -> list[str]:
        """The statements before the tables called `names` are created. `catalog` creates the catalog."""
        return [*self.session, "BEGIN", catalog]

    def closing(self, rows: int) -> list[str]:
        """The statements after `rows` rows were inserted."""
        return ["COMMIT"]

    def _decimals(self, values: Sequence[Decimal | None]) -> Sequence[str]:
        # Most decimals are short, and stand as Python prints them, which one look at all their text shows.
        texts = ["NULL" if value is None else str(value) for value in values]
        if are_short_decimals(texts, _SQLITE_SAFE_DECIMALS):
            return texts
        return each(self.decimal, "NULL")(values)

    def _strings(self, values: Sequence[str | None]) -> list[str]:
        # Most columns need no escapes, which one look at all their text shows.
        joined = "".join(filter(None, values))
        if joined.isprintable() and "'" not in joined and "\\" not in joined:
            return ["NULL" if text is None else f"'{text}'" for text in values]
        return ["NULL" if text is None else self.string(text) for text in values]

    def _escaped(self, text: str) -> str:
        """Text with control characters, as in `'a' || chr(10) || 'b'`."""
        pieces = []
        for piece in filter(None, _CONTROL.split(text)):
            if _CONTROL.match(piece):
                pieces.append(f"{self.character_function}({ord(piece)})")
            else:
                pieces.append(_quoted(piece))
        while len(pieces) > _PIECES_IN_A_GROUP:
            starts = range(0, len(pieces), _PIECES_IN_A_GROUP)
            pieces = ["(" + " || ".join(pieces[at : at + _PIECES_IN_A_GROUP]) + ")" for at in starts]
        return " || ".join(pieces)


class SQLite(Dialect):
    name = "sqlite"
    title = "SQLite"
    max_columns = 2000
    character_function = "char"

    def column_type(self, type: ColumnType, values: Sequence[Any], *, key: bool = False) -> str | None:
        # A key declared INTEGER would become the rowid, and the rows would lose their order.
        return "INTEGER" if type == "integer" and not key else super().column_type(type, values)

    def decimal_type(self, values: Sequence[Decimal | None]) -> str | None:
        if are_short_decimals(map(str, values)):
            return "REAL"
        return "REAL" if all(value is None or fits_double(value) for value in values) else None

    def decimal(self, value: Decimal) -> str:
        # SQLite reads 45.907667 as 45.907667000000004: it rounds twice, which goes wrong for numbers
        # almost halfway between two floats. Those get the digits of the right float.
        text = decimal_text(value)
        if len(text) > DOUBLE_DIGITS or len(text.partition(".")[2]) > _SQLITE_SAFE_DECIMALS:
            nearest = float(text)
            if abs(float(value - Decimal(nearest))) > _ALMOST_HALF * math.ulp(nearest):
                return f"{nearest:.18g}"
        return text

    def opening(self, names: Sequence[str], catalog: str) -> list[str]:
        # The shell goes on after an error, and outside a transaction it would commit each statement.
        # So faults are noted now, and the rollback comes last.
        return [
            "BEGIN",
            catalog,
            "CREATE TEMP TABLE tablecrf_guard (taken, changes, missing,\n"
            f'  CONSTRAINT "{_CLASH}" CHECK (missing IS NULL OR taken = 0),\n'
            '  CONSTRAINT "nothing was loaded: a statement failed" CHECK (missing <= 0))',
            "INSERT INTO tablecrf_guard SELECT count(*), total_changes() + 1, NULL FROM sqlite_master\n"
            f"  WHERE type <> 'trigger' AND name COLLATE NOCASE IN {self.string_list(names)}",
        ]

    def closing(self, rows: int) -> list[str]:
        return [
            f"UPDATE OR ROLLBACK tablecrf_guard SET missing = {rows} - (total_changes() - changes)",
            "DROP TABLE IF EXISTS tablecrf_guard",
            "COMMIT",
        ]


class PostgreSQL(Dialect):
    name = "postgresql"
    title = "PostgreSQL"
    max_columns = 1600
    max_row_bytes = _ROW_BYTES
    text_bytes = 24
    holds_nul = False
    session = ("SET client_encoding = 'UTF8'", "SET client_min_messages = warning")

    def decimal_type(self, values: Sequence[Decimal | None]) -> str | None:
        # Only here is a NUMERIC with no scale exact: each value keeps its digits, also in a later append.
        return "NUMERIC" if sum(decimal_size(values)) <= _POSTGRESQL_DIGITS else None

    def _escaped(self, text: str) -> str:
        # An E string means the same whatever standard_conforming_strings is.
        text = text.replace("\\", "\\\\").replace("\0", "\ufffd").replace("\n", "\\n")
        return "E" + _quoted(_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


class MySQL(Dialect):
    name = "mysql"
    title = "MySQL"
    max_columns = 700  # With long names, more than this overflow MariaDB's 64 KB for a table's definition.
    max_row_bytes = _ROW_BYTES
    text_bytes = 42
    # The default collations take "a", "A" and "á" for one value, in keys and in GROUP BY.
    table_options = " ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin"
    session = (
        "SET NAMES utf8mb4",
        "SET @tablecrf_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
    )
    before_rows = ("START TRANSACTION",)  # No sooner, as each CREATE TABLE commits.
    _ESCAPES = str.maketrans({"\\": "\\\\", "\0": "\\0", "\n": "\\n", "\r": "\\r", "\t": "\\t"})

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def column_type(self, type: ColumnType, values: Sequence[Any], *, key: bool = False) -> str | None:
        if type == "text":
            return f"VARCHAR({LONGEST_KEY})" if key else "LONGTEXT"
        if type in ("time", "timestamp"):
            fraction = "(6)" if any(value is not None and value.microsecond for value in values) else ""
            return ("TIME" if type == "time" else "DATETIME") + fraction
        return super().column_type(type, values)

    def decimal_type(self, values: Sequence[Decimal | None]) -> str | None:
        return _fixed_point(values, precisions=(18, 38, 65), max_scale=30)

    def opening(self, names: Sequence[str], catalog: str) -> list[str]:
        # CREATE TABLE cannot be rolled back, so a clash must fail before the first one. For a client
        # that goes on after the error, the session is then made read-only.
        return [
            *self.session,
            "SET @tablecrf_taken = (SELECT MIN(table_name) FROM information_schema.tables\n"
            f"  WHERE table_schema = DATABASE() AND CAST(table_name AS BINARY) IN {self.string_list(names)})",
            *self._on_clash("CONCAT('CREATE TABLE `', REPLACE(@tablecrf_taken, '`', '``'), '` (taken INT)')"),
            *self._on_clash("'SET SESSION TRANSACTION READ ONLY'"),
            catalog,
        ]

    def closing(self, rows: int) -> list[str]:
        return ["COMMIT", "SET SESSION TRANSACTION READ WRITE", "SET sql_mode = @tablecrf_mode"]

    def _on_clash(self, statement: str) -> list[str]:
        return [
            f"SET @tablecrf_guard = IF(@tablecrf_taken IS NULL, 'DO 0',\n  {statement})",
            "PREPARE tablecrf_guard FROM @tablecrf_guard",
            "EXECUTE tablecrf_guard",
        ]

    def _escaped(self, text: str) -> str:
        escaped = text.translate(self._ESCAPES)
        return f"_utf8mb4 X'{text.encode().hex()}'" if _CONTROL.search(escaped) else _quoted(escaped)


class DuckDB(Dialect):
    name = "duckdb"
    title = "DuckDB"
    max_columns = 100_000

    def decimal_type(self, values: Sequence[Decimal | None]) -> str | None:
        return _fixed_point(values, precisions=(18, 38), max_scale=37)

    def opening(self, names: Sequence[str], catalog: str) -> list[str]:
        # A failed CREATE TABLE may leave the transaction alive, but error() aborts it.
        return [
            *super().opening(names, catalog),
            f"INSERT INTO {CATALOG} (value) SELECT error('{_CLASH}: ' || table_name)\n"
            "  FROM information_schema.tables WHERE table_catalog = current_database()\n"
            f"  AND table_schema = current_schema() AND lower(table_name) IN {self.string_list(names)}",
        ]


DIALECTS = {dialect.name: dialect for dialect in (SQLite(), PostgreSQL(), MySQL(), DuckDB())}
_OTHER_NAMES = {"postgres": "postgresql", "mariadb": "mysql"}


def get_dialect(name: str) -> Dialect:
    if dialect := DIALECTS.get(_OTHER_NAMES.get(name, name)):
        return dialect
    raise UsageError(f"unknown dialect {name!r}: choose from {', '.join(DIALECTS)}")


def _iso_literal(value: date | time) -> str:
    return f"'{value.isoformat()}'"


# Dates come again and again. Times may not be remembered, as equal ones can differ in their zones.
_remembered_literal = lru_cache(maxsize=1 << 14)(_iso_literal)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _fixed_point(values: Sequence[Decimal | None], precisions: Sequence[int], max_scale: int) -> str | None:
    """A DECIMAL with the scale that `values` need and, for later appends, room before the point."""
    whole, scale = decimal_size(values)
    fitting = [precision for precision in precisions if max(whole, 1) + scale <= precision]
    return f"DECIMAL({fitting[0]}, {scale})" if fitting and scale <= max_scale else None
