"""Creating and dropping tables so that a failed load can be undone, also where SQL cannot roll that back."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from tablecrf.errors import OutputError
from tablecrf.messages import Caution, Harm
from tablecrf.writers.base import CATALOG
from tablecrf.writers.sql.connection import TABLES, Connection, Database
from tablecrf.writers.sql.relations import Field, Relation, catalog_relation


class Changes:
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

    def add_column(self, connection: Connection, name: str, field: Field) -> None:
        quote = self.dialect.quote
        connection.run(f"ALTER TABLE {quote(name)} ADD COLUMN {quote(field.name)} {field.declared}")

    def drop(self, connection: Connection, name: str) -> None:
        connection.run(f"DROP TABLE {self.dialect.quote(name)}")

    def commit(self, connection: Connection) -> None:
        connection.commit()

    def clean_up(self, warn: Callable[[str], None]) -> None:
        """Runs last, after a commit or a rollback."""


class StagedChanges(Changes):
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

    def add_column(self, connection: Connection, name: str, field: Field) -> None:
        """This cannot be undone, so a load that fails later leaves the column there, empty.

        The transaction must not have read the table yet, or each connection would wait for the other.
        """
        super().add_column(self._second, name, field)

    def drop(self, connection: Connection, name: str) -> None:
        # RENAME would accept what DROP TABLE refuses.
        literal = self.dialect.string(name)
        if connection.query(
            f"{TABLES['mysql']} AND table_name = {literal} AND table_type = 'VIEW' UNION ALL "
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
            warn(
                Caution(
                    Harm.FORM,
                    "working tables",
                    f"{self.database.name}: the working tables {self._prefix}* could not be dropped",
                )
            )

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
