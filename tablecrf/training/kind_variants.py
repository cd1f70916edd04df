"""Variants that teach the classifier of kinds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS
from tablecrf.training.edits import (
    column_types,
    columns_of_type,
    excerpt_of,
    has_one_header,
    keep_rows,
    maybe_without_markup,
    seeded,
    without_markup,
)
from tablecrf.training.lists import plain_lists

_IN_PLACE_OF_VALUES = (
    "cancelled",
    "closed",
    "pending",
    "Free",
    "absent",
    "sold out",
    "geschlossen",
    "fechado",
)


def kind_variants(examples: Iterable[Example]) -> Iterator[Example]:
    for example in examples:
        random, kind = seeded(example), example.kind
        if kind in DATA_KINDS and example.grid.format == "html" and random.random() < 0.25:
            yield without_markup(example, random)
        if kind == "horizontal":
            upright = replace(example, grid=example.grid.transposed(), kind="vertical", labels=None)
            yield from (upright, without_markup(upright, random), without_markup(example, random))
        if kind in ("vertical", "matrix", None):
            yield from _under_two_headers(replace(example, kind=kind or "vertical"), random)
        if kind in ("vertical", None) and has_one_header(example.labels or ""):
            for short in _short_lists(replace(example, kind="vertical"), random):
                yield maybe_without_markup(short, random, chance=0.7)
            if kind:
                yield from _both_ways(example, random)
            yield from _of_words(replace(example, kind="vertical"), random)


def _under_two_headers(example: Example, random: Random) -> Iterator[Example]:
    """A few records under two rows of header, which look like fields of a horizontal table."""
    labels = example.labels or ""
    start = labels.find("HHD", 0, 8)
    rows = range(len(labels))[start : start + 2 + random.randint(2, 4)]
    if start >= 0 and random.random() < 0.5 and all(labels[at] == "D" for at in rows[2:]):
        yield without_markup(keep_rows(example, rows), random)


def _short_lists(example: Example, random: Random) -> Iterator[Example]:
    """Vertical tables that are easily taken for something else."""
    for plain in plain_lists(example, random):
        short, choice = excerpt_of(plain, random), random.random()
        if choice < 0.35:
            yield short
        elif choice < 0.47:
            yield _counting(short, random)
        figures = columns_of_type(short, "n")
        if len(figures) > 1 and len(short.grid.rows) > 3 and random.random() < 0.6:
            yield _with_odd_record(replace(short, grid=short.grid.select(columns=[0, *figures])), random)


def _with_odd_record(example: Example, random: Random) -> Example:
    """One record has a word in place of all its values, which does not make the rows fields."""
    rows = example.grid.rows.copy()
    at = random.randrange(1, len(rows))
    rows[at] = replace(
        rows[at], texts=[rows[at].texts[0]] + [random.choice(_IN_PLACE_OF_VALUES)] * (example.grid.width - 1)
    )
    return replace(example, grid=replace(example.grid, rows=rows))


def _counting(example: Example, random: Random) -> Example:
    """Small numbers that count up, as in a first trial. They are no calendar and no pager."""
    (header, *records), width = example.grid.rows, example.grid.width
    if random.random() < 0.6:
        header = replace(header, texts=list(random.choice(["abcdef", "ABCDEF", "xyzuvw"])[:width]))
    numbers = map(str, count(random.choice([0, 1, 1, 1, 10])))
    rows = [header, *(replace(row, texts=list(islice(numbers, width)), extras=None) for row in records[:4])]
    return replace(example, grid=replace(example.grid, rows=rows))


def _both_ways(example: Example, random: Random) -> Iterator[Example]:
    """A horizontal table made by transposing a vertical one, beside its untransposed twin."""
    excerpt = excerpt_of(example, random)
    if example.grid.width > 2 and _has_unlike_fields(excerpt) and random.random() < 0.8:
        turned = replace(excerpt, grid=_turned(excerpt.grid, random), kind="horizontal", labels=None)
        is_bare = random.random() < 0.5
        yield from (without_markup(each, random) if is_bare else each for each in (excerpt, turned))


def _of_words(example: Example, random: Random) -> Iterator[Example]:
    """From the columns of words: a list of two columns, and the pairs of one record.

    With neither figures nor markup, only the wording tells these apart.
    """
    words = columns_of_type(example, "t")[:6]
    if len(words) < 3 or any(row.spans for row in example.grid.rows):
        return
    for _ in range(2):
        excerpt = excerpt_of(example, random)
        upright = without_markup(replace(excerpt, grid=excerpt.grid.select(columns=words)), random)
        grid = upright.grid
        if not all(all(row.texts) for row in grid.rows):
            return
        yield replace(upright, grid=grid.select(columns=sorted(random.sample(range(grid.width), 2))))
        record = random.randrange(1, len(grid.rows))
        yield replace(
            upright, grid=grid.select([0, record]).transposed(), kind="attribute_value", labels=None
        )


def _turned(grid: Grid, random: Random) -> Grid:
    """Transposed. Like most real comparisons, it may have its header's style on top and an empty corner."""
    turned = grid.transposed()
    top, header = turned.rows[0], grid.rows[0]
    if header.styles and random.random() < 0.7:
        if random.random() < 0.6:
            for row in turned.rows[1:]:
                row.styles = row.styles and [row.styles[1], *row.styles[1:]]
        top.styles, top.section = [header.styles[0]] * turned.width, header.section
    if random.random() < 0.4:
        top.texts[0] = ""
    return turned


def _has_unlike_fields(example: Example) -> bool:
    """Turned over, a table of like figures is still a vertical table."""
    types = column_types(example)[1:].replace(b".", b"")
    return set(types) != {ord("n")} and len(types) > 1 and not any(row.spans for row in example.grid.rows)
