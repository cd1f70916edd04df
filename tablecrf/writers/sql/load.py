"""`--db`: the statements of a script, sent straight to a database. A failed load changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from tablecrf.errors import UsageError
from tablecrf.messages import Caution, Harm, rename_advice
from tablecrf.schema.series.aligning import printed_columns
from tablecrf.schema.series.origins import sources_of, with_source_column
from tablecrf.schema.types.retyping import retyped
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import CATALOG, Settings, Writer, about, totals_name
from tablecrf.writers.sql.appending import CannotAppendError, fit, types_to_read, with_storable_totals
from tablecrf.writers.sql.catalog import FORMAT_VERSION
from tablecrf.writers.sql.changes import Changes, StagedChanges
from tablecrf.writers.sql.connection import Connection, Database
from tablecrf.writers.sql.earlier import EarlierLoads
from tablecrf.writers.sql.relations import Relation, Stored, forget, store
from tablecrf.writers.sql.updating import Update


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
    """Creates, replaces, appends to or updates each table, as `if_exists` says."""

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
        of_totals: dict[str, str] = {}
        for name in self._existing.intersection([table.name, *self._catalogued.get(table.name, [])]):
            types = of_totals if name.startswith(totals_name(table)) else declared
            types |= self._connection.column_types(name)
        return with_storable_totals(retyped(table, types_to_read(table, declared)), of_totals)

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
        if self._if_exists == "update":
            table = self._for_updating(table)
        try:
            if self._if_exists == "update" and table.name in self._existing:
                stored = self._make_room(table)
            elif self._if_exists == "append" and table.name in self._existing:
                stored = self._beside_earlier_rows(table)
            else:
                stored = store(table, self._dialect)
            self._put(table, stored)
        except CannotAppendError as error:
            verb = "update" if self._if_exists == "update" else "append to"
            raise self._database.failure(f"cannot {verb} {table.name}: {error}") from error

    def _for_updating(self, table: Table) -> Table:
        """With no primary key, since the next source will repeat the keys of this one."""
        if "-" in sources_of(table):
            raise UsageError(
                "--if-exists update tells rows by their source, and standard input has no name: "
                "save it as a file, or use append"
            )
        return replace(table, primary_key=[])

    def _earlier_loads(self, table: Table) -> EarlierLoads:
        """Warns where the table does not fit them."""
        earlier = EarlierLoads(self._connection, self._dialect, table.name)
        for caution in earlier.misfits(table):
            self._warn(about(table, caution))
        return earlier

    def _beside_earlier_rows(self, table: Table) -> Stored:
        """What to append. If the stored table has a column `source`, the new rows fill it."""
        if name := self._earlier_loads(table).source_column(self._connection.column_types(table.name)):
            table = with_source_column(table, name)
        stored = store(table, self._dialect)
        self._add_columns_of_tidying(table, stored)
        return stored

    def _add_columns_of_tidying(self, table: Table, stored: Stored) -> None:
        """A column such as `built_note` comes with the day's values, and is rightly empty in earlier rows.

        A column of units is not: those rows have a unit too.
        """
        printed = {column.name for column in printed_columns(table)}
        added = {column.name for column in table.columns if not column.name.endswith("_unit")} - printed
        for relation in stored.relations if added else ():
            if relation.name not in self._existing:
                continue
            declared = self._connection.column_types(relation.name)
            missing = [field for field in relation.fields if field.name not in declared]
            if all(field.name in added for field in missing):  # Otherwise the load is about to fail.
                for field in missing:
                    self._changes.add_column(self._connection, relation.name, field)

    def _make_room(self, table: Table) -> Stored:
        """Add the columns that an update needs, delete what it replaces, and return what to append."""
        relations = sorted(self._existing.intersection([table.name, *self._catalogued.get(table.name, [])]))
        declared = list(self._connection.column_types(table.name))
        update = Update(table, relations, self._earlier_loads(table), self._connection, self._changes)
        source = update.source_column(declared)
        stored = store(with_source_column(table, source) if source else table, self._dialect)
        if not {*relations, *(each.name for each in stored.relations)} <= {table.name, totals_name(table)}:
            raise CannotAppendError("it is too wide for one SQL table: use --if-exists replace")
        fields = stored.relations[0].fields
        if added := [name for name in update.add_columns(fields) if name != source]:
            lacking = [name for name in declared if name not in (field.name for field in fields)]
            text = f"the stored table gains {', '.join(added)}{rename_advice(added, lacking)}"
            self._warn(about(table, Caution(Harm.WRONG, f"updated with new columns {added}", text)))
        update.remove_rows(source)
        return replace(stored, catalog=update.new_catalog_entries(stored.catalog))

    def _put(self, table: Table, stored: Stored) -> None:
        self._refuse_long_rows(table, stored)
        names = [relation.name for relation in stored.relations]
        taken = [name for name in names if name in self._existing]
        if taken and self._if_exists == "fail":
            raise self._database.failure(
                f"table {taken[0]} exists: use --prefix, or --if-exists replace, append or update"
            )
        if self._if_exists == "replace":
            if table.name in self._existing:
                loads = EarlierLoads(self._connection, self._dialect, table.name).loads
                self.replaced[table.name] = {source for covered in loads.values() for source in covered}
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
        declared = self._connection.column_types(relation.name)
        fitted = fit(relation, declared, self._dialect)
        if absent := sorted(declared.keys() - {field.name for field in relation.fields}):
            text = f"the rows added to {relation.name} have no {', '.join(absent)}"
            self._warn(about(table, Caution(Harm.WRONG, "appended without a column", text)))
        self._insert(fitted)

    def _insert(self, relation: Relation) -> None:
        for statement in relation.inserts(self._dialect):
            self._connection.run(statement)
