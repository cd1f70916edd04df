"""Variants that teach the row labeller: tables stripped of markup, cut short, or given page controls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.features.content import NUMBERS, content_of
from tablecrf.grid import PLAIN, Extra, Row, Span
from tablecrf.training import augment_continuations, augment_lookalikes, augment_sums, augment_trees
from tablecrf.training.augment_lists import plain_lists
from tablecrf.training.augment_stacks import stacked_tables
from tablecrf.training.augment_statements import as_statement
from tablecrf.training.augment_totals import with_summary_row
from tablecrf.training.edits import (
    column_types,
    excerpt_of,
    has_one_header,
    keep_rows,
    maybe_without_markup,
    seeded,
    without_markup,
)
from tablecrf.training.made_up import MadeUpTable, names_and_header

_WRITERS = {
    augment_trees.with_parents: 8,
    augment_trees.with_named_totals: 6,
    augment_trees.with_whole_above_rates: 1,
    augment_trees.with_closed_groups: 2,
    augment_trees.with_plain_headings: 1.5,
    augment_trees.with_units: 2,
    augment_trees.with_heading_above_header: 1,
    augment_trees.with_staggered_header: 0.5,
    augment_sums.with_overlapping_bands: 1.5,
    augment_sums.with_unnamed_subtotal: 1,
    augment_sums.with_two_label_columns: 2,
    augment_sums.with_unnamed_subtotals: 2,
    augment_sums.with_sum_carried_over: 0.5,
    augment_sums.with_total_of_years: 0.5,
    augment_sums.with_statistics: 0.5,
    augment_sums.with_memo_items: 0.5,
    augment_lookalikes.with_count_of_rows: 0.5,
    augment_lookalikes.with_chance_sum: 2,
    augment_lookalikes.with_near_miss: 1,
    augment_lookalikes.with_item_named_total: 1,
    augment_lookalikes.with_indicators: 1,
    augment_lookalikes.with_empty_years: 1,
    augment_lookalikes.with_compound_values: 1,
    augment_lookalikes.with_scratch_figures: 0.5,
    augment_continuations.with_wrapped_labels: 3,
    augment_continuations.with_run_ons: 1,
    augment_continuations.with_descriptions: 1,
    augment_continuations.with_remarks: 1,
    augment_continuations.with_empty_cells: 2,
    augment_continuations.with_instrument_header: 1,
}
"""The sorts of made-up table, each with how often it is drawn."""
_MADE_UP_FROM_EACH = 3

_NEXT_PAGE = (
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


def row_variants(examples: Sequence[Example]) -> Iterator[Example]:
    for example in examples:
        random = seeded(example)
        yield from _restyled(example, random)
        if example.kind in ("vertical", None) and has_one_header(example.labels or ""):
            yield from _lists(example, random)
            yield from _excerpts(example, random)
        yield from _made_up(example)
    yield from stacked_tables(examples)


def _made_up(example: Example) -> Iterator[Example]:
    borrowed = names_and_header(example)
    if borrowed is None:
        return
    random = Random(example.fingerprint)
    for write in random.choices(list(_WRITERS), list(_WRITERS.values()), k=_MADE_UP_FROM_EACH):
        table = MadeUpTable(example, *borrowed, random)
        write(table)
        yield table.example()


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
        yield maybe_without_markup(plain, random, chance=0.75)
        if random.random() < 0.15 and (statement := as_statement(plain, random)):
            yield without_markup(statement, random)
        if summarised := with_summary_row(excerpt_of(plain, random), random):
            yield maybe_without_markup(summarised, random, chance=0.7)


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
    if "A" not in labels and not example.totals_unmarked and random.random() < 0.4:
        summarised = with_summary_row(excerpt_of(example, random), random)
        if summarised:
            yield maybe_without_markup(summarised, random, chance=0.6)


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
