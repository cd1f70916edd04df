"""Whatever the labels, each visible row ends in exactly one place and no cell's text is lost."""

import random
import re
from itertools import count

import pytest

from tablecrf.corpus.annotations import Annotation, RegionAnnotation
from tablecrf.corpus.corrections import Corrections
from tablecrf.document import Document
from tablecrf.grid import Grid, Row, Span, cell_name
from tablecrf.labels import LABELS, Region
from tablecrf.model import shipped_model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.regions.stacked import stacked_parts
from tablecrf.schema.build import build_tables
from tablecrf.table import Table
from tablecrf.tree import build_tree
from tests.schema.helpers import as_html, from_html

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
        *(words(row[at] for at in own) for row in table.rows),
        *(
            words(
                [*(row[at] for at in own), *(m.text for m in table.marks if m[1:3] == ("aggregates", number))]
            )
            for number, row in enumerate(table.aggregates)
        ),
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
        (outcome,) = build_tables([region], Options(infer_types=False), keep_regions=True)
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
            _, _, notes, _, *body = found
            pieces = [table._region.labels[at] for at in build_tree(table._region).continues]
            records = sum(label in "D?" for label, _ in visible) - sum(label in "D?" for label in pieces)
            assert len(table.rows) == records, seed
            assert len(table.aggregates) == sum(label == "A" for label, _ in visible) - pieces.count("A"), (
                seed
            )
            assert set().union(*found) == words(text for _, row in visible for text in row.texts), seed
            for label, row in visible:
                own = words(row.texts)
                if label in "DA?":
                    # A parent lends its label to a group column, and a remark over figures goes to the notes.
                    assert sum(bool(own & place) for place in body) <= 1, seed
                    assert own <= set().union(notes, *body), seed
                else:
                    assert [own <= place for place in found if own & place] == [True], seed


@pytest.mark.parametrize("kind", ["attribute_value", "enumeration"])
def test_no_text_is_lost_by_reshaping(kind):
    for seed in range(1500):
        for table, visible in extracted(seed, kind):
            assert set().union(*places(table)) == words(text for _, row in visible for text in row.texts), (
                seed
            )


FIGURES = ("{}", "{}.25", "${}", "{}%", "({})", "{} [p]", "{}*", "W{}x", "{} kg")
"""Ways to write a cell that typing reads, or takes apart into a value, a unit and a mark."""


def traced(texts):
    """The numbers that tell cells apart, whatever sign, unit or decimals typing leaves them with."""
    return set(re.findall(r"7\d{4}", " ".join(map(str, texts))))


def all_texts(table):
    yield from (table.title, *table.notes, *(mark.text for mark in table.marks))
    yield from (column.header for column in table.columns)
    yield from (value for row in (*table.rows, *table.aggregates) for value in row)


def random_cells(chance, numbers, height, width):
    """Most cells of a column are written alike, so that it gets a type; the others must survive that."""
    usual = chance.choices(FIGURES, k=width)
    patterns = [
        chance.choices((pattern, chance.choice(FIGURES), ""), (8, 1, 1), k=height) for pattern in usual
    ]
    return [[pattern.format(next(numbers)) for pattern in row] for row in zip(*patterns)]


def random_labels(chance, height):
    return "H" + "".join(chance.choices("DDDDDAGN", k=height - 2)) + "D"


def assert_all_traced(page, annotations, seed):
    document = Document("page.html", page.encode())
    tables = extract_document(document, Options(), shipped_model(), Corrections(annotations)).tables
    assert traced(text for table in tables for text in all_texts(table)) == traced([page]), seed
    return tables


def named_rows(chance, numbers, height, width):
    """Each row begins with a name, so that none is blank."""
    return [[f"W{next(numbers)}x", *row] for row in random_cells(chance, numbers, height, width - 1)]


def test_no_value_is_lost_by_typing():
    types = set()
    for seed in range(200):
        chance = random.Random(seed)
        rows = named_rows(chance, count(70000), chance.randint(3, 12), chance.randint(2, 5))
        labels = random_labels(chance, len(rows))
        tables = assert_all_traced(as_html(rows), [Annotation("page.html", 0, "vertical", labels)], seed)
        types.update(column.type for table in tables for column in table.columns)
    assert types >= {"text", "integer", "decimal"}


def test_a_cell_that_spans_rows_is_in_each_of_their_records():
    for seed in range(200):
        chance = random.Random(seed)
        height, width = chance.randint(4, 10), chance.randint(2, 5)
        rows = named_rows(chance, count(70000), height, width)
        top, column = chance.randint(1, height - 2), chance.randrange(1, width)
        size = chance.randint(2, height - top)
        rows[top][column] = f'<td rowspan="{size}">79999'
        for row in rows[top + 1 : top + size]:
            del row[column]
        page = as_html(rows)
        (table,) = assert_all_traced(
            page, [Annotation("page.html", 0, "vertical", "H".ljust(height, "D"))], seed
        )
        spanned = [at for at, row in enumerate(table.rows, 1) if "79999" in traced(row)]
        assert spanned == list(range(top, top + size)), seed
        assert_all_traced(page, [Annotation("page.html", 0, "vertical", random_labels(chance, height))], seed)


def test_each_column_of_a_horizontal_table_is_one_record():
    for seed in range(200):
        chance = random.Random(seed)
        height, width = chance.randint(2, 6), chance.randint(2, 8)
        columns = named_rows(chance, count(70000), width, height)
        region = RegionAnnotation(
            f"A1:{cell_name(height - 1, width - 1)}", "horizontal", "H".ljust(width, "D")
        )
        annotation = Annotation("page.html", 0, "horizontal", None, (region,))
        (table,) = assert_all_traced(as_html(zip(*columns)), [annotation], seed)
        assert list(map(traced, table.rows)) == list(map(traced, columns[1:])), seed


def test_no_text_is_lost_from_nested_tables():
    for seed in range(200):
        chance, numbers = random.Random(seed), count(70000)
        rows = named_rows(chance, numbers, chance.randint(3, 5), 3)
        annotations = [Annotation("page.html", 0, "vertical", random_labels(chance, len(rows)))]
        kind = chance.choice(("vertical", "attribute_value"))
        header = [f"W{next(numbers)}x" for _ in range(2)]
        for row in rows[1:]:
            if chance.random() < 0.8:
                inner = named_rows(chance, numbers, chance.randint(1, 3), 2)
                labels = "D" * len(inner)
                if kind == "vertical":
                    inner, labels = [header, *inner], random_labels(chance, len(inner) + 1)
                row[2] += " " + as_html(inner)
                annotations.append(Annotation("page.html", len(annotations), kind, labels))
        assert_all_traced(as_html(rows), annotations, seed)


def test_two_numbers_on_two_lines_are_not_one_with_thousands():
    (table,) = from_html("H Hut|Beds|Fee\nD Ridge|12<br>300|1 200\nD Lake|4<br>500|2 400")
    assert table.rows == [("Ridge", "12 300", 1200), ("Lake", "4 500", 2400)]
    assert "two numbers on two lines" in table.warnings[0]
