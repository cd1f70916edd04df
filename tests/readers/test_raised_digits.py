"""Digits raised after a figure are a footnote mark, a power or cents, by what else the document holds."""

import io

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

import tablecrf
from tests.readers.sheets.workbooks import new_sheet, saved

NAMES = ["Ash", "Elm", "Oak"]


def column(cells, below=""):
    """`^` stands before the raised part of a cell."""
    written = (cell.replace("^", "<sup>").replace("|", "</sup>") for cell in cells.split(";"))
    rows = "".join(f"<tr><td>{name}<td>{cell}" for name, cell in zip(NAMES, written))
    (table,) = tablecrf.extract(f"<meta charset=utf-8><table><tr><th>Name<th>Value{rows}{below}".encode())
    return ";".join(str(row[1]) for row in table.rows)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("10^6;10^3;10^-2", "10⁶;10³;10⁻²"),
        ("12;10^1;31", "12;10¹;31"),
        ("2^10;2^20;2^30", "2^10;2^20;2^30"),
        ("$19^99;$1,205^10;$7", "19.99;1205.10;7"),
        ("19^99| €;4,50 €;1.299^00| €", "19.99;4.50;1299.00"),
        ("$19.^99;$1,205.^10;$7", "19.99;1205.10;7"),
        ("$19^99|/mo;$5^49|/mo;$7/mo", "$19.99/mo;$5.49/mo;$7/mo"),
        ("$19^12;$25;$7", "$19^12;$25;$7"),
        ("19^99;5^49;7^00", "19^99;5^49;7^00"),
        ("12^1;10^2;31", "12;10;31"),
        ("$19^31;$25^32|;$7^3", "$19^31;$25^32;$7"),
        ("^2|10;12;31", "10;12;31"),
        ("10^<a href=#n>6</a>;12;31", "10;12;31"),
        ("10^[6];12;31", "10;12;31"),
        ("48^6;12;31", "48;12;31"),
    ],
)
def test_with_no_note(cells, values):
    assert column(cells, "</table>") == values


@pytest.mark.parametrize(
    "below",
    [
        "<tr><td colspan=2><sup>12</sup> Counted by hand in March.</table>",
        "<tr><td colspan=2><sup>12</sup> Estimated</table>",
        "</table><p>(12) Estimated",
        "</table><h2>Notes</h2><p><small><sup>12</sup> estimated</small>",
    ],
)
@pytest.mark.parametrize("cells", ["10^12;25;7", "$10^12;$25;$7"])
def test_a_note_makes_them_a_mark(cells, below):
    assert column(cells, below) == "10;25;7"


def test_in_a_workbook():
    powers = [CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), power)) for power in "369"]
    (table,) = tablecrf.extract(io.BytesIO(saved(new_sheet(["Name", "Value"], *zip(NAMES, powers)).parent)))
    assert [row[1] for row in table.rows] == ["10³", "10⁶", "10⁹"]
