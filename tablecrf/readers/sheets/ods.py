"""Reads OpenDocument spreadsheets by streaming their XML. Repeats are counted before they are expanded."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import IO, cast

from tablecrf.errors import SourceError
from tablecrf.readers.sheets.cells import Cell, CellFormat, plain_text, rich_text, with_extra
from tablecrf.readers.sheets.formulas import totals_other_rows
from tablecrf.readers.sheets.iso_times import iso_cell
from tablecrf.readers.sheets.ods_styles import NUMBER_STYLES, Styles
from tablecrf.readers.sheets.package import Element, Package, local_name, stream_elements
from tablecrf.readers.sheets.sheet import PASSWORD_PROTECTED, Area, CellBudget, Sheet, Uncached

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_PARAGRAPH = _TEXT + "p"
_VALUE_TYPE = _OFFICE + "value-type"
_VALUE = _OFFICE + "value"
_STYLE = _TABLE + "style-name"
_FORMULA = _TABLE + "formula"
_COLUMNS_REPEATED = _TABLE + "number-columns-repeated"
_COLUMNS_SPANNED = _TABLE + "number-columns-spanned"
_ROWS_SPANNED = _TABLE + "number-rows-spanned"
_BLANKS = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}
_MOST_SPACES = 100
# Files pad every row to the last column with styled blanks.
_MOST_BLANKS_KEPT = 64


def read_ods(package: Package, budget: CellBudget) -> Iterator[Sheet]:
    if "mimetype" in package and not package.mentions("mimetype", b"spreadsheet"):
        raise SourceError(package.location, "an OpenDocument file that is not a spreadsheet")
    if package.mentions("META-INF/manifest.xml", b"encryption-data"):
        raise SourceError(package.location, PASSWORD_PROTECTED)
    styles = Styles()
    if "styles.xml" in package:
        for element in stream_elements(package.open("styles.xml"), "style", *NUMBER_STYLES):
            styles.add(element)
    return read_content(package.open_cells("content.xml", b"<table:table-cell"), styles, budget)


def read_content(stream: IO[bytes], styles: Styles, budget: CellBudget) -> Iterator[Sheet]:
    reader = _SheetReader(styles, budget)
    for element in stream_elements(stream, "table-row", "table-column", "table", "style", *NUMBER_STYLES):
        name = local_name(element)
        if not name.startswith("table"):
            styles.add(element)
        elif next(element.iterancestors("{*}frame", "{*}dde-link"), None) is not None:
            continue  # The data of a chart or of a link to another program.
        elif name == "table-row":
            reader.read_row(element)
        elif name == "table-column":
            reader.read_column(element)
        else:
            reader.sheet.name = element.get(_TABLE + "name", "")
            yield reader.sheet
            reader = _SheetReader(styles, budget)


class _SheetReader:
    def __init__(self, styles: Styles, budget: CellBudget) -> None:
        self.sheet = Sheet("")
        self._styles = styles
        self._budget = budget
        self._row = 0
        self._column_ends = [0]
        self._column_styles: list[str | None] = []

    def read_column(self, element: Element) -> None:
        start = self._column_ends[-1]
        end = start + _count(element.get(_COLUMNS_REPEATED))
        self._column_ends.append(end)
        self._column_styles.append(element.get(_TABLE + "default-cell-style-name"))
        if element.get(_TABLE + "visibility") == "collapse":
            self.sheet.hidden_columns.append(range(start, end))

    def read_row(self, element: Element) -> None:
        rows = range(self._row, self._row + _count(element.get(_TABLE + "number-rows-repeated")))
        if element.get(_TABLE + "visibility") == "collapse":
            self.sheet.hidden_rows.append(rows)
        merges_before = len(self.sheet.merges)
        cells, is_filled = self._cells(element, rows)
        if is_filled:
            self.sheet.cells.update({row: cells.copy() for row in rows})
            merges = self.sheet.merges[merges_before:]
            self.sheet.merges += [Area(range(r, r + 1), m.columns) for m in merges for r in rows[1:]]
        elif len(rows) == 1:
            self.sheet.cells[self._row] = cells
        self._row = rows.stop

    def _cells(self, row: Element, rows: range) -> tuple[dict[int, Cell], bool]:
        cells: dict[int, Cell] = {}
        is_filled = False
        end = 0
        row_style = row.get(_TABLE + "default-cell-style-name")
        for element in row:
            settings = cast("dict[str, str]", dict(element.items()))
            column, end = end, end + _count(settings.get(_COLUMNS_REPEATED))
            style = settings.get(_STYLE) or row_style or self._column_style(column)
            cell_format = self._styles.cell_format(style, settings.get(_VALUE_TYPE) == "percentage")
            cell = self._cell(element, settings, cell_format, column)
            if cell[0] or cell[3]:
                is_filled = True
                if end - column > 1 or len(rows) > 1:
                    self._budget.check(rows.stop * end)
            elif end - column > _MOST_BLANKS_KEPT:
                continue
            if end - column == 1:
                cells[column] = cell
            else:
                cells.update(dict.fromkeys(range(column, end), cell))
            if _COLUMNS_SPANNED in settings or _ROWS_SPANNED in settings:
                size = _count(settings.get(_ROWS_SPANNED)), _count(settings.get(_COLUMNS_SPANNED))
                self.sheet.merges.append(Area.at(self._row, column, *size))
        return cells, is_filled

    def _column_style(self, column: int) -> str | None:
        at = bisect_right(self._column_ends, column) - 1
        return self._column_styles[at] if at < len(self._column_styles) else None

    def _cell(self, element: Element, settings: dict[str, str], cell_format: CellFormat, column: int) -> Cell:
        cell = _typed(settings, cell_format) or self._text(element, cell_format)
        if _FORMULA in settings:
            formula = _a1_formula(settings[_FORMULA])
            if _VALUE_TYPE not in settings and not len(element):
                self.sheet.uncached[self._row, column] = Uncached(formula, cell_format)
            elif element.findtext(_PARAGRAPH, "").startswith(("#", "Err:")):
                return self._text(element, cell_format)  # An error is stored as the number 0.
            elif cell[0] and totals_other_rows(formula, self._row):
                return with_extra(cell, formula=formula)
        return cell

    def _text(self, element: Element, cell_format: CellFormat) -> Cell:
        paragraphs = [child for child in element if child.tag == _PARAGRAPH]
        if not paragraphs:
            stated = element.get(_OFFICE + "string-value")
            return cell_format.text(plain_text(stated)) if stated else cell_format.blank
        if not any(map(len, paragraphs)):
            return cell_format.text(plain_text("\n".join(paragraph.text or "" for paragraph in paragraphs)))
        runs = [run for paragraph in paragraphs for run in (*self._runs(paragraph, False), ("\n", False))]
        cell = cell_format.text(rich_text(runs[:-1]))
        links = tuple(link.get(_HREF, "") for each in paragraphs for link in each.iter(_TEXT + "a"))
        links = tuple(link for link in links if not link.startswith("#"))
        return with_extra(cell, links=links) if links and cell[0] else cell

    def _runs(self, element: Element, raised: bool) -> Iterator[tuple[str, bool]]:
        yield element.text or "", raised
        for child in element:
            if child.tag in _BLANKS:
                yield _BLANKS[child.tag] * min(_count(child.get(_TEXT + "c")), _MOST_SPACES), raised
            elif child.tag.startswith(_TEXT) and child.tag != _TEXT + "ruby-text":
                yield from self._runs(
                    child, raised or self._styles.is_raised(child.get(_TEXT + "style-name"))
                )
            yield child.tail or "", raised


def _count(stated: str | None) -> int:
    return max(int(stated), 1) if stated else 1


def _typed(settings: dict[str, str], cell_format: CellFormat) -> Cell | None:
    """None where the cell is text, or its value cannot be read and its text must do."""
    try:
        match settings.get(_VALUE_TYPE):
            case "float" | "percentage" | "currency":
                return cell_format.number(settings[_VALUE])
            case "date":
                return iso_cell(settings[_OFFICE + "date-value"], cell_format)
            case "time":
                return iso_cell(settings[_OFFICE + "time-value"], cell_format)
            case "boolean":
                return cell_format.boolean(settings[_OFFICE + "boolean-value"] == "true")
    except (KeyError, ValueError):
        pass
    return None


def _a1_formula(formula: str) -> str:
    """`of:=SUM([.B2:.B9];1)` is `=SUM(B2:B9,1)`."""
    formula = re.sub(r"(?<=[\[:])\.", "", formula.partition("=")[2])
    formula = re.sub(r"\[([^\[\]]*)\]", lambda match: match[1].replace(".", "!"), formula)
    return "=" + formula.replace(";", ",")
