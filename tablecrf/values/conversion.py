"""Moving a value from one type to another without loss: the one place that says which type holds which."""

from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal

from tablecrf.grid import Value
from tablecrf.table import ColumnType

INTEGERS = range(-(2**63), 2**63)
"""What a database's BIGINT holds."""
TYPE_OF: dict[type, ColumnType] = {
    int: "integer",
    Decimal: "decimal",
    bool: "boolean",
    date: "date",
    time: "time",
    datetime: "timestamp",
}
_WIDER: dict[ColumnType, ColumnType] = {"integer": "decimal", "date": "timestamp"}


def widest(kind: ColumnType) -> ColumnType:
    """The widest type of the same family: decimal for integer, timestamp for date, else the type itself."""
    return _WIDER.get(kind, kind)


def common_type(kinds: Iterable[ColumnType]) -> ColumnType | None:
    """The narrowest type that holds values of all these, or None if they are of different families."""
    distinct = set(kinds)
    if len(distinct) > 1:
        distinct = set(map(widest, distinct))
    return distinct.pop() if len(distinct) == 1 else None


def type_holding(values: Iterable[Value], usual: ColumnType) -> ColumnType:
    """The type that holds all these values, and `usual` where it does. Text holds any."""
    kinds = {TYPE_OF.get(kind, "text") for kind in set(map(type, values)) - {type(None)}}
    return common_type([*kinds, usual]) or common_type(kinds) or "text"


def fit(value: Value, kind: ColumnType) -> Value:
    """The same value as one of a type. Any value fits text. Raises ValueError if the value would change."""
    if value is None:
        return None
    if kind == "text":
        return plain_text(value)
    own = TYPE_OF.get(type(value))
    if kind == "integer" and isinstance(value, int | Decimal) and own != "boolean":
        if value == int(value) and int(value) in INTEGERS:
            return int(value)
    elif own == kind:
        return value
    elif kind == "decimal" and type(value) is int:
        return Decimal(value)
    elif kind == "timestamp" and type(value) is date:
        return datetime.combine(value, time())
    elif kind == "date" and isinstance(value, datetime) and value.time() == time():
        return value.date()
    raise ValueError(value)


def fit_total(value: Value, kind: ColumnType) -> Value:
    """As `fit`, but a total that does not fit the type of the records keeps its own."""
    try:
        return fit(value, kind)
    except ValueError:
        return value


def decimal_text(value: Decimal) -> str:
    """All the digits, with no exponent."""
    text = str(value)
    return format(value, "f") if "E" in text else text


def plain_text(value: Value) -> str:
    """A value of any type as the text that loses nothing of it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal):
        return decimal_text(value)
    if value is None:
        return ""
    return str(value) if isinstance(value, str | int) else value.isoformat()
