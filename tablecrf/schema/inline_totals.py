"""`--totals inline`: the totals go back among the records, for a statement that is read line by line."""

from bisect import bisect_right
from dataclasses import replace
from functools import cache

from tablecrf.grid import Value
from tablecrf.schema.draft import Draft
from tablecrf.schema.keys import is_unique
from tablecrf.schema.names import column_names
from tablecrf.table import Column, Mark, Table
from tablecrf.values.conversion import common_type, fit, type_holding

_ROW_KIND = "row_kind"


def places_of_totals(draft: Draft) -> list[int]:
    """For each aggregate, how many records stood above it."""
    aggregates = range(draft.records, draft.height)
    if not aggregates:
        return []
    if draft.order and len(draft.order.records_before) == len(aggregates):
        return draft.order.records_before
    # Reshaping has multiplied the rows, but each still knows the source cell that it came from.
    grid = draft.region.grid
    displayed_at = {row.index: at for at, row in enumerate(grid.rows)}

    @cache
    def source_row(at: int) -> int:
        name = next(filter(None, (field.cell(at) for field in draft.fields)))
        return displayed_at.get(grid.line_of(name), len(grid.rows))

    return [bisect_right(range(draft.records), source_row(at), key=source_row) for at in aggregates]


def with_totals_inline(table: Table) -> Table:
    """All rows in source order, with a column `row_kind` that is `record` or `total`."""
    if any(column.name.startswith(_ROW_KIND) and column.header is None for column in table.columns):
        return table
    order = _source_order(table)
    table = _in_common_types(table)
    at = len(table.columns) - table._origin_columns
    rows: list[tuple[Value, ...]] = []
    for part, index in order:
        row = getattr(table, part)[index]
        rows.append((*row[:at], "record" if part == "rows" else "total", *row[at:]))

    starts = {"rows": 0, "aggregates": len(table.rows)}
    origins = [table._origins[starts[part] + index] for part, index in order] if table._origins else []
    names = [column.name for column in table.columns]
    row_kind = Column(column_names([*names, _ROW_KIND])[-1], None, "text")
    columns = [*table.columns[:at], row_kind, *table.columns[at:]]
    names.insert(at, row_kind.name)
    return replace(
        table,
        columns=columns,
        rows=rows,
        aggregates=[],
        marks=_moved_marks(table.marks, order),
        primary_key=[key for key in table.primary_key if is_unique([row[names.index(key)] for row in rows])],
        _records_before=[],
        _origins=origins,
    )


def _in_common_types(table: Table) -> Table:
    """Each column in a type that holds its totals too.

    A remark in a row of totals does not turn a column of figures into text. It stays among the marks.
    """
    columns, aggregates = [], [list(row) for row in table.aggregates]
    for at, column in enumerate(table.columns):
        for row in aggregates if at else ():
            if not common_type([column.type, type_holding([row[at]], column.type)]):
                row[at] = None
        of_totals = type_holding((row[at] for row in aggregates), column.type)
        columns.append(replace(column, type=common_type([column.type, of_totals]) or "text"))
    types = [column.type for column in columns]
    rows = table.rows if columns == table.columns else [tuple(map(fit, row, types)) for row in table.rows]
    return replace(
        table, columns=columns, rows=rows, aggregates=[tuple(map(fit, row, types)) for row in aggregates]
    )


def _source_order(table: Table) -> list[tuple[str, int]]:
    """Each row as the name of its list, `rows` or `aggregates`, and its index there."""
    places = table._records_before
    if len(places) != len(table.aggregates):  # A program has changed the table.
        places = [len(table.rows)] * len(table.aggregates)
    # At an equal place, a total sorts before the record, since `aggregates` sorts before `rows`.
    totals = [(place, "aggregates", index) for index, place in enumerate(places)]
    records = [(index, "rows", index) for index in range(len(table.rows))]
    return [(part, index) for _, part, index in sorted(totals + records)]


def _moved_marks(marks: list[Mark], order: list[tuple[str, int]]) -> list[Mark]:
    new_rows = {old: new for new, old in enumerate(order)}
    return [
        mark if mark.row is None else mark._replace(part="rows", row=new_rows[mark.part, mark.row])
        for mark in marks
    ]
