"""A Table's records as an Arrow table, with exact decimals. What the catalog would hold is its metadata."""

import json
from collections.abc import Callable
from dataclasses import asdict
from operator import itemgetter
from typing import Any

import pyarrow

from tablecrf.messages import Caution, Harm
from tablecrf.table import Column, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import about
from tablecrf.writers.cells import decimal_size, has_zone
from tablecrf.writers.sql.catalog import FORMAT_VERSION

_TYPES = {
    "text": pyarrow.string(),
    "integer": pyarrow.int64(),
    "boolean": pyarrow.bool_(),
    "date": pyarrow.date32(),
    "time": pyarrow.time64("us"),
    "timestamp": pyarrow.timestamp("us"),
}
_MAX_DIGITS = 38  # Parquet allows more, but DuckDB would read those as floats and Spark not at all.


def to_arrow(table: Table, warn: Callable[[str], None]) -> Any:
    arrays = {}
    for at, column in enumerate(table.columns):
        values = list(map(itemgetter(at), table.rows))
        arrow_type = _exact_type(column, values)
        if arrow_type is None:
            text = f"column {column.name} is stored as text: Arrow and Parquet would change it"
            warn(about(table, Caution(Harm.FORM, "stored as text", text)))
            values = [None if value is None else plain_text(value) for value in values]
            arrow_type = _TYPES["text"]
        arrays[column.name] = pyarrow.array(values, arrow_type)
    return pyarrow.table(arrays, metadata=_metadata(table))


def _exact_type(column: Column, values: list[Any]) -> Any:
    """None if no Arrow type holds the values as they are."""
    if column.type == "decimal":
        whole, scale = decimal_size(values)
        return pyarrow.decimal128(_MAX_DIGITS, scale) if whole + scale <= _MAX_DIGITS else None
    if column.type in ("time", "timestamp") and has_zone(values):
        return None
    return _TYPES[column.type]


def _metadata(table: Table) -> dict[str, str]:
    facts = {
        "format_version": FORMAT_VERSION,
        "source": table.source,
        "table": table.table,
        "title": table.title,
        "columns": [asdict(column) for column in table.columns],
        "notes": table.notes,
        "warnings": table.warnings,
        "marks": [mark._asdict() for mark in table.marks],
    }
    return {"tablecrf": json.dumps(facts)}
