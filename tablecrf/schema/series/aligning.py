"""Gives tables that are to become one the same columns, in the same order."""

from dataclasses import replace

from tablecrf.grid import Value
from tablecrf.messages import rename_advice
from tablecrf.schema.draft import ADDED_COLUMN, ROW_SCALES
from tablecrf.table import Column, Table


def aligned(tables: list[Table]) -> list[Table]:
    """Each table with the columns that any of them has. Columns meet by name."""
    columns = _all_columns(tables)
    return [_with_own_scale(_with_own_units(with_columns(table, columns))) for table in tables]


def printed_columns(table: Table) -> list[Column]:
    """Without those that `--tidy` or `--flags` has added, which depend on the values: `built_note`."""
    return [column for column in table.columns if not is_added(column)]


def is_added(column: Column) -> bool:
    return bool(column.steps) and column.steps[0].startswith(ADDED_COLUMN)


def difference(columns: list[Column], known: list[Column]) -> str:
    """As `adds a and lacks b`, with the `--rename` that may mend it. Empty if the names are the same."""
    ours, theirs = ([column.name for column in some] for some in (columns, known))
    added = [name for name in ours if name not in theirs]
    lacking = [name for name in theirs if name not in ours]
    changes = [f"{verb} {', '.join(some)}" for verb, some in (("adds", added), ("lacks", lacking)) if some]
    return " and ".join(changes) + rename_advice(added, lacking) if changes else ""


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


def with_columns(table: Table, columns: list[Column]) -> Table:
    """The table with these columns in this order. Those that it lacks are empty."""
    places = {column.name: at for at, column in enumerate(table.columns)}
    picks = [places.get(column.name) for column in columns]
    if picks == list(range(len(table.columns))):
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


def _with_own_units(table: Table) -> Table:
    """Where another table needed a column of units, put this table's one unit into it too."""
    names = [column.name for column in table.columns]
    for at, column in enumerate(table.columns):
        if not column.unit or f"{column.name}_unit" not in names:
            continue
        place = names.index(f"{column.name}_unit")
        if is_added(table.columns[place]):
            columns = table.columns.copy()
            columns[at] = replace(column, unit=None)
            rows = [_with_unit(row, at, place, column.unit) for row in table.rows]
            aggregates = [_with_unit(row, at, place, column.unit) for row in table.aggregates]
            table = replace(table, columns=columns, rows=rows, aggregates=aggregates)
    return table


def _with_own_scale(table: Table) -> Table:
    """Where another table needed a scale for each row, put this table's one scale there too."""
    scales = {column.scale for column in table.columns} - {None}
    for at, column in enumerate(table.columns):
        if column.steps == (ROW_SCALES,) and len(scales) <= 1:
            scale = next(iter(scales), 1)
            rows, totals = (
                [(*row[:at], row[at] or scale, *row[at + 1 :]) for row in part]
                for part in (table.rows, table.aggregates)
            )
            columns = [replace(each, scale=None) for each in table.columns]
            return replace(table, columns=columns, rows=rows, aggregates=totals)
    return table


def _with_unit(row: tuple[Value, ...], at: int, place: int, unit: str) -> tuple[Value, ...]:
    return row if row[at] is None else (*row[:place], unit, *row[place + 1 :])
