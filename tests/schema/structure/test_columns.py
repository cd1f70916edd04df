from decimal import Decimal

from tests.schema.helpers import from_csv, from_html, headers


def test_signs_and_spacers_fold_where_spans_shift_from_row_to_row():
    (table,) = from_html("""
        H <td colspan=2>|<td colspan=3>2024||<td colspan=3>2023
        D <td colspan=2>Sales|$|1,200|||$|1,100|
        D |Returns|<td colspan=2>(340|)||<td colspan=2>95|
        D <td colspan=2>Other|$|—|||$|(12|)
    """)
    assert headers(table) == [None, "2024", "2023"]
    assert table.rows == [("Sales", 1200, 1100), ("Returns", -340, 95), ("Other", None, -12)]
    assert table.columns[1].unit == "$"


def test_signs_after_the_number_and_a_header_over_the_sign():
    (table,) = from_csv("H Item|Price||Share|\nD Tea|12|€|(3.5|)%\nD Jam|7|€|4.5|%")
    assert table.rows == [("Tea", 12, Decimal("-3.5")), ("Jam", 7, Decimal("4.5"))]
    assert [column.unit for column in table.columns] == [None, "€", "%"]
    (table,) = from_csv("H Item|Cost|\nD Tea|$|12\nD Jam||7")
    assert (headers(table), table.rows) == (["Item", "Cost"], [("Tea", 12), ("Jam", 7)])


def test_a_currency_in_letters_joins_its_number_as_a_sign_does():
    (table,) = from_csv("H Item|Cost||Price|\nD Tea|CHF|12|3|zł\nD Jam|CHF|7|4|zł")
    assert table.rows == [("Tea", 12, 3), ("Jam", 7, 4)]
    assert [column.unit for column in table.columns] == [None, "CHF", "zł"]


def test_currencies_that_label_their_rows_stay():
    (table,) = from_csv("H |Rate\nD CHF|94\nD USD|108")
    assert table.rows == [("CHF", 94), ("USD", 108)]
    (table,) = from_csv("H |Rate\nD Gold|1900\nD USD|108")
    assert table.rows == [("Gold", 1900), ("USD", 108)]


def test_every_sign_that_is_a_mark_after_a_number_is_one_in_a_cell_of_its_own():
    (table,) = from_csv("H Item|Cost|\nD Tea|12|※\nD Jam|7|\nD Oil|9|††")
    assert table.rows == [("Tea", 12), ("Jam", 7), ("Oil", 9)]
    assert [mark.text for mark in table.marks] == ["※", "††"]


def test_a_sign_under_its_own_header_is_a_value():
    (table,) = from_csv("H Measure|Value|Unit\nD Jobless|5|%\nD Wage|900|$")
    assert table.rows == [("Jobless", 5, "%"), ("Wage", 900, "$")]


def test_columns_with_their_own_headers_stay_apart_even_if_empty():
    (table,) = from_csv("H Item|Debit|Credit|Memo\nD Rent|500||\nD Sale||80|")
    assert table.rows == [("Rent", 500, None, None), ("Sale", None, 80, None)]


def test_a_span_repeats_over_distinct_columns_but_not_the_label_of_a_total():
    (table,) = from_html("""
        H Route|Ticket|Summer|Winter
        D Isles|Adult|18|14
        D Isles|Child|<td colspan=2>7
        A <td colspan=2>Total|25|21
    """)
    assert table.rows[1] == ("Isles", "Child", 7, 7)
    assert table.aggregates == [("Total", None, 25, 21)]


def test_indentation_by_empty_cells_is_one_column():
    (table,) = from_csv("H Item||Cost\nD Food||9\nD |of which fruit|4")
    assert table.rows == [("Food", 9), ("of which fruit", 4)]


def test_a_nameless_column_of_marks_goes_to_the_catalog():
    (table,) = from_csv("H Item|Cost|\nD Tea|12|(a)\nD Jam|7|")
    assert table.rows == [("Tea", 12), ("Jam", 7)]
    assert [(mark.text, mark.row, mark.column) for mark in table.marks] == [("(a)", 0, "cost")]


def test_a_nameless_column_of_negatives_is_not_marks():
    (table,) = from_csv("H Item|Cost|\nD Tea|12|(4)\nD Jam|7|(2)")
    assert len(table.columns) == 3


def test_short_rows_are_padded():
    assert from_html("H A|B|C\nD x|1\nD y|2|3")[0].rows == [("x", 1, None), ("y", 2, 3)]


def test_a_total_keeps_its_label_beside_a_column_of_numbers():
    (table,) = from_csv("H Rank|Country|Gold\nD 1|Peru|4\nD 2|Chad|3\nA Total||7")
    assert table.aggregates == [(None, "Total", 7)]
    (table,) = from_csv("H Year|Gold\nD 2020|4\nD 2021|3\nA Total|7")
    assert [(mark.text, mark.part) for mark in table.marks] == [("Total", "aggregates")]


def test_a_row_merged_wholly_with_the_one_above_is_not_a_second_record():
    assert from_html("H A|B\nD <td rowspan=2>x|<td rowspan=2>1\nD \nD y|2")[0].rows == [("x", 1), ("y", 2)]


def test_a_row_of_empty_boxes_is_not_a_record():
    assert from_html("H A|B\nD <input>|<input>\nD y|2")[0].rows == [("y", 2)]


def test_figures_stay_apart_beside_a_sign():
    (table,) = from_html("H Plot|<td colspan=3>Yield\nD North|7|±|4\nD South|12|±|3")
    assert table.rows == [("North", 7, "±", 4), ("South", 12, "±", 3)]


def test_figures_with_no_sign_between_them_are_not_joined():
    (table,) = from_html("H Name|<td colspan=3>Scores\nD Ann|38|-|16\nD Bob|43|-|65\nD Cy|7|31|")
    assert table.rows == [("Ann", 38, None, 16), ("Bob", 43, None, 65), ("Cy", 7, 31, None)]
