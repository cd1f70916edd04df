import pytest

from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.schema.build import build_tables
from tests.schema.helpers import csv_grid, from_html, headers


def record(text):
    (table,) = from_html(text, "attribute_value")
    return dict(zip(headers(table), *table.rows, strict=True))


def test_one_row_of_two_pairs_leaves_the_other_rows_alone():
    assert record(
        """D <td colspan=2>Type|<td colspan=2>Tower
           D <td colspan=2>Owner|<td colspan=2>Trust
           D Height|Tall|Range|Far"""
    ) == {"Type": "Tower", "Owner": "Trust", "Height": "Tall", "Range": "Far"}


def test_header_cells_are_names_however_many_a_row_has():
    assert record(
        """D <th colspan=2>Beds|9
           D <th rowspan=2>Staff|<th>Full time|6
           D <th>Part time|2"""
    ) == {"Beds": 9, "Staff Full time": 6, "Staff Part time": 2}


def test_colons_mark_names():
    assert record("D Cost:|4|Size:|9\nD |Town:|Ely|") == {"Cost": 4, "Size": 9, "Town": "Ely"}


def test_a_pair_in_one_cell_is_split_but_a_time_is_not():
    found = record("D <td colspan=2>Calories: 481\nD Fat|27\nD <td colspan=2>Noon to 14:30")
    assert found == {"Calories": 481, "Fat": 27, None: "Noon to 14:30"}


def test_a_section_ends_with_its_bullets():
    found = record("G Area\nD • Total|4\nD Height|12\nG People\nD • Total|9\nD • Urban|7\nD Mayor|Ann")
    assert list(found) == ["Area Total", "Height", "People Total", "People Urban", "Mayor"]


def test_a_section_ends_with_its_indentation():
    part = "<td style='padding-left:2em'>"
    found = record(f"G Men\nD {part}Young|4\nG Women\nD {part}Young|9\nD Mayor|Ann")
    assert list(found) == ["Men Young", "Women Young", "Mayor"]


def test_bullets_under_a_pair_are_its_parts():
    found = record("D Exports|2018 estimate\nD • Per head|40\nD Imports|2019 estimate\nD • Per head|31")
    assert list(found) == ["Exports", "Exports Per head", "Imports", "Imports Per head"]


def test_a_name_that_says_little_takes_its_heading():
    assert list(record("D Mayor|Ann\nG People\nD 2010|800\nD Total|900\nD Motto|Onward")) == [
        "Mayor",
        "People 2010",
        "People Total",
        "Motto",
    ]


@pytest.mark.parametrize(
    ("top", "confidence", "first"),
    [("Company|Acme", 0.9, "Company"), ("Property|Value", 0.9, "Town"), ("Company|Acme", 1.0, "Town")],
)
def test_a_plain_header_that_names_the_subject_is_a_pair_unless_a_person_gave_it(top, confidence, first):
    region = Region(csv_grid(f"{top}\nTown|Ely\nStaff|12"), "attribute_value", "HDD", [confidence] * 3)
    (table,) = build_tables([region], Options())
    assert headers(table)[0] == first


def test_amounts_before_their_names_are_the_values():
    assert record("D 386|Calories\nD 22 g|Fat") == {"Calories": 386, "Fat": "22 g"}


@pytest.mark.parametrize("names", [("1", "2"), ("1990", "2004")])
def test_ranks_and_years_stay_names(names):
    assert record(f"D {names[0]}|Opened\nD {names[1]}|Closed") == dict(zip(names, ("Opened", "Closed")))


@pytest.mark.parametrize("ranks", ["4321", "1224", "1223"])
def test_ranks_that_count_down_or_tie_stay_names(ranks):
    people = ["Ann", "Bob", "Cy", "Di"]
    text = "\n".join(f"D {rank}|{name}" for rank, name in zip(ranks, people))
    assert not set(people) & set(record(text))
