"""What a person can do to a labelling. Each edit gives a new one, so undoing is keeping the old.

Rows are numbered through all the regions, in the order in which the page shows them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tablecrf.corpus.annotations import Annotation, RegionAnnotation
from tablecrf.corpus.regions import to_annotation
from tablecrf.errors import UsageError
from tablecrf.labels import DATA_KINDS, KINDS, LABELS, SHAPE_OF_KIND, UNKNOWN, Labelling, Region
from tablecrf.model import Model
from tablecrf.regions.labelling import regions_of_grid


def simplest(labelling: Labelling, model: Model) -> Labelling:
    """The whole grid as one region, if its labels alone give the same tables. They can then be rejoined."""
    grid, regions = labelling.grid, labelling.regions
    if any(region.grid.is_transposed for region in regions):
        return labelling
    known = {
        row.index: (label, confidence)
        for region in regions
        for row, label, confidence in zip(region.grid.rows, region.labels, region.confidence)
    }
    labels, confidence = zip(*[known.get(row.index, ("B" if row.blank else "N", 1.0)) for row in grid.rows])
    whole = _with_regions(labelling, [Region(grid, regions[0].kind, "".join(labels), list(confidence))])
    again = regions_of_grid(grid, model, Annotation.from_json(to_annotation(whole)), KINDS)
    return whole if _outline(again) == _outline(regions) else labelling


def with_label(labelling: Labelling, first: int, last: int, label: str) -> Labelling:
    if label not in tuple(LABELS):
        raise UsageError(f"unknown label {label!r}")
    regions, start = [], 0
    for region in labelling.regions:
        low, high = max(first - start, 0), min(last + 1 - start, len(region.labels))
        start += len(region.labels)
        if low < high:
            labels = region.labels[:low] + label * (high - low) + region.labels[high:]
            confidence = [*region.confidence[:low], *[1.0] * (high - low), *region.confidence[high:]]
            # Whoever labels the rows of a skipped table wants it extracted.
            kind = region.kind if region.kind in DATA_KINDS else "vertical"
            region = Region(region.grid, kind, labels, confidence)
        regions.append(region)
    return _with_regions(labelling, regions)


def with_kind(labelling: Labelling, at: int, kind: str, model: Model) -> Labelling:
    """Where the rows now mean something else, the model guesses them afresh."""
    if kind not in KINDS or at not in range(len(labelling.regions)):
        raise UsageError(f"region {at} cannot be of the kind {kind!r}")
    regions = list(labelling.regions)
    region = regions[at]
    if SHAPE_OF_KIND[kind] == SHAPE_OF_KIND[region.kind]:
        regions[at] = replace(region, kind=kind)
    else:
        regions[at : at + 1] = _guessed(labelling, region.grid.source_range(), kind, model)
    return simplest(_with_regions(labelling, regions), model)


def with_ranges(labelling: Labelling, ranges: str, model: Model) -> Labelling:
    """A table for each range, such as `A1:C9, E1:G9`. With none, the whole grid."""
    current = {region.grid.source_range(): region for region in labelling.regions}
    kind = labelling.kind if labelling.kind in DATA_KINDS else "vertical"
    regions = []
    for range in ranges.upper().replace(",", " ").split() or [labelling.grid.source_range()]:
        regions += [current[range]] if range in current else _guessed(labelling, range, kind, model)
    return simplest(_with_regions(labelling, regions), model)


def accepted(labelling: Labelling) -> Labelling:
    regions = [replace(region, confidence=[1.0] * len(region.labels)) for region in labelling.regions]
    return _with_regions(labelling, regions)


def to_line(labelling: Labelling) -> dict[str, Any]:
    """The keys of `labels.jsonl` that a person has vouched for."""
    line = to_annotation(labelling)
    if line.get("regions") or labelling.kind not in DATA_KINDS:
        line["rows"] = None  # Nobody checked these, so training must not learn them.
    return {key: line[key] for key in ("table", "kind", "rows", "regions") if key in line}


def _guessed(labelling: Labelling, range: str, kind: str, model: Model) -> list[Region]:
    grid = labelling.grid
    try:
        top, left, bottom, right = RegionAnnotation(range, kind, "").bounds()
    except ValueError as error:
        raise UsageError(str(error)) from error
    *_, last_row, last_column = RegionAnnotation(grid.source_range(), kind, "").bounds()
    if bottom > last_row or right > last_column:
        raise UsageError(f"{range} reaches outside {grid.source_range()}")
    count = right - left + 1 if kind == "horizontal" else bottom - top + 1
    given = Annotation(grid.source, grid.id, regions=(RegionAnnotation(range, kind, UNKNOWN * count),))
    return regions_of_grid(grid, model, given, KINDS)


def _with_regions(labelling: Labelling, regions: list[Region]) -> Labelling:
    first = regions[0]
    if len(regions) == 1 and first.grid is labelling.grid:
        return replace(labelling, kind=first.kind, labels=first.labels, regions=regions)
    kind = next((region.kind for region in regions if region.kind in DATA_KINDS), first.kind)
    return replace(labelling, kind=kind, regions=regions)


def _outline(regions: Sequence[Region]) -> list[tuple[str, str]]:
    return [(region.grid.source_range(), SHAPE_OF_KIND[region.kind]) for region in regions]
