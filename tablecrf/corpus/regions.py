"""From a line of `labels.jsonl` to the regions of a grid, and back."""

from collections.abc import Sequence
from typing import Any

from tablecrf.corpus.annotations import Annotation, RegionAnnotation
from tablecrf.errors import SourceError
from tablecrf.grid import Grid, parse_cell_name
from tablecrf.labels import Labelling, Placing, Region


def labels_do_not_fit(grid: Grid, cause: str) -> SourceError:
    return SourceError(grid.source, f"the labels do not fit: table {grid.id!r} {cause}")


def annotated_regions(grid: Grid, annotation: Annotation) -> list[Region]:
    """The regions that an annotation names, `?` labels and all. Raises SourceError if one does not fit."""
    return [_annotated_region(grid, given) for given in annotation.regions or ()]


def _annotated_region(grid: Grid, given: RegionAnnotation) -> Region:
    top, left, bottom, right = given.bounds()
    is_horizontal = given.kind == "horizontal"
    first, last, noun = (left, right, "columns") if is_horizontal else (top, bottom, "rows")
    if len(given.labels) != last - first + 1:
        raise labels_do_not_fit(
            grid, f"has {last - first + 1} {noun} in {given.range}, but {len(given.labels)} labels are given"
        )
    rows = [at for at, row in enumerate(grid.rows) if top <= row.index <= bottom]
    columns = [at for at, column in enumerate(grid.columns) if left <= column <= right]
    if not rows or not columns:
        raise labels_do_not_fit(grid, f"has no cells in {given.range}")
    part = grid.select(rows, columns).transposed() if is_horizontal else grid.select(rows, columns)
    labels = "".join(given.labels[row.index - first] for row in part.rows)
    region = Region(part, given.kind, labels, [1.0] * len(labels), given.placing)
    if given.placing:
        check_placing(grid, [region], given.placing)
    return region


def check_fit(grid: Grid, line: Annotation) -> None:
    """Raises SourceError unless the line has a label for each row."""
    if line.rows and len(line.rows) != len(grid.rows):
        raise labels_do_not_fit(grid, f"has {len(grid.rows)} rows, but {len(line.rows)} labels are given")
    annotated_regions(grid, line)


def cells_outside(grid: Grid, regions: Sequence[RegionAnnotation]) -> list[tuple[int, int]]:
    """The source row and column of each filled cell that none of the ranges takes in."""
    bounds = [region.bounds() for region in regions]
    found = []
    for row in grid.rows:
        taken = [(left, right) for top, left, bottom, right in bounds if top <= row.index <= bottom]
        for column, text in zip(grid.columns, row.own_texts()):
            if text and not any(left <= column <= right for left, right in taken):
                found.append((row.index, column))
    return found


def check_placing(grid: Grid, regions: list[Region], placing: Placing) -> None:
    """Raises SourceError unless each corrected row and the row that it is tied to are in one table."""
    tables = [{row.index for row in region.grid.rows} for region in regions]
    for row, other in (*placing.parents.items(), *placing.joins.items()):
        if not any(row in rows and (other is None or other in rows) for rows in tables):
            named = f"row {row + 1}" if other is None else f"rows {row + 1} and {other + 1} together"
            raise labels_do_not_fit(grid, f"does not have {named}")


def position_of_cell(grid: Grid, cell: str) -> int | None:
    """Which of the grid's rows has the source cell with this name, if the grid has it."""
    index, column = parse_cell_name(cell)
    if grid.is_transposed:
        index, column = column, index
    if not grid.columns or not min(grid.columns) <= column <= max(grid.columns):
        return None
    return next((at for at, row in enumerate(grid.rows) if row.index == index), None)


def to_annotation(labelling: Labelling) -> dict[str, Any]:
    """The line of `labels.jsonl` for a labelling, which as a correction gives the same tables."""
    grid, regions = labelling.grid, labelling.regions
    is_plain = not grid.width or not grid.rows or (len(regions) == 1 and regions[0].grid is grid)
    described = None if is_plain else tuple(map(describe, regions))
    rows = "".join(grid.in_source_order(labelling.labels))
    placing = regions[0].placing if regions and is_plain else Placing()
    return Annotation(grid.source, grid.id, labelling.kind, rows, described, placing=placing).to_json()


def describe(region: Region) -> RegionAnnotation:
    by_index = {row.index: label for row, label in zip(region.grid.rows, region.labels)}
    # A hidden column is in the range, though not in the grid.
    labels = "".join(by_index.get(index, "B") for index in range(min(by_index), max(by_index) + 1))
    parents, joins = (
        {row: to for row, to in links.items() if row in by_index and (to is None or to in by_index)}
        for links in (region.placing.parents, region.placing.joins)
    )
    return RegionAnnotation(region.grid.source_range(), region.kind, labels, Placing(parents, joins))
