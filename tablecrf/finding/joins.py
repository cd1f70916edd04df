"""Finds the columns on which two tables can be joined: they share values, and one of them is a key."""

import re
from typing import NamedTuple

from tablecrf.grid import Value
from tablecrf.table import Column, Table
from tablecrf.values.dates import YEAR
from tablecrf.writers.sql.dialects import get_dialect

# All were chosen by eye.
_FEWEST_SHARED = 2
_LEAST_SHARE = 0.5
"""Of the distinct values of the column that has fewer."""
_NEARLY_UNIQUE = 0.9
"""Distinct values, as a share of the filled cells. A real key column often has a repeat or two."""

_YEAR = re.compile(YEAR)
_IDENTIFIER = re.compile(r"(?:^|_)(?:id|code|key|no|fips|zip)$")


class JoinColumn(NamedTuple):
    """A column that names things, as opposed to measuring them."""

    table: str
    column: Column
    values: frozenset[Value]
    is_key: bool


class Join(NamedTuple):
    left: JoinColumn
    right: JoinColumn
    shared: int
    """How many distinct values both have."""
    ignores_case: bool

    @property
    def sql(self) -> str:
        quote = get_dialect("sqlite").quote
        sides = [f"{quote(side.table)}.{quote(side.column.name)}" for side in (self.left, self.right)]
        if self.ignores_case:
            sides = [f"lower({side})" for side in sides]
        return (
            f"SELECT * FROM {quote(self.left.table)} JOIN {quote(self.right.table)} ON {' = '.join(sides)};"
        )


def join_columns(table: Table) -> list[JoinColumn]:
    """All that must be kept of a table to find its joins."""
    found = []
    for at, column in enumerate(table.columns[: len(table.columns) - table._origin_columns]):
        filled = [row[at] for row in table.rows if row[at] is not None]
        values = frozenset(filled)
        if len(values) >= _FEWEST_SHARED and _names_things(table, column, values):
            found.append(JoinColumn(table.name, column, values, len(values) >= _NEARLY_UNIQUE * len(filled)))
    return found


def _names_things(table: Table, column: Column, values: frozenset[Value]) -> bool:
    """Counts and ranks overlap by chance, so whole numbers count only as years or as identifiers."""
    if column.type != "integer":
        return column.type in ("text", "date", "timestamp")
    if column.name in table.primary_key or _IDENTIFIER.search(column.name):
        return True
    return not column.unit and all(_YEAR.fullmatch(str(value)) for value in values)


def best_join(left: list[JoinColumn], right: list[JoinColumn]) -> Join | None:
    """The pair of columns with the most values in common, if any pair has enough."""
    joins = [join for one in left for other in right if (join := _join(one, other))]
    return max(joins, key=lambda join: join.shared, default=None)


def _join(left: JoinColumn, right: JoinColumn) -> Join | None:
    if left.column.type != right.column.type or not (left.is_key or right.is_key):
        return None
    join = Join(left, right, len(left.values & right.values), ignores_case=False)
    if left.column.type == "text":
        shared = len(_lowered(left.values) & _lowered(right.values))
        if shared > join.shared:
            join = Join(left, right, shared, ignores_case=True)
    enough = max(_FEWEST_SHARED, _LEAST_SHARE * min(len(left.values), len(right.values)))
    return join if join.shared >= enough else None


def _lowered(values: frozenset[Value]) -> set[bytes]:
    """As SQLite's `lower`, which changes only ASCII letters."""
    return {str(value).encode(errors="replace").lower() for value in values}
