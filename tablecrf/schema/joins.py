"""A header in one `table` and its body in the next, as scrolling grids are made, are one table."""

from dataclasses import replace

from tablecrf.grid import Grid, Row
from tablecrf.schema.lines import cells, is_amount, usual_shape
from tablecrf.values import Shape, classify

_MOST_HEADER_ROWS = 4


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
