"""Reads the lines of text above or below a table, from the table outwards, and only as far as is asked."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablecrf.grid import Line
from tablecrf.readers.css.cascade import Cascade, State
from tablecrf.readers.css.defaults import HEADINGS, NEVER_SHOWN
from tablecrf.readers.html.elements import cells_of
from tablecrf.readers.html.outline import PageOutline, PageTable
from tablecrf.readers.superscripts import join_runs
from tablecrf.readers.text import clean_text
from tablecrf.values.lines import begins_with_mark

# These only bound the work.
_MOST_STEPS = 600
_STEPS_WITH_STYLE_SHEETS = 80
"""Rules of style sheets are kept for the classes and ids of the elements that are this near to a table."""

_LEAST_LARGE = 14
_TIMES_LARGER = 1.15
"""Large type has so many points, as an `h3` has, and is so many times the size of the table's."""
_MOST_FRAME_ROWS = 3
_MOST_FRAME_TEXTS = 2
"""A table with no more texts is a frame for a line, such as a footnote beside its mark."""
_WORD = re.compile(r"[^\W\d_]|\d{4}")
"""A letter or a year. A line with neither is a rule or a page number."""
_NOT_READ = NEVER_SHOWN | {"select", "textarea", "button", "label", "svg", "noscript", "figcaption"}
_OTHER_PARTS_OF_PAGE = frozenset(["nav", "aside", "footer"])


class _Run(NamedTuple):
    text: str
    state: State
    is_link: bool


def nearby_elements(table: PageTable, outline: PageOutline) -> Iterator[LexborNode]:
    """The elements whose style the lines around a table may need."""
    for upwards in (True, False):
        steps = walk(table, outline, upwards, lambda node: False)
        yield from (node for node in islice(steps, _STEPS_WITH_STYLE_SHEETS) if node.is_element_node)


def lines_from(table: PageTable, outline: PageOutline, cascade: Cascade, *, upwards: bool) -> Iterator[Line]:
    """The visible lines, the nearest first, as far as another table or a heading. Links alone are no line."""

    def is_hidden(node: LexborNode) -> bool:
        return cascade.state_of(node).flow in ("none", "unseen")

    large = max(_LEAST_LARGE, _TIMES_LARGER * cascade.state_of(table.node).computed.size)
    runs: list[_Run] = []
    links_open = False
    for node in islice(walk(table, outline, upwards, is_hidden), _MOST_STEPS):
        text = node.text_content
        if text is not None:
            if (runs or not text.isspace()) and (parent := node.parent) is not None:
                state = cascade.state_of(parent)
                if state.shows_text:
                    runs.append(_Run(text, state, links_open))
        elif node.tag == "a" and "href" in node.attrs:
            links_open = not links_open
        elif node.tag in ("td", "th"):
            if runs:
                runs.append(_Run(" ", runs[-1].state, False))
        elif cascade.state_of(node).flow == "block":
            if runs:
                yield from _line_of(runs[::-1] if upwards else runs, large)
                runs = []
            if _is_heading(node):
                yield Line("", is_heading=True)
                return
    yield from _line_of(runs[::-1] if upwards else runs, large)


def _line_of(runs: list[_Run], large: float) -> Iterator[Line]:
    """The line that the runs make, if it has words outside links."""
    worded = [run for run in runs if _WORD.search(run.text) and not run.state.computed.raised]
    if all(run.is_link for run in worded):
        return
    first = next(run for run in runs if run.text.strip())
    starts_raised = first.state.computed.raised
    if begins_with_mark(first.text) and first.text.endswith(")"):  # A style sheet sets it off from its note.
        runs = [run._replace(text=f"{run.text} ") if run is first else run for run in runs]
    text, marks = join_runs([(run.text, run.state.computed.raised) for run in runs])
    if starts_raised and marks:
        text = f"{marks[0]} {text}"
    styles = [run.state.computed for run in worded]
    yield Line(
        clean_text(text),
        is_bold=all(style.bold for style in styles),
        is_centred=all(style.align == "center" for style in styles),
        is_italic=all(style.italic or style.underline for style in styles),
        is_large=all(style.size >= large for style in styles),
        starts_raised=starts_raised,
    )


def walk(
    table: PageTable, outline: PageOutline, upwards: bool, is_hidden: Callable[[LexborNode], bool]
) -> Iterator[LexborNode]:
    """Each text once, and each element as it is entered and as it is left. It ends with another table."""
    node, start_is_nested = table.node, table.around.table is not None
    while True:
        sibling = node.prev if upwards else node.next
        if sibling is None:
            parent = node.parent
            if parent is None or not parent.is_element_node or parent.tag in _OTHER_PARTS_OF_PAGE:
                return
            if start_is_nested and _leaves_data_cell(parent, outline):
                return
            node = parent
            yield node
            continue
        node = sibling
        while True:  # Down to the nearest text inside.
            if node.is_text_node:
                yield node
                break
            tag = node.tag
            if tag in _OTHER_PARTS_OF_PAGE:
                return
            if node.mem_id in outline.tables and _is_other_table(node, outline):
                yield node
                return
            if not node.is_element_node or tag in _NOT_READ or is_hidden(node):
                break
            yield node
            child = node.last_child if upwards else node.first_child
            if child is None:
                yield node
                break
            node = child


def _is_heading(node: LexborNode) -> bool:
    return node.tag in HEADINGS or node.attrs.get("role") == "heading"


def _is_other_table(node: LexborNode, outline: PageOutline) -> bool:
    table = outline.tables.get(node.mem_id)
    return table is not None and not is_frame(table)


def _leaves_data_cell(element: LexborNode, outline: PageOutline) -> bool:
    """The other cells of a table that holds this one are not its context, unless that is only a frame."""
    if element.tag not in ("td", "th"):
        return False
    holder: LexborNode | None = element
    while holder is not None and holder.mem_id not in outline.tables:
        holder = holder.parent
    return holder is not None and _is_other_table(holder, outline)


def is_frame(table: PageTable) -> bool:
    """True for a table that only places a line or two on the page."""
    if table.is_frame is None:
        rows = [row for group in table.groups for row in group.rows]
        table.is_frame = len(rows) <= _MOST_FRAME_ROWS and _count_texts(rows) <= _MOST_FRAME_TEXTS
    return table.is_frame


def _count_texts(rows: list[LexborNode]) -> int:
    return sum(_has_text(cell) for row in rows for cell in cells_of(row))


def _has_text(cell: LexborNode) -> bool:
    return any((node.text_content or "").strip() for node in cell.traverse(include_text=True))
