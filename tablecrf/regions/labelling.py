"""Gives one grid its kind and row labels, and cuts it into the tables that it holds.

`_regions` is the order of the decisions. A correction overrules the model wherever it says something.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.regions import annotated_regions, check_placing, labels_do_not_fit
from tablecrf.features.kinds.sample import SAMPLE_ROWS
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, DOUBTFUL_BELOW, KINDS, SHAPE_OF_KIND, UNKNOWN, Labelling, Region
from tablecrf.messages import Caution, Harm
from tablecrf.model import Model
from tablecrf.regions.banners import without_banners
from tablecrf.regions.margin import without_margin
from tablecrf.regions.side_by_side import side_by_side, trimmed
from tablecrf.regions.stacked import split_stacked
from tablecrf.values.shapes import Shape, usual_shape

_GAP_BETWEEN_RECORDS = re.compile(r"[DA][^DABT]*[BT].*[DA]")
"""In row labels: a blank row or a title, with records above and below it."""
_DEEPEST_CUT = 3
"""How often a block that was cut out of a sheet may be cut again. It only bounds the work."""
_SHORTEST_SERIES = 10
"""So many rows that begin with a date or a number are records, not fields. Chosen by eye."""


class _Kind(NamedTuple):
    name: str
    confidence: float


class _RowLabels(NamedTuple):
    labels: str
    confidence: list[float]


@dataclass
class _Labeller:
    """The kind and the row labels of one whole grid. Both are costly, so each waits until it is asked for."""

    grid: Grid
    model: Model
    correction: Annotation

    @cached_property
    def kind(self) -> _Kind:
        if self.correction.kind:
            return _Kind(self.correction.kind, 1.0)
        guess = _Kind("formatting", 1.0) if self.grid.obvious_layout else _classify(self.grid, self.model)
        # A person who labels rows as records means the table to be extracted, and read downwards.
        if "D" in (self.correction.rows or "") and SHAPE_OF_KIND[guess.name] in ("none", "horizontal"):
            return _Kind("vertical", 1.0)
        return guess

    @cached_property
    def rows(self) -> _RowLabels:
        given = "".join(self.grid.in_display_order(self.correction.rows)) if self.correction.rows else None
        return _label_rows(self.grid, self.kind.name, self.model, given)


def label_grid(grid: Grid, model: Model, correction: Annotation | None = None) -> Labelling:
    """The grid with its kind, its regions and a label for every row, even if it is not a data table."""
    labeller = _labeller(grid, model, correction)
    return Labelling(grid, *labeller.kind, *labeller.rows, _placed_regions(labeller, KINDS))


def regions_of_grid(
    grid: Grid, model: Model, correction: Annotation | None, kinds: Collection[str]
) -> list[Region]:
    """The regions alone, with no more labelling than they need. One not of the `kinds` may have no labels."""
    return _placed_regions(_labeller(grid, model, correction), kinds)


def _labeller(grid: Grid, model: Model, correction: Annotation | None = None) -> _Labeller:
    if correction and correction.rows and len(correction.rows) != len(grid.rows):
        raise labels_do_not_fit(
            grid, f"has {len(grid.rows)} rows, but {len(correction.rows)} labels are given"
        )
    return _Labeller(grid, model, correction or Annotation(grid.source, grid.id))


def _classify(grid: Grid, model: Model) -> _Kind:
    """The model sees only the first rows, which in a time series may all be a header of descriptions."""
    kind = _Kind(*model.classify(grid))
    # A lone row of a page is usually layout, but that of a CSV file is a record or a header.
    if kind.name not in DATA_KINDS and grid.format == "csv" and len(grid.rows) == 1 and grid.width > 1:
        return _Kind("vertical", 1.0)
    if kind.name == "horizontal" and len(grid.rows) > SAMPLE_ROWS:
        later_names = [row.texts[0] for row in grid.rows[SAMPLE_ROWS:] if row.texts[0]]
        if len(later_names) >= _SHORTEST_SERIES and usual_shape(later_names) in (Shape.NUMBER, Shape.DATE):
            return _Kind("vertical", 1.0)
    return kind


def _placed_regions(labeller: _Labeller, kinds: Collection[str]) -> list[Region]:
    """The regions, each with what a person has corrected of the row tree."""
    regions, placing = _regions(labeller, kinds), labeller.correction.placing
    if not placing:
        return regions
    check_placing(labeller.grid, regions, placing)
    return [replace(region, placing=region.placing or placing) for region in regions]


def _regions(labeller: _Labeller, kinds: Collection[str]) -> list[Region]:
    grid, correction = labeller.grid, labeller.correction
    if correction.regions:
        return _corrected_regions(grid, labeller.model, correction)
    if grid.medium.may_hold_several and not correction.rows and not correction.kind:
        table = without_margin(grid)
        return _sheet_regions(labeller if table is grid else _labeller(table, labeller.model), depth=0)
    kind = labeller.kind
    if kind.name not in kinds:
        return [Region(grid, kind.name, "", [], kind_confidence=kind.confidence)]
    if kind.name == "horizontal":
        return [_horizontal_region(grid, labeller.model, kind.confidence)]
    return split_stacked(Region(grid, kind.name, *labeller.rows, kind_confidence=kind.confidence))


def _corrected_regions(grid: Grid, model: Model, correction: Annotation) -> list[Region]:
    regions = []
    for given in annotated_regions(grid, correction):
        rows = _label_rows(given.grid, given.kind, model, given.labels)
        regions += split_stacked(replace(given, labels=rows.labels, confidence=rows.confidence))
    return regions


def _sheet_regions(labeller: _Labeller, depth: int) -> list[Region]:
    """A sheet or a CSV file marks no table's edges, so it is cut: first side by side, then downwards."""
    grid, model = labeller.grid, labeller.model
    if regions := _regions_side_by_side(grid, model, depth):
        return regions
    parts = _parts_downwards(labeller)
    if len(parts) > 1:
        for part in parts:
            regions += _regions_side_by_side(part.grid, model, depth) or [_with_own_kind(part, model)]
        return regions
    if labeller.kind.name == "horizontal":
        return [_horizontal_region(trimmed(grid), model, labeller.kind.confidence)]
    return [Region(grid, labeller.kind.name, *labeller.rows, kind_confidence=labeller.kind.confidence)]


def _regions_side_by_side(grid: Grid, model: Model, depth: int) -> list[Region]:
    """The regions of each block, or none if the grid is only one block."""
    if depth >= _DEEPEST_CUT:
        return []
    blocks = side_by_side(grid)
    if len(blocks) < 2:
        return []
    return [region for block in blocks for region in _sheet_regions(_labeller(block, model), depth + 1)]


def _parts_downwards(labeller: _Labeller) -> list[Region]:
    """The tables one below the other. The sheet's kind is put aside, as it means little if there are many."""
    whole = Region(labeller.grid, "vertical", *labeller.rows)
    # Read downwards, the fields of a horizontal table can look like further headers.
    if labeller.kind.name == "horizontal" and not _GAP_BETWEEN_RECORDS.search(whole.labels):
        return [whole]
    return split_stacked(whole)


def _with_own_kind(part: Region, model: Model) -> Region:
    """One of several tables down a sheet, classified alone. It has records, so it stays a data table."""
    block = trimmed(part.grid)
    kind, confidence = _classify(block, model)
    if kind == "horizontal":
        return _horizontal_region(block, model, confidence)
    if kind == "attribute_value":
        return Region(block, kind, *model.tag(block, kind), kind_confidence=confidence)
    if kind in DATA_KINDS:
        return replace(part, kind=kind, kind_confidence=confidence)
    return part


def _horizontal_region(grid: Grid, model: Model, confidence: float) -> Region:
    """The grid transposed, so that its records run down, and labelled in that form."""
    transposed = grid.transposed()
    if confidence < DOUBTFUL_BELOW:
        transposed.warnings = [
            *grid.warnings,
            Caution(
                Harm.WRONG, "doubtful orientation", f"each column was read as a record, {confidence:.0%} sure"
            ),
        ]
    rows = _label_rows(transposed, "horizontal", model)
    return Region(transposed, "horizontal", *rows, kind_confidence=confidence)


def _label_rows(grid: Grid, kind: str, model: Model, given: str | None = None) -> _RowLabels:
    """The `given` labels, which are certain, and the model's wherever they are missing or `?`."""
    if given and UNKNOWN not in given:
        return _RowLabels(given, [1.0] * len(given))
    guesses, confidence = model.tag(without_banners(grid) if grid.is_transposed else grid, kind)
    if not given:
        return _RowLabels(guesses, confidence)
    return _RowLabels(
        "".join(guess if label == UNKNOWN else label for label, guess in zip(given, guesses)),
        [sure if label == UNKNOWN else 1.0 for label, sure in zip(given, confidence)],
    )
