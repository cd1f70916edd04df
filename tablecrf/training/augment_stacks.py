"""Sheets with several tables down them, made from sheets with one: public corpora have few."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.grid import PLAIN, Row

_MOST_ROWS = 40
_SHARE_STACKED = 0.5


def stacked_tables(examples: Iterable[Example]) -> Iterator[Example]:
    """Pairs of short tables of one corpus and format, one under the other."""
    waiting: dict[tuple[str, str], Example] = {}
    for example in examples:
        labels, random = example.labels or "", Random(example.fingerprint)
        if example.grid.format == "html" or example.kind not in (None, "vertical", "matrix"):
            continue
        if len(labels) <= _MOST_ROWS and "H" in labels and random.random() < _SHARE_STACKED:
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
