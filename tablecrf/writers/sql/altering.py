"""The columns of a stored table change with its new rows, as far as no stored value changes."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

from tablecrf.messages import Caution, Harm
from tablecrf.schema.types.retyping import retyped, with_evidence
from tablecrf.table import Table
from tablecrf.values.conversion import widest
from tablecrf.values.missing import is_missing
from tablecrf.writers.cells import decimal_size
from tablecrf.writers.sql.appending import column_type, misfits, types_to_read
from tablecrf.writers.sql.earlier import Source, StoredTable, proven_by
from tablecrf.writers.sql.relations import Relation

_MOST_SIGNS = 10
"""A column with more distinct texts holds more than signs for missing values."""


def in_stored_types(table: Table, stored: StoredTable, staying: Collection[Source]) -> Table:
    """The stored columns decide how the cells are read, unless they have had no value yet."""
    declared: dict[str, str] = {}
    for name, types in stored.declared.items():
        if not stored.is_totals(name):
            declared |= types
    table = with_evidence(table, proven_by(staying))
    wanted = types_to_read(table, declared)
    for column in table.columns if stored.is_own else ():
        is_at_odds = widest(wanted.get(column.name, column.type)) != widest(column.type)
        if (
            is_at_odds
            and column.type != "text"
            and _signs(stored, stored.name, column.name, column.type) is not None
        ):
            del wanted[column.name]
    read = retyped(table, wanted)
    for before, after in zip(table.columns, read.columns) if stored.is_own else ():
        if before.type != after.type == "text":
            text = f"column {after.name} stays text, as printed, since its earlier rows hold text"
            read.warnings.append(Caution(Harm.FORM, "columns that stay text", text))
    return read


def drop_repeated_key(stored: StoredTable, new: Relation, going: Collection[Source]) -> list[Caution]:
    """A key was only what happened to be unique in the first file. The next may repeat its values."""
    changes, names = stored.changes, [field.name for field in new.fields]
    key = list(changes.connection.primary_key(stored.name)) if stored.is_own else []
    if len(key) != 1 or key[0] not in names:
        return []
    query = f"SELECT {changes.dialect.quote(key[0])} FROM {changes.dialect.quote(stored.name)}"
    staying = {str(value) for (value,) in changes.query(query)}
    for source in going:
        staying -= {str(value) for (value,) in changes.query(f"{query} WHERE {source.where}")}
    values = {str(value) for row in new.rows if (value := row[names.index(key[0])]) is not None}
    if len(values) == len(new.rows) and values.isdisjoint(staying):
        return []
    changes.drop_key(stored.name, key[0])
    return [
        Caution(Harm.FORM, "no primary key", f"column {key[0]} repeats, and is no longer the primary key")
    ]


def retype_columns(stored: StoredTable, relations: Collection[Relation], *, may_widen: bool) -> list[Caution]:
    """Type the columns that get their first values, and widen those of totals or, if allowed, of numbers."""
    cleared, warnings = [], []
    for relation in relations if stored.is_own else ():
        declared = stored.declared[relation.name]
        for at, field in enumerate(relation.fields):
            old = declared.get(field.name, field.declared).lower()
            is_untyped = column_type(old) == "text" and column_type(field.declared.lower()) != "text"
            if is_untyped and (signs := _signs(stored, relation.name, field.name, field.type)) is not None:
                cleared.append((relation.name, field))
                declared[field.name] = field.declared
                if signs:
                    text = f"column {field.name} is now {field.type}, so its earlier {signs[0]!r} is NULL"
                    warnings.append(Caution(Harm.FORM, "missing values typed", text))
            elif (may_widen or stored.is_totals(relation.name)) and (
                wider := _wider(stored, relation, at, old)
            ):
                stored.changes.widen(relation.name, replace(field, declared=wider), old)
                declared[field.name] = wider
    for name, field in cleared:  # Last, since MySQL alters no table that the transaction has changed.
        stored.changes.clear(name, field)
    return warnings


def _signs(stored: StoredTable, relation: str, name: str, wanted: str) -> list[str] | None:
    """The signs for missing values in a column of text. None if it holds anything else."""
    if column_type(stored.declared[relation].get(name, "none").lower()) != "text":
        return None
    column, table = map(stored.changes.dialect.quote, (name, relation))
    query = f"SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL LIMIT {_MOST_SIGNS}"
    texts = sorted(str(text) for (text,) in stored.changes.query(query))
    if (texts and wanted == "boolean") or {"x", "X", "×"}.intersection(texts):  # These may be ticks.
        return None
    return texts if len(texts) < _MOST_SIGNS and all(map(is_missing, texts)) else None


def _wider(stored: StoredTable, relation: Relation, at: int, old: str) -> str | None:
    """A type for both the stored values and the new, if the stored one cannot hold these."""
    dialect, field = stored.changes.dialect, relation.fields[at]
    if field.name not in stored.declared[relation.name] or not misfits(relation, at, old, dialect):
        return None
    column, table = map(dialect.quote, (field.name, relation.name))
    if widest(column_type(old)) == widest(field.type) == "decimal":
        (extremes,) = stored.changes.query(f"SELECT min({column}), max({column}) FROM {table}")
        whole, scale = decimal_size([Decimal(str(value)) for value in extremes if value is not None])
        new = [Decimal(row[at]) for row in relation.rows if row[at] is not None]  # type: ignore[arg-type]
        if wider := dialect.decimal_type([Decimal(f"0{'9' * whole}.{'9' * scale}"), *new]):
            return wider
    if not stored.is_totals(relation.name):
        return None
    # Totals are of any type: the word `Total` may come to stand under years.
    return dialect.column_type("text", ())
