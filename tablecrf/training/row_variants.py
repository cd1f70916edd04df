"""Variants that teach the row labeller: real tables saved as CSV, cut short, or given page controls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.grid import PLAIN, Extra, Grid, Row, Span
from tablecrf.training.edits import (
    column_types,
    excerpt_of,
    has_one_header,
    keep_rows,
    maybe_without_markup,
    seeded,
    without_markup,
)
from tablecrf.training.lists import plain_lists
from tablecrf.training.rare_kinds import made_up_tables
from tablecrf.values.content import NUMBERS, content_of

_LONGEST_RESAVED = 120
_NAMESAKES = (
    "Total Fitness Ltd",
    "Total Recall",
    "Total Saúde",
    "Sum Ying",
    "Media Park",
    "All Seasons",
    "Net One",
)
_NEXT_PAGE = ("Next", "Next ›", "»", "Last", "Weiter", "Suivant", "Siguiente", "Próxima", "Далее", "次へ")


def row_variants(examples: Sequence[Example]) -> Iterator[Example]:
    for example in examples:
        random = seeded(example)
        yield from _restyled(example, random)
        if example.kind in ("vertical", None) and has_one_header(example.labels or ""):
            yield from _lists(example, random)
            yield from _excerpts(example, random)
        yield from made_up_tables(example)


def _restyled(example: Example, random: Random) -> Iterator[Example]:
    kind, grid = example.kind, example.grid
    if grid.format == "sheet" and len(grid.rows) <= _LONGEST_RESAVED:
        rows = [Row(row.index, row.own_texts(), indent=row.indent) for row in grid.rows]
        yield replace(example, grid=Grid(grid.source, grid.id, "csv", rows, grid.columns))
    if kind in ("vertical", "attribute_value") and random.random() < 0.1:
        mistaken = "vertical" if kind == "attribute_value" else "attribute_value"
        if mistaken == "vertical" or grid.width <= 3:
            yield replace(example, kind=mistaken)  # the kind is itself a guess when the rows are tagged


def _lists(example: Example, random: Random) -> Iterator[Example]:
    for plain in plain_lists(example, random):
        yield maybe_without_markup(plain, random, chance=0.75)
        if random.random() < 0.3:
            yield maybe_without_markup(_with_namesake(excerpt_of(plain, random), random), random, chance=0.7)


def _excerpts(example: Example, random: Random) -> Iterator[Example]:
    labels = example.labels or ""
    if random.random() < 0.2 and _has_typed_column(example):
        headless = keep_rows(example, [at for at, label in enumerate(labels) if label == "D"][:8])
        yield maybe_without_markup(headless, random, chance=0.4)
    if random.random() < 0.2:
        yield without_markup(excerpt_of(example, random), random)
    if random.random() < 0.15 and (sparse := _with_empty_record(excerpt_of(example, random), random)):
        yield sparse
    if random.random() < 0.1:
        yield _as_if_transposed(excerpt_of(example, random), random)
    if example.grid.format == "html" and example.grid.width > 1 and random.random() < 0.12:
        yield _with_controls(excerpt_of(example, random), random)


def _with_namesake(example: Example, random: Random) -> Example:
    """One record is named like a total."""
    rows = example.grid.rows.copy()
    at = random.choice([1, -1, -1, random.randrange(1, len(rows))])
    rows[at] = replace(rows[at], texts=[random.choice(_NAMESAKES), *rows[at].texts[1:]])
    return replace(example, grid=replace(example.grid, rows=rows))


def _with_empty_record(example: Example, random: Random) -> Example | None:
    """The first or last record keeps its words but loses its figures, as where nothing was reported."""
    rows, at = example.grid.rows.copy(), random.choice([1, 1, -1])
    texts = ["" if content_of(text) in NUMBERS else text for text in rows[at].texts]
    if len(rows) < 5 or texts == rows[at].texts or sum(map(bool, texts)) < 2:
        return None
    rows[at] = replace(rows[at], texts=texts)
    return replace(example, grid=replace(example.grid, rows=rows))


def _as_if_transposed(example: Example, random: Random) -> Example:
    """A table is only turned over when its first column names the fields."""
    plain = without_markup(example, random)
    return replace(plain, grid=replace(plain.grid, is_transposed=True))


def _has_typed_column(example: Example) -> bool:
    """Without one, nothing tells a first record from a header."""
    return bool(set(column_types(example)) & set(b"nd"))


def _with_controls(example: Example, random: Random) -> Example:
    """Add the filter boxes or pager of a web application. `example` is a header and some records."""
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
    text = " ".join([*pages, random.choice(_NEXT_PAGE)] if random.random() < 0.7 else pages)
    extra = Extra(nested=(1,)) if random.random() < 0.4 else Extra(links=tuple(pages))
    spans = {slot: Span(1, width, 0, slot) for slot in range(width)}
    return Row(index, [text] * width, [PLAIN] * width, spans=spans, extras=dict.fromkeys(spans, extra))
