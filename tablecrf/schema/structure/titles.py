"""The rows above and below a table's body become its title and its notes."""

import re
from collections.abc import Sequence

from tablecrf.grid import PLAIN, Row, cells, raised_marks
from tablecrf.tree.frame import Frame
from tablecrf.values.lines import line_text

_LONGEST_TITLE = 200
"""In characters. Chosen by eye on the corpus."""
_HEADNOTE = re.compile(r"[(\[（]|[\w ]{1,20}[:：]")
"""How a line under a title begins if it is no part of it: `(in tonnes)`, `Unit: tonnes`."""


def title_and_notes(frame: Frame) -> tuple[str, list[str]]:
    """The title is the first title rows that stand together and look alike. The others are notes."""
    titles = [entry for entry in frame.titles if cells(entry.row)]
    count, length = 0, 0
    for entry in titles:
        text = line_text(entry.row)
        length += len(text)
        is_apart = entry.row.index != titles[count - 1].row.index + 1 or bool(_HEADNOTE.match(text))
        is_apart = is_apart or _emphasis(entry.row) != _emphasis(titles[0].row)
        if count and (is_apart or length > _LONGEST_TITLE):
            break
        count += 1
    notes = sorted([*frame.notes, *titles[count:]], key=lambda entry: entry.at)
    return title_of([entry.row for entry in titles[:count]]), notes_of([entry.row for entry in notes])


def _emphasis(row: Row) -> tuple[bool, bool]:
    style = row.styles[min(cells(row))] if row.styles else PLAIN
    return style.bold or style.header, style.italic


def title_of(rows: Sequence[Row]) -> str:
    lines = []
    for row in rows:
        marks = "".join(f"[{mark.strip('[]')}]" for mark in raised_marks(row))
        lines.append(line_text(row) + marks)
    return " ".join(lines)


def notes_of(rows: Sequence[Row]) -> list[str]:
    """Each row as a line, led by its marks: a footnote begins with the mark that it explains."""
    return [text for row in rows if (text := " ".join([*raised_marks(row), line_text(row)]).strip())]
