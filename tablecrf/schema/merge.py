"""`--merge`: tables with the same columns become one, with a column that says where each record is from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from math import prod

from tablecrf.messages import Caution, Harm, placed
from tablecrf.schema.keys import is_unique
from tablecrf.schema.names import column_names
from tablecrf.schema.series.aligning import aligned, difference, printed_columns
from tablecrf.schema.series.origins import grouped, source_marks
from tablecrf.schema.types.retyping import retyped, with_evidence
from tablecrf.table import Answers, Column, ColumnType, Conventions, Table
from tablecrf.values.conversion import common_type, fit, fit_total
from tablecrf.values.missing import is_missing

_MOST_COMPARED = 100
"""A table is compared with this many of the largest, so that a crawl's thousands do not take long."""


def merge_tables(tables: Iterable[Table]) -> list[Table]:
    """In order of first appearance. A table with no like gets the column `source` too."""
    families = list(grouped(tables, _likeness).values())
    merged = [merge_family(family) for family in families]
    largest_first = sorted(zip(families, merged), key=lambda pair: -len(pair[0]))
    for rank, (family, table) in enumerate(largest_first):
        for larger, _ in largest_first[: min(rank, _MOST_COMPARED)]:
            if _nearly_match(family, larger):
                table.warnings.append(_near_match_warning(family[0], larger[0]))
                break
    return merged


def _sharing_evidence(family: list[Table], borrowed: Answers = frozenset()) -> list[Table]:
    """January's `15/01/2024` tells how to read February's `05/02/2024`."""
    proven = borrowed.union(*(table._conventions.proven for table in family))
    return [with_evidence(table, proven) for table in family]


def _nearly_match(one: list[Table], other: list[Table]) -> bool:
    """True if one seems to be the other with a changed header: no document has both, and they are alike."""
    ours, theirs = one[0], other[0]
    shared = _headed_names(ours) & _headed_names(theirs)
    shares_half = 2 * len(shared) >= max(len(ours.columns), len(theirs.columns))
    has_same_title = bool(ours.title) and ours.title == theirs.title
    if not shares_half and not (has_same_title and (shared or len(ours.columns) == len(theirs.columns))):
        return False
    return {table.source for table in one}.isdisjoint(table.source for table in other)


def _headed_names(table: Table) -> set[str]:
    return {column.name for column in table.columns if column.header}


def _near_match_warning(table: Table, like: Table) -> Caution:
    differs = difference(table.columns, like.columns) or "has its columns in another order, or of other types"
    text = f"it is not merged with {like.name} of {like.source}, which it nearly matches: it {differs}"
    return Caution(Harm.WRONG, "nearly merged tables", text)


def _likeness(table: Table) -> object:
    """A value that is equal for tables that belong together."""
    if any(column.header for column in table.columns):
        return tuple(column.name for column in printed_columns(table))
    # With no header, only the same types in the same place on the page suggest the same meaning.
    return table.table, tuple(column.type for column in printed_columns(table))


def merge_family(family: list[Table]) -> Table:
    """One table with the columns that any of these has, which meet by name."""
    as_given = aligned(_sharing_evidence(family))
    types = {column.name: _agreed_type(as_given, at) for at, column in enumerate(as_given[0].columns)}
    disputed = {name: kind for name, kind in types.items() if kind}
    family = [retyped(table, disputed) for table in as_given]
    first = family[0]
    warnings = first.warnings.copy()
    if len(family) > 1:
        warnings = [placed(table.source, warning) for table in family for warning in table.warnings]
    columns = [_common_column(as_given, family, at, warnings) for at in range(len(first.columns))]
    origins = _origins(family, warnings)
    origin_names = column_names([*(column.name for column in columns), *origins])[len(columns) :]
    merged = replace(
        first,
        columns=[*columns, *(Column(name, None, "text") for name in origin_names)],
        rows=[],
        aggregates=[],
        marks=[],
        notes=list(dict.fromkeys(note for table in family for note in table.notes)),
        warnings=warnings,
        confidence=prod(table.confidence for table in family),
        _region=first._region if len(family) == 1 else None,
        _rebuild=partial(_merged_again, family),
        _conventions=Conventions(
            assumed=frozenset().union(*(table._conventions.assumed for table in family))
        ),
        _parts=list(map(_without_rows, family)),
        _records_before=[],
        _origins=[
            *(origin for table in family for origin in table._origins[: len(table.rows)]),
            *(origin for table in family for origin in table._origins[len(table.rows) :]),
        ],
        _origin_columns=len(origins),
    )
    for table, origin in zip(family, zip(*origins.values())):
        _append(merged, table, origin)
    retitled = [table for table in family if table.title and table.title != first.title]
    merged.notes += dict.fromkeys(f"{table.source}: {table.title}" for table in retitled)
    names = [column.name for column in columns]
    merged.primary_key = [
        key for key in first.primary_key if is_unique([row[names.index(key)] for row in merged.rows])
    ]
    return merged


def _without_rows(table: Table) -> Table:
    of_header = [mark for mark in table.marks if mark.row is None]
    return replace(table, rows=[], aggregates=[], marks=of_header, _rebuild=None, _region=None, _origins=[])


def _merged_again(family: list[Table], types: Mapping[str, ColumnType], borrowed: Answers) -> Table:
    merged = merge_family([retyped(table, types) for table in _sharing_evidence(family, borrowed)])
    merged._conventions.borrowed = borrowed
    return merged


def _agreed_type(family: list[Table], at: int) -> ColumnType | None:
    """The type in which a column must be read again, if the tables disagree beyond integer and decimal."""
    types = _types(family, at)
    if not types or common_type(types) not in (None, "text"):
        return None
    # A column of dashes alone is text. Beside another table's numbers or dates, they are missing values.
    texts = (row[at] for table in family if table.columns[at].type == "text" for row in table.rows)
    kind = common_type(types - {"text"})
    if kind and kind != "boolean" and all(text is None or is_missing(str(text)) for text in texts):
        return kind
    return "text"


def _types(family: list[Table], at: int) -> set[ColumnType]:
    return {table.columns[at].type for table in family if _has_values(table, at)}


def _origins(family: list[Table], warnings: list[str]) -> dict[str, list[str]]:
    """The columns that say where a record is from, each with its value for every table."""
    by_source = grouped(family, lambda table: table.source)
    if len(by_source) == len(family):
        return {"source": source_marks(family)}
    titles = {source: _part_titles(parts) for source, parts in by_source.items()}
    example = next(source for source, parts in by_source.items() if len(parts) > 1)
    one, other, *_ = titles[example]
    text = (
        f"{example} gives {len(titles[example]):,} parts of this table, such as {one!r} and {other!r}, "
        "which may count different things: the column source_title tells them apart"
    )
    warnings.append(Caution(Harm.WRONG, "several parts from one document", text))
    return {"source": source_marks(family), "source_title": [titles[each.source].pop(0) for each in family]}


def _part_titles(parts: list[Table]) -> list[str]:
    """For one document's tables, their titles. A sheet's name or a number helps where those do not differ."""
    uses = Counter(table.title for table in parts)
    has_own_sheets = len({table.table for table in parts if isinstance(table.table, str)}) == len(parts)
    titles = []
    for number, table in enumerate(parts, 1):
        place = str(table.table) if has_own_sheets else f"part {number}"
        if not table.title:
            titles.append(place)
        elif uses[table.title] > 1:
            titles.append(f"{table.title} ({place})")
        else:
            titles.append(table.title)
    return titles


def _common_column(as_given: list[Table], family: list[Table], at: int, warnings: list[str]) -> Column:
    """`family` is `as_given` in the agreed types. The warning names the types as they were given."""
    # A column with no values has no type of its own.
    filled = [table.columns[at] for table in family if _has_values(table, at)]
    column = filled[0] if filled else family[0].columns[at]
    types = _types(as_given, at)
    units = sorted({other.unit for other in filled if other.unit})
    common = common_type(_types(family, at) or [column.type]) or "text"
    if common == "text" and len(types) > 1:
        text = f"column {column.name} is text: the merged tables have it as {', '.join(sorted(types))}"
        warnings.append(Caution(Harm.FORM, "merged types", text, columns=[column.name]))
    if len(units) > 1:
        text = f"column {column.name} mixes units, which are kept in the notes: {', '.join(units)}"
        warnings.append(Caution(Harm.WRONG, "merged units", text, columns=[column.name]))
    scales = {other.scale for other in filled}
    if len(scales - {None}) > 1:
        text = f"column {column.name} mixes scales, which are kept in the notes"
        warnings.append(Caution(Harm.WRONG, "merged scales", text, columns=[column.name]))
    return replace(
        column,
        type=common,
        steps=tuple(dict.fromkeys(step for table in family for step in table.columns[at].steps)),
        unit=units[0] if len(units) == 1 else None,
        scale=column.scale if len(scales) == 1 else None,
    )


def _has_values(table: Table, at: int) -> bool:
    return any(row[at] is not None for row in chain(table.rows, table.aggregates))


def _append(merged: Table, table: Table, origin: tuple[str, ...]) -> None:
    offsets = {"rows": len(merged.rows), "aggregates": len(merged.aggregates)}
    for mark in table.marks:
        merged.marks.append(mark if mark.row is None else mark._replace(row=mark.row + offsets[mark.part]))
    for own, common in zip(table.columns, merged.columns):
        if own.unit and own.unit != common.unit:
            merged.notes.append(f"{origin[0]}: {own.name} is in {own.unit}")
        if own.scale and own.scale != common.scale:
            merged.notes.append(f"{origin[0]}: {own.name} is in units of {own.scale:,}")
    merged._records_before += [len(merged.rows) + place for place in table._records_before]
    types = [column.type for column in merged.columns]
    if [column.type for column in table.columns] == types[: len(table.columns)]:
        merged.rows += [(*row, *origin) for row in table.rows]
    else:
        merged.rows += [(*map(fit, row, types), *origin) for row in table.rows]
    merged.aggregates += [(*map(fit_total, row, types), *origin) for row in table.aggregates]
