from datetime import date, time
from decimal import Decimal

import pytest

from tests.readers.sheets.workbooks import (
    ODF_NAMESPACES,
    grid_of,
    ods_body,
    ods_cell,
    ods_row,
    raw_ods,
    texts,
)


def number(value, settings="", text="shown"):
    return ods_cell(text, f'office:value-type="float" office:value="{value}" {settings}')


@pytest.mark.parametrize(
    ("kind", "stored", "value"),
    [
        ("float", 'value="1234.5"', Decimal("1234.5")),
        ("percentage", 'value="0.12345"', Decimal("12.345")),
        ("date", 'date-value="1850-02-03"', date(1850, 2, 3)),
        ("time", 'time-value="PT08H30M00S"', time(8, 30)),
        ("boolean", 'boolean-value="true"', True),
        ("float", 'value="junk"', None),
    ],
)
def test_values_are_the_stored_ones(kind, stored, value):
    cell = ods_cell("shown", f'office:value-type="{kind}" office:{stored}')
    assert grid_of(raw_ods(ods_row(cell))).rows[0].values == (value,)


def test_styles_inherit_and_number_styles_count():
    styles = """
    <number:number-style style:name="N1"><number:number number:min-integer-digits="5"/></number:number-style>
    <number:currency-style style:name="N2">
      <number:number number:decimal-places="2"/><number:currency-symbol>€</number:currency-symbol>
    </number:currency-style>
    <style:style style:name="bold" style:family="table-cell">
      <style:text-properties fo:font-weight="bold"/>
    </style:style>
    <style:style style:name="zip" style:family="table-cell" style:data-style-name="N1"
      style:parent-style-name="bold"/>
    <style:style style:name="euro" style:family="table-cell" style:data-style-name="N2"/>"""
    column = '<table:table-column table:default-cell-style-name="zip"/>'
    (row,) = grid_of(
        raw_ods(column + ods_row(number(501), number(2.5, 'table:style-name="euro"')), styles)
    ).rows
    assert (row.texts, row.extras[1].unit) == (["00501", "2.5"], "€")
    assert [style.bold for style in row.styles] == [True, False]


def test_repeats_expand_but_padding_does_not():
    padding = ods_cell(settings='table:number-columns-repeated="16000"')
    twice = ods_cell("a", 'table:number-columns-repeated="2"')
    table = ods_row(twice, padding, settings='table:number-rows-repeated="2"')
    table += ods_row(padding, settings='table:number-rows-repeated="1048000"')
    assert texts(grid_of(raw_ods(table))) == [["a", "a"], ["a", "a"]]


def test_merges_and_hidden_rows():
    table = ods_row(ods_cell("a", 'table:number-columns-spanned="2"'), "<table:covered-table-cell/>")
    for visibility in ("collapse", "filter"):
        table += ods_row(number(1), number(2), settings=f'table:visibility="{visibility}"')
    grid = grid_of(raw_ods(table))
    assert grid.rows[0].texts == ["a", "a"]
    assert [row.hidden for row in grid.rows] == [False, True, False]


def test_text_has_spaces_marks_and_links_but_no_comments():
    styles = """<style:style style:name="up" style:family="text">
      <style:text-properties style:text-position="super 58%"/></style:style>"""
    cell = (
        "<table:table-cell><office:annotation><text:p>comment</text:p></office:annotation>"
        '<text:p><text:s text:c="3"/><text:a xlink:href="https://example.org/">Net pay</text:a>'
        '<text:span text:style-name="up">1</text:span></text:p></table:table-cell>'
    )
    (row,) = grid_of(raw_ods(ods_row(cell), styles)).rows
    assert (row.texts, row.indent) == (["Net pay"], 3)
    assert (row.extras[0].marks, row.extras[0].links) == (("1",), ("https://example.org/",))


def test_formulas():
    total = 'table:formula="of:=SUM([.A1:.A1];1)"'
    last = ods_row(
        number(5, total), ods_cell(settings=total), number(0, 'table:formula="of:=1/0"', "#DIV/0!")
    )
    row = grid_of(raw_ods(ods_row(number(4)) + last)).rows[1]
    assert (row.texts, row.extras[0].formula) == (["5", "5", "#DIV/0!"], "=SUM(A1:A1,1)")


def test_a_flat_file_is_read_without_the_data_of_its_charts():
    chart = f"<draw:frame><table:table>{ods_row(number(9))}</table:table></draw:frame>"
    kind = 'office:mimetype="application/vnd.oasis.opendocument.spreadsheet"'
    xml = f"<office:document {ODF_NAMESPACES} {kind}>{ods_body(chart + ods_row(number(1)))}</office:document>"
    assert texts(grid_of(xml)) == [["1"]]
