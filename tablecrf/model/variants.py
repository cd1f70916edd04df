"""More training examples made from the labelled ones, for the shapes that corpora are short of."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from tablecrf.features.column_cues import usual_contents
from tablecrf.features.content import NUMBERS, broad_types, content_of
from tablecrf.grid import PLAIN, Grid, Row
from tablecrf.labels import DATA_KINDS
from tablecrf.model.examples import Example
from tablecrf.model.plain_lists import plain_lists
from tablecrf.model.summary_rows import with_summary_row


def row_variants(examples: Iterable[Example]) -> Iterator[Example]:
    """Pages without their markup, plain tables without their header, and short ones."""
    for example in examples:
        random = _seeded(example)
        labels = example.labels or ""
        if (
            example.grid.format == "html"
            and random.random() < 0.3
            and (_has_one_header(labels) or "A" in labels or example.kind == "attribute_value")
        ):
            yield _without_markup(example, random)
        if example.kind in ("vertical", "attribute_value") and labels and random.random() < 0.1:
            mistaken = "vertical" if example.kind == "attribute_value" else "attribute_value"
            if mistaken == "vertical" or example.grid.width <= 3:
                yield replace(example, kind=mistaken)  # the kind is itself a guess when the rows are tagged
        if example.grid.width > 3 and len(labels) < 80 and "TT" in labels and random.random() < 0.25:
            yield _with_titles_joined(example, random)
        if example.kind in ("vertical", None) and _has_one_header(labels):
            for plain in plain_lists(example, _column_types(example), random):
                yield _without_markup(plain, random)
                if summarised := with_summary_row(_excerpt(plain, random), random):
                    yield _without_markup(summarised, random) if random.random() < 0.7 else summarised
            if random.random() < 0.2 and _has_typed_column(example):
                headless = _keep_rows(example, [at for at, label in enumerate(labels) if label == "D"][:8])
                yield _without_markup(headless, random) if random.random() < 0.4 else headless
            if random.random() < 0.2:
                yield _without_markup(_excerpt(example, random), random)
            if random.random() < 0.15 and (gappy := _with_empty_record(_excerpt(example, random), random)):
                yield gappy
            if random.random() < 0.1:
                yield _as_if_transposed(_excerpt(example, random), random)
            if "A" not in labels and not example.totals_unmarked and random.random() < 0.4:
                summarised = with_summary_row(_excerpt(example, random), random)
                if summarised:
                    yield _without_markup(summarised, random) if random.random() < 0.6 else summarised


def kind_variants(examples: Iterable[Example]) -> Iterator[Example]:
    """Horizontal tables made by transposing vertical ones, each beside its untransposed twin."""
    for example in examples:
        random, kind = _seeded(example), example.kind
        if kind in DATA_KINDS and example.grid.format == "html" and random.random() < 0.25:
            yield _without_markup(example, random)
        if kind == "horizontal":
            upright = replace(example, grid=example.grid.transposed(), kind="vertical", labels=None)
            yield from (upright, _without_markup(upright, random), _without_markup(example, random))
        if kind != "vertical" or not _has_one_header(example.labels or ""):
            continue
        for plain in plain_lists(example, _column_types(example), random):
            if random.random() < 0.5:
                yield _without_markup(_excerpt(plain, random), random)
        if example.grid.width < 3:
            continue
        excerpt = _excerpt(example, random)
        if _has_unlike_fields(excerpt) and random.random() < 0.8:
            turned = replace(excerpt, grid=_turned(excerpt.grid, random), kind="horizontal", labels=None)
            is_bare = random.random() < 0.5
            yield from (_without_markup(each, random) if is_bare else each for each in (excerpt, turned))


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


def _seeded(example: Example) -> Random:
    """By table, so that an example's variants do not depend on what else is in the training set."""
    return Random(f"{example.fingerprint}{len(example.grid.rows)}")


def _has_one_header(labels: str) -> bool:
    return labels.count("H") == 1 and labels.count("D") >= 2 and labels.index("H") < labels.index("D")


def _keep_rows(example: Example, rows: list[int]) -> Example:
    labels = example.labels or ""
    return replace(example, grid=example.grid.select(rows), labels="".join(labels[at] for at in rows))


def _excerpt(example: Example, random: Random) -> Example:
    """The header and the first few records."""
    labels = example.labels or ""
    records = [at for at, label in enumerate(labels) if label == "D"]
    return _keep_rows(example, [labels.index("H"), *records[: random.randint(2, 6)]])


def _with_titles_joined(example: Example, random: Random) -> Example:
    """Two lines of the title side by side, as a unit or a date often stands."""
    labels = example.labels or ""
    at = random.choice([labels.index("TT"), labels.rindex("TT")])
    joined = _keep_rows(example, [other for other in range(len(labels)) if other != at + 1])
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
    plain = _without_markup(example, random)
    return replace(plain, grid=replace(plain.grid, is_transposed=True))


def _column_types(example: Example) -> bytes:
    records = [row for row, label in zip(example.grid.rows, example.labels or "") if label == "D"][:20]
    return broad_types(usual_contents([bytes(map(content_of, row.texts)) for row in records]))


def _has_typed_column(example: Example) -> bool:
    """Without one, nothing tells a first record from a header."""
    return bool(set(_column_types(example)) & set(b"nd"))


def _has_unlike_fields(example: Example) -> bool:
    """Turned over, a table of like figures is still a vertical table."""
    types = _column_types(example)[1:].replace(b".", b"")
    return set(types) != {ord("n")} and len(types) > 1 and not any(row.spans for row in example.grid.rows)


def _without_markup(example: Example, random: Random) -> Example:
    """As bare `td` cells, or as exported to CSV."""
    as_csv = random.random() < 0.6
    rows = [_csv_row(row) if as_csv else _bare_row(row) for row in example.grid.rows]
    grid = Grid(example.grid.source, example.grid.id, "csv" if as_csv else "html", rows, example.grid.columns)
    return replace(example, grid=grid)


def _csv_row(row: Row) -> Row:
    return Row(row.index, row.own_texts())


def _bare_row(row: Row) -> Row:
    return Row(row.index, row.texts, [PLAIN] * len(row.texts), spans=row.spans)
