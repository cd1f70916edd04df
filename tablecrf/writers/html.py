"""The notebook view of a table, and `--format html`: one page that needs no other file and runs nothing."""

from collections import Counter
from typing import BinaryIO

from tablecrf.messages import counted
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import Encoder, Settings, Spool
from tablecrf.writers.html_views import doubtful_rows, legend, listing, stylesheet, table_view, text

_ROWS_IN_A_NOTEBOOK = 18
_ROWS_IN_A_REPORT = 120
_MOST_LINKS = 50
_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tablecrf report</title>
"""


def notebook_view(table: Table) -> str:
    # Without these classes, Jupyter would typeset what stands between two dollar signs.
    opening = f'<style>{stylesheet()}</style><div class="tablecrf tex2jax_ignore mathjax_ignore">'
    return f"{opening}{table_view(table, _ROWS_IN_A_NOTEBOOK)}{legend() if table._region else ''}</div>"


class ReportEncoder(Encoder):
    """The summary comes first, so the tables wait in temporary files."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        super().__init__(file, settings)
        self._tables, self._remarks = Spool(), Spool()
        self._counts = Counter(document=0, table=0, record=0)
        self._to_check: list[str] = []

    def write(self, extraction: Extraction) -> None:
        self._counts["document"] += 1
        for table in extraction.tables:
            self._add(table)
        if extraction.skipped:
            self._counts["skipped table"] += len(extraction.skipped)
        if extraction.skipped or extraction.warnings or not extraction.tables:
            self._remarks.write(_remarks(extraction).encode())

    def finish(self) -> None:
        counts = " · ".join(counted(count, noun) for noun, count in self._counts.items())
        more = f" and {len(self._to_check) - _MOST_LINKS:,} more" if len(self._to_check) > _MOST_LINKS else ""
        links = f"<p>To check: {', '.join(self._to_check[:_MOST_LINKS])}{more}</p>" if self._to_check else ""
        self.file.write(
            f'{_HEAD}<style>{stylesheet()}</style></head>\n<body class="tablecrf"><header>'
            f'<h1>tablecrf report</h1><p class="facts">{counts}</p>{links}{legend()}</header>\n'.encode()
        )
        self._tables.copy_to(self.file)
        if self._remarks.tell():
            self.file.write(b'<section class="card"><h2>Skipped tables and other warnings</h2>\n')
            self._remarks.copy_to(self.file)
            self.file.write(b"</section>")
        self.file.write(b"</body></html>\n")

    def close(self) -> None:
        self._tables.close()
        self._remarks.close()

    def _add(self, table: Table) -> None:
        self._counts.update(table=1, record=len(table.rows))
        anchor = f"table-{self._counts['table']}"
        if table.warnings or (table._region and next(doubtful_rows(table._region), None) is not None):
            self._to_check.append(f'<a href="#{anchor}">{text(table.name)}</a>')
        self._tables.write(f'<div id="{anchor}">{table_view(table, _ROWS_IN_A_REPORT)}</div>\n'.encode())


def _remarks(extraction: Extraction) -> str:
    by_reason: dict[str, list[str]] = {}
    for skipped in extraction.skipped:
        by_reason.setdefault(skipped.reason, []).append(str(skipped.table))
    lines = [f"{reason}: table{'s' * (len(ids) > 1)} {', '.join(ids)}" for reason, ids in by_reason.items()]
    skips = listing("notes", lines if lines or extraction.tables else ["no table"])
    return f"<h3>{text(extraction.source)}</h3>{listing('warnings', extraction.warnings)}{skips}\n"
