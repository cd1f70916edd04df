"""Reads xls (Excel 97 to 2003, and older) through xlrd."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xlrd
from xlrd import compdoc

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Style
from tablecrf.readers.sheets.cells import (
    ALIGNMENTS,
    EPOCH_1900,
    EPOCH_1904,
    INDENT_LEVEL,
    Cell,
    CellFormat,
    plain_text,
    rich_text,
)
from tablecrf.readers.sheets.format_codes import BUILT_IN
from tablecrf.readers.sheets.sheet import PASSWORD_PROTECTED, Area, CellBudget, Sheet
from tablecrf.readers.sheets.xls_records import add_formulas_and_filter, mended

# Codes and units of the xls format, as xlrd passes them on.
_HORIZONTAL = {1: "left", 2: "center", 3: "right", 6: "centerContinuous"}
_SUPERSCRIPT = 1
_BOLD_WEIGHT = 600
_TWIPS_A_POINT = 20
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)


def read_xls(document: Document, encoding: str | None, budget: CellBudget) -> Iterator[Sheet]:
    with _explaining_failures(document):
        book = xlrd.open_workbook(
            file_contents=mended(_workbook_stream(document)),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            encoding_override=encoding,
            logfile=io.StringIO(),
        )
    formats = _XlsFormats(book)
    for number in range(book.nsheets):
        with _explaining_failures(document):
            source = book.sheet_by_index(number)
            budget.check(sum(map(source.row_len, range(source.nrows))))
            sheet = _sheet(source, formats)
            # Before Excel 5, xlrd reads the whole file at once and lets go of its bytes.
            if book.on_demand:
                add_formulas_and_filter(sheet, source, formats)
                book.unload_sheet(number)
        yield sheet


def _workbook_stream(document: Document) -> bytes:
    """The records, out of the compound file that wraps them from Excel 5 on."""
    if not document.content.startswith(compdoc.SIGNATURE):
        return document.content
    # Some exporters list a sector twice, and Excel does not mind.
    container = compdoc.CompDoc(document.content, logfile=io.StringIO(), ignore_workbook_corruption=True)
    container.SSAT = _SectorChain(enumerate(container.SSAT))
    for name in ("Workbook", "Book"):
        content, start, length = container.locate_named_stream(name)
        if content:
            return bytes(content[start : start + length])
    # An xlsx file with a password is wrapped in the same way.
    if any(entry.name == "EncryptedPackage" for entry in container.dirlist):
        raise SourceError(document.location, PASSWORD_PROTECTED)
    raise SourceError(document.location, "an Office file that is damaged or is not a workbook")


class _SectorChain(dict[int, int]):
    """Gives each link once. xlrd would follow a damaged chain in a circle for ever."""

    def __getitem__(self, sector: int) -> int:
        return self.pop(sector)


@contextmanager
def _explaining_failures(document: Document) -> Iterator[None]:
    try:
        yield
    except SourceError:
        raise
    except Exception as error:  # On damage, xlrd fails with whatever its parsing runs into.
        if "encrypted" in str(error):
            raise SourceError(document.location, PASSWORD_PROTECTED) from error
        raise ValueError(str(error) or type(error).__name__) from error


class _XlsFormats(dict[int, CellFormat]):
    def __init__(self, book: Any) -> None:
        self._book = book

    def __missing__(self, index: int) -> CellFormat:
        book = self._book
        xf = book.xf_list[index]
        font = book.font_list[xf.font_index]
        horizontal = _HORIZONTAL.get(xf.alignment.hor_align, "")
        stated = book.format_map.get(xf.format_key)
        fill = xf.background
        style = Style(
            align=ALIGNMENTS.get(horizontal, ""),
            bold=font.weight >= _BOLD_WEIGHT,
            italic=bool(font.italic),
            underline=bool(font.underline_type),
            colour=self._colour(font.colour_index, _BLACK),
            background=self._colour(fill.pattern_colour_index, _WHITE) if fill.fill_pattern else "",
            font=font.name,
            size=font.height / _TWIPS_A_POINT,
            number_format=_format_code(xf.format_key, stated and stated.format_str),
            border_top=bool(xf.border.top_line_style),
            border_bottom=bool(xf.border.bottom_line_style),
        )
        indent = 0.0 if horizontal == "right" else INDENT_LEVEL * xf.alignment.indent_level
        epoch = EPOCH_1904 if book.datemode else EPOCH_1900
        cell_format = self[index] = CellFormat(style, indent, epoch, across=horizontal == "centerContinuous")
        return cell_format

    def _colour(self, index: int, unset: tuple[int, int, int]) -> str:
        colour = self._book.colour_map.get(index)
        return "" if colour in (None, unset) else bytes(colour).hex()


def _format_code(key: int, stated: str | None) -> str:
    """Where the file states no code, xlrd makes one up, with dollars for the currency."""
    if not stated or stated == xlrd.formatting.std_format_strings.get(key):
        return BUILT_IN.get(key, "")
    return stated


def _sheet(source: Any, formats: _XlsFormats) -> Sheet:
    sheet = Sheet(source.name)
    for row in range(source.nrows):
        cells = sheet.cells[row] = {}
        # xlrd's public way to a cell's format is three calls a cell.
        format_indexes = source._cell_xf_indexes[row]
        for column, (kind, stored) in enumerate(zip(source.row_types(row), source.row_values(row))):
            if kind != xlrd.XL_CELL_EMPTY:
                cell_format = formats[format_indexes[column]]
                cells[column] = (
                    cell_format.blank if kind == xlrd.XL_CELL_BLANK else _cell(kind, stored, cell_format)
                )
                if cell_format.centred_across:
                    sheet.centred_across.append((row, column))
    for (row, column), runs in source.rich_text_runlist_map.items():
        index = source.cell_xf_index(row, column)
        runs = [(0, source.book.xf_list[index].font_index), *runs]
        text = rich_text(list(_split_runs(source.cell_value(row, column), runs, source.book.font_list)))
        sheet.cells[row][column] = formats[index].text(text)
    sheet.merges = [Area(range(*merge[:2]), range(*merge[2:])) for merge in source.merged_cells]
    sheet.hidden_rows = [range(at, at + 1) for at, info in source.rowinfo_map.items() if info.hidden]
    sheet.hidden_columns = [
        range(at, at + 1) for at, info in source.colinfo_map.items() if info.hidden or not info.width
    ]
    for link in source.hyperlink_list:
        if link.type == "url":
            area = Area(range(link.frowx, link.lrowx + 1), range(link.fcolx, link.lcolx + 1))
            sheet.links.append((area, link.url_or_path))
    return sheet


def _cell(kind: int, stored: Any, cell_format: CellFormat) -> Cell:
    if kind == xlrd.XL_CELL_TEXT:
        return cell_format.text(plain_text(stored))
    if kind == xlrd.XL_CELL_BOOLEAN:
        return cell_format.boolean(bool(stored))
    if kind == xlrd.XL_CELL_ERROR:
        return cell_format.text(plain_text(xlrd.error_text_from_code.get(stored, "#N/A")))
    return cell_format.number(repr(stored))


def _split_runs(text: str, runs: list[tuple[int, int]], fonts: list[Any]) -> Iterator[tuple[str, bool]]:
    """Each run is its start in the text and its font."""
    ends = [start for start, _ in runs[1:]] + [len(text)]
    for (start, font), end in zip(runs, ends):
        yield text[start:end], font < len(fonts) and fonts[font].escapement == _SUPERSCRIPT
