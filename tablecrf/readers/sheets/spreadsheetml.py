"""Reads the XML Spreadsheet 2003 format, which many web applications export under the name .xls."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from tablecrf.grid import Style, cell_name
from tablecrf.readers.sheets.cells import ALIGNMENTS, INDENT_LEVEL, Cell, CellFormat, rich_text, with_extra
from tablecrf.readers.sheets.format_codes import BUILT_IN
from tablecrf.readers.sheets.formulas import totals_other_rows
from tablecrf.readers.sheets.iso_times import iso_cell
from tablecrf.readers.sheets.package import Element, attributes, local_name, stream_elements
from tablecrf.readers.sheets.sheet import Area, CellBudget, Sheet, Uncached

_NAMED_FORMATS = {
    "General Number": "",
    "Fixed": BUILT_IN[2],
    "Standard": BUILT_IN[4],
    "Currency": BUILT_IN[4],
    "Euro Currency": "€#,##0.00",
    "Percent": BUILT_IN[10],
    "Scientific": BUILT_IN[11],
    "General Date": BUILT_IN[22],
    **{f"{length} Date": BUILT_IN[14] for length in ("Long", "Medium", "Short")},
    **{f"{length} Time": BUILT_IN[21] for length in ("Long", "Medium", "Short")},
    **{
        f"{yes}/{no}": f'"{yes}";"{yes}";"{no}"'
        for yes, no in [("Yes", "No"), ("True", "False"), ("On", "Off")]
    },
}
_R1C1 = re.compile(r"\bR(\[-?\d+\]|\d*)C(\[-?\d+\]|\d*)(?![\w(])")
_DEFAULT_FORMAT = CellFormat()


def read_spreadsheetml(stream: IO[bytes], budget: CellBudget) -> Iterator[Sheet]:
    settings: dict[str, dict[str, str]] = {}
    formats: dict[str, CellFormat] = {}
    sheet = Sheet("")
    rows = columns = range(0)
    cells = 0
    column_formats: list[tuple[range, str]] = []
    for element in stream_elements(stream, "Style", "Column", "Row", "AutoFilter", "Worksheet"):
        own = attributes(element)
        match local_name(element):
            case "Style":
                name = own.get("ID", "")
                settings[name] = settings.get(own.get("Parent", "Default"), {}) | _style_settings(element)
                formats[name] = _cell_format(settings[name])
            case "Column":
                columns = _next_range(columns, own, "Span")
                column_formats.append((columns, own.get("StyleID", "Default")))
                if own.get("Hidden") == "1":
                    sheet.hidden_columns.append(columns)
            case "Row":
                rows = _next_range(rows, own, "Span")
                if own.get("Hidden") == "1":
                    sheet.hidden_rows.append(rows)
                _read_row(element, rows.start, sheet, formats, column_formats)
                cells += len(element)
                budget.check(cells)
            case "AutoFilter" if len(element):
                sheet.filtered_rows.append(Area.parse(_a1(own.get("Range", ""), 0, 0)).rows)
            case "Worksheet":
                sheet.name = own.get("Name", "")
                yield sheet
                sheet, rows, columns, cells, column_formats = Sheet(""), range(0), range(0), 0, []


def _next_range(previous: range, own: dict[str, str], more: str) -> range:
    """The rows or columns of an element: from its `Index`, else next, and as many more as `more` states."""
    start = max(int(own["Index"]) - 1, 0) if "Index" in own else previous.stop
    return range(start, start + 1 + max(int(own.get(more, 0)), 0))


def _style_settings(style: Element) -> dict[str, str]:
    """Such as {"Font.Bold": "1", "Border.Top": "Continuous"}."""
    settings = {f"{local_name(part)}.{key}": v for part in style for key, v in attributes(part).items()}
    borders = map(attributes, style.iterfind("{*}Borders/*"))
    return settings | {f"Border.{each.get('Position')}": each.get("LineStyle", "None") for each in borders}


def _cell_format(settings: dict[str, str]) -> CellFormat:
    get = settings.get
    horizontal, code = get("Alignment.Horizontal", ""), get("NumberFormat.Format", "")
    across = horizontal == "CenterAcrossSelection"
    style = Style(
        align="center" if across else ALIGNMENTS.get(horizontal.lower(), ""),
        bold=get("Font.Bold") == "1",
        italic=get("Font.Italic") == "1",
        underline=get("Font.Underline", "None") != "None",
        colour=get("Font.Color", "").replace("#000000", ""),
        background=get("Interior.Color", "").upper().replace("#FFFFFF", ""),
        font=get("Font.FontName", ""),
        size=float(get("Font.Size") or 0),
        number_format=_NAMED_FORMATS.get(code, code),
        border_top=get("Border.Top", "None") != "None",
        border_bottom=get("Border.Bottom", "None") != "None",
    )
    return CellFormat(style, INDENT_LEVEL * float(get("Alignment.Indent") or 0), across=across)


def _read_row(
    element: Element,
    row: int,
    sheet: Sheet,
    formats: dict[str, CellFormat],
    column_formats: list[tuple[range, str]],
) -> None:
    cells = sheet.cells[row] = {}
    row_style = attributes(element).get("StyleID")
    columns = range(0)
    for source in element.iterfind("{*}Cell"):
        own, data = attributes(source), source.find("{*}Data")
        columns = _next_range(columns, own, "MergeAcross")
        column = columns.start
        name = (
            own.get("StyleID") or row_style or next((n for c, n in column_formats if column in c), "Default")
        )
        cell_format = formats.get(name, _DEFAULT_FORMAT)
        cell = cell_format.blank if data is None else _cell(data, cell_format)
        if formula := _a1(own.get("Formula", ""), row, column):
            if data is None or (not cell[0] and attributes(data).get("Type") != "String"):
                sheet.uncached[row, column] = Uncached(formula, cell_format)
            elif totals_other_rows(formula, row):
                cell = with_extra(cell, formula=formula)
        cells[column] = cell
        area = Area(range(row, row + 1 + int(own.get("MergeDown", 0))), columns)
        if len(area.rows) > 1 or len(columns) > 1:
            sheet.merges.append(area)
        if "HRef" in own:
            sheet.links.append((area, own["HRef"]))
        if cell_format.centred_across:
            sheet.centred_across.append((row, column))


def _cell(data: Element, cell_format: CellFormat) -> Cell:
    stored = data.text or ""
    with suppress(ValueError):
        match attributes(data).get("Type"):
            case "Number":
                return cell_format.number(stored)
            case "Boolean":
                return cell_format.boolean(stored.strip() in ("1", "true"))
            case "DateTime":
                return iso_cell(stored, cell_format)
    return cell_format.text(rich_text(list(_runs(data, False))))


def _runs(element: Element, raised: bool) -> Iterator[tuple[str, bool]]:
    yield element.text or "", raised
    for child in element:
        yield from _runs(child, raised or local_name(child) == "Sup")
        yield child.tail or "", raised


def _a1(formula: str, row: int, column: int) -> str:
    """`R[-1]C` in B4 is `B3`."""

    def position(stated: str, own: int) -> int:
        if stated.isdigit():
            return max(int(stated) - 1, 0)
        return max(own + int(stated.strip("[]") or 0), 0)

    return _R1C1.sub(lambda match: cell_name(position(match[1], row), position(match[2], column)), formula)
