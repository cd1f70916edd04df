"""The header cells over each slot, with the spanners that an export flattened spread out again."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tablecrf.grid import Row
from tablecrf.schema.lines import continues


class HeadCell(NamedTuple):
    level: int
    slot: int
    text: str


Heads = frozenset[HeadCell]
_Level = list[HeadCell | None]


def header_cells(rows: Sequence[Row], has_data: Sequence[bool], *, may_be_flattened: bool) -> list[Heads]:
    """For each slot, the header cells over it."""
    levels = [_level(at, row) for at, row in enumerate(rows)]
    # A header with merged cells, or with a text written out over each of its columns, lost nothing.
    may_be_flattened = may_be_flattened and not any(map(_has_merges, rows))
    for at, row in enumerate(rows[:-1]):
        if not _has_merges(row) and not any(left and left == right for left, right in pairwise(row.texts)):
            below = [
                next(filter(None, texts), "") for texts in zip(*(lower.texts for lower in rows[at + 1 :][:8]))
            ]
            if not _spread_over_repeats(levels[at], below) and may_be_flattened:
                _spread_right(levels[at], levels[at - 1] if at else None, below, has_data)
    if not levels:
        return [frozenset()] * len(has_data)
    return [frozenset(filter(None, column)) for column in zip(*levels)]


def _has_merges(row: Row) -> bool:
    return any(span.width > 1 for span in (row.spans or {}).values())


def _level(at: int, row: Row) -> _Level:
    rules = {text for text in row.texts if text and not text.strip("-_=")}
    # One dash is a name, as beside a plus. Several are a rule drawn across.
    if sum(text in rules for text in row.texts) < 2:
        rules.clear()
    level: _Level = []
    for slot, text in enumerate(row.texts):
        level.append(
            level[-1]
            if continues(row, slot)
            else HeadCell(at, slot, text)
            if text and text not in rules
            else None
        )
    return level


def _spread_over_repeats(level: _Level, below: list[str]) -> bool:
    """Where the names below repeat (`Men Women Men Women`), each repeat takes the one text over it."""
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
    if any(len(found) != 1 for found in over):
        return False
    for slots, (cell,) in zip(named, over):
        level[slots[0] : slots[-1] + 1] = [cell] * (slots[-1] + 1 - slots[0])
    _spread_right(level, None, below[: starts[0]], [True] * starts[0])
    return True


def _spread_right(level: _Level, above: _Level | None, below: list[str], has_data: Sequence[bool]) -> None:
    """A spanner is written over its first column only, and runs until the next or until a blank column."""
    for slot in range(1, len(below)):
        source = level[slot - 1]
        if level[slot] or not source or not below[slot] or (above and above[slot] != above[slot - 1]):
            continue
        under_source = below[source.slot]
        # Over a column with no lower name, or over the rest of its own sentence, it is that column's name.
        is_own_name = (not under_source and has_data[source.slot]) or under_source == source.text
        is_wrapped = under_source[:1].islower() and not below[slot][:1].islower()
        is_corner = source.slot == 0 and has_data[0]
        if not (is_own_name or is_wrapped or is_corner):
            level[slot] = source


def levels_of(heads: Heads) -> tuple[str, ...]:
    """The texts from the top down. A cell that spans rows is read once."""
    texts = [cell.text for cell in sorted(heads)]
    return tuple(text for before, text in zip(["", *texts], texts) if text != before)
