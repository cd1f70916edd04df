"""Drafts a table whose records run down: one field a column, and one more for each level of groups."""

from collections.abc import Sequence

from tablecrf.grid import Extra, Grid, Row, raised_marks
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft, Field, Order
from tablecrf.schema.structure.columns import Strip, fold_columns
from tablecrf.schema.structure.groups import Path
from tablecrf.schema.structure.header import levels_of
from tablecrf.schema.structure.placement import Labelled, Outline, notes_of, outline_of, title_of
from tablecrf.values import Shape
from tablecrf.values.marks import split_header_marks
from tablecrf.values.shapes import usual_shape

_GROUP_NAME = "row_group"

# These were chosen by eye on the corpus.
_LONGEST_NAME = 90
"""In characters. A longer text is taken for a sentence."""
_SPARSE_BELOW = 0.25
"""The share of its cells that a column of remarks in the margin may fill."""
_SHORTEST_ECHO = 3
"""A header of fewer characters, or over fewer cells, could begin each cell by chance."""


def draft_records(region: Region, rows: Labelled) -> Draft:
    """Place the rows, fold the slots into columns, and add a column for each level of groups."""
    outline = outline_of(rows)
    fields, captions = _without_captions(body_fields(region.grid, outline))
    fields += _group_fields(region.grid, outline.paths)
    notes = captions + notes_of(outline.notes)
    draft = Draft(region, fields, len(outline.records), title_of(outline.titles), notes)
    if outline.aggregates:
        has_hidden = any(row.hidden and not row.blank for row in region.grid.rows)
        draft.order = Order(outline.records_before, [row.indent for row in outline.records], has_hidden)
    return draft


def _without_captions(fields: list[Field]) -> tuple[list[Field], list[str]]:
    """A sentence over no values is a note, and so is the scattered text under one to the left of a table."""
    kept: list[Field] = []
    captions: list[str] = []
    for at, field in enumerate(fields):
        neighbour = fields[1] if at == 0 and len(fields) > 1 else None
        if _is_caption(field, neighbour):
            captions += [" ".join(field.levels), *dict.fromkeys(filter(None, field.texts))]
        else:
            kept.append(field)
    return kept, captions


def _is_caption(field: Field, neighbour: Field | None) -> bool:
    """`neighbour` is given for the first column only, which is a margin if the row labels come after it."""
    if len(field.header or "") <= _LONGEST_NAME:
        return False
    filled = list(filter(None, field.texts))
    if not filled:
        return True
    is_sparse = len(filled) < _SPARSE_BELOW * len(field.texts)
    has_sentence = any(len(text) > _LONGEST_NAME for text in filled)
    return is_sparse and has_sentence and neighbour is not None and usual_shape(neighbour.texts) is Shape.TEXT


def body_fields(grid: Grid, outline: Outline) -> list[Field]:
    """The table's own columns, without those for its groups."""
    body = outline.records + outline.aggregates
    if not body:
        return []
    header = _without_corner(outline.header) if outline.corner_is_group else outline.header
    strips = fold_columns(header, body, len(outline.records), may_be_flattened=grid.medium.may_hold_several)
    fields = [_field(grid, header, body, strip) for strip in strips]
    if grid.format == "html":
        _remove_echoed_headers(fields)
    return fields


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


def _without_corner(header: list[Row]) -> list[Row]:
    """The header without the text over the first column, for where that names a section instead."""
    corner = next((row.texts[0] for row in reversed(header) if row.texts[0]), "")
    rows = []
    for row in header:
        if row.texts[0] == corner:
            row = Row(row.index, ["", *row.texts[1:]], spans=row.spans, extras=row.extras)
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
    return Field(levels, strip.texts, position, strip.values, strip.extras, marks, header_cell)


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


def _group_fields(grid: Grid, paths: list[Path]) -> list[Field]:
    return [_group_field(grid, paths, level) for level in range(max(map(len, paths), default=0))]


def _group_field(grid: Grid, paths: list[Path], level: int) -> Field:
    headings = [path[level] if level < len(path) else None for path in paths]

    def position(at: int) -> str:
        heading = headings[at]
        if heading is None:
            return ""
        slot = next(slot for slot, text in enumerate(heading.row.texts) if text)
        return grid.position_of(heading.row, slot)

    # A heading's marks are listed once, at its first row.
    first_rows = {heading: at for at, heading in reversed(list(enumerate(headings))) if heading}
    extras = {}
    for heading, at in first_rows.items():
        if marks := raised_marks(heading.row):
            extras[at] = Extra(marks=tuple(marks))
    texts = [heading.text if heading else "" for heading in headings]
    return Field((), texts, position, extras=extras, made_name=_GROUP_NAME)
