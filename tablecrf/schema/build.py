"""The steps from a document's labelled regions to its tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Grid
from tablecrf.labels import Region
from tablecrf.messages import amended
from tablecrf.options import Options
from tablecrf.schema.checks.balances import check_balances
from tablecrf.schema.checks.leftovers import warn_of_leftovers
from tablecrf.schema.checks.totals import check_totals
from tablecrf.schema.column_settings import choices, with_chosen_names, with_chosen_types
from tablecrf.schema.draft import Draft
from tablecrf.schema.header_only import is_only_a_header
from tablecrf.schema.inline_totals import places_of_totals, with_totals_inline
from tablecrf.schema.keys import primary_key
from tablecrf.schema.matching import matches
from tablecrf.schema.names import name_for_table
from tablecrf.schema.provenance import origins_of
from tablecrf.schema.scale import with_scales
from tablecrf.schema.structure import draft_region
from tablecrf.schema.structure.nested import GridId, absorb_nested
from tablecrf.schema.titles import title_and_notes
from tablecrf.schema.typed_fields import TypedFields, cell_marks, move_total_labels, type_fields
from tablecrf.schema.types.document import DocumentEvidence
from tablecrf.table import NOT_PICKED, Answers, ColumnType, Conventions, Skipped, Table

Shaper = Callable[[Draft, Options], Draft]


def build_tables(
    regions: Sequence[Region],
    options: Options,
    shape: Shaper | None = None,
    *,
    grids: Sequence[Grid] = (),
    corrections: Mapping[GridId, Annotation] | None = None,
    keep_regions: bool = False,
    keep_origins: bool = False,
) -> list[Table | Skipped]:
    """For each region, in document order, its table or why it has none.

    `shape` may change each draft before it is typed, as `tablecrf.tidy` does. `grids` are all those of the
    document, if the regions are of only some.
    """
    outcomes: list[Table | Skipped] = []
    document = DocumentEvidence(grids or [region.grid for region in regions])
    for draft in _draft_regions(regions, options):
        if isinstance(draft, Skipped):
            outcomes.append(draft)
            continue
        if options.match is not None:
            title, _ = title_and_notes(draft)
            if not matches(draft, title, options.match):
                outcomes.append(Skipped(draft.region.grid.source, draft.region.grid.id, NOT_PICKED, title))
                continue
        draft.document = document
        if line := (corrections or {}).get(draft.region.grid.id):
            draft.settings = line.column_settings
        table = _build(draft, shape, options, {}, frozenset(), keep_origins=keep_origins)
        if keep_regions or options.merge or options.name is not None:
            table._rebuild = partial(_build, draft, shape, options)
        if keep_regions:
            table._region = draft.region
        outcomes.append(table)
    document.forget_grids()
    return outcomes


def _build(
    draft: Draft,
    shape: Shaper | None,
    options: Options,
    types: Mapping[str, ColumnType],
    borrowed: Answers,
    *,
    keep_origins: bool = False,
) -> Table:
    """`types` and `borrowed` come from tables that this one is to join. They go before the options."""
    if types:
        options = replace(options, types={**options.types, **types})
    has_choices = keep_origins or bool(draft.settings)
    printed = choices(draft) if has_choices else []
    draft = with_chosen_types(draft, printed, options)
    shaped = shape(draft, options) if shape else draft
    chosen = choices(shaped, printed) if has_choices else []
    table = finish_table(draft, with_chosen_types(shaped, chosen, options), options, Conventions(borrowed))
    if draft.settings:
        table = with_chosen_names(table, draft, printed, chosen)
    if keep_origins:
        table._choices = chosen
    if keep_origins or options.provenance:
        table._origins = origins_of(shaped)
    return with_totals_inline(table) if options.totals == "inline" else table


def finish_table(draft: Draft, shaped: Draft, options: Options, conventions: Conventions) -> Table:
    """Type the columns of the shaped draft, check the totals of the printed one, and add a name and a key."""
    typed = type_fields(shaped, options, conventions)
    total_warnings = _check_totals(draft, shaped, typed, options)
    move_total_labels(shaped, typed)

    grid = draft.region.grid
    title, notes = title_and_notes(draft)
    marks = cell_marks(shaped, typed)
    rows = zip(*typed.values)
    columns = with_scales(shaped, typed, title, notes, interprets=options.tidy)
    columns = [
        column if field.made_name else replace(column, _first_cell=field.cell(0))
        for column, field in zip(columns, shaped.fields, strict=True)
    ]
    # A reader names rows, and those of a table that was turned are the source's columns.
    of_grid = [amended(warning, rows=()) if grid.is_transposed else warning for warning in grid.warnings]
    return Table(
        name=name_for_table(title, grid),
        source=grid.source,
        table=grid.id,
        kind=draft.region.kind,
        title=title or None,
        columns=columns,
        rows=list(islice(rows, shaped.records)),
        aggregates=list(rows),
        primary_key=primary_key(typed.columns, typed.values, shaped.records) if options.keys else [],
        notes=notes,
        marks=marks,
        warnings=[*of_grid, *shaped.warnings, *typed.warnings, *total_warnings],
        _conventions=conventions,
        _records_before=places_of_totals(shaped),
        doubtful_rows=draft.doubtful_rows,
        confidence=round(draft.confidence, 3),
    )


def _draft_regions(regions: Sequence[Region], options: Options) -> list[Draft | Skipped]:
    """For each region its draft, with the tables nested in its cells taken in, or why it is skipped."""
    outcomes: list[Draft | Skipped] = []
    drafts_by_grid: dict[GridId, list[Draft]] = {}
    absorbed: set[GridId] = set()
    # Backwards, so that a nested table is drafted before the one that holds it.
    for region in reversed(regions):
        if is_only_a_header(region, regions):
            outcomes.append(_skipped(region, "with a header and no records"))
            continue
        if region.kind not in options.kinds:
            outcomes.append(_skipped(region, region.kind))
            continue
        draft, nested = absorb_nested(draft_region(region, options), drafts_by_grid)
        if draft.records:
            drafts_by_grid.setdefault(region.grid.id, []).append(draft)
        if reason := _why_too_small(draft, options):
            outcomes.append(_skipped(region, reason))
        else:
            outcomes.append(draft)
            absorbed |= nested
    outcomes.reverse()
    warn_of_leftovers(regions, outcomes, options)
    for at, outcome in enumerate(outcomes):
        if isinstance(outcome, Draft) and outcome.region.grid.id in absorbed:
            outcomes[at] = _skipped(outcome.region, "part of the table round it")
    return outcomes


def _skipped(region: Region, reason: str) -> Skipped:
    return Skipped(region.grid.source, region.grid.id, reason)


def _why_too_small(draft: Draft, options: Options) -> str | None:
    if not draft.fields or (not draft.records and draft.height == 0):
        return "no records"
    # Rows that were all taken for totals are still the table's figures, and must not be lost.
    rows, columns = draft.records or draft.height, len(draft.fields)
    if draft.region.holds_pairs:
        # Its one record is measured as it was printed: a row for each pair, in two columns or more.
        rows, columns = len(draft.fields), max(len(draft.fields), 2)
    if rows < options.min_rows:
        return "fewer rows than --min-rows"
    if columns < options.min_columns:
        return "fewer columns than --min-columns"
    return None


def _check_totals(draft: Draft, shaped: Draft, typed: TypedFields, options: Options) -> list[str]:
    """Totals are checked as they were printed, so a draft that was reshaped is typed a second time."""
    if shaped is not draft and draft.order:
        typed = type_fields(draft, options)
    elif shaped is not draft:
        return check_balances(shaped, typed.columns, typed.values)
    return check_totals(draft, typed.columns, typed.values) + check_balances(
        draft, typed.columns, typed.values
    )
