"""The line of the closing summary that says when `--tidy` would help.

It runs by default, so it reads only a few values of a column, and stops looking once it has its examples.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tablecrf.table import Table

_SAMPLE = 8
_LONGEST_EXAMPLE = 24
_UNNAMED = re.compile(r"column_\d+")
_STARTS_AS_A_NUMBER = re.compile(r"\W{0,3}(?:[A-Z]{1,3}\W{1,2})?\d").match


@dataclass
class Hint:
    """Give it the tables of a run with `look_at`, then ask for its `line`."""

    text: str = ""
    """A value that stays text, and that `--tidy` would read."""
    unnamed: str = ""

    def look_at(self, tables: Iterable[Table]) -> None:
        for table in tables:
            if not (self.text and self.unnamed):
                self._look_at_columns(table)

    def _look_at_columns(self, table: Table) -> None:
        for at, column in enumerate(table.columns):
            if not self.unnamed and not column.header and _UNNAMED.fullmatch(column.name):
                self.unnamed = column.name
            if not self.text and column.type == "text":
                self.text = _example(table, at)

    def line(self) -> str | None:
        gains = []
        if self.text:
            gains.append(f"type the columns that have values such as {self.text!r}")
        if self.unnamed:
            gains.append(f"name the columns that have no header, such as {self.unnamed}")
        return f"--tidy would {' and '.join(gains)}" if gains else None


def _example(table: Table, at: int) -> str:
    """A value that keeps the column text, if `--tidy` would type it. Otherwise an empty string."""
    sample = [str(row[at]) for row in table.rows[:_SAMPLE] if row[at] is not None]
    if sum(bool(_STARTS_AS_A_NUMBER(text)) for text in sample) <= len(sample) / 2:
        return ""
    # Most runs never come here, and are spared compiling the grammar.
    from tablecrf.tidy.columns import example_of_gain

    texts = [str(row[at] or "") for row in table.rows[: _SAMPLE**2]]
    others = table.columns[1:]
    is_label = at == 0 and bool(others) and all(column.type != "text" for column in others)
    return example_of_gain(texts, table.columns[at].header or "", is_label=is_label)[:_LONGEST_EXAMPLE]
