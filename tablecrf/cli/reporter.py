"""Tells the user how a run is going: messages, the progress bar, the log and the closing summary."""

from __future__ import annotations

import sys
import time
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from tablecrf.atomic import close_quietly
from tablecrf.cli.terminal import printable, say
from tablecrf.errors import OutputError
from tablecrf.messages import counted
from tablecrf.run.workers import Outcome
from tablecrf.sources.context import Context
from tablecrf.table import Extraction

if TYPE_CHECKING:
    from rich.progress import Progress

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tablecrf.errors import SourceError
from tablecrf.labels import LABEL_NAMES
from tablecrf.run.results import HeldBack, Merged
from tablecrf.sources.items import Notice

_SECONDS_BEFORE_BAR = 0.5


class Reporter(ExitStack):
    def __init__(self, context: Context, *, quiet: bool, log: str | None, results_on_stdout: bool) -> None:
        super().__init__()
        self.summary = Summary()
        self._context = context
        self._noun = "page" if context.web.crawl else "document"
        self._shown = {"error"} if quiet else {"error", "warning", "note"}
        self._log = None if log is None else self._open_log(log)
        self._wants_bar = (
            not quiet and sys.stderr.isatty() and not (results_on_stdout and sys.stdout.isatty())
        )
        self._bar: Progress | None = None
        self._started = time.monotonic()

    def add(self, outcome: Outcome[Extraction]) -> None:
        self.summary.add(outcome)
        for event in events(outcome):
            self._tell(event)
        if self._wants_bar and time.monotonic() - self._started > _SECONDS_BEFORE_BAR:
            self._advance()

    def warn(self, text: str) -> None:
        self.summary.warnings += 1
        self._tell(Event("warning", text))

    def finish(self) -> None:
        if self._bar:
            self._bar.stop()
        for line in self.summary.lines(self._noun):
            self._tell(Event("note", line))

    def _tell(self, event: Event) -> None:
        line = f"{event.level}: {event.text}" if event.level in ("error", "warning") else event.text
        if event.level in self._shown:
            say(line)
        if self._log:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            try:
                print(now, printable(line), file=self._log)
            except OSError as error:
                # The tables matter more than the log.
                name, self._log = self._log.name, None
                self.warn(f"{name}: the log stops here: {error.strerror}")

    def _open_log(self, path: str) -> TextIO:
        try:
            log = Path(path).open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
        except OSError as error:
            raise OutputError(f"{path}: cannot write the log: {error.strerror}") from error
        self.callback(close_quietly, log)
        return log

    def _advance(self) -> None:
        bar = self._bar = self._bar or self._start_bar()
        summary = self.summary
        done = summary.documents + summary.errors + summary.passed_over.total()
        expected = self._context.expected_pages
        bar.update(
            bar.task_ids[0],
            completed=done,
            total=expected and max(expected, done + 1),
            description=f"{counted(summary.documents, self._noun)}, {counted(summary.tables, 'table')}",
        )

    def _start_bar(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        bar = Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False)
        bar.add_task("", total=None)
        return self.enter_context(bar)


# Puts the outcomes of a run into words: a line for each event, and the closing summary.


class Event(NamedTuple):
    level: Literal["error", "warning", "note", "detail"]
    """Details go only to the log."""
    text: str


def events(outcome: Outcome[Extraction]) -> Iterator[Event]:
    if isinstance(outcome, SourceError):
        yield Event("error", str(outcome))
    elif not isinstance(outcome, Notice):
        yield from _extraction_events(outcome)
    elif outcome.warning:
        yield Event("warning", f"{outcome.location}: {outcome.warning}")
    else:
        yield Event("detail", f"{outcome.location}: passed over: {outcome.reason}")


def _extraction_events(extraction: Extraction) -> Iterator[Event]:
    for warning in extraction.warnings:
        yield Event("warning", f"{extraction.source}: {warning}")
    for table in extraction.tables:
        size = f"{counted(len(table.rows), 'record')}, {counted(len(table.columns), 'column')}"
        yield Event("detail", f"{table.source}: table {table.table} kept as {table.name}: {size}")
        for warning in table.warnings:
            yield Event("warning", f"{table.source}: {table.name}: {warning}")
    for skipped in extraction.skipped:
        yield Event("detail", f"{skipped.source}: table {skipped.table} skipped: {skipped.reason}")
    if not extraction.tables and not isinstance(extraction, HeldBack):
        reasons = Counter(skipped.reason for skipped in extraction.skipped)
        why = f"no data table: skipped {_by_reason(reasons)}" if reasons else "no table found"
        yield Event("note", f"{extraction.source}: {why}")


@dataclass
class Summary:
    documents: int = 0
    tables: int = 0
    records: int = 0
    warnings: int = 0
    errors: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    passed_over: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Outcome[Extraction]) -> None:
        if isinstance(outcome, SourceError):
            self.errors += 1
        elif isinstance(outcome, Notice):
            self.warnings += bool(outcome.warning)
            self.passed_over.update([outcome.reason] if outcome.reason else [])
        else:
            self.documents += not isinstance(outcome, Merged)
            self.tables += len(outcome.tables)
            self.records += sum(len(table.rows) for table in outcome.tables)
            self.warnings += len(outcome.warnings) + sum(len(table.warnings) for table in outcome.tables)
            self.skipped.update(skipped.reason for skipped in outcome.skipped)
            self.labels.update(outcome.label_counts)

    def lines(self, noun: str = "document") -> Iterator[str]:
        yield (
            f"{counted(self.documents, noun)} read: {counted(self.tables, 'table')} kept with "
            f"{counted(self.records, 'record')}, {counted(self.warnings, 'warning')}, "
            f"{counted(self.errors, 'error')}"
        )
        rows = ", ".join(f"{self.labels[letter]:,} {name} ({letter})" for letter, name in LABEL_NAMES.items())
        yield f"rows by label: {rows}"
        if self.skipped:
            yield f"tables skipped: {_by_reason(self.skipped)}"
        if self.passed_over:
            yield f"passed over: {_by_reason(self.passed_over)}"


def _by_reason(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
