"""`--db`: the statements of a script, sent straight to a database. A failed load changes nothing."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cached_property

from tablecrf.errors import OutputError
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import CATALOG, Writer, about
from tablecrf.writers.sql.appending import CannotAppendError, fit
from tablecrf.writers.sql.catalog import FORMAT_VERSION
from tablecrf.writers.sql.connection import Connection, Database
from tablecrf.writers.sql.relations import Relation, catalog_relation, forget, store

_INFORMATION_TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema ="
_TABLES = {
    "sqlite": "SELECT lower(name) FROM sqlite_master WHERE type <> 'trigger'",
    "postgresql": f"{_INFORMATION_TABLES} current_schema()",
    "mysql": f"{_INFORMATION_TABLES} DATABASE()",
    "duckdb": "SELECT lower(table_name) FROM information_schema.tables "
    "WHERE table_catalog = current_database() AND table_schema = current_schema()",
}
_COLUMNS = {
    "sqlite": "SELECT lower(name), type FROM pragma_table_info({})",
    "postgresql": "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute "
    "WHERE attrelid = quote_ident({})::regclass AND attnum > 0 AND NOT attisdropped",
    "mysql": "SELECT lower(column_name), column_type FROM information_schema.columns "
    "WHERE table_schema = DATABASE() AND table_name = {}",
    "duckdb": "SELECT lower(column_name), data_type FROM information_schema.columns WHERE "
    "table_catalog = current_database() AND table_schema = current_schema() AND lower(table_name) = {}",
}


@contextmanager
def open_database(database: Database, if_exists: str, warn: Callable[[str], None]) -> Iterator[Writer]:
    new_file = database.file if database.file and not os.path.lexists(database.file) else None
    changes = (_StagedChanges if database.dialect.name == "mysql" else _Changes)(database)
    try:
        with database.connect() as connection:
            yield _Loader(database, connection, changes, if_exists, warn)
            changes.commit(connection)
        new_file = None
    finally:
        changes.clean_up(warn)
        if new_file:
            with suppress(OSError):
                new_file.unlink()


class _Changes:
    """Creates and drops tables inside the transaction."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.dialect = database.dialect

    def create_catalog(self, connection: Connection) -> None:
        connection.run(catalog_relation(self.dialect).create(self.dialect))

    def create(self, connection: Connection, relation: Relation) -> None:
        connection.run(relation.create(self.dialect))
        for statement in relation.inserts(self.dialect):
            connection.run(statement)

    def drop(self, connection: Connection, name: str) -> None:
        connection.run(f"DROP TABLE {self.dialect.quote(name)}")

    def commit(self, connection: Connection) -> None:
        connection.commit()

    def clean_up(self, warn: Callable[[str], None]) -> None:
        """Runs last, after a commit or a rollback."""


class _StagedChanges(_Changes):
    """In MySQL, CREATE and DROP commit the transaction. So a second connection fills working tables, and
    one atomic RENAME swaps them in just before the catalog and the appended rows are committed."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._prefix = f"tablecrf_{os.urandom(4).hex()}_"
        self._resources = ExitStack()
        self._renames: list[tuple[str, str]] = []
        self._new_catalog = False
        self._swapping = False

    @cached_property
    def _second(self) -> Connection:
        return self._resources.enter_context(self.database.connect())

    def create_catalog(self, connection: Connection) -> None:
        super().create_catalog(connection)  # The transaction has changed nothing yet.
        self._new_catalog = True

    def create(self, connection: Connection, relation: Relation) -> None:
        working = f"{self._prefix}new_{len(self._renames)}"
        self._renames.append((working, relation.name))
        super().create(self._second, replace(relation, name=working))
        self._second.commit()

    def drop(self, connection: Connection, name: str) -> None:
        # RENAME would accept what DROP TABLE refuses.
        literal = self.dialect.string(name)
        if connection.query(
            f"{_TABLES['mysql']} AND table_name = {literal} AND table_type = 'VIEW' UNION ALL "
            "SELECT table_name FROM information_schema.referential_constraints "
            f"WHERE constraint_schema = DATABASE() AND referenced_table_name = {literal}"
        ):
            raise self.database.failure(f"{name} is a view, or another table refers to it")
        self._renames.append((name, f"{self._prefix}old_{len(self._renames)}"))

    def commit(self, connection: Connection) -> None:
        self._swapping = True
        self._rename(self._renames)
        try:
            connection.commit()
        except BaseException:
            self._rename([(new, old) for old, new in reversed(self._renames)])
            raise
        self._swapping = self._new_catalog = False

    def clean_up(self, warn: Callable[[str], None]) -> None:
        # If the swap broke off, the old rows may be under a working name: those tables stay.
        start = f"{self._prefix}new_" if self._swapping else self._prefix
        working = [name for pair in self._renames for name in pair if name.startswith(start)]
        try:
            self._resources.close()
            if working or self._new_catalog:
                self._drop_leftovers(working)
        except OutputError:
            warn(f"{self.database.name}: the working tables {self._prefix}* could not be dropped")

    def _drop_leftovers(self, working: Sequence[str]) -> None:
        with self.database.connect() as fresh:  # An interrupt may have broken the others.
            if working:
                fresh.run(f"DROP TABLE IF EXISTS {', '.join(working)}")
            if self._new_catalog and not fresh.query(f"SELECT 1 FROM {CATALOG} LIMIT 1"):
                fresh.run(f"DROP TABLE {CATALOG}")

    def _rename(self, pairs: Sequence[tuple[str, str]]) -> None:
        if pairs:
            renames = (" TO ".join(map(self.dialect.quote, pair)) for pair in pairs)
            self._second.run(f"RENAME TABLE {', '.join(renames)}")


class _Loader:
    def __init__(
        self,
        database: Database,
        connection: Connection,
        changes: _Changes,
        if_exists: str,
        warn: Callable[[str], None],
    ) -> None:
        self._database = database
        self._dialect = database.dialect
        self._connection = connection
        self._changes = changes
        self._if_exists = if_exists
        self._warn = warn
        self._existing = {name for (name,) in connection.query(_TABLES[self._dialect.name])}
        self._catalogued = self._read_catalog()

    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            self._load(table)

    def _read_catalog(self) -> dict[str, list[str]]:
        """The SQL tables that hold each table of earlier runs."""
        if CATALOG not in self._existing:
            self._changes.create_catalog(self._connection)
        stored_in: dict[str, list[str]] = {}
        for version, table, value in self._connection.query(
            f"SELECT format_version, table_name, value FROM {CATALOG} "
            f"WHERE entry = 'stored_in' OR format_version > {FORMAT_VERSION}"
        ):
            if version > FORMAT_VERSION:
                raise self._database.failure(f"its {CATALOG} has format {version}: upgrade tablecrf")
            stored_in.setdefault(table, []).append(value)
        return stored_in

    def _load(self, table: Table) -> None:
        stored = store(table, self._dialect)
        names = [relation.name for relation in stored.relations]
        taken = [name for name in names if name in self._existing]
        if taken and self._if_exists == "fail":
            raise self._database.failure(
                f"table {taken[0]} exists: use --prefix, or --if-exists replace or append"
            )
        if self._if_exists == "replace":
            for name in sorted(self._existing.intersection([*names, *self._catalogued.get(table.name, ())])):
                self._changes.drop(self._connection, name)
                self._existing.remove(name)
        if table.name in self._catalogued and table.name not in self._existing:
            self._connection.run(forget([table.name], self._dialect))
        for relation in stored.relations:
            if relation.name in self._existing:
                self._append(table, relation)
            else:
                self._changes.create(self._connection, relation)
        self._insert(stored.catalog)
        for warning in stored.warnings:
            self._warn(about(table, warning))

    def _append(self, table: Table, relation: Relation) -> None:
        name = self._dialect.string(relation.name)
        declared = dict(self._connection.query(_COLUMNS[self._dialect.name].format(name)))
        try:
            fitted = fit(relation, declared, self._dialect)
        except CannotAppendError as error:
            raise self._database.failure(f"cannot append to {relation.name}: {error}") from error
        if absent := sorted(declared.keys() - {field.name for field in relation.fields}):
            self._warn(about(table, f"the rows added to {relation.name} have no {', '.join(absent)}"))
        units = {column.name: column.unit for column in table.columns}
        for column, unit in self._connection.query(
            f"SELECT DISTINCT column_name, value FROM {CATALOG} WHERE entry = 'unit' AND table_name = {name}"
        ):
            if units.get(column) not in (None, unit):
                self._warn(about(table, f"column {column} is in {units[column]}, and earlier rows in {unit}"))
        self._insert(fitted)

    def _insert(self, relation: Relation) -> None:
        for statement in relation.inserts(self._dialect):
            self._connection.run(statement)
