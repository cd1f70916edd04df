"""A list that is printed over several columns, to save space, becomes one column."""

from dataclasses import replace
from itertools import pairwise

from tablecrf.schema.draft import Draft, Field, gathered
from tablecrf.values.shapes import usual_shape


def as_one_column(draft: Draft) -> Draft:
    """The draft with one item a record. Columns with different headers or shapes of value are left apart."""
    columns = [field for field in draft.fields if not field.made_name]
    groups = draft.fields[len(columns) :]
    headers = {field.levels for field in columns}
    shapes = {usual_shape(field.texts) for field in columns}
    has_aggregates = draft.height > draft.records
    if len(columns) < 2 or len(headers) > 1 or len(shapes) > 1 or has_aggregates:
        return draft
    across = [(field, at) for at in range(draft.records) for field in columns if field.texts[at]]
    down = [(field, at) for field in columns for at in range(draft.records) if field.texts[at]]
    is_read_down = not groups and _count_in_order(down) > _count_in_order(across)
    picks = down if is_read_down else across
    items = gathered(picks, columns[0].levels)
    items.header_marks = columns[0].header_marks
    fields = [items, *(group.take([at for _, at in picks]) for group in groups)]
    return replace(draft, fields=fields, records=len(picks))


def _count_in_order(picks: list[tuple[Field, int]]) -> int:
    """How many items sort after the one before. A sorted list shows which way it is read."""
    texts = [field.texts[at].casefold() for field, at in picks]
    return sum(before <= after for before, after in pairwise(texts))
