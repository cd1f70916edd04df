"""An Excel workbook: a sheet for each table, then one for each table's totals, then one that lists them.

The list comes last, since programs that read a workbook take its first sheet.
"""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from io import BytesIO
from itertools import zip_longest
from typing import Any, BinaryIO

import xlsxwriter

from tablecrf.errors import OutputError
from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.schema.names import UniqueNames, told_apart
from tablecrf.table import TOTALS_SUFFIX, Extraction, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import LONGEST_EXAMPLE, Encoder, Settings, about, totals_table, units_of
from tablecrf.writers.cells import Record, decimal_size, encodable, keeps_type_in_a_sheet

CONTENTS = "tablecrf_contents"
"""No table has a name that begins so."""

# Excel's limits.
_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_LONGEST_SHEET_NAME = 31
_RESERVED_SHEET_NAME = "history"

_WIDEST_COLUMN = 60
_ROWS_MEASURED = 200
_LINE_POINTS = 15
_MOST_LINES_SHOWN = 20
_TEXT_FORMAT = "@"
_FORMATS = {int: "0", bool: "General", date: "yyyy-mm-dd", time: "hh:mm:ss", datetime: "yyyy-mm-dd hh:mm:ss"}

_FACTS: dict[str, Callable[[Table], str]] = {
    "source": lambda table: table.source,
    "table": lambda table: str(table.table),
    "title": lambda table: table.title or "",
    "verdict": lambda table: table.verdict,
    "units": lambda table: "\n".join(units_of(table)),
    "notes": lambda table: "\n".join(table.notes),
    "warnings": lambda table: "\n".join(finding.text for finding in table.findings),
}
"""What the list says of each table, after the names of its sheets."""


class WorkbookEncoder(Encoder):
    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        super().__init__(file, settings)
        self._buffer = BytesIO()
        self._book = xlsxwriter.Workbook(self._buffer, {"in_memory": True, "use_zip64": True})
        self._style = cache(lambda **properties: self._book.add_format(properties))
        self._tables: list[Table] = []

    def write(self, extraction: Extraction) -> None:
        self._tables += extraction.tables  # A sheet's name depends on those of the others.

    def finish(self) -> None:
        taken = UniqueNames(_LONGEST_SHEET_NAME)
        taken.claim(_RESERVED_SHEET_NAME)
        wanted = [table.name for table in self._tables]
        names = list(map(taken.claim, told_apart(wanted, _LONGEST_SHEET_NAME)))
        for name, table in zip(names, self._tables):
            self._write_records(name, table)
        lines: list[tuple[str, ...]] = []
        stems = told_apart(wanted, _LONGEST_SHEET_NAME - len(TOTALS_SUFFIX))
        for name, stem, table in zip(names, stems, self._tables):
            totals = ""
            if table.aggregates:
                totals = taken.claim(stem, TOTALS_SUFFIX)
                self._write_records(totals, totals_table(table))
            texts = [name, totals, *(fact(table) for fact in _FACTS.values())]
            # Notes that are too long for a cell go on in the rows below.
            lines += zip_longest(*map(_pieces, texts), fillvalue="")
        self._write_contents(lines)
        self._book.close()
        self.file.write(self._buffer.getbuffer())

    def _add_sheet(self, name: str, header: Sequence[str], rows: Sequence[Record]) -> Any:
        """With its header in row 1, and columns as wide as the first rows need."""
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for at, text in enumerate(header):
            values = [row[at] for row in rows[:_ROWS_MEASURED]]
            align = "left" if all(isinstance(value, str | None) for value in values) else "right"
            sheet.write_string(0, at, text, self._style(bold=True, bottom=1, align=align))
            width = max(map(len, map(plain_text, [text, *values])))
            sheet.set_column(at, at, min(width, _WIDEST_COLUMN) + 3)
        return sheet

    def _write_records(self, name: str, table: Table) -> None:
        rows = table.rows
        if len(rows) >= _MOST_ROWS:
            raise _too_large(table, f"it has {len(rows):,} records, and a sheet holds {_MOST_ROWS - 1:,}")
        if len(table.columns) > _MOST_COLUMNS:
            raise _too_large(table, f"it has {len(table.columns):,} columns, and a sheet {_MOST_COLUMNS:,}")
        sheet = self._add_sheet(name, [column.name for column in table.columns], rows)
        for at, column in enumerate(table.columns):
            values = {number: row[at] for number, row in enumerate(rows, 1) if row[at] is not None}
            changed = next((value for value in values.values() if not keeps_type_in_a_sheet(value)), None)
            if changed is not None:
                # All of the column, or a sum of it would quietly leave these values out.
                example = plain_text(changed)[:LONGEST_EXAMPLE]
                text = f"column {column.name} is stored as text: a spreadsheet would change {example}"
                self.settings.warn(about(table, Caution(Harm.FORM, "stored as text", text)))
                values = {number: plain_text(value) for number, value in values.items()}
            if not all(_fits_a_cell(value) for value in values.values() if isinstance(value, str)):
                raise _too_large(table, f"column {column.name} has a text of over {_LONGEST_TEXT:,} letters")
            self._write_column(sheet, at, values)

    def _write_column(self, sheet: Any, at: int, values: dict[int, Value]) -> None:
        _, decimals = decimal_size([value for value in values.values() if isinstance(value, Decimal)])
        formats = _FORMATS | {str: _TEXT_FORMAT, Decimal: f"0.{'0' * decimals}".removesuffix(".")}
        styles = {kind: self._style(num_format=code) for kind, code in formats.items()}
        for row, value in values.items():
            if isinstance(value, str):  # Left to itself, XlsxWriter makes formulas and links of some texts.
                sheet.write_string(row, at, encodable(value), styles[str])
            elif isinstance(value, Decimal):
                sheet.write_number(row, at, float(value), styles[Decimal])
            elif isinstance(value, date | time):
                sheet.write_datetime(row, at, value, styles[type(value)])
            else:
                sheet.write(row, at, value, styles[type(value)])

    def _write_contents(self, lines: Sequence[tuple[str, ...]]) -> None:
        sheet = self._add_sheet(CONTENTS, ["sheet", "totals", *_FACTS], lines)
        plain = self._style(num_format=_TEXT_FORMAT, text_wrap=True, valign="top")
        link = self._style(font_color="blue", underline=1, valign="top")
        for row, (records, totals, *facts) in enumerate(lines, 1):
            # LibreOffice does not always fit a row to its wrapped text.
            heights = (sum(len(line) // _WIDEST_COLUMN + 1 for line in text.split("\n")) for text in facts)
            sheet.set_row(row, min(max(heights), _MOST_LINES_SHOWN) * _LINE_POINTS)
            for at, name in enumerate([records, totals]):
                if name:
                    sheet.write_url(row, at, f"internal:'{name}'!A1", link, name)
            for at, text in enumerate(facts, 2):
                if text:
                    sheet.write_string(row, at, encodable(text), plain)


def _fits_a_cell(text: str) -> bool:
    """Excel counts an emoji as two characters."""
    return len(text) <= _LONGEST_TEXT // 2 or len(text.encode("utf-16-le", "replace")) <= 2 * _LONGEST_TEXT


def _pieces(text: str) -> list[str]:
    size = _LONGEST_TEXT // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


def _too_large(table: Table, reason: str) -> OutputError:
    return OutputError(f"{table.source}: {table.name} does not fit a workbook: {reason}; use --format csv")
