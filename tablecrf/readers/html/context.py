"""Decides which lines around a table are its title and its notes.

Many pages, and nearly all that a word processor wrote, make a heading of a bold or centred line. The title
of a table is the first of these that there is:

1. the caption of the `figure` that holds it;
2. a bold, centred or numbered line a little above it;
3. the `h1` to `h6` before it, which is `Grid.heading`;
4. on a page of several tables: what the sentence above announces, else a bold or italic line further up.

The lines between a near title and the table are notes, and so are footnotes and a source line just below.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from tablecrf.grid import Context
from tablecrf.readers.css.cascade import Cascade
from tablecrf.readers.html.cells import CellReader
from tablecrf.readers.html.lines import Line, is_frame, lines_from
from tablecrf.readers.html.outline import PageOutline, PageTable
from tablecrf.values.lines import begins_with_mark
from tablecrf.values.scales import scale_statements
from tablecrf.values.shapes import Shape, classify
from tablecrf.values.titles import (
    announced_subject,
    is_footnote,
    is_letterhead,
    is_numbered_title,
    is_only_table_number,
    is_qualifier,
    is_source_line,
)
from tablecrf.values.words import says_continued

# All were chosen by eye on the corpus. Lengths are in characters.
_NEAR_LINES = 5
"""A title and the notes under it are at most this many lines."""
_NOTES_UNDER_A_HEADING = 2
"""More lines than this between an `h2` and a table are the text of a section."""
_FAR_LINES = 15
_MOST_FOOTNOTES = 30
_LONGEST_TITLE = 160
_LONGEST_NUMBERED_TITLE = 300
_LONGEST_NOTE = 400
"""A longer paragraph above a table is the page's own text."""
_LONGEST_WITH_A_STOP = 60
"""A longer line that ends in a full stop is a sentence."""

_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}[.!?]) (?=[A-Z])")
_GOES_ON = re.compile(r"(?:\b(?:of|and|for|by|in|to)|[,&])$", re.IGNORECASE)


class ContextReader:
    """Call `read` for a page's tables in order: a table may stand under the heading of the one before."""

    def __init__(self, outline: PageOutline, cascade: Cascade, cells: CellReader) -> None:
        self._outline = outline
        self._cascade = cascade
        self._cells = cells
        self._has_several_tables = sum(not is_frame(table) for table in outline.tables.values()) > 1
        self._section = ""
        self._last_footnotes: tuple[str, ...] = ()

    def read(self, table: PageTable) -> Context:
        upwards = self._lines_above(table)
        near = list(islice(upwards, _NEAR_LINES))
        title, between = self._near_title(near)
        if says_continued(title):  # The running head of a printed page.
            title = _announced(near) or title
        elif title and not is_numbered_title(title):
            self._section = title
        if not title and table.heading is None and self._has_several_tables:
            title = self._far_title([*near, *islice(upwards, _FAR_LINES - _NEAR_LINES)])
        below = _footnotes(lines_from(table, self._outline, self._cascade, upwards=False))
        self._last_footnotes = below
        if caption := self._figure_caption(table):
            if _reads_as_title(caption):
                title = caption
            else:
                below = (caption, *below)
        return Context(title, _notes_above(near, between), below)

    def _lines_above(self, table: PageTable) -> Iterator[Line]:
        """As far up as the footnotes of the table before."""
        taken = self._last_footnotes
        lines = lines_from(table, self._outline, self._cascade, upwards=True)
        return takewhile(lambda line: line.text not in taken, lines)

    def _near_title(self, lines: list[Line]) -> tuple[str, list[Line]]:
        """The title among lines that go upwards, and the lines below it. Under an `h2`, only the lines."""
        for at, line in enumerate(lines):
            if line.is_heading:
                return "", lines[:at] if at <= _NOTES_UNDER_A_HEADING else []
            over = lines[at + 1] if at + 1 < len(lines) else Line("")
            if not self._is_title(line, over) or _labels_next_line(line, lines[:at]):
                continue
            if is_only_table_number(over.text) or (over.is_bold and _GOES_ON.search(over.text)):
                return f"{over.text} {line.text}", lines[:at]
            if is_only_table_number(line.text) and at and _may_follow_number(lines[at - 1].text):
                return f"{line.text} {lines[at - 1].text}", lines[: at - 1]
            return line.text.rstrip(": "), lines[:at]
        return "", []

    def _is_title(self, line: Line, over: Line) -> bool:
        """`over` is the line above it."""
        if is_numbered_title(line.text):
            return len(line.text) <= _LONGEST_NUMBERED_TITLE
        if not self._may_be_title(line):
            return False
        if is_numbered_title(over.text) and not is_only_table_number(over.text):
            return False  # A subtitle.
        is_under_a_title = (over.is_bold or over.is_centred) and self._may_be_title(over)
        if line.is_bold:
            # The date of a daily page must not name its table.
            return not ((is_under_a_title or over.is_heading) and classify(line.text) is Shape.DATE)
        return line.is_centred and not is_under_a_title

    def _may_be_title(self, line: Line) -> bool:
        if _is_marked(line) or is_letterhead(line.text):
            return False
        return _reads_as_title(line.text)

    def _far_title(self, lines: list[Line]) -> str:
        """Anything that tells this table from the others is better than the title of the page."""
        for line in lines:
            if (line.is_bold or line.is_italic) and self._may_be_title(line):
                self._section = line.text.rstrip(": ")
                break
        return _announced(lines) or self._section

    def _figure_caption(self, table: PageTable) -> str:
        if "figure" not in table.around.inside or table.around.table is not None:
            return ""
        figure = table.node.parent
        while figure is not None and figure.tag != "figure":
            figure = figure.parent
        for node in figure.iter() if figure else ():
            if node.tag == "figcaption" and not self._outline.holds_table(node):
                return self._cells.read(node, self._cascade.state_of(node)).text
        return ""


def _labels_next_line(line: Line, below: list[Line]) -> bool:
    """A bold `Address:` is about the text after it, if there is any before the table."""
    is_label = line.text.endswith(":") and not is_numbered_title(line.text)
    return is_label and not all(is_qualifier(each.text) for each in below)


def _may_follow_number(text: str) -> bool:
    """After `Table 3` on a line of its own, even a sentence is the title."""
    return len(text) <= _LONGEST_NUMBERED_TITLE and not is_qualifier(text) and not is_footnote(text)


def _announced(upwards: list[Line]) -> str:
    """What the sentence above a table says that it holds."""
    sentences = (_last_sentence(line.text) for line in upwards if not is_qualifier(line.text))
    subject = announced_subject(next(sentences, "")[:_LONGEST_NOTE])
    return subject if len(subject) <= _LONGEST_TITLE else ""


def _reads_as_title(text: str) -> bool:
    if is_numbered_title(text):
        return len(text) <= _LONGEST_NUMBERED_TITLE
    if not text or len(text) > _LONGEST_TITLE or is_qualifier(text) or is_source_line(text):
        return False
    return not (text.endswith((".", "!")) and len(text) > _LONGEST_WITH_A_STOP)


def _notes_above(near: list[Line], between: list[Line]) -> tuple[str, ...]:
    """From the top down. With no title near, only what leads into the table is a note."""
    if not between:
        between = list(takewhile(lambda line: is_qualifier(line.text), near))
        if not between and near and _leads_in(near[0]):
            between = near[:1]
    notes = []
    for at, line in enumerate(between):
        if is_letterhead(line.text):
            continue
        if len(line.text) <= _LONGEST_NOTE:
            notes.append(line.text)
        elif at == 0 and _leads_in(line):
            notes.append(_last_sentence(line.text))
    return tuple(reversed(notes))


def _leads_in(line: Line) -> bool:
    sentence = _last_sentence(line.text)
    return not line.is_bold and (sentence.endswith(":") or _states_scale(sentence))


def _states_scale(text: str) -> bool:
    return len(text) <= _LONGEST_NOTE and any(statement.is_plain for statement in scale_statements(text))


def _last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text)[-1]


def _footnotes(downwards: Iterable[Line]) -> tuple[str, ...]:
    """The lines below a table, for as long as each is a footnote or a source line."""
    notes: list[str] = []
    for line in islice(downwards, _MOST_FOOTNOTES):
        follows_bare_key = bool(notes) and notes[-1].endswith(":") and is_footnote(notes[-1])
        if line.is_heading or not (_is_marked(line) or is_source_line(line.text) or follows_bare_key):
            break
        notes.append(line.text)
    return tuple(notes)


def _is_marked(line: Line) -> bool:
    """True for a footnote. In bold, `1 Introduction` and `(a) Loans` are headings."""
    return line.starts_raised or (begins_with_mark(line.text) and not line.is_bold)
