"""The lines of the closing summary that say how many tables are sure, and where to look in the others."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tablecrf.cli import panels
from tablecrf.cli.flags import as_typed
from tablecrf.messages import counted
from tablecrf.sources.context import is_url
from tablecrf.table import Table

_MOST_NAMED = 5
"""Of tables, sources, rows or columns. Chosen by eye."""


class Verdicts:
    def __init__(self, sources: Sequence[str], settings: Mapping[str, Any]) -> None:
        self._given, self._settings = sources, settings
        self._tables = self._sure = 0
        self._lines: list[str] = []
        self._to_open: dict[str, None] = {}

    def add(self, table: Table) -> None:
        self._tables += 1
        if table.verdict == "sure":
            self._sure += 1
        elif len(self._lines) < _MOST_NAMED:
            self._lines.append(f"check {table.source}: {table.name}: {_where(table)}")
        if table.verdict == "check":
            doubted = [part for part in table._parts if part.verdict == "check"]
            self._to_open |= dict.fromkeys(part.source for part in doubted or [table])

    def lines(self) -> Iterator[str]:
        yield from self._lines
        sure = f"{self._sure:,} of {counted(self._tables, 'table')} sure"
        if self._tables:
            yield f"{sure}; to check the rest: {self._command()}" if self._lines else sure

    def _command(self) -> str:
        sources = list(self._to_open)
        if len(sources) > _MOST_NAMED or not all(map(os.path.isfile, sources)):
            # A member of an archive is reached through the archive, and a crawled page by its own address.
            pages = list(filter(is_url, sources))[:_MOST_NAMED] if any(map(is_url, self._given)) else []
            sources = [source for source in self._given if not is_url(source)] + pages
        labels = Path(self._settings.get("labels", ""))
        corpus = labels.parent if labels.name == "labels.jsonl" else "corrections"
        flags = as_typed(self._settings, panels.ANNOTATE)
        return shlex.join(["tablecrf", "annotate", f"{corpus}/", *sources, *flags])


def _where(table: Table) -> str:
    findings = [finding for finding in table.findings if finding.needs_check]
    codes = list(dict.fromkeys(finding.code for finding in findings))
    # The rows of a merged table are in several sources.
    rows = [] if table._parts[1:] else sorted({row for finding in findings for row in finding.rows})
    columns = list(dict.fromkeys(column for finding in findings for column in finding.columns))
    places = [f"{noun} {_some(some)}" for noun, some in (("row", rows), ("column", columns)) if some]
    return "; ".join([_some(codes), *places]) if places else findings[0].text


def _some(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:_MOST_NAMED])) + (", …" if len(items) > _MOST_NAMED else "")
