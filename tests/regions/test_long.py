"""In a long table the model reads only some rows. Whatever is not a record must be among them."""

import csv
import io
import random
from dataclasses import replace
from string import ascii_lowercase

import pytest

import tablecrf
from tablecrf.grid import PLAIN, Extra, Grid, Row, Span, Style
from tablecrf.model.model import shipped_model
from tablecrf.regions.rows import Evidence, label_rows

HEADER = ["ref", "town", "units", "cost"]
TOWNS = ["Leeds", "Graz", "Porto", "St Ives", "Tartu"]
TITLES = pytest.mark.parametrize("top", [[], [["Orders by town"], []]], ids=["export", "titled"])


def records(count, seed=0, least=1):
    chance = random.Random(seed)
    return [
        [f"RX-{at}", chance.choice(TOWNS), chance.randrange(least, 900), chance.randrange(least, 5000)]
        for at in range(count)
    ]


def total(name, parts):
    return [name, "", *(sum(row[slot] for row in parts) for slot in (2, 3))]


def grid_of(rows):
    width = max(map(len, rows))
    padded = [[*map(str, row), *[""] * (width - len(row))] for row in rows]
    return Grid("long.csv", 0, "csv", list(map(Row, range(len(rows)), padded)), range(width))


def is_read(grid, at):
    """True if the model is asked about the row, which is one of the filled ones."""
    return Evidence(grid, "vertical", shipped_model()).fixed[at] != "D"


def other_than_records(grid):
    assert Evidence(grid, "vertical", shipped_model()).fixed.count("?") < len(grid.rows) / 10
    labels, confidence = label_rows(grid, "vertical", shipped_model())
    assert len(labels) == len(confidence) == len(grid.rows)
    return {at: label for at, label in enumerate(labels) if label != "D"}


def in_body(top, rows):
    """The labels other than D below the header, by position among the `rows`."""
    found = other_than_records(grid_of([*top, HEADER, *rows]))
    assert found[len(top)] == "H"
    return {at - len(top) - 1: label for at, label in found.items() if at > len(top)}


def extract(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return tablecrf.extract(text.getvalue().encode())


@TITLES
def test_a_plain_list_is_all_records(top):
    assert in_body(top, records(10_000)) == {}


@TITLES
@pytest.mark.parametrize("name", ["Total", "", "Northern depots"])
@pytest.mark.parametrize("least", [1, -900])
def test_a_total_in_the_middle_is_found_named_or_not(top, name, least):
    rows = records(8000, least=least)
    rows.insert(4000, total(name, rows[:4000]))
    assert in_body(top, rows) == {4000: "A"}


@pytest.mark.parametrize("seed", range(6))
def test_an_unnamed_closing_total_is_found_at_any_length(seed):
    rows = records(random.Random(seed).choice([30, 300, 900, 1100, 5000]), seed, least=(1, -900)[seed % 2])
    assert (
        label_rows(grid_of([HEADER, *rows, total("", rows)]), "vertical", shipped_model()).labels
        == f"H{'D' * len(rows)}A"
    )


def test_an_unnamed_total_is_found_in_the_middle_of_100_000_rows():
    rows = records(100_000)
    rows.insert(50_000, total("", rows[:50_000]))
    assert in_body([], rows) == {50_000: "A"}


@TITLES
def test_an_average_is_found(top):
    rows = records(6000)
    rows.append(["Average", "", *(round(figure / 6000, 1) for figure in total("", rows)[2:])])
    assert in_body(top, rows) == {6000: "A"}


@pytest.mark.parametrize("width", [2, 24])
def test_an_average_in_the_middle_is_found_however_wide_the_table(width):
    chance = random.Random(0)
    rows = [[f"RX-{at}", *(chance.randrange(1, 900) for _ in range(width))] for at in range(2500)]
    means = [round(sum(column) / 1500) for column in list(zip(*rows[:1500]))[1:]]
    rows.insert(1500, ["Average", *means])
    header = ["ref", *(f"item {letter}" for letter in ascii_lowercase[:width])]
    assert other_than_records(grid_of([["Items sold"], header, *rows]))[1502] == "A"


@pytest.mark.parametrize("repeat", ["NAME TOWN AGENT OFFICE", "name town agent branch"])
def test_a_header_among_words_is_read_though_it_is_not_repeated_exactly(repeat):
    rows = [
        ["name", "town", "agent", "office"],
        *([ref, town, town, town] for ref, town, *_ in records(2500)),
    ]
    rows[1500] = ["Name", *repeat.split()[1:]]
    assert is_read(grid_of(rows), 1500)


def test_a_merged_row_is_read_though_every_record_has_a_merged_cell():
    grid = grid_of([HEADER, *records(2500)])
    for row in grid.rows:
        row.spans = {slot: Span(1, 2, 0, slot) for slot in range(2)}
    grid.rows[1500].spans = {slot: Span(1, 4, 0, slot) for slot in range(4)}
    assert is_read(grid, 1500)


@TITLES
@pytest.mark.parametrize("name", ["Subtotal", ""])
@pytest.mark.parametrize("size", [100, 1000])
def test_subtotals_and_their_total_are_found(top, name, size):
    blocks = [records(size, seed) for seed in range(6000 // size)]
    rows = [row for block in blocks for row in [*block, total(name, block)]]
    rows.append(total(name and "Total", [row for block in blocks for row in block]))
    assert in_body(top, rows) == dict.fromkeys([*range(size, len(rows), size + 1), len(rows) - 1], "A")


@TITLES
def test_headings_are_found(top):
    names = ["Sales", "Support", "Finance", "Stores", "Transport"]
    rows = [row for seed, name in enumerate(names) for row in [[name], *records(1000, seed)]]
    assert in_body(top, rows) == dict.fromkeys(range(0, 5005, 1001), "G")


@TITLES
def test_repeated_headers_are_found(top):
    rows = [row for seed in range(5) for row in [HEADER, *records(1000, seed)]][1:]
    assert in_body(top, rows) == dict.fromkeys(range(1000, 5000, 1001), "H")


@pytest.mark.parametrize("between", [[[]], [[], ["Table 2: Offices and their leases"]]])
def test_a_second_table_is_found(between):
    staff = [[town, units, f"2020-01-{cost % 28 + 1:02}", ref] for ref, town, units, cost in records(3000)]
    tables = extract([HEADER, *records(3000), *between, ["office", "desks", "opened", "lease"], *staff])
    assert [(table.columns[0].name, len(table.rows)) for table in tables] == [("ref", 3000), ("office", 3000)]


@pytest.mark.parametrize(
    "change",
    [
        {"styles": [Style(bold=True)] * 4},
        {"indent": 2.0},
        {"extras": {3: Extra(formula="=AVERAGE(D2:D9)")}},
        {"texts": ["---"] * 4},
        {"texts": ["RX-1", "Graz", "tonnes", "12"]},
        {"texts": ["RX-1", "Insgesamt", "3", "12"]},
        {"texts": ["合計", "Graz", "3", "12"]},
        {"texts": ["", "Graz", "3", "12"]},
    ],
)
def test_a_row_that_differs_in_one_way_is_read(change):
    grid = grid_of([HEADER, *records(3000)])
    grid.rows = [replace(row, styles=[PLAIN] * 4) for row in grid.rows]
    assert not is_read(grid, 1500)
    grid.rows[1500] = replace(grid.rows[1500], **change)
    assert is_read(grid, 1500)


def test_a_sum_is_read_even_if_it_looks_just_like_a_record():
    rows = records(3000)
    rows[1500][2:] = total("", rows[1497:1500])[2:]
    assert is_read(grid_of([HEADER, *rows]), 1501)


def test_a_blank_line_after_every_record_is_no_reason_to_read_them_all():
    rows = [line for row in [HEADER, *records(3000)] for line in (row, [])]
    assert other_than_records(grid_of(rows)) == {0: "H"} | dict.fromkeys(range(1, 6002, 2), "B")


def test_a_long_list_with_a_total_keeps_its_order_and_has_the_total_checked():
    rows = records(3000)
    right = total("Total", rows)
    (table,) = extract([HEADER, *rows, [*right[:3], right[3] + 500_000]])
    assert table.rows == list(map(tuple, rows))
    assert len(table.aggregates) == 1
    assert f"the sum of its 3,000 rows is {right[3]}" in table.warnings[0]
