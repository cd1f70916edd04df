"""An xls file's records, where xlrd falls short: it trips over some that hold no cell, and skips formulas."""

import struct
from collections.abc import Iterator
from typing import Any

from xlrd import formula as xlrd_formula

from tablecrf.readers.sheets.cells import CellFormat, with_extra
from tablecrf.readers.sheets.formulas import is_arithmetic, totals_other_rows
from tablecrf.readers.sheets.sheet import Sheet, Uncached

# The types of records, and the offsets within them, in the xls format.
_FORMULA, _END, _FILTER_MODE, _SHARED_FORMULA = 0x06, 0x0A, 0x9B, 0x4BC
_NAME, _STRING_TABLE, _SHARED_STRING_CELL = 0x18, 0xFC, 0xFD
# Comments and their text, drawings, tooltips, table features, the author's name and the names of styles.
_NOT_NEEDED = frozenset([0x1C, 0x1B6, 0x5D, 0xEC, 0x800, 0x872, 0x5C, 0x293])
_UNUSED_TYPE = 0x7FFF
_STRING_COUNT_AT, _STRING_NUMBER_AT, _NAME_TEXT_AT = 4, 6, 14
# The built-in name of a filter's range, followed by a reference to a plain area.
_FILTER_NAME = (b"\x0d\x3b", b"\0\x0d\x3b")
_NUMBER = struct.Struct("<I")
_HEADER = struct.Struct("<HH")
_FORMULA_TOKENS_AT, _SHARED_TOKENS_AT = 22, 10
_SHARED_TOKEN = b"\x01"
_EXCEL_97 = 80  # As xlrd numbers the versions.
_ALL_ROWS = range(1 << 16)


def mended(stream: bytes) -> bytes:
    """The records, with those that are not needed disguised, and with a true count of shared strings.

    Excel opens files with odd comments, names and counts, and xlrd refuses them. Nothing moves, since
    records point to each other by position.
    """
    records = bytearray(stream)
    string_table = None
    strings_used = 0
    for code, start, end in _positions(stream):
        if code == _SHARED_STRING_CELL and end - start >= _STRING_NUMBER_AT + _NUMBER.size:
            strings_used = max(strings_used, _NUMBER.unpack_from(stream, start + _STRING_NUMBER_AT)[0] + 1)
        elif code == _STRING_TABLE and end - start >= _STRING_COUNT_AT + _NUMBER.size:
            string_table = string_table or start
        elif code in _NOT_NEEDED or (
            code == _NAME and not stream.startswith(_FILTER_NAME, start + _NAME_TEXT_AT)
        ):
            _HEADER.pack_into(records, start - _HEADER.size, _UNUSED_TYPE, end - start)
    if string_table:
        _NUMBER.pack_into(records, string_table + _STRING_COUNT_AT, strings_used)
    return bytes(records)


def _positions(stream: bytes, end: int = 0) -> Iterator[tuple[int, int, int]]:
    """The type of each record after `end`, and where its body starts and ends."""
    while end + _HEADER.size <= len(stream):
        code, length = _HEADER.unpack_from(stream, end)
        start = end + _HEADER.size
        end = start + length
        if end > len(stream):
            return
        yield code, start, end


def add_formulas_and_filter(sheet: Sheet, source: Any, formats: dict[int, CellFormat]) -> None:
    book = source.book
    formulas: dict[tuple[int, int], bytes] = {}
    shared: dict[bytes, bytes] = {}
    for code, start, end in _positions(book.mem, book._sh_abs_posn[source.number]):
        if code == _END:
            break
        if code == _FILTER_MODE:
            sheet.filtered_rows += _filter_rows(book, source.number)
        elif code == _FORMULA and book.biff_version >= _EXCEL_97:
            formulas[_HEADER.unpack_from(book.mem, start)] = book.mem[start + _FORMULA_TOKENS_AT : end]
        elif code == _SHARED_FORMULA and formulas:
            # It follows the first cell that uses it, whose tokens all the others repeat.
            shared[next(reversed(formulas.values()))] = book.mem[start + _SHARED_TOKENS_AT : end]
    for (row, column), tokens in formulas.items():
        is_shared = tokens.startswith(_SHARED_TOKEN)
        formula = _text(book, shared.get(tokens, b"") if is_shared else tokens, row, column, is_shared)
        cell = sheet.cells[row][column]
        if cell[0] and totals_other_rows(formula, row):
            sheet.cells[row][column] = with_extra(cell, formula=formula)
        # Libraries store an empty string in place of a result, and arithmetic never gives one.
        elif not cell[0] and is_arithmetic(formula):
            sheet.uncached[row, column] = Uncached(formula, formats[source.cell_xf_index(row, column)])


def _filter_rows(book: Any, sheet_number: int) -> list[range]:
    for name in book.name_map.get("_filterdatabase", []):
        if name.scope == sheet_number and name.result and name.result.kind == xlrd_formula.oREF:
            return [range(area.rowxlo, area.rowxhi) for area in name.result.value]
    return [_ALL_ROWS]


def _text(book: Any, tokens: bytes, row: int, column: int, is_shared: bool) -> str:
    kind = xlrd_formula.FMLA_TYPE_SHARED if is_shared else xlrd_formula.FMLA_TYPE_CELL
    try:
        text = xlrd_formula.decompile_formula(book, tokens, len(tokens), kind, row, column)
    except Exception:  # xlrd knows only some tokens, and the cell has its result without this.
        return ""
    return f"={text}" if text else ""
