"""Every row of a machine-made export comes out as a record. These use the shipped model."""

import csv
import io
import random
from datetime import date, timedelta

import pytest

import tablecrf

GIVEN = ["Ada", "Ben", "Chloe", "Dmitri", "Eva", "Femi", "Grace", "Hugo", "Ines", "Jun", "Kofi", "Lena"]
FAMILY = ["Adler", "Baros", "Costa", "Dale", "Engel", "Frey", "Gill", "Holm", "Ito", "de Vries"]
FIRMS = [
    "Total Care Ltd",
    "All Saints School",
    "Net Works",
    "Birch & Co",
    "Harbour Foods",
    "Mill Lane Garage",
]
COLUMNS = {
    "name": lambda chance, number: f"{chance.choice(GIVEN)} {chance.choice(FAMILY)}",
    "ref": lambda chance, number: f"RX-{number:05}",
    "id": lambda chance, number: str(number + 1),
    "company": lambda chance, number: chance.choice(FIRMS),
    "email": lambda chance, number: f"user{number}@example.org",
    "town": lambda chance, number: chance.choice(["Leeds", "Graz", "Porto", "St Ives", "Tartu"]),
    "joined": lambda chance, number: str(date(2019, 1, 1) + timedelta(chance.randrange(2000))),
    "visits": lambda chance, number: str(chance.randrange(40)),
    "balance": lambda chance, number: f"{chance.uniform(0, 900):.2f}",
    "status": lambda chance, number: chance.choice(["open", "closed", "on hold"]),
}


def export(seed, height):
    chance = random.Random(seed)
    key = chance.choice(["name", "name", "ref", "id", "company"])
    header = [key, *chance.sample([name for name in COLUMNS if name != key], chance.randint(2, 6))]
    empty, bare = chance.choice([0, 0.1, 0.4, 0.7]), chance.choice([0, 0.01, 0.1])
    empty_keys = chance.choice([0, 0, empty])
    rows = []
    while len(rows) < height:
        first, *rest = (COLUMNS[name](chance, len(rows)) for name in header)
        rest = (
            [""] * len(rest)
            if chance.random() < bare
            else ["" if chance.random() < empty else t for t in rest]
        )
        if any(row := ["" if chance.random() < empty_keys else first, *rest]):
            rows.append(row)
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode(), header, rows


@pytest.mark.parametrize(("height", "seeds"), [(50, range(150)), (700, range(12)), (50_000, [3])])
def test_every_row_is_a_record_however_many_cells_are_empty(height, seeds):
    """A firm with a total's name that comes only twice is left to the model, which may doubt it."""
    wrong = {}
    for seed in seeds:
        content, header, rows = export(seed, height)
        (table,) = tablecrf.extract(content, infer_types=False)
        found = [[text or "" for text in row] for row in table.rows]
        if ([column.header for column in table.columns], found) != (header, rows):
            wrong[seed] = table.verdict
    assert "sure" not in wrong.values()
    assert len(wrong) <= len(seeds) / 100, wrong


@pytest.mark.parametrize("lines", [b"Customers\n", b"Customers\nSaved on 3 May 2024\n\n"])
def test_lines_above_the_header_lose_no_record(lines):
    for seed in range(25):
        content, _, rows = export(seed, 120)
        (table,) = tablecrf.extract(lines + content, infer_types=False)
        assert [[text or "" for text in row] for row in table.rows] == rows, seed


def test_a_plain_list_with_a_title_keeps_its_notes_out_of_the_records():
    chance = random.Random(1)
    rows = [f"{COLUMNS['name'](chance, 0)},{chance.randrange(900)},{chance.randrange(90)}" for _ in range(40)]
    lines = ["Visits by member", "Member,2023,2024", *rows, "r: revised.", "Source: Members' register."]
    (table,) = tablecrf.extract("\n".join(lines).encode())
    assert (len(table.rows), len(table.notes)) == (40, 2)


@pytest.mark.parametrize("title", [[], ["Sales by quarter"]])
def test_a_line_of_currency_signs_under_the_header_is_no_record(title):
    chance = random.Random(2)
    rows = [
        f"Quarter {number},{chance.randrange(9000)}.50,{chance.randrange(9000)}.25" for number in range(30)
    ]
    (table,) = tablecrf.extract("\n".join([*title, "Period,North,South", ",$,$", *rows]).encode())
    assert (len(table.rows), table.columns[1].type) == (30, "decimal")


def test_subtotals_with_ordinary_names_are_found_where_each_begins_after_the_last():
    chance = random.Random(4)
    lines, sums = ["name,visits"], []
    for region in ["Uplands", "Coast", "Valley", "Islands"]:
        visits = [chance.randrange(900) for _ in range(30)]
        sums.append((region, sum(visits)))
        lines += [*(f"{COLUMNS['name'](chance, 0)},{each}" for each in visits), f"{region},{sum(visits)}"]
    (table,) = tablecrf.extract("\n".join(lines).encode())
    assert (len(table.rows), [total[:2] for total in table.aggregates]) == (120, sums)


@pytest.mark.parametrize("place", [1500, 3000])
def test_a_total_in_a_long_export_is_still_found(place):
    chance = random.Random(place)
    rows = [[f"RX-{number}", chance.randrange(90), chance.randrange(5000)] for number in range(3000)]
    total = ["Total", *(sum(row[column] for row in rows[:place]) for column in (1, 2))]
    rows.insert(place, total)
    (table,) = tablecrf.extract(
        "\n".join(["ref,units,cost", *(",".join(map(str, row)) for row in rows)]).encode()
    )
    assert (len(table.rows), table.aggregates) == (3000, [tuple(total)])


def test_headings_in_a_long_plain_list_are_still_groups():
    chance = random.Random(0)
    lines = ["name,town,visits"]
    for team in ["Sales", "Support", "Finance", "Stores", "Transport"]:
        lines += [
            f"{team},,",
            *(",".join(COLUMNS[name](chance, 0) for name in lines[0].split(",")) for _ in range(8)),
        ]
    (table,) = tablecrf.extract("\n".join(lines).encode())
    assert (len(table.rows), table.rows[-1][-1]) == (40, "Transport")
