"""Word files, made with python-docx."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

import tablecrf
from tablecrf.errors import SourceError
from tests.readers.sheets.workbooks import grid_of, grids_of, saved, texts

ROWS = [["Branch", "Loans"], ["Ash", "1,200"], ["Elm", "800"], ["Oak", "450"]]


def add_table(parent, rows=ROWS):
    table = parent.add_table(len(rows), len(rows[0]))
    for row, values in zip(table.rows, rows):
        for cell, text in zip(row.cells, values):
            if text:
                cell.text = text
    return table


def xml(tag, inside="", attributes=""):
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inside}</w:{tag}>")


def test_merged_cells_and_a_caption():
    document = docx.Document()
    document.add_paragraph("Loans by branch", "Caption")
    rows = [["Area", "Branch", "Loans", ""], ["", "", "2023", "2024"], ["Coast", "Pier", "120", "135"]]
    table = add_table(document, [*rows, ["", "Quay", "87", "94"], ["Hills", "Oak", "64", "71"]])
    for first, last in ((0, 2), (0, 3)), ((0, 0), (1, 0)), ((0, 1), (1, 1)), ((2, 0), (3, 0)):
        table.cell(*first).merge(table.cell(*last))
    (found,) = tablecrf.extract(saved(document))
    assert found.title == "Loans by branch"
    assert [column.header for column in found.columns] == ["Area", "Branch", "Loans 2023", "Loans 2024"]
    assert found.rows == [("Coast", "Pier", 120, 135), ("Coast", "Quay", 87, 94), ("Hills", "Oak", 64, 71)]


def test_headings_and_captions_below():
    document = docx.Document()
    document.add_heading("Lending", 1)
    document.add_paragraph("Table 1 shows the loans.")
    add_table(document)
    document.add_paragraph("More follows.")
    for caption in ("Table 2: Last year", "Table 3: The year before"):
        add_table(document)
        document.add_paragraph(caption)
    titles = [found.title for found in tablecrf.extract(saved(document))]
    assert titles == ["Lending", "Table 2: Last year", "Table 3: The year before"]


def test_how_cells_look():
    document = docx.Document()
    table = add_table(document)
    table.style = "Light Shading"  # Its first row is bold.
    table.rows[0]._tr.get_or_add_trPr().append(xml("tblHeader"))
    table.cell(1, 1).paragraphs[0].add_run("a").font.superscript = True
    table.cell(2, 0).paragraphs[0].paragraph_format.left_indent = Pt(12)
    table.cell(3, 1).paragraphs[0].runs[0].bold = True
    table.cell(3, 1)._tc.get_or_add_tcPr().append(xml("shd", attributes='w:fill="DDDDDD"'))
    grid = grid_of(saved(document))
    assert texts(grid) == ROWS
    assert [row.styles[1].header for row in grid.rows] == [True, False, False, False]
    assert [row.styles[1].bold for row in grid.rows] == [True, False, False, True]
    assert grid.rows[1].extras[1].marks == ("a",)
    assert grid.rows[2].indent > grid.rows[1].indent
    assert grid.rows[3].styles[1].background


def test_a_nested_table():
    document = docx.Document()
    add_table(add_table(document, [["Report", ""]]).cell(0, 1))
    outer, inner = grids_of(saved(document))
    assert (inner.parent, texts(inner)) == (outer.id, ROWS)


def test_tracked_changes_and_fields_read_as_they_show():
    document = docx.Document()
    table = add_table(document, [*ROWS[:3], ["Oak", ""], ["Gone", "1"]])
    paragraph = table.cell(3, 1).paragraphs[0]._p
    paragraph.append(xml("del", "<w:r><w:delText>999</w:delText></w:r>"))
    paragraph.append(xml("r", "<w:instrText>=SUM(ABOVE)</w:instrText>"))
    paragraph.append(xml("ins", "<w:r><w:t>450</w:t></w:r>"))
    table.rows[4]._tr.get_or_add_trPr().append(xml("del"))
    with pytest.warns(UserWarning, match="tracked changes"):
        (found,) = tablecrf.extract(saved(document))
    assert found.rows == [("Ash", 1200), ("Elm", 800), ("Oak", 450)]


def test_a_file_without_tables_and_a_damaged_one():
    content = saved(docx.Document())
    assert tablecrf.extract(io.BytesIO(content)) == []
    with pytest.raises(SourceError, match="Word file is truncated"):
        grids_of(content[:-99], name="report.docx")


def test_an_equation_is_read_and_the_prompt_of_an_empty_field_is_not():
    document = docx.Document()
    table = add_table(document, [["Branch", "Share"], ["Ash", ""], ["Elm", ""]])
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    table.cell(1, 1).paragraphs[0]._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{half}</m:oMath>"))
    prompt = "<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r><w:t>Click</w:t></w:r></w:sdtContent>"
    table.cell(2, 1).paragraphs[0]._p.append(xml("sdt", prompt))
    assert texts(grid_of(saved(document)))[1:] == [["Ash", "1/2"], ["Elm", ""]]
