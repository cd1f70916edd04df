"""From the slots of a grid to the columns that a reader sees.

Slots outnumber columns where a table has spacers, signs in cells of their own, indentation by empty cells,
or column spans that shift from row to row. Neighbouring slots are one column if no row has a value in both
and no header tells them apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tablecrf.grid import Extra, Row, Value, continues
from tablecrf.schema.draft import add_marks
from tablecrf.schema.structure.affixes import fold_affixes
from tablecrf.schema.structure.header import Heads, header_cells
from tablecrf.values import Shape
from tablecrf.values.marks import is_mark
from tablecrf.values.shapes import is_figure, usual_shape


@dataclass
class Strip:
    """One or more neighbouring slots, over the rows of the body."""

    slot: int
    """The slot that the values come from, but for those in `moved`."""
    heads: Heads
    texts: Sequence[str]
    values: Sequence[Value] | None
    extras: dict[int, Extra]
    moved: dict[int, int] = field(default_factory=dict)
    """By row, the slot of each value that came from another one."""


def fold_columns(
    header: Sequence[Row], body: Sequence[Row], records: int, *, may_be_flattened: bool
) -> list[Strip]:
    """The columns of the body, whose first `records` rows are records and the rest aggregates."""
    continued = _continued(body)
    texts: list[Sequence[str]] = list(zip(*[row.texts for row in body]))
    for slot, positions in continued.items():
        texts[slot] = ["" if at in positions else text for at, text in enumerate(texts[slot])]
    heads = header_cells(header, list(map(_has_data, texts)), may_be_flattened=may_be_flattened)
    fold_affixes(texts, heads, may_be_export=may_be_flattened)
    values = _stored_values(body, len(texts))
    extras = _extras(body, len(texts), continued)
    strips: list[Strip] = []
    for slot in range(len(texts)):
        right = Strip(slot, heads[slot], texts[slot], values[slot], extras[slot])
        if not strips or not _try_to_fold(strips[-1], right, continued, is_stub=len(strips) == 1):
            strips.append(right)
    strips = _without_spacers(strips)
    for left, right in pairwise(strips):
        _repeat_spans(left, right, continued.get(right.slot, set()), records)
    return strips


def _has_data(texts: Sequence[str]) -> bool:
    return any(is_figure(text) or not is_mark(text) for text in filter(None, texts))


def _continued(body: Sequence[Row]) -> dict[int, set[int]]:
    """For a slot, the rows in which it only continues the cell on its left."""
    found: dict[int, set[int]] = {}
    for at, row in enumerate(body):
        if row.spans:
            for slot, span in row.spans.items():
                if span.across and row.texts[slot] and continues(row, slot):
                    found.setdefault(slot, set()).add(at)
    return found


def _stored_values(body: Sequence[Row], width: int) -> list[Sequence[Value] | None]:
    if not any(row.values for row in body):
        return [None] * width
    nothing = [None] * width
    columns = zip(*[row.values or nothing for row in body])
    return [None if values.count(None) == len(body) else values for values in columns]


def _extras(body: Sequence[Row], width: int, continued: dict[int, set[int]]) -> list[dict[int, Extra]]:
    found: list[dict[int, Extra]] = [{} for _ in range(width)]
    for at, row in enumerate(body):
        if row.extras:
            for slot, extra in row.extras.items():
                if at not in continued.get(slot, ()):
                    found[slot][at] = extra
    return found


def _try_to_fold(left: Strip, right: Strip, continued: dict[int, set[int]], *, is_stub: bool) -> bool:
    """Fold `right` into `left` if they are one column, and say whether they were.

    `is_stub` says that `left` is the first column, where row labels may be indented by empty cells.
    """
    is_under_left = right.heads <= left.heads
    if not is_under_left and not left.heads <= right.heads:
        return False
    if not any(left.texts):
        left.slot, left.texts, left.values = right.slot, right.texts, right.values
        left.extras |= right.extras
    elif is_under_left and (not any(right.texts) or _holds_marks(right, left)):
        _take_marks(left, right)
    elif any(right.texts) and _fill_each_others_gaps(left, right, continued, is_stub):
        _take_values(left, right)
    else:
        return False
    left.heads |= right.heads
    return True


def _holds_marks(strip: Strip, left: Strip) -> bool:
    """True for a nameless column of footnote marks beside a named one."""
    if strip.heads == left.heads and not left.heads:
        return False
    pairs = ((text, beside) for text, beside in zip(strip.texts, left.texts) if text)
    if not all(beside and is_mark(text) for text, beside in pairs):
        return False
    # `(4)` in every row, or in most, is a rank or a negative number.
    is_full_column = all(strip.texts) and not strip.heads < left.heads
    is_mostly_figures = sum(map(is_figure, strip.texts)) > len(strip.texts) / 2
    return not is_full_column and not is_mostly_figures


def _fill_each_others_gaps(left: Strip, right: Strip, continued: dict[int, set[int]], is_stub: bool) -> bool:
    """True if the two hold one column's values, each row in one slot or the other."""
    if any(map(all, zip(left.texts, right.texts))):
        return False
    # A merged cell shows which neighbour a slot belongs with.
    if any(left.texts[at] for at in continued.get(right.slot, ())):
        return True
    if any(right.texts[at] for at in continued.get(right.slot + 1, ())) and not is_stub:
        return False
    shape = usual_shape(left.texts)
    if shape != usual_shape(right.texts):
        return False
    return (is_stub and shape is Shape.TEXT) or bool(left.heads | right.heads)


def _take_marks(left: Strip, right: Strip) -> None:
    marks = {at: extra.marks for at, extra in right.extras.items() if extra.marks}
    if any(right.texts):
        marks |= {at: (text, *marks.get(at, ())) for at, text in enumerate(right.texts) if text}
    for at, found in marks.items():
        add_marks(left.extras, at, found)


def _take_values(left: Strip, right: Strip) -> None:
    taken = [at for at, text in enumerate(right.texts) if text]
    # The slot with more values becomes the strip's own, so that `moved` stays small.
    if len(taken) > sum(map(bool, left.texts)):
        left.moved = {at: left.moved.get(at, left.slot) for at, text in enumerate(left.texts) if text}
        left.slot = right.slot
    else:
        left.moved |= dict.fromkeys(taken, right.slot)
    _copy_cells(right, left, taken)


def _copy_cells(source: Strip, target: Strip, positions: Sequence[int]) -> None:
    texts = list(target.texts)
    values = list(target.values or [None] * len(texts)) if source.values or target.values else None
    for at in positions:
        texts[at] = source.texts[at]
        if values:
            values[at] = source.values[at] if source.values else None
        if at in source.extras:
            target.extras[at] = source.extras[at]
    target.texts, target.values = texts, values


def _without_spacers(strips: list[Strip]) -> list[Strip]:
    """An empty column stays only if it has a header that no other column shows."""
    shown = {cell for strip in strips if any(strip.texts) for cell in strip.heads}
    return [strip for strip in strips if any(strip.texts) or not strip.heads <= shown]


def _repeat_spans(left: Strip, right: Strip, positions: set[int], records: int) -> None:
    """A cell that spans distinct columns is the value of each. The label of a total is not repeated."""
    repeated = [at for at in positions if not right.texts[at] and (at < records or is_figure(left.texts[at]))]
    if repeated:
        _copy_cells(left, right, repeated)
