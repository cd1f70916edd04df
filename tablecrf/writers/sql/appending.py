"""Whether an existing table can take more rows. Databases round without a word, so this asks first."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from tablecrf.messages import rename_advice
from tablecrf.table import ColumnType, Table
from tablecrf.values.booleans import read_boolean
from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.conversion import INTEGERS, plain_text, widest
from tablecrf.values.dates import read_layout
from tablecrf.values.missing import is_missing
from tablecrf.values.numbers import read_numeral
from tablecrf.writers.base import LONGEST_EXAMPLE
from tablecrf.writers.cells import decimal_size, fits_double, has_zone
from tablecrf.writers.sql.dialects import Dialect
from tablecrf.writers.sql.relations import Field, Relation

_TEXT = re.compile(r"char|text|clob|string|^$")
_SQLITE_KEEPS_TEXT = re.compile(r"(?!.*int)(?:.*(?:char|text|clob)|$)")
"""The types whose affinity leaves text alone. `STRING` is not among them."""
_SQLITE_NUMBER = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*", re.IGNORECASE | re.ASCII)
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")
_INTEGER = re.compile(r"u?(tiny|small|medium|big|huge)?int(eger|\d)?\b")
_FIXED_POINT = ("decimal", "numeric")
_BOOLEAN = ("bool", "tinyint(1)")
_TIMESTAMP = ("timestamp", "datetime")
_SINGLE_DIGITS = 6
"""A decimal of this many digits survives the trip through an IEEE 754 single."""
_MICROSECOND_DIGITS = 6
_MILLISECOND_DIGITS = 3

_Test = Callable[[Any], bool]
"""Whether a stored column holds a value unchanged."""


class CannotAppendError(Exception):
    """The stored table would refuse or change a value. The message says which."""


def types_to_read(table: Table, declared: Mapping[str, str]) -> dict[str, ColumnType]:
    """For each column that the stored table has, the type that its SQL type stands for."""
    types = {}
    for at, column in enumerate(table.columns):
        # Times with an offset are always stored as ISO text, and so are the earlier rows.
        is_iso_text = column.type in ("time", "timestamp") and has_zone([row[at] for row in table.rows])
        if column.name in declared and not is_iso_text:
            types[column.name] = column_type(declared[column.name])
    return types


def column_type(declared: str) -> ColumnType:
    type = declared.lower()
    if _TEXT.search(type):
        return "text"
    if type.startswith(_BOOLEAN):
        return "boolean"
    if _INTEGER.match(type):
        return "integer"
    if type.startswith(_TIMESTAMP):
        return "timestamp"
    if type.startswith("time"):
        return "time"
    return "date" if type == "date" else "decimal"


def fit(relation: Relation, declared: Mapping[str, str], dialect: Dialect) -> Relation:
    """`relation` as a table with these column types must receive it."""
    if unknown := [field.name for field in relation.fields if field.name not in declared]:
        names = [field.name for field in relation.fields]
        advice = rename_advice(unknown, [name for name in declared if name not in names])
        raise CannotAppendError(f"it has no column {', '.join(unknown)}{advice}")
    fields = []
    for at, field in enumerate(relation.fields):
        type = declared[field.name].lower()
        if values := misfits(relation, at, type, dialect):
            value = plain_text(min(values, key=reads_as_value))[:LONGEST_EXAMPLE]
            raise CannotAppendError(f"its column {field.name} is {type}, which cannot hold {value!r}")
        fields.append(replace(field, as_text=bool(_TEXT.search(type))))
    return replace(relation, fields=fields)


def misfits(relation: Relation, at: int, type: str, dialect: Dialect) -> list[Any]:
    """The values of one column that this SQL type would refuse or change."""
    holds = _test_for(type.lower(), relation.fields[at], dialect)
    return [value for row in relation.rows if (value := row[at]) is not None and not holds(value)]


def reads_as_value(value: Any) -> bool:
    """False for the `<5` that makes a whole column text, and true for its `2`, which is not to blame."""
    text = plain_text(value)
    pattern = pattern_of(fold(text))
    is_number = read_numeral(pattern) and not re.fullmatch(r"0\d+", text)
    return bool(is_number or read_layout(pattern) or is_missing(text) or read_boolean(text) is not None)


def _test_for(type: str, field: Field, dialect: Dialect) -> _Test:
    """Only silent changes matter here: the database itself refuses what is too long or too large."""
    if _TEXT.search(type):
        if dialect.name != "sqlite" or _SQLITE_KEEPS_TEXT.match(type):
            return lambda _: True
        return fits_double if field.type == "decimal" and not field.as_text else _outlasts_affinity
    if field.type in ("integer", "decimal"):
        return _test_for_numbers(type, dialect)
    if column_type(type) not in (field.type, widest(field.type)):
        return lambda _: False
    if field.type not in ("time", "timestamp"):
        return lambda _: True
    step = 10 ** (_MICROSECOND_DIGITS - _second_digits(type, dialect))
    return lambda value: not (value.tzinfo or "with time zone" in type or value.microsecond % step)


def _outlasts_affinity(value: Any) -> bool:
    text = plain_text(value)
    return not _SQLITE_NUMBER.fullmatch(text) or bool(_PLAIN_INTEGER.fullmatch(text))


def _test_for_numbers(type: str, dialect: Dialect) -> _Test:
    if _INTEGER.match(type):
        return lambda value: value == int(value) and int(value) in INTEGERS
    if dialect.name == "sqlite":  # Whatever else it calls a number is a double.
        return fits_double if type.startswith((*_FIXED_POINT, "real", "double", "float")) else lambda _: False
    if type.startswith(_FIXED_POINT):
        sizes = _sizes(type)
        if not sizes:
            return lambda _: True
        scale = sizes[1] if len(sizes) > 1 else 0
        return lambda value: len(plain_text(value).partition(".")[2].rstrip("0")) <= scale
    if type in ("real", "float"):  # Single precision.
        return lambda value: sum(decimal_size([Decimal(value)])) <= _SINGLE_DIGITS
    return fits_double if type in ("double", "double precision") else lambda _: False


def _second_digits(type: str, dialect: Dialect) -> int:
    """The digits of a second that a type keeps. `timestamp_s` and `timestamp_ms` are DuckDB's."""
    if sizes := _sizes(type):
        return min(sizes[0], _MICROSECOND_DIGITS)
    if dialect.name == "mysql" or type.endswith("_s"):
        return 0
    return _MILLISECOND_DIGITS if type.endswith("_ms") else _MICROSECOND_DIGITS


def _sizes(type: str) -> list[int]:
    """`decimal(18, 2)` gives 18 and 2."""
    return [int(size) for size in re.findall(r"-?\d+", type.partition("(")[2])]
