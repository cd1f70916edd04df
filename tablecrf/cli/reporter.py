"""Tells the user how a run is going: messages, the progress bar, the log and the closing summary."""

from __future__ import annotations

import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from tablecrf.atomic import close_quietly
from tablecrf.cli.summary import Event, Summary, WarningsByCause, events
from tablecrf.cli.terminal import printable, say
from tablecrf.cli.verdicts import Verdicts
from tablecrf.errors import OutputError
from tablecrf.messages import Caution, Harm, as_caution, counted
from tablecrf.run import Run
from tablecrf.run.strict import Doubts
from tablecrf.run.workers import Outcome
from tablecrf.table import Extraction
from tablecrf.tidy.hint import Hint

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_BAR = 0.5
"""A shorter run shows no bar, which would only flicker. Chosen by eye."""


class Reporter(ExitStack):
    """Give it each outcome of a run with `add`, then call `finish`."""

    def __init__(
        self,
        run: Run,
        settings: Mapping[str, Any],
        *,
        quiet: bool,
        log: str | None,
        results_on_stdout: bool,
        brief: bool = False,
    ) -> None:
        """With `brief`, what is said of a single table or file goes only to the log."""
        super().__init__()
        context = run.context
        self._verdicts, self._doubts = Verdicts(run.locations, settings), Doubts()
        self._waiting: list[Outcome[Extraction]] = []
        self.summary = Summary()
        self._context = context
        self._brief = brief
        self._noun = "page" if context.web.crawl else "document"
        self._shown = {"error"} if quiet else {"error", "warning", "note"}
        self._log = None if log is None else self._open_log(log)
        results_on_screen = results_on_stdout and sys.stdout.isatty()
        self._wants_bar = sys.stderr.isatty() and not quiet and not results_on_screen
        self._bar: Progress | None = None
        is_heard = not (quiet and log is None)
        self._hint = (
            Hint()
            if is_heard and not brief and context.options.infer_types and not context.options.tidy
            else None
        )
        self._started = time.monotonic()
        self._held = WarningsByCause()
        self.callback(self._say_warnings)  # A run that fails never reaches `finish`.

    def add(self, outcome: Outcome[Extraction], *, waits: bool = False) -> None:
        """An outcome that `waits` is judged once it is loaded, since stored rows may settle a guess."""
        if waits and isinstance(outcome, Extraction):
            self._waiting.append(outcome)
        else:
            self._judge(outcome)
        self.summary.add(outcome)
        if self._hint and isinstance(outcome, Extraction):
            self._hint.look_at(outcome.tables)
        for event in events(outcome, brief=self._brief):
            self._tell(event)
        if self._wants_bar and time.monotonic() - self._started > _SECONDS_BEFORE_BAR:
            self._advance()

    def warn(self, text: str) -> None:
        self.summary.warnings += 1
        self._doubts.warn(text)
        self._tell(Event("warning", text))

    def judge_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for outcome in waiting:
            self._judge(outcome)

    def stop_on_doubt(self) -> None:
        if self._context.options.strict:
            self._doubts.stop()

    def _judge(self, outcome: Outcome[Extraction]) -> None:
        self._doubts.add(outcome)
        for table in outcome.tables if isinstance(outcome, Extraction) else ():
            self._verdicts.add(table)

    def finish(self, error: Exception | None = None) -> None:
        self._say_warnings()
        self.judge_waiting()
        counts = self.summary.brief_lines() if self._brief else self.summary.lines(self._noun)
        for line in [*counts, *self._verdicts.lines()]:
            self._tell(Event("note", line))
        if self._hint and (hint := self._hint.line()):
            self._tell(Event("note", hint))
        if error:
            self._tell(Event("error", str(error)))

    def _say_warnings(self) -> None:
        if self._bar:
            self._bar.stop()
        held, self._held = self._held, WarningsByCause()
        for line in held.lines():
            say(line)
        if held.hides_some and not self._log:
            say("one example of each cause is shown: --log FILE lists them all")

    def _tell(self, event: Event) -> None:
        line = f"{event.level}: {event.text}" if event.level in ("error", "warning") else event.text
        if event.level in self._shown:
            if event.level == "warning" and as_caution(event.text).harm is not Harm.PROGRESS:
                self._held.add(as_caution(event.text))
            else:
                say(line)
        if self._log:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            try:
                print(now, printable(line), file=self._log)
            except OSError as error:
                # The tables matter more than the log.
                name, self._log = self._log.name, None
                self.warn(
                    Caution(Harm.PROGRESS, "broken log", f"{name}: the log stops here: {error.strerror}")
                )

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
        expected = self._context.expected_pages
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
