"""`--db`: the statements of a script, sent straight to a database. A failed load changes nothing."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from tablecrf.messages import Caution, Harm, rename_advice
from tablecrf.schema.merge import merge_family
from tablecrf.schema.names import column_names
from tablecrf.schema.series.aligning import printed_columns
from tablecrf.schema.series.origins import by_source, relabelled, source_column
from tablecrf.schema.series.renaming import with_names
from tablecrf.schema.types.retyping import with_evidence
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import CATALOG, Settings, Writer, about, totals_name
from tablecrf.writers.sql.altering import Alteration
from tablecrf.writers.sql.appending import CannotAppendError, fit
from tablecrf.writers.sql.catalog import catalog_rows, receipt_rows
from tablecrf.writers.sql.changes import Changes, changes_for
from tablecrf.writers.sql.connection import Database
from tablecrf.writers.sql.deleting import delete_entries, delete_rows
from tablecrf.writers.sql.earlier import Source, StoredTable, labels_for, stored_tables
from tablecrf.writers.sql.relations import Relation, Stored, catalog_relation, forget, store
from tablecrf.writers.sql.updating import Update, picks_of


@contextmanager
def open_database(database: Database, if_exists: str, settings: Settings) -> Iterator[Writer]:
    changes = changes_for(database)
    try:
        with database.connect() as changes.connection:
            loader = _Loader(changes, if_exists, settings)
            yield loader
            loader.finish()
            settings.last_check()
            changes.commit()
    finally:
        changes.clean_up(settings.warn)


class _Loader:
    """Creates, replaces, appends to or updates each table, as `if_exists` says."""

    def __init__(self, changes: Changes, if_exists: str, settings: Settings) -> None:
        self._changes = changes
        self._database = changes.database
        self._dialect = changes.dialect
        self._connection = changes.connection
        self._if_exists = if_exists
        self._settings = settings
        self._warn = settings.warn
        self._existing = self._connection.table_names()
        self._open_catalog()
        self._stored = stored_tables(changes, self._existing)
        self._waiting: list[Extraction] = []
        """An update is planned once all its documents are known."""
        self._replaced: dict[str, list[tuple[str, str]]] = {}
        """For each table that was dropped, the label and the place of each source that it came from."""

    def write(self, extraction: Extraction) -> None:
        if self._if_exists != "update":
            # In place, so that the run reports the warnings of the tables as they were loaded.
            extraction.tables[:] = [self._load(table, ()) for table in extraction.tables]
            return
        self._waiting.append(extraction)
        if extraction.tables and not extraction.identity:  # Merged tables come last.
            self._update(is_reported=False)

    def finish(self) -> None:
        if self._waiting:
            self._update(is_reported=True)
        for name, earlier_sources in self._replaced.items():
            self._settings.guard.check_table(name, earlier_sources)

    def _open_catalog(self) -> None:
        if CATALOG not in self._existing:
            self._changes.create_catalog()
        declared = self._connection.column_types(CATALOG)
        for field in catalog_relation(self._dialect).fields:
            if field.name not in declared:
                self._changes.add_column(CATALOG, field)

    def _update(self, *, is_reported: bool) -> None:
        extractions, self._waiting = self._waiting, []
        present = {name: table for name, table in self._stored.items() if name in self._existing}
        with self._refusing("update"):
            update = Update(extractions, present, self._database.place, self._settings, self._existing)
            outdated = update.outdated()
        for table in update.tables():
            # With no primary key, since the next source will repeat the keys of this one.
            loaded = self._load(replace(table, primary_key=[]), outdated.pop(table.name, ()))
            if is_reported:
                self._amend_warnings(table, loaded)
            table.warnings = loaded.warnings
        for name, going in outdated.items():
            stored = self._stored[name]
            with self._refusing(f"update {name}"):
                delete_rows(stored, going, stored.source_column)
            delete_entries(stored, going, is_left_empty=len(going) == len(stored.sources))

    def _amend_warnings(self, reported: Table, loaded: Table) -> None:
        """The run has reported a table that waited, before the stored one could decide how it is read."""
        for warning in loaded.warnings:
            if warning not in reported.warnings:
                self._warn(about(loaded, warning))
        for warning in reported.warnings:
            if warning not in loaded.warnings:
                text = f"the stored table settles it, so this no longer holds: {warning}"
                self._warn(about(loaded, Caution(Harm.FORM, "settled by the stored table", text)))

    @contextmanager
    def _refusing(self, action: str) -> Iterator[None]:
        try:
            yield
        except CannotAppendError as error:
            raise self._database.failure(f"cannot {action}: {error}") from error

    def _load(self, table: Table, going: Collection[Source]) -> Table:
        """Gives the table as it was read for the database. Its rows take the place of those of `going`."""
        verb = "update" if self._if_exists == "update" else "append to"
        with self._refusing(f"{verb} {table.name}"):
            if self._if_exists in ("fail", "replace") or table.name not in self._existing:
                self._create(relabelled(table, labels_for(table, (), appends=False)))
                return table
            stored = self._stored.get(table.name) or StoredTable(table.name, self._changes)
            return self._add(table, stored, going)

    def _create(self, table: Table) -> None:
        new = store(table, self._dialect)
        taken = self._existing.intersection(relation.name for relation in new.relations)
        if taken and self._if_exists == "fail":
            raise self._database.failure(
                f"table {min(taken)} exists: use --prefix, or --if-exists replace, append or update"
            )
        earlier = self._stored.get(table.name)
        old = set(
            earlier.relations if earlier else ()
        )  # Also the totals of a table that the user has dropped.
        if self._if_exists == "replace":
            old |= taken
            if table.name in taken:
                sources = earlier.catalogued.values() if earlier else ()
                self._replaced[table.name] = [(each.label, each.place) for each in sources]
        for name in sorted(old & self._existing) if self._if_exists != "fail" else ():
            self._changes.drop(name)
            self._existing.remove(name)
        if earlier:
            self._connection.run(forget([table.name], self._dialect))
        self._put(table, new, {}, own_table=True)

    def _add(self, table: Table, stored: StoredTable, going: Collection[Source]) -> Table:
        updates = self._if_exists == "update"
        if table.aggregates and totals_name(table) in self._existing - set(stored.relations):
            stored.adopt(totals_name(table))
        staying = [source for source in stored.sources if source not in going]
        receipts = [receipt for source in staying for receipt in source.receipts]
        proven = frozenset((question, answer) for receipt in receipts for question, answer in receipt.proven)
        alteration = Alteration(stored, going, updates=updates)
        read = alteration.in_stored_types(with_evidence(table, proven))
        for caution in stored.misfits(read, staying):
            self._warn(about(read, caution))
        table = relabelled(read, labels_for(read, staying, appends=not updates))
        # Rows that are appended to a table which is being updated must be told apart too.
        tells_apart = updates or any(each.receipt and each.receipt.action == "update" for each in staying)
        if column := self._source_column(table, stored, is_needed=tells_apart and bool(staying or not going)):
            table = _with_source_column(table, column)
        new = store(table, self._dialect)
        names = {*stored.relations, *(relation.name for relation in new.relations)}
        if updates and not names <= {table.name, totals_name(table)}:
            raise CannotAppendError("it is too wide for one SQL table: use --if-exists replace")
        self._add_columns(table, stored, new, column if tells_apart else None)
        relations = [relation for relation in new.relations if relation.name in stored.relations]
        for caution in alteration.make_room(relations):
            self._warn(about(table, caution))
        if tells_apart:
            delete_rows(stored, going, column)
            delete_entries(stored, going)
        self._put(table, new, stored.declared, own_table=stored.is_own)
        return read

    def _source_column(self, table: Table, stored: StoredTable, *, is_needed: bool) -> str | None:
        """The name of the column that tells the sources apart, if there is one or a need for one."""
        if stored.source_column:
            return stored.source_column
        at = source_column(table)
        if at is not None and table.columns[at].name not in stored.headed_columns:
            return table.columns[at].name
        if at is None and not is_needed:
            return None
        names = dict.fromkeys([*stored.declared[table.name], *(column.name for column in table.columns)])
        return column_names([*names, "source"])[-1]

    def _add_columns(self, table: Table, stored: StoredTable, new: Stored, source: str | None) -> None:
        """An update adds any column. Appending adds only one such as `built_note`, which comes with the
        day's values and is rightly empty in earlier rows. One of units is not: those rows have a unit too."""
        names = {column.name for column in table.columns}
        known = list(stored.declared[table.name])
        if self._if_exists == "update":
            allowed = names
            if added := [
                field.name for field in new.relations[0].fields if field.name not in (*known, source)
            ]:
                lacking = [name for name in known if name not in names]
                text = f"the stored table gains {', '.join(added)}{rename_advice(added, lacking)}"
                self._warn(about(table, Caution(Harm.WRONG, "updated with new columns", text)))
        else:
            printed = {column.name for column in printed_columns(table)}
            allowed = {name for name in names - printed if not name.endswith("_unit")} | {source or ""}
        fields = {relation.name: relation.fields for relation in new.relations}
        for name, declared in stored.declared.items():
            wanted = fields.get(name, fields[table.name] if name == totals_name(table) else [])
            for field in wanted:
                if field.name in allowed and field.name not in declared:
                    self._changes.add_column(name, field)
                    declared[field.name] = field.declared

    def _put(
        self, table: Table, new: Stored, declared: dict[str, dict[str, str]], *, own_table: bool
    ) -> None:
        """`declared` has the types of the SQL tables that were altered."""
        for relation in new.relations:
            if relation.name in self._existing:
                self._append(table, relation, declared.get(relation.name))
            else:
                self._changes.create(relation)
        entries = list(new.catalog.rows)
        if self._if_exists == "update":  # Each source has entries of its own, which go when its rows do.
            names = [relation.name for relation in new.relations]
            shares = by_source(table).values()
            entries = [row for share in shares for row in catalog_rows(share, names, new.warnings)]
        picks = picks_of(self._settings.options)
        entries += receipt_rows(table, self._database.place, picks, self._if_exists, own_table=own_table)
        self._connection.insert(replace(new.catalog, rows=entries))
        for warning in new.warnings:
            self._warn(about(table, warning))

    def _append(self, table: Table, relation: Relation, declared: dict[str, str] | None) -> None:
        declared = declared or self._connection.column_types(relation.name)
        fitted = fit(relation, declared, self._dialect)
        if absent := sorted(declared.keys() - {field.name for field in relation.fields}):
            text = f"the rows added to {relation.name} have no {', '.join(absent)}"
            self._warn(about(table, Caution(Harm.WRONG, "appended without a column", text)))
        self._connection.insert(fitted)


def _with_source_column(table: Table, name: str) -> Table:
    if source_column(table) is None:
        table = merge_family([table])
    given = table.columns[-table._origin_columns].name
    # A column of the table's own may have that name, and then gets the other.
    return with_names(table, {name: given, given: name})
