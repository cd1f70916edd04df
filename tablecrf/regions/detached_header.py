"""A header in one `table` and its body in the next, as scrolling grids are made, are one table."""

from collections.abc import Mapping
from dataclasses import replace

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Grid, Row, cells
from tablecrf.labels import DATA_KINDS, Region
from tablecrf.values import Shape, classify
from tablecrf.values.shapes import is_amount, usual_shape

_MOST_HEADER_ROWS = 4


def detached_headers(grids: list[Grid], corrections: Mapping[int | str, Annotation]) -> dict[int | str, Grid]:
    """For the id of each grid whose header is a grid of its own, that header."""
    by_id = {grid.id: grid for grid in grids}
    headers = {}
    for grid in grids:
        before = None if grid.follows is None else by_id.get(grid.follows)
        if before and is_header_of(before, grid) and not _has_records(corrections.get(before.id)):
            headers[grid.id] = before
    return headers


def is_header_of(head: Grid, body: Grid) -> bool:
    if (
        body.follows != head.id
        or head.width not in (body.width, body.width + 1)
        or len(head.rows) > _MOST_HEADER_ROWS
    ):
        return False
    names = [row for row in head.rows if any(row.texts) and not row.hidden]
    first = next((row for row in body.rows if not row.blank and not row.hidden), None)
    # The header may have one more, empty, cell to make room for the scroll bar.
    if (
        not names
        or first is None
        or _is_marked_header(first)
        or any(any(row.texts[body.width :]) for row in names)
    ):
        return False
    if max(len(cells(row)) for row in names) < max(2, body.width / 2):
        return False
    if all(map(_is_marked_header, names)):
        return True
    sample = [row.texts for row in body.rows[:20]]
    has_figures = any(usual_shape(texts) in (Shape.NUMBER, Shape.DATE) for texts in zip(*sample))
    return len(names) == 1 and has_figures and _are_words(names[0]) and not _are_words(first)


def _is_marked_header(row: Row) -> bool:
    styles = [style for style, text in zip(row.styles or (), row.texts) if text]
    return row.section == "head" or (len(styles) > 1 and all(style.header or style.bold for style in styles))


def _are_words(row: Row) -> bool:
    return not any(is_amount(text) or classify(text) is Shape.DATE for text in row.texts)


def joined(head: Grid, body: Grid) -> Grid:
    """The body with the header's rows above it. Each row keeps its index in its own table."""
    rows = head.select(columns=range(body.width)).rows
    return replace(
        body,
        rows=rows + body.rows,
        caption=body.caption or head.caption,
        warnings=head.warnings + body.warnings,
    )


def _has_records(correction: Annotation | None) -> bool:
    return (
        correction is not None and correction.kind in (None, *DATA_KINDS) and "D" in (correction.rows or "")
    )


def under_header(head: Grid, region: Region) -> Region:
    """The labelled body with its header above it, unless the body was turned or cut."""
    if region.grid.is_transposed or not region.labels or region.grid.width > head.width:
        return region
    count = len(head.rows)
    return Region(
        joined(head, region.grid), region.kind, "H" * count + region.labels, [1.0] * count + region.confidence
    )
