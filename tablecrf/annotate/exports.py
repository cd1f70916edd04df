"""The page's downloads. One call of `extract` is both shown as a command and run, so the two agree."""

import csv
import os
import shlex
from contextlib import closing
from decimal import Decimal
from html import escape
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any, NamedTuple

from tablecrf.annotate.session import Entry, Session
from tablecrf.errors import SourceError
from tablecrf.grid import Value
from tablecrf.run import Run
from tablecrf.table import Extraction, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import Settings, totals_table
from tablecrf.writers.cells import keeps_type_in_a_sheet
from tablecrf.writers.formats import encoder_class

_AS_TEXT = 'style="mso-number-format:\\@" sdnum="1033;0;@"'
"""What Excel and LibreOffice each take to mean that a cell is text."""


class Call(NamedTuple):
    """The call of `extract` that gives one table of the result, and no other."""

    session: Session
    entry: Entry
    source: str
    keywords: dict[str, Any]
    """Those beyond the flags that the page was started with."""

    def commands(self, name: str) -> dict[str, str]:
        is_like_a_flag = self.source.startswith("-") and self.source != "-"
        words = ["tablecrf", "extract", f"./{self.source}" if is_like_a_flag else self.source]
        words += self.session.flags
        for keyword, value in self.keywords.items():
            words += [f"--{keyword}"] if value is True else [f"--{keyword}", value]
        return {
            "name": name,
            "csv": shlex.join([*words, "--format", "csv", "-o", "tables/"]),
            "sql": shlex.join([*words, "-o", f"{name}.sql"]),
        }

    def run(self) -> Extraction:
        """On the document as it was read, which is not fetched again."""
        keywords = vars(self.session.options) | {"model": self.session.model} | self.keywords
        with Run([self.entry.snapshot.document], **keywords) as run:
            outcome, *_ = run.extractions()
        if isinstance(outcome, SourceError):
            raise outcome
        assert isinstance(outcome, Extraction)
        return outcome


def call_for(session: Session, number: int, at: int, *, tidy: bool) -> Call:
    """For the table at this place in the preview."""
    entry, document = session.entries[number], session.document(number)
    tables = session.preview(number, tidy=tidy).tables
    keywords: dict[str, Any] = {}
    if document.matches.lines:
        keywords["labels"] = str(session.corpus.labels_file)
    if tidy:
        keywords["tidy"] = True
    location, source = entry.snapshot.original.location, _source_of(entry)
    table = str(tables[at].table) + (f":{at + 1}" if len(tables) > 1 else "")
    if source != location:
        keywords["table"] = f"{location}#{table}"
    elif len(document.grids) > 1 or len(tables) > 1:
        keywords["table"] = table
    return Call(session, entry, source, keywords)


def _source_of(entry: Entry) -> str:
    """The document itself if a command can name it, else the archive that holds it."""
    location = entry.snapshot.original.location
    if "://" not in location:
        for path in (location, *map(str, Path(location).parents)):
            if os.path.isfile(path):  # noqa: PTH113 (Path raises on a long name)
                return path
    return entry.given


def export(call: Call, format: str, *, totals: bool) -> dict[str, str]:
    """A file's name and text or, for the `clipboard`, the two flavours that spreadsheets paste as cells."""
    extraction = call.run()
    (table,) = extraction.tables
    if totals:
        table = totals_table(table)
        extraction = Extraction(table.source, [table])
    if format != "clipboard":
        return {"name": f"{table.name}.{format}", "text": _encoded(extraction, format)}
    plain = StringIO()
    rows = csv.reader(StringIO(_encoded(extraction, "csv"), newline=""))
    csv.writer(plain, "excel-tab", lineterminator="\n").writerows(rows)
    return {"text/plain": plain.getvalue(), "text/html": _as_html(table)}


def _encoded(extraction: Extraction, format: str) -> str:
    file = BytesIO()
    encoder = encoder_class(format)(file, Settings(dialect="sqlite", csv_escape=True, warn=lambda _: None))
    with closing(encoder):
        encoder.write(extraction)
        encoder.finish()
    return file.getvalue().decode()


def _as_html(table: Table) -> str:
    """Unlike plain text, this can say that `0141` is no number and `+44 20` no formula."""
    as_text = [not all(map(keeps_type_in_a_sheet, column)) for column in zip(*table.rows)]
    lines = ["".join(_cell(column.name, is_text=True) for column in table.columns)]
    lines += ["".join(map(_cell, row, as_text)) for row in table.rows]
    return f'<meta charset="utf-8"><table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def _cell(value: Value, is_text: bool) -> str:
    text = escape(plain_text(value))
    if is_text or isinstance(value, str):
        return f"<td {_AS_TEXT}>{text}</td>"
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        # Or a spreadsheet with a decimal comma would read 1.250 as a whole number.
        return f'<td x:num="{text}" sdval="{text}" sdnum="1033;">{text}</td>'
    return f"<td>{text.replace('T', ' ')}</td>"
