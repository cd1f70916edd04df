import struct
from datetime import date
from decimal import Decimal

import pytest
import xlwt
from xlrd.compdoc import CompDoc

from tests.readers.sheets.workbooks import grid_of, saved, texts


def new_book(*rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            sheet.write(down, across, value)
    return book, sheet


def test_values_formats_and_styles():
    book, sheet = new_book(["a", 0.1 + 0.2, True])
    sheet.write(0, 3, date(2024, 2, 29), xlwt.easyxf(num_format_str="M/D/YY"))
    sheet.write(0, 4, 0.125, xlwt.easyxf("font: bold on; border: top thin", "0%"))
    sheet.write(0, 5, 501, xlwt.easyxf(num_format_str="00000"))
    sheet.row(0).set_cell_error(6, 0x2A)
    (row,) = grid_of(saved(book)).rows
    assert row.texts == ["a", "0.3", "TRUE", "2024-02-29", "12.5%", "00501", "#N/A"]
    assert row.values[3:5] == (date(2024, 2, 29), Decimal("12.5"))
    assert row.styles[4].bold and row.styles[4].border_top and not row.styles[0].bold


def test_merges_hidden_cells_and_superscripts():
    book, sheet = new_book([], ["a", "key", 1])
    sheet.write_merge(0, 0, 0, 2, "Title")
    sheet.write_rich_text(2, 0, ["Net pay", ("1", xlwt.easyfont("escapement superscript"))])
    sheet.row(1).hidden = sheet.col(1).hidden = True
    grid = grid_of(saved(book))
    assert texts(grid) == [["Title", "Title"], ["a", "1"], ["Net pay", ""]]
    assert [row.hidden for row in grid.rows] == [False, True, False]
    assert grid.rows[2].extras[0].marks == ("1",)


def test_rows_hidden_by_a_filter_count_as_shown():
    book, sheet = new_book(["h"], ["a"])
    sheet.row(1).hidden = True
    records = CompDoc(saved(book)).get_named_stream("Workbook")
    end = records.rindex(struct.pack("<HH", 0x0A, 0))
    filtered = records[:end] + struct.pack("<HH", 0x9B, 0) + records[end:]
    assert [grid_of(content).rows[1].hidden for content in (records, filtered)] == [True, False]


def test_formulas_without_a_result_are_computed():
    book, _ = new_book([1], [2], [xlwt.Formula("SUM(A1:A2)"), xlwt.Formula('IF(A1>5;"x";"")')])
    grid = grid_of(saved(book))
    assert grid.rows[2].texts == ["3"]
    assert grid.warnings == ["formulas saved without a result (A3) are computed here"]


def record(code, body):
    return struct.pack("<HH", code, len(body)) + body


def records_of(book):
    return CompDoc(saved(book)).get_named_stream("Workbook")


ODD_RECORDS = {
    "comment": (0x1C, struct.pack("<4HHB", 0, 0, 0, 1, 1, 0) + b"a and some more"),
    "short comment": (0x1C, b"\0\0"),
    "comment text": (0x1B6, b"\0" * 10 + b"\5\0" + b"\0" * 6),
    "drawing": (0x5D, b"\x15\0\x12\0"),
    "tooltip": (0x800, b"\0" * 12),
}


@pytest.mark.parametrize("case", ODD_RECORDS)
def test_an_odd_record_that_holds_no_cell_is_passed_over(case):
    records = records_of(new_book(["a", 1])[0])
    end = records.rindex(record(0x0A, b""))
    assert texts(grid_of(records[:end] + record(*ODD_RECORDS[case]) + records[end:])) == [["a", "1"]]


def test_an_odd_defined_name_is_passed_over():
    records = records_of(new_book(["a", 1])[0])
    # It takes the place of the author's name, so that no sheet moves. Its formula adds with nothing to add.
    start = records.index(struct.pack("<HH", 0x5C, 112))
    name = struct.pack("<HBBHHH4x", 0, 0, 1, 1, 0, 0) + b"\0n\x03"
    odd = record(0x18, name.ljust(112, b"\0"))
    assert texts(grid_of(records[:start] + odd + records[start + len(odd) :])) == [["a", "1"]]


@pytest.mark.parametrize("count", [0, 1, 3, 2**31])
def test_a_wrong_count_of_shared_strings_is_passed_over(count):
    records = records_of(new_book(["a", "b"])[0])
    counts = struct.pack("<II", 2, 2)
    assert records.count(counts) == 1
    assert texts(grid_of(records.replace(counts, struct.pack("<II", 2, count)))) == [["a", "b"]]
