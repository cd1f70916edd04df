"""Reading one row as a whole: its cells, its text as a line, and whether it holds figures."""

import re
from collections.abc import Iterable
from itertools import islice

from tablecrf.grid import Row
from tablecrf.values import Shape, classify

_FIGURES = (Shape.NUMBER, Shape.DATE)
_SAMPLE = 200
_LONGEST_QUOTE = 70
_YEAR = re.compile(r"(?:1[89]|20)\d\d(?![\d.,])")


def continues(row: Row, slot: int) -> bool:
    """True if the slot belongs to the same merged cell as the slot on its left."""
    if not row.spans:
        return False
    span, before = row.spans.get(slot), row.spans.get(slot - 1)
    return bool(span and before and before.across < span.across and row.texts[slot - 1] == row.texts[slot])


def cells(row: Row) -> dict[int, str]:
    """The texts that begin in this row, by slot. A merged cell counts once."""
    found = {slot: text for slot, text in enumerate(row.texts) if text}
    for slot, span in (row.spans or {}).items():
        if span.down or continues(row, slot):
            found.pop(slot, None)
    return found


def line_text(row: Row) -> str:
    """An export may write a merged cell into each of its slots, so a repeated phrase is read once."""
    texts = list(cells(row).values())
    return " ".join(text for before, text in zip(["", *texts], texts) if text != before or is_figure(text))


def raised_marks(row: Row) -> list[str]:
    """The superscript marks that the reader took out of the row's cells."""
    extras = row.extras or {}
    return [mark for slot in sorted(extras) if not continues(row, slot) for mark in extras[slot].marks]


def quoted(row: Row) -> str:
    text = " | ".join(cells(row).values())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 1]}…"'


def comparable(text: str) -> str:
    return "".join(text.casefold().split())


def is_figure(text: str) -> bool:
    return classify(text) in _FIGURES


def is_period(text: str) -> bool:
    """A year or a date: the figures that headers are made of."""
    return _YEAR.match(text) is not None or classify(text) is Shape.DATE


def is_amount(text: str) -> bool:
    return classify(text) is Shape.NUMBER and not is_period(text)


def usual_shape(texts: Iterable[str]) -> Shape:
    """The commonest shape among the first filled cells of a column."""
    shapes = [
        shape for shape in map(classify, islice(filter(None, texts), _SAMPLE)) if shape != Shape.MISSING
    ]
    return max(sorted(set(shapes)), key=shapes.count, default=Shape.EMPTY)


def holds_amounts(row: Row) -> bool:
    """True if, after its label, the row is mostly amounts, as a record is."""
    rest = list(cells(row).values())[1:]
    return bool(rest) and 2 * sum(map(is_amount, rest)) > sum(
        classify(text) != Shape.MISSING for text in rest
    )
