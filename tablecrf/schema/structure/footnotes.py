"""`(1)` after a text may be part of it. Where a note of the table begins with `(1)`, it is a mark."""

import re

from tablecrf.schema.draft import Draft, Field, add_marks
from tablecrf.values import currencies

_NOTE_KEY = re.compile(r"\((?:\d{1,2}|[a-z])\)")
_LONGEST_MARKS = 40
"""A mark is looked for only so far from the end of a text, so that long cells cost no time."""


def take_explained_marks(draft: Draft) -> None:
    """Move such marks from the draft's headers and cells to their lists of marks."""
    keys = {key[0] for note in draft.notes if (key := _NOTE_KEY.match(note))}
    if keys:
        for field in draft.fields:
            _take_from(field, keys)


def _take_from(field: Field, keys: set[str]) -> None:
    levels = [_split(level, keys) for level in field.levels]
    field.levels = tuple(text for text, _ in levels)
    field.header_marks += [(mark, field.header_cell) for _, marks in levels for mark in marks]
    texts = list(field.texts)
    for at, text in enumerate(texts):
        if text.endswith(")"):
            texts[at], marks = _split(text, keys)
            add_marks(field.extras, at, marks)
    field.texts = texts


def _split(text: str, keys: set[str]) -> tuple[str, tuple[str, ...]]:
    """The text without the `keys` that end it, and those."""
    marks: tuple[str, ...] = ()
    while len(marks) < len(keys):
        start = text.rfind("(", -_LONGEST_MARKS)
        if start <= 0 or text[start:] not in keys:
            break
        stem = text[:start].rstrip(", ")
        # `$(1)` is a negative amount, and `name(s)` a plural.
        if not any(map(str.isalnum, stem)) or stem[-1] in currencies.SIGNS or text[start:] == "(s)":
            break
        text, marks = stem, (text[start:], *marks)
    return text, marks
