"""Finds the columns that spaces line up, and cuts lines into their cells.

A phrase is a run of words with single spaces between them. The columns are where the lines' phrases overlap.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from tablecrf.readers.aligned.screen import SAMPLE_LINES, is_rule
from tablecrf.values.dates import YEAR
from tablecrf.values.shapes import is_figure

Extent = tuple[int, int]
"""From the first position in a line to just past the last."""
Extents = tuple[Extent, ...]

_PHRASE = re.compile(r"[^ ]+(?: [^ ]+)*")
_WORD = re.compile(r"[^ ]+")
_NEW_SENTENCE = re.compile(r"[a-z][.?!]  [A-Z]")
_LIST_ITEM = re.compile(r" *([^\w ]|\w{1,2}[.)])  ")
# Two words of one value: groups of thousands, or the day, month and year of a date.
ONE_VALUE = re.compile(
    rf"\D*\d{{1,3}} \d{{3}}\b.*|([^\W\d]{{3,9}}\.?|\d\d?,?) {YEAR}|\d\d?\.? [^\W\d]{{3,9}}"
)


def sections(lines: list[str]) -> Iterator[list[str]]:
    """Runs of lines that share their columns. After a blank line, other columns may begin."""
    section: list[str] = []
    columns: Extents = ()
    for _, group in groupby(lines, key=bool):
        paragraph = list(group)
        fullest = max(reversed(paragraph[:SAMPLE_LINES]), key=lambda line: len(_extents(line)))
        if len(_extents(fullest)) > 1:
            if columns and not _fits(_extents(fullest), columns):
                yield section
                section, columns = [], ()
            if len(_extents(fullest)) > len(columns):
                columns = _rough_columns(section[-SAMPLE_LINES:] + paragraph[:SAMPLE_LINES])
        section += paragraph
    yield section


def lines_in_columns(section: list[str]) -> int:
    """How many lines fill several columns. None do in a list, or in prose that lines up by chance."""
    columns = _columns(section)
    lines = [line for line in section if not is_rule(line)]
    fitting = [
        line for line in lines if _fits(_pieces(line, columns), columns) and not _NEW_SENTENCE.search(line)
    ]
    if len(columns) == 2 and all(map(_LIST_ITEM.match, fitting)):
        return 0
    return len(fitting) if 2 * len(fitting) >= sum(len(_extents(line)) > 1 for line in lines) else 0


def cells_between_spaces(section: list[str]) -> Iterator[list[str]]:
    columns = _columns(section)
    lines = [line for line in section if not is_rule(line)]
    pieces = [_pieces(line, columns) for line in lines]
    tabular = [at for at, each in enumerate(pieces) if len(each) > 1]
    # The lines next to the table may head or continue a column. Those further off are titles and notes.
    table = range(tabular[0] - 1, tabular[-1] + 2) if tabular and columns else range(0)
    margin = min((pieces[at][0][0] for at in tabular), default=0)
    for at, line in enumerate(lines):
        yield _cells(line, pieces[at], columns, margin) if at in table else [line.strip()]


def _extents(line: str) -> Extents:
    """Where the line's phrases are. In a rule, one space is enough to part them."""
    pattern = _WORD if is_rule(line) else _PHRASE
    return tuple([match.span() for match in pattern.finditer(line)])


@lru_cache(maxsize=1 << 12)
def _overlapped(columns: Extents, extent: Extent) -> tuple[int, ...]:
    return tuple(at for at, (start, end) in enumerate(columns) if start < extent[1] and extent[0] < end)


def _fits(extents: Extents, columns: Extents) -> bool:
    """Whether there are several extents, each in a column of its own."""
    found = [_overlapped(columns, extent) for extent in extents]
    return all(len(each) == 1 for each in found) and len(set(found)) == len(found) > 1


def _columns(section: list[str]) -> Extents:
    rough = _rough_columns(section)
    rules = [line for line in section if is_rule(line)]
    tabular = [line for line in section if _reaches_most_columns(line, rough) and not is_rule(line)]
    return tuple(part for column in rough for part in _split_at_single_spaces(column, tabular, rules))


def _reaches_most_columns(line: str, columns: Extents) -> bool:
    filled = {at for extent in _extents(line) for at in _overlapped(columns, extent)}
    return "  " in line.strip() and 2 * len(filled) > len(columns)


def _rough_columns(lines: list[str]) -> Extents:
    """Lines of the usual width are taken first, so that a phrase across columns is seen to be one."""
    layouts = Counter(extents for extents in map(_extents, reversed(lines)) if len(extents) > 1)
    widths = Counter(map(len, layouts.elements()))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    columns: Extents = ()
    for extents in sorted(layouts, key=lambda each: (len(each) != usual, -len(each))):
        for extent in extents:
            under = _overlapped(columns, extent)
            if not under:
                columns = tuple(sorted([*columns, extent]))
            elif len(under) == 1:
                at = under[0]
                columns = (*columns[:at], _around(columns[at], extent), *columns[at + 1 :])
    return _joined_where_staggered(columns, list(layouts))


def _around(first: Extent, second: Extent) -> Extent:
    return min(first[0], second[0]), max(first[1], second[1])


def _joined_where_staggered(columns: Extents, layouts: list[Extents]) -> Extents:
    """A header on the left of its column and figures on the right are one column: no line has both."""
    filled = {frozenset(at for each in extents for at in _overlapped(columns, each)) for extents in layouts}
    groups: list[list[int]] = []
    for at in range(len(columns)):
        if groups and not any(at in each and not each.isdisjoint(groups[-1]) for each in filled):
            groups[-1].append(at)
        else:
            groups.append([at])
    return tuple(_around(columns[group[0]], columns[group[-1]]) for group in groups)


def _split_at_single_spaces(column: Extent, lines: list[str], rules: list[str]) -> Iterator[Extent]:
    """Columns may be only one space apart, as in `PID TTY`. That space then runs down the whole table."""
    start, end = column
    for at in range(start + 1, end - 1):
        is_blank = not any(line[at : at + 1].strip() for line in lines)
        if lines and is_blank and _parts_columns(at, (start, end), lines, rules):
            yield start, at
            start = at + 1
    yield start, end


def _parts_columns(at: int, column: Extent, lines: list[str], rules: list[str]) -> bool:
    """Whether the blank at this position is between two cells, and not inside every value."""
    start, end = column
    header, *body = [(line[start:at].split(), line[at:end].split()) for line in lines]
    neighbours = [(left[-1], right[0]) for left, right in body if left and right]
    if not all(header) or 2 * len(neighbours) <= len(body):
        return False
    if any(rule[at : at + 1] == " " and rule[start:at].strip() and rule[at:end].strip() for rule in rules):
        return True
    if 2 * sum("  " in line[at - 1 : at + 2] for line in lines) > len(lines):
        return True
    has_figures = any(all(map(is_figure, side)) for side in zip(*neighbours))
    # Each stands under a heading of its own, if those are well apart, or alike as `Jan Feb` are.
    left, right = header[0][-1], header[1][0]
    are_alike = len(left) == len(right) and (left.istitle(), left.isupper()) == (
        right.istitle(),
        right.isupper(),
    )
    if has_figures and (
        "  " in lines[0][at - 1 : at + 2] or (are_alike and all(map(is_figure, neighbours[0])))
    ):
        return True
    return has_figures and not all(ONE_VALUE.fullmatch(" ".join(pair)) for pair in neighbours)


def _pieces(line: str, columns: Extents) -> Extents:
    """The line's phrases. One across several columns is cut, unless it reads as a heading over them."""
    extents = _extents(line)
    pieces: list[Extent] = []
    for extent in extents:
        is_across = len(_overlapped(columns, extent)) > 1
        pieces += _cut(line, extent, columns, is_alone=len(extents) == 1) if is_across else [extent]
    return tuple(pieces)


def _cut(line: str, phrase: Extent, columns: Extents, is_alone: bool) -> list[Extent]:
    words = [match.span() for match in _WORD.finditer(line, *phrase)]
    places = [_overlapped(columns, word) for word in words]
    ends_in_figure = is_figure(line[slice(*words[-1])])
    if any(len(place) > 1 for place in places) or (is_alone and not (ends_in_figure and all(places))):
        return [phrase]
    pieces, current = words[:1], places[0]
    for word, place in zip(words[1:], places[1:]):
        if place and current and place != current:
            pieces.append(word)
        else:
            pieces[-1] = _around(pieces[-1], word)
        current = place or current
    return pieces


def _cells(line: str, pieces: Extents, columns: Extents, margin: int) -> list[str]:
    cells = [""] * len(columns)
    for start, end in pieces:
        at = _column_of((start, end), columns)
        indent = " " * (start - margin) if at == 0 else ""
        cells[at] += (" " if cells[at] else indent) + line[start:end]
    return cells


def _column_of(extent: Extent, columns: Extents) -> int:
    """The first that it overlaps. A heading between two columns is taken to span both, from the left one."""
    if under := _overlapped(columns, extent):
        return under[0]
    return max((at for at, (_, end) in enumerate(columns) if end <= extent[0]), default=0)
