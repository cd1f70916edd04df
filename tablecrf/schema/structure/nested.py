"""New columns from the data tables that are nested in a column's cells."""

from collections.abc import Mapping
from dataclasses import replace

from tablecrf.messages import Caution, Harm, amended
from tablecrf.schema.draft import Draft, Field, Pick, gathered
from tablecrf.values.lines import line_text

GridId = int | str
_Children = dict[int, Draft]
"""The nested table of each record that has one."""
_FieldKey = tuple[tuple[str, ...], str, int]
"""What makes fields of two nested tables one column: header, made name, and place among namesakes."""
_MOST_WIDENING = 2
"""Nested tables share columns if together they need at most twice those of the widest. Chosen by eye."""


def absorb_nested(draft: Draft, drafts: Mapping[GridId, list[Draft]]) -> tuple[Draft, set[GridId]]:
    """The draft with new columns, and the ids of the nested grids that need no table of their own now."""
    absorbed: set[GridId] = set()
    has_repeated = False
    for at in reversed(range(len(draft.fields))):
        field = draft.fields[at]
        nested = [grid for extra in field.extras.values() for grid in extra.nested]
        absorbed.update(grid for grid in nested if all(map(_is_widget, drafts.get(grid, ()))))
        children = _children(field, drafts) if nested else {}
        is_one_each = all(child.records == 1 for child in children.values())
        # Only one column may repeat the records: two would give every pairing of their nested records.
        if children and (is_one_each or (not has_repeated and _may_repeat(draft, children))):
            draft = _with_columns(draft, at, children)
            absorbed.update(child.region.grid.id for child in children.values())
            has_repeated |= not is_one_each
    return draft, absorbed


def _is_widget(draft: Draft) -> bool:
    """True for a bar, a list or a pair of icons, which add nothing to the outer cell's text."""
    has_names = any(field.levels for field in draft.fields)
    return len(draft.fields) < 2 or (draft.records < 2 and not has_names)


def _children(field: Field, drafts: Mapping[GridId, list[Draft]]) -> _Children:
    """The column's nested tables, if they are alike enough to share columns."""
    children: _Children = {}
    for at, extra in field.extras.items():
        found = [draft for grid in extra.nested for draft in drafts.get(grid, ()) if not _is_widget(draft)]
        if len(found) > 1 or any(child.height > child.records for child in found):
            return {}
        if found:
            children[at] = found[0]
    widest = max((len(child.fields) for child in children.values()), default=0)
    names = {name for child in children.values() for name in _named_fields(child)}
    has_names = all(any(field.levels for field in child.fields) for child in children.values())
    return children if has_names and len(names) <= _MOST_WIDENING * widest else {}


def _may_repeat(draft: Draft, children: _Children) -> bool:
    """One table in one cell is more likely a table in a frame than the details of a record."""
    return len(children) > 1 and max(children) < draft.records


def _named_fields(child: Draft) -> dict[_FieldKey, Field]:
    named: dict[_FieldKey, Field] = {}
    counts: dict[tuple[str, ...], int] = {}
    for field in child.fields:
        counts[field.levels] = counts.get(field.levels, 0) + 1
        named[field.levels, field.made_name, counts[field.levels]] = field
    return named


def _with_columns(draft: Draft, column: int, children: _Children) -> Draft:
    """Repeat each outer row for each record of its nested table, as a cell that spans rows is repeated."""
    rows = [
        (at, inner)
        for at in range(draft.height)
        for inner in range(children[at].records if at in children else 1)
    ]
    outer = _without_children(draft.fields[column], children)
    outer_rows = [at for at, _ in rows]
    fields = [field.take(outer_rows) for field in draft.fields[:column]]
    if any(outer.texts):
        fields.append(outer.take(outer_rows))
    fields += _child_fields(outer, children, rows)
    fields += [field.take(outer_rows) for field in draft.fields[column + 1 :]]
    lines = [line for _, child in sorted(children.items()) for line in (child.title, *child.notes) if line]
    # The rows that a nested table's warnings name are its own, so they give way to the one that holds it.
    warnings = [
        amended(warning, rows=draft.rows_of(outer, [at]), columns=())
        for at, child in children.items()
        for warning in child.warnings
    ]
    extra_records = len(rows) - draft.height
    if extra_records:
        text = "records repeat, once for each record of the table nested in them: take care with sums"
        repeated = draft.rows_of(outer, (at for at in sorted(children) if children[at].records > 1))
        warnings.append(Caution(Harm.WRONG, "repeated records", text, repeated))
    return replace(
        draft,
        fields=fields,
        records=draft.records + extra_records,
        notes=list(dict.fromkeys([*draft.notes, *lines])),
        warnings=list(dict.fromkeys([*draft.warnings, *warnings])),
        order=None if extra_records else draft.order,
    )


def _child_fields(outer: Field, children: _Children, rows: list[tuple[int, int]]) -> list[Field]:
    """The nested tables' columns. `rows` has each new row's place in the outer table and in its own."""
    named = {at: _named_fields(child) for at, child in children.items()}
    outer_cell = outer.take([at for at, _ in rows]).cell
    added = []
    for key in dict.fromkeys(key for at in sorted(named) for key in named[at]):
        levels, made_name, _ = key
        picks: list[Pick] = [
            (named[at][key], inner) if key in named.get(at, ()) else None for at, inner in rows
        ]
        field = gathered(picks, (*outer.levels, *levels), made_name)
        field.cell = outer_cell
        field.header_marks = next(fields[key].header_marks for fields in named.values() if key in fields)
        added.append(field)
    return added


def _without_children(field: Field, children: _Children) -> Field:
    """The column with only the text that stands beside its nested tables."""
    texts = list(field.texts)
    for at, child in children.items():
        grid = child.region.grid.transposed() if child.region.grid.is_transposed else child.region.grid
        lines = [line_text(row) for row in grid.rows if not row.hidden]
        inner = " ".join(filter(None, [grid.caption, *lines]))
        texts[at] = " ".join(texts[at].replace(inner, " ", 1).split())
    extras = {at: extra for at, extra in field.extras.items() if at not in children}
    return replace(field, texts=texts, extras=extras)
