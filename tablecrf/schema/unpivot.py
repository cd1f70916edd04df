"""`--unpivot`: a matrix becomes one record for each inner cell."""

from dataclasses import replace

from tablecrf.schema.draft import Draft, Field, gathered
from tablecrf.schema.lines import is_period, usual_shape
from tablecrf.values import Shape, loose_number


def unpivoted(draft: Draft) -> Draft:
    """The row labels, a column for each level of the header, the value, and the groups."""
    inner = _inner_fields(draft)
    if len(inner) < 2:
        return draft
    is_inner = {id(field) for field in inner}
    positions = [at for at in range(draft.height) for _ in inner]
    outer = [field.take(positions) for field in draft.fields if id(field) not in is_inner]
    values = gathered([(field, at) for at in range(draft.height) for field in inner], made_name="value")
    values.header_marks = [mark for field in inner for mark in field.header_marks]
    is_even = len({len(field.levels) for field in inner}) == 1
    levels = zip(*(field.levels if is_even else (field.header or "",) for field in inner))
    variables = [Field((), texts * draft.height, values.cell, made_name="variable") for texts in levels]
    stubs, made = [f for f in outer if not f.made_name], [f for f in outer if f.made_name]
    return replace(
        draft, fields=[*stubs, *variables, values, *made], records=draft.records * len(inner), order=None
    )


def _inner_fields(draft: Draft) -> list[Field]:
    """The last columns, if they all hold the same quantity."""
    fields = [field for field in draft.fields if not field.made_name]
    inner = fields[1:]
    while inner and usual_shape(inner[0].texts) is Shape.TEXT:
        inner = inner[1:]
    is_matrix = draft.region.kind == "matrix"
    if is_matrix and not inner:
        inner = fields[1:]
    if not all(field.levels for field in inner):
        return []
    if is_matrix or all(any(map(is_period, field.levels)) for field in inner):
        return inner
    # The kind is `vertical` wherever there is doubt, so figures that are all written alike count too.
    is_alike = len({_notation(field) for field in inner}) == 1
    return inner if is_alike and all(usual_shape(field.texts) is Shape.NUMBER for field in inner) else []


def _notation(field: Field) -> tuple[bool, str]:
    """Whether a column has decimals, and its signs."""
    numbers = [(text, number) for text in field.texts[:50] if (number := loose_number(text))]
    signs = {sign for text, _ in numbers for sign in text if sign in "%$€£¥"}
    return any(decimals for _, (_, decimals) in numbers), "".join(sorted(signs))
