"""The header cells over each slot.

A spanner is a header cell over several columns. An export to CSV flattens it: its text stays over one
column, and the others are left empty. Such a text is spread out again here.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from tablecrf.grid import Row, continues
from tablecrf.values.shapes import is_year_or_date


class HeadCell(NamedTuple):
    level: int
    slot: int
    text: str


Heads = frozenset[HeadCell]
"""The header cells over one slot."""
_Level = list[HeadCell | None]
"""One header row: its cell over each slot."""
_Below = list[list[str]]
"""For each slot, the texts of the lower levels."""
_LEVELS_IN_VIEW = 8
"""How many levels above and below a spanner are looked at. It only bounds the work."""
_NEXT_LEVEL, _LOWEST_LEVEL = 0, -1


def header_cells(rows: Sequence[Row], has_data: Sequence[bool], *, may_be_flattened: bool) -> list[Heads]:
    """For each slot, the header cells over it."""
    if not rows:
        return [frozenset()] * len(has_data)
    levels = [_level(at, row) for at, row in enumerate(rows)]
    if may_be_flattened:
        _spread_from_gutters(levels, has_data)
    # A header with merged cells, or with a text written out over each of its columns, lost nothing.
    may_be_flattened = may_be_flattened and not any(map(_has_merges, rows))
    for at, row in enumerate(rows[:-1]):
        is_written_out = any(left and left == right for left, right in pairwise(row.texts))
        if not _has_merges(row) and not is_written_out:
            _spread_spanners(levels, at, has_data, may_be_flattened)
    return [frozenset(filter(None, column)) for column in zip(*levels)]


def _spread_spanners(levels: list[_Level], at: int, has_data: Sequence[bool], may_be_flattened: bool) -> None:
    """Spread the texts of one level by the first rule that fits, the surest first."""
    level = levels[at]
    lower_levels = levels[at + 1 :][:_LEVELS_IN_VIEW]
    below = [[cell.text for cell in cells if cell] for cells in zip(*lower_levels)]
    if _spread_over_repeats(level, below, _NEXT_LEVEL):
        return
    if may_be_flattened and not _spread_over_repeats(level, below, _LOWEST_LEVEL):
        _spread_right(level, levels[:at][-_LEVELS_IN_VIEW:], below, has_data)


def _spread_from_gutters(levels: list[_Level], has_data: Sequence[bool]) -> None:
    """A text over the empty column that is kept for footnote marks is a spanner of the columns after it.

    It runs across further such gutters, until another text stands in its row or begins in a gutter.
    """
    columns = list(zip(*levels))
    starts = []
    for slot, column in enumerate(columns[:-1]):
        own = [cell for cell in column if cell and cell.slot == slot]
        is_gutter = not has_data[slot] and has_data[slot + 1] and len(own) == 1 and column[-1] is None
        if not is_gutter:
            continue
        beside, *below = columns[slot + 1][own[0].level :]
        if beside is None and any(below):
            starts += own
    for cell in starts:
        levels[cell.level][cell.slot] = None
        end = min((other.slot for other in starts if other.slot > cell.slot), default=len(columns))
        for slot in range(cell.slot + 1, end):
            if columns[slot][cell.level]:
                break
            if any(columns[slot][cell.level + 1 :]):
                levels[cell.level][slot] = cell


def _has_merges(row: Row) -> bool:
    return any(span.width > 1 for span in (row.spans or {}).values())


def _level(at: int, row: Row) -> _Level:
    rules = {text for text in row.texts if text and not text.strip("-_=")}
    # One dash is a name, as beside a plus. Several are a rule drawn across.
    if sum(text in rules for text in row.texts) < 2:
        rules.clear()
    level: _Level = []
    for slot, text in enumerate(row.texts):
        if continues(row, slot):
            level.append(level[-1])
        elif text and text not in rules:
            level.append(HeadCell(at, slot, text))
        else:
            level.append(None)
    return level


def _spread_over_repeats(level: _Level, lower: _Below, depth: int) -> bool:
    """Where the names at a depth repeat (`Men Women Men Women`), each repeat takes the one text over it.

    Returns whether they do repeat so.
    """
    below = [texts[depth] if texts else "" for texts in lower]
    first = next((text for text, count in Counter(below).items() if text and count > 1), None)
    starts = [slot for slot, text in enumerate(below) if text == first]
    if not starts:
        return False
    names = list(filter(None, below[starts[0] : starts[1]]))
    repeats = [range(start, stop) for start, stop in pairwise([*starts, len(below)])]
    named = [[slot for slot in slots if below[slot]][: len(names)] for slots in repeats]
    if len(names) < 2 or any([below[slot] for slot in slots] != names for slots in named):
        return False
    over = [[cell for cell in level[slots[0] : slots[-1] + 1] if cell] for slots in named]
    if any(len({cell.text for cell in found}) != 1 for found in over):
        return False
    for slots, (cell, *_) in zip(named, over):
        level[slots[0] : slots[-1] + 1] = [cell] * (slots[-1] + 1 - slots[0])
    _spread_right(level, [], lower[: starts[0]], [True] * starts[0])
    return True


def _spread_right(level: _Level, above: list[_Level], below: _Below, has_data: Sequence[bool]) -> None:
    """A spanner is written over its first column only, and runs until the next or until a blank column."""
    is_alone = len(set(level) - {None, level[0]}) == 1
    for slot in range(1, len(below)):
        source = level[slot - 1]
        if level[slot] or not source or not below[slot]:
            continue
        if any(upper[slot] != upper[slot - 1] for upper in above):  # The spanner above it ends here.
            continue
        under, name = below[source.slot], below[slot][0]
        if not name[0].islower():
            under = _after_wrapping(under)
        # Over a column with no lower name, it is that column's name.
        is_own_name = under[0] == source.text if under else has_data[source.slot]
        is_corner = source.slot == 0 and has_data[0]
        stands_before_years = is_alone and is_year_or_date(name) and not all(map(is_year_or_date, under[:1]))
        if not (is_own_name or is_corner or stands_before_years):
            level[slot] = source


def _after_wrapping(texts: list[str]) -> list[str]:
    """Without the first lines, where they only go on with the sentence above them."""
    if not texts or not texts[0][0].islower():
        return texts
    return list(dropwhile(lambda text: text[0].islower() or text[0] in "([", texts))


def levels_of(heads: Heads) -> tuple[str, ...]:
    """The texts from the top down. A cell that spans rows is read once."""
    texts = [cell.text for cell in sorted(heads)]
    return tuple(text for before, text in zip(["", *texts], texts) if text != before)
