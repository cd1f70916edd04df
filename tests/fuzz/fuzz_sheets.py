"""Fuzzes sheet XML, number formats and formulas: python -m tests.fuzz.fuzz_sheets -max_total_time=120

Random bytes are never well-formed XML, so they fill the attributes and texts of sound documents.
"""

import sys
from contextlib import suppress
from xml.sax.saxutils import escape

import atheris

with atheris.instrument_imports(include=["tablecrf.readers"]):
    from tablecrf.errors import SourceError
    from tablecrf.grid import Style
    from tablecrf.readers.sheets import ods, spreadsheetml, xlsx  # noqa: F401  (imported late otherwise)
    from tablecrf.readers.sheets.cells import CellFormat
    from tests.readers.sheets.workbooks import grids_of, parts_of, raw_ods, raw_xlsx, zipped

NUMBERS = ["0", "1", "2", "-1", "0.5", "60", "45292.5", "1e308", "1e-320", "nan", "99999999999999999999"]
WORDS = [
    *NUMBERS,
    *["", "A1", "B2", "A1:B2", "A1:XFD1048576", "SUM(A1:B2)", "A1/B2", "SUBTOTAL(9,A1:A2)", "=SUM(R[-1]C)"],
    *["s", "d", "b", "str", "float", "date", "time", "collapse", "Number", "DateTime", "2024-02-29", "PT99H"],
]
XLSX_ROW = '<row r="{}" hidden="{}"><c r="{}" t="{}"><v>{}</v></c><c s="{}"><f si="{}">{}</f></c></row>'
XLSX_PARTS = parts_of(raw_xlsx("ROWS", "MERGES"))
ODS_ROW = (
    '<table:table-row table:number-rows-repeated="{}" table:visibility="{}"><table:table-cell '
    'table:number-columns-repeated="{}" table:number-rows-spanned="{}" office:value-type="{}" '
    'office:value="{}" office:date-value="{}" office:time-value="{}" table:formula="of:={}">'
    '<text:p>{}<text:s text:c="{}"/></text:p></table:table-cell></table:table-row>'
)
XML_ROW = (
    '<Row Index="{}"><Cell MergeAcross="{}" MergeDown="{}" Formula="{}">'
    '<Data Type="{}">{}</Data></Cell></Row>'
)
XML_BOOK = (
    '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet>{}</Worksheet></Workbook>'
)


def fill(template, source):
    def word():
        if source.ConsumeIntInRange(0, 3):
            return source.PickValueInList(WORDS) if source.ConsumeBool() else "1"
        return escape("".join(filter(str.isprintable, source.ConsumeUnicode(12))), {'"': "&quot;"})

    return template.format(*(word() for _ in range(template.count("{}"))))


def workbook(source):
    match source.ConsumeIntInRange(0, 2):
        case 0:
            part = "xl/worksheets/sheet1.xml"
            xml = (
                XLSX_PARTS[part]
                .decode()
                .replace("ROWS", XLSX_ROW * 2)
                .replace("MERGES", '<mergeCell ref="{}"/>')
            )
            return zipped(XLSX_PARTS | {part: fill(xml, source)})
        case 1:
            return raw_ods(fill(ODS_ROW * 2, source))
    return XML_BOOK.format(fill(XML_ROW * 2, source))


def check(data):
    source = atheris.FuzzedDataProvider(data)
    if source.ConsumeBool():
        number = source.PickValueInList(NUMBERS)
        assert CellFormat(Style(number_format=source.ConsumeUnicodeNoSurrogates(40))).number(number)[0]
        return
    with suppress(SourceError):
        for grid in grids_of(workbook(source), max_cells=10_000):
            assert all(len(row.texts) == len(row.values) == grid.width for row in grid.rows)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
