"""How many of a source's stored records a new table has too."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from tablecrf.schema.series.origins import source_column
from tablecrf.schema.types.retyping import retyped
from tablecrf.table import Table
from tablecrf.writers.sql.appending import types_to_read
from tablecrf.writers.sql.earlier import Source


def kept_share(source: Source, tables: Iterable[Table]) -> float:
    """From 0 to 1, for the table that has most of them."""
    stored = source.table
    declared = stored.declared[stored.name]
    names = [name if name not in (stored.source_column, "source_title") else "" for name in declared]
    old = Counter(_comparable(names, row) for row in source.rows)
    shares = [0.0]
    for table in tables if old else ():
        read = retyped(table, types_to_read(table, declared))
        own = [column.name if column.name in names else "" for column in read.columns]
        if (at := source_column(read)) is not None:
            own[at] = ""
        shares.append((old & Counter(_comparable(own, row) for row in read.rows)).total() / old.total())
    return max(shares)


def _comparable(names: list[str], row: tuple[object, ...]) -> frozenset[tuple[str, object]]:
    """A record's values by name, the same whether they come from a table or through any driver."""
    values: list[tuple[str, object]] = []
    for name, value in zip(names, row):
        if isinstance(value, timedelta):
            value = (datetime.min + value).time()
        if isinstance(value, date | time):
            value = value.isoformat()
        if name and value is not None:
            values.append((name, Decimal(repr(value)) if isinstance(value, float) else value))
    return frozenset(values)
