"""Which slots hold a row's labels, and which its figures."""

from collections.abc import Sequence
from typing import NamedTuple

from tablecrf.grid import Row
from tablecrf.values import Shape, classify
from tablecrf.values.shapes import is_amount

_SAMPLE_ROWS = 40
_LEAST_FULLNESS = 0.3
"""A slot with a smaller share of the fullest slot's amounts holds strays. Chosen by eye on the corpus."""


class Columns(NamedTuple):
    labels: range
    """The slots before the first of figures. A table with no figures has one, its first that is filled."""
    figures: list[int]


def find_columns(rows: Sequence[Row]) -> Columns:
    """`rows` are the records and totals. The first filled slot holds labels, even if they are numbers."""
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    columns = [list(filter(None, texts)) for texts in zip(*map(_texts_at_right_edge, sample))]
    first = next((slot for slot, texts in enumerate(columns) if _says_something(texts)), 0)
    amounts = {slot: _count_amounts(columns[slot]) for slot in range(first + 1, len(columns))}
    least = max(1.0, _LEAST_FULLNESS * max(amounts.values(), default=0))
    figures = [slot for slot, count in amounts.items() if count >= least]
    if not figures:
        return Columns(range(first + 1), [])
    return Columns(range(figures[0]), figures)


def _texts_at_right_edge(row: Row) -> list[str]:
    """A merged figure counts in its last slot, where its peers align, and other merged text in its first."""
    if not row.spans:
        return row.texts
    texts = row.texts.copy()
    for slot, span in row.spans.items():
        if span.width > 1 and texts[slot]:
            is_figure = slot > span.across and is_amount(texts[slot])
            if span.across != (span.width - 1 if is_figure else 0):
                texts[slot] = ""
    return texts


def _says_something(texts: list[str]) -> bool:
    return any(character.isalnum() for text in texts for character in text)


def _count_amounts(texts: list[str]) -> int:
    """How many of a column's texts are numbers, or 0 if it is a column of words, dates or years."""
    shapes = list(map(classify, texts))
    numbers = shapes.count(Shape.NUMBER)
    if not numbers:
        return 0
    words = sum(shape is Shape.TEXT and len(text) > 1 for shape, text in zip(shapes, texts))
    if numbers <= words + shapes.count(Shape.DATE) or not any(map(is_amount, texts)):
        return 0
    return numbers
