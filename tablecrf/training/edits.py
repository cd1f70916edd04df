"""The changes to a labelled table that variants are built from."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.features.column_cues import usual_contents
from tablecrf.grid import PLAIN, Grid, Row
from tablecrf.values.content import broad_types, content_of


def seeded(example: Example) -> Random:
    """By table, so that an example's variants do not depend on what else is in the training set."""
    return Random(f"{example.fingerprint}{len(example.grid.rows)}")


def has_one_header(labels: str) -> bool:
    return labels.count("H") == 1 and labels.count("D") >= 2 and labels.index("H") < labels.index("D")


def keep_rows(example: Example, rows: Sequence[int]) -> Example:
    labels = example.labels or ""
    return replace(example, grid=example.grid.select(rows), labels="".join(labels[at] for at in rows))


def excerpt_of(example: Example, random: Random) -> Example:
    """The header and the first few records."""
    labels = example.labels or ""
    records = [at for at, label in enumerate(labels) if label == "D"]
    return keep_rows(example, [labels.index("H"), *records[: random.randint(2, 6)]])


def column_types(example: Example) -> bytes:
    """For each column, the letter of `broad_types` that is usual in the first records."""
    records = [row for row, label in zip(example.grid.rows, example.labels or "") if label == "D"][:20]
    return broad_types(usual_contents([bytes(map(content_of, row.texts)) for row in records]))


def columns_of_type(example: Example, letter: str) -> list[int]:
    return [at for at, found in enumerate(column_types(example)) if found == ord(letter)]


def maybe_without_markup(example: Example, random: Random, chance: float) -> Example:
    return without_markup(example, random) if random.random() < chance else example


def without_markup(example: Example, random: Random) -> Example:
    """As bare `td` cells, or as exported to CSV."""
    as_csv = random.random() < 0.6
    rows = [_csv_row(row) if as_csv else _bare_row(row) for row in example.grid.rows]
    grid = Grid(example.grid.source, example.grid.id, "csv" if as_csv else "html", rows, example.grid.columns)
    return replace(example, grid=grid)


def _csv_row(row: Row) -> Row:
    return Row(row.index, row.own_texts())


def _bare_row(row: Row) -> Row:
    return Row(row.index, row.texts, [PLAIN] * len(row.texts), spans=row.spans)
