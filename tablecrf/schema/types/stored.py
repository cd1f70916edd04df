"""The values that a workbook stores, and moving a value between related types without loss."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal

from tablecrf.grid import Value
from tablecrf.schema.types.cells import StaysText, odd_values, quote
from tablecrf.table import ColumnType

INTEGERS = range(-(2**63), 2**63)
TYPE_OF: dict[type, ColumnType] = {
    int: "integer",
    Decimal: "decimal",
    bool: "boolean",
    date: "date",
    time: "time",
    datetime: "timestamp",
}
NOUNS: dict[ColumnType, str] = {
    "integer": "a 64-bit integer",
    "decimal": "a number",
    "boolean": "yes or no",
    "date": "a date",
    "time": "a time",
    "timestamp": "a timestamp",
}
_WIDER: dict[ColumnType, ColumnType] = {"integer": "decimal", "date": "timestamp"}


def widest(kind: ColumnType) -> ColumnType:
    return _WIDER.get(kind, kind)


def common_type(kinds: Iterable[ColumnType]) -> ColumnType | None:
    """The narrowest type that holds values of all these, if one does."""
    distinct = set(kinds)
    if len(distinct) > 1:
        distinct = set(map(widest, distinct))
    return distinct.pop() if len(distinct) == 1 else None


def stored_type(texts: Sequence[str], values: Sequence[Value]) -> ColumnType | None:
    """The type of the stored values. None if there are none; raises StaysText if they have several."""
    kinds = [TYPE_OF[kind] for kind in set(map(type, values)) if kind in TYPE_OF]
    common = common_type(kinds)
    if kinds and not common:
        stored = [(text, widest(TYPE_OF[type(v)])) for text, v in zip(texts, values) if type(v) in TYPE_OF]
        other = next(text for text, kind in stored if kind != stored[0][1])
        raise StaysText(f"{quote(stored[0][0])} and {quote(other)} are stored as different types")
    return common


def fit(value: Value, kind: ColumnType) -> Value:
    """The same value as one of a type. Raises ValueError if that would change it."""
    own = TYPE_OF.get(type(value))
    if kind == "integer" and isinstance(value, int | Decimal) and own != "boolean":
        if value == int(value) and int(value) in INTEGERS:
            return int(value)
    elif own == kind or value is None:
        return value
    elif kind == "decimal" and type(value) is int:
        return Decimal(value)
    elif kind == "timestamp" and type(value) is date:
        return datetime.combine(value, time())
    elif kind == "date" and isinstance(value, datetime) and value.time() == time():
        return value.date()
    raise ValueError(value)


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
