"""A Table's records as a pandas DataFrame."""

from operator import itemgetter
from typing import Any

import numpy
import pandas

from tablecrf.table import ColumnType, Table
from tablecrf.writers.cells import fits_double, has_zone

_DTYPES = {"text": "string", "integer": "Int64", "boolean": "boolean"}


def to_frame(table: Table) -> pandas.DataFrame:
    columns = {
        column.name: _series(column.type, list(map(itemgetter(at), table.rows)))
        for at, column in enumerate(table.columns)
    }
    frame = pandas.DataFrame(columns)
    frame.attrs = {
        "title": table.title,
        "units": {column.name: column.unit for column in table.columns if column.unit},
        "scale": {column.name: column.scale for column in table.columns if column.scale},
        "notes": list(table.notes),
    }
    return frame


def _series(type: ColumnType, values: list[Any]) -> "pandas.Series[Any]":
    if type in _DTYPES:
        return pandas.Series(values, dtype=_DTYPES[type])
    if type == "decimal" and all(value is None or fits_double(value) for value in values):
        return pandas.Series([None if value is None else float(value) for value in values], dtype="Float64")
    if type == "date" or (type == "timestamp" and not has_zone(values)):
        # Nanoseconds, the default before pandas 3, reach only from 1677 to 2262.
        return pandas.Series(numpy.array(values, dtype="datetime64[us]"))
    return pandas.Series(values, dtype=object)
