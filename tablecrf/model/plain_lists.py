"""Plain lists of a few columns, made from richer tables. Most files are so, but few in the corpora."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tablecrf.features.profile import summary_keyword
from tablecrf.grid import Row
from tablecrf.model.examples import Example


def plain_lists(example: Example, types: bytes, random: Random) -> Iterator[Example]:
    """`example` has one header, and columns of these broad `types`.

    The records are shuffled, so that whatever adds up in them does so by chance.
    """
    labels, rows = example.labels or "", example.grid.rows
    figures = [at for at in range(1, len(types)) if types[at] == ord("n")]
    words = [at for at in range(len(types)) if types[at] == ord("t")]
    if not words or any(row.spans for row in rows):
        return
    if len(words) > 1 and random.random() < 0.5:
        kept = [
            labels.index("H"),
            *[at for at, label in enumerate(labels) if label == "D"][: random.randint(2, 5)],
        ]
        grid = example.grid.select(kept, words[: random.choice([2, 2, 3])])
        if all(all(row.texts) for row in grid.rows):
            yield replace(example, grid=grid, labels="H" + "D" * (len(kept) - 1), totals_unmarked=False)
    if labels.count("D") <= 5 or not figures:
        return
    columns = words[: random.randint(1, 3)] + random.sample(figures, min(random.randint(1, 3), len(figures)))
    named = [at for at, label in enumerate(labels) if label == "D" and rows[at].texts[words[0]]]
    named = [at for at in named if summary_keyword(rows[at].texts[words[0]]) == "none"]
    chosen = random.sample(named, min(len(named), random.choice([4, 8, 16, 100])))
    grid = example.grid.select([labels.index("H"), *chosen], columns)
    header, *records = grid.rows
    lists = [(records, "D" * len(records))]
    if (choice := random.random()) < 0.35:
        lists.append(_in_groups(records, random))
    elif choice < 0.7:
        lists.append((_with_gaps(records[:40], random), "D" * len(records[:40])))
    for body, letters in lists:
        if letters:
            plain = replace(grid, rows=[header, *body])
            yield replace(example, grid=plain, labels="H" + letters, totals_unmarked=False)


def _in_groups(records: list[Row], random: Random) -> tuple[list[Row], str]:
    """Under headings that nothing but their place tells from records."""
    records = [row for row in records if all(row.texts)][:30]
    rows: list[Row] = []
    labels = ""
    while len(records) > 2:
        size = random.randint(2, 7)
        (heading, *members), records = records[: size + 1], records[size + 1 :]
        rows += [replace(heading, texts=[heading.texts[0]] + [""] * (len(heading.texts) - 1)), *members]
        labels += "G" + "D" * len(members)
    return (rows, labels) if labels.count("G") > 1 else ([], "")


def _with_gaps(records: list[Row], random: Random) -> list[Row]:
    """With values missing here and there, so that some records have only a name."""
    share, gap = random.choice([0.1, 0.2, 0.35]), random.choice(["", "", "", "n/a", "–"])
    return [
        replace(row, texts=[row.texts[0], *(gap if random.random() < share else t for t in row.texts[1:])])
        for row in records
    ]
