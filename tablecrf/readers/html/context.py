"""Offers the lines around a table, from which `schema.titles` chooses its title and its notes."""

from collections.abc import Iterable
from itertools import islice, takewhile

from tablecrf.grid import Context, Line
from tablecrf.readers.css.cascade import Cascade
from tablecrf.readers.html.cells import CellReader
from tablecrf.readers.html.lines import is_frame, lines_from
from tablecrf.readers.html.outline import PageOutline, PageTable
from tablecrf.values.titles import is_footnote, is_marked, is_source_line

# All were chosen by eye on the corpus.
_NEAR_LINES = 5
"""A title and the notes under it are at most this many lines."""
_FAR_LINES = 10
_MOST_TABLES_BEFORE = 20
_MOST_FOOTNOTES = 30


class ContextReader:
    """Call `read` for a page's tables in order: a table may stand under the heading of the one before."""

    def __init__(self, outline: PageOutline, cascade: Cascade, cells: CellReader) -> None:
        self._outline = outline
        self._cascade = cascade
        self._cells = cells
        self._has_several_tables = sum(not is_frame(table) for table in outline.tables.values()) > 1
        self._before: tuple[Context, ...] = ()
        self._last_footnotes: tuple[str, ...] = ()

    def read(self, table: PageTable) -> Context:
        lines = lines_from(table, self._outline, self._cascade, upwards=True)
        upwards = takewhile(lambda line: line.text not in self._last_footnotes, lines)
        context = Context(self._figure_caption(table), tuple(islice(upwards, _NEAR_LINES)))
        if table.heading is None and self._has_several_tables:
            own = context._replace(far=tuple(islice(upwards, _FAR_LINES)))
            context = own._replace(before=self._before)
            if any(map(_stands_out, own.near + own.far)):
                self._before = (own, *self._before)[:_MOST_TABLES_BEFORE]
        self._last_footnotes = _footnotes(lines_from(table, self._outline, self._cascade, upwards=False))
        return context._replace(below=self._last_footnotes)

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


def _stands_out(line: Line) -> bool:
    return line.is_bold or line.is_centred or line.is_italic or line.is_large


def _footnotes(downwards: Iterable[Line]) -> tuple[str, ...]:
    """The lines below a table, for as long as each is a footnote or a source line."""
    notes: list[str] = []
    for line in islice(downwards, _MOST_FOOTNOTES):
        follows_bare_key = bool(notes) and notes[-1].endswith(":") and is_footnote(notes[-1])
        if line.is_heading or not (is_marked(line) or is_source_line(line.text) or follows_bare_key):
            break
        notes.append(line.text)
    return tuple(notes)
