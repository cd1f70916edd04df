"""Variants that teach the row labeller."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.features.content import NUMBERS, content_of
from tablecrf.grid import PLAIN, Extra, Grid, Row, Span
from tablecrf.training.augment_totals import as_statement, with_summary_row
from tablecrf.training.edits import (
    column_types,
    excerpt_of,
    has_one_header,
    keep_rows,
    seeded,
    without_markup,
)
from tablecrf.values.words import summary_keyword


def row_variants(examples: Sequence[Example]) -> Iterator[Example]:
    for example in examples:
        random = seeded(example)
        yield from _restyled(example, random)
        if example.kind in ("vertical", None) and has_one_header(example.labels or ""):
            yield from _lists(example, random)
            yield from _shortened(example, random)
    yield from stacked_tables(examples)


def _restyled(example: Example, random: Random) -> Iterator[Example]:
    labels, kind, grid = example.labels or "", example.kind, example.grid
    is_clear_without_markup = has_one_header(labels) or "A" in labels or kind == "attribute_value"
    if grid.format == "html" and random.random() < 0.3 and is_clear_without_markup:
        yield without_markup(example, random)
    if kind in ("vertical", "attribute_value") and labels and random.random() < 0.1:
        mistaken = "vertical" if kind == "attribute_value" else "attribute_value"
        if mistaken == "vertical" or grid.width <= 3:
            yield replace(example, kind=mistaken)  # the kind is itself a guess when the rows are tagged
    if grid.width > 3 and len(labels) < 80 and "TT" in labels and random.random() < 0.25:
        yield _with_titles_joined(example, random)


def _lists(example: Example, random: Random) -> Iterator[Example]:
    for plain in plain_lists(example, random):
        yield without_markup(plain, random) if random.random() < 0.75 else plain
        if random.random() < 0.15 and (statement := as_statement(plain, random)):
            yield without_markup(statement, random)
        if summarised := with_summary_row(excerpt_of(plain, random), random):
            yield without_markup(summarised, random) if random.random() < 0.7 else summarised


def _shortened(example: Example, random: Random) -> Iterator[Example]:
    labels = example.labels or ""
    if random.random() < 0.2 and _has_typed_column(example):
        headless = keep_rows(example, [at for at, label in enumerate(labels) if label == "D"][:8])
        yield without_markup(headless, random) if random.random() < 0.4 else headless
    if random.random() < 0.2:
        yield without_markup(excerpt_of(example, random), random)
    if random.random() < 0.15 and (gappy := _with_empty_record(excerpt_of(example, random), random)):
        yield gappy
    if random.random() < 0.1:
        yield _as_if_transposed(excerpt_of(example, random), random)
    if example.grid.format == "html" and example.grid.width > 1 and random.random() < 0.12:
        yield with_controls(excerpt_of(example, random), random)
    if "A" not in labels and not example.totals_unmarked and random.random() < 0.4:
        summarised = with_summary_row(excerpt_of(example, random), random)
        if summarised:
            yield without_markup(summarised, random) if random.random() < 0.6 else summarised


def _with_titles_joined(example: Example, random: Random) -> Example:
    """Two lines of the title side by side, as a unit or a date often stands."""
    labels = example.labels or ""
    at = random.choice([labels.index("TT"), labels.rindex("TT")])
    joined = keep_rows(example, [other for other in range(len(labels)) if other != at + 1])
    upper, lower = example.grid.rows[at : at + 2]
    texts = upper.own_texts().copy()
    slot = random.choice([1, len(texts) - 2, len(texts) - 1, len(texts) - 1])
    texts[slot] = texts[slot] or max(lower.texts, key=len)
    joined.grid.rows[at] = replace(upper, texts=texts, spans=None)
    return joined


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


# The filter boxes and pagers that web applications put among a table's rows.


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


# Sheets with several tables down them, made from sheets with one: public corpora have few.


_MOST_ROWS = 40
_SHARE = 0.5


def stacked_tables(examples: Iterable[Example]) -> Iterator[Example]:
    """Pairs of short tables of one corpus and format, one under the other."""
    waiting: dict[tuple[str, str], Example] = {}
    for example in examples:
        labels, random = example.labels or "", Random(example.fingerprint)
        if example.grid.format == "html" or example.kind not in (None, "vertical", "matrix"):
            continue
        if len(labels) <= _MOST_ROWS and "H" in labels and random.random() < _SHARE:
            if upper := waiting.pop((example.corpus, example.grid.format), None):
                yield _stacked(upper, example, random)
            else:
                waiting[example.corpus, example.grid.format] = example


def _stacked(upper: Example, lower: Example, random: Random) -> Example:
    above, below = upper.labels or "", lower.labels or ""
    if random.random() < 0.5:
        above = above.rstrip("NB")
    # Of the lines above a sheet's first table, a later one has only the last few.
    start = max(below.index("H") - random.choice([0, 1, 2, 2, 3]), 0)
    gap = random.choice([1, 1, 2])
    rows = [*upper.grid.rows[: len(above)], *[Row(0, [])] * gap, *lower.grid.rows[start:]]
    width = max(upper.grid.width, lower.grid.width)
    grid = replace(upper.grid, rows=[_padded(row, width) for row in rows], columns=range(width))
    unmarked = upper.totals_unmarked or lower.totals_unmarked
    return replace(upper, grid=grid, labels=above + "B" * gap + below[start:], totals_unmarked=unmarked)


def _padded(row: Row, width: int) -> Row:
    missing = width - len(row.texts)
    styles = row.styles and [*row.styles, *[PLAIN] * missing]
    return replace(row, texts=row.texts + [""] * missing, styles=styles, values=None)


# Plain lists of a few columns, made from richer tables. Most files are so, but few in the corpora.


_Body = tuple[list[Row], str]
"""The rows below the header, and their labels."""


def plain_lists(example: Example, random: Random) -> Iterator[Example]:
    """`example` has one header.

    The records are shuffled, so that whatever adds up in them does so by chance.
    """
    labels, rows, types = example.labels or "", example.grid.rows, column_types(example)
    figures = [at for at in range(1, len(types)) if types[at] == ord("n")]
    words = [at for at in range(len(types)) if types[at] == ord("t")]
    if not words or any(row.spans for row in rows):
        return
    records = [at for at, label in enumerate(labels) if label == "D" and rows[at].texts[words[0]]]
    if len(words) > 1 and random.random() < 0.5:
        kept = [labels.index("H"), *records[: random.randint(2, 5)]]
        grid = example.grid.select(kept, words[: random.choice([2, 2, 3])])
        if len(kept) > 2 and all(all(row.texts) for row in grid.rows):
            yield _listed(example, grid, *random.choice([_plain, _plain, _with_header_again])(grid, random))
    if len(records) <= 5 or not figures:
        return
    columns = words[: random.randint(1, 3)] + random.sample(figures, min(random.randint(1, 3), len(figures)))
    named = [at for at in records if summary_keyword(rows[at].texts[words[0]]) == "none"]
    chosen = random.sample(named, min(len(named), random.choice([4, 8, 16, 100])))
    grid = example.grid.select([labels.index("H"), *chosen], columns)
    other = random.choice([_in_groups] * 5 + [_with_gaps] * 4 + [_with_header_again] * 2)
    for body, letters in _plain(grid, random), other(grid, random):
        if letters:
            yield _listed(example, grid, body, letters)


def _listed(example: Example, grid: Grid, body: list[Row], labels: str) -> Example:
    plain = replace(grid, rows=[grid.rows[0], *body])
    return replace(example, grid=plain, labels="H" + labels, totals_unmarked=False)


def _plain(grid: Grid, random: Random) -> _Body:
    return grid.rows[1:], "D" * (len(grid.rows) - 1)


def _with_header_again(grid: Grid, random: Random) -> _Body:
    """As at the top of each printed page."""
    header, *records = grid.rows[:25]
    size = random.randint(2, max(len(records) - 1, 2))
    rows = [row for at in range(0, len(records), size) for row in (header, *records[at : at + size])][1:]
    return rows, "".join("H" if row is header else "D" for row in rows)


def _in_groups(grid: Grid, random: Random) -> _Body:
    """Under one or two levels of headings, which nothing but their place tells from records."""
    records = [row for row in grid.rows[1:] if all(row.texts)][:30]
    is_nested, longest = random.random() < 0.25, random.choice([3, 7])
    rows: list[Row] = []
    labels = ""
    while len(records) > 3:
        depth = 1 + (is_nested and (not rows or random.random() < 0.4))
        size = depth + random.randint(2, longest)
        headings, members, records = records[:depth], records[depth:size], records[size:]
        rows += [replace(row, texts=[row.texts[0]] + [""] * (grid.width - 1)) for row in headings] + members
        labels += "G" * depth + "D" * len(members)
    return (rows, labels) if "DG" in labels else ([], "")


def _with_gaps(grid: Grid, random: Random) -> _Body:
    """With values missing here and there, so that some records have only a name."""
    share, gap = random.choice([0.1, 0.2, 0.35]), random.choice(["", "", "", "", "n/a", "–"])
    rows = [
        replace(row, texts=[row.texts[0], *(gap if random.random() < share else t for t in row.texts[1:])])
        for row in grid.rows[1:41]
    ]
    return rows, "D" * len(rows)
