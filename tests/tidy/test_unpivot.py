from datetime import date
from decimal import Decimal

import pytest

from tablecrf.errors import UsageError
from tests.schema.helpers import from_csv, headers, names


def long(text, kind="vertical", **options):
    (table,) = from_csv(text, kind, unpivot=True, **options)
    return table


def test_groups_come_before_the_typed_periods():
    table = long("H Area|2020|2021\nG North\nD a|1|2.5\nD b|3|\nA Total|4|2.5", "matrix")
    assert names(table) == ["area", "row_group", "variable", "value"]
    assert [(row[0], *row[2:]) for row in table.rows] == [
        ("a", 2020, 1),
        ("a", 2021, Decimal("2.5")),
        ("b", 2020, 3),
        ("b", 2021, None),
    ]
    assert len(table.aggregates) == 2


def test_each_level_of_the_header_is_a_column():
    assert long("H |In||Out|\nH Port|t|n|t|n\nD a|1|2|3|4", "matrix").rows[2] == ("a", "Out", "t", 3)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (
            "H Region|Code|Item|Unit|2019-20|2020-21\nD N|1|Water|ML|120|130",
            ("N", "1", "Water", "ML", "2019-20", 120),
        ),
        ("H State|1995|1996\nD Ohio|No law|Ban", ("Ohio", 1995, "No law")),
        ("H Year|Day|1|2|3\nD 1964|1|7|8|9", (1964, 1, 1, 7)),
        ("H Shop|2024-01-05|2024-01-06\nD a|7|8", ("a", date(2024, 1, 5), 7)),
        ("H Film|Genre 1|Genre 2\nD Up|Family|Comedy", ("Up", "Genre 1", "Family")),
        ("H Town|2020|2021|Change\nD Ely|10|12|20%", ("Ely", 20, 2020, 10)),
        ("H Pupil|Art|Maths|Latin|Age\nD Bo|A|B|A|13\nD Cy|B|A|B|12", ("Bo", 13, "Art", "A")),
        ("H Town|None|Primary|Level 1|Level 2\nD Ely|3|9|4|2", ("Ely", "None", 3)),
        ("H Town|Gas|Oil|Coal|Rise\nD Ely|3|9|4|2%", ("Ely", 2, "Gas", 3)),
        ("H Town|Men|Women\nD Ely|12 (40%)|18 (60%)", ("Ely", "Men", "12 (40%)")),
        ("H Town|0-14|15-64|65 and over\nD Ely|3|9|4", ("Ely", "0-14", 3)),
    ],
)
def test_the_labels_are_found_whatever_the_values(text, first):
    assert long(text).rows[0] == first


@pytest.mark.parametrize(
    "header", ["Q1|Q2|Total", "Men|Women|Insgesamt", "Jan|Feb|Year total", "East|West|World"]
)
def test_a_column_of_totals_goes_to_the_totals(header):
    table = long(f"H Region|{header}\nD a|1|2|3\nD b|4|6|10\nD c|5|2|7")
    assert [row[-1] for row in table.rows] == [1, 2, 4, 6, 5, 2]
    assert [row[-1] for row in table.aggregates] == [3, 10, 7]


def test_subtotals_and_a_last_column_that_adds_up_all_go_to_the_totals():
    header = "H Shop|Q1|Q2|H1 total|Q3|Q4|H2 total|Full year"
    table = long(f"{header}\nD a|1|2|3|4|5|9|12\nD b|2|2|4|1|7|8|12\nD c|5|6|11|1|1|2|13")
    assert {row[1] for row in table.rows} == {"Q1", "Q2", "Q3", "Q4"}
    assert {row[1] for row in table.aggregates} == {"H1 total", "H2 total", "Full year"}


@pytest.mark.parametrize(
    ("header", "totals"),
    [
        ("Jan|Feb|Q1|Apr|May|Q2|Monthly average", {"Q1", "Q2", "Monthly average"}),
        ("Tea|Jam|Sweet|Ham|Egg|Salty|Mean", {"Sweet", "Salty", "Mean"}),
    ],
)
def test_sums_of_the_columns_before_and_averages_go_to_the_totals(header, totals):
    table = long(f"H Shop|{header}\nD a|1|2|3|4|6|10|3.3\nD b|2|3|5|1|7|8|3.3\nD c|5|6|11|1|3|4|3.8")
    assert ({row[1] for row in table.aggregates}, len(table.rows)) == (totals, 12)


def test_a_word_for_an_average_needs_the_figures_of_one():
    assert long("H Town|Retail|Energy|Media\nD a|1|2|9\nD b|4|6|1\nD c|5|2|30").aggregates == []


def test_id_overrules():
    table = long("H Name|Age|Town\nD a|1|Ely", id=["name"])
    assert table.rows == [("a", "Age", "1"), ("a", "Town", "Ely")]
    assert long("H Shop|Shop code|Tea|Jam\nD a|7|1|2", id="Shop, Shop code").rows[0] == ("a", "7", "Tea", 1)
    with pytest.raises(UsageError, match="--unpivot"):
        from_csv("H Name|Age\nD a|1", id="name")


@pytest.mark.parametrize(
    ("options", "reason"),
    [({}, "hold different things"), ({"id": "Nome"}, "no column 'Nome', only name, age, town")],
)
def test_it_says_why_it_cannot_apply(options, reason):
    table = long("H Name|Age|Town\nD a|1|Ely", **options)
    assert headers(table) == ["Name", "Age", "Town"]
    assert any(reason in warning for warning in table.warnings)


def test_with_tidy_and_flags():
    table = long("H Town|2020|2021\nD Ely|10.5 p|F\nD Rye|7.0|Unknown", tidy=True, flags=True)
    assert names(table) == ["town", "variable", "value", "flag", "value_note"]
    assert [row[3:] for row in table.rows] == [("p", None), ("F", None), (None, None), (None, "Unknown")]


@pytest.mark.parametrize(
    ("headers", "last"), [("Revenue|Cost|Profit", 5), ("2000-2009|2010-2019|Not stated", 1)]
)
def test_neither_a_total_nor_a_label(headers, last):
    (table,) = from_csv(f"H Shop|{headers}\nD a|10|4|6\nD b|30|10|20\nD c|50|45|{last}", unpivot=True)
    assert [row[1] for row in table.rows] == headers.split("|") * 3


@pytest.mark.parametrize("headers", ["2021|2022|2023|Change 2021-2023", "Jan|Feb|Mar|Min"])
def test_a_column_that_only_looks_like_a_period_is_no_value(headers):
    (table,) = from_csv(f"H Item|{headers}\nD Tea|1|2|4|3\nD Jam|2|2|7|5\nD Oil|3|2|9|6", unpivot=True)
    assert [row[-1] for row in table.rows] == [1, 2, 4, 2, 2, 7, 3, 2, 9]


def test_a_column_that_gives_the_unit_is_no_value():
    table = long("H Age|Unit|Males|Females\nD Under 5|1000|106|101\nD 5 to 9|1000|111|96")
    assert table.rows[:2] == [("Under 5", 1000, "Males", 106), ("Under 5", 1000, "Females", 101)]


def test_a_named_column_that_is_1000_throughout_is_a_value():
    table = long("H Item|North|South|East\nD Tea|1000|1023|1051\nD Jam|1000|987|1102")
    assert table.rows[:2] == [("Tea", "North", 1000), ("Tea", "South", 1023)]
