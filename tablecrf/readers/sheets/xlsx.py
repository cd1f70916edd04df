"""Reads xlsx by streaming each sheet's XML. The declared `<dimension>` is often wrong, and is ignored."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from tablecrf.errors import SourceError
from tablecrf.grid import parse_cell_name
from tablecrf.readers.sheets.cells import (
    EPOCH_1900,
    EPOCH_1904,
    Cell,
    CellFormat,
    Text,
    plain_text,
    rich_text,
    with_extra,
)
from tablecrf.readers.sheets.formulas import moved, totals_other_rows
from tablecrf.readers.sheets.iso_times import iso_cell
from tablecrf.readers.sheets.package import Element, Package, attributes, local_name, stream_elements
from tablecrf.readers.sheets.sheet import Area, Sheet, Uncached
from tablecrf.readers.sheets.xlsx_styles import XlsxFormats
from tablecrf.readers.symbols import as_shown

_TRUE = ("1", "true")
_ESCAPE = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")
_HYPERLINK = re.compile(r'HYPERLINK\("([^"]+)"[,)]')
_CELL_TAGS = (b"<c ", b"<c>", b"<c/", b":c ")


def read_xlsx(package: Package) -> Iterator[Sheet]:
    part = _workbook_part(package)
    workbook, relations = package.parse(part), package.relations(part)
    parts = dict(relations.values())
    is_1904 = attributes(workbook.find("{*}workbookPr")).get("date1904") in _TRUE
    is_stale = attributes(workbook.find("{*}calcPr")).get("fullCalcOnLoad") in _TRUE
    stylesheet = package.parse(parts["styles"]) if "styles" in parts else None
    formats = XlsxFormats(stylesheet, EPOCH_1904 if is_1904 else EPOCH_1900)
    strings = []
    if parts.get("sharedStrings", "") in package:
        strings = list(map(_text, stream_elements(package.open_cells(parts["sharedStrings"], b"<si"), "si")))
    for entry in map(attributes, workbook.iterfind("{*}sheets/{*}sheet")):
        kind, target = relations.get(entry.get("id", ""), ("", ""))
        if kind == "worksheet":
            yield _SheetReader(entry.get("name", ""), formats, strings, is_stale).read(package, target)
        elif entry.get("id") and not kind.lower().endswith(("chartsheet", "dialogsheet", "macrosheet")):
            raise ValueError(f"the sheet {entry.get('name')!r} is missing")


def _workbook_part(package: Package) -> str:
    main = dict(package.relations("").values()).get("officeDocument", "xl/workbook.xml")
    if "xl/workbook.bin" in package:
        raise SourceError(package.location, "binary workbooks (xlsb) are not read; save it as xlsx")
    if main.startswith("ppt/") or main not in package:
        raise SourceError(package.location, "an Office file that is damaged or is not a workbook")
    return main


def _text(item: Element) -> Text:
    """Of a shared or inline string. Phonetic guides are not part of it."""
    runs = []
    for child in item:
        if child.tag.endswith("}t"):
            runs.append((_unescaped(child.text), False))
        elif child.tag.endswith("}r"):
            position = attributes(child.find("{*}rPr/{*}vertAlign")).get("val")
            font = attributes(child.find("{*}rPr/{*}rFont")).get("val", "")
            runs.append((as_shown(_unescaped(child.findtext("{*}t")), font), position == "superscript"))
    return plain_text(runs[0][0]) if len(runs) == 1 else rich_text(runs)


def _unescaped(text: str | None) -> str:
    if text and "_x" in text:
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text or ""


@lru_cache(maxsize=16_384)
def _column_of(letters: str) -> int:
    return parse_cell_name(letters + "1")[1]


def _stored_cell(strings: list[Text], kind: str | None, stored: str | None, cell_format: CellFormat) -> Cell:
    """A cell from its `t` attribute (number, shared string, boolean, date or text) and its value."""
    if not stored:
        return cell_format.blank
    if kind == "s":
        return cell_format.text(strings[int(stored)])
    if kind == "b":
        return cell_format.boolean(stored in _TRUE)
    try:
        if kind is None or kind == "n":
            return cell_format.number(stored)
        if kind == "d":
            return iso_cell(stored, cell_format)
    except ValueError:
        pass  # It is then shown as it is written.
    return cell_format.text(plain_text(_unescaped(stored)))


class _SheetReader:
    def __init__(self, name: str, formats: XlsxFormats, strings: list[Text], is_stale: bool) -> None:
        self._sheet = Sheet(name)
        self._formats = formats
        # Dates, categories and small numbers recur, and like cells may as well be one object.
        self._stored = lru_cache(maxsize=1 << 15)(partial(_stored_cell, strings))
        self._row = -1
        # Some libraries store 0 for every formula, and ask the program that opens the file to recalculate.
        self._zeros: dict[tuple[int, int], Uncached] | None = {} if is_stale else None
        self._shared_formulas: dict[str | None, tuple[str, int, int, bool]] = {}

    def read(self, package: Package, part: str) -> Sheet:
        sheet, relations = self._sheet, package.relations(part)
        for element in stream_elements(
            package.open_cells(part, *_CELL_TAGS), "row", "col", "mergeCell", "hyperlink", "autoFilter"
        ):
            match local_name(element):
                # Anchors of controls have elements called row and col too, which hold only a number.
                case "row" if not (element.text or "").strip():
                    self._read_row(element)
                case "col" if element.get("hidden") in _TRUE or float(element.get("width") or 1) == 0:
                    sheet.hidden_columns.append(
                        range(int(element.get("min", "1")) - 1, int(element.get("max", "0")))
                    )
                case "mergeCell":
                    sheet.merges.append(Area.parse(element.get("ref", "")))
                case "hyperlink" if (link := attributes(element)).get("id") in relations:
                    sheet.links.append((Area.parse(link["ref"]), relations[link["id"]][1]))
                case "autoFilter":
                    self._read_filter(element)
        sheet.uncached |= self._zeros or {}
        if sheet.hidden_rows:
            for kind, target in relations.values():
                if kind == "table":
                    self._read_filter(package.parse(target).find("{*}autoFilter"))
        return sheet

    def _read_filter(self, element: Element | None) -> None:
        """A filter with no criteria hides nothing: rows hidden under it were hidden by hand."""
        if element is not None and element.find("{*}filterColumn/*") is not None:
            self._sheet.filtered_rows.append(Area.parse(element.get("ref", "")).rows)

    def _read_row(self, element: Element) -> None:
        number = element.get("r")
        row = self._row = int(number) - 1 if number else self._row + 1
        if row < 0:
            raise ValueError("a row's number is below 1")
        if element.get("hidden") in _TRUE or element.get("ht") == "0":
            self._sheet.hidden_rows.append(range(row, row + 1))
        cells = self._sheet.cells.setdefault(row, {})
        formats, stored = self._formats, self._stored
        column = -1
        for cell in element:
            name = cell.get(b"r")  # lxml would encode a name that is a string, each time.
            column = _column_of(name.rstrip("0123456789")) if name else column + 1
            cell_format = formats[cell.get(b"s")]
            if cell_format.centred_across:
                self._sheet.centred_across.append((row, column))
            children = len(cell)
            if not children:
                cells[column] = cell_format.blank
            # The usual cell has one child, `v`, which holds its value.
            elif children == 1 and (child := cell[0]).tag[-1] == "v":
                cells[column] = stored(cell.get(b"t"), child.text, cell_format)
            else:
                cells[column] = self._compound(cell, column, cell_format)

    def _compound(self, element: Element, column: int, cell_format: CellFormat) -> Cell:
        """A cell with an inline string or a formula."""
        parts = {local_name(child): child for child in element}
        if "is" in parts:
            return cell_format.text(_text(parts["is"]))
        kind, stored = element.get(b"t"), parts["v"].text if "v" in parts else None
        cell = self._stored(kind, stored, cell_format)
        if "f" not in parts:
            return cell
        # An empty string is a result too.
        is_cached = bool(stored) or (kind == "str" and "v" in parts)
        formula, row, first_column, is_total = self._formula(parts["f"], column)
        if is_cached and stored != "0":
            self._zeros = None  # One real result shows that the zeros are real too.
        if is_cached and self._zeros is None and not (is_total and stored):
            link = _HYPERLINK.match(formula)
            return with_extra(cell, links=(link[1],)) if link and cell[0] else cell
        if (row, first_column) != (self._row, column):
            formula = moved(formula, self._row - row, column - first_column)
        if not is_cached:
            self._sheet.uncached[self._row, column] = Uncached("=" + formula, cell_format)
        elif self._zeros is not None:
            self._zeros[self._row, column] = Uncached("=" + formula, cell_format)
        return with_extra(cell, formula="=" + formula) if is_total or not is_cached else cell

    def _formula(self, element: Element, column: int) -> tuple[str, int, int, bool]:
        """The text, the cell that it was written for, and whether it is a total."""
        text, group = element.text or "", element.get("si")
        if not text and group in self._shared_formulas:
            return self._shared_formulas[group]
        formula = text, self._row, column, totals_other_rows(text, self._row)
        if group is not None:
            self._shared_formulas[group] = formula
        return formula
