"""Reading one row as a whole: its cells, its text as a line, and whether it holds figures."""

import re
from functools import lru_cache

from tablecrf.grid import Row, cells
from tablecrf.messages import shortened
from tablecrf.values.marks import NOTE_SIGNS, SUPERSCRIPT_DIGITS
from tablecrf.values.shapes import Shape, classify, is_amount, is_figure

_LONGEST_QUOTE = 70
_FOOTNOTE_KEY = re.compile(
    rf"[{NOTE_SIGNS}{SUPERSCRIPT_DIGITS}]|\\\d"
    r"|[(\[](?:\d\d?|[a-zA-Z]|\*+)[)\]]|(?:\d\d?|[a-z])[)/]? (?=[A-Z])"
)


def line_text(row: Row) -> str:
    """The row as one text. A repeated phrase is read once, as exports copy a merged cell into each slot."""
    texts = list(cells(row).values())
    return " ".join(text for before, text in zip(["", *texts], texts) if text != before or is_figure(text))


def quoted(row: Row) -> str:
    """The row as a warning shows it."""
    text = " | ".join(cells(row).values())
    return f'"{shortened(text, _LONGEST_QUOTE)}"'


@lru_cache(maxsize=1 << 12)
def comparable(text: str) -> str:
    """The text without case or spaces."""
    return "".join(text.casefold().split())


def holds_amounts(row: Row) -> bool:
    """True if, after its label, the row is mostly amounts, as a record is."""
    rest = list(cells(row).values())[1:]
    present = sum(classify(text) != Shape.MISSING for text in rest)
    return sum(map(is_amount, rest)) > present / 2


def begins_with_mark(text: str) -> bool:
    """True for a footnote: `* Estimated`, `(1) Restated`, `a Includes fees`."""
    return _FOOTNOTE_KEY.match(text) is not None
