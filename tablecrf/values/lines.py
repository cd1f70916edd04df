"""Reading one row as a whole: its cells, its text as a line, and whether it holds figures."""

from tablecrf.grid import Row, cells
from tablecrf.values import Shape, classify
from tablecrf.values.shapes import is_amount, is_figure

_LONGEST_QUOTE = 70


def line_text(row: Row) -> str:
    """An export may write a merged cell into each of its slots, so a repeated phrase is read once."""
    texts = list(cells(row).values())
    return " ".join(text for before, text in zip(["", *texts], texts) if text != before or is_figure(text))


def quoted(row: Row) -> str:
    text = " | ".join(cells(row).values())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 1]}…"'


def comparable(text: str) -> str:
    return "".join(text.casefold().split())


def holds_amounts(row: Row) -> bool:
    """True if, after its label, the row is mostly amounts, as a record is."""
    rest = list(cells(row).values())[1:]
    return bool(rest) and 2 * sum(map(is_amount, rest)) > sum(
        classify(text) != Shape.MISSING for text in rest
    )
