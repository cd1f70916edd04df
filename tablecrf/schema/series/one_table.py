"""`--name`: all the tables of a run become one, whose columns are those that any of them has."""

from dataclasses import replace

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm, rename_advice
from tablecrf.schema.merge import merge_family
from tablecrf.schema.names import table_name
from tablecrf.table import Column, Table


def as_one_table(tables: list[Table], name: str, *, always_with_source: bool) -> Table:
    """Columns meet by name. Several tables get a column `source`, as in `--merge`."""
    if len(tables) == 1 and not always_with_source:
        return replace(tables[0], name=table_name(name))
    columns = _all_columns(tables)
    merged = merge_family([_with_columns(table, columns) for table in tables])
    return replace(merged, name=table_name(name), warnings=[*merged.warnings, *_drift_warnings(tables)])


def _all_columns(tables: list[Table]) -> list[Column]:
    """Each name once. A new one goes after the column that it follows in its own table."""
    names: list[str] = []
    columns: dict[str, Column] = {}
    for table in tables:
        at = 0
        for column in table.columns:
            if column.name not in columns:
                columns[column.name] = column
                names.insert(at, column.name)
            at = names.index(column.name) + 1
    return [columns[name] for name in names]


def _with_columns(table: Table, columns: list[Column]) -> Table:
    """The table with these columns in this order. Those that it lacks are empty."""
    places = {column.name: at for at, column in enumerate(table.columns)}
    picks = [places.get(column.name) for column in columns]
    if picks == list(range(len(columns))):
        return table

    def arranged(rows: list[tuple[Value, ...]]) -> list[tuple[Value, ...]]:
        return [tuple(None if at is None else row[at] for at in picks) for row in rows]

    return replace(
        table,
        columns=[
            replace(column, unit=None, scale=None) if at is None else table.columns[at]
            for column, at in zip(columns, picks)
        ],
        rows=arranged(table.rows),
        aggregates=arranged(table.aggregates),
    )


def _drift_warnings(tables: list[Table]) -> list[str]:
    """One for each set of columns that differs from the first table's."""
    first = [column.name for column in tables[0].columns]
    warnings: dict[frozenset[str], str] = {}
    for table in tables:
        names = [column.name for column in table.columns]
        added = [name for name in names if name not in first]
        lacking = [name for name in first if name not in names]
        changes = [
            f"{verb} {', '.join(some)}" for verb, some in (("adds", added), ("lacks", lacking)) if some
        ]
        if changes:
            warning = f"{table.source}: beside the first table, table {table.table} {' and '.join(changes)}"
            warning += rename_advice(added, lacking)
            # Each is its own cause, so that every `--rename` is shown.
            cause = f"columns {added} for {lacking}"
            warnings.setdefault(frozenset(names), Caution(Harm.FORM, cause, warning))
    return list(warnings.values())
