import pytest

from tests.schema.helpers import from_csv, from_html, headers, names


def test_a_wrapped_label_is_joined_with_a_warning():
    (table,) = from_csv("""
        H Cost|Paid
        D Repairs to the roof, gutters and
        D   Chimneys|410
        D Insurance of the hall against fire|95
        D or flood
        D Rates|30
    """)
    assert table.rows == [
        ("Repairs to the roof, gutters and Chimneys", 410),
        ("Insurance of the hall against fire or flood", 95),
        ("Rates", 30),
    ]
    (warning,) = table.warnings
    assert "row 2 was read as a part of row 3" in warning
    assert table.doubtful_rows == [2, 5]


def test_a_description_runs_on():
    (table,) = from_csv("""
        H Day|Details|Paid
        D Mon|CARD|23
        D |GROCER
        D Tue|CASH|60
        D Wed|DEBIT|41
        D |WATER
        D |REF 55
    """)
    assert [row[1] for row in table.rows] == ["CARD GROCER", "CASH", "DEBIT WATER REF 55"]


@pytest.mark.parametrize(
    "body",
    [
        "D Ann|Leeds|4\nD |York|\nD Bob||\nD |Hull|7\nD |Bath|\nD Cy|Ely|2",
        "D Ann|Leeds|4\nD |York|\nD Bob|York|3\nD |Leeds|\nD Cy|Ely|2",
        "D 2 cups|plain flour, sifted twice over|4\nD |salt and pepper|\nD 1|egg|2",
        "D Ann Marie Smithson||\nD Bob|York|3\nD Cy|Ely|2",
    ],
    ids=["gaps anywhere", "values that recur", "all in lower case", "only a name"],
)
def test_sparse_records_are_not_joined(body):
    (table,) = from_csv("H A|B|C\n" + body)
    assert len(table.rows) == body.count("\n") + 1


@pytest.mark.parametrize("order", [(0, 1), (1, 0)], ids=["below", "above"])
def test_a_description_row_is_a_column(order):
    pairs = [(f"D {number}|Part {number}|4", f"D <td colspan=3>About part {number}") for number in (1, 2, 3)]
    (table,) = from_html("H No|Title|Hours\n" + "\n".join(pair[at] for pair in pairs for at in order))
    assert names(table) == ["no", "title", "hours", "description"]
    assert table.rows[1] == (2, "Part 2", 4, "About part 2")


def test_a_second_line_gives_columns_under_the_second_header():
    (table,) = from_csv("""
        H Order|Seller|Net
        H |Depot|Tax
        D P1|Valley|100
        D |Leeds|20
        D P2|Brook|50
        D |Derby|10
    """)
    assert headers(table) == ["Order", "Seller", "Net", "Depot", "Tax"]
    assert table.rows == [("P1", "Valley", 100, "Leeds", 20), ("P2", "Brook", 50, "Derby", 10)]


def test_two_records_under_one_outer_label_stay_two():
    (table,) = from_csv(
        "H Year|Sex|Mean\nH |Group|Age\nD 2020|Men|41\nD |Women|43\nD 2021|Men|42\nD |Women|44"
    )
    assert len(table.rows) == 4


def test_a_heading_that_goes_on_in_lower_case_is_half_of_a_label():
    (table,) = from_csv("H Cost|2023\nD Rent|40\nG Cleaning and laundry\nD services|12\nD Heating|9")
    assert table.rows == [("Rent", 40), ("Cleaning and laundry services", 12), ("Heating", 9)]


def test_a_heading_that_ends_openly_still_heads_its_list():
    (table,) = from_csv("H Cost|2023\nG Money that was spent on\nD Rent|40\nD Heating|9")
    assert [row[0] for row in table.rows] == ["Rent", "Heating"]


def test_lower_case_says_nothing_under_a_heading_in_lower_case():
    (table,) = from_csv(
        "H Cost|2023\nG number of visits a week\nD none|12\nD 1 or 2|40\nD 3 to 5|9\nD 6 to 9|2"
    )
    assert table.rows[0] == ("none", 12, "number of visits a week")
