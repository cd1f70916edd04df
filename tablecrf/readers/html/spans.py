"""The HTML table model: where cells fall once `rowspan` and `colspan` are counted."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tablecrf.grid import PLAIN, Row, Span

Sizes = dict[int, tuple[int, int]]
"""The (rowspan, colspan) of a row's merged cells, by their place among its cells."""

# The limits of the HTML standard.
_MAX_ROWSPAN = 65534
_MAX_COLSPAN = 1000
_TO_END_OF_GROUP = 1 << 60
_MERGED_SLOT_COST = 10
"""A slot of a merged cell takes about this many times the time and memory of a plain one."""
_span = lru_cache(maxsize=4096)(Span)
_NUMBER = re.compile(r"[ \t\n\f\r]*\+?(?=[0-9])0*([0-9]{0,6})")


@lru_cache(maxsize=1024)
def parse_size(rowspan: str | None, colspan: str | None) -> tuple[int, int]:
    """As lenient as a browser: `2px` is 2, and junk is 1. A rowspan of 0 runs to the end of its group."""
    height, width = _leading_number(rowspan), _leading_number(colspan)
    height = min(height, _MAX_ROWSPAN) if height else _TO_END_OF_GROUP
    return height, min(width or 1, _MAX_COLSPAN)


def _leading_number(text: str | None) -> int:
    match = _NUMBER.match(text or "")
    return int(match[1] or 0) if match else 1


@dataclass(slots=True)
class RowRun:
    """Rows that a cell can span, each with just its own cells so far."""

    rows: list[Row]
    sizes: dict[int, Sizes]
    """By place in `rows`."""


def lay_out(runs: list[RowRun], check: Callable[[int], None]) -> tuple[int, int]:
    """Spread the rows' cells over their slots, in place, and give the width and the cost in cells.

    Columns in which no cell starts are dropped. `check` is told the cost before the memory is taken.
    """
    height = sum(len(run.rows) for run in runs)
    used: set[int] = set()
    starts = [_place(run, used, lambda: check(len(used) * height)) for run in runs]
    columns = sorted(used)
    merged = sum(_merged_slots(run, run_starts, columns) for run, run_starts in zip(runs, starts))
    cost = len(columns) * height + merged * (_MERGED_SLOT_COST - 1)
    check(cost)
    for run, run_starts in zip(runs, starts):
        _fill(run, run_starts, columns)
    return len(columns), cost


def _place(run: RowRun, used: set[int], check: Callable[[], None]) -> dict[int, list[int]]:
    """The starting columns of the cells, for the rows where those are not simply 0, 1, 2..."""
    starts: dict[int, list[int]] = {}
    hanging: list[tuple[int, int, int]] = []  # first column, column after, row after
    widest = 0
    for at, row in enumerate(run.rows):
        if hanging:
            hanging = sorted(cell for cell in hanging if cell[2] > at)
        if hanging or at in run.sizes:
            starts[at] = _place_row(at, len(row.texts), run.sizes.get(at, {}), hanging)
            used.update(starts[at])
            check()
        elif len(row.texts) > widest:
            widest = len(row.texts)
            used.update(range(widest))
    return starts


def _place_row(at: int, count: int, sizes: Sizes, hanging: list[tuple[int, int, int]]) -> list[int]:
    """The column in which each cell starts, past those that hang from above. Tall ones join `hanging`."""
    starts = []
    column = passed = 0
    from_above = len(hanging)
    for cell in range(count):
        while passed < from_above and hanging[passed][0] <= column:
            column = max(column, hanging[passed][1])
            passed += 1
        starts.append(column)
        height, width = sizes.get(cell, (1, 1))
        if height > 1:
            hanging.append((column, column + width, at + height))
        column += width
    return starts


def _merged_slots(run: RowRun, starts: dict[int, list[int]], columns: list[int]) -> int:
    return sum(
        min(height, len(run.rows) - at) * len(_slots(columns, starts[at][cell], width))
        for at, sizes in run.sizes.items()
        for cell, (height, width) in sizes.items()
    )


def _slots(columns: list[int], start: int, width: int) -> range:
    return range(bisect_left(columns, start), bisect_left(columns, start + width))


def _fill(run: RowRun, starts: dict[int, list[int]], columns: list[int]) -> None:
    width = len(columns)
    slot_of = {column: slot for slot, column in enumerate(columns)} if starts else {}
    for at, row in enumerate(run.rows):
        if at in starts:
            _move_cells(row, [slot_of[column] for column in starts[at]], width)
        elif missing := width - len(row.texts):
            row.texts += [""] * missing
            row.styles = [*(row.styles or ()), *[PLAIN] * missing]
    for at, sizes in run.sizes.items():
        for cell, (height, cell_width) in sizes.items():
            slots = _slots(columns, starts[at][cell], cell_width)
            rows = run.rows[at : at + height]
            if len(rows) > 1 or len(slots) > 1:
                _repeat_cell(rows, slots)


def _move_cells(row: Row, slots: Sequence[int], width: int) -> None:
    texts, styles = [""] * width, [PLAIN] * width
    for slot, text, style in zip(slots, row.texts, row.styles or ()):
        texts[slot] = text
        styles[slot] = style
    row.texts, row.styles = texts, styles
    if row.extras:
        row.extras = {slots[cell]: extra for cell, extra in row.extras.items()}


def _repeat_cell(rows: list[Row], slots: range) -> None:
    """Copy the top left slot to the others. Where merged cells overlap, the earlier keeps the slot."""
    first = rows[0]
    text, style = first.texts[slots[0]], (first.styles or ())[slots[0]]
    height, width = len(rows), len(slots)
    extra = first.extras.get(slots[0]) if first.extras else None
    for down, row in enumerate(rows):
        styles = row.styles
        assert isinstance(styles, list)
        spans = row.spans = row.spans or {}
        for across, slot in enumerate(slots):
            if slot not in spans:
                row.texts[slot], styles[slot], spans[slot] = text, style, _span(height, width, down, across)
                if extra:
                    row.extras = row.extras or {}
                    row.extras[slot] = extra
