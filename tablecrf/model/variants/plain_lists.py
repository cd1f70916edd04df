"""Plain lists of a few columns, made from richer tables. Most files are so, but few in the corpora."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tablecrf.features.profile import summary_keyword
from tablecrf.grid import Grid, Row
from tablecrf.model.examples import Example
from tablecrf.model.variants.edits import column_types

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
