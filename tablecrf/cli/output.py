"""Sends the tables of a run to the output that the flags name, and reports on the way."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from tablecrf.atomic import is_stream
from tablecrf.cli import panels
from tablecrf.cli.config import open_run
from tablecrf.cli.overwriting import Inputs, OverwriteGuard
from tablecrf.cli.reporter import Reporter
from tablecrf.document import Identity
from tablecrf.errors import DoubtError, SourceError, UsageError
from tablecrf.run.workers import Outcome
from tablecrf.sources.items import Notice
from tablecrf.sources.media import NO_TABLE
from tablecrf.table import Extraction


class _NothingRead(Exception):
    """Abandons the output, so that a mistyped source does not replace an earlier result with nothing."""


def write_tables(sources: list[str], settings: dict[str, Any], config: str | None = None) -> int:
    """Extract from the sources, write the tables, and return the exit status."""
    from tablecrf.writers import open_writer
    from tablecrf.writers.formats import choose_format

    writing = {name: value for name, value in settings.items() if name in panels.OF_THE_WRITER}
    output = None
    if writing.get("output", "-") != "-":
        output = Path(writing["output"])
    format = choose_format(writing.get("format"), output)
    if settings.get("crawl") and "state" not in settings:
        settings["state"] = _default_state(output)
    other_inputs = [config, settings.get("labels"), settings.get("model")]
    inputs = Inputs([*sources, *filter(None, other_inputs)])
    _check_destinations(inputs, output, writing.get("db"), settings.get("log"))
    if output is not None:
        inputs.refuse_to_mix(output, format)
    on_stdout = output is None and "db" not in writing
    # To append, a table may have to be read again in the types that the database stores.
    adds_rows = writing.get("if_exists", "fail") not in ("fail", "replace")
    updates = writing.get("if_exists") == "update"
    with open_run(sources, settings) as run, Reporter(run, settings, on_stdout=on_stdout) as reporter:
        outcomes = run.extractions(keep_regions=format == "html" or adds_rows)
        merges = run.options.merge or run.options.name is not None
        guard = OverwriteGuard(inputs, merges=merges and format != "html")  # A report lists what it lacks.
        check = partial(reporter.stop_on_doubt, is_loaded=True)
        opened = open_writer(
            **writing, warn=reporter.warn, guard=guard, options=run.options, last_check=check
        )
        try:
            with opened as writer:
                for outcome in outcomes:
                    if extraction := _to_write(outcome, format, updates=updates):
                        writer.write(extraction)
                    guard.add(outcome)
                    reporter.add(outcome, waits=updates)
                reporter.stop_on_doubt()
                # A report says so itself, and an old one would pass for that of this run.
                if reporter.summary.errors and not reporter.summary.documents and format != "html":
                    raise _NothingRead
        except DoubtError as error:
            # Not raised, or a crawl would be kept as unfinished, and tomorrow's would read today's pages.
            reporter.finish(error)
            return error.exit_code
        except _NothingRead:
            pass
        reporter.finish()
    return 1 if reporter.summary.errors else 0


def _to_write(outcome: Outcome[Extraction], format: str, *, updates: bool) -> Extraction | None:
    if isinstance(outcome, SourceError):
        return Extraction(outcome.location, failure=outcome.cause) if format == "html" else None
    if not isinstance(outcome, Notice):
        return outcome
    if updates and outcome.reason == NO_TABLE:
        # A crawl reads no further in such a page, whose earlier rows must go all the same.
        return Extraction(outcome.location, identity=Identity(outcome.location, ""))
    return None


def _check_destinations(inputs: Inputs, output: Path | None, db: str | None, log: str | None) -> None:
    """Those that are known before the run. The writer asks about files that are named after tables."""
    results = [Path(path) for path in (output, db) if path]
    for path in results:
        inputs.refuse_to_overwrite(path)
    if log and not is_stream(Path(log)):
        inputs.refuse_to_overwrite(Path(log))
        if os.path.realpath(log) in map(os.path.realpath, results):
            raise UsageError(f"--log {log} is also the output")


def _default_state(output: Path | None) -> str:
    """A file beside the output or, where there is none, a folder in the user's cache."""
    if output is not None and not is_stream(output):
        return f"{output.resolve()}.state"
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return f"{Path(cache, 'tablecrf')}{os.sep}"
