"""`--from-source` and `--from-text`: a column from each record's path or URL, or from its title and notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.names import column_names
from tablecrf.schema.series.origins import source_column, source_marks
from tablecrf.schema.types.infer import RawColumn, type_columns
from tablecrf.table import Column, Table


def with_source_columns(table: Table, options: Options) -> Table:
    """The table with a last column for each pattern.

    The parts of a merged table are typed together, so one `13-04-2024` settles the order of all its dates.
    """
    merged = table._parts or [table]
    parts = dict(zip(source_marks(merged), merged))
    patterns = {**options.from_source, **options.from_text}
    names = column_names([*(column.name for column in table.columns), *patterns])
    columns, warnings = list(table.columns), list(table.warnings)
    added: dict[Value, tuple[Value, ...]] = dict.fromkeys(parts, ())
    for name, (header, pattern) in zip(names[len(table.columns) :], patterns.items()):
        if header in options.from_text:
            which = "whose title and notes do"
            texts = [matched_text(pattern, [part.title or "", *part.notes]) for part in parts.values()]
        else:
            which = "which does"
            texts = [matched_text(pattern, [part.source]) for part in parts.values()]
        raw = RawColumn(name, header, texts, None, None, len(texts))
        (typed,) = type_columns([raw], language="", options=options)
        columns.append(Column(name, header, typed.type, typed.unit))
        warnings += typed.warnings
        for source, text, value in zip(parts, texts, typed.values):
            added[source] += (value,)
            if not text:
                problem = f"column {name} is empty for {source}, {which} not match '{pattern}'"
                warnings.append(Caution(Harm.LEFT_OUT, "source does not match", problem, columns=[name]))
    at = source_column(table)
    rows = [row + added[table.source if at is None else row[at]] for row in (*table.rows, *table.aggregates)]
    return replace(
        table,
        columns=columns,
        rows=rows[: len(table.rows)],
        aggregates=rows[len(table.rows) :],
        primary_key=[],  # Tomorrow's records will have the same keys.
        warnings=warnings,
        _origin_columns=table._origin_columns + len(patterns),
    )


def matched_text(pattern: str, texts: Sequence[str]) -> str:
    """In the first text that matches, the first group that took part in the match, else all of it."""
    match = next(filter(None, (re.search(pattern, text) for text in texts)), None)
    if match is None:
        return ""
    return next((group for group in match.groups() if group is not None), match[0]).strip()
