"""Gives one grid its kind and row labels, and cuts it into the tables that it holds.

`_regions` is the order of the decisions. A correction overrules the model wherever it says something.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.regions import annotated_regions, check_placing, labels_do_not_fit
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, KINDS, SHAPE_OF_KIND, Labelling, Region
from tablecrf.model import Model
from tablecrf.regions.margin import without_margin
from tablecrf.regions.proofs import proved_kind
from tablecrf.regions.rows import label_rows
from tablecrf.regions.side_by_side import side_by_side, trimmed
from tablecrf.regions.stacked import split_stacked

_GAP_BETWEEN_RECORDS = re.compile(r"[DA][^DABT]*[BT].*[DA]")
"""In row labels: a blank row or a title, with records above and below it."""


def label_grid(grid: Grid, model: Model, correction: Annotation | None = None) -> Labelling:
    """The grid with its kind, its regions and a label for every row, even if it is not a data table."""
    regions = regions_of_grid(grid, model, correction, KINDS)
    whole = regions[0]
    if len(regions) > 1 or whole.grid is not grid:
        whole = _labelled(_classified(grid, model, correction), model, correction)
    return Labelling(grid, whole.kind, whole.kind_confidence, whole.labels, whole.confidence, regions)


def regions_of_grid(
    grid: Grid, model: Model, correction: Annotation | None, kinds: Collection[str]
) -> list[Region]:
    """The regions alone, with no more labelling than they need. One not of the `kinds` may have no labels."""
    correction = correction or Annotation(grid.source, grid.id)
    if correction.rows and len(correction.rows) != len(grid.rows):
        cause = f"has {len(grid.rows)} rows, but {len(correction.rows)} labels are given"
        raise labels_do_not_fit(grid, cause)
    regions = _regions(grid, model, correction, kinds)
    is_checked = correction.checked_rows is None or correction.taught is not None
    if is_checked and not correction.is_by_model and (correction.rows or correction.regions):
        regions = [replace(region, is_vouched_for=True) for region in regions]
    if correction.placing:
        if not correction.taught:  # A lesson cannot know where this grid is cut.
            check_placing(grid, regions, correction.placing)
        regions = [replace(region, placing=region.placing or correction.placing) for region in regions]
    return regions


def _regions(grid: Grid, model: Model, correction: Annotation, kinds: Collection[str]) -> list[Region]:
    if correction.regions:
        table = without_margin(grid) if grid.medium.may_hold_several else grid
        # Ranges that leave the margin out keep its texts as their title and notes.
        left = min(each.bounds()[1] for each in correction.regions)
        leave_it_out = table is not grid and left >= table.columns[0]
        given = annotated_regions(table if leave_it_out else grid, correction)
        return [part for region in given for part in split_stacked(_completed(region, model))]
    if grid.medium.may_hold_several and not correction.rows and not correction.kind:
        return _sheet_regions(grid, model)
    region = _classified(grid, model, correction)
    if region.kind not in kinds:
        return [region]
    if region.kind == "horizontal":
        return [_turned(region, model)]
    return split_stacked(_labelled(region, model, correction))


def _sheet_regions(grid: Grid, model: Model) -> list[Region]:
    """A sheet or a CSV file marks no table's edges, so it is cut: across, then down, and both once more."""
    table = without_margin(grid)
    blocks = side_by_side(table)
    parts = [part for block in blocks for part in _cut_downwards(block, model)]
    if len(parts) > len(blocks):
        parts = [piece for part in parts for piece in _cut_again(part, model)]
    return [replace(part, is_cut=len(parts) > 1) for part in parts]


def _cut_downwards(block: Grid, model: Model) -> list[Region]:
    """The tables one below the other. The kind of the whole means little if there are several."""
    whole = _labelled(_classified(block, model), model)
    # Read downwards, the fields of a horizontal table can look like further headers.
    if whole.kind != "horizontal" or _GAP_BETWEEN_RECORDS.search(whole.labels):
        parts = split_stacked(replace(whole, kind="vertical", kind_confidence=1.0))
        if len(parts) > 1:
            return [_with_own_kind(part, model) for part in parts]
    if whole.kind == "horizontal":
        return [_turned(replace(whole, grid=trimmed(block)), model)]
    return [whole]


def _cut_again(part: Region, model: Model) -> list[Region]:
    """A blank column may part two tables that a wider one above or below them hid."""
    blocks = [] if part.grid.is_transposed else side_by_side(part.grid)
    if len(blocks) < 2:
        return [part]
    return [piece for block in blocks for piece in _cut_downwards(block, model)]


def _with_own_kind(part: Region, model: Model) -> Region:
    """One of several tables down a sheet, classified alone. It has records, so it stays a data table."""
    alone = _classified(trimmed(part.grid), model)
    if alone.kind == "horizontal":
        return _turned(alone, model)
    if alone.kind == "attribute_value":
        return _labelled(alone, model)
    if alone.kind in DATA_KINDS:
        return replace(part, kind=alone.kind, kind_confidence=alone.kind_confidence)
    return part


def _classified(grid: Grid, model: Model, correction: Annotation | None = None) -> Region:
    """The whole grid with its kind, and as yet no labels."""
    if correction and correction.kind:
        return Region(grid, correction.kind, "", [])
    kind, confidence = ("formatting", 1.0) if grid.obvious_layout else model.classify(grid)
    # A person who labels rows as records means the table to be extracted, and read downwards.
    if correction and "D" in (correction.rows or "") and SHAPE_OF_KIND[kind] in ("none", "horizontal"):
        return Region(grid, "vertical", "", [])
    if proved := proved_kind(grid, kind):
        return Region(grid, proved, "", [])
    return Region(grid, kind, "", [], kind_confidence=confidence)


def _labelled(region: Region, model: Model, correction: Annotation | None = None) -> Region:
    grid = region.grid
    given = "".join(grid.in_display_order(correction.rows)) if correction and correction.rows else ""
    return _completed(replace(region, labels=given), model)


def _completed(region: Region, model: Model) -> Region:
    """With the model's labels wherever its own are missing or `?`."""
    labels, confidence = label_rows(region.grid, region.kind, model, region.labels)
    return replace(region, labels=labels, confidence=confidence, weights=model.weights)


def _turned(region: Region, model: Model) -> Region:
    """A horizontal table transposed, so that its records run down, and labelled in that form."""
    return _labelled(replace(region, grid=region.grid.transposed()), model)
