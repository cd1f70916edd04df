"""Reading one row as a whole: its cells, its text as a line, and whether it holds figures."""

from tablecrf.grid import Row, cells
from tablecrf.values.shapes import Shape, classify, is_amount, is_figure

_LONGEST_QUOTE = 70


def line_text(row: Row) -> str:
    """The row as one text. A repeated phrase is read once, as exports copy a merged cell into each slot."""
    texts = list(cells(row).values())
    return " ".join(text for before, text in zip(["", *texts], texts) if text != before or is_figure(text))


def quoted(row: Row) -> str:
    """The row as a warning shows it."""
    text = " | ".join(cells(row).values())
    if len(text) > _LONGEST_QUOTE:
        text = text[: _LONGEST_QUOTE - 1] + "…"
    return f'"{text}"'


def comparable(text: str) -> str:
    """The text without case or spaces."""
    return "".join(text.casefold().split())


def holds_amounts(row: Row) -> bool:
    """True if, after its label, the row is mostly amounts, as a record is."""
    rest = list(cells(row).values())[1:]
    present = sum(classify(text) != Shape.MISSING for text in rest)
    return sum(map(is_amount, rest)) > present / 2
