"""`--provenance`: where in its source each record stands.

The places travel beside the rows, and become columns only at the end of a run. So they play no part in which
tables are merged or dropped as repeats, nor in a table's key.
"""

from dataclasses import replace

from tablecrf.schema.draft import ADDED_COLUMN, Draft
from tablecrf.schema.names import column_names
from tablecrf.table import Column, Origin, Table

_NAMES = ("source_row", "source_page")
_STEPS = (f"{ADDED_COLUMN} where each record stands in its source",)


def origins_of(draft: Draft) -> list[Origin]:
    """For each record, and then for each aggregate."""
    grid = draft.region.grid
    pages = {row.index: row.page for row in grid.rows}
    # A group's cell is in the row of its heading. After `--unpivot`, only the value may be in the record's.
    own = [field for field in draft.fields if not field.made_name] or draft.fields[-1:]
    holds_pairs = draft.region.holds_pairs
    origins = []
    for at in range(draft.height):
        cells = filter(None, (field.cell(at) for field in own))
        cell = min(cells, key=grid.line_of, default="") if holds_pairs else next(cells, "")
        if cell:
            line = grid.line_of(cell)
            first = draft.first_rows.get(line, line)
            origins.append(Origin(cell, first + 1, pages.get(first)))
        else:
            origins.append(Origin("", None, None))
    return origins


def with_provenance(table: Table) -> Table:
    """The table with a last column `source_row` and, if any of it is from a PDF, `source_page`."""
    count = 2 if any(origin.page for origin in table._origins) else 1
    names = column_names([*(column.name for column in table.columns), *_NAMES[:count]])[-count:]
    rows = [
        row + (origin.row, origin.page)[:count]
        for row, origin in zip([*table.rows, *table.aggregates], table._origins, strict=True)
    ]
    return replace(
        table,
        columns=[*table.columns, *(Column(name, None, "integer", steps=_STEPS) for name in names)],
        rows=rows[: len(table.rows)],
        aggregates=rows[len(table.rows) :],
        _origin_columns=table._origin_columns + count,
    )
