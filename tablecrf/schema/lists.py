"""An enumeration that is flowed over several columns becomes one column."""

from dataclasses import replace
from itertools import pairwise

from tablecrf.schema.draft import Draft, Field, gathered
from tablecrf.schema.lines import usual_shape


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
