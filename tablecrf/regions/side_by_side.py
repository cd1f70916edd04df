"""Tables that stand side by side on a sheet, found by geometry alone.

A blank column parts two tables only if the block on its right has row labels of its own, or each block
has a title. Otherwise it is a spacer. A line of a CSV file is usually one record, so there it takes more to
part them: see `_are_apart_in_csv`.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise

from tablecrf.grid import Grid, Row, cells
from tablecrf.messages import Caution, Harm
from tablecrf.values import Shape
from tablecrf.values.shapes import is_amount, is_year_or_date, usual_shape
from tablecrf.values.words import mentions_total

# These were chosen by eye on the corpus.
_SAMPLE_ROWS = 500
_LABELLED_SHARE = 0.7
"""The share of its rows that need a label, or a period of their own, for a block to have row labels."""
_OVERHANG_SHARE = 0.3
"""A block is a table of its own if this share of its rows has nothing of the left block beside it."""
_UNBROKEN_SHARE = 0.7
"""The share of the rows between its first and last that a table fills. Optional fields fill fewer."""

_Cells = dict[int, str]


def side_by_side(grid: Grid) -> list[Grid]:
    """The blocks of a grid from left to right, or just the grid, which gets a warning if that is in doubt."""
    runs = _filled_runs(grid)
    if len(runs) < 2:
        return [grid]
    sample = [found for row in grid.rows[:_SAMPLE_ROWS] if not row.hidden and (found := cells(row))]
    cuts = [0]
    left = _Block(sample, runs[0])
    for run in runs[1:]:
        right = _Block(sample, run)
        if _stand_apart(left, right, is_csv=grid.format == "csv"):
            cuts.append(run.start)
            left = right
        else:
            if grid.format == "csv" and left.is_plain_table() and right.is_plain_table():
                _warn_of_two_tables(grid, right)
            left.absorb(right)
    if len(cuts) == 1:
        return [grid]
    return [trimmed(grid.select(columns=range(*ends))) for ends in pairwise([*cuts, grid.width])]


def _warn_of_two_tables(grid: Grid, right: "_Block") -> None:
    text = (
        f'the columns from "{right.corner}" on may be a table of their own, but each line was read as '
        "one record: `tablecrf annotate` can part them"
    )
    if text not in grid.warnings:
        grid.warnings = [*grid.warnings, Caution(Harm.WRONG, "tables side by side", text)]


def trimmed(grid: Grid) -> Grid:
    """The grid without the blank rows and columns round it."""
    rows = [at for at, row in enumerate(grid.rows) if not row.blank]
    runs = _filled_runs(grid)
    if not rows or not runs:
        return grid
    return grid.select(range(rows[0], rows[-1] + 1), range(runs[0].start, runs[-1].stop))


def _filled_runs(grid: Grid) -> list[range]:
    """The runs of slots between the columns that are blank in every row."""
    blank = set(range(grid.width))
    for row in grid.rows:
        if not blank:
            break
        blank.difference_update(_used_slots(row, blank))
    runs = [list(run) for is_blank, run in groupby(range(grid.width), blank.__contains__) if not is_blank]
    return [range(run[0], run[-1] + 1) for run in runs]


def _used_slots(row: Row, slots: set[int]) -> list[int]:
    texts, extras = row.texts, row.extras or {}
    used = [slot for slot in slots if texts[slot] or slot in extras]
    if used and row.spans:
        # A title that is merged across the gap does not close it.
        used = [slot for slot in used if slot not in row.spans or not row.spans[slot].across]
    return used


class _Block:
    """What the first rows show of a run of filled columns.

    `filled` has its cells by row, `corner` is the top left text of its body, and `stub` the texts below that.
    """

    def __init__(self, sample: Sequence[_Cells], slots: range) -> None:
        found = ({slot: row[slot] for slot in slots if slot in row} for row in sample)
        self.filled = {at: row for at, row in enumerate(found) if row}
        self.slots = slots
        self.width = len(slots)
        body = [row for row in self.filled.values() if len(row) >= min(2, self.width)]
        self.corner = body[0].get(slots.start, "") if body else ""
        self.stub = [row.get(slots.start, "") for row in body[1:]]
        self.title_row = self._title_row(slots.start)
        shapes = {usual_shape(row.get(slot, "") for row in body[1:]) for slot in slots[1:]}
        self.has_figures = not shapes.isdisjoint((Shape.NUMBER, Shape.DATE))
        self.has_words = Shape.TEXT in shapes

    def _title_row(self, first_slot: int) -> int | None:
        """The last row above the body that has only words in the block's first column."""
        found = None
        for at, row in self.filled.items():
            if len(row) > 1:
                return found
            if any(map(str.isalpha, row.get(first_slot, ""))):
                found = at
        return None

    def absorb(self, right: "_Block") -> None:
        self.filled.update(right.filled)
        self.slots = range(self.slots.start, right.slots.stop)
        self.width += right.width
        self.has_words |= right.has_words or usual_shape(right.stub) is Shape.TEXT
        self.has_figures |= right.has_figures or usual_shape(right.stub) is Shape.NUMBER

    def is_unbroken(self) -> bool:
        return len(self.filled) >= _UNBROKEN_SHARE * (max(self.filled) - min(self.filled) + 1)

    def is_plain_table(self) -> bool:
        """A different label in each row, and only figures beside them. Half a record seldom looks so."""
        if not self.has_figures or self.has_words or len(self.stub) < 2:
            return False
        return len(set(self.stub)) == len(self.stub) and self.has_row_labels() and self.is_unbroken()

    def has_row_labels(self) -> bool:
        labels = [text for text in self.stub if text]
        if not labels or len(labels) < _LABELLED_SHARE * len(self.stub):
            return False
        if usual_shape(labels) is Shape.TEXT:
            return any(len(text) > 1 for text in labels) or len(set(labels)) == len(labels)
        periods = list(filter(is_year_or_date, labels))
        if len(set(periods)) < max(2, _LABELLED_SHARE * len(labels)):
            return False
        is_in_order = periods in (sorted(periods), sorted(periods, reverse=True))
        return is_in_order or usual_shape(periods) is Shape.DATE


def _stand_apart(left: _Block, right: _Block, *, is_csv: bool) -> bool:
    """True if the blank column between two blocks parts two tables."""
    if left.width < 2:
        return False
    # Between its first and last rows, the left block may be blank where its labels repeat.
    top, bottom = min(left.filled, default=0), max(left.filled, default=0)
    overhang = [
        at
        for at, row in right.filled.items()
        if at > bottom or (at < top and any(map(is_amount, row.values())))
    ]
    if len(overhang) >= max(2, _OVERHANG_SHARE * len(right.filled)):
        return True
    if right.width < 2 or not right.filled:  # It may have cells only in hidden rows, or below the sample.
        return False
    if right.corner == left.corner and any(map(str.isalpha, right.corner)):
        return True
    right_bottom = max(right.filled)
    is_shorter = any(at > right_bottom and len(row) > 1 for at, row in left.filled.items())
    # Over columns of figures, such a title may be a spanner, and the rows go on across the blank column.
    are_titled = left.title_row is not None and left.title_row == right.title_row
    if are_titled and (right.has_row_labels() or right.has_words or is_shorter or right_bottom > bottom):
        return True
    if not right.has_row_labels():
        return False
    if is_csv:
        return _are_apart_in_csv(left, right)
    return (left.has_figures and right.has_figures) or is_shorter or bool(overhang)


def _are_apart_in_csv(left: _Block, right: _Block) -> bool:
    """For blocks without titles, of which the right one has row labels."""
    left_bottom, right_bottom = max(left.filled, default=0), max(right.filled)
    if left.is_plain_table() and right.is_plain_table():
        has_wide_gap = right.slots.start - left.slots.stop > 1
        have_own_totals = mentions_total(left.stub[-1]) and mentions_total(right.stub[-1])
        return left_bottom != right_bottom or has_wide_gap or have_own_totals
    rows_beyond = sum(at > right_bottom for at in left.filled)
    is_far_shorter = rows_beyond >= max(2, _OVERHANG_SHARE * len(left.filled))
    return right.has_figures and is_far_shorter and right.is_unbroken()
