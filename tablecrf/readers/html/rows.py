"""Reads the rows of one table: which show, what their cells hold, and where those fall."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablecrf.grid import Grid, Row, Style
from tablecrf.readers.html.cascade import Attributes, Cascade, State
from tablecrf.readers.html.cells import CellReader
from tablecrf.readers.html.content import text_indent
from tablecrf.readers.html.spans import Run, Sizes, lay_out, parse_size
from tablecrf.readers.html.structure import RowGroup, cells_of
from tablecrf.readers.text import clean_text


class _Omitted(NamedTuple):
    """A hidden cell, and how many shown cells are before it in its row."""

    after: int
    text: str


@dataclass(slots=True)
class _Group:
    rows: list[Row] = field(default_factory=list)
    sizes: dict[int, Sizes] = field(default_factory=dict)
    """By `Row.index`."""


class RowReader:
    def __init__(
        self, cascade: Cascade, cells: CellReader, check_cells: Callable[[int], None], *, include_hidden: bool
    ) -> None:
        self._cascade = cascade
        self._cells = cells
        self._check_cells = check_cells
        self._include_hidden = include_hidden
        self._cell_count = 0

    def fill(self, grid: Grid, row_groups: list[RowGroup]) -> None:
        """Give the grid its rows, columns and warnings."""
        omitted: dict[int, list[_Omitted]] = {}
        groups: list[_Group] = []
        for row_group in row_groups:
            first_index = groups[-1].rows[-1].index + 1 if groups else 0
            if row_group.rows:
                groups.append(self._read_group(row_group, first_index, omitted))
        groups.sort(key=lambda group: group.rows[0].section == "foot")
        grid.rows = [row for group in groups for row in group.rows]
        if _is_collapsed(grid.rows):
            for row in grid.rows:
                row.hidden = False
        runs = [run for group in groups for run in self._runs(group)]
        width, cost = lay_out(runs, lambda cost: self._check_cells(self._cell_count + cost))
        self._cell_count += cost
        grid.columns = _source_columns(grid.rows, width, omitted)
        if texts := [cell.text for cells in omitted.values() for cell in cells if cell.text]:
            count = "1 hidden cell is" if len(texts) == 1 else f"{len(texts):,} hidden cells are"
            grid.warnings.append(f"{count} left out, such as {texts[0][:40]!r} (--include-hidden keeps them)")

    def _read_group(
        self, row_group: RowGroup, first_index: int, omitted: dict[int, list[_Omitted]]
    ) -> _Group:
        cascade = self._cascade
        group = _Group()
        group_state = cascade.state_of(row_group.node)
        is_aria = row_group.rows[0].tag != "tr"
        group_hidden = not is_aria and group_state.flow == "none"
        for index, node in enumerate(row_group.rows, first_index):
            state = (
                cascade.state_of(node) if is_aria else cascade.child(group_state, node, "tr", node.attributes)
            )
            row = Row(index, [], section=row_group.section)
            row.hidden = group_hidden or state.flow == "none" or state.look.invisible
            if state.look.invisible:
                state = cascade.made_visible(state)
            sizes, left_out = self._read_cells(row, node, state, keep_hidden=self._include_hidden)
            if left_out and not row.texts:
                row.hidden = True
                sizes, left_out = self._read_cells(row, node, state, keep_hidden=True)
            if sizes:
                group.sizes[index] = sizes
            if left_out:
                omitted[index] = left_out
            group.rows.append(row)
        return group

    def _read_cells(
        self, row: Row, node: LexborNode, row_state: State, *, keep_hidden: bool
    ) -> tuple[Sizes, list[_Omitted]]:
        cascade, texts = self._cascade, row.texts
        styles: list[Style] = []
        sizes: Sizes = {}
        left_out: list[_Omitted] = []
        is_aria = node.tag != "tr"
        has_text = False
        for cell in cells_of(node) if is_aria else node.iter():
            tag, attributes = cell.tag, cell.attributes
            if is_aria:
                state = cascade.state_of(cell)
            elif tag == "td" or tag == "th":
                state = cascade.child(row_state, cell, tag, attributes)
            else:
                continue
            if keep_hidden and state.look.invisible:
                state = cascade.made_visible(state)
            child = cell.first_child
            raw = "" if child is None else child.text_content if child.next is None else None
            if raw is not None and state.is_plain:
                text, style, extra = clean_text(raw), state.style, None
                indent = 0.0 if has_text else text_indent(raw, state)
            else:
                text, style, indent, extra = self._cells.read(cell, state)
            if state.flow == "none" and not keep_hidden:
                left_out.append(_Omitted(len(texts), text))
                continue
            if extra:
                row.extras = row.extras or {}
                row.extras[len(texts)] = extra
            if attributes and (size := _size(attributes, is_aria)) != (1, 1):
                sizes[len(texts)] = size
            if text and not has_text:
                has_text, row.indent = True, indent
            texts.append(text)
            styles.append(style)
        row.styles = styles
        return sizes, left_out

    def _runs(self, group: _Group) -> list[Run]:
        """A browser lays out the rows that show as if the others were not there."""
        parts = [group.rows]
        if group.sizes and not self._include_hidden:
            parts = [[row for row in group.rows if not row.hidden]]
            parts += [list(rows) for hidden, rows in groupby(group.rows, lambda row: row.hidden) if hidden]
        return [
            Run(rows, {at: group.sizes[row.index] for at, row in enumerate(rows) if row.index in group.sizes})
            for rows in parts
        ]


def _size(attributes: Attributes, is_aria: bool) -> tuple[int, int]:
    if is_aria:
        return parse_size(attributes.get("aria-rowspan"), attributes.get("aria-colspan"))
    return parse_size(attributes.get("rowspan"), attributes.get("colspan"))


def _is_collapsed(rows: list[Row]) -> bool:
    """True if the body is hidden but for its headers or a title, as it is until a reader clicks."""
    body = [row for row in rows if row.section == "body"]
    if not any(row.hidden for row in body):
        return False
    shown = [row for row in body if not row.hidden and any(row.texts)]
    if shown and shown[0] is body[0] and len(shown[0].texts) == 1:
        del shown[0]
    return all(style.header for row in shown for text, style in zip(row.texts, row.styles or ()) if text)


def _source_columns(rows: list[Row], width: int, omitted: dict[int, list[_Omitted]]) -> Sequence[int]:
    """Leave a gap for each hidden column, as the first plain row shows them."""
    plain = next((row for row in rows if not row.spans and not row.hidden), None) if omitted else None
    if plain is None or plain.index not in omitted:
        return range(width)
    gaps = [cell.after for cell in omitted[plain.index]]
    return [slot + bisect_right(gaps, slot) for slot in range(width)]
