"""`--if-exists update`: takes the earlier rows of some sources out of a stored table, to make room for new.

While a table holds one source, the catalog says which. Once it holds several, a column `source` tells their
rows apart, as it does after `--merge`. That column is added here when it is first needed.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablecrf.schema.names import column_names
from tablecrf.schema.series.origins import source_column, sources_of, without_part_number
from tablecrf.table import Table
from tablecrf.writers.base import CATALOG
from tablecrf.writers.sql.appending import CannotAppendError
from tablecrf.writers.sql.changes import Changes
from tablecrf.writers.sql.connection import Connection
from tablecrf.writers.sql.earlier import EarlierLoads
from tablecrf.writers.sql.relations import Field, Relation


class Update:
    """The update of one table. `relations` are the SQL tables that hold its records and its totals."""

    def __init__(
        self,
        table: Table,
        relations: Sequence[str],
        earlier: EarlierLoads,
        connection: Connection,
        changes: Changes,
    ) -> None:
        self._table = table
        self._relations = relations
        self._earlier = earlier
        self._connection = connection
        self._changes = changes
        self._dialect = changes.dialect
        self._incoming = _identities(sources_of(table))
        self._stored = {source for covered in earlier.loads.values() for source in covered}

    def source_column(self, declared: Sequence[str]) -> str | None:
        """The name of the column that tells the sources apart. None while there is no need for one."""
        if name := self._earlier.source_column(declared):
            return name
        if (at := source_column(self._table)) is not None:
            return self._table.columns[at].name
        if self._stored and _identities(self._stored) <= self._incoming:
            return None
        names = list(dict.fromkeys([*declared, *(column.name for column in self._table.columns)]))
        return column_names([*names, "source"])[-1]

    def add_columns(self, fields: Sequence[Field]) -> list[str]:
        """Add those that the stored table lacks, and return their names."""
        added: dict[str, None] = {}
        for relation in self._relations:
            declared = self._connection.column_types(relation)
            for field in fields:
                if field.name not in declared:
                    self._changes.add_column(self._connection, relation, field)
                    added[field.name] = None
        return list(added)

    def remove_rows(self, column: str | None) -> None:
        """Delete the rows of the incoming sources. Raises CannotAppendError if they cannot be told."""
        relations = list(map(self._dialect.quote, self._relations))
        if column is None:
            for relation in relations:
                self._connection.run(f"DELETE FROM {relation}")
            return
        column = self._dialect.quote(column)
        self._settle_unmarked_rows(relations, column)
        replaced = [
            value
            for value in self._marks(relations, column)
            if _identity(without_part_number(value)) in self._incoming
        ]
        for relation in relations if replaced else ():
            self._connection.run(
                f"DELETE FROM {relation} WHERE {column} IN {self._dialect.string_list(replaced)}"
            )

    def _settle_unmarked_rows(self, relations: list[str], column: str) -> None:
        """Rows from before the column was added have no source. The catalog may still tell it."""
        marked = _identities(map(without_part_number, self._marks(relations, column)))
        unmarked = sorted(source for source in self._stored if _identity(source) not in marked)
        identities = _identities(unmarked)
        if len(identities) == 1:
            source = self._dialect.string(unmarked[0])
            for relation in relations:
                self._connection.run(f"UPDATE {relation} SET {column} = {source} WHERE {column} IS NULL")
        elif identities and identities <= self._incoming:
            for relation in relations:
                self._connection.run(f"DELETE FROM {relation} WHERE {column} IS NULL")
        elif identities & self._incoming:
            raise CannotAppendError(
                f"rows of {len(identities):,} sources were appended with nothing to tell them apart, so "
                "those of one cannot be replaced. Update all the sources at once, with --name"
            )

    def _marks(self, relations: list[str], column: str) -> list[str]:
        """The distinct values of the source column."""
        selects = (f"SELECT DISTINCT {column} FROM {relation}" for relation in relations)
        return [value for (value,) in self._connection.query(" UNION ".join(selects)) if value is not None]

    def new_catalog_entries(self, catalog: Relation) -> Relation:
        """Delete the entries that are outdated, and return those of `catalog` that are not there.

        The entries of a merged load stay for as long as the rows of any of its sources do.
        """
        about_table = f"FROM {CATALOG} WHERE table_name = {self._dialect.string(self._table.name)}"
        loads = self._earlier.loads
        if outdated := [source for source in loads if _identities(loads[source]) <= self._incoming]:
            self._connection.run(f"DELETE {about_table} AND source IN {self._dialect.string_list(outdated)}")
        source = self._dialect.string(self._table.source)
        present = set(
            self._connection.query(
                f"SELECT {catalog.column_list(self._dialect)} {about_table} AND source = {source}"
            )
        )
        return replace(catalog, rows=[row for row in catalog.rows if tuple(row) not in present])


def _identity(source: str) -> str:
    """Equal for two spellings of one path, such as `days/1.html` and `./days/1.html`."""
    return source if "://" in source else os.path.realpath(source)


def _identities(sources: Iterable[str]) -> set[str]:
    return set(map(_identity, sources))
