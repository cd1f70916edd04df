"""A line of JSON for each table. The rows are written by hand, as `json` cannot print a Decimal's digits."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from json.encoder import encode_basestring

from tablecrf.grid import Value
from tablecrf.table import Column, Extraction, Table
from tablecrf.values.conversion import TYPE_OF, decimal_text, plain_text
from tablecrf.writers.base import Encoder
from tablecrf.writers.cells import UNPRINTABLE, ColumnFormatter, Record, each, formatted_batches

_MOMENTS = each(lambda value: f'"{value.isoformat()}"', "null")
_FORMATTERS = {
    "text": each(encode_basestring, "null"),
    "integer": each(str, "null"),
    "decimal": each(decimal_text, "null"),
    "boolean": each(plain_text, "null"),
    "date": _MOMENTS,
    "time": _MOMENTS,
    "timestamp": _MOMENTS,
}


class JsonlEncoder(Encoder):
    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            for piece in _pieces(table):
                self.file.write(_escaped(piece).encode())
            self.file.write(b"\n")
        self.file.flush()


def _pieces(table: Table) -> Iterator[str]:
    """The line in pieces, so that a large table is never held as one string."""
    before = {
        "name": table.name,
        "source": table.source,
        "table": table.table,
        "kind": table.kind,
        "title": table.title,
        "columns": list(map(_column, table.columns)),
        "primary_key": table.primary_key,
    }
    marks = [mark._asdict() for mark in table.marks]
    after = {
        "notes": table.notes,
        **judgement(table),
        "doubtful_rows": table.doubtful_rows,
        "marks": marks,
    }
    yield json.dumps(before, ensure_ascii=False).removesuffix("}") + ', "rows": ['
    yield from _rows(table.rows, [_FORMATTERS[column.type] for column in table.columns])
    yield '], "aggregates": ['
    yield from _rows(table.aggregates, [_in_own_types] * len(table.columns))
    yield "], " + json.dumps(after, ensure_ascii=False).removeprefix("{")


def judgement(table: Table) -> dict[str, object]:
    """The keys that say how far a table can be trusted, which `list` gives too."""
    return {
        "verdict": table.verdict,
        "confidence": round(table.confidence, 4),
        "findings": [finding._asdict() for finding in table.findings],
        "warnings": table.warnings,
    }


def _column(column: Column) -> dict[str, object]:
    keys = asdict(column)
    del keys["_first_cell"]
    if not column.steps:
        del keys["steps"]
    return keys


def _in_own_types(values: Sequence[Value]) -> list[str]:
    """A total need not have the type of its column."""
    return [_FORMATTERS[TYPE_OF.get(type(value), "text")]([value])[0] for value in values]


def _rows(rows: Sequence[Record], formatters: Sequence[ColumnFormatter]) -> Iterator[str]:
    for at, batch in enumerate(formatted_batches(rows, formatters)):
        if at > 0:
            yield ", "
        records = map(", ".join, batch)
        yield "[" + "], [".join(records) + "]"


def _escaped(piece: str) -> str:
    """JSON allows these characters raw, but terminals and `splitlines` act on them."""
    if piece.isprintable():
        return piece
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", piece)
