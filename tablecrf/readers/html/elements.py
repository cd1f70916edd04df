"""Which elements are a table's rows and cells, for `<table>` and for ARIA roles."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablecrf.grid import Section
from tablecrf.readers.css.defaults import NEVER_SHOWN

TABLE_ROLES = ("table", "grid", "treegrid")
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")
_SECTIONS: dict[str | None, Section] = {"thead": "head", "tbody": "body", "tfoot": "foot"}
_SMALLEST_GRID_CELLS = 4  # Two rows of two.


class RowGroup(NamedTuple):
    node: LexborNode
    section: Section
    rows: list[LexborNode]


def row_groups(table: LexborNode) -> list[RowGroup]:
    """The table's `thead`, `tbody` and `tfoot` in source order. An ARIA table has one group."""
    if table.tag != "table":
        return [RowGroup(table, "body", list(_with_role(table, ("row",))))]
    return [
        RowGroup(node, _SECTIONS[node.tag], [row for row in node.iter() if row.tag == "tr"])
        for node in table.iter()
        if node.tag in _SECTIONS
    ]


def cells_of(row: LexborNode) -> list[LexborNode]:
    if row.tag == "tr":
        return [cell for cell in row.iter() if cell.tag in ("td", "th")]
    return list(_with_role(row, _CELL_ROLES))


def _with_role(root: LexborNode, roles: Collection[str]) -> Iterator[LexborNode]:
    """The outermost such elements below `root`, but not those of a nested table."""
    pending = list(root.iter())[::-1]
    while pending:
        node = pending.pop()
        role = node.attributes.get("role")
        if node.tag == "table" or role in TABLE_ROLES:
            continue
        if role in roles:
            yield node
        else:
            pending.extend(list(node.iter())[::-1])


def obvious_layout(groups: list[RowGroup], tables: Collection[int]) -> str:
    """Why these rows cannot be a data table, if markup alone tells. `tables` has every table's `mem_id`."""
    cell_count = wrapping_cells = 0
    has_text = is_wide = False
    rows = [row for group in groups for row in group.rows]
    for row in rows:
        cells = cells_of(row)
        cell_count += len(cells)
        is_wide = is_wide or len(cells) > 1
        for cell in cells:
            if not has_text:
                has_text, has_table = _contents(cell, tables)
                wrapping_cells += has_table
        if has_text and cell_count > 1:
            return ""
    if has_text:
        return "it has a single cell"
    if not wrapping_cells:
        return "it has no text"
    # A full grid of small tables may be data, each value in a box of its own.
    if is_wide and len(rows) > 1 and wrapping_cells >= _SMALLEST_GRID_CELLS:
        return ""
    return "it only wraps other tables"


def _contents(cell: LexborNode, tables: Collection[int]) -> tuple[bool, bool]:
    """Whether a cell has text outside nested tables and, if not, whether it has such a table."""
    has_table = False
    pending = [cell]
    while pending:
        for node in pending.pop().iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                if (node.text_content or "").strip():
                    return True, has_table
            elif node.mem_id in tables:
                has_table = True
            elif tag in ("img", "input"):
                if node.attrs.get("alt" if tag == "img" else "value"):
                    return True, has_table
            elif tag not in NEVER_SHOWN:
                pending.append(node)
    return False, has_table
