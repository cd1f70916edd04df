"""Layouts that each need one rule of their own, judged by the tables that come out."""

import tablecrf
from tests.schema.helpers import as_csv, as_html, from_csv, from_html, headers


def test_a_grand_total_is_checked_against_subtotals_whose_parts_are_not_all_listed():
    (table,) = from_csv("""
        H Shop|Sold|Returned|In stock
        D Harbour|120|31|410
        D Station|85|44|377
        A All coast shops|640|190|1815
        D Abbey|210|50|522
        D Market|97|23|268
        A All inland shops|733|161|2044
        A Grand total|1373|351|3959
    """)
    (warning,) = [warning for warning in table.warnings if '"Grand total" does not match' in warning]
    assert "3959 in D8" in warning
    assert "3859" in warning


def test_a_heading_further_out_than_a_groups_records_is_not_inside_that_group():
    indent = "&nbsp;" * 4
    (table,) = from_html(f"""
        H Crop|Tonnes
        G <b>Grain</b>|
        D {indent}Oats|14
        D {indent}Rye|9
        G Roots|
        D {indent}Beet|31
        D {indent}Swede|12
        G Pulses|
        D {indent}Peas|6
        D {indent}Beans|8
    """)
    assert [row[2:] for row in table.rows[::2]] == [("Grain",), ("Roots",), ("Pulses",)]


def test_the_second_of_two_totals_belongs_to_the_outer_group_that_ends_there():
    (table,) = from_csv("""
        H Depot|Vans
        G North
        G   Coast
        D     Alnby|4
        D     Brora|7
        A     Subtotal|11
        G   Hills
        D     Corrie|12
        D     Dalby|3
        A     Subtotal|15
        A     Total|26
        G South
        G   Plain
        D     Eype|5
        D     Fleet|9
    """)
    assert table.aggregates == [
        ("Subtotal", 11, "North", "Coast"),
        ("Subtotal", 15, "North", "Hills"),
        ("Total", 26, "North", None),
    ]


def test_a_list_that_runs_on_below_the_table_beside_it_is_no_column_of_that_table():
    stock = [["Item", "Count"], ["Bolts", "40"], ["Nuts", "55"], ["Washers", "120"]]
    suppliers = ["Suppliers", "Acorn", "Birch", "Cedar", "Dogwood", "Elder", "Fir", "Gorse"]
    stock += [["", ""]] * (len(suppliers) - len(stock))
    content = as_csv([[*left, "", right] for left, right in zip(stock, suppliers)])
    table = tablecrf.extract(content.encode())[0]
    assert headers(table) == ["Item", "Count"]
    assert table.rows == [("Bolts", 40), ("Nuts", 55), ("Washers", 120)]


def test_the_first_of_several_like_headings_is_a_group_though_it_stands_where_a_title_would():
    """No labels are given: it is the model that may take the heading for a title."""
    rows = [
        ['<th colspan="3">Morning ferries'],
        ["<th>Boat", "<th>Seats", "<th>Fare"],
        ["Puffin", "120", "4.50"],
        ["Gannet", "85", "5.25"],
        ["Petrel", "90", "5.75"],
        ['<th colspan="3">Evening ferries'],
        ["Skua", "60", "6.00"],
        ["Tern", "140", "3.75"],
        ["Fulmar", "75", "4.25"],
    ]
    (table,) = tablecrf.extract(as_html(rows).encode())
    assert [row[3:] for row in table.rows] == [("Morning ferries",)] * 3 + [("Evening ferries",)] * 3


def test_icons_before_the_names_of_pairs_give_no_columns():
    (table,) = from_html(
        """
        D <img src="1.png">|Bedrooms|3
        D <img src="2.png" alt="Garden">|Garden|South facing
        D <img src="3.png">|Built|1932
        """,
        "attribute_value",
    )
    assert headers(table) == ["Bedrooms", "Garden", "Built"]
    assert table.rows == [(3, "South facing", 1932)]
