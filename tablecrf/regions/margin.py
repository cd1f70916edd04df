"""A sheet may have a chart on the left, with its title and notes, and the chart's data on the right.

Those texts share rows with the records, and would make them look like other sorts of row. So they come off
before any row is labelled.
"""

from dataclasses import replace
from itertools import pairwise

from tablecrf.grid import Grid, cells
from tablecrf.values.shapes import is_amount

# These were chosen by eye on the corpus.
_NARROWEST_CHART = 4
"""In blank columns. Fewer may be a spacer, or indentation."""
_SHORTEST_SENTENCE = 60
_MOST_TEXTS = 12
_LONGEST_SHEET = 500
"""In rows. It only bounds the work: a chart has less data."""


def without_margin(grid: Grid) -> Grid:
    """The grid from its table's first column on, with the texts of the margin as its title and notes."""
    if grid.width <= _NARROWEST_CHART or len(grid.rows) > _LONGEST_SHEET:
        return grid
    rows = [cells(row) for row in grid.rows if not row.hidden]
    used = sorted(set().union(*rows))
    start = next((right for left, right in pairwise(used) if right - left > _NARROWEST_CHART), None)
    if start is None:
        return grid
    margin = [[text for slot, text in row.items() if slot < start] for row in rows]
    texts = [text for row in margin for text in row]
    if len(texts) > _MOST_TEXTS or any(len(row) > 1 for row in margin) or any(map(is_amount, texts)):
        return grid
    records = [(own, row) for own, row in zip(margin, rows) if _is_record(row, start)]
    beside = [text for own, _ in records for text in own]
    # Labels of the records would be many, or short.
    if len(beside) > len(records) / 3 or not any(len(text) >= _SHORTEST_SENTENCE for text in beside):
        return grid
    if _opens_with_outer_label([own for own, _ in records]):
        return grid
    table = grid.select(columns=range(start, grid.width))
    has_title = bool(next(own for own, row in zip(margin, rows) if own or _is_record(row, start)))
    context = grid.context._replace(title=texts[0]) if has_title else grid.context
    return replace(table, context=context, notes=(*grid.notes, *texts))


def _opens_with_outer_label(beside_records: list[list[str]]) -> bool:
    """A question stands beside its first answer alone. A chart's notes follow each other, or begin lower."""
    return bool(beside_records[0]) and not beside_records[1]


def _is_record(row: dict[int, str], start: int) -> bool:
    """True if the row has a label of its own from `start` on, and then a figure."""
    label, *others = [text for slot, text in row.items() if slot >= start] or [""]
    return not is_amount(label) and any(map(is_amount, others))
