"""Puts a `$`, `%` or `)` that has a cell of its own back on its number, as financial statements need."""

from collections.abc import Sequence

from tablecrf.schema.structure.header import Heads
from tablecrf.values import Shape, classify, currencies

_CURRENCIES = currencies.SPELLINGS
_CURRENCY_WORDS = frozenset(text for text in _CURRENCIES if not currencies.has_sign(text))
_OPENERS = frozenset(["(", *(form for sign in _CURRENCIES for form in (f"{sign}(", f"({sign}", f"{sign} ("))])
_CLOSERS = frozenset([")", "%", ")%", "%)", ") %", "% )", "％", "‰"])
_LEADING = _CURRENCIES | _OPENERS
_AFFIXES = _LEADING | _CLOSERS
_VALUES = (Shape.NUMBER, Shape.MISSING)
_REACH = 3
"""How many slots away a sign's number may be, past empty ones. Chosen by eye on the corpus."""
_LEFT, _RIGHT = -1, 1


def fold_affixes(columns: list[Sequence[str]], heads: Sequence[Heads], *, may_be_export: bool) -> None:
    """Move the signs, replacing the columns that change. A sign under a header of its own is a value.

    So is a column of currencies in an export that has no header at all.
    """
    slots = [slot for slot, texts in enumerate(columns) if _holds_affixes(texts)]
    if may_be_export and not any(heads):
        slots = [slot for slot in slots if not _is_field_of_currencies(columns[slot])]
    if not slots:
        return
    rows = [list(row) for row in zip(*columns)]
    emptied: set[int] = set()
    for row in rows:
        emptied.update(_move_signs(row, slots, heads))
    columns[:] = zip(*rows)
    for slot in emptied:
        # What is left is the sign of a value that is not there.
        if _AFFIXES.issuperset(filter(None, columns[slot])):
            columns[slot] = [""] * len(rows)


def _is_field_of_currencies(texts: Sequence[str]) -> bool:
    """A statement prints its `$` on the first row and the totals. An export has one in most rows."""
    filled = list(filter(None, texts))
    return _CURRENCIES.issuperset(filled) and 3 * len(filled) > 2 * len(texts)


def _holds_affixes(texts: Sequence[str]) -> bool:
    if _AFFIXES.isdisjoint(texts):
        return False
    words = _CURRENCY_WORDS.intersection(texts)
    if not words:
        return True
    # Among other words, `CHF` is the label of its row, as in a table of exchange rates.
    others = set(texts) - _AFFIXES
    return len(words) == 1 and all(classify(text) is not Shape.TEXT for text in others)


def _move_signs(row: list[str], slots: list[int], heads: Sequence[Heads]) -> list[int]:
    """Join each sign of one row to its number. Returns the slots that this has emptied."""
    emptied = []
    trailing = _trailing_signs(row, slots)
    for slot in slots:
        if row[slot] in trailing and _try_to_move(row, slot, _LEFT, heads):
            emptied.append(slot)
    for slot in reversed(slots):
        if row[slot] not in _LEADING:
            continue
        if _try_to_move(row, slot, _RIGHT, heads) or _try_to_move(row, slot, _LEFT, heads):
            emptied.append(slot)
    return emptied


def _trailing_signs(row: list[str], slots: list[int]) -> frozenset[str]:
    """In `12 | € | 13 | €` a currency follows its number. In `12 | $ | 13` it leads the next."""
    first = next((slot for slot in slots if row[slot] in _CURRENCIES), 0)
    if not first or classify(row[first - 1]) not in _VALUES:
        return _CLOSERS
    ends_row = next(filter(None, reversed(row))) in _CURRENCIES
    return _CLOSERS | _CURRENCIES if ends_row or row[first] in currencies.USUALLY_AFTER else _CLOSERS


def _try_to_move(row: list[str], slot: int, step: int, heads: Sequence[Heads]) -> bool:
    """Join a sign to the nearest text on one side, if that is its number, and say whether it was."""
    nearby = range(slot + step, slot + step * (_REACH + 1), step)
    target = next((at for at in nearby if 0 <= at < len(row) and row[at]), None)
    if target is None or (step == _LEFT and row[slot] in _OPENERS):
        return False
    gap = " " if row[slot] in _CURRENCY_WORDS else ""
    joined = row[slot] + gap + row[target] if step == _RIGHT else row[target] + gap + row[slot]
    closes_bracket = ")" in row[slot] and row[target].count("(") > row[target].count(")")
    shares_header = heads[slot] <= heads[target] or heads[target] <= heads[slot]
    is_value = not {classify(row[target]), classify(joined)}.isdisjoint(_VALUES)
    if not (is_value and (closes_bracket or shares_header)):
        return False
    row[target], row[slot] = joined, ""
    return True
