"""Markdown: for each table a heading, a pipe table, another for its totals, and its notes.

Only what would be read as markup is escaped, so that the text is still good to read as it stands.
"""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from tablecrf.table import Extraction, Table
from tablecrf.writers.base import Encoder, Settings, totals_table, units_of
from tablecrf.writers.cells import CONTROLS, formatted_batches, plain

_MARKUP = re.compile(
    r"""[\\`*\[\]<|~]
    | _(?![^\W_])  # One that stands before a letter or a digit cannot end emphasis.
    | &(?=\#?\w+;)
    | (?<=\S)\$(?!\d)  # It would end a formula, on GitHub and in Jupyter.
    | ^-(?=--)  # A row of these is a rule.
    """,
    re.VERBOSE,
)
_PLAIN = re.compile(r"[^\W_]+(?:[-,./ ][^\W_]+)*")
"""Most cells are such words and numbers, and are spared the search."""
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>#]))")
_LINE_BREAK = re.compile(r"(?<=.)\n")
_UNSEEN = re.compile(rf"[{CONTROLS}]|^\s|\s$")
"""What Markdown would drop or act on. It is written as a character reference."""


class MarkdownEncoder(Encoder):
    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        super().__init__(file, settings)
        self._gap = b""

    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            self.file.write(self._gap)
            self.file.writelines(piece.encode(errors="replace") for piece in pieces(table))
            self._gap = b"\n"
        self.file.flush()


def pieces(table: Table) -> Iterator[str]:
    """The text in pieces, so that a large table is never held as one string."""
    title = re.sub(r"#$", r"\\#", escaped(table.title or table.name))
    yield f"## {title}\n\n"
    yield from _pipe_table(table)
    if table.aggregates:
        yield "\n### Totals\n\n"
        yield from _pipe_table(totals_table(table))
    units = "; ".join(units_of(table))
    for note in filter(None, [*table.notes, units and f"Units: {units}"]):
        paragraph = _OPENS_A_BLOCK.sub(r"\1\\", escaped(note))
        yield f"\n{paragraph}\n"


def _pipe_table(table: Table) -> Iterator[str]:
    yield _line([escaped(column.name) for column in table.columns])
    yield _line(["---:" if column.type in ("integer", "decimal") else "---" for column in table.columns])
    formatters = [_texts if column.type == "text" else plain(column.type) for column in table.columns]
    for batch in formatted_batches(table.rows, formatters):
        yield "".join(map(_line, batch))


def _texts(values: Sequence[str | None]) -> list[str]:
    texts = {text: escaped(text or "") for text in set(values)}
    return list(map(texts.__getitem__, values))


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def escaped(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    text = _LINE_BREAK.sub("<br>", _MARKUP.sub(r"\\\g<0>", text))
    return _UNSEEN.sub(lambda match: f"&#{ord(match[0])};", text)
