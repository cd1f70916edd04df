"""The stages put together, for one document. Pure, so that it can run in any worker or thread.

    readers   Document -> Grids     the cells, as a browser or a spreadsheet shows them
    regions   Grids -> Regions      each table's boundary, its kind and its row labels
    schema    Regions -> Tables     the header, records, groups and totals, and the columns' types
    tidy      inside the schema     before types are decided, what `--tidy`, `--unpivot` and the like ask for

`sources` gives the documents before this, and `writers` takes the tables after it.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.corrections import Corrections
from tablecrf.corpus.matching import Matches, add_lessons, match_tables
from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.labels import LABELS, Labelling, Region
from tablecrf.messages import amended, as_caution
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.readers import read
from tablecrf.regions import find_regions, guessed_regions, label_grid
from tablecrf.schema.build import build_tables
from tablecrf.schema.picking import (
    candidates,
    could_be_data,
    namesakes,
    picked_ids,
    picked_parts,
    with_nested,
)
from tablecrf.schema.titles import likely_title
from tablecrf.table import NOT_PICKED, Extraction, Skipped, Table
from tablecrf.tidy.steps import shape


def label_document(
    document: Document, options: Options, model: Model, corrections: Corrections | None = None
) -> list[Labelling]:
    """The kind and the row labels of every grid, layout tables too."""
    grids, _ = read(document, options)
    matches = _fitting(document, grids, model, corrections)
    given = matches.fitting
    return [
        replace(label_grid(grid, model, given.get(grid.id)), teachers=matches.teachers(grid))
        for grid in grids
    ]


def extract_document(
    document: Document,
    options: Options,
    model: Model,
    corrections: Corrections | None = None,
    *,
    keep_regions: bool = False,
) -> Extraction:
    """The typed tables, with names that `schema.names.Namer` has yet to make unique."""
    lines = corrections.about(document) if corrections else []
    # A correction or a lesson may turn what looks like layout into a data table, and labels every row.
    may_correct = bool(lines or model.lessons or (corrections and corrections.lessons))
    needs_layout = may_correct or "formatting" in options.kinds
    grids, warnings = read(document, options, skip_layout=not needs_layout, short_gaps=not may_correct)
    matches = _fitting(document, grids, model, corrections)
    extraction = extract_grids(
        document.location, grids, options, model, matches.fitting, keep_regions=keep_regions
    )
    add_document_warnings(extraction, warnings, matches, grids)
    extraction.identity = document.identity
    extraction.lessons = {table: line.taught for table, line in matches.taught.items() if line.taught}
    for table in extraction.tables:
        table._identity = extraction.identity
        table._lesson = str(extraction.lessons.get(table.table, ""))
    teachers = [name for taught in extraction.lessons.values() for name, _ in taught.tables]
    extraction.corrected_by = list(dict.fromkeys([*(line.document for line in lines), *teachers]))
    return extraction


def add_document_warnings(
    extraction: Extraction, warnings: list[str], matches: Matches, grids: list[Grid]
) -> None:
    """Give the extraction the warnings of its reader and corrections, and each table those about it."""
    of_lines = [each if grid is None else amended(each, grids=[grid]) for grid, each in matches.warnings]
    extraction.warnings = warnings + of_lines
    for warning in map(as_caution, extraction.warnings):
        concerned = None if warning.grids is None else _owners(warning.grids, grids, extraction)
        for table in extraction.tables:
            if concerned is None or table.table in concerned:
                table._document_warnings.append(warning)


def _owners(ids: Collection[int | str], grids: list[Grid], extraction: Extraction) -> set[int | str | None]:
    """The ids of the tables in which the cells of these grids may have ended."""
    known = {table.table for table in extraction.tables} | {skipped.table for skipped in extraction.skipped}
    owners: set[int | str | None] = set()
    latest = None
    for grid in grids:
        if grid.id in known:  # Any other has been joined to the one before it.
            latest = grid.id
        if grid.id in ids:
            owners |= {latest, grid.parent}
    return owners


def extract_grids(
    source: str,
    grids: list[Grid],
    options: Options,
    model: Model,
    given: Mapping[int | str, Annotation],
    *,
    keep_regions: bool = False,
    keep_origins: bool = False,
) -> Extraction:
    """The tables of grids that are read already. `given` has the corrections, by the id of their grid."""
    if options.picks_tables:
        return _extract_picked(source, grids, options, model, given, keep_regions, keep_origins)
    regions = find_regions(grids, model, given, options.kinds)
    return _extract_regions(source, grids, regions, options, given, keep_regions, keep_origins)


def _extract_regions(
    source: str,
    grids: list[Grid],
    regions: list[Region],
    options: Options,
    given: Mapping[int | str, Annotation],
    keep_regions: bool,
    keep_origins: bool,
) -> Extraction:
    outcomes = build_tables(
        regions,
        options,
        shape,
        grids=grids,
        corrections=given,
        keep_regions=keep_regions,
        keep_origins=keep_origins,
    )
    extraction = Extraction(source)
    counts: Counter[str] = Counter()
    for region, outcome in zip(regions, outcomes):
        if isinstance(outcome, Table):
            extraction.tables.append(outcome)
            counts.update(_visible_labels(region, options))
        else:
            extraction.skipped.append(replace(outcome, _region=region) if keep_regions else outcome)
    extraction.label_counts = {label: counts[label] for label in LABELS if counts[label]}
    return extraction


def _extract_picked(
    source: str,
    grids: list[Grid],
    options: Options,
    model: Model,
    given: Mapping[int | str, Annotation],
    keep_regions: bool,
    keep_origins: bool,
) -> Extraction:
    """As `extract_grids`, but a grid that `--table` or `--match` rules out is never labelled."""
    wanted = candidates(grids, options, given)
    regions = find_regions(grids, model, given, options.kinds, only=with_nested(grids, wanted))
    passed_over = {region.grid.id for region in regions} - picked_ids(regions, grids, options, given)
    wanted -= passed_over
    extraction = _extract_regions(source, grids, regions, options, given, keep_regions, keep_origins)
    extraction.tables = [table for table in extraction.tables if table.table in wanted]
    extraction.skipped = [skipped for skipped in extraction.skipped if skipped.table in wanted]
    extraction.skipped += [
        Skipped(source, grid.id, NOT_PICKED, likely_title(grid))
        for grid in grids
        if grid.id not in wanted and could_be_data(grid)
    ]
    if options.table_ids:
        extraction.tables, extraction.found_ids = picked_parts(extraction.tables, grids, options)
    for table in extraction.tables if options.table_ids else ():
        rivals = namesakes(table, grids, given) - wanted
        wanted |= rivals
        regions = find_regions(grids, model, given, options.kinds, only=with_nested(grids, rivals))
        passed = [each for each in build_tables(regions, options, grids=grids) if isinstance(each, Table)]
        table._names_before[:0] = [each.name for each in passed if each.table in rivals]
    return extraction


def given_labels(
    document: Document, grids: list[Grid], model: Model, corrections: Corrections | None
) -> Matches:
    """For each table its own line, and what the lessons say of the rest."""
    matches = match_tables(document, grids, corrections) if corrections else Matches()
    sources = [corrections.lessons, model.lessons] if corrections else [model.lessons]
    if any(sources):
        add_lessons(matches, grids, sources, partial(guessed_regions, model))
    return matches


def _fitting(document: Document, grids: list[Grid], model: Model, corrections: Corrections | None) -> Matches:
    """A line that does not fit its table fails the document, as records could be lost."""
    matches = given_labels(document, grids, model, corrections)
    for error in matches.misfits.values():
        raise error
    return matches


def _visible_labels(region: Region, options: Options) -> list[str]:
    return [
        label
        for label, row in zip(region.labels, region.grid.rows)
        if options.include_hidden or not row.hidden
    ]
