"""Reads columns of a finished table again, from their printed text, in types and conventions from elsewhere.

Converting the values would not do: `Yes`, `1,200` and `-` would become `true`, `1200` and NULL.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse

from tablecrf.grid import Value
from tablecrf.messages import as_caution
from tablecrf.table import Answers, ColumnType, Table
from tablecrf.values.conversion import widest

_LEADING_ZERO = re.compile(r"0\d")
_GUESSES = ("guessed date order", "guessed decimal mark")


def with_evidence(table: Table, proven: Answers) -> Table:
    """The table with its doubtful dates and decimal marks read as other tables prove them."""
    own = table._conventions
    asked = {question for question, _ in own.assumed}
    new = {pair for pair in proven - own.borrowed - own.proven if pair[0] in asked}
    has_guessed = any(map(_is_guess, table.warnings))
    if not new or (new <= own.assumed and not has_guessed) or table._rebuild is None:
        return table
    rebuilt = table._rebuild({}, own.borrowed | proven)
    if (len(rebuilt.rows), len(rebuilt.aggregates)) != (len(table.rows), len(table.aggregates)):
        return table
    kinds = {column.name: widest(column.type) for column in table.columns if column.type != "text"}
    changed = {
        column.name: at
        for at, column in enumerate(rebuilt.columns)
        if kinds.get(column.name) == widest(column.type)
    }
    warnings = [warning for warning in table.warnings if not _is_guess(warning)]
    names = {column.name for column in table.columns}  # `--columns` may have dropped some.
    guesses = [each for each in map(as_caution, rebuilt.warnings) if _is_guess(each)]
    return replace(
        _with_columns_of(table, rebuilt, changed),
        warnings=[*warnings, *(guess for guess in guesses if names.issuperset(guess.columns))],
        _conventions=rebuilt._conventions,
        _parts=rebuilt._parts,
    )


def _is_guess(warning: str) -> bool:
    return as_caution(warning).cause in _GUESSES


def retyped(table: Table, wanted: Mapping[str, ColumnType]) -> Table:
    """The table with these columns in these types. A column that does not fit its type stays as it is."""
    types = {
        column.name: wanted[column.name]
        for at, column in enumerate(table.columns)
        if column.name in wanted and _may_reread(table, at, wanted[column.name])
    }
    if not types or table._rebuild is None:
        return table
    rebuilt = table._rebuild(types, table._conventions.borrowed)
    if (len(rebuilt.rows), len(rebuilt.aggregates)) != (len(table.rows), len(table.aggregates)):
        return table
    changed = {
        column.name: at for at, column in enumerate(rebuilt.columns) if types.get(column.name) == column.type
    }
    return _with_columns_of(table, rebuilt, changed) if changed else table


def _may_reread(table: Table, at: int, wanted: ColumnType) -> bool:
    """False where the values can be converted, and where `--type` would change what they mean."""
    own = table.columns[at].type
    if own == wanted:
        return False
    if wanted in ("text", "boolean"):
        return True
    if own != "text":
        return False
    values = [row[at] for row in table.rows if row[at] is not None]
    if wanted in ("integer", "decimal"):
        return not any(_LEADING_ZERO.match(str(value)) for value in values)  # `007` is not 7.
    return not any(str(value).isdigit() for value in values)  # They would be read as day numbers.


def _with_columns_of(table: Table, rebuilt: Table, changed: Mapping[str, int]) -> Table:
    """`changed` has the place in `rebuilt` of each column to take. Later steps may have added others."""
    places = [changed.get(column.name) for column in table.columns]

    def mixed(old: Sequence[tuple[Value, ...]], new: Sequence[tuple[Value, ...]]) -> list[tuple[Value, ...]]:
        return [
            tuple(value if at is None else new_row[at] for value, at in zip(old_row, places))
            for old_row, new_row in zip(old, new)
        ]

    def is_about_changed(warning: str) -> bool:
        return not changed.keys().isdisjoint(as_caution(warning).columns)

    return replace(
        table,
        columns=[column if at is None else rebuilt.columns[at] for column, at in zip(table.columns, places)],
        rows=mixed(table.rows, rebuilt.rows),
        aggregates=mixed(table.aggregates, rebuilt.aggregates),
        marks=[mark for mark in table.marks if mark.column not in changed]
        + [mark for mark in rebuilt.marks if mark.column in changed],
        warnings=[
            *filterfalse(is_about_changed, table.warnings),
            *filter(is_about_changed, rebuilt.warnings),
        ],
    )
