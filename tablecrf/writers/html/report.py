"""`--format html`: one page that needs no other file. It opens on the verdicts."""

from base64 import b64encode
from collections import Counter, defaultdict
from hashlib import sha256
from itertools import islice
from typing import BinaryIO

from tablecrf.grid import cells
from tablecrf.messages import counted
from tablecrf.table import Extraction, Skipped, Table
from tablecrf.writers.base import Encoder, Settings, Spool
from tablecrf.writers.html.card import badge, linked, table_card
from tablecrf.writers.html.concerns import Concern, concerns_of
from tablecrf.writers.html.markup import listing, prose, stylesheet, text
from tablecrf.writers.html.source import legend
from tablecrf.writers.html.words import explained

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
_ALL_TABLES = f"""<p id="to-top"><a href="#">↑ Top</a> · <a href="#all-tables">All tables</a></p>
<nav class="card" id="all-tables"><h2>All tables</h2><input type="search" aria-label="Search the tables"
placeholder="Search titles, files and columns" oninput="{_SEARCH}"><ol>
"""


class ReportEncoder(Encoder):
    """The summary comes first, so each part of the page waits in a temporary file."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        super().__init__(file, settings)
        self._parts: defaultdict[str, Spool] = defaultdict(Spool)
        self._counts = Counter(document=0, table=0, record=0)
        self._to_check = 0

    def write(self, extraction: Extraction) -> None:
        source = extraction.source
        if extraction.failure is not None:
            self._counts["failed file"] += 1
            self._add("files", _entry(source, "Could not be read", [prose(extraction.failure)], "failed"))
            return
        self._counts["document"] += 1
        told = {warning for table in extraction.tables for warning in table._document_warnings}
        if others := [prose(warning) for warning in extraction.warnings if warning not in told]:
            self._add("files", _entry(source, "The whole file", others))
        for table in extraction.tables:
            self._add_table(table)
        if extraction.skipped or not extraction.tables:
            skips = "".join(map(_skip, extraction.skipped)) or listing("notes", ["no table"])
            self._add("skipped", f"<h3>{text(source)}</h3>{skips}")
        self._counts.update("skipped table" for _ in extraction.skipped)

    def finish(self) -> None:
        counts = " · ".join(counted(count, noun) for noun, count in self._counts.items())
        self._copy(
            f'{_HEAD}<style>{stylesheet()}</style></head>\n<body class="tablecrf"><header>'
            f'<h1>tablecrf report</h1><p class="facts">{counts}</p></header>\n'
            f'<section class="card" id="to-check"><h2>{self._headline()}</h2><ol class="entries">',
            ["files", "reasons"],
            "</ol></section>",
        )
        if self._counts["table"] > 1:
            self._copy(_ALL_TABLES, ["check items", "sure items"], "</ol></nav>")
        self._copy(legend(), ["check cards", "sure cards"], "")
        if "skipped" in self._parts:
            self._copy(
                '<section class="card" id="skipped"><h2>Skipped tables</h2>', ["skipped"], "</section>"
            )
        self.file.write(b"</body></html>\n")

    def close(self) -> None:
        for spool in self._parts.values():
            spool.close()

    def _add(self, part: str, html: str) -> None:
        self._parts[part].write(f"{html}\n".encode())

    def _copy(self, opening: str, parts: list[str], closing: str) -> None:
        self.file.write(opening.encode())
        for part in parts:
            self._parts[part].copy_to(self.file)
        self.file.write(f"{closing}\n".encode())

    def _headline(self) -> str:
        if not self._counts["document"]:
            return "No source could be read" if self._parts else "There was no document to read"
        if not (tables := self._counts["table"]):
            return "No data table was found"
        sure = f"{tables - self._to_check:,} of {counted(tables, 'table')} sure"
        return f"{sure}, {self._to_check:,} to check" if self._to_check else sure

    def _add_table(self, table: Table) -> None:
        self._counts.update(table=1, record=len(table.rows))
        anchor, where = f"table-{self._counts['table']}", f"{table.source} · table {table.table}"
        concerns, verdict = concerns_of(table), table.verdict
        title = linked(Concern(table.title or table.name), anchor)
        columns = ", ".join(column.name for column in table.columns)
        facts = text(f"{where} · {counted(len(table.rows), 'record')} · {columns}")
        self._add(f"{verdict} items", f'<li>{badge(table)} {title} <span class="facts">{facts}</span></li>')
        self._add(f"{verdict} cards", table_card(table, concerns, _ROWS_IN_A_REPORT, anchor))
        if reasons := [linked(concern, anchor) for concern in concerns if concern.needs_check]:
            self._to_check += 1
            self._add("reasons", _entry(where, title, reasons))


def _entry(where: str, title: str, reasons: list[str], kind: str = "doubted") -> str:
    """An item of what needs a look. The title and the reasons are HTML."""
    heading = f'<p><b>{title}</b> <span class="facts">{text(where)}</span></p>'
    return f'<li class="{kind}">{heading}{listing("reasons", reasons, _REASONS_AT_THE_TOP)}</li>'


def _skip(skipped: Skipped) -> str:
    """With a few of its cells, by which a reader can tell whether it was right to skip the table."""
    region, lines = skipped._region, []
    filled = (cells(row).values() for row in (region.grid.rows if region else ()) if not row.hidden)
    for texts in islice(filter(None, filled), _SAMPLE_ROWS):
        shown = islice(texts, _SAMPLE_CELLS)
        lines.append("".join(f"<span>{text(each, _LONGEST_SAMPLE)}</span>" for each in shown))
    sure = f", {region.kind_confidence:.0%} sure" if region and region.kind == skipped.reason else ""
    heading = f"<p><b>Table {text(str(skipped.table))}</b>: {explained(skipped.reason)}{sure}</p>"
    return f'<div class="skip">{heading}{listing("sample", lines)}</div>'
