"""`--db`: the statements of a script, sent straight to a database. A failed load changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tablecrf.messages import Caution, Harm
from tablecrf.schema.types.retyping import retyped
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import CATALOG, Settings, Writer, about
from tablecrf.writers.sql.appending import CannotAppendError, fit, types_to_read
from tablecrf.writers.sql.catalog import FORMAT_VERSION
from tablecrf.writers.sql.changes import Changes, StagedChanges
from tablecrf.writers.sql.connection import Connection, Database
from tablecrf.writers.sql.relations import Relation, Stored, forget, store


@contextmanager
def open_database(database: Database, if_exists: str, settings: Settings) -> Iterator[Writer]:
    changes = StagedChanges(database) if database.dialect.name == "mysql" else Changes(database)
    try:
        with database.connect() as connection:
            loader = _Loader(database, connection, changes, if_exists, settings.warn)
            yield loader
            for name, earlier_sources in loader.replaced.items():
                settings.guard.check_table(name, earlier_sources)
            changes.commit(connection)
    finally:
        changes.clean_up(settings.warn)


class _Loader:
    """Creates, replaces or appends to each table, as `if_exists` says."""

    def __init__(
        self,
        database: Database,
        connection: Connection,
        changes: Changes,
        if_exists: str,
        warn: Callable[[str], None],
    ) -> None:
        self._database = database
        self._dialect = database.dialect
        self._connection = connection
        self._changes = changes
        self._if_exists = if_exists
        self._warn = warn
        self._existing = connection.table_names()
        self._sources: dict[str, set[str]] = {}
        self._catalogued = self._read_catalog()
        self.replaced: dict[str, set[str]] = {}
        """For each table that was dropped, the sources that it came from."""

    def write(self, extraction: Extraction) -> None:
        # In place, so that the run reports the warnings of the tables as they were loaded.
        extraction.tables[:] = map(self._in_stored_types, extraction.tables)
        for table in extraction.tables:
            self._load(table)

    def _in_stored_types(self, table: Table) -> Table:
        """Where rows are added to a table that exists, its columns decide how the cells are read."""
        if self._if_exists in ("fail", "replace") or table.name not in self._existing:
            return table
        declared: dict[str, str] = {}
        for name in self._existing.intersection([table.name, *self._catalogued.get(table.name, [])]):
            declared |= self._connection.column_types(name)
        return retyped(table, types_to_read(table, declared))

    def _read_catalog(self) -> dict[str, list[str]]:
        """The SQL tables that hold each table of earlier runs. Their sources are noted too."""
        if CATALOG not in self._existing:
            self._changes.create_catalog(self._connection)
        stored_in: dict[str, list[str]] = {}
        for version, table, source, value in self._connection.query(
            f"SELECT format_version, table_name, source, value FROM {CATALOG} "
            f"WHERE entry = 'stored_in' OR format_version > {FORMAT_VERSION}"
        ):
            if version > FORMAT_VERSION:
                raise self._database.failure(f"its {CATALOG} has format {version}: upgrade tablecrf")
            stored_in.setdefault(table, []).append(value)
            self._sources.setdefault(table, set()).add(source)
        return stored_in

    def _load(self, table: Table) -> None:
        stored = store(table, self._dialect)
        self._refuse_long_rows(table, stored)
        names = [relation.name for relation in stored.relations]
        taken = [name for name in names if name in self._existing]
        if taken and self._if_exists == "fail":
            raise self._database.failure(
                f"table {taken[0]} exists: use --prefix, or --if-exists replace or append"
            )
        if self._if_exists == "replace":
            if table.name in self._existing:
                self.replaced[table.name] = self._sources.get(table.name, set())
            earlier_parts = self._catalogued.get(table.name, [])
            for name in sorted(self._existing.intersection(names + earlier_parts)):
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

    def _refuse_long_rows(self, table: Table, stored: Stored) -> None:
        """MySQL answers a statement that is too long by hanging up, which would not tell the cause."""
        limit = self._connection.statement_bytes
        if limit is not None and (problem := stored.row_longer_than(limit, self._dialect)):
            raise self._database.failure(about(table, problem))

    def _append(self, table: Table, relation: Relation) -> None:
        name = self._dialect.string(relation.name)
        declared = self._connection.column_types(relation.name)
        try:
            fitted = fit(relation, declared, self._dialect)
        except CannotAppendError as error:
            raise self._database.failure(f"cannot append to {relation.name}: {error}") from error
        if absent := sorted(declared.keys() - {field.name for field in relation.fields}):
            self._warn(
                about(
                    table,
                    Caution(
                        Harm.WRONG,
                        "appended without a column",
                        f"the rows added to {relation.name} have no {', '.join(absent)}",
                    ),
                )
            )
        units = {column.name: column.unit for column in table.columns}
        for column, unit in self._connection.query(
            f"SELECT DISTINCT column_name, value FROM {CATALOG} WHERE entry = 'unit' AND table_name = {name}"
        ):
            if units.get(column) not in (None, unit):
                self._warn(
                    about(
                        table,
                        Caution(
                            Harm.WRONG,
                            "appended in another unit",
                            f"column {column} is in {units[column]}, and earlier rows in {unit}",
                        ),
                    )
                )
        self._insert(fitted)

    def _insert(self, relation: Relation) -> None:
        for statement in relation.inserts(self._dialect):
            self._connection.run(statement)
