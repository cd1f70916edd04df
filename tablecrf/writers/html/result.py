"""The result of a table: its typed records and totals, its notes, and the marks taken off its cells."""

from collections.abc import Iterable, Sequence

from tablecrf.grid import Value
from tablecrf.messages import counted
from tablecrf.table import Column, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import totals_name, totals_table
from tablecrf.writers.cells import Record
from tablecrf.writers.html.markup import (
    LONGEST_CELL,
    MOST_COLUMNS,
    both_ends,
    class_attribute,
    framed,
    listing,
    prose,
    text,
    with_gaps,
    wrapping,
)

_MOST_NOTES = 20
_MOST_MARKS = 5


def result_view(table: Table, most_rows: int) -> str:
    views = [records_view(table, table.name, table.rows, both_ends(len(table.rows), most_rows))]
    if totals := table.aggregates:
        views.append(records_view(table, totals_name(table), totals, both_ends(len(totals), most_rows)))
    return "".join(views) + notes_view(table)


def notes_view(table: Table) -> str:
    notes = [prose(note) for note in table.notes]
    marks = [
        text(f"“{mark.text}” was taken off {mark.column} at {mark.cell}")
        for mark in table.marks[:_MOST_MARKS]
    ]
    if len(table.marks) > _MOST_MARKS:
        marks.append(f"and {len(table.marks) - _MOST_MARKS:,} more")
    return listing("notes", notes, _MOST_NOTES) + listing("notes", marks)


def records_view(
    table: Table,
    name: str,
    rows: Sequence[Record],
    shown: Iterable[int],
    *,
    most_columns: int | None = MOST_COLUMNS,
    origins: Sequence[int | None] = (),
) -> str:
    """Some of the table's records, or of its totals. `origins` has the labelling page's row for each."""
    are_records = rows is table.rows
    columns = (table if are_records else totals_table(table)).columns[:most_columns]
    head = "".join(
        _column_head(column, are_records and column.name in table.primary_key) for column in columns
    )
    lines = {}
    for at in shown:
        origin = f' data-origin="{origins[at]}"' if origins and origins[at] is not None else ""
        lines[at] = f"<tr{origin}>{''.join(map(_value_cell, columns, rows[at]))}</tr>"
    body = with_gaps(lines, len(rows), len(columns))
    grid = f'<table class="result"><thead><tr>{head}</tr></thead>{body}</table>'
    count = counted(len(rows), "record" if are_records else "total")
    return f"<h3><code>{text(name)}</code> {count}</h3>{framed(grid, len(table.columns) - len(columns))}"


def _column_head(column: Column, is_key: bool) -> str:
    facts = " · ".join(filter(None, [column.type, column.unit, "key" if is_key else ""]))
    alignment = class_attribute("" if column.type == "text" else "right")
    name = text(column.name[0]) + text(column.name[1:]).replace("_", "_<wbr>")
    header = text(column.header or "")
    return f'<th scope="col"{alignment} title="{header}">{name}<small>{text(facts)}</small></th>'


def _value_cell(column: Column, value: Value) -> str:
    raw = "" if value is None else plain_text(value)
    content = '<i class="null">NULL</i>' if value is None else text(raw, LONGEST_CELL)
    return f"<td{class_attribute(wrapping(raw) if column.type == 'text' else 'right')}>{content}</td>"
