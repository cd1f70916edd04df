"""`tablecrf label`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tablecrf.cli import panels
from tablecrf.cli.flags import with_flags
from tablecrf.cli.terminal import say
from tablecrf.errors import SourceError, UsageError
from tablecrf.labels import DATA_KINDS
from tablecrf.run import Run
from tablecrf.sources.items import Notice

if TYPE_CHECKING:
    from tablecrf.document import Document
    from tablecrf.labels import Labelling
    from tablecrf.model import Model
    from tablecrf.run.workers import Outcome

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablecrf.cli.terminal import printable
from tablecrf.grid import Grid, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Labelling
from tablecrf.model.explanation import Explanation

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
    **settings: Any,
) -> None:
    """Show the kind of every table, and the label and confidence of each row."""
    from tablecrf.pipeline import label_document

    if explain is not None and output_format == "jsonl":
        raise UsageError("--explain prints for people: leave out --format jsonl")
    failures: list[SourceError] = []
    with Run(sources, **settings) as run:
        labeller = partial(label_document, options=run.options, model=run.model, corrections=run.corrections)
        if output_format == "jsonl":
            for line in _found(run.map(partial(_annotations, labeller)), failures):
                if table in (None, str(line["table"])):
                    sys.stdout.write(json.dumps(line) + "\n")
        else:
            labellings = (
                each for each in _found(run.map(labeller), failures) if table in (None, str(each.grid.id))
            )
            if explain is None:
                shown = _show(labellings)
            else:
                shown = _explain(
                    (each for each in labellings if table or each.kind in DATA_KINDS), run.model, explain
                )
            if not shown and not failures:
                wanted = f"table {table}" if table else "data table" if explain is not None else "table"
                message = f"no {wanted} found" + ("" if explain is None else f" with a row {explain}")
                if table or explain is not None:
                    raise UsageError(message)
                say(message)
    if failures:
        raise typer.Exit(1)


def _annotations(labeller: partial[list[Labelling]], document: Document) -> list[dict[str, Any]]:
    """Made in the worker, so that whole grids need not be sent back."""
    from tablecrf.corpus.regions import to_annotation

    return list(map(to_annotation, labeller(document)))


def _found(outcomes: Iterable[Outcome[list[Any]]], failures: list[SourceError]) -> Iterator[Any]:
    for outcome in outcomes:
        if isinstance(outcome, SourceError):
            failures.append(outcome)
            say(f"error: {outcome}")
        elif not isinstance(outcome, Notice):
            yield from outcome
        elif outcome.warning:
            say(f"warning: {outcome.location}: {outcome.warning}")


def _show(labellings: Iterable[Labelling]) -> bool:
    from tablecrf.cli.label import open_console, show_labelling

    console, shown = open_console(), False
    for labelling in labellings:
        show_labelling(console, labelling)
        shown = True
    return shown


def _explain(labellings: Iterable[Labelling], model: Model, number: int) -> bool:
    from tablecrf.cli.label import open_console, show_explanation
    from tablecrf.model.explanation import explain_row

    console, shown = open_console(), False
    for labelling in labellings:
        grid = labelling.grid
        for at in (at for at, row in enumerate(grid.rows) if row.index + 1 == number):
            show_explanation(console, grid, number, explain_row(model, grid, labelling.kind, at))
            shown = True
    return shown


# Labelled rows and explanations, for the terminal.


_COLOURS = {"H": "bold blue", "D": "", "T": "magenta", "G": "green", "A": "yellow", "N": "cyan", "B": "dim"}
_WEIGHTS_SHOWN = 20


def open_console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else 200)


def show_labelling(console: Console, labelling: Labelling) -> None:
    grid = labelling.grid
    title = f"{grid.source}, table {grid.id}: {labelling.kind} ({labelling.kind_confidence:.0%})"
    console.print(Text(printable(title), "bold"))
    _show_rows(console, grid, labelling.labels, labelling.confidence)
    for region in labelling.regions:
        if region.grid is not grid and region.grid.rows and region.grid.width:
            console.print(Text(f"  region {region.grid.source_range()}: {region.kind}", "bold"))
            _show_rows(console, region.grid, region.labels, region.confidence)
    console.print()


def _show_rows(console: Console, grid: Grid, labels: str, confidence: list[float]) -> None:
    lines = []
    for row, label, sure in zip(grid.rows, labels, confidence):
        name = column_letters(row.index) if grid.is_transposed else row.index + 1
        cells = " | ".join(filter(None, row.own_texts()))[: console.width]
        doubt, hidden = "?" if sure < DOUBTFUL_BELOW else " ", "(hidden) " if row.hidden else ""
        lines.append(
            Text(f"{name:>5} {label} {sure:4.0%}{doubt} {hidden}{printable(cells)}", _COLOURS[label])
        )
    console.print(Text("\n").join(lines), no_wrap=True, overflow="ellipsis")


def show_explanation(console: Console, grid: Grid, row: int, explanation: Explanation) -> None:
    label, rival = explanation.label, explanation.rival
    title = f"{grid.source}, table {grid.id}, row {row}: {label} ({LABEL_NAMES[label]})"
    console.print(Text(printable(title), "bold"))
    chances = sorted(explanation.marginals.items(), key=lambda chance: -chance[1])
    console.print("  ".join(f"{name} {chance:.1%}" for name, chance in chances), end="\n\n")
    cells = [(text[:60], " ".join(attributes)) for text, attributes in explanation.cells]
    _show_table(console, ("cell", "attributes"), cells)

    bins: dict[str, dict[str, str]] = {}
    for token in explanation.bins:
        name, _, pair = token.partition("=")
        attribute, _, relation = name.partition(":")
        bins.setdefault(attribute, {})[relation] = pair
    relations = ("", "same_above", "same_below")
    pairs = [(name, *(each.get(relation, "") for relation in relations)) for name, each in bins.items()]
    _show_table(console, ("attribute", "(a, b)", "same as above", "same as below"), pairs)

    weights = [
        (token, f"{mine:+.2f}", f"{theirs:+.2f}", f"{mine - theirs:+.2f}")
        for token, mine, theirs in explanation.weights[:_WEIGHTS_SHOWN]
    ]
    if weights:
        _show_table(console, ("token", f"weight for {label}", f"for {rival}", "lead"), weights)


def _show_table(console: Console, header: tuple[str, ...], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, box=None)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console.print(table, "")
