"""Grids come in, and Regions go out: each is one table, with its kind and a label for each row.

A grid is not always one table. A sheet may hold several, side by side (`side_by_side`) or one below the
other (`stacked`), and a page may keep a header and its body in two `table` elements (`detached_header`).
A table may go on after a page break (`continued`), and an infobox may hold a table of records (`embedded`).
The text around a chart may stand beside its data (`margin`).

So a table's boundary is decided here. That needs the model's labels, and the labels in turn depend on the
boundary, which is why `labelling` does both for one grid. A horizontal table is transposed here, so that
in every Region the records run down; `banners` keeps its titles and notes out of them.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Grid
from tablecrf.labels import KINDS, Region
from tablecrf.model import Model
from tablecrf.regions.continued import join_continued
from tablecrf.regions.detached_header import detached_headers, joined, under_header
from tablecrf.regions.embedded import split_embedded
from tablecrf.regions.gaps import with_short_gaps
from tablecrf.regions.labelling import label_grid, regions_of_grid

__all__ = ["find_regions", "guessed_regions", "label_grid"]


def guessed_regions(model: Model, grid: Grid) -> list[Region]:
    """What the model makes of a grid with no correction and no lesson."""
    return regions_of_grid(with_short_gaps(grid), model, None, KINDS)


def find_regions(
    grids: list[Grid],
    model: Model,
    corrections: Mapping[int | str, Annotation],
    kinds: Collection[str],
    *,
    only: Collection[int | str] | None = None,
) -> list[Region]:
    """The regions of one document, in order. One that is not of the `kinds` has no labels.

    With `only`, the grids of other ids give none, but still show what the page's running heads are.
    """
    headers = detached_headers(grids, corrections)
    header_ids = {header.id for header in headers.values()}
    regions: list[Region] = []
    for grid in grids:
        if grid.id in header_ids or (only is not None and grid.id not in only):
            continue
        header, correction = headers.get(grid.id), corrections.get(grid.id)
        if header is None:
            # A correction has a label for every row, blank ones too.
            grid = grid if correction else with_short_gaps(grid)
            regions += regions_of_grid(grid, model, correction, kinds)
        elif correction is None:
            whole = replace(joined(header, grid), obvious_layout="")
            regions += regions_of_grid(whole, model, None, kinds)
        else:
            # A correction counts the body's own rows, so the header is added after it is applied.
            first, *rest = regions_of_grid(grid, model, correction, kinds)
            regions += [under_header(header, first), *rest]
    regions = join_continued(regions, grids, model, corrections)
    return [part for region in regions for part in split_embedded(region)]
