from tablecrf.result import exportable
from tests.schema.helpers import from_csv

STATEMENT = """
    H Item|2024|2023
    D Goods|700|650
    D Services|200*|150
    A Sales|900|800*
    D Costs|-600|-550
    A Net income|300|250
    D Shares|41|42
"""
KINDS = ["record", "record", "total", "record", "total", "record"]


def test_totals_stand_where_they_stood_and_marks_follow_their_rows():
    (table,) = from_csv(STATEMENT, totals="inline")
    assert [row[0] for row in table.rows] == ["Goods", "Services", "Sales", "Costs", "Net income", "Shares"]
    assert (table.columns[-1].name, [row[-1] for row in table.rows]) == ("row_kind", KINDS)
    assert table.aggregates == []
    assert [(mark.part, mark.row) for mark in table.marks] == [("rows", 1), ("rows", 2)]


def test_a_table_without_totals_has_the_column_too():
    (table,) = from_csv("H Item|Qty\nD Pens|4\nD Ink|7", totals="inline")
    assert table.rows == [("Pens", 4, "record"), ("Ink", 7, "record")]


def test_totals_keep_their_places_in_long_data():
    (table,) = from_csv(STATEMENT, "matrix", totals="inline", unpivot=True)
    assert [row[-1] for row in table.rows] == [kind for kind in KINDS for _ in range(2)]


def test_a_frame_with_totals_is_the_same_however_it_is_asked_for():
    apart, inline = (exportable(from_csv(STATEMENT, totals=how)[0]) for how in ("apart", "inline"))
    assert list(apart.to_pandas(totals=True)["row_kind"]) == KINDS
    assert apart.to_pandas(totals=True).equals(inline.to_pandas(totals=True))
    assert len(apart.to_pandas()) == 4
