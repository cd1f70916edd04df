"""`--columns`: only the tables that have the declared columns, and only those columns."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tablecrf.messages import Caution, Harm, amended, as_caution
from tablecrf.schema.names import slug
from tablecrf.schema.series.aligning import is_added, with_columns
from tablecrf.table import Column, Table
from tablecrf.values.lines import comparable

_ABOUT_THE_ROW = re.compile(r"(?:row_kind|scale|source_row|source_page)(?:_\d+)?")
"""The columns that flags add for a record as a whole. Those of a merged table come after this step."""


def places_of(table: Table, wanted: str) -> list[int]:
    """The column of this name, else those with this header, else the one whose name is made from it."""
    names = [column.name for column in table.columns]
    if wanted in names:
        return [names.index(wanted)]
    headers = [comparable(column.header or "") for column in table.columns]
    by_header = [at for at, header in enumerate(headers) if header == comparable(wanted)]
    return by_header or [at for at, name in enumerate(names) if name.strip("_") == slug(wanted)]


def with_only(table: Table, declared: Sequence[str]) -> Table:
    """These columns, which the table has, and then those that flags have added for them or for the row."""
    chosen: list[int] = []
    warnings = list(table.warnings)
    for wanted in declared:
        at, *others = places_of(table, wanted)
        chosen.append(at)
        if others:
            names = ", ".join(table.columns[other].name for other in others)
            text = f"--columns takes {table.columns[at].name} for {wanted!r}, which also heads {names}"
            warnings.append(
                Caution(Harm.LEFT_OUT, "--columns fits several", text, columns=[table.columns[at].name])
            )
    added, owner = [], None
    for at, column in enumerate(table.columns):
        if column.header is None and _ABOUT_THE_ROW.fullmatch(column.name):
            added.append(at)
        elif not _belongs_to_the_one_before(column):
            owner = at
        elif owner in chosen:
            added.append(at)
    return _arranged(replace(table, warnings=warnings), list(dict.fromkeys(chosen + added)))


def in_declared_order(table: Table, declared: Sequence[str]) -> Table:
    """Put a column of `--from-source` or `--from-text` in its place, if it is among those declared."""
    first = [at for wanted in declared for at in places_of(table, wanted)[:1]]
    # The column `source` stays behind: an update finds it by its place.
    first = [
        at for at in first if at < len(table.columns) - table._origin_columns or table.columns[at].header
    ]
    return _arranged(table, list(dict.fromkeys([*first, *range(len(table.columns))])), moved=first)


def _belongs_to_the_one_before(column: Column) -> bool:
    return is_added(column) or (column.header is None and column.name.endswith(("_link", "_prefix")))


def _still_of_use(warnings: list[str], dropped: Collection[str]) -> Iterator[str]:
    """Without those that are only about columns that were dropped."""
    for warning in map(as_caution, warnings):
        kept = [name for name in warning.columns if name not in dropped]
        if kept or not warning.columns:
            yield amended(warning, columns=kept)


def _arranged(table: Table, places: list[int], moved: Sequence[int] = ()) -> Table:
    if places == list(range(len(table.columns))):
        return table

    columns = [table.columns[at] for at in places]
    names = {column.name for column in columns}
    origins = range(len(table.columns) - table._origin_columns, len(table.columns))
    return replace(
        with_columns(table, columns),
        primary_key=table.primary_key if names.issuperset(table.primary_key) else [],
        marks=[mark for mark in table.marks if mark.column in names],
        warnings=list(_still_of_use(table.warnings, {column.name for column in table.columns} - names)),
        _origin_columns=len(set(origins).intersection(places).difference(moved)),
    )
