"""The filter boxes and pagers that web applications put among a table's rows."""

from dataclasses import replace
from random import Random

from tablecrf.grid import PLAIN, Extra, Row, Span
from tablecrf.model.examples import Example

_NEXT = (
    "Next",
    "Next ›",
    "»",
    "Last",
    "Weiter",
    "Suivant",
    "Siguiente",
    "Próxima",
    "Далее",
    "下一页",
    "次へ",
)


def with_controls(example: Example, random: Random) -> Example:
    """`example` is a header and some records."""
    (header, *rows), labels, width = example.grid.rows, (example.labels or "")[1:], example.grid.width
    choice = random.random()
    if choice < 0.6:
        boxes = {slot: Extra(control=True) for slot in range(width) if slot == 0 or random.random() < 0.8}
        rows, labels = [Row(1, [""] * width, [PLAIN] * width, extras=boxes), *rows], "N" + labels
    if choice > 0.3:
        rows, labels = [*rows, _pager(len(rows) + 1, width, random)], labels + "N"
    return replace(example, grid=replace(example.grid, rows=[header, *rows]), labels="H" + labels)


def _pager(index: int, width: int, random: Random) -> Row:
    pages = [str(page) for page in range(1, random.randint(3, 10))]
    text = " ".join([*pages, random.choice(_NEXT)] if random.random() < 0.7 else pages)
    extra = Extra(nested=(1,)) if random.random() < 0.4 else Extra(links=tuple(pages))
    spans = {slot: Span(1, width, 0, slot) for slot in range(width)}
    return Row(index, [text] * width, [PLAIN] * width, spans=spans, extras=dict.fromkeys(spans, extra))
