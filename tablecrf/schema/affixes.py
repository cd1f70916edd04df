"""Puts a `$`, `%` or `)` that has a cell of its own back on its number."""

from collections.abc import Sequence

from tablecrf.schema.header import Heads
from tablecrf.values import Shape, classify

_CURRENCIES = frozenset(
    [*"$€£¥₹₩₽₺₪₱฿＄￥", "R$", "US$", "C$", "A$", "HK$", "NZ$", "S$", "NT$", "Rs", "Rs.", "RMB"]
)
_OPENERS = frozenset(["(", *(form for sign in _CURRENCIES for form in (f"{sign}(", f"({sign}", f"{sign} ("))])
_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "% )", "％", "‰"])
_AFFIXES = _CURRENCIES | _OPENERS | _CLOSERS
_REACH = 3


def fold_affixes(columns: list[Sequence[str]], heads: Sequence[Heads]) -> None:
    """Move the signs, replacing the columns that change. A sign under a header of its own is a value."""
    slots = [slot for slot, texts in enumerate(columns) if not _AFFIXES.isdisjoint(texts)]
    if not slots:
        return
    rows = [list(row) for row in zip(*columns)]
    emptied: set[int] = set()
    for row in rows:
        last = next((text for text in reversed(row) if text), "")
        trailing = _CLOSERS | _CURRENCIES if last in _CURRENCIES and not _leads(row, slots) else _CLOSERS
        emptied.update(s for s in slots if row[s] in trailing and _move(row, s, -1, heads))
        leading = (s for s in reversed(slots) if row[s] in _AFFIXES and row[s] not in _CLOSERS)
        emptied.update(
            s
            for s in leading
            if _move(row, s, 1, heads) or (row[s] in _CURRENCIES and _move(row, s, -1, heads))
        )
    columns[:] = zip(*rows)
    for slot in emptied:
        # What is left is the sign of a value that is not there.
        if _AFFIXES.issuperset(filter(None, columns[slot])):
            columns[slot] = [""] * len(rows)


def _leads(row: list[str], slots: list[int]) -> bool:
    """True if the row's first currency sign has no number before it."""
    first = next(slot for slot in slots if row[slot] in _CURRENCIES)
    return not first or classify(row[first - 1]) not in (Shape.NUMBER, Shape.MISSING)


def _move(row: list[str], slot: int, step: int, heads: Sequence[Heads]) -> bool:
    nearby = range(slot + step, slot + step * (_REACH + 1), step)
    target = next((at for at in nearby if 0 <= at < len(row) and row[at]), None)
    if target is None:
        return False
    joined = row[slot] + row[target] if step > 0 else row[target] + row[slot]
    closes_bracket = ")" in row[slot] and row[target].count("(") > row[target].count(")")
    shares_header = heads[slot] <= heads[target] or heads[target] <= heads[slot]
    is_value = not {classify(row[target]), classify(joined)}.isdisjoint((Shape.NUMBER, Shape.MISSING))
    if not (is_value and (closes_bracket or shares_header)):
        return False
    row[target], row[slot] = joined, ""
    return True
