"""The tables of one document, from its labelled regions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import PurePosixPath

from tablecrf.grid import Grid
from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.regions.banners import banner_texts, without_banners
from tablecrf.schema.checks.rows import hidden_warning, row_warnings
from tablecrf.schema.checks.totals import check_totals
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.keys import primary_key
from tablecrf.schema.names import column_names, slug, table_name
from tablecrf.schema.reshape import split_cells, unpivoted, with_links
from tablecrf.schema.structure.footnotes import take_explained_marks
from tablecrf.schema.structure.nested import GridId, absorb_nested
from tablecrf.schema.structure.pairs import draft_pairs
from tablecrf.schema.structure.placement import visible_rows
from tablecrf.schema.structure.records import draft_records, unflowed
from tablecrf.schema.types.infer import RawColumn, TypedColumn, type_columns
from tablecrf.table import Column, Mark, Skipped, Table
from tablecrf.values import Shape, classify, split_marks


def build_tables(
    regions: Sequence[Region], options: Options, *, keep_regions: bool = False
) -> list[Table | Skipped]:
    """For each region, in document order, its table or why it has none."""
    outcomes: list[Draft | str] = []
    drafts: dict[GridId, list[Draft]] = {}
    absorbed: set[GridId] = set()
    # Backwards, so that a nested table is drafted before the one that holds it.
    for region in reversed(regions):
        if region.kind not in options.kinds:
            outcomes.append(region.kind)
            continue
        draft, inside = absorb_nested(draft_region(region, options), drafts)
        if draft.records:
            drafts.setdefault(region.grid.id, []).append(draft)
        reason = _too_small(draft, options)
        outcomes.append(reason or draft)
        absorbed |= set() if reason else inside
    results: list[Table | Skipped] = []
    for region, outcome in zip(regions, reversed(outcomes)):
        grid = region.grid
        if isinstance(outcome, str) or grid.id in absorbed:
            results.append(
                Skipped(
                    grid.source,
                    grid.id,
                    outcome if isinstance(outcome, str) else "part of the table round it",
                )
            )
        else:
            table = finish(outcome, options)
            table.warnings[:0] = grid.warnings
            table._region = region if keep_regions else None
            results.append(table)
    return results


def _too_small(draft: Draft, options: Options) -> str:
    if not draft.fields or (not draft.records and draft.height == 0):
        return "no records"
    # The one record of an attribute/value table is as many rows as it has pairs.
    is_pairs = draft.region.holds_pairs
    rows, columns = (len(draft.fields), 2) if is_pairs else (draft.records, len(draft.fields))
    if rows < options.min_rows:
        return "fewer rows than --min-rows" if rows else "no records"
    return "fewer columns than --min-columns" if max(columns, len(draft.fields)) < options.min_columns else ""


# From a labelled region to a draft, by its kind.


def draft_region(region: Region, options: Options) -> Draft:
    if region.grid.is_transposed:
        return _draft_horizontal(region, options)
    rows = visible_rows(region, options.include_hidden)
    draft = draft_pairs(region, rows) if region.holds_pairs else draft_records(region, rows)
    take_explained_marks(draft)
    draft.warnings += row_warnings(region, options.include_hidden)
    return unflowed(draft) if region.kind == "enumeration" else draft


def _draft_horizontal(region: Region, options: Options) -> Draft:
    grid = region.grid
    hidden = frozenset() if options.include_hidden else grid.hidden_columns
    shown = grid.select(columns=[slot for slot, source in enumerate(grid.columns) if source not in hidden])
    above, others = banner_texts(shown)
    fields = replace(region, grid=without_banners(shown))
    draft = draft_records(fields, visible_rows(fields, options.include_hidden))
    title, *subtitles = [*above, draft.title]
    notes = [*filter(None, subtitles), *draft.notes, *others]
    warnings = row_warnings(fields, options.include_hidden) + hidden_warning(sorted(hidden))
    draft = replace(draft, region=region, title=title, notes=notes, warnings=warnings)
    take_explained_marks(draft)
    return draft


# From a draft to a Table: names, types, marks, the key and the self-check.


_UNNAMED_SHEET = re.compile(r"(?:sheet|tabelle|feuille?|hoja|planilha|plan|folha|foglio|blad|лист|data)_?\d*")
_NUMBERING = re.compile(r"^\d{1,2}(?:\.\d{1,2})*(?:\.\d{1,2}|[.)]) ")


def finish(draft: Draft, options: Options) -> Table:
    shaped = _reshaped(draft, options)
    columns, typed = _typed(shaped, options)
    warnings = [*draft.warnings, *(warning for column in typed for warning in column.warnings)]
    if draft.order:
        checked = (columns, typed) if shaped is draft else _typed(draft, options)
        warnings += check_totals(draft, checked[0], [column.values for column in checked[1]])
    _move_labels(shaped, typed)
    values = [column.values for column in typed]
    rows = list(zip(*values))
    aggregates = rows[shaped.records :]
    del rows[shaped.records :]
    grid = draft.region.grid
    title = draft.title or grid.caption or grid.heading
    return Table(
        name=table_name(_NUMBERING.sub("", split_marks(title)[0]), *_fallback_names(grid)),
        source=grid.source,
        table=grid.id,
        kind=draft.region.kind,
        title=title or None,
        columns=columns,
        rows=rows,
        aggregates=aggregates,
        primary_key=primary_key(columns, values, shaped.records) if options.keys else [],
        notes=[grid.caption, *draft.notes] if grid.caption not in ("", title) else draft.notes,
        marks=[
            mark for parts in zip(shaped.fields, columns, typed) for mark in _marks(*parts, shaped.records)
        ],
        warnings=warnings,
    )


def _reshaped(draft: Draft, options: Options) -> Draft:
    if options.unpivot:
        draft = unpivoted(draft)
    if options.split_values or options.split_prefixes:
        draft = split_cells(draft, options)
    return with_links(draft) if options.links else draft


def _fallback_names(grid: Grid) -> tuple[str, str]:
    sheet = str(grid.id) if grid.format == "sheet" else ""
    path = PurePosixPath(grid.source.replace("\\", "/").partition("?")[0].removesuffix(".gz"))
    return "" if _UNNAMED_SHEET.fullmatch(slug(sheet)) else sheet, "" if path.stem.startswith(
        "<"
    ) else path.stem


def _typed(draft: Draft, options: Options) -> tuple[list[Column], list[TypedColumn]]:
    names = column_names([field.header or field.made_name for field in draft.fields])
    units = [_units(field) for field in draft.fields]
    raw = [
        RawColumn(name, field.header, field.texts, field.values, _only(found), draft.records)
        for name, field, found in zip(names, draft.fields, units)
        if not field.is_verbatim
    ]
    read = iter(type_columns(raw, language=draft.region.grid.language, options=options))
    typed = [
        TypedColumn("text", [text or None for text in field.texts]) if field.is_verbatim else next(read)
        for field in draft.fields
    ]
    for name, found, column in zip(names, units, typed):
        _mark_currencies(name, found, column)
    columns = [Column(name, f.header, t.type, t.unit) for name, f, t in zip(names, draft.fields, typed)]
    return columns, typed


def _units(field: Field) -> dict[int, str]:
    return {at: extra.unit for at, extra in field.extras.items() if extra.unit}


def _only(units: dict[int, str]) -> str | None:
    distinct = set(units.values())
    return distinct.pop() if len(distinct) == 1 else None


def _mark_currencies(name: str, units: dict[int, str], column: TypedColumn) -> None:
    """Where number formats show different currencies, each is its cell's and not the column's."""
    currencies = sorted(set(units.values()) - {"%"})
    if currencies and len(set(units.values())) > 1 and column.type != "text":
        column.marks += [(at, unit) for at, unit in units.items() if unit != "%"]
        if len(currencies) > 1:
            column.warnings.append(f"column {name} mixes currencies: {', '.join(currencies)}")


def _move_labels(draft: Draft, typed: list[TypedColumn]) -> None:
    """`Total` in a column of years or ranks goes to a free text column. With none, it stays a mark."""
    texts = [
        column for field, column in zip(draft.fields, typed) if column.type == "text" and not field.made_name
    ]
    first, kept = typed[0], []
    for at, mark in first.marks:
        is_label = at >= draft.records and first.values[at] is None and classify(mark) is Shape.TEXT
        free = next((column for column in texts if column.values[at] is None), None) if is_label else None
        if free and first.type != "text":
            free.values[at] = mark
        else:
            kept.append((at, mark))
    first.marks = kept


def _marks(field: Field, column: Column, typed: TypedColumn, records: int) -> Iterator[Mark]:
    for text, cell in field.header_marks:
        yield Mark(text, "header", None, column.name, cell)
    raised = [(at, mark) for at, extra in field.extras.items() for mark in extra.marks]
    for at, text in sorted(typed.marks + raised, key=itemgetter(0)):
        if at < records:
            yield Mark(text, "rows", at, column.name, field.cell(at))
        else:
            yield Mark(text, "aggregates", at - records, column.name, field.cell(at))
