from datetime import date, datetime, time
from decimal import Decimal

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

from tablecrf.document import Document
from tablecrf.grid import Span
from tablecrf.options import Options
from tablecrf.readers import read
from tests.readers.sheets.workbooks import grid_of, grids_of, new_sheet, raw_xlsx, saved, texts


def read_sheet(sheet, **options):
    return grid_of(saved(sheet.parent), **options)


@pytest.mark.parametrize("setting", [{}, {"epoch": CALENDAR_MAC_1904}, {"iso_dates": True}])
def test_values_keep_their_types(setting):
    values = (3, Decimal("1.5"), True, date(2024, 2, 29), time(8, 30), datetime(2024, 2, 29, 8, 30))
    sheet = new_sheet([*values, "007", "#N/A"])
    for name, value in setting.items():
        setattr(sheet.parent, name, value)
    (row,) = read_sheet(sheet).rows
    assert tuple(row.values) == (*values, None, None)
    assert row.texts == ["3", "1.5", "TRUE", "2024-02-29", "08:30:00", "2024-02-29 08:30:00", "007", "#N/A"]


def test_every_worksheet_is_a_grid():
    book = new_sheet(["a"]).parent
    book.create_sheet("Secret").append(["b"])
    book["Secret"].sheet_state = "hidden"
    book.create_chartsheet().add_chart(BarChart())
    book.create_sheet("Empty")
    found = [(grid.id, texts(grid), any(row.hidden for row in grid.rows)) for grid in grids_of(saved(book))]
    assert found == [("Sheet", [["a"]], False), ("Secret", [["b"]], False), ("Empty", [], False)]


def test_the_grid_runs_from_a1_to_the_last_text():
    sheet = new_sheet([], [None, "a"])
    sheet["XFD1048576"].font = Font(bold=True)
    assert texts(read_sheet(sheet)) == [["", ""], ["", "a"]]


def test_extraction_skips_the_blank_rows_above_a_far_cell():
    sheet = new_sheet(["a", "b"])
    sheet["T1000000"] = "far"
    (grid,), _ = read(Document("far.xlsx", saved(sheet.parent)), Options(), short_gaps=True)
    assert len(grid.rows) == 1002
    assert (grid.rows[-1].texts[-1], grid.position(1001, 19)) == ("far", "T1000000")


def test_styles_and_indent():
    sheet = new_sheet(["  a", "b"])
    cell = sheet["A1"]
    cell.font = Font(name="Arial", size=14, bold=True, italic=True, underline="single", color="FF0000")
    cell.fill, cell.border = PatternFill("solid", "EEEEEE"), Border(top=Side("thin"))
    cell.alignment = Alignment("left", indent=2)
    (row,) = read_sheet(sheet).rows
    styled, plain = row.styles
    assert (styled.font, styled.size, styled.align, row.indent) == ("Arial", 14, "left", 8)
    for name in ("bold", "italic", "underline", "colour", "background", "border_top"):
        assert getattr(styled, name) and not getattr(plain, name)


def test_links_lines_and_superscripts():
    raised = InlineFont(vertAlign="superscript")
    marked, unit = (
        CellRichText("Net\npay", TextBlock(raised, "1")),
        CellRichText("km", TextBlock(raised, "2")),
    )
    sheet = new_sheet([marked, unit, "site"])
    sheet["C1"].hyperlink = "https://example.org/a%20b"
    (row,) = read_sheet(sheet).rows
    assert row.texts == ["Net pay", "km²", "site"]
    assert (row.extras[0].marks, row.extras[0].parts) == (("1",), ("Net", "pay"))
    assert row.extras[2].links == ("https://example.org/a%20b",)


def test_merged_cells_repeat():
    sheet = new_sheet(["a", None, 1], [None, None, 2])
    sheet.merge_cells("A1:B2")
    grid = read_sheet(sheet)
    assert texts(grid) == [["a", "a", "1"], ["a", "a", "2"]]
    assert grid.rows[1].spans == {0: Span(2, 2, 1, 0), 1: Span(2, 2, 1, 1)}


def test_a_record_two_rows_tall_is_not_doubled():
    sheet = new_sheet(["a", 1], [], ["b", 2])
    sheet.merge_cells("A1:A2")
    sheet.merge_cells("B1:B2")
    assert texts(read_sheet(sheet)) == [["a", "1"], ["", ""], ["b", "2"]]


def test_a_merge_of_the_whole_sheet_costs_nothing():
    content = raw_xlsx(
        "<row><c><v>1</v></c></row>", '<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>'
    )
    assert texts(grid_of(content)) == [["1"]]


def test_centre_across_selection_is_a_merge():
    sheet = new_sheet(["a", None, "b", None], [1, 2, 3, 4])
    for cell in sheet[1]:
        cell.alignment = Alignment("centerContinuous")
    assert texts(read_sheet(sheet))[0] == ["a", "a", "b", "b"]


def test_hidden_columns_go_with_a_warning_but_their_merges_show():
    sheet = new_sheet(["Title"], ["key", "a", 1])
    sheet.merge_cells("A1:C1")
    sheet.column_dimensions["A"].hidden = True
    grid = read_sheet(sheet)
    assert [row.own_texts() for row in grid.rows] == [["Title", ""], ["a", "1"]]
    assert grid.position(1, 0) == "B2"
    assert grid.warnings == ["hidden column A is left out; --include-hidden keeps it"]
    assert texts(read_sheet(sheet, include_hidden=True))[1] == ["key", "a", "1"]


@pytest.mark.parametrize(("owner", "is_in_use"), [("sheet", True), ("table", True), ("sheet", False)])
def test_rows_hidden_by_a_filter_count_as_shown(owner, is_in_use):
    sheet = new_sheet(["h"], ["a"], ["b"], ["scratch"])
    sheet.row_dimensions[2].hidden = sheet.row_dimensions[4].hidden = True
    selection = sheet.auto_filter
    if owner == "table":
        selection = type(selection)()
        sheet.add_table(Table(displayName="T", ref="A1:A3", autoFilter=selection))
    selection.ref = "A1:A3"
    if is_in_use:
        selection.add_filter_column(0, ["b"])
    assert [row.hidden for row in read_sheet(sheet).rows] == [False, not is_in_use, False, True]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("=SUM(A1:A3)", "0.3"),
        ("=AVERAGE(A1:A3)", "0.15"),
        ("=-($A$2-A1)*10/2+B2", "1.5"),
        ("=A2*B1", "0.1"),
        ("=SUBTOTAL(9,A1:A3,B3)", "0.3"),
        ("=SUM(B3,1)", "1.3"),
    ],
)
def test_plain_formulas_without_a_result_are_computed(formula, text):
    sheet = new_sheet([0.1, 0.5], [0.2, 2], ["n/a", "=SUBTOTAL(9,A1:A2)"], [formula])
    sheet["B1"].number_format = "0%"
    grid = read_sheet(sheet)
    assert (grid.rows[3].texts[0], grid.rows[3].extras[0].formula) == (text, formula)
    assert grid.warnings == ["formulas saved without a result (B3 and 1 more) are computed here"]


@pytest.mark.parametrize(
    "formula",
    ["=VLOOKUP(1,A1:B1,2)", "=A2", "=Other!A1", "=A1/0", "=SUM(A1:B1)", "=A1^2", "=SUM(C1:XFD999999)"],
)
def test_other_formulas_without_a_result_are_reported(formula):
    grid = read_sheet(new_sheet([1, "#N/A"], [formula]))
    assert grid.rows[1].texts == ["", ""] and not grid.rows[1].blank
    assert "(A2) are left empty" in grid.warnings[0]


def test_placeholder_zeros_are_not_taken_for_results():
    grid = grid_of(raw_xlsx("<row><c><v>4</v></c><c><f>A1*2</f><v>0</v></c></row>"))
    assert texts(grid) == [["4", "8"]]


def test_only_formulas_over_other_rows_are_cues():
    grid = grid_of(
        raw_xlsx(
            "<row><c><v>1</v></c><c><v>2</v></c><c><f>SUM(A1:B1)</f><v>3</v></c></row>"
            '<row><c><f t="shared" si="0">SUM(A$1:A1)</f><v>1</v></c><c><f t="shared" si="0"/><v>2</v></c>'
            '<c t="str"><f>""</f><v></v></c></row>'
        )
    )
    assert (grid.rows[0].extras, grid.warnings) == (None, [])
    assert [extra.formula for extra in grid.rows[1].extras.values()] == ["=SUM(A$1:A1)", "=SUM(B$1:B1)"]


def test_escapes_are_read_and_phonetic_guides_are_not():
    cell = '<c t="inlineStr"><is><t>東京_x000D_都</t><rPh><t>トウキョウ</t></rPh></is></c>'
    assert texts(grid_of(raw_xlsx(f"<row>{cell}</row>"))) == [["東京 都"]]


def test_figures_in_thousands_are_reported():
    sheet = new_sheet([1500])
    sheet["A1"].number_format = "#,##0,"
    grid = read_sheet(sheet)
    assert texts(grid) == [["1.5"]] and "by 1,000" in grid.warnings[0]


def test_symbol_fonts():
    sheet = new_sheet(["ü", "ü", CellRichText(TextBlock(InlineFont(rFont="Symbol"), "m"), "g")])
    sheet["A1"].font = Font(name="Wingdings")
    assert texts(grid_of(saved(sheet.parent))) == [["✓", "ü", "µg"]]
