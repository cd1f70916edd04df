"""CSV by RFC 4180, in UTF-8, with text kept from running as a spreadsheet formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from tablecrf.messages import Caution, Harm
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import LONGEST_EXAMPLE, Encoder, about
from tablecrf.writers.cells import ColumnFormatter, formatted_batches, one_line, plain

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@－＋＝＠]")
"""How a cell starts if a spreadsheet may run it. The last four signs are the full-width forms."""
_HARMLESS = re.compile(r"-+|-[0-9.,]+%?")
"""Dashes, and negative numbers."""


class CsvEncoder(Encoder):
    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            self._write_table(table)

    def _write_table(self, table: Table) -> None:
        self._escaped = 0
        self._example = ""
        formatters: list[ColumnFormatter] = [
            self._texts if column.type == "text" else plain(column.type) for column in table.columns
        ]
        self._write_rows([self._texts([column.name for column in table.columns])])
        for batch in formatted_batches(table.rows, formatters):
            self._write_rows(batch)
        if self._escaped:
            message = Caution(
                Harm.FORM,
                "escaped formulas",
                f"an apostrophe now starts {self._escaped:,} of the CSV values, such as {self._example!r}, "
                "so that a spreadsheet does not run them; --no-csv-escape leaves them as they are",
            )
            self.settings.warn(about(table, message))

    def _texts(self, values: Sequence[str | None]) -> list[str]:
        texts = [text or "" for text in values]
        if self.file.isatty():
            texts = list(map(one_line, texts))
        if self.settings.csv_escape and any(map(_FORMULA.match, texts)):
            for at, text in enumerate(texts):
                if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
                    texts[at] = "'" + text
                    self._escaped += 1
                    self._example = self._example or text[:LONGEST_EXAMPLE]
        return texts

    def _write_rows(self, rows: Iterable[Sequence[str]]) -> None:
        buffer = StringIO()
        csv.writer(buffer).writerows(rows)
        self.file.write(buffer.getvalue().encode(errors="replace"))
