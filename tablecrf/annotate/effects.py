"""Whether an edit has done what it was meant to. It is judged by its result, before it is saved."""

from collections.abc import Sequence

from tablecrf.errors import UsageError
from tablecrf.grid import cells
from tablecrf.table import Table
from tablecrf.tree import build_tree
from tablecrf.values.lines import quoted
from tablecrf.values.shapes import is_figure


def require_new_place(before: Sequence[Table], after: Sequence[Table], include_hidden: bool) -> None:
    """For a move or a join. Raises UsageError if it changes nothing, or takes figures from the records."""
    if list(map(_content, before)) == list(map(_content, after)):
        raise UsageError(
            "the result would stay as it is. The row has that place already, or one that no group column "
            "shows, as under a grand total"
        )
    kept = {place for table in after for place in _recorded_figures(table, include_hidden)}
    for table in before:
        for place, row in _recorded_figures(table, include_hidden).items():
            if place not in kept:
                raise UsageError(f"the figures of {row} would leave the records: give it another label first")


def require_type(table: Table, at: int, wanted: str | None) -> None:
    """Raises UsageError, with the value at fault if a warning has it, unless the column has that type."""
    column = table.columns[at]
    if wanted in (None, column.type):
        return
    reasons = (warning.partition(" stays text: ") for warning in table.warnings)
    names = {f"column {name}" for name in (column.name, table._choices[at].name)}
    reason = next((reason for about, _, reason in reasons if about in names), "its values would change")
    raise UsageError(f"{column.name} cannot be {wanted}: {reason}")


def _content(table: Table) -> object:
    return table.columns, table.rows, table.aggregates


def _recorded_figures(table: Table, include_hidden: bool) -> dict[str, str]:
    """The source rows that give figures to records, quoted, each by its first cell."""
    region = table._region
    if region is None or region.holds_pairs:
        return {}
    tree = build_tree(region, include_hidden)
    records = set(tree.records)
    return {
        region.grid.position_of(row, 0): quoted(row)
        for at, row in enumerate(region.grid.rows)
        if tree.continues.get(at, at) in records and any(map(is_figure, cells(row).values()))
    }
