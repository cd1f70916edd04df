"""`source_row` leads to the row that a record was read from, however the table is reshaped."""

import json

import pytest

import tablecrf
from tests.readers.pdf import pdf_files
from tests.support import ROOT

SALES = "Sales by shop\n\nShop,2023,2024\nNorth,10,11\nSouth,20,22\nEast,40,47\nTotal,70,80\n"


def extract(source, **options):
    return tablecrf.extract(source, provenance=True, **options)[0]


def places(table, count=1):
    return [row[-count:] if count > 1 else row[-1] for row in (*table.rows, *table.aggregates)]


def labelled(tmp_path, text, **line):
    (tmp_path / "a.csv").write_text(text)
    (tmp_path / "l.jsonl").write_text(json.dumps({"document": "a.csv", "table": 0, **line}))
    return extract(tmp_path / "a.csv", labels=tmp_path / "l.jsonl")


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({}, [4, 5, 6, 7]),
        ({"totals": "inline", "tidy": True}, [4, 5, 6, 7]),
        ({"unpivot": True}, [4, 4, 5, 5, 6, 6, 7, 7]),
        ({"columns": "2024,source_row", "from_text": {"what": r"\w+"}, "merge": True}, [4, 5, 6, 7]),
    ],
)
def test_it_is_the_last_column_of_records_and_totals(options, rows):
    table = extract(SALES.encode(), **options)
    assert (table.columns[-1].name, places(table)) == ("source_row", rows)
    assert table.to_pandas(totals=True).columns[-1] == "source_row"


def test_a_turned_table_gives_columns_and_joined_rows_their_first(tmp_path):
    regions = [{"range": "A1:D3", "kind": "horizontal", "labels": "HDDD"}]
    assert places(labelled(tmp_path, "Plan,A,B,C\nPrice,4,9,24\nUsers,1,5,40\n", regions=regions)) == [
        2,
        3,
        4,
    ]
    wrapped = "Item,Cost\nRent,7\nBooks and other,\nprinted matter,9\nHeat,4\n"
    assert places(labelled(tmp_path, wrapped, kind="vertical", rows="HDDDD", joins={"3": 4})) == [2, 3, 5]
    pairs = "Acme,\nTown,Ayr\nStaff,17\n"
    assert places(labelled(tmp_path, pairs, kind="attribute_value", rows="TDD")) == [2]


def test_split_values_repeat_their_row():
    page = "<table><tr><th>Shop<th>Sells<th>Staff<tr><td>A<td>Tea<br>Jam<td>4<tr><td>B<td>Ink<td>7</table>"
    assert places(extract(page, split_values=True)) == [2, 2, 3]


def test_a_pdf_gives_pages_also_when_merged_with_another_format():
    rows = [
        ["Shop", "2023", "2024"],
        *([f"Shop {n}", str(100 + n * 7 % 90), str(200 + n)] for n in range(60)),
    ]
    pdf = pdf_files.pdf_of(pdf_files.table(rows, "grid", repeatRows=1))
    table = extract([SALES.encode(), pdf], merge=True)
    assert [column.name for column in table.columns[-2:]] == ["source_row", "source_page"]
    found = places(table, 2)
    assert (found[0], found[3], found[-2][1], found[-1]) == ((4, None), (2, 1), 2, (7, None))


@pytest.mark.parametrize("options", [{}, {"tidy": True, "unpivot": True, "totals": "inline", "links": True}])
def test_it_changes_nothing_else_and_no_row_lacks_it(options):
    plain = tablecrf.extract(ROOT / "examples", **options)
    for before, after in zip(plain, tablecrf.extract(ROOT / "examples", provenance=True, **options)):
        assert [row[:-1] for row in after.rows] == before.rows
        assert (after.name, after.primary_key) == (before.name, before.primary_key)
        assert all(places(after))
