"""The command line: a thin layer over the library. Results go to stdout, and all else to stderr."""

import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

from tablecrf.cli import annotate, evaluate, extract, label, train
from tablecrf.cli.flags import read_plainly
from tablecrf.cli.panels import EXTRACT
from tablecrf.cli.terminal import say
from tablecrf.errors import TablecrfError, UsageError
from tablecrf.run.workers import collect_less_often

app = typer.Typer(
    help="Turn tables made for people (web pages, spreadsheets, CSV) into correct, typed SQL.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(epilog=extract.EXAMPLES)(extract.extract)
app.command(epilog=label.EXAMPLES)(label.label)
app.command(epilog=train.EXAMPLES)(train.train)
app.command(epilog=evaluate.EXAMPLES)(evaluate.evaluate)
app.command(epilog=annotate.EXAMPLES)(annotate.annotate)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("tablecrf", version("tablecrf"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


class _Signalled(BaseException):
    """Unwinds as KeyboardInterrupt does, which typer would swallow, so that partial output is removed."""


def _on_signal(number: int, frame: object) -> NoReturn:
    signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C does not wait for the cleaning up.
    raise _Signalled(number)


def main() -> NoReturn:
    collect_less_often()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _on_signal)
    status = _run(sys.argv[1:] or ["--help"])
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    """Run a command, and turn whatever ends it into one line and an exit status."""
    try:
        _invoke(arguments)
        sys.stdout.flush()
    except typer.Exit as done:
        return done.exit_code
    except _Signalled as stop:
        word = "interrupted" if stop.args[0] == signal.SIGINT else "terminated"
        say("; ".join([word, *getattr(stop, "__notes__", [])]))
        return 128 + int(stop.args[0])
    except Exception as error:
        say("; ".join([f"error: {_describe(error)}", *getattr(error, "__notes__", [])]))
        return 2 if isinstance(error, UsageError) else int(getattr(error, "exit_code", 1))
    return 0


def _invoke(arguments: list[str]) -> None:
    if arguments[0] == "extract" and (given := read_plainly(arguments[1:], EXTRACT)):
        extract.extract(**given)
        return
    command = typer.main.get_command(app)
    # Not `command.main`, which ends in silence on a closed pipe.
    with command.make_context("tablecrf", arguments) as context:
        command.invoke(context)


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
