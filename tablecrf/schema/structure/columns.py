"""From the slots of a grid to the columns that a reader sees.

Slots outnumber columns where a table has spacers, signs in cells of their own, indentation by empty cells,
or column spans that shift from row to row. Neighbouring slots are one column if no row has a value in both
and no header tells them apart.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tablecrf.grid import Extra, Row, Value, continues
from tablecrf.schema.structure.header import Heads, header_cells
from tablecrf.values import Shape, classify
from tablecrf.values.shapes import is_figure, usual_shape

_MARK = re.compile(
    r"(?:\*{1,3}|[†‡§]|\[\w{1,2}\]|\([a-zA-Z1-9]\)|\\\d{1,2}|\d\)|\d/)(?:,? ?\([a-z1-9]\))*|[eprEPR]"
)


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


def fold_columns(
    header: Sequence[Row], body: Sequence[Row], records: int, *, may_be_flattened: bool
) -> list[Strip]:
    """The columns of the body, whose first `records` rows are records and the rest aggregates."""
    continued = _continued(body)
    texts: list[Sequence[str]] = list(zip(*[row.texts for row in body]))
    for slot, positions in continued.items():
        texts[slot] = ["" if at in positions else text for at, text in enumerate(texts[slot])]
    heads = header_cells(header, list(map(any, texts)), may_be_flattened=may_be_flattened)
    fold_affixes(texts, heads)
    parts = zip(heads, texts, _stored_values(body, len(texts)), _extras(body, len(texts), continued))
    strips: list[Strip] = []
    for slot, part in enumerate(parts):
        right = Strip(slot, *part)
        if not strips or not _absorbs(strips[-1], right, continued, is_stub=len(strips) == 1):
            strips.append(right)
    strips = _without_spacers(strips)
    for left, right in pairwise(strips):
        _repeat_spans(left, right, continued.get(right.slot, set()), records)
    return strips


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


def _absorbs(left: Strip, right: Strip, continued: dict[int, set[int]], *, is_stub: bool) -> bool:
    """Fold `right` into `left` if they are one column."""
    is_under_left = right.heads <= left.heads
    if not is_under_left and not left.heads <= right.heads:
        return False
    if not any(left.texts):
        left.slot, left.texts, left.values = right.slot, right.texts, right.values
        left.extras |= right.extras
    elif is_under_left and (not any(right.texts) or _holds_marks(right, left)):
        _take_marks(left, right)
    elif any(right.texts) and _interleave(left, right, continued, is_stub):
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
    is_marks = all(beside and _MARK.fullmatch(text) for text, beside in pairs)
    # `(4)` in every row is a rank or a negative number.
    return (
        is_marks
        and (strip.heads < left.heads or not all(strip.texts))
        and 2 * sum(map(is_figure, strip.texts)) <= len(strip.texts)
    )


def _interleave(left: Strip, right: Strip, continued: dict[int, set[int]], is_stub: bool) -> bool:
    if any(map(all, zip(left.texts, right.texts))):
        return False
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
        extra = left.extras.get(at, Extra())
        left.extras[at] = replace(extra, marks=extra.marks + found)


def _take_values(left: Strip, right: Strip) -> None:
    taken = [at for at, text in enumerate(right.texts) if text]
    if 2 * len(taken) > sum(map(bool, left.texts)) + len(taken):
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
    """A cell that spans distinct columns is the value of each. The label of a total is said once."""
    repeated = [at for at in positions if not right.texts[at] and (at < records or is_figure(left.texts[at]))]
    if repeated:
        _copy_cells(left, right, repeated)


# Puts a `$`, `%` or `)` that has a cell of its own back on its number.


_CURRENCIES = frozenset(
    [*"$€£¥₹₩₽₺₪₱฿＄￥", "R$", "US$", "C$", "A$", "HK$", "NZ$", "S$", "NT$", "Rs", "Rs.", "RMB"]
)
_OPENERS = frozenset(["(", *(form for sign in _CURRENCIES for form in (f"{sign}(", f"({sign}", f"{sign} ("))])
_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "% )", "％", "‰"])
_LEADING = _CURRENCIES | _OPENERS
_AFFIXES = _LEADING | _CLOSERS
_VALUES = (Shape.NUMBER, Shape.MISSING)
_REACH = 3


def fold_affixes(columns: list[Sequence[str]], heads: Sequence[Heads]) -> None:
    """Move the signs, replacing the columns that change. A sign under a header of its own is a value."""
    slots = [slot for slot, texts in enumerate(columns) if not _AFFIXES.isdisjoint(texts)]
    if not slots:
        return
    rows = [list(row) for row in zip(*columns)]
    emptied: set[int] = set()
    for row in rows:
        trailing = _trailing_signs(row, slots)
        emptied.update(slot for slot in slots if row[slot] in trailing and _move(row, slot, -1, heads))
        for slot in reversed(slots):
            if row[slot] in _LEADING and (_move(row, slot, 1, heads) or _move(row, slot, -1, heads)):
                emptied.add(slot)
    columns[:] = zip(*rows)
    for slot in emptied:
        # What is left is the sign of a value that is not there.
        if _AFFIXES.issuperset(filter(None, columns[slot])):
            columns[slot] = [""] * len(rows)


def _trailing_signs(row: list[str], slots: list[int]) -> frozenset[str]:
    """In `12 | € | 13 | €` a currency follows its number. In `12 | $ | 13` it leads the next."""
    first = next((slot for slot in slots if row[slot] in _CURRENCIES), 0)
    if not first or classify(row[first - 1]) not in _VALUES:
        return _CLOSERS
    ends_row = next(filter(None, reversed(row))) in _CURRENCIES
    return _CLOSERS | _CURRENCIES if ends_row or row[first] in "€₽" else _CLOSERS


def _move(row: list[str], slot: int, step: int, heads: Sequence[Heads]) -> bool:
    nearby = range(slot + step, slot + step * (_REACH + 1), step)
    target = next((at for at in nearby if 0 <= at < len(row) and row[at]), None)
    if target is None or (step < 0 and row[slot] in _OPENERS):
        return False
    joined = row[slot] + row[target] if step > 0 else row[target] + row[slot]
    closes_bracket = ")" in row[slot] and row[target].count("(") > row[target].count(")")
    shares_header = heads[slot] <= heads[target] or heads[target] <= heads[slot]
    is_value = not {classify(row[target]), classify(joined)}.isdisjoint(_VALUES)
    if not (is_value and (closes_bracket or shares_header)):
        return False
    row[target], row[slot] = joined, ""
    return True
