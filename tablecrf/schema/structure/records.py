"""Drafts a table whose records run down: one field a column, and one more for each level of groups."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tablecrf.grid import PLAIN, Extra, Grid, Row, continues, raised_marks
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft, Field, Order, add_marks, gathered
from tablecrf.schema.structure.columns import Strip, fold_columns
from tablecrf.schema.structure.header import levels_of
from tablecrf.schema.structure.titles import title_and_notes
from tablecrf.tree import Tree
from tablecrf.tree.result import Group
from tablecrf.values.marks import split_header_marks
from tablecrf.values.shapes import is_figure

_GROUP_NAME = "row_group"
_DESCRIPTION_NAME = "description"

_SHORTEST_ECHO = 3
"""A header of fewer characters, or over fewer cells, could begin each cell by chance."""


def draft_records(region: Region, tree: Tree) -> Draft:
    """Fold the slots into columns, then add those of the records' second lines, and one a level of groups."""
    grid, body = region.grid, tree.records + tree.totals
    header = _without_corner(tree.frame.header, tree.frame.section_corner)
    fields = body_fields(grid, header, [tree.rows[at] for at in body], len(tree.records))
    for field in fields:
        field.holds_labels = field.slot in tree.label_slots
    fields = _without_totals_only(fields, len(tree.records))
    fields += _second_line_fields(grid, tree, body) + _group_fields(grid, tree, body)
    title, notes = title_and_notes(tree.frame)
    draft = Draft(region, fields, len(tree.records), title, notes)
    for piece, owner in sorted(tree.continues.items()):
        if piece < owner:
            draft.first_rows.setdefault(grid.rows[owner].index, grid.rows[piece].index)
    if tree.totals:
        draft.order = _order(grid, tree, body)
    return draft


def _order(grid: Grid, tree: Tree, body: list[int]) -> Order:
    records_before = [bisect_left(tree.records, total) for total in tree.totals]
    cell_of = {at: cell for cell, at in enumerate(body)}
    parts = {
        cell_of[at]: found._replace(rows=[cell_of[row] for row in found.rows])
        for at, found in tree.parts.items()
        if cell_of[at] >= len(tree.records)
    }
    has_hidden = any(row.hidden and not row.blank for row in grid.rows)
    return Order(records_before, parts, has_hidden)


def _without_totals_only(fields: list[Field], records: int) -> list[Field]:
    """An unnamed column with nothing but the labels of totals goes. Each label moves to another column."""
    leaving = [
        field
        for field in fields
        if records
        and not field.levels
        and not any(field.texts[:records])
        and not any(map(is_figure, filter(None, field.texts)))
    ]
    kept = [field for field in fields if not any(field is other for other in leaving)]
    if not kept:
        return fields
    for field in leaving:
        _move_labels(field, kept[0])
    return kept


def _move_labels(source: Field, target: Field) -> None:
    """Into an empty cell, or else beside the cell's value as a mark."""
    texts = list(target.texts)
    for at, label in enumerate(source.texts):
        marks = source.extras[at].marks if at in source.extras else ()
        if label and texts[at]:
            marks = (label, *marks)
        elif label:
            texts[at] = label
        add_marks(target.extras, at, marks)
    target.texts = texts


def _second_line_fields(grid: Grid, tree: Tree, body: list[int]) -> list[Field]:
    owners = [at for at in body if at in tree.second_lines]
    lines = [tree.rows[tree.second_lines[at]] for at in owners]
    line_of = {at: line for line, at in enumerate(owners)}
    fields = []
    for field in body_fields(grid, tree.second_header, lines, len(lines)):
        picks = [(field, line_of[at]) if at in line_of else None for at in body]
        spread = gathered(picks, field.levels, "" if field.levels else _DESCRIPTION_NAME)
        fields.append(replace(spread, header_marks=field.header_marks, header_cell=field.header_cell))
    return fields


def body_fields(grid: Grid, header: Sequence[Row], body: Sequence[Row], records: int) -> list[Field]:
    """The table's own columns. The first `records` rows of the body are records, and the rest totals."""
    if not body:
        return []
    strips = fold_columns(header, body, records, may_be_flattened=grid.medium.may_hold_several)
    fields = [_field(grid, header, body, strip) for strip in strips]
    if grid.format == "html":
        _remove_echoed_headers(fields)
        if _has_stray_header_cell(header, body) and len(fields) == grid.width:
            return _with_names_moved_left(fields)
    return fields


def _has_stray_header_cell(header: Sequence[Row], body: Sequence[Row]) -> bool:
    """True if the header has an empty cell over figures, and every row has one cell fewer than it has."""
    if len(header) != 1 or header[0].spans or header[0].texts.count("") != 1:
        return False
    gap = header[0].texts.index("")
    # The reader pads a short row with `PLAIN`. An empty `td` has a style of its own.
    are_short = all(row.styles and row.styles[-1] is PLAIN and not row.spans for row in body)
    return gap > 0 and are_short and all(is_figure(row.texts[gap]) for row in body)


def _with_names_moved_left(fields: list[Field]) -> list[Field]:
    gap = next(at for at, field in enumerate(fields) if not field.levels)
    moved = [
        replace(field, levels=named.levels, header_marks=named.header_marks, header_cell=named.header_cell)
        for field, named in pairwise(fields[gap:])
    ]
    return fields[:gap] + moved


def _remove_echoed_headers(fields: list[Field]) -> None:
    """Take the header off each cell, where most columns repeat it there: `Price: 4` under `Price`.

    Such a page is made for phones, and the style sheet that hides the repeats was out of reach.
    One such column is left alone, since `Room 12` under `Room` is a name.
    """
    echoes = [field for field in fields if _echoes_header(field)]
    if len(echoes) > 1 and len(echoes) > len(fields) / 2:
        for field in echoes:
            field.texts = [text.removeprefix(field.levels[-1]).lstrip(": ") for text in field.texts]


def _echoes_header(field: Field) -> bool:
    name = field.levels[-1] if field.levels else ""
    if min(len(name), len(field.texts)) < _SHORTEST_ECHO:
        return False
    return all(text.startswith(name) for text in field.texts)


def _without_corner(header: list[Row], corner: str) -> list[Row]:
    """The header without the text over the first column, for where that names a section instead."""
    rows = []
    for row in header:
        if corner and row.texts[0] == corner:
            width = next((slot for slot in range(1, len(row.texts)) if not continues(row, slot)), 1)
            row = Row(row.index, [""] * width + row.texts[width:], spans=row.spans, extras=row.extras)
        rows.append(row)
    return rows


def _field(grid: Grid, header: Sequence[Row], body: Sequence[Row], strip: Strip) -> Field:
    marks = _header_marks(grid, header, strip)
    levels = tuple(split_header_marks(text)[0] for text in levels_of(strip.heads))
    slot, moved = strip.slot, strip.moved

    def position(at: int) -> str:
        return grid.position_of(body[at], moved.get(at, slot))

    leaf = max(strip.heads, default=None)
    header_cell = grid.position_of(header[leaf.level], leaf.slot) if leaf else ""
    return Field(levels, strip.texts, position, strip.values, strip.extras, marks, header_cell, slot=slot)


def _header_marks(grid: Grid, header: Sequence[Row], strip: Strip) -> list[tuple[str, str]]:
    """The marks of the header cells over a column, each with its source position."""
    marks = []
    for cell in sorted(strip.heads):
        row = header[cell.level]
        span = (row.spans or {}).get(cell.slot)
        if cell.level and span and span.down:  # The level above has given this cell's marks.
            continue
        raised = row.extras[cell.slot].marks if row.extras and cell.slot in row.extras else ()
        written = split_header_marks(cell.text)[1]
        marks += [(mark, grid.position_of(row, cell.slot)) for mark in (*written, *raised)]
    return marks


def _group_fields(grid: Grid, tree: Tree, body: list[int]) -> list[Field]:
    if not tree.groups:
        return []
    paths = [tree.groups.get(at, ()) for at in body]
    return [
        _group_field(grid, tree, [path[level] if level < len(path) else None for path in paths])
        for level in range(max(map(len, paths)))
    ]


def _group_field(grid: Grid, tree: Tree, groups: list[Group | None]) -> Field:
    def position(at: int) -> str:
        group = groups[at]
        return grid.position(group.at, group.slot) if group else ""

    # A heading's marks are listed once, at its first row. Those of a row of figures are listed with that row.
    first_rows = {group: at for at, group in reversed(list(enumerate(groups))) if group}
    has_figures = {*tree.records, *tree.totals}
    extras = {}
    for group, at in first_rows.items():
        if group.at not in has_figures and (marks := raised_marks(tree.rows[group.at])):
            extras[at] = Extra(marks=tuple(marks))
    texts = [group.text if group else "" for group in groups]
    return Field((), texts, position, extras=extras, made_name=_GROUP_NAME)
