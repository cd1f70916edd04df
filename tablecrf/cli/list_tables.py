"""`tablecrf list`."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import typer

from tablecrf.cli import panels
from tablecrf.cli.config import open_run, sources_and_settings
from tablecrf.cli.extract import Config, Sources
from tablecrf.cli.flags import with_flags
from tablecrf.cli.reporter import Reporter
from tablecrf.cli.terminal import printable, say
from tablecrf.finding import Query
from tablecrf.messages import counted, shortened
from tablecrf.run import Run
from tablecrf.table import Extraction, Table

EXAMPLES = """Examples:

`tablecrf list report.html`

`tablecrf list reports/ --search "net income"`

`tablecrf list reports/ --joins population_by_county`
"""

# Chosen by eye, for a wide terminal.
_LONGEST_TITLE = 56
_LONGEST_COLUMNS = 44

Entry = dict[str, Any]
"""What is shown of one table: a line of `--format jsonl`."""


@with_flags(
    panels.FINDING,
    panels.OUTPUT.only("name", "prefix"),
    *(panel for panel in panels.EXTRACT if panel is not panels.OUTPUT),
)
def list_tables(
    sources: Sources = None,
    output_format: Annotated[
        Literal["table", "jsonl"], typer.Option("--format", help="jsonl gives a line of JSON for each table.")
    ] = "table",
    config: Config = None,
    **settings: Any,
) -> None:
    """Show a line for each table that `extract` would give: its id, title, size, columns and verdict."""
    sources, settings = sources_and_settings(sources, config, settings)
    query = Query(search=settings.get("search"), joins=settings.get("joins"))
    with open_run(sources, settings) as run, Reporter(run, settings, on_stdout=False, brief=True) as reporter:
        entries = [
            entry if join is None else entry | {"shared": join.shared, "join": join.sql}
            for entry, join in query.find(_tables(run, reporter), keep=_entry)
        ]
        if output_format == "jsonl":
            for entry in entries:
                print(json.dumps(entry))
        else:
            _show(entries, with_sources=reporter.summary.documents > 1)
        sys.stdout.flush()  # Before the summary, where both go to one pipe.
        if query.search is None and query.joins is None:  # The summary is of all tables.
            reporter.finish()
    if not entries and reporter.summary.tables and not settings.get("quiet"):
        wanted = f"has any of {query.search!r}" if query.joins is None else f"shares a key with {query.joins}"
        say(f"{counted(reporter.summary.tables, 'table')} read, and none {wanted}")
    raise typer.Exit(1 if reporter.summary.errors else 0)


def _tables(run: Run, reporter: Reporter) -> Iterator[Table]:
    for outcome in run.extractions():
        reporter.add(outcome)
        if isinstance(outcome, Extraction):
            yield from outcome.tables


def _entry(table: Table) -> Entry:
    from tablecrf.writers.jsonl import judgement

    return {
        "name": table.name,
        "source": table.source,
        "table": table.table,
        "kind": table.kind,
        "title": table.title,
        "records": len(table.rows),
        "totals": len(table.aggregates),
        "columns": [column.name for column in table.columns],
        **judgement(table),
    }


def _show(entries: list[Entry], *, with_sources: bool) -> None:
    from rich.cells import cell_len, set_cell_size  # These know that a Chinese character is two wide.

    if not entries:
        return
    lines = [["source", "table", "title", "size", "columns", "verdict", "name"], *map(_cells, entries)]
    if not with_sources:
        lines = [line[1:] for line in lines]
    widths = [max(map(cell_len, column)) for column in zip(*lines)]
    for line, entry in zip(lines, [{}, *entries]):
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
        if "join" in entry:
            print(f"    {entry['join']}  -- {counted(entry['shared'], 'value')} in common")


def _cells(entry: Entry) -> list[str]:
    cells = [
        entry["source"],
        str(entry["table"]),
        shortened(entry["title"] or "", _LONGEST_TITLE),
        f"{entry['records']:,} x {len(entry['columns']):,}",
        shortened(", ".join(entry["columns"]), _LONGEST_COLUMNS),
        entry["verdict"],
        entry["name"],
    ]
    return list(map(printable, cells))
