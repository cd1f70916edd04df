"""`tablecrf extract`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from tablecrf.atomic import is_stream
from tablecrf.cli import panels
from tablecrf.cli.flags import with_flags
from tablecrf.cli.reporter import Reporter
from tablecrf.errors import UsageError
from tablecrf.run import Run
from tablecrf.table import Extraction

EXAMPLES = """Examples:

`tablecrf extract page.html | sqlite3 tables.db`

`tablecrf extract reports/ --jobs 2 --format csv -o tables/`

`tablecrf extract budget.xlsx --db postgresql://localhost/news`

`tablecrf extract https://example.org/ --crawl --max-pages 200 -o site.sql`
"""

_WRITER_SETTINGS = ("output", "format", "dialect", "db", "if_exists", "csv_escape")


class _NothingRead(Exception):
    """Abandons the output, so that a mistyped source does not replace an earlier result with nothing."""


@with_flags(*panels.EXTRACT)
def extract(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Files, folders, URLs, WARC archives, or - for stdin."),
    ] = None,
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="Read options and sources from TOML. Flags win.")
    ] = None,
    **settings: Any,
) -> None:
    """Extract the data tables of pages, workbooks and CSV files. The default output is a SQLite script."""
    if config is not None:
        from tablecrf.cli.config import read_config

        settings = _overlay(read_config(config, panels.EXTRACT), settings)
    configured = settings.pop("sources", None)
    sources = sources or configured
    if not sources:
        raise UsageError("name at least one SOURCE: a file, a folder, a URL, or - for standard input")
    if _write_tables(sources, settings):
        raise typer.Exit(1)


def _overlay(configured: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    if "output" in given or "db" in given:  # One destination replaces the other.
        configured = {name: value for name, value in configured.items() if name not in ("output", "db")}
    return configured | given


def _write_tables(sources: list[str], settings: dict[str, Any]) -> int:
    """Returns the number of sources that failed."""
    from tablecrf.writers import open_writer
    from tablecrf.writers.formats import choose_format

    writing = {name: settings.pop(name) for name in _WRITER_SETTINGS if name in settings}
    quiet, log = settings.pop("quiet", False), settings.pop("log", None)
    output = None if writing.get("output", "-") == "-" else Path(writing["output"])
    if output is not None:
        _protect_sources(sources, output)
    if settings.get("crawl") and "state" not in settings:
        settings["state"] = _default_state(output)
    on_stdout = output is None and "db" not in writing
    with (
        Run(sources, **settings) as run,
        Reporter(run.context, quiet=quiet, log=log, results_on_stdout=on_stdout) as reporter,
    ):
        is_report = choose_format(writing.get("format"), output) == "html"
        outcomes = run.extractions(keep_regions=is_report)
        with suppress(_NothingRead), open_writer(**writing, warn=reporter.warn) as writer:
            for outcome in outcomes:
                if isinstance(outcome, Extraction):
                    writer.write(outcome)
                reporter.add(outcome)
            if reporter.summary.errors and not reporter.summary.documents:
                raise _NothingRead
        reporter.finish()
    return reporter.summary.errors


def _protect_sources(sources: list[str], output: Path) -> None:
    for source in sources:
        try:
            is_same = output.is_file() and output.samefile(source)
        except OSError:
            continue
        if is_same:
            raise UsageError(f"-o {output} is also a source, and would be overwritten")


def _default_state(output: Path | None) -> str:
    """A file beside the output or, where there is none, a folder in the user's cache."""
    if output is not None and not is_stream(output):
        return f"{output.resolve()}.state"
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return f"{Path(cache, 'tablecrf')}{os.sep}"
