"""`--from-source`: a column from the name of each record's file, or from its URL."""

import re
from dataclasses import replace

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.names import column_names
from tablecrf.schema.series.origins import row_sources
from tablecrf.schema.types.infer import RawColumn, type_columns
from tablecrf.table import Column, Table


def with_source_columns(table: Table, options: Options) -> Table:
    """The table with a last column for each pattern.

    A merged table's locations are typed together, so one `13-04-2024` settles the order of all its dates.
    """
    locations = row_sources(table)
    distinct = list(dict.fromkeys(locations))
    names = column_names([*(column.name for column in table.columns), *options.from_source])
    columns, warnings = list(table.columns), list(table.warnings)
    added: dict[str, tuple[Value, ...]] = dict.fromkeys(distinct, ())
    for name, (header, pattern) in zip(names[len(table.columns) :], options.from_source.items()):
        texts = [_matched_text(pattern, location) for location in distinct]
        raw = RawColumn(name, header, texts, None, None, len(texts))
        (typed,) = type_columns([raw], language="", options=options)
        columns.append(Column(name, header, typed.type, typed.unit))
        warnings += typed.warnings
        for location, text, value in zip(distinct, texts, typed.values):
            added[location] += (value,)
            if not text:
                problem = f"column {name} is empty for {location}, which does not match '{pattern}'"
                warnings.append(Caution(Harm.LEFT_OUT, "source does not match", problem))
    rows = [row + added[location] for row, location in zip([*table.rows, *table.aggregates], locations)]
    return replace(
        table,
        columns=columns,
        rows=rows[: len(table.rows)],
        aggregates=rows[len(table.rows) :],
        primary_key=[],  # Tomorrow's records will have the same keys.
        warnings=warnings,
        _origin_columns=table._origin_columns + len(options.from_source),
    )


def _matched_text(pattern: str, location: str) -> str:
    """The first group that took part in the match, else all of it."""
    match = re.search(pattern, location)
    if match is None:
        return ""
    return next((group for group in match.groups() if group is not None), match[0]).strip()
