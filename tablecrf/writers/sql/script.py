"""SQL scripts: a guard against clashes of names, then every CREATE TABLE, then the rows in one transaction.

The guard needs all the names first, so statements wait in temporary files. Memory stays flat, and a run
that is interrupted prints no part of a script.
"""

from collections.abc import Iterable
from datetime import date
from io import BytesIO
from typing import IO, BinaryIO

from tablecrf.messages import Caution, Harm
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import Encoder, Settings, Spool, about
from tablecrf.writers.cells import one_line
from tablecrf.writers.sql.dialects import get_dialect
from tablecrf.writers.sql.relations import catalog_relation, forget, store

_MOST_POSTGRESQL_TABLES = 1500


class ScriptEncoder(Encoder):
    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        super().__init__(file, settings)
        self._dialect = get_dialect(settings.dialect)
        self._definitions = Spool()
        self._inserts = Spool()
        self._names: list[str] = []
        self._first_source = ""
        self._sources = 0
        self._rows = 0

    def write(self, extraction: Extraction) -> None:
        self._first_source = self._first_source or extraction.source
        self._sources += 1
        for table in extraction.tables:
            self._add(table)

    def finish(self) -> None:
        dialect, file = self._dialect, self.file
        others = f" and {self._sources - 1:,} more" if self._sources > 1 else ""
        _comment(file, f"Source: {self._first_source or 'none'}{others}")
        _comment(file, f"Written by tablecrf for {dialect.title} on {date.today().isoformat()}")
        if not self._names:
            _comment(file, "No table was extracted.")
            return
        if dialect.name == "postgresql" and len(self._names) > _MOST_POSTGRESQL_TABLES:
            text = (
                f"PostgreSQL may refuse {len(self._names):,} new tables in one transaction: "
                "raise max_locks_per_transaction, or write a script a table with -o FOLDER/"
            )
            self.settings.warn(Caution(Harm.FORM, "too many tables", text))
        _emit(file, dialect.opening(self._names, catalog_relation(dialect).create(dialect, if_missing=True)))
        self._definitions.copy_to(file)
        file.write(b"\n")
        _emit(file, [*dialect.before_rows, forget(self._names, dialect)])
        self._inserts.copy_to(file)
        file.write(b"\n")
        _emit(file, dialect.closing(self._rows))

    def close(self) -> None:
        self._definitions.close()
        self._inserts.close()

    def _add(self, table: Table) -> None:
        stored = store(table, self._dialect)
        self._definitions.write(b"\n")
        if table.title:
            _comment(self._definitions, f"Title: {table.title}")
        _comment(self._definitions, f"Source: {table.source}, table {table.table}")
        for warning in [*table.warnings, *stored.warnings]:
            _comment(self._definitions, f"Warning: {warning}")
        for warning in stored.warnings:
            self.settings.warn(about(table, warning))
        for relation in stored.relations:
            self._names.append(relation.name)
            _emit(self._definitions, [relation.create(self._dialect)])
        self._inserts.write(b"\n")
        for relation in [*stored.relations, stored.catalog]:
            self._rows += len(relation.rows)
            _emit(self._inserts, relation.inserts(self._dialect))


def script(tables: Iterable[Table], dialect: str = "sqlite") -> str:
    """The script for `tables`. Warnings about storing them are in its comments and its catalog."""
    file = BytesIO()
    encoder = ScriptEncoder(file, Settings(dialect, csv_escape=False, warn=lambda _: None))
    try:
        for table in tables:
            encoder.write(Extraction(table.source, [table]))
        encoder.finish()
    finally:
        encoder.close()
    return file.getvalue().decode()


def _emit(file: IO[bytes], statements: Iterable[str]) -> None:
    for statement in statements:
        file.write(f"{statement};\n".encode())


def _comment(file: IO[bytes], text: str) -> None:
    file.write(f"-- {one_line(text)}\n".encode())
