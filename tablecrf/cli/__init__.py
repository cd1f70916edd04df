"""The command line, a thin layer over the library.

Arguments come in. Results go to standard output, messages to standard error, and every failure becomes one
line and an exit status. `app` lists the commands, each of which has a module of its name. `panels` lists the
flags that they share, and says how to add one.

Every command's module is loaded for every run, so each imports its heavy parts inside its function.
"""

import gc
import io
import os
import signal
import sys
from typing import NoReturn

from tablecrf.atomic import discard_standard_output
from tablecrf.cli.terminal import say
from tablecrf.errors import TablecrfError, UsageError

_FAILED = 1
_WRONG_USAGE = 2
_SIGNAL_BASE = 128
"""As in POSIX shells, a process that a signal stops has this status plus the signal's number."""


class _Signalled(BaseException):
    """Unwinds the stack, so that partial output is removed. Typer would swallow a KeyboardInterrupt."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


def main() -> NoReturn:
    if sys.stdout is None:
        sys.exit("error: standard output is closed")
    _let_stdout_take_any_text()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and our matrices are small.
    gc.disable()  # Importing makes many objects and no garbage.
    from tablecrf.run.workers import collect_less_often

    collect_less_often()
    gc.enable()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _on_signal)
    status = _run(sys.argv[1:] or ["--help"])
    try:
        sys.stdout.flush()
    except OSError:
        discard_standard_output()
    gc.freeze()  # Python would walk every object once more on its way out.
    sys.exit(status)


def _let_stdout_take_any_text() -> None:
    """A file or a pipe gets UTF-8, as from `extract`. A terminal gets escapes for what it cannot show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _on_signal(number: int, frame: object) -> NoReturn:
    signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C does not wait for the cleaning up.
    raise _Signalled(number)


def _run(arguments: list[str]) -> int:
    """Run a command, and turn whatever ends it into one line and an exit status."""
    try:
        from tablecrf.cli.app import invoke  # Slow enough for Ctrl-C to come meanwhile.

        status = invoke(arguments)
        sys.stdout.flush()
    except _Signalled as stop:
        _say_with_notes("interrupted" if stop.number == signal.SIGINT else "terminated", stop)
        return _SIGNAL_BASE + stop.number
    except Exception as error:
        _say_with_notes(f"error: {_describe(error)}", error)
        if isinstance(error, UsageError):
            return _WRONG_USAGE
        return int(getattr(error, "exit_code", _FAILED))  # Typer's own errors carry their status.
    return status


def _say_with_notes(line: str, error: BaseException) -> None:
    """Notes are added as the stack unwinds, such as where an interrupted crawl is kept."""
    say("; ".join([line, *getattr(error, "__notes__", [])]))


def _describe(error: Exception) -> str:
    if isinstance(error, TablecrfError):
        return str(error)
    if hasattr(error, "format_message"):  # Typer's own, whose class has moved between releases.
        return f"{error.format_message()} (see --help)"
    if isinstance(error, BrokenPipeError):
        return "the pipe was closed before all the output was written"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error}"
