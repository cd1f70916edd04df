"""A Table's records as a pandas DataFrame."""

from datetime import date
from operator import itemgetter
from typing import Any

import numpy
import pandas

from tablecrf.table import ColumnType, Table
from tablecrf.writers.cells import are_short_decimals, fits_double, has_zone

_DTYPES = {"integer": "Int64", "boolean": "boolean"}
_EPOCH = date(1970, 1, 1).toordinal()
_NO_DAY = numpy.iinfo("int64").min
"""How numpy stores NaT."""


def to_frame(table: Table) -> pandas.DataFrame:
    columns = {
        column.name: _series(column.type, list(map(itemgetter(at), table.rows)))
        for at, column in enumerate(table.columns)
    }
    frame = pandas.DataFrame(columns, copy=False)
    frame.attrs = {
        "title": table.title,
        "units": {column.name: column.unit for column in table.columns if column.unit},
        "scale": {column.name: column.scale for column in table.columns if column.scale},
        "notes": list(table.notes),
    }
    return frame


def _series(type: ColumnType, values: list[Any]) -> "pandas.Series[Any]":
    if type == "text":
        return pandas.Series(values, dtype="string")
    if type in _DTYPES:  # pandas reads an array much faster than a list.
        return pandas.Series(numpy.array(values), dtype=_DTYPES[type])
    if type == "decimal":
        texts = ["nan" if value is None else str(value) for value in values]
        if are_short_decimals(texts) or all(value is None or fits_double(value) for value in values):
            return pandas.Series(numpy.fromiter(map(float, texts), float, len(texts)), dtype="Float64")
    # Microseconds, since nanoseconds, the default before pandas 3, reach only from 1677 to 2262.
    if type == "date":  # numpy takes ten times as long to read date objects.
        days = [_NO_DAY if day is None else day.toordinal() - _EPOCH for day in values]
        return pandas.Series(numpy.array(days, dtype="int64").view("datetime64[D]").astype("datetime64[us]"))
    if type == "timestamp" and not has_zone(values):
        return pandas.Series(numpy.array(values, dtype="datetime64[us]"))
    return pandas.Series(values, dtype=object)
