"""Variants that teach the classifier of kinds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS
from tablecrf.model.examples import Example
from tablecrf.model.variants.edits import (
    column_types,
    excerpt_of,
    has_one_header,
    keep_rows,
    seeded,
    without_markup,
)
from tablecrf.model.variants.plain_lists import plain_lists


def kind_variants(examples: Iterable[Example]) -> Iterator[Example]:
    """Horizontal tables made by transposing vertical ones, each beside its untransposed twin."""
    for example in examples:
        random, kind = seeded(example), example.kind
        if kind in DATA_KINDS and example.grid.format == "html" and random.random() < 0.25:
            yield without_markup(example, random)
        if kind == "horizontal":
            upright = replace(example, grid=example.grid.transposed(), kind="vertical", labels=None)
            yield from (upright, without_markup(upright, random), without_markup(example, random))
        if kind in ("vertical", "matrix", None) and "HHD" in (labels := example.labels or "")[:8]:
            start = labels.index("HHD")
            end = start + 2 + random.randint(2, 4)
            if random.random() < 0.5 and set(labels[start + 2 : end]) == {"D"}:
                short = keep_rows(example, range(len(labels))[start:end])
                yield without_markup(replace(short, kind=kind or "vertical"), random)
        if kind != "vertical" or not has_one_header(example.labels or ""):
            continue
        for plain in plain_lists(example, random):
            if random.random() < 0.6:
                yield without_markup(excerpt_of(plain, random), random)
        if example.grid.width < 3:
            continue
        excerpt = excerpt_of(example, random)
        if _has_unlike_fields(excerpt) and random.random() < 0.8:
            turned = replace(excerpt, grid=_turned(excerpt.grid, random), kind="horizontal", labels=None)
            is_bare = random.random() < 0.5
            yield from (without_markup(each, random) if is_bare else each for each in (excerpt, turned))


def _turned(grid: Grid, random: Random) -> Grid:
    """Transposed. Like most real comparisons, it may have its header's style on top and an empty corner."""
    turned = grid.transposed()
    top, header = turned.rows[0], grid.rows[0]
    if header.styles and random.random() < 0.7:
        plain_side = random.random() < 0.6
        for row in turned.rows[1:] if plain_side else ():
            row.styles = row.styles and [row.styles[1], *row.styles[1:]]
        top.styles, top.section = [header.styles[0]] * turned.width, header.section
    if random.random() < 0.4:
        top.texts[0] = ""
    return turned


def _has_unlike_fields(example: Example) -> bool:
    """Turned over, a table of like figures is still a vertical table."""
    types = column_types(example)[1:].replace(b".", b"")
    return set(types) != {ord("n")} and len(types) > 1 and not any(row.spans for row in example.grid.rows)
