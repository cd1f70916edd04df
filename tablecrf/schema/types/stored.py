"""The values that a workbook stores, and moving a value between related types without loss."""

from collections.abc import Sequence

from tablecrf.grid import Value
from tablecrf.schema.types.cells import StaysText, odd_values, quote
from tablecrf.table import ColumnType
from tablecrf.values.conversion import INTEGERS, TYPE_OF, common_type, fit, widest

NOUNS: dict[ColumnType, str] = {
    "integer": "a 64-bit integer",
    "decimal": "a number",
    "boolean": "yes or no",
    "date": "a date",
    "time": "a time",
    "timestamp": "a timestamp",
}


def stored_type(texts: Sequence[str], values: Sequence[Value]) -> ColumnType | None:
    """The type of the stored values. None if there are none; raises StaysText if they have several."""
    kinds = [TYPE_OF[kind] for kind in set(map(type, values)) if kind in TYPE_OF]
    common = common_type(kinds)
    if kinds and not common:
        stored = [(text, widest(TYPE_OF[type(v)])) for text, v in zip(texts, values) if type(v) in TYPE_OF]
        other = next(text for text, kind in stored if kind != stored[0][1])
        raise StaysText(f"{quote(stored[0][0])} and {quote(other)} are stored as different types")
    return common


def fit_all(texts: Sequence[str], values: list[Value], kind: ColumnType) -> list[Value]:
    """Raises StaysText, quoting a value that does not fit."""
    if {TYPE_OF.get(own) for own in set(map(type, values))} <= {kind, None}:
        numbers = [value for value in values if type(value) is int] if kind == "integer" else []
        if not numbers or (min(numbers) in INTEGERS and max(numbers) in INTEGERS):
            return values
    fitted, misfits = [], []
    for text, value in zip(texts, values):
        try:
            fitted.append(fit(value, kind))
        except ValueError:
            misfits.append(text)
    if misfits:
        raise odd_values(list(dict.fromkeys(misfits)), NOUNS[kind])
    return fitted
