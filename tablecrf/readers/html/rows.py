"""Reads the rows of one table: which show, what their cells hold, and where those fall."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from selectolax.lexbor import LexborNode

from tablecrf.grid import Grid, Row, Style
from tablecrf.messages import Caution, Harm
from tablecrf.readers.css.cascade import Attributes, Cascade, State
from tablecrf.readers.html.cells import CellReader
from tablecrf.readers.html.content import text_indent
from tablecrf.readers.html.elements import RowGroup, cells_of
from tablecrf.readers.html.spans import RowRun, Sizes, lay_out, parse_size
from tablecrf.readers.text import clean_text

_SPAN_ATTRIBUTES = frozenset(["rowspan", "colspan", "aria-rowspan", "aria-colspan"])
_QUOTED_CHARACTERS = 40


@dataclass(slots=True)
class _Hidden:
    """The cells of a table that are left out."""

    texts: list[str] = field(default_factory=list)
    gaps: dict[int, list[int]] = field(default_factory=dict)
    """By `Row.index`: for each cell that takes no slot, how many shown cells are before it."""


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
        hidden = _Hidden()
        groups = self._read_groups(row_groups, hidden)
        grid.rows = [row for group in groups for row in group.rows]
        if _is_collapsed(grid.rows):
            for row in grid.rows:
                row.hidden = False
        runs = [run for group in groups for run in self._runs(group)]
        width, cost = lay_out(runs, lambda cost: self._check_cells(self._cell_count + cost))
        self._cell_count += cost
        grid.columns = _source_columns(grid.rows, width, hidden.gaps)
        grid.warnings += _warnings(hidden.texts)

    def _read_groups(self, row_groups: list[RowGroup], hidden: _Hidden) -> list[_Group]:
        """In the order that they are drawn in: only the first header and the first footer are moved."""
        placed: list[tuple[int, _Group]] = []
        free_places = {-1, 1}
        first_index = 0
        for row_group in row_groups:
            place = self._cascade.state_of(row_group.node).computed.group_place
            place = place if place in free_places else 0
            free_places.discard(place)
            if row_group.rows:
                placed.append((place, self._read_group(row_group, first_index, hidden)))
                first_index += len(row_group.rows)
        return [group for _, group in sorted(placed, key=itemgetter(0))]

    def _read_group(self, row_group: RowGroup, first_index: int, hidden: _Hidden) -> _Group:
        cascade = self._cascade
        group = _Group()
        group_state = cascade.state_of(row_group.node)
        is_aria = row_group.rows[0].tag != "tr"
        group_hidden = not is_aria and group_state.flow == "none"
        for index, node in enumerate(row_group.rows, first_index):
            if is_aria:
                state = cascade.state_of(node)
            else:
                state = cascade.child(group_state, node, "tr", node.attributes)
            row = Row(index, [], section=row_group.section)
            if is_aria and node.parent is not None and node.parent.mem_id != row_group.node.mem_id:
                group_hidden = cascade.state_of(node.parent).flow == "none"
            row.hidden = group_hidden or state.flow == "none" or state.computed.invisible
            if state.computed.invisible:
                state = cascade.made_visible(state)
            if sizes := self._read_cells(row, node, state, None if self._include_hidden else hidden):
                group.sizes[index] = sizes
            group.rows.append(row)
        return group

    def _read_cells(self, row: Row, node: LexborNode, row_state: State, hidden: _Hidden | None) -> Sizes:
        """Give the row its own cells, side by side. Hidden ones go to `hidden`, if there is one."""
        cells = self._cells_with_states(node, row_state)
        if cells and all(state.flow == "none" for _, _, state in cells):
            row.hidden, hidden = True, None
        texts = row.texts
        styles: list[Style] = []
        sizes: Sizes = {}
        has_text = False
        for cell, attributes, state in cells:
            if state.flow == "none" or state.computed.invisible:
                if hidden is None:
                    state = self._cascade.made_visible(state)
                else:
                    hidden.texts.append(self._cells.read(cell, self._cascade.made_visible(state)).text)
                    if state.flow == "none":
                        hidden.gaps.setdefault(row.index, []).append(len(texts))
                        continue
            # Most cells hold one piece of text or none, and need no walk. `raw` is None for the others.
            child = cell.first_child
            if child is None:
                raw: str | None = ""
            else:
                raw = child.text_content if child.next is None else None
            if raw is not None and state.is_plain and not state.may_mean_minus:
                text, style = clean_text(raw), state.style
                indent = 0.0 if has_text else text_indent(raw, state)
            else:
                text, style, indent, extra = self._cells.read(cell, state)
                if extra:
                    row.extras = row.extras or {}
                    row.extras[len(texts)] = extra
            if not _SPAN_ATTRIBUTES.isdisjoint(attributes) and (size := _size(attributes, node)) != (1, 1):
                sizes[len(texts)] = size
            if text and not has_text:
                has_text, row.indent = True, indent
            texts.append(text)
            styles.append(style)
        row.styles = styles
        return sizes

    def _cells_with_states(self, row: LexborNode, state: State) -> list[tuple[LexborNode, Attributes, State]]:
        if row.tag != "tr":
            return [(cell, cell.attributes, self._cascade.state_of(cell)) for cell in cells_of(row)]
        child = self._cascade.child
        return [
            (cell, attributes := cell.attributes, child(state, cell, tag, attributes))
            for cell in row.iter()
            if (tag := cell.tag) == "td" or tag == "th"
        ]

    def _runs(self, group: _Group) -> list[RowRun]:
        """A browser lays out the rows that show as if the others were not there."""
        parts = [group.rows]
        if group.sizes and not self._include_hidden:
            parts = [[row for row in group.rows if not row.hidden]]
            parts += [list(rows) for hidden, rows in groupby(group.rows, lambda row: row.hidden) if hidden]
        return [
            RowRun(
                rows, {at: group.sizes[row.index] for at, row in enumerate(rows) if row.index in group.sizes}
            )
            for rows in parts
        ]


def _size(attributes: Attributes, row: LexborNode) -> tuple[int, int]:
    if row.tag != "tr":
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


def _source_columns(rows: list[Row], width: int, gaps: dict[int, list[int]]) -> Sequence[int]:
    """Leave a gap for each hidden column, as the first plain row shows them."""
    plain = next((row for row in rows if not row.spans and not row.hidden), None) if gaps else None
    if plain is None or plain.index not in gaps:
        return range(width)
    return [slot + bisect_right(gaps[plain.index], slot) for slot in range(width)]


def _warnings(hidden_texts: list[str]) -> Iterator[str]:
    if texts := [text for text in hidden_texts if text]:
        count = "1 hidden cell is" if len(texts) == 1 else f"{len(texts):,} hidden cells are"
        yield Caution(
            Harm.LEFT_OUT,
            "hidden cells",
            f"{count} left out, such as {texts[0][:_QUOTED_CHARACTERS]!r} (--include-hidden keeps them)",
        )
