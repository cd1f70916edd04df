"""Plain lists of a few columns, made from richer tables. The corpora have few of them."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.grid import Grid, Row
from tablecrf.training.edits import columns_of_type
from tablecrf.values.keywords import summary_keyword

_Body = tuple[list[Row], str]
"""The rows below the header, and their labels."""


def plain_lists(example: Example, random: Random) -> Iterator[Example]:
    """Lists of some of the columns and records of `example`, which has one header."""
    rows = example.grid.rows
    words = columns_of_type(example, "t")
    figures = [at for at in columns_of_type(example, "n") if at > 0]
    if not words or any(row.spans for row in rows):
        return
    labels = example.labels or ""
    records = [at for at, label in enumerate(labels) if label == "D" and rows[at].texts[words[0]]]
    if len(words) > 1 and random.random() < 0.5:
        yield from _lists_of_words(example, records, words, random)
    if len(records) > 5 and figures:
        yield from _lists_with_figures(example, records, words, figures, random)


def _lists_of_words(
    example: Example, records: list[int], words: list[int], random: Random
) -> Iterator[Example]:
    kept = [(example.labels or "").index("H"), *records[: random.randint(2, 5)]]
    grid = example.grid.select(kept, words[: random.choice([2, 2, 3])])
    if len(kept) > 2 and all(all(row.texts) for row in grid.rows):
        arrange = random.choice([_plain, _plain, _with_header_again])
        yield _listed(example, grid, *arrange(grid, random))


def _lists_with_figures(
    example: Example, records: list[int], words: list[int], figures: list[int], random: Random
) -> Iterator[Example]:
    """The records are shuffled, so that whatever adds up in them does so by chance."""
    columns = words[: random.randint(1, 3)] + random.sample(figures, min(random.randint(1, 3), len(figures)))
    named = [at for at in records if summary_keyword(example.grid.rows[at].texts[words[0]]) == "none"]
    chosen = random.sample(named, min(len(named), random.choice([4, 8, 16, 100])))
    grid = example.grid.select([(example.labels or "").index("H"), *chosen], columns)
    arrange = random.choice([_in_groups] * 5 + [_with_gaps] * 4 + [_with_header_again] * 2)
    for body, letters in _plain(grid, random), arrange(grid, random):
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
        opens_outer_group = is_nested and (not rows or random.random() < 0.4)
        depth = 2 if opens_outer_group else 1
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
