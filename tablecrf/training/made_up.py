"""Writes a made-up table row by row, with the names and the header of a real one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random

from tablecrf.corpus.examples import Example
from tablecrf.grid import Format, Grid, Row, Span, Style
from tablecrf.training.edits import columns_of_type, has_one_header
from tablecrf.values.keywords import summary_keyword

Figures = list[float]

_SOURCE_WORDS = ("Source", "Source", "Note", "Quelle", "Fonte")
_LEAST_NAMES = 8
_LONGEST_NAME = 60


@cache
def _style(bold: bool, header: bool) -> Style:
    return Style(bold=bold or header, header=header)


def names_and_header(example: Example) -> tuple[list[str], list[str]] | None:
    """The names of a table's records, and the header texts over those and over its figures."""
    labels = example.labels or ""
    if example.kind not in (None, "vertical", "matrix") or not has_one_header(labels):
        return None
    words, numbers = columns_of_type(example, "t"), columns_of_type(example, "n")
    if not words or not numbers:
        return None
    texts = (row.texts[words[0]] for row, label in zip(example.grid.rows, labels) if label == "D")
    names = [name for name in dict.fromkeys(texts) if 1 < len(name) < _LONGEST_NAME]
    names = [name for name in names if summary_keyword(name) == "none"]
    header = example.grid.rows[labels.index("H")].texts
    over_figures = [header[slot] for slot in numbers if header[slot]]
    return (names, [header[words[0]], *over_figures]) if len(names) >= _LEAST_NAMES and over_figures else None


class MadeUpTable:
    def __init__(self, donor: Example, names: list[str], header: list[str], random: Random) -> None:
        self.random = random
        self.header = header[: random.choice([2, 3, 3, 4, 5, 7])]
        self.format: Format = random.choice(["html", "html", "csv", "csv", "sheet"])
        self._donor, self._names = donor, names
        self._unused: list[str] = []
        self._rows: list[Row] = []
        self._labels = ""
        self._decimals = random.choice([0, 0, 0, 1, 2])
        self._grouping = random.choice(["", ","])
        self._size = 10 ** random.uniform(1.5, 5)
        self._may_be_framed = random.random() < 0.5
        self._has_th = random.random() < 0.7

    def name(self) -> str:
        """One that has not been given yet, while there are such."""
        if not self._unused:
            self._unused = self.random.sample(self._names, len(self._names))
        return self._unused.pop()

    def amounts(self) -> Figures:
        size = self._size * self.random.lognormvariate(0, 0.9)
        return [round(size * self.random.uniform(0.7, 1.3), self._decimals) for _ in self.header[1:]]

    def rates(self) -> Figures:
        return [round(self.random.uniform(5, 90), self._decimals) for _ in self.header[1:]]

    def printed(self, figures: Figures) -> list[str]:
        return [f"{value:{self._grouping}.{self._decimals}f}" for value in figures]

    def add(
        self,
        label: str,
        texts: Sequence[str],
        *,
        indent: float = 0,
        bold: bool = False,
        merged_from: int = -1,
    ) -> None:
        """With `merged_from`, the text in that slot runs to the end of the row."""
        row = Row(len(self._rows), list(texts), indent=indent)
        if merged_from >= 0:
            row.spans = {merged_from: Span(1, 0, 0, 0)}
        if self.format != "csv":
            may_be_th = (label == "H" and merged_from < 0) or (bold and merged_from == 0)
            is_header = may_be_th and self._has_th and self.format == "html"
            row.styles = [_style(bold, is_header)]
        self._rows.append(row)
        self._labels += label

    def add_records(self, records: Sequence[Figures], *, indent: float = 0) -> None:
        """Each gets a name of its own."""
        for figures in records:
            self.add("D", [self.name(), *self.printed(figures)], indent=indent)

    def example(self) -> Example:
        """Half of the files get a title and a source line, as published tables have."""
        if self.format != "html" and self._labels[0] == "H" and self._may_be_framed:
            self.add("N", [f"{self.random.choice(_SOURCE_WORDS)}: {self.name()}."])
            self.add("T", [f"{self.name()}, by {self.name().lower()}"])
            self._rows.insert(0, self._rows.pop())
            self._labels = "T" + self._labels[:-1]
        width = max(len(row.texts) for row in self._rows)
        rows = [self._filled_out(replace(row, index=at), width) for at, row in enumerate(self._rows)]
        grid = Grid(self._donor.grid.source, self._donor.grid.id, self.format, rows, range(width))
        return replace(self._donor, grid=grid, kind="vertical", labels=self._labels, totals_unmarked=False)

    def _filled_out(self, row: Row, width: int) -> Row:
        texts = row.texts + [""] * (width - len(row.texts))
        start = min(row.spans) if row.spans else width
        spans = None
        if self.format != "csv" and width - start > 1:
            texts[start:] = [texts[start]] * (width - start)
            spans = {slot: Span(1, width - start, 0, slot - start) for slot in range(start, width)}
        return replace(row, texts=texts, spans=spans, styles=[row.styles[0]] * width if row.styles else None)
