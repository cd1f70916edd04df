"""Whatever the labels, each visible row ends in exactly one place and no cell's text is lost."""

import random
import re
from itertools import count

import pytest

from tablecrf.grid import Grid, Row, Span
from tablecrf.labels import LABELS, Region
from tablecrf.options import Options
from tablecrf.regions.stacked import stacked_parts
from tablecrf.schema.build import build_tables
from tablecrf.table import Table

WORD = re.compile(r"[Ww]\d+x|\b7\d{4}\b")


def random_grid(chance):
    """Every cell has a text of its own, so that it can be traced."""
    width, numbers, rows = chance.randint(1, 6), count(70000), []
    for index in range(chance.randint(1, 14)):
        filled = chance.choice((0.2, 0.6, 1.0))
        texts = [
            chance.choice(("W{}x", "w{}x", "{}")).format(next(numbers)) if chance.random() < filled else ""
            for _ in range(width)
        ]
        row = Row(index, texts, indent=chance.choice((0, 0, 2, 4)), hidden=chance.random() < 0.05)
        if width > 1 and chance.random() < 0.3:
            start = chance.randrange(width - 1)
            size = chance.randint(2, width - start)
            texts[start : start + size] = [texts[start]] * size
            row.spans = {start + across: Span(1, size, 0, across) for across in range(size)}
        rows.append(row)
    return Grid("page", 0, chance.choice(("html", "csv")), rows, range(width))


def words(texts):
    return set(WORD.findall(" ".join(text for text in texts if text)))


def places(table):
    own = [at for at, column in enumerate(table.columns) if not column.name.startswith("row_group")]
    body = [*table.rows, *table.aggregates]
    return [
        words([table.title]),
        words(column.header for column in table.columns),
        words(table.notes),
        words(row[at] for row in body for at in range(len(row)) if at not in own),
        *(words(row[at] for at in own) for row in body),
    ]


def extracted(seed, kind):
    chance = random.Random(seed)
    grid = random_grid(chance)
    labels = "".join(chance.choices(LABELS + "?DDD", k=len(grid.rows)))
    whole = Region(grid, kind, labels, [1.0] * len(labels))
    parts = list(stacked_parts(whole)) if kind == "vertical" else [range(len(labels))]
    assert [at for part in parts for at in part] == list(range(len(labels)))
    for part in parts:
        region = Region(grid.select(part), kind, labels[part.start : part.stop], [1.0] * len(part))
        (outcome,) = build_tables([region], Options(infer_types=False))
        visible = [
            (label, row)
            for label, row in zip(region.labels, region.grid.rows)
            if not row.hidden and not row.blank
        ]
        if isinstance(outcome, Table):
            yield outcome, visible
        else:
            assert not any(label in "D?" for label, _ in visible), seed


def test_each_row_ends_in_exactly_one_place():
    for seed in range(3000):
        for table, visible in extracted(seed, "vertical"):
            found = places(table)
            assert len(table.rows) == sum(label in "D?" for label, _ in visible), seed
            assert len(table.aggregates) == sum(label == "A" for label, _ in visible), seed
            assert set().union(*found) == words(text for _, row in visible for text in row.texts), seed
            for _, row in visible:
                assert [words(row.texts) <= place for place in found if words(row.texts) & place] == [True], (
                    seed
                )


@pytest.mark.parametrize("kind", ["attribute_value", "enumeration"])
def test_no_text_is_lost_by_reshaping(kind):
    for seed in range(1500):
        for table, visible in extracted(seed, kind):
            assert set().union(*places(table)) == words(text for _, row in visible for text in row.texts), (
                seed
            )
