"""The few ways in which every step changes a column, so that none of them loses what it takes off a cell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tablecrf.grid import Value
from tablecrf.options import Options
from tablecrf.schema.draft import ADDED_COLUMN, Draft, Field, add_marks
from tablecrf.schema.typed_fields import type_fields
from tablecrf.schema.types.infer import TypedColumn
from tablecrf.values.locales import find_locale
from tablecrf.values.marks import Marks


def with_fields(draft: Draft, fields: Sequence[Field]) -> Draft:
    """The draft with these columns: the very same draft if none has changed, which saves typing it twice."""
    if len(fields) == len(draft.fields) and all(new is old for new, old in zip(fields, draft.fields)):
        return draft
    return replace(draft, fields=list(fields))


def each_field(draft: Draft, change: Callable[[Field], Sequence[Field]]) -> Draft:
    """The draft with each column replaced by what `change` makes of it."""
    return with_fields(draft, [new for field in draft.fields for new in change(field)])


def rewritten(
    field: Field,
    step: str | None,
    texts: Mapping[int, str],
    marks: Mapping[int, Marks] | None = None,
    values: Mapping[int, Value] | None = None,
) -> Field:
    """The column with other texts in some cells. Those lose their stored values, unless `values` has one."""
    new_texts, new_values = list(field.texts), list(field.values or ())
    if values and not new_values:
        new_values = [None] * len(new_texts)
    for at, text in texts.items():
        new_texts[at] = text
        if new_values:
            new_values[at] = values.get(at) if values else None
    extras = dict(field.extras)
    for at, taken in (marks or {}).items():
        add_marks(extras, at, taken)
    steps = (*field.steps, step) if step else field.steps
    return replace(field, texts=new_texts, values=new_values or None, extras=extras, steps=steps)


def beside(field: Field, word: str, texts: Sequence[str], content: str, *, is_verbatim: bool = True) -> Field:
    """A new column for what came off the cells of `field`. Its header is that column's, plus a word."""
    return Field(
        levels=(*field.levels, word) if field.levels else (),
        texts=texts,
        cell=field.cell,
        header_cell=field.header_cell,
        given_name=f"{field.wanted_name} {word}",
        is_verbatim=is_verbatim,
        steps=(f"{ADDED_COLUMN} {content}",),
    )


def typed_alone(field: Field, draft: Draft, options: Options) -> TypedColumn:
    """What typing makes of one column, without the evidence of the others."""
    return type_fields(replace(draft, fields=[field]), options).cells[0]


def language_of(draft: Draft, options: Options) -> str:
    """The language that the user chose, else the document's, else an empty string."""
    locale = find_locale(options.locale or draft.region.grid.language)
    return locale.language if locale else ""
