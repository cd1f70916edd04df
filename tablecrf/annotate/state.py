"""A table's labels and all that a person has said of it, read from a line of `labels.jsonl` and written back.

What a person said is kept even while it does not apply. So a row's correction is still there after the table
has been transposed and turned back, or a range has been narrowed and widened.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tablecrf.annotate.rows import numbered_regions
from tablecrf.corpus.annotations import Annotation, ColumnSetting, RegionAnnotation
from tablecrf.corpus.regions import annotated_regions, to_annotation
from tablecrf.grid import Grid
from tablecrf.labels import (
    DATA_KINDS,
    DOUBTFUL_BELOW,
    KINDS,
    SHAPE_OF_KIND,
    UNKNOWN,
    Labelling,
    Placing,
    Region,
)
from tablecrf.model import Model
from tablecrf.regions.labelling import label_grid, regions_of_grid

_UNUSED_LINKS = "unused_links"


class Link(NamedTuple):
    """One correction to the row tree. Rows are known by `Row.index`."""

    key: str
    """`parents` or `joins`."""
    row: int
    to: int | None
    is_transposed: bool
    slot: int | None = None
    """One of `Grid.columns`, to tell tables side by side apart. None is for any of them."""

    def is_in(self, grid: Grid) -> bool:
        if grid.is_transposed != self.is_transposed or not (self.slot is None or self.slot in grid.columns):
            return False
        return {self.row, self.to} <= {None, *(row.index for row in grid.rows)}


@dataclass(frozen=True)
class TableState:
    labelling: Labelling
    checked: tuple[RegionAnnotation, ...] = ()
    """The labels that a person gave, with `?` for the other rows. Where ranges overlap, the later counts."""
    links: tuple[Link, ...] = ()
    columns: tuple[ColumnSetting, ...] = ()
    doubted_kind: str | None = None
    """The model's guess, if it is unsure of it and nobody has confirmed it."""

    def with_regions(self, regions: list[Region]) -> "TableState":
        return replace(self, labelling=_with_regions(self.labelling, regions))

    def checked_labels(self, range_: str, is_transposed: bool) -> str:
        """For each row of a range, or each column if it is transposed, the person's label or `?`."""
        wanted = _checks(range_, is_transposed, "")
        places = _places(wanted)
        labels = dict.fromkeys(places, UNKNOWN)
        for given in self.checked:
            if given.kind == wanted.kind and given.overlaps(wanted):
                for place, label in zip(_places(given), given.labels):
                    if label != UNKNOWN and place in places:
                        labels[place] = label
        return "".join(labels.values())

    def with_checked(self, region: Region, positions: Collection[int]) -> "TableState":
        """The state in which a person has vouched for the labels at these positions of a region."""
        range_, is_transposed = region.grid.source_range(), region.grid.is_transposed
        labels = list(self.checked_labels(range_, is_transposed))
        first = min(row.index for row in region.grid.rows)
        for at in positions:
            labels[region.grid.rows[at].index - first] = region.labels[at]
        new = _checks(range_, is_transposed, "".join(labels))
        others = [old for old in self.checked if (old.range, old.kind) != (new.range, new.kind)]
        return replace(self, checked=(*others, new))

    def checked_rows(self) -> set[int]:
        """The page's numbers of the rows that a person has labelled or accepted."""
        numbers: set[int] = set()
        for start, region in numbered_regions(self.labelling):
            labels = self.checked_labels(region.grid.source_range(), region.grid.is_transposed)
            first = min(row.index for row in region.grid.rows)
            rows = enumerate(region.grid.rows, start)
            numbers.update(number for number, row in rows if labels[row.index - first] != UNKNOWN)
        return numbers


def state_of(grid: Grid, line: Annotation | None, model: Model) -> TableState:
    """Raises SourceError if the line does not fit the grid."""
    labelling = simplest(label_grid(grid, model, line), model)
    doubted_kind = labelling.kind if labelling.kind_confidence < DOUBTFUL_BELOW else None
    if line is None:
        return TableState(labelling, doubted_kind=doubted_kind)
    checked = _labels_in(line, grid) if line.checked_rows is None else line.checked_rows
    is_transposed = labelling.regions[0].grid.is_transposed
    links = [*_unused_links(line), *_links_of(line.placing, is_transposed, None)]
    for region in annotated_regions(grid, line):
        links += _links_of(region.placing, region.grid.is_transposed, region.grid.columns[0])
    return TableState(labelling, checked, tuple(links), line.column_settings, doubted_kind)


def line_of(state: TableState, doubts: set[int], old: Annotation, model: Model) -> Annotation:
    """The `old` line with this state. Rows in `doubts` or with a weak guess are `?`, until they are checked.

    So the model is asked about them again, `extract` goes on warning of them, and training skips them.
    """
    checked = state.checked_rows()
    regions = []
    for start, region in numbered_regions(state.labelling):
        labels = list(region.labels)
        for at, confidence in enumerate(region.confidence):
            is_weak = confidence < DOUBTFUL_BELOW and region.kind in DATA_KINDS
            if (is_weak or start + at in doubts) and start + at not in checked:
                labels[at] = UNKNOWN
        regions.append(replace(region, labels="".join(labels), placing=Placing()))
    labelling = _with_regions(state.labelling, regions)
    shown = Annotation.from_json(to_annotation(labelling))
    # With ranges, or in a table that is skipped, nobody has checked `rows`, so training must not learn them.
    rows = None if shown.regions or labelling.kind not in DATA_KINDS else shown.rows
    kind = None if rows and shown.kind == state.doubted_kind else shown.kind
    line = replace(old, table=shown.table, kind=kind, rows=rows, regions=shown.regions)
    line = replace(line, column_settings=state.columns, placing=Placing())
    is_all_checked = state.checked == _labels_in(line, labelling.grid)
    line = replace(line, checked_rows=None if is_all_checked else state.checked)
    return _with_links(line, state.links, labelling.grid, model)


def simplest(labelling: Labelling, model: Model) -> Labelling:
    """The whole grid as one region, if its labels alone give the same tables. They can then be rejoined."""
    grid, regions = labelling.grid, labelling.regions
    if any(region.grid.is_transposed for region in regions) or (
        len(regions) == 1 and regions[0].grid is grid
    ):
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


def _with_regions(labelling: Labelling, regions: list[Region]) -> Labelling:
    first = regions[0]
    if len(regions) == 1 and first.grid is labelling.grid:
        return replace(labelling, kind=first.kind, labels=first.labels, regions=regions)
    kind = next((region.kind for region in regions if region.kind in DATA_KINDS), first.kind)
    return replace(labelling, kind=kind, regions=regions)


def _outline(regions: Sequence[Region]) -> list[tuple[str, str]]:
    return [(region.grid.source_range(), SHAPE_OF_KIND[region.kind]) for region in regions]


def _checks(range_: str, is_transposed: bool, labels: str) -> RegionAnnotation:
    """Of the kind, a check keeps only whether its labels run along rows or columns."""
    return RegionAnnotation(range_, "horizontal" if is_transposed else "vertical", labels)


def _places(given: RegionAnnotation) -> range:
    """The source rows, or columns, that the labels run along."""
    top, left, bottom, right = given.bounds()
    return range(left, right + 1) if given.kind == "horizontal" else range(top, bottom + 1)


def _labels_in(line: Annotation, grid: Grid) -> tuple[RegionAnnotation, ...]:
    """A line without `checked_rows` vouches for every label that it has."""
    if line.regions:
        return tuple(_checks(each.range, each.kind == "horizontal", each.labels) for each in line.regions)
    return (_checks(grid.source_range(), False, line.rows),) if line.rows else ()


def _with_links(line: Annotation, links: Sequence[Link], grid: Grid, model: Model) -> Annotation:
    """A link is in force if both its rows are in one of the line's tables. The others are put by."""
    regions = regions_of_grid(grid, model, line, KINDS) if links else []
    unused = [list(link) for link in links if not any(link.is_in(region.grid) for region in regions)]
    other = {key: value for key, value in line.other.items() if key != _UNUSED_LINKS}
    line = replace(line, other=other | {_UNUSED_LINKS: unused} if unused else other)
    if not line.regions:
        return replace(line, placing=_placing_of(links, regions))
    placed = []
    for given in line.regions:
        parts = [each for each in regions if given.overlaps(_checks(each.grid.source_range(), False, ""))]
        placed.append(replace(given, placing=_placing_of(links, parts)))
    return replace(line, regions=tuple(placed))


def _placing_of(links: Sequence[Link], regions: Sequence[Region]) -> Placing:
    """The later link counts, of two for one row or of several that would close a circle."""
    used: dict[str, dict[int, int | None]] = {"parents": {}, "joins": {}}
    for link in reversed(links):
        if link.row not in used[link.key] and any(link.is_in(region.grid) for region in regions):
            onward = link.to
            while onward is not None and onward != link.row:
                onward = used[link.key].get(onward)
            if onward is None:
                used[link.key][link.row] = link.to
    return Placing(**used)


def _links_of(placing: Placing, is_transposed: bool, slot: int | None) -> list[Link]:
    keyed = (("parents", placing.parents), ("joins", placing.joins))
    return [Link(key, row, to, is_transposed, slot) for key, links in keyed for row, to in links.items()]


def _unused_links(line: Annotation) -> list[Link]:
    links = []
    stored = line.other.get(_UNUSED_LINKS)
    for each in stored if isinstance(stored, list) else ():
        match each:
            case [
                "parents" | "joins" as key,
                int(row),
                int() | None as to,
                bool(turned),
                int() | None as slot,
            ]:
                links.append(Link(key, row, to, turned, slot))
    return links


def without_rows(line: Annotation) -> Annotation:
    """What is still worth keeping of a line whose labels no longer fit: its other keys and its columns."""
    other = {key: value for key, value in line.other.items() if key != _UNUSED_LINKS}
    return replace(
        line, kind=None, rows=None, regions=None, checked_rows=None, placing=Placing(), other=other
    )
