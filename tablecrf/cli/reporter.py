"""Tells the user how a run is going: messages, the progress bar, the log and the closing summary."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from tablecrf.atomic import close_quietly
from tablecrf.cli import panels
from tablecrf.cli.flags import as_typed
from tablecrf.cli.summary import Summary, by_reason
from tablecrf.cli.terminal import printable, say
from tablecrf.errors import DoubtError, OutputError, SourceError
from tablecrf.messages import Caution, Harm, as_caution, counted, placed
from tablecrf.run import Run
from tablecrf.run.results import HeldBack, Merged, doubts_in
from tablecrf.run.workers import Outcome
from tablecrf.sources.items import Notice
from tablecrf.table import NOT_PICKED, Extraction
from tablecrf.tidy.hint import Hint

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_BAR = 0.5
"""A shorter run shows no bar, which would only flicker. Chosen by eye."""


class Reporter(ExitStack):
    """Give it each outcome of a run with `add`, then call `finish`."""

    def __init__(
        self, run: Run, settings: Mapping[str, Any], *, on_stdout: bool, brief: bool = False
    ) -> None:
        """With `brief`, what is said of a single table or file goes only to the log."""
        super().__init__()
        self.summary = Summary()
        self._run, self._settings, self._brief = run, settings, brief
        self._noun = "page" if run.context.web.crawl else "document"
        self._quiet = settings.get("quiet", False)
        self._log = self._open_log(settings["log"]) if "log" in settings else None
        self._wants_bar = sys.stderr.isatty() and not self._quiet and not (on_stdout and sys.stdout.isatty())
        self._bar: Progress | None = None
        could_tidy = not brief and run.options.infer_types and not run.options.tidy
        self._hint = Hint() if could_tidy and (self._log or not self._quiet) else None
        self._started = time.monotonic()
        self._doubt = ""
        """The first reason for `--strict` to stop."""
        self._waiting: list[Outcome[Extraction]] = []
        self.callback(self._say_warnings)  # A run that fails never reaches `finish`.

    def add(self, outcome: Outcome[Extraction], *, waits: bool = False) -> None:
        """An extraction that `waits` is judged once it is loaded, since stored rows may settle a guess."""
        if isinstance(outcome, SourceError):
            self.summary.errors += 1
            self._tell(f"error: {outcome}", is_shown=True)
        elif isinstance(outcome, Notice):
            self.summary.passed_over.update(filter(None, [outcome.reason]))
            if outcome.warning:
                self._warn(placed(outcome.location, outcome.warning))
            else:
                self._tell(f"{outcome.location}: passed over: {outcome.reason}")
        else:
            self._add_extraction(outcome)
        if waits and isinstance(outcome, Extraction):
            self._waiting.append(outcome)
        else:
            self._judge(outcome)
        if self._wants_bar and time.monotonic() - self._started > _SECONDS_BEFORE_BAR:
            self._advance()

    def warn(self, warning: str) -> None:
        """For the writer."""
        if as_caution(warning).harm <= Harm.WRONG:
            self._doubt = self._doubt or warning
        self._warn(warning)

    def stop_on_doubt(self, *, is_loaded: bool = False) -> None:
        while is_loaded and self._waiting:
            self._judge(self._waiting.pop(0))
        if self._doubt and self._run.options.strict:
            raise DoubtError(self._doubt)

    def finish(self, error: Exception | None = None) -> None:
        self._say_warnings()
        for outcome in self._waiting:
            self._judge(outcome)
        summary, labels = self.summary, Path(self._settings.get("labels", ""))
        lines = [] if self._brief else list(summary.counts(self._noun))
        if self._brief and summary.without_table:
            why = f": skipped {by_reason(summary.skipped)}" if summary.skipped and not summary.tables else ""
            lines.append(
                f"no data table in {summary.without_table:,} of {counted(summary.documents, 'file')}{why}"
            )
        corpus = f"{labels.parent}/" if labels.name == "labels.jsonl" else "corrections/"
        lines += summary.verdicts(corpus, self._run.locations, as_typed(self._settings, panels.ANNOTATE))
        for line in filter(None, [*lines, self._hint.line() if self._hint else None]):
            self._tell(line, is_shown=not self._quiet)
        if error:
            self._tell(f"error: {error}", is_shown=True)

    def _add_extraction(self, extraction: Extraction) -> None:
        summary, source = self.summary, extraction.source
        summary.documents += not isinstance(extraction, Merged)
        summary.labels.update(extraction.label_counts)
        for warning in extraction.warnings:
            self._warn(placed(source, warning))
        for grid, taught in extraction.lessons.items():
            text = f"{source}: table {grid}: {taught}"
            summary.add_lesson(text, taught)
            self._tell(text)
        for table in extraction.tables:
            summary.tables += 1
            summary.records += len(table.rows)
            size = f"{counted(len(table.rows), 'record')}, {counted(len(table.columns), 'column')}"
            self._tell(f"{table.source}: table {table.table} kept as {table.name}: {size}")
            for warning in table.warnings:
                self._warn(placed(f"{table.source}: {table.name}", warning), is_shown=not self._brief)
        for skipped in extraction.skipped:
            self._tell(f"{skipped.source}: table {skipped.table} skipped: {skipped.reason}")
        reasons = Counter(skipped.reason for skipped in extraction.skipped)
        summary.skipped.update(reasons)
        if not extraction.tables and not isinstance(extraction, HeldBack):
            summary.without_table += 1
            why = f"no data table: skipped {by_reason(reasons)}" if reasons else "no table found"
            # When one table is picked from a folder, most documents give none.
            self._tell(f"{source}: {why}", is_shown=not (self._quiet or self._brief or NOT_PICKED in reasons))
        if self._hint:
            self._hint.look_at(extraction.tables)

    def _judge(self, outcome: Outcome[Extraction]) -> None:
        self._doubt = self._doubt or next(doubts_in(outcome), "")
        for table in outcome.tables if isinstance(outcome, Extraction) else ():
            self.summary.judge(table)

    def _warn(self, warning: str, *, is_shown: bool = True) -> None:
        self.summary.warnings += 1
        caution, is_shown = as_caution(warning), is_shown and not self._quiet
        if is_shown and caution.harm is not Harm.PROGRESS:
            self.summary.hold(caution)
        self._tell(f"warning: {warning}", is_shown=is_shown and caution.harm is Harm.PROGRESS)

    def _say_warnings(self) -> None:
        if self._bar:
            self._bar.stop()
        for line in self.summary.held_warnings(is_logged=bool(self._log)):
            say(line)

    def _tell(self, line: str, *, is_shown: bool = False) -> None:
        """The log gets every line."""
        if is_shown:
            say(line)
        if self._log:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            try:
                print(now, printable(line), file=self._log)
            except OSError as error:
                # The tables matter more than the log.
                text, self._log = f"{self._log.name}: the log stops here: {error.strerror}", None
                self._warn(Caution(Harm.PROGRESS, "broken log", text))

    def _open_log(self, path: str) -> TextIO:
        try:
            log = Path(path).open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
        except OSError as error:
            raise OutputError(f"{path}: cannot write the log: {error.strerror}") from error
        self.callback(close_quietly, log)
        return log

    def _advance(self) -> None:
        if self._bar is None:
            self._bar = self._start_bar()
        summary = self.summary
        done = summary.documents + summary.errors + summary.passed_over.total()
        expected = self._run.context.expected_pages
        if expected:  # It is an estimate, and the bar must not be full while work remains.
            expected = max(expected, done + 1)
        self._bar.update(
            self._bar.task_ids[0],
            completed=done,
            total=expected,
            description=f"{counted(summary.documents, self._noun)}, {counted(summary.tables, 'table')}",
        )

    def _start_bar(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        bar = Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False)
        bar.add_task("", total=None)
        return self.enter_context(bar)
