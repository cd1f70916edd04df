"""Creating, altering and dropping tables so that a failed load can be undone, also where SQL cannot."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any

from tablecrf.errors import OutputError
from tablecrf.messages import Caution, Harm
from tablecrf.writers.base import CATALOG
from tablecrf.writers.sql.connection import TABLES, Connection, Database
from tablecrf.writers.sql.relations import Field, Relation, catalog_relation


class Changes:
    """Changes tables inside the transaction."""

    connection: Connection
    """Set once the database is open."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.dialect = database.dialect

    def query(self, statement: str) -> list[tuple[Any, ...]]:
        """Read tables that the load has not changed yet, and may still alter."""
        return self.connection.query(statement)

    def create_catalog(self) -> None:
        self.connection.run(catalog_relation(self.dialect).create(self.dialect))

    def create(self, relation: Relation) -> None:
        self.connection.run(relation.create(self.dialect))
        self.connection.insert(relation)

    def add_column(self, name: str, field: Field) -> None:
        self.connection.run(f"{self._altering(name, 'ADD', field)} {field.declared}")

    def widen(self, name: str, field: Field, old_type: str) -> None:
        """Give a column the type of `field`, which holds all its values."""
        self._convert(name, field, self.dialect.quote(field.name))

    def clear(self, name: str, field: Field) -> None:
        """Make a column of text NULL throughout, and give it the type of `field`."""
        self._convert(name, field, "NULL")

    def drop_key(self, name: str, column: str) -> None:
        quote, run = self.dialect.quote, self.connection.run
        run(f"ALTER TABLE {quote(name)} DROP CONSTRAINT {quote(self.connection.primary_key(name)[column])}")
        run(f"ALTER TABLE {quote(name)} ALTER COLUMN {quote(column)} DROP NOT NULL")

    def drop(self, name: str) -> None:
        self.connection.run(f"DROP TABLE {self.dialect.quote(name)}")

    def commit(self) -> None:
        self.connection.commit()

    def clean_up(self, warn: Callable[[str], None]) -> None:
        """Runs last, after a commit or a rollback."""

    def _altering(self, name: str, verb: str, field: Field) -> str:
        return f"ALTER TABLE {self.dialect.quote(name)} {verb} COLUMN {self.dialect.quote(field.name)}"

    def _convert(self, name: str, field: Field, value: str) -> None:
        type = field.declared
        self.connection.run(
            f"{self._altering(name, 'ALTER', field)} TYPE {type} USING CAST({value} AS {type})"
        )


class DuckDBChanges(Changes):
    def drop_key(self, name: str, column: str) -> None:
        """DuckDB drops no constraint, so the table is copied without it."""
        self.connection.run(f"CREATE TABLE tablecrf_rows AS SELECT * FROM {self.dialect.quote(name)}")
        self.drop(name)
        self.connection.run(f"ALTER TABLE tablecrf_rows RENAME TO {self.dialect.quote(name)}")


class SQLiteChanges(Changes):
    """SQLite changes no type and no key, so the table is made again, with its indexes and triggers."""

    def drop_key(self, name: str, column: str) -> None:
        self._rebuild(name, r",\s*PRIMARY KEY \([^)]*\)", "", {})

    def _convert(self, name: str, field: Field, value: str) -> None:
        old = re.escape(self.connection.column_types(name)[field.name])
        definition = rf'([(,]\s*"?{re.escape(field.name)}"?\s+){old}'
        self._rebuild(name, definition, rf"\g<1>{field.declared}", {field.name: value})

    def _rebuild(self, name: str, pattern: str, replacement: str, values: Mapping[str, str]) -> None:
        """`pattern` is replaced in the table's definition, and the columns in `values` by those."""
        quote, run = self.dialect.quote, self.connection.run
        (create,), *others = self.query(
            f"SELECT sql FROM sqlite_master WHERE lower(tbl_name) = {self.dialect.string(name)} "
            "AND sql IS NOT NULL ORDER BY type <> 'table'"
        )
        create, found = re.subn(pattern, replacement, create, count=1, flags=re.IGNORECASE)
        if not found:
            raise self.database.failure(f"{name} needs another type or key, but tablecrf did not define it")
        declared = self.connection.column_types(name)
        columns = ", ".join(map(quote, declared))
        selected = ", ".join(values.get(column, quote(column)) for column in declared)
        run(f"CREATE TEMP TABLE tablecrf_rows AS SELECT {columns} FROM {quote(name)}")
        self.drop(name)
        run(create)
        run(f"INSERT INTO {quote(name)} ({columns}) SELECT {selected} FROM tablecrf_rows")
        run("DROP TABLE tablecrf_rows")
        for (statement,) in others:
            run(statement)


class StagedChanges(Changes):
    """In MySQL, CREATE and DROP commit the transaction. So a second connection fills working tables, and
    one atomic RENAME swaps them in just before the catalog and the appended rows are committed."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._prefix = f"tablecrf_{os.urandom(4).hex()}_"
        self._resources = ExitStack()
        self._renames: list[tuple[str, str]] = []
        self._undoing: list[str] = []
        """The statements that take back what was altered."""
        self._after_commit: list[str] = []
        self._new_catalog = False
        self._swapping = False

    @cached_property
    def _second(self) -> Connection:
        return self._resources.enter_context(self.database.connect())

    def query(self, statement: str) -> list[tuple[Any, ...]]:
        # A table that a transaction has read cannot be altered until that ends.
        rows = self._second.query(statement)
        self._second.commit()
        return rows

    def create_catalog(self) -> None:
        super().create_catalog()  # The transaction has changed nothing yet.
        self._new_catalog = True

    def create(self, relation: Relation) -> None:
        working = f"{self._prefix}new_{len(self._renames)}"
        self._renames.append((working, relation.name))
        self._second.run(replace(relation, name=working).create(self.dialect))
        self._second.insert(relation, working)
        self._second.commit()

    def add_column(self, name: str, field: Field) -> None:
        self._second.run(f"{self._altering(name, 'ADD', field)} {field.declared}")
        self._undoing.append(self._altering(name, "DROP", field))

    def widen(self, name: str, field: Field, old_type: str) -> None:
        self._second.run(f"{self._altering(name, 'MODIFY', field)} {field.declared}")
        self._undoing.append(f"{self._altering(name, 'MODIFY', field)} {old_type}")

    def clear(self, name: str, field: Field) -> None:
        """That could not be taken back, so the new values wait in the column as text until the commit."""
        self.connection.run(f"UPDATE {self.dialect.quote(name)} SET {self.dialect.quote(field.name)} = NULL")
        self._after_commit.append(f"{self._altering(name, 'MODIFY', field)} {field.declared}")

    def drop_key(self, name: str, column: str) -> None:
        table = f"ALTER TABLE {self.dialect.quote(name)}"
        self._second.run(f"{table} DROP PRIMARY KEY")
        self._undoing.append(f"{table} ADD PRIMARY KEY ({self.dialect.quote(column)})")

    def drop(self, name: str) -> None:
        # RENAME would accept what DROP TABLE refuses.
        literal = self.dialect.string(name)
        if self.query(
            f"{TABLES['mysql']} AND table_name = {literal} AND table_type = 'VIEW' UNION ALL "
            "SELECT table_name FROM information_schema.referential_constraints "
            f"WHERE constraint_schema = DATABASE() AND referenced_table_name = {literal}"
        ):
            raise self.database.failure(f"{name} is a view, or another table refers to it")
        self._renames.append((name, f"{self._prefix}old_{len(self._renames)}"))

    def commit(self) -> None:
        self._swapping = True
        self._rename(self._renames)
        try:
            self.connection.commit()
        except BaseException:
            self._rename([(new, old) for old, new in reversed(self._renames)])
            raise
        self._swapping = self._new_catalog = False
        self._undoing.clear()
        for statement in self._after_commit:
            self._second.run(statement)

    def clean_up(self, warn: Callable[[str], None]) -> None:
        # If the swap broke off, the old rows may be under a working name: those tables stay.
        start = f"{self._prefix}new_" if self._swapping else self._prefix
        working = [name for pair in self._renames for name in pair if name.startswith(start)]
        try:
            self._resources.close()
            if working or self._new_catalog or self._undoing:
                self._drop_leftovers(working)
        except OutputError:
            text = f"{self.database.name}: the working tables {self._prefix}* could not be dropped"
            warn(Caution(Harm.FORM, "working tables", text))

    def _drop_leftovers(self, working: Sequence[str]) -> None:
        with self.database.connect() as fresh:  # An interrupt may have broken the others.
            for statement in reversed(self._undoing):
                fresh.run(statement)
            if working:
                fresh.run(f"DROP TABLE IF EXISTS {', '.join(working)}")
            if self._new_catalog and not fresh.query(f"SELECT 1 FROM {CATALOG} LIMIT 1"):
                fresh.run(f"DROP TABLE {CATALOG}")

    def _rename(self, pairs: Sequence[tuple[str, str]]) -> None:
        if pairs:
            renames = (" TO ".join(map(self.dialect.quote, pair)) for pair in pairs)
            self._second.run(f"RENAME TABLE {', '.join(renames)}")


def changes_for(database: Database) -> Changes:
    kinds = {"mysql": StagedChanges, "sqlite": SQLiteChanges, "duckdb": DuckDBChanges}
    return kinds.get(database.dialect.name, Changes)(database)
