"""Parquet, with exact decimals. What the catalog would hold is in the file's metadata."""

import json
from dataclasses import asdict
from operator import itemgetter
from typing import Any

import pyarrow
import pyarrow.parquet

from tablecrf.messages import Caution, Harm
from tablecrf.table import Column, Extraction, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import Encoder, about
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


class ParquetEncoder(Encoder):
    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            arrays = {
                column.name: self._array(table, column, list(map(itemgetter(at), table.rows)))
                for at, column in enumerate(table.columns)
            }
            buffer = pyarrow.BufferOutputStream()  # A pipe cannot tell its position, which the writer asks.
            pyarrow.parquet.write_table(pyarrow.table(arrays, metadata=_metadata(table)), buffer)
            self.file.write(buffer.getvalue())

    def _array(self, table: Table, column: Column, values: list[Any]) -> Any:
        if column.type == "decimal":
            whole, scale = decimal_size(values)
            if whole + scale <= _MAX_DIGITS:
                return pyarrow.array(values, pyarrow.decimal128(_MAX_DIGITS, scale))
        elif column.type not in ("time", "timestamp") or not has_zone(values):
            return pyarrow.array(values, _TYPES[column.type])
        self.settings.warn(
            about(
                table,
                Caution(
                    Harm.FORM,
                    "stored as text",
                    f"column {column.name} is stored as text: Parquet would change it",
                ),
            )
        )
        return pyarrow.array([None if v is None else plain_text(v) for v in values], _TYPES["text"])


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
