"""Puts a `$`, `%` or `)` that has a cell of its own back on its number."""

from collections.abc import Sequence

from tablecrf.schema.header import Heads
from tablecrf.values import Shape, classify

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
