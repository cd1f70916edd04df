"""Builds small workbooks of each format, and reads them."""

import io
import zipfile

import openpyxl

from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.readers import read

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_ODF = {
    **{name: name for name in ("office", "table", "text", "style")},
    **{"number": "datastyle", "fo": "xsl-fo-compatible", "draw": "drawing"},
}
ODF_NAMESPACES = 'xmlns:xlink="http://www.w3.org/1999/xlink" ' + " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for prefix, name in _ODF.items()
)


def grids_of(content, name="file", **options):
    content = content.encode() if isinstance(content, str) else content
    return read(Document(name, content), Options(**options))[0]


def grid_of(content, **options):
    (grid,) = grids_of(content, **options)
    return grid


def texts(grid):
    return [row.texts for row in grid.rows]


def saved(workbook):
    """The bytes of an openpyxl or xlwt workbook."""
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


def new_sheet(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def raw_xlsx(rows, after="", prologue=""):
    xml = f'{prologue}<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData>{after}</worksheet>'
    return zipped(parts_of(saved(openpyxl.Workbook())) | {"xl/worksheets/sheet1.xml": xml})


def ods_body(table, styles=""):
    return (
        f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{table}</table:table></office:spreadsheet></office:body>'
    )


def raw_ods(table, styles=""):
    xml = f"<office:document-content {ODF_NAMESPACES}>{ods_body(table, styles)}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": xml})


def ods_row(*cells, settings=""):
    return f"<table:table-row {settings}>{''.join(cells)}</table:table-row>"


def ods_cell(text="", settings=""):
    return f"<table:table-cell {settings}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"
