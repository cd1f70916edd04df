"""Draws labelled rows, and the explanation of one row, in the terminal."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablecrf.cli.terminal import printable
from tablecrf.grid import Grid, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Labelling
from tablecrf.model.explanation import Explanation
from tablecrf.regions.rows import Decision

_COLOURS = {"H": "bold blue", "D": "", "T": "magenta", "G": "green", "A": "yellow", "N": "cyan", "B": "dim"}

# Chosen by eye, to fit a screen.
_WIDTH_IN_A_PIPE = 200
_CELL_CHARACTERS_SHOWN = 60
_WEIGHTS_SHOWN = 20


def open_console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE)


def show_labelling(console: Console, labelling: Labelling) -> None:
    """The rows of the whole grid, then those of each region that was cut out of it or turned."""
    grid = labelling.grid
    title = f"{grid.source}, table {grid.id}: {labelling.kind} ({labelling.kind_confidence:.0%})"
    console.print(Text(printable(title), "bold"))
    _show_rows(console, grid, labelling.labels, labelling.confidence)
    for region in labelling.regions:
        if region.grid is not grid and region.grid.rows and region.grid.width:
            console.print(Text(f"  region {region.grid.source_range()}: {region.kind}", "bold"))
            _show_rows(console, region.grid, region.labels, region.confidence)
    console.print()


def _show_rows(console: Console, grid: Grid, labels: str, confidences: list[float]) -> None:
    lines = []
    for row, label, confidence in zip(grid.rows, labels, confidences):
        name = column_letters(row.index) if grid.is_transposed else row.index + 1
        doubt = "?" if confidence < DOUBTFUL_BELOW else " "
        cells = printable(" | ".join(filter(None, row.own_texts()))[: console.width])
        if row.hidden:
            cells = f"(hidden) {cells}"
        lines.append(Text(f"{name:>5} {label} {confidence:4.0%}{doubt} {cells}", _COLOURS[label]))
    console.print(Text("\n").join(lines), no_wrap=True, overflow="ellipsis")


def show_explanation(console: Console, grid: Grid, row: int, decision: Decision) -> None:
    label, decided_by, explanation = decision
    title = f"{grid.source}, table {grid.id}, row {row}: {label} ({LABEL_NAMES[label]})"
    console.print(Text(printable(title), "bold"))
    console.print(f"decided by {decided_by}")
    if explanation is None:
        return
    console.print("the model gives ", end="")
    chances = sorted(explanation.marginals.items(), key=lambda chance: -chance[1])
    console.print("  ".join(f"{name} {chance:.1%}" for name, chance in chances), end="\n\n")
    cells = [(text[:_CELL_CHARACTERS_SHOWN], " ".join(attributes)) for text, attributes in explanation.cells]
    _show_table(console, ("cell", "attributes"), cells)
    _show_bins(console, explanation)
    _show_weights(console, explanation)


def _show_bins(console: Console, explanation: Explanation) -> None:
    """A line for each attribute, from tokens of the form `attribute=bin` and `attribute:relation=bin`."""
    bins: dict[str, dict[str, str]] = {}
    for token in explanation.bins:
        name, _, pair = token.partition("=")
        attribute, _, relation = name.partition(":")
        bins.setdefault(attribute, {})[relation] = pair
    relations = ("", "same_above", "same_below")
    lines = [(name, *(each.get(relation, "") for relation in relations)) for name, each in bins.items()]
    _show_table(console, ("attribute", "(a, b)", "same as above", "same as below"), lines)


def _show_weights(console: Console, explanation: Explanation) -> None:
    lines = [
        (token, f"{for_label:+.2f}", f"{for_rival:+.2f}", f"{for_label - for_rival:+.2f}")
        for token, for_label, for_rival in explanation.weights[:_WEIGHTS_SHOWN]
    ]
    if lines:
        header = ("token", f"weight for {explanation.label}", f"for {explanation.rival}", "lead")
        _show_table(console, header, lines)


def _show_table(console: Console, header: tuple[str, ...], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, box=None)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console.print(table, "")
