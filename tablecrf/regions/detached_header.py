"""A header in one `table` and its body in the next, as scrolling grids are made, are one table."""

from collections.abc import Mapping
from dataclasses import replace

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Grid, Row, cells
from tablecrf.labels import DATA_KINDS, Region
from tablecrf.values import Shape, classify
from tablecrf.values.shapes import is_amount, usual_shape

# Both were chosen by eye.
_MOST_HEADER_ROWS = 4
_SAMPLE_ROWS = 20
"""How many of the body's rows are looked at for figures."""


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
    """True if `head` is only a row or a few of names, which fit the columns of the headless `body`."""
    if body.follows != head.id or len(head.rows) > _MOST_HEADER_ROWS:
        return False
    names = [row for row in head.rows if any(row.texts) and not row.hidden]
    first_record = next((row for row in body.rows if not row.blank and not row.hidden), None)
    if not names or first_record is None or is_marked_header(first_record):
        return False
    if not _fits_columns(names, head.width, body.width):
        return False
    if all(map(is_marked_header, names)):
        return True
    # With no markup to say so, it must be one row of words over a body that has figures.
    sample = [row.texts for row in body.rows[:_SAMPLE_ROWS]]
    has_figures = any(usual_shape(texts) in (Shape.NUMBER, Shape.DATE) for texts in zip(*sample))
    return len(names) == 1 and has_figures and _are_words(names[0]) and not _are_words(first_record)


def _fits_columns(names: list[Row], head_width: int, body_width: int) -> bool:
    # The header may have one more, empty, cell to make room for the scroll bar.
    if head_width not in (body_width, body_width + 1) or any(any(row.texts[body_width:]) for row in names):
        return False
    named_columns = max(len(cells(row)) for row in names)
    return named_columns > 1 and named_columns >= body_width / 2


def is_marked_header(row: Row) -> bool:
    """True in a `thead`, and for several texts that are all `th` or bold."""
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
        context=head.context._replace(below=body.context.below),
        warnings=head.warnings + body.warnings,
    )


def _has_records(correction: Annotation | None) -> bool:
    """True if a person has labelled records in the grid, which is then no mere header."""
    if correction is None or correction.kind not in (None, *DATA_KINDS):
        return False
    return "D" in (correction.rows or "")


def under_header(head: Grid, region: Region) -> Region:
    """The labelled body with its header above it, unless the body was turned or cut."""
    if region.grid.is_transposed or not region.labels or region.grid.width > head.width:
        return region
    count = len(head.rows)
    labels, confidence = "H" * count + region.labels, [1.0] * count + region.confidence
    return replace(region, grid=joined(head, region.grid), labels=labels, confidence=confidence)
