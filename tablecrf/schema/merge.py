"""`--merge`: tables with the same columns become one, with a column that says where each record is from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm, placed
from tablecrf.schema.keys import is_unique
from tablecrf.schema.names import column_names
from tablecrf.table import Column, Table
from tablecrf.values.conversion import common_type, fit


def merge_tables(tables: Iterable[Table]) -> list[Table]:
    """In order of first appearance. A table with no like stays as it is."""
    alike: dict[object, list[Table]] = {}
    for table in tables:
        alike.setdefault(_likeness(table), []).append(table)
    return [merge_family(family) if len(family) > 1 else family[0] for family in alike.values()]


def _likeness(table: Table) -> object:
    """A value that is equal for tables that belong together."""
    if any(column.header for column in table.columns):
        return tuple(column.name for column in table.columns)
    # With no header, only the same types in the same place on the page suggest the same meaning.
    return table.table, tuple(column.type for column in table.columns)


def merge_family(family: list[Table]) -> Table:
    """One table from several that have the same column names in the same order."""
    first = family[0]
    warnings: list[str] = [placed(table.source, warning) for table in family for warning in table.warnings]
    columns = [_common_column(family, at, warnings) for at in range(len(first.columns))]
    origin = column_names([*(column.name for column in columns), "source"])[-1]
    merged = replace(
        first,
        columns=[*columns, Column(origin, None, "text")],
        rows=[],
        aggregates=[],
        marks=[],
        notes=list(dict.fromkeys(note for table in family for note in table.notes)),
        warnings=warnings,
        _region=None,
        _records_before=[],
        _origin_columns=1,
    )
    for table, label in zip(family, _origins(family)):
        _append(merged, table, label)
    retitled = [table for table in family if table.title and table.title != first.title]
    merged.notes += dict.fromkeys(f"{table.source}: {table.title}" for table in retitled)
    names = [column.name for column in columns]
    merged.primary_key = [
        key for key in first.primary_key if is_unique([row[names.index(key)] for row in merged.rows])
    ]
    return merged


def _origins(family: list[Table]) -> list[str]:
    """Each table's source, numbered if any source gave several."""
    sources = [table.source for table in family]
    if len(set(sources)) == len(sources):
        return sources
    seen: Counter[str] = Counter()
    origins = []
    for source in sources:
        seen[source] += 1
        origins.append(f"{source}#{seen[source]}")
    return origins


def _common_column(family: list[Table], at: int, warnings: list[str]) -> Column:
    # A column with no values has no type of its own.
    filled = [table.columns[at] for table in family if _has_values(table, at)]
    column = filled[0] if filled else family[0].columns[at]
    types = frozenset(other.type for other in filled)
    units = sorted({other.unit for other in filled if other.unit})
    common = common_type(types or [column.type]) or "text"
    if common == "text" and len(types) > 1:
        warnings.append(
            Caution(
                Harm.FORM,
                "merged types",
                f"column {column.name} is text: the merged tables have it as {', '.join(sorted(types))}",
            )
        )
    if len(units) > 1:
        warnings.append(
            Caution(
                Harm.WRONG,
                "merged units",
                f"column {column.name} mixes units, which are kept in the notes: {', '.join(units)}",
            )
        )
    scales = {other.scale for other in filled}
    if len(scales - {None}) > 1:
        text = f"column {column.name} mixes scales, which are kept in the notes"
        warnings.append(Caution(Harm.WRONG, "merged scales", text))
    return replace(
        column,
        type=common,
        unit=units[0] if len(units) == 1 else None,
        scale=column.scale if len(scales) == 1 else None,
    )


def _has_values(table: Table, at: int) -> bool:
    return any(row[at] is not None for row in (*table.rows, *table.aggregates))


def _append(merged: Table, table: Table, origin: str) -> None:
    offsets = {"rows": len(merged.rows), "aggregates": len(merged.aggregates)}
    for mark in table.marks:
        merged.marks.append(mark if mark.row is None else mark._replace(row=mark.row + offsets[mark.part]))
    for own, common in zip(table.columns, merged.columns):
        if own.unit and own.unit != common.unit:
            merged.notes.append(f"{origin}: {own.name} is in {own.unit}")
        if own.scale and own.scale != common.scale:
            merged.notes.append(f"{origin}: {own.name} is in units of {own.scale:,}")
    merged._records_before += [len(merged.rows) + place for place in table._records_before]
    merged.rows += _converted(table.rows, table.columns, merged.columns, origin)
    merged.aggregates += _converted(table.aggregates, table.columns, merged.columns, origin)


def _converted(
    rows: list[tuple[Value, ...]], own: Sequence[Column], common: Sequence[Column], origin: str
) -> list[tuple[Value, ...]]:
    if all(one.type == other.type for one, other in zip(own, common)):
        return [(*row, origin) for row in rows]
    return [(*(fit(value, column.type) for value, column in zip(row, common)), origin) for row in rows]
