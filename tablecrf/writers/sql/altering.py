"""The columns of a stored table change with its new rows, as far as no value that stays changes.

A table that the user created is never altered.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from tablecrf.messages import Caution, Harm
from tablecrf.schema.types.retyping import retyped
from tablecrf.table import Column, Table
from tablecrf.values.conversion import widest
from tablecrf.values.missing import is_missing
from tablecrf.writers.cells import decimal_size
from tablecrf.writers.sql.appending import column_type, misfits, reads_as_value, types_to_read
from tablecrf.writers.sql.earlier import Source, StoredTable
from tablecrf.writers.sql.relations import Field, Relation

_CODE = re.compile(r"0\d+")


class Alteration:
    def __init__(self, stored: StoredTable, going: Collection[Source], *, updates: bool) -> None:
        """The rows of `going` are about to be deleted, and so have no say."""
        self._stored = stored
        self._changes = stored.changes
        self._updates = updates
        self._stays = f"({stored.rows_of(going)}) IS NOT TRUE"

    @cached_property
    def _key(self) -> list[str]:
        return list(self._changes.connection.primary_key(self._stored.name))

    def in_stored_types(self, table: Table) -> Table:
        """The stored columns decide how the cells are read, unless they have no value yet."""
        stored = self._stored
        declared: dict[str, str] = {}
        for name, types in stored.declared.items():
            if not stored.is_totals(name):
                declared |= types
        wanted = types_to_read(table, declared)
        for column in table.columns:
            if column.type != "text" and self._signs(stored.name, column) is not None:
                wanted.pop(column.name, None)
        read = retyped(table, wanted)
        for before, after in zip(table.columns, read.columns) if stored.is_own else ():
            if before.type != after.type == "text":
                text = f"column {after.name} stays text, as printed, like its earlier rows"
                read.warnings.append(Caution(Harm.FORM, "columns that stay text", text))
        return read

    def make_room(self, relations: list[Relation]) -> list[Caution]:
        """Drop a key that repeats, type the columns that get their first values, and widen others."""
        if not self._stored.is_own:
            return []
        warnings, cleared = list(self._drop_repeated_key(relations[0])), []
        for relation in relations:
            declared = self._stored.declared[relation.name]
            for at, field in enumerate(relation.fields):
                is_typed = field.type != "text" and not field.as_text
                if is_typed and (signs := self._signs(relation.name, field)) is not None:
                    cleared.append((relation.name, field))
                    declared[field.name] = field.declared
                    if signs:
                        text = f"column {field.name} is now {field.type}, so its earlier {signs[0]!r} is NULL"
                        warnings.append(Caution(Harm.FORM, "missing values typed", text))
                elif field.name in declared and (wider := self._wider(relation, at)):
                    self._changes.widen(relation.name, replace(field, declared=wider), declared[field.name])
                    declared[field.name] = wider
        for name, field in cleared:  # Last, since MySQL alters no table that the transaction has changed.
            self._changes.clear(name, field)
        return warnings

    def _drop_repeated_key(self, new: Relation) -> Iterator[Caution]:
        """A key was only what happened to be unique in the first file. The next may repeat its values."""
        names = [field.name for field in new.fields]
        if not self._updates or len(self._key) != 1 or (key := self._key[0]) not in names:
            return
        staying = {str(value) for (value,) in self._stored.select(new.name, [key], self._stays)}
        values = {str(value) for row in new.rows if (value := row[names.index(key)]) is not None}
        if len(values) < len(new.rows) or values & staying:
            self._changes.drop_key(new.name, key)
            yield Caution(
                Harm.FORM, "no primary key", f"column {key} repeats, and is no longer the primary key"
            )

    def _signs(self, relation: str, column: Column | Field) -> list[str] | None:
        """The signs for missing values that stay in a column of text. None if it cannot take a type."""
        stored, quote = self._stored, self._changes.dialect.quote
        declared = stored.declared[relation].get(column.name)
        if not stored.is_own or not declared or column_type(declared) != "text" or column.name in self._key:
            return None
        name = quote(column.name)
        query = f"SELECT DISTINCT {name}, {self._stays} FROM {quote(relation)} WHERE {name} IS NOT NULL"
        texts = [(str(text), stays) for text, stays in self._changes.query(query)]
        signs = sorted(text for text, stays in texts if stays)
        are_ticks = (signs and column.type == "boolean") or {"x", "X", "×"}.intersection(signs)
        if are_ticks or not all(map(is_missing, signs)):
            return None
        # Values that go still show that text was chosen, unless one such as `<5` forced it.
        going = [text for text, stays in texts if not stays and not is_missing(text)]
        was_forced = not all(map(reads_as_value, going)) and not any(map(_CODE.fullmatch, going))
        return signs if was_forced or not going else None

    def _wider(self, relation: Relation, at: int) -> str | None:
        """A type for both the stored values and the new, if the stored one cannot hold these."""
        dialect, field = self._changes.dialect, relation.fields[at]
        old, is_totals = (
            self._stored.declared[relation.name][field.name],
            self._stored.is_totals(relation.name),
        )
        if not (self._updates or is_totals) or not misfits(relation, at, old, dialect):
            return None
        family = widest(column_type(old))
        if family == field.type == "timestamp" and not field.as_text:
            return field.declared
        if family == widest(field.type) == "decimal":
            column, table = map(dialect.quote, (field.name, relation.name))
            (extremes,) = self._changes.query(f"SELECT min({column}), max({column}) FROM {table}")
            whole, scale = decimal_size([Decimal(str(value)) for value in extremes if value is not None])
            new = [Decimal(str(row[at])) for row in relation.rows if row[at] is not None]
            if wider := dialect.decimal_type([Decimal(f"0{'9' * whole}.{'9' * scale}"), *new]):
                return wider
        # Totals are of any type: the word `Total` may come to stand under years.
        return dialect.column_type("text", ()) if is_totals else None
