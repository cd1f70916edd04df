"""Drafts a table whose records run down: one field a column, and one more for each level of groups."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tablecrf.grid import Extra, Grid, Row, raised_marks
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft, Field, Order, gathered
from tablecrf.schema.structure.columns import Strip, fold_columns
from tablecrf.schema.structure.groups import Path
from tablecrf.schema.structure.header import levels_of
from tablecrf.schema.structure.placement import Labelled, Outline, notes_of, outline_of, title_of
from tablecrf.values import Shape
from tablecrf.values.marks import split_header_marks
from tablecrf.values.shapes import usual_shape

_GROUP_NAME = "row_group"
_LONGEST_EMPTY_HEADER = 90


def draft_records(region: Region, rows: Labelled) -> Draft:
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
        if len(field.header or "") > _LONGEST_EMPTY_HEADER and _is_margin(
            field, fields[1:2] if at == 0 else []
        ):
            captions += [" ".join(field.levels), *dict.fromkeys(filter(None, field.texts))]
        else:
            kept.append(field)
    return kept, captions


def _is_margin(field: Field, stub: list[Field]) -> bool:
    filled = list(filter(None, field.texts))
    is_scattered = 4 * len(filled) < len(field.texts) and any(
        len(text) > _LONGEST_EMPTY_HEADER for text in filled
    )
    return not filled or (is_scattered and any(usual_shape(other.texts) is Shape.TEXT for other in stub))


def body_fields(grid: Grid, outline: Outline) -> list[Field]:
    body = outline.records + outline.aggregates
    if not body:
        return []
    header = _without_corner(outline.header) if outline.corner_is_group else outline.header
    strips = fold_columns(header, body, len(outline.records), may_be_flattened=grid.format != "html")
    fields = [_field(grid, header, body, strip) for strip in strips]
    # `Room 12` under `Room` is a name, but several such columns are a page for phones whose style sheet,
    # which hides the repeated header, was out of reach.
    echoes = [field for field in fields if grid.format == "html" and _echoes_header(field)]
    if len(echoes) > 1 and 2 * len(echoes) > len(fields):
        for field in echoes:
            field.texts = [text.removeprefix(field.levels[-1]).lstrip(": ") for text in field.texts]
    return fields


def _echoes_header(field: Field) -> bool:
    name = field.levels[-1] if field.levels else ""
    return len(name) > 2 and len(field.texts) > 2 and all(text.startswith(name) for text in field.texts)


def _without_corner(header: list[Row]) -> list[Row]:
    corner = next((row.texts[0] for row in reversed(header) if row.texts[0]), "")
    return [
        Row(row.index, ["", *row.texts[1:]], spans=row.spans, extras=row.extras)
        if row.texts[0] == corner
        else row
        for row in header
    ]


def _field(grid: Grid, header: Sequence[Row], body: Sequence[Row], strip: Strip) -> Field:
    marks = []
    for cell in sorted(strip.heads):
        row = header[cell.level]
        raised = row.extras[cell.slot].marks if row.extras and cell.slot in row.extras else ()
        if not (cell.level and row.spans and cell.slot in row.spans and row.spans[cell.slot].down):
            marks += [
                (mark, grid.position_of(row, cell.slot))
                for mark in (*split_header_marks(cell.text)[1], *raised)
            ]
    levels = tuple(split_header_marks(text)[0] for text in levels_of(strip.heads))
    slot, moved = strip.slot, strip.moved

    def position(at: int) -> str:
        return grid.position_of(body[at], moved.get(at, slot))

    leaf = max(strip.heads, default=None)
    header_cell = grid.position_of(header[leaf.level], leaf.slot) if leaf else ""
    return Field(levels, strip.texts, position, strip.values, strip.extras, marks, header_cell)


def _group_fields(grid: Grid, paths: list[Path]) -> list[Field]:
    return [_group_field(grid, paths, level) for level in range(max(map(len, paths), default=0))]


def _group_field(grid: Grid, paths: list[Path], level: int) -> Field:
    headings = [path[level] if level < len(path) else None for path in paths]

    def position(at: int) -> str:
        heading = headings[at]
        if heading is None:
            return ""
        return grid.position_of(
            heading.row, next(slot for slot, text in enumerate(heading.row.texts) if text)
        )

    firsts = {heading: at for at, heading in reversed(list(enumerate(headings))) if heading}
    extras = {
        at: Extra(marks=tuple(marks))
        for heading, at in firsts.items()
        if (marks := raised_marks(heading.row))
    }
    texts = [heading.text if heading else "" for heading in headings]
    return Field((), texts, position, extras=extras, made_name=_GROUP_NAME)


# An enumeration that is flowed over several columns becomes one column.


def unflowed(draft: Draft) -> Draft:
    """One item a record. Columns with different headers or kinds of value are real, and stay."""
    columns = [field for field in draft.fields if not field.made_name]
    groups = draft.fields[len(columns) :]
    is_flowed = (
        len({field.levels for field in columns}) == 1
        and len({usual_shape(field.texts) for field in columns}) == 1
    )
    if len(columns) < 2 or not is_flowed or draft.height > draft.records:
        return draft
    across = [(field, at) for at in range(draft.records) for field in columns if field.texts[at]]
    down = [(field, at) for field in columns for at in range(draft.records) if field.texts[at]]
    picks = down if not groups and _rises(down) > _rises(across) else across
    items = gathered(picks, columns[0].levels)
    items.header_marks = columns[0].header_marks
    fields = [items, *(group.take([at for _, at in picks]) for group in groups)]
    return replace(draft, fields=fields, records=len(picks))


def _rises(picks: list[tuple[Field, int]]) -> int:
    """How many items sort after the one before: a sorted list shows which way it is read."""
    texts = [field.texts[at].casefold() for field, at in picks]
    return sum(before <= after for before, after in pairwise(texts))
