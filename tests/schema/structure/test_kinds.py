from dataclasses import replace

import pytest

import tablecrf
from tablecrf.corpus.annotations import Annotation, RegionAnnotation
from tablecrf.corpus.corrections import Corrections
from tablecrf.document import Document
from tablecrf.labels import Region
from tablecrf.model import shipped_model
from tablecrf.model.kinds import CONSTANT, KindClassifier
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.schema.build import build_tables
from tests.schema.helpers import as_html, csv_grid, extraction, from_csv, from_html, headers

PLAIN = as_html([["A", "B"], ["x", "1"], ["y", "2"]])


@pytest.mark.parametrize(
    ("kind", "labels", "options", "reason"),
    [
        ("navigational", "HDD", {}, "navigational"),
        ("vertical", "HDD", {"kinds": ["matrix"]}, "vertical"),
        ("vertical", "HNN", {}, "no records"),
        ("vertical", "HDD", {"min_rows": 3}, "fewer rows than --min-rows"),
        ("vertical", "HDD", {"min_columns": 3}, "fewer columns than --min-columns"),
    ],
)
def test_each_skip_has_its_reason(kind, labels, options, reason):
    result = extraction(PLAIN, {0: (kind, labels)}, **options)
    assert (result.tables, [skip.reason for skip in result.skipped]) == ([], [reason])


def test_any_kind_can_be_asked_for_and_rows_are_counted_by_label():
    result = extraction(PLAIN, {0: ("calendar", "HDD")}, kinds=["calendar"])
    assert (len(result.tables), result.label_counts) == (1, {"H": 1, "D": 2})


def test_a_horizontal_table_is_turned_and_its_banners_are_not_columns():
    rows = [
        ["<td colspan=3>Vans"],
        ["Model", "Mini", "Maxi"],
        ["Load", "6", "9<sup>a</sup>"],
        ["<td colspan=3>a: empty"],
    ]
    line = Annotation("p.html", 0, regions=(RegionAnnotation("A1:C4", "horizontal", "HDD"),))
    document = Document("p.html", as_html(rows).encode())
    (table,) = extract_document(document, Options(), shipped_model(), Corrections([line])).tables
    assert (table.title, headers(table), table.notes) == ("Vans", ["Model", "Load"], ["a: empty"])
    assert table.rows == [("Mini", 6), ("Maxi", 9)]
    assert table.marks[0].cell == "C3"


def test_a_hidden_row_of_a_horizontal_table_is_not_a_column():
    page = "<table><tr><td>Model<td>Mini<td>Maxi<tr hidden><td>Key<td>1<td>2<tr><td>Load<td>6<td>9</table>"
    given = Corrections([Annotation("p.html", 0, regions=(RegionAnnotation("A1:C3", "horizontal", "HDD"),))])
    (table,) = extract_document(Document("p.html", page.encode()), Options(), shipped_model(), given).tables
    assert headers(table) == ["Model", "Load"]
    assert table.warnings == ["hidden row 2 is left out; --include-hidden keeps it"]


def test_pairs_are_one_record():
    (table,) = from_html(
        "T Lode\nH Property|Value\nD Length:|42\nD Towns|Ely\nD |Soham\nA Total|3", "attribute_value"
    )
    assert (headers(table), table.rows) == (["Length", "Towns", "Total"], [(42, "Ely Soham", 3)])
    assert (table.title, table.notes) == ("Lode", ["Property Value"])


def test_two_pairs_a_row():
    (table,) = from_html(
        "D Height|4|Colour|red\nD Width|<td colspan=3>7\nD Depth|2|Finish|matt", "attribute_value"
    )
    assert dict(zip(headers(table), *table.rows)) == {
        "Height": 4,
        "Colour": "red",
        "Width": 7,
        "Depth": 2,
        "Finish": "matt",
    }


def test_section_headings_tell_like_names_apart():
    (table,) = from_html("G Area\nD Total|4\nG People\nD Total|9\nG Other\nD Mayor|Ann", "attribute_value")
    assert (headers(table), table.notes) == (["Area Total", "People Total", "Mayor"], ["Other"])


def test_pairs_with_colons_icons_or_names_in_two_parts():
    assert from_csv("D Height|:|4\nD Width|:|7", "attribute_value")[0].rows == [(4, 7)]
    assert from_html("D <img src=a>|Height|4\nD <img src=b>|Width|7", "attribute_value")[0].rows == [(4, 7)]
    (table,) = from_html("D <td rowspan=2>Size|Height|4\nD Width|7", "attribute_value")
    assert headers(table) == ["Size Height", "Size Width"]


def test_a_flowed_list_is_one_column_in_reading_order():
    (table,) = from_html("D Ash|Elm\nD Beech|Fir\nD Cedar|", "enumeration")
    assert table.rows == [("Ash",), ("Beech",), ("Cedar",), ("Elm",), ("Fir",)]


def test_a_list_with_figures_beside_it_keeps_its_columns():
    assert from_html("D Ash|4\nD Elm|7", "enumeration")[0].rows == [("Ash", 4), ("Elm", 7)]


def test_doubtful_rows_are_quoted_whether_they_are_kept_in_or_out():
    region = Region(csv_grid("A|B\nx|1\ny|2\nAll|3"), "vertical", "HDDA", [0.99, 0.5, 0.99, 0.6])
    (table,) = build_tables([region], Options())
    assert table.warnings == [
        'row 2 was read as a record, 50% sure: "x | 1"',
        'row 4 was read as an aggregate, 60% sure: "All | 3"',
    ]
    assert table.doubtful_rows == [2, 4]


def test_hidden_rows_are_left_out_with_a_warning():
    page = "<table><tr><td>A<td>B<tr><td>x<td>1<tr hidden><td>y<td>2<tr><td>z<td>4</table>"
    (table,) = extraction(page, {0: ("vertical", "HDDD")}).tables
    assert table.rows == [("x", 1), ("z", 4)]
    assert table.warnings == ["hidden row 3 is left out; --include-hidden keeps it"]
    assert len(extraction(page, {0: ("vertical", "HDDD")}, include_hidden=True).tables[0].rows) == 3


def test_a_doubtful_turn_is_reported():
    undecided = KindClassifier(["vertical", "horizontal"], {}, {CONSTANT: [0.0, 0.5]}, {})
    (table,) = tablecrf.extract(b"Name,Ann,Bob\nAge,31,45\n", model=replace(shipped_model(), kinds=undecided))
    assert "each column was read as a record, 62% sure" in table.warnings
