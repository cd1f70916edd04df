"""Where the ranges of a lesson are in another grid: each is found by its header, and grown to fit."""

from dataclasses import dataclass

from tablecrf.corpus.annotations import RegionAnnotation
from tablecrf.corpus.lessons import Frame, Lesson, Part
from tablecrf.corpus.outline import outlines, worded_cells
from tablecrf.grid import Grid


@dataclass
class _Box:
    """In source rows and columns, inclusive. They have changed places if `grid` is transposed."""

    grid: Grid
    top: int
    left: int
    bottom: int
    right: int
    was: tuple[int, int, int]
    """Its top, left and right in the corrected table."""

    def holds(self, row: int, column: int, seen_from: Grid) -> bool:
        if seen_from is not self.grid:
            row, column = column, row
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def cells(self) -> Grid:
        rows = [at for at, row in enumerate(self.grid.rows) if self.top <= row.index <= self.bottom]
        slots = [at for at, column in enumerate(self.grid.columns) if self.left <= column <= self.right]
        return self.grid.select(rows, slots)


def found_ranges(lesson: Lesson, grid: Grid) -> list[Grid] | None:
    """The cells of each range, transposed if it is horizontal. None if one of them is not there."""
    regions = lesson.line.regions or ()
    turned = grid.transposed() if any(region.kind == "horizontal" for region in regions) else grid
    boxes: list[_Box] = []
    for region, part, frame in zip(regions, lesson.parts, lesson.frames):
        box = _head(turned if region.kind == "horizontal" else grid, region, part, frame, boxes)
        if box is None:
            return None
        boxes.append(box)
    for box, frame in zip(boxes, lesson.frames):
        _grow_down(box, frame, [other for other in boxes if other is not box])
    for box, frame in zip(boxes, lesson.frames):
        _grow_outwards(box, frame, [other for other in boxes if other is not box])
    found = [box.cells() for box in boxes]
    return found if all(part.rows and part.width for part in found) else None


def _head(grid: Grid, region: RegionAnnotation, part: Part, frame: Frame, taken: list[_Box]) -> _Box | None:
    """The range down to its header. Of several like headers, the first that no earlier range has."""
    top, left, bottom, right = region.bounds()
    if grid.is_transposed:
        top, left, right = left, top, bottom
    words = part.header[0] if part.header else []
    if not words:
        return _Box(grid, top, left, top + frame.rows_above, right, (top, left, right))
    same_way = [box for box in taken if box.grid is grid]
    above = [box for box in same_way if box.was[0] < top and box.was[1] <= left <= box.was[2]]
    lowest = max((box.bottom for box in above), default=-1)
    for row in (row for row in grid.rows if row.index > lowest):
        worded = worded_cells(row)
        slots, texts = list(worded), list(worded.values())
        for start in range(len(texts) - len(words) + 1):
            column = grid.columns[slots[start]]
            is_taken = any(box.holds(row.index, column, grid) for box in taken)
            if texts[start : start + len(words)] == words and not is_taken:
                first = column - frame.first_slot
                last = max(first + right - left, grid.columns[slots[start + len(words) - 1]])
                return _Box(grid, row.index - frame.rows_above, first, row.index, last, (top, left, right))
    return None


def _grow_down(box: _Box, frame: Frame, others: list[_Box]) -> None:
    """To the next range, or the row that the corrected one stopped before, or else the end."""
    head, box.bottom = box.bottom, box.grid.rows[-1].index
    strip = box.cells()
    box.bottom = head
    for row in outlines(strip):
        index = strip.rows[row.at].index
        if index > head:
            is_taken = any(other.holds(index, at, box.grid) for other in others for at in strip.columns)
            if is_taken or row.keys[0] == frame.stop:
                return
            box.bottom = index


def _grow_outwards(box: _Box, frame: Frame, others: list[_Box]) -> None:
    """Over the filled cells above it and to its right, where the corrected one left none out."""
    grid, (is_open_above, is_open_right) = box.grid, frame.is_open
    for row in reversed([row for row in grid.rows if row.index < box.top]) if is_open_above else ():
        if any(other.holds(row.index, at, grid) for other in others for at in range(box.left, box.right + 1)):
            break
        if any(text for text, column in zip(row.texts, grid.columns) if box.left <= column <= box.right):
            box.top = row.index
    rows = [row for row in grid.rows if box.top <= row.index <= box.bottom]
    for slot, column in enumerate(grid.columns) if is_open_right else ():
        if column > box.right:
            is_taken = any(other.holds(row.index, column, grid) for other in others for row in rows)
            if is_taken or not any(row.texts[slot] for row in rows):
                return
            box.right = column
