"""From an answer to a line of `labels.jsonl`, which changes only what labels of whole rows can speak for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tablecrf.corpus.annotations import Annotation, RegionAnnotation
from tablecrf.grid import Grid, cell_name
from tablecrf.labels import DOUBTFUL_BELOW, SHAPE_OF_KIND, UNKNOWN, Region
from tablecrf.review.question import FIELD


def line_for(document: str, grid: Grid, regions: Sequence[Region], answer: Mapping[int, str]) -> Annotation:
    """`regions` are the model's reading. Tables side by side, pairs and turned tables keep their ranges."""
    labels = {index: label.replace(FIELD, UNKNOWN) for index, label in answer.items()}
    line = Annotation(document, grid.id, rows="".join(labels[index] for index in sorted(labels)))
    if all(not each.grid.is_transposed and each.grid.width == grid.width for each in regions):
        if len(regions) == 1:  # With no kind in the line, a doubt of the kind stays.
            return line
        if all(SHAPE_OF_KIND[each.kind] == "records" for each in regions):  # The labels cut it anew.
            return replace(line, kind=regions[0].kind if regions else "vertical")
    parts = [region.grid.transposed() if region.grid.is_transposed else region.grid for region in regions]
    tables_in_row = Counter(row.index for part in parts for row in part.rows if not row.blank)
    ranges: list[RegionAnnotation] = []
    for region, part in zip(regions, parts):
        kind, guesses = region.kind, {row.index: guess for row, guess in zip(region.grid.rows, region.labels)}
        if region.grid.is_transposed:
            has_fields = any(answer[row.index] == FIELD for row in part.rows)
            if has_fields or region.kind_confidence >= DOUBTFUL_BELOW:
                unknown = UNKNOWN * (max(guesses) - min(guesses) + 1)
                ranges.append(RegionAnnotation(part.source_range(), kind, unknown))
                continue
            kind, guesses = "vertical", {}
        own = {row.index: "B" if row.blank else labels[row.index] for row in part.rows}
        for index, label in own.items():
            # A row may be the total of one table and a record of the next, and the answer does not say which.
            if tables_in_row[index] > 1 and label not in ("B", guesses.get(index)):
                own[index] = UNKNOWN
        letters = "".join(own.get(index, "B") for index in range(min(own), max(own) + 1))
        _add(ranges, RegionAnnotation(part.source_range(), kind, letters))
    is_turned = all(each.kind == "horizontal" for each in ranges)
    return replace(line, rows=None if is_turned else line.rows, regions=tuple(ranges))


def _add(ranges: list[RegionAnnotation], new: RegionAnnotation) -> None:
    """Records right below records become one range, so that the labels can mend a wrong cut."""
    if ranges and SHAPE_OF_KIND[ranges[-1].kind] == SHAPE_OF_KIND[new.kind] == "records":
        top, left, bottom, right = ranges[-1].bounds()
        if new.bounds() == (bottom + 1, left, bottom + len(new.labels), right):
            cells = f"{cell_name(top, left)}:{cell_name(bottom + len(new.labels), right)}"
            new = RegionAnnotation(cells, new.kind, ranges.pop().labels + new.labels)
    ranges.append(new)
