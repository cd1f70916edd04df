from decimal import Decimal

import pytest

from tablecrf.errors import SourceError
from tablecrf.schema.merge import merge_tables
from tests.schema.helpers import from_csv, from_html, names

LISTS = "H Name|Size|Colour\nD cap|4<br>5|<ul><li>red<li>blue</ul>\nD bag|9|tan"


def test_split_values_gives_the_product():
    assert from_html(LISTS)[0].rows[0] == ("cap", "4 5", "red blue")
    rows = from_html(LISTS, split_values=True)[0].rows
    assert rows == [
        ("cap", 4, "red"),
        ("cap", 4, "blue"),
        ("cap", 5, "red"),
        ("cap", 5, "blue"),
        ("bag", 9, "tan"),
    ]


def test_split_values_has_a_limit():
    with pytest.raises(SourceError, match="--max-split-rows"):
        from_html(LISTS, split_values=True, max_split_rows=3)


def test_split_prefixes():
    (table,) = from_csv(
        "H Word|At\nD PT: Tabela, GE: Tabelle|http://a.example\nD PT: Linha|10:30", split_prefixes=True
    )
    assert names(table) == ["word", "word_prefix", "at"]
    assert [row[:2] for row in table.rows] == [("Tabela", "PT"), ("Tabelle", "GE"), ("Linha", "PT")]


def test_titles_with_colons_are_not_prefixes():
    (table,) = from_csv("H Film|N\nD Alien: Covenant|1\nD Rogue: One|2", split_prefixes=True)
    assert table.rows == [("Alien: Covenant", 1), ("Rogue: One", 2)]


def test_links():
    text = "H Name|N\nD <a href='http://a.example/x*'>x</a>|1\nD y|2"
    (table,) = from_html(text, links=True)
    assert names(table) == ["name", "name_link", "n"]
    assert table.rows == [("x", "http://a.example/x*", 1), ("y", None, 2)]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("H Order ID|N\nD 7|1\nD 9|1", ["order_id"]),
        ("H Meter|N\nD M-11|1\nD M-12|1\nD M-15|2", ["meter"]),
        ("H Town|Visits\nD Ely|1\nD Rye|2", []),
        ("H Code|N\nD ab|1\nD AB|2", []),
        ("H Code|N\nD ab|1\nD |2", []),
    ],
)
def test_a_key_must_plainly_be_an_identifier(text, key):
    assert from_csv(text)[0].primary_key == key
    assert from_csv(text, keys=False)[0].primary_key == []


def test_merging_widens_types_moves_marks_and_checks_the_key_again():
    tables = [from_csv(text)[0] for text in ("H ID|N\nD 1|4\nD 2|5", "H X\nD y", "H ID|N\nD 2|6.5*\nD 3|7")]
    tables[2].source = "other.csv"
    merged, alone = merge_tables(tables)
    assert names(alone) == [*names(tables[1]), "source"]
    assert [(column.name, column.type) for column in merged.columns] == [
        ("id", "integer"),
        ("n", "decimal"),
        ("source", "text"),
    ]
    assert merged.rows[1:3] == [(2, Decimal(5), "data.csv"), (2, Decimal("6.5"), "other.csv")]
    assert isinstance(merged.rows[0][1], Decimal)
    assert (merged.marks[0].row, merged.primary_key) == (2, [])


def test_merging_unlike_types_gives_text_and_says_so():
    (merged,) = merge_tables(from_csv(f"H A|Source\nD {value}|x")[0] for value in ("4", "few"))
    assert merged.rows == [("4", "x", "data.csv#1", "part 1"), ("few", "x", "data.csv#2", "part 2")]
    assert names(merged) == ["a", "source", "source_2", "source_title"]
    assert "is text" in merged.warnings[0]
