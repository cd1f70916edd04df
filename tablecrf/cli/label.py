"""`tablecrf label`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tablecrf.cli import panels
from tablecrf.cli.config import open_run
from tablecrf.cli.flags import with_flags
from tablecrf.cli.terminal import say
from tablecrf.errors import SourceError, UsageError
from tablecrf.labels import DATA_KINDS
from tablecrf.sources.items import Notice

if TYPE_CHECKING:
    from tablecrf.document import Document
    from tablecrf.labels import Labelling
    from tablecrf.model import Model
    from tablecrf.run.workers import Outcome

EXAMPLES = """Examples:

`tablecrf label page.html`

`tablecrf label page.html --table 2 --explain 7`

`tablecrf label pages/ --format jsonl > labels.jsonl`
"""


@with_flags(panels.READING, panels.MODEL, panels.FETCHING, panels.WORKERS, panels.LIMITS)
def label(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Files, folders, URLs, or -.")],
    output_format: Annotated[
        Literal["table", "jsonl"], typer.Option("--format", help="jsonl is the format of a corpus.")
    ] = "table",
    table: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this table: its index from 0, or a sheet's name.")
    ] = None,
    explain: Annotated[
        int | None, typer.Option(metavar="ROW", help="Show what decided this row, counted from 1.")
    ] = None,
    cells: Annotated[bool, typer.Option("--cells", help="Write jsonl, with the text of every cell.")] = False,
    **settings: Any,
) -> None:
    """Show the kind of every table, and the label and confidence of each row."""
    from tablecrf.pipeline import label_document

    if cells:
        output_format = "jsonl"
    if explain is not None and output_format == "jsonl":
        raise UsageError("--explain prints for people: leave out --format jsonl and --cells")
    failures: list[SourceError] = []
    with open_run(sources, settings) as run:
        labeller = partial(label_document, options=run.options, model=run.model, corrections=run.corrections)
        if output_format == "jsonl":
            for line in _found(run.map(partial(_annotations, labeller, cells)), failures):
                if table in (None, str(line["table"])):
                    sys.stdout.write(json.dumps(line) + "\n")
        else:
            labellings = _found(run.map(labeller), failures)
            chosen = (labelling for labelling in labellings if table in (None, str(labelling.grid.id)))
            if explain is None:
                shown = _show(chosen)
            else:
                shown = _explain(chosen, run.model, explain, any_kind=bool(table))
            if not shown and not failures:
                _report_nothing_found(table, explain)
    if failures:
        raise typer.Exit(1)


def _annotations(
    labeller: partial[list[Labelling]], with_cells: bool, document: Document
) -> list[dict[str, Any]]:
    """The lines of a corpus for one document. Made in the worker, so that whole grids are not sent back."""
    from tablecrf.corpus.regions import to_annotation

    lines = []
    for labelling in labeller(document):
        lines.append(to_annotation(labelling))
        if with_cells:
            grid = labelling.grid
            lines[-1]["cells"] = grid.in_source_order([row.own_texts() for row in grid.rows])
    return lines


def _found(outcomes: Iterable[Outcome[list[Any]]], failures: list[SourceError]) -> Iterator[Any]:
    """The results of every document. Errors and warnings are printed, and errors added to `failures`."""
    for outcome in outcomes:
        if isinstance(outcome, SourceError):
            failures.append(outcome)
            say(f"error: {outcome}")
        elif not isinstance(outcome, Notice):
            yield from outcome
        elif outcome.warning:
            say(f"warning: {outcome.location}: {outcome.warning}")


def _show(labellings: Iterable[Labelling]) -> bool:
    """Draw each table. False if there was none."""
    from tablecrf.cli.label_views import open_console, show_labelling

    console = open_console()
    shown = False
    for labelling in labellings:
        show_labelling(console, labelling)
        shown = True
    return shown


def _explain(labellings: Iterable[Labelling], model: Model, number: int, *, any_kind: bool) -> bool:
    """Explain the row with this number in each table that has one. False if none has."""
    from tablecrf.cli.label_views import open_console, show_explanation
    from tablecrf.regions.rows import explain

    console = open_console()
    shown = False
    for labelling in labellings:
        if not any_kind and labelling.kind not in DATA_KINDS:
            continue
        grid = labelling.grid
        for at, row in enumerate(grid.rows):
            if row.index + 1 == number:
                show_explanation(console, grid, number, explain(labelling, model, at))
                shown = True
    return shown


def _report_nothing_found(table: str | None, row: int | None) -> None:
    """It is an error only if the user asked for a certain table or row."""
    if row is not None:
        wanted = f"table {table}" if table else "data table"
        raise UsageError(f"no {wanted} found with a row {row}")
    if table:
        raise UsageError(f"no table {table} found")
    say("no table found")
