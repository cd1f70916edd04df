"""`--keep-whitespace`: gives text cells their line breaks, tabs and spaces back.

Rows are labelled and columns typed from the clean texts, so the flag changes only the texts.
"""

from tablecrf.schema.draft import Field
from tablecrf.schema.types.infer import TypedColumn


def restore_whitespace(field: Field, column: TypedColumn) -> None:
    if column.type != "text":
        return
    for at, extra in field.extras.items():
        value = column.values[at]
        if extra.raw and isinstance(value, str):
            column.values[at] = _as_written(value, extra.raw)


def _as_written(value: str, raw: str) -> str:
    """The start of `raw` that gave the value, which may have lost a mark. The value, if it was rewritten."""
    if value.split() == raw.split():
        return raw
    end = 0
    for word in value.split():
        start = len(raw) - len(raw[end:].lstrip())
        if not raw.startswith(word, start):
            return value
        end = start + len(word)
    return raw[:end]
