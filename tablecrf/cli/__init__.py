"""The command line: a thin layer over the library. Results go to stdout, and all else to stderr."""

import gc
import signal
import sys
from typing import NoReturn

from tablecrf.atomic import discard_standard_output
from tablecrf.cli.extraction import write_tables
from tablecrf.cli.flags import read_plainly
from tablecrf.cli.panels import EXTRACT
from tablecrf.cli.terminal import say
from tablecrf.errors import TablecrfError, UsageError
from tablecrf.run.workers import collect_less_often


class _Signalled(BaseException):
    """Unwinds as KeyboardInterrupt does, which typer would swallow, so that partial output is removed."""


def _on_signal(number: int, frame: object) -> NoReturn:
    signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C does not wait for the cleaning up.
    raise _Signalled(number)


def main() -> NoReturn:
    if sys.stdout is None:
        sys.exit("error: standard output is closed")
    collect_less_often()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _on_signal)
    status = _run(sys.argv[1:] or ["--help"])
    try:
        sys.stdout.flush()
    except OSError:
        discard_standard_output()
    gc.freeze()  # Python would walk every object once more on its way out.
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    """Run a command, and turn whatever ends it into one line and an exit status."""
    try:
        status = _invoke(arguments)
        sys.stdout.flush()
    except _Signalled as stop:
        word = "interrupted" if stop.args[0] == signal.SIGINT else "terminated"
        say("; ".join([word, *getattr(stop, "__notes__", [])]))
        return 128 + int(stop.args[0])
    except Exception as error:
        say("; ".join([f"error: {_describe(error)}", *getattr(error, "__notes__", [])]))
        return 2 if isinstance(error, UsageError) else int(getattr(error, "exit_code", 1))
    return status


def _invoke(arguments: list[str]) -> int:
    if arguments[0] == "extract" and (plain := read_plainly(arguments[1:], EXTRACT)):
        return write_tables(*plain)
    from tablecrf.cli.app import invoke

    return invoke(arguments)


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
