"""Gives a grid its kind and row labels, and cuts it into the tables that it holds."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.regions import annotated_regions, labels_do_not_fit
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, DOUBTFUL_BELOW, KINDS, SHAPE_OF_KIND, UNKNOWN, Labelling, Region
from tablecrf.model import Model
from tablecrf.regions.banners import without_banners
from tablecrf.regions.side_by_side import side_by_side, trimmed
from tablecrf.regions.stacked import stacked_parts

_Tags = tuple[str, list[float]]
_SET_APART = re.compile(r"[DA][^DABT]*[BT].*[DA]")
_MOST_CUTS = 3
"""How often a sheet is cut across and then down again."""


def label_grid(grid: Grid, model: Model, correction: Annotation | None = None) -> Labelling:
    """Label every row whatever the kind. A correction overrules the model wherever it says something."""
    finder = _Finder(grid, model, correction, KINDS)
    return Labelling(grid, *finder.kind, *finder.tags, finder.regions())


def regions_of_grid(
    grid: Grid, model: Model, correction: Annotation | None, kinds: Collection[str]
) -> list[Region]:
    """The regions alone, with no more tagging than they need. One of another kind has no labels."""
    return _Finder(grid, model, correction, kinds).regions()


class _Finder:
    def __init__(
        self, grid: Grid, model: Model, correction: Annotation | None, kinds: Collection[str], cuts: int = 0
    ) -> None:
        self._grid, self._model, self._kinds, self._cuts = grid, model, kinds, cuts
        self._given = correction or Annotation(grid.source, grid.id)
        if self._given.rows and len(self._given.rows) != len(grid.rows):
            raise labels_do_not_fit(
                grid, f"has {len(grid.rows)} rows, but {len(self._given.rows)} labels are given"
            )

    @cached_property
    def kind(self) -> tuple[str, float]:
        if self._given.kind:
            return self._given.kind, 1.0
        kind, confidence = (
            ("formatting", 1.0) if self._grid.obvious_layout else self._model.classify(self._grid)
        )
        # Whoever labels records going down means them to be read so.
        if "D" in (self._given.rows or "") and SHAPE_OF_KIND[kind] in ("none", "horizontal"):
            return "vertical", 1.0
        return kind, confidence

    @cached_property
    def tags(self) -> _Tags:
        given = "".join(self._grid.in_display_order(self._given.rows)) if self._given.rows else None
        return self._completed(self._grid, given, self.kind[0])

    def _completed(self, grid: Grid, given: str | None, kind: str) -> _Tags:
        if given and UNKNOWN not in given:
            return given, [1.0] * len(given)
        labels, confidence = self._model.tag(without_banners(grid) if grid.is_transposed else grid, kind)
        if not given:
            return labels, confidence
        return (
            "".join(guess if label == UNKNOWN else label for label, guess in zip(given, labels)),
            [sure if label == UNKNOWN else 1.0 for label, sure in zip(given, confidence)],
        )

    def regions(self) -> list[Region]:
        grid, given = self._grid, self._given
        if given.regions:
            found = annotated_regions(grid, given)
            whole = [Region(r.grid, r.kind, *self._completed(r.grid, r.labels, r.kind)) for r in found]
            return [part for region in whole for part in _stacked(region)]
        if grid.format != "html" and not given.rows and not given.kind:
            return self._beside(grid) or self._down_sheet()
        kind = self.kind[0]
        if kind not in self._kinds:
            return [Region(grid, kind, "", [])]
        return (
            [self._turned(grid, self.kind[1])]
            if kind == "horizontal"
            else _stacked(Region(grid, kind, *self.tags))
        )

    def _beside(self, grid: Grid) -> list[Region]:
        """The regions of each block, if there are several side by side."""
        blocks = side_by_side(grid) if self._cuts < _MOST_CUTS else []
        if len(blocks) < 2:
            return []
        finders = (_Finder(block, self._model, None, self._kinds, self._cuts + 1) for block in blocks)
        return [region for finder in finders for region in finder.regions()]

    def _down_sheet(self) -> list[Region]:
        """A kind is one table's, so on a sheet the labels first say whether there is only one."""
        grid, kind = self._grid, self.kind[0]
        # Read downwards, the fields of a horizontal table can look like further headers.
        may_be_several = kind != "horizontal" or _SET_APART.search(self.tags[0])
        parts = _stacked(Region(grid, "vertical", *self.tags)) if may_be_several else []
        if len(parts) > 1:
            return [
                region for part in parts for region in self._beside(part.grid) or [self._reconsidered(part)]
            ]
        if kind == "horizontal":
            return [self._turned(trimmed(grid), self.kind[1])]
        return [Region(grid, kind, *self.tags)]

    def _reconsidered(self, part: Region) -> Region:
        """One of several tables down a sheet, by its own kind. Its labels say that it holds data."""
        block = trimmed(part.grid)
        kind, confidence = self._model.classify(block)
        if kind == "horizontal":
            return self._turned(block, confidence)
        if kind == "attribute_value":
            return Region(block, kind, *self._model.tag(block, kind))
        return replace(part, kind=kind) if kind in DATA_KINDS else part

    def _turned(self, grid: Grid, confidence: float) -> Region:
        turned = grid.transposed()
        if confidence < DOUBTFUL_BELOW:
            turned.warnings = [*grid.warnings, f"each column was read as a record, {confidence:.0%} sure"]
        return Region(turned, "horizontal", *self._completed(turned, None, "horizontal"))


def _stacked(region: Region) -> list[Region]:
    is_records = SHAPE_OF_KIND[region.kind] in ("records", "pairs") and not region.holds_pairs
    parts = list(stacked_parts(region)) if is_records else []
    if len(parts) < 2:
        return [region]
    return [
        Region(
            region.grid.select(p),
            region.kind,
            region.labels[p.start : p.stop],
            region.confidence[p.start : p.stop],
        )
        for p in parts
    ]
