"""Labelled rows and explanations, for the terminal."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablecrf.cli.terminal import printable
from tablecrf.grid import Grid, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Labelling
from tablecrf.model.explanation import Explanation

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
