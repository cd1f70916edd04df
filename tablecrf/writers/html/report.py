"""`--format html`: one page that needs no other file. It opens with what needs a look."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from itertools import islice
from typing import BinaryIO

from tablecrf.grid import cells
from tablecrf.labels import DOUBTFUL_BELOW, KINDS
from tablecrf.messages import counted
from tablecrf.table import Extraction, Skipped, Table
from tablecrf.writers.base import Encoder, Settings, Spool
from tablecrf.writers.html.card import linked, table_card
from tablecrf.writers.html.concerns import Concern, concerns_of
from tablecrf.writers.html.markup import listing, prose, stylesheet, text
from tablecrf.writers.html.source import legend
from tablecrf.writers.html.words import why_skipped

# These were chosen by eye, to keep the page readable.
_ROWS_IN_A_REPORT = 120
_REASONS_AT_THE_TOP = 3
"""For each table. Its card has them all."""
_SAMPLE_ROWS, _SAMPLE_CELLS, _LONGEST_SAMPLE = 3, 4, 40
"""How much is shown of a skipped table."""

_SEARCH = (
    "const words = this.value.toLowerCase().split(' ');"
    "for (const row of this.nextElementSibling.children)"
    " row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));"
)
"""All the code that the page has. Its policy lets no other run."""
_SEARCH_HASH = b64encode(sha256(_SEARCH.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-hashes' 'sha256-{_SEARCH_HASH}'"
_HEAD = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tablecrf report</title>
"""


class ReportEncoder(Encoder):
    """The summary comes first, so each part of the page waits in a temporary file."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        super().__init__(file, settings)
        self._failures, self._to_check, self._tables, self._skipped = Spool(), Spool(), Spool(), Spool()
        self._list = Spool()
        self._counts = Counter(document=0, table=0, record=0)

    def write(self, extraction: Extraction) -> None:
        source = extraction.source
        if extraction.failure is not None:
            self._counts["failed file"] += 1
            self._failures.write(_entry(source, "Could not be read", [prose(extraction.failure)], "failed"))
            return
        self._counts["document"] += 1
        if extraction.warnings:
            self._to_check.write(_entry(source, "The whole file", list(map(prose, extraction.warnings))))
        for table in extraction.tables:
            self._add_table(table)
        if extraction.skipped:
            self._skipped.write(f"<h3>{text(source)}</h3>".encode())
        elif not extraction.tables:
            self._skipped.write(f"<h3>{text(source)}</h3>{listing('notes', ['no table'])}".encode())
        for skipped in extraction.skipped:
            self._add_skipped(skipped)

    def finish(self) -> None:
        counts = " · ".join(counted(count, noun) for noun, count in self._counts.items())
        self.file.write(
            f'{_HEAD}<style>{stylesheet()}</style></head>\n<body class="tablecrf"><header>'
            f'<h1>tablecrf report</h1><p class="facts">{counts}</p></header>\n'.encode()
        )
        self.file.write(f'<section class="card" id="to-check"><h2>{self._headline()}</h2>'.encode())
        self.file.write(b'<ol class="entries">\n')
        self._failures.copy_to(self.file)
        self._to_check.copy_to(self.file)
        self.file.write(b"</ol></section>\n")
        if self._counts["table"] > 1:
            self.file.write(
                '<p id="to-top"><a href="#">↑ Top</a> · <a href="#all-tables">All tables</a></p>'
                '<nav class="card" id="all-tables"><h2>All tables</h2>'
                '<input type="search" aria-label="Search the tables" '
                f'placeholder="Search titles, files and columns" oninput="{_SEARCH}"><ol>\n'.encode()
            )
            self._list.copy_to(self.file)
            self.file.write(b"</ol></nav>\n")
        self.file.write(legend().encode())
        self._tables.copy_to(self.file)
        if self._skipped.tell():
            self.file.write(b'<section class="card" id="skipped"><h2>Skipped tables</h2>\n')
            self._skipped.copy_to(self.file)
            self.file.write(b"</section>")
        self.file.write(b"</body></html>\n")

    def close(self) -> None:
        for spool in (self._failures, self._to_check, self._list, self._tables, self._skipped):
            spool.close()

    def _headline(self) -> str:
        if not self._counts["document"]:
            return "No source could be read" if self._failures.tell() else "There was no document to read"
        if not self._counts["table"]:
            return "No data table was found"
        has_entries = self._failures.tell() or self._to_check.tell()
        return "What needs a look" if has_entries else "No warnings and no doubts"

    def _add_table(self, table: Table) -> None:
        self._counts.update(table=1, record=len(table.rows))
        anchor = f"table-{self._counts['table']}"
        concerns = concerns_of(table)
        title = linked(Concern(table.title or table.name), anchor)
        columns = ", ".join(column.name for column in table.columns)
        facts = f"{table.source} · table {table.table} · {counted(len(table.rows), 'record')} · {columns}"
        self._list.write(f'<li>{title} <span class="facts">{text(facts)}</span></li>\n'.encode())
        if concerns:
            reasons = [linked(concern, anchor) for concern in concerns[:_REASONS_AT_THE_TOP]]
            if more := len(concerns) - len(reasons):
                reasons.append(linked(Concern(f"and {more:,} more"), anchor))
            self._to_check.write(_entry(f"{table.source} · table {table.table}", title, reasons))
        self._tables.write(f"{table_card(table, concerns, _ROWS_IN_A_REPORT, anchor)}\n".encode())

    def _add_skipped(self, skipped: Skipped) -> None:
        self._counts["skipped table"] += 1
        anchor = f"skipped-{self._counts['skipped table']}"
        region = skipped._region
        if region and skipped.reason in KINDS and region.kind_confidence < DOUBTFUL_BELOW:
            doubt = Concern(
                f"it may hold data: it was read as {skipped.reason}, {region.kind_confidence:.0%} sure"
            )
            title = linked(Concern("A skipped table"), anchor)
            self._to_check.write(
                _entry(f"{skipped.source} · table {skipped.table}", title, [linked(doubt, anchor)])
            )
        heading = f"<p><b>Table {text(str(skipped.table))}</b>: {why_skipped(skipped)}</p>"
        self._skipped.write(f'<div class="skip" id="{anchor}">{heading}{_sample(skipped)}</div>\n'.encode())


def _entry(where: str, title: str, reasons: list[str], kind: str = "doubted") -> bytes:
    """An item of what needs a look. The title and the reasons are HTML."""
    heading = f'<p><b>{title}</b> <span class="facts">{text(where)}</span></p>'
    return f'<li class="{kind}">{heading}{listing("reasons", reasons)}</li>\n'.encode()


def _sample(skipped: Skipped) -> str:
    """A few of its cells, by which a reader can tell whether it was right to skip the table."""
    if skipped._region is None:
        return ""
    filled = (texts for row in skipped._region.grid.rows if not row.hidden and (texts := cells(row).values()))
    lines = []
    for texts in islice(filled, _SAMPLE_ROWS):
        lines.append(
            "".join(f"<span>{text(each, _LONGEST_SAMPLE)}</span>" for each in islice(texts, _SAMPLE_CELLS))
        )
    return listing("sample", lines)
