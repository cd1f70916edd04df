"""Sends the tables of a run to the output that the flags name, and reports on the way."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from tablecrf.atomic import is_stream
from tablecrf.cli import panels
from tablecrf.cli.reporter import Reporter
from tablecrf.errors import UsageError
from tablecrf.options import Options
from tablecrf.run import Run
from tablecrf.table import Extraction

_WRITER_SETTINGS = [flag.name for flag in panels.OUTPUT.flags if not hasattr(Options, flag.name)]


class _NothingRead(Exception):
    """Abandons the output, so that a mistyped source does not replace an earlier result with nothing."""


def write_tables(sources: list[str], settings: dict[str, Any]) -> int:
    """Extract from the sources, write the tables, and return the exit status."""
    from tablecrf.writers import open_writer
    from tablecrf.writers.formats import choose_format

    writing = {name: settings.pop(name) for name in _WRITER_SETTINGS if name in settings}
    quiet, log = settings.pop("quiet", False), settings.pop("log", None)
    output = None
    if writing.get("output", "-") != "-":
        output = Path(writing["output"])
    format = choose_format(writing.get("format"), output)
    if output is not None and (source := _overwritten(sources, output, format)):
        raise UsageError(f"-o {output} could overwrite {source}, which is also a source")
    if settings.get("crawl") and "state" not in settings:
        settings["state"] = _default_state(output)
    on_stdout = output is None and "db" not in writing
    with (
        Run(sources, **settings) as run,
        Reporter(run.context, quiet=quiet, log=log, results_on_stdout=on_stdout) as reporter,
    ):
        outcomes = run.extractions(keep_regions=format == "html")
        with suppress(_NothingRead), open_writer(**writing, warn=reporter.warn) as writer:
            for outcome in outcomes:
                if isinstance(outcome, Extraction):
                    writer.write(outcome)
                reporter.add(outcome)
            if reporter.summary.errors and not reporter.summary.documents:
                raise _NothingRead
        reporter.finish()
    return 1 if reporter.summary.errors else 0


def _overwritten(sources: list[str], output: Path, format: str) -> str | None:
    """A source that the output would replace. In a folder, a table's file may get a source's name."""
    for source in map(Path, sources):
        with suppress(OSError):
            if source.is_dir():
                clashes = output.samefile(source) and format in ("csv", "html")
            elif output.is_dir():
                clashes = output.samefile(source.parent) and source.suffix.lower() == f".{format}"
            else:
                clashes = output.is_file() and output.samefile(source)
            if clashes:
                return str(source)
    return None


def _default_state(output: Path | None) -> str:
    """A file beside the output or, where there is none, a folder in the user's cache."""
    if output is not None and not is_stream(output):
        return f"{output.resolve()}.state"
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return f"{Path(cache, 'tablecrf')}{os.sep}"
