"""Tables whose cells are drawn: reads the cells between the rules of a frame."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product, takewhile

from tablecrf.readers.pdf.frames import Frame
from tablecrf.readers.pdf.layout import Cell, Layout
from tablecrf.readers.pdf.lines import Line, Phrase
from tablecrf.readers.pdf.page import TOUCHING, Box, Rule
from tablecrf.readers.pdf.rows import Placed, group_into_rows

Slot = tuple[int, int]

# Chosen by eye on government reports.
_BLANK_LINE = 0.7  # In ems, between the bottom of one line and the top of the next.
_FEWEST_UNRULED_RECORDS = 3
_MOST_HEADER_LINES = 9


def read_ruled(frame: Frame, lines: list[Line]) -> Layout | None:
    """The cells that the frame draws. None if its rules are not what parts the columns."""
    words = [word for line in lines for word in line.words]
    xs = _boundaries(frame.verticals, frame.box.left, frame.box.right, [word.centre for word in words])
    ys = _boundaries(frame.horizontals, frame.box.top, frame.box.bottom, [word.middle for word in words])
    if len(xs) < 3 or _has_unruled_columns(lines, xs):
        return None
    unruled = list(_unruled_row_boundaries(lines, xs, ys))
    horizontals = frame.horizontals + [Rule(y, xs[0], xs[-1]) for y in unruled]
    ys = sorted(ys + unruled)
    tiers = list(_rules_under_headings(frame, lines, xs))
    horizontals += tiers
    ys = _boundaries(horizontals, ys[0], ys[-1], [word.middle for word in words]) if tiers else ys
    phrases_in: dict[Slot, list[Phrase]] = defaultdict(list)
    for line in lines:
        for phrase in line.phrases:
            phrases_in[_between(ys, phrase.middle), _between(xs, phrase.centre)].append(phrase)
    cells = [
        cell
        for rows, columns in _Walls(xs, ys, horizontals, frame.verticals).rooms()
        for cell in _cells_of_room(rows, columns, phrases_in, xs)
        if cell.words
    ]
    if not frame.has_drawn_columns and not _is_tiled(frame, xs, cells):
        return None
    columns = [Box(left, frame.box.top, right, frame.box.bottom) for left, right in pairwise(xs)]
    return Layout(frame.box, columns, cells, is_ruled=True, header_rows=rows_of_stacked_header(cells))


def _is_tiled(frame: Frame, xs: list[float], cells: list[Cell]) -> bool:
    """Whether shading draws each cell. It may mark only this year's column, or make badges of words."""
    lengths = [sum(rule.end - rule.start for rule in frame.verticals if rule.at == x) for x in xs[1:-1]]
    figures = [sum(phrase.is_figure for line in cell.lines for phrase in line.phrases) for cell in cells]
    return 2 * min(lengths) > frame.box.height and max(figures) <= 1


def _rules_under_headings(frame: Frame, lines: list[Line], xs: list[float]) -> Iterator[Rule]:
    """A box of the header may hold one heading over those of several columns, with no rule between them."""
    for above, below in pairwise(takewhile(lambda line: not line.has_amounts, lines[:_MOST_HEADER_LINES])):
        walls = [xs[0], *(r.at for r in frame.verticals if r.start < above.middle < r.end), xs[-1]]
        for left, right in pairwise(walls):
            box = Box(left, above.top, right, below.bottom)
            upper, lower = box.select(above.phrases), box.select(below.phrases)
            columns = {_between(xs, phrase.centre) for phrase in lower}
            is_ruled = any(
                above.middle < r.at < below.middle and r.covers(box.centre) for r in frame.horizontals
            )
            if len(upper) == 1 < len(columns) and not is_ruled and not _is_first_line(upper[0], lower):
                yield Rule((above.middle + below.middle) / 2, left, right)


def _is_first_line(phrase: Phrase, below: list[Phrase]) -> bool:
    """Whether it is painted in turn with the headings below, as the start of one of them."""
    return below[0].order < phrase.order < below[-1].order


def rows_of_stacked_header(cells: list[Cell]) -> int:
    """Rows of headings that span some of the columns, and the row that parts those, are plainly a header."""
    rows = 0
    while any(cell.rows.start == rows and cell.columns.start and len(cell.columns) > 1 for cell in cells):
        rows += 1
    above = [cell for cell in cells if cell.rows.start < rows]
    lowest = [cell.phrase for cell in cells if cell.rows.start == rows and cell.columns.start]
    if not above or not lowest or any(phrase.is_amount for phrase in lowest):
        return 0
    # If a label opens the lowest row under another label, that row may be a record.
    labels = [cell for cell in cells if cell.columns.start == 0 and cell.rows.start <= rows]
    return rows + 1 if len(labels) <= 1 else 0


def _between(boundaries: list[float], position: float) -> int:
    return bisect(boundaries, position, 1, len(boundaries) - 1) - 1


def _boundaries(rules: list[Rule], start: float, end: float, positions: list[float]) -> list[float]:
    """Where rows or columns meet. A strip with no text, such as a cell's padding, is not one of them."""
    candidates = [start, *sorted({r.at for r in rules if start + TOUCHING < r.at < end - TOUCHING}), end]
    filled = sorted({_between(candidates, position) for position in positions})
    length: dict[float, float] = defaultdict(float)
    for rule in rules:
        length[rule.at] += rule.end - rule.start
    inner = [
        max(candidates[before + 1 : after + 1], key=length.__getitem__) for before, after in pairwise(filled)
    ]
    return [start, *inner, end]


def _has_unruled_columns(lines: list[Line], xs: list[float]) -> bool:
    """Whether most records have a figure that stands well apart from other text between two rules."""
    records = [line for line in lines if any(phrase.is_figure for phrase in line.phrases[1:])]
    crowded = sum(
        any(
            _between(xs, a.centre) == _between(xs, b.centre) and _are_two_cells(a, b)
            for a, b in pairwise(line.phrases)
        )
        for line in records
    )
    return crowded >= min(2, len(records)) > 0 and 2 * crowded >= len(records)


def _are_two_cells(before: Phrase, phrase: Phrase) -> bool:
    if not phrase.is_amount:
        return before.text == phrase.text and phrase.is_figure  # Such as two dashes.
    is_error_of_figure = phrase.text[0] in "([" and phrase.left - before.right < 2 * phrase.font.size
    return any(map(str.isalnum, before.text)) and not is_error_of_figure


def _unruled_row_boundaries(lines: list[Line], xs: list[float], ys: list[float]) -> Iterator[float]:
    """Many tables rule their columns and their header, but not each record."""
    bands: dict[int, list[Placed]] = defaultdict(list)
    for line in lines:
        cells = defaultdict(list)
        for phrase in line.phrases:
            cells[_between(xs, phrase.centre)].append(phrase)
        bands[_between(ys, line.middle)].append(Placed(line, {range(at, at + 1): cells[at] for at in cells}))
    for at, band in bands.items():
        is_most_of_table = 2 * len(band) > len(lines)
        if at == 0 and not is_most_of_table:
            yield from _end_of_header([each.line for each in band])
            continue
        rows = group_into_rows(band, [])
        are_records = _are_several_records(rows, is_most_of_table)
        for upper, lower in pairwise(rows):
            above, below = upper[-1].line, lower[0].line
            is_after_gap = below.top - above.bottom > _BLANK_LINE * below.size
            if are_records or (at > 0 and is_after_gap and lower[0].opens_record and band[0].labels):
                yield (above.bottom + below.top) / 2


def _end_of_header(lines: list[Line]) -> Iterator[float]:
    """The rest of a cell that a page break has cut may follow the header without a rule."""
    for above, below in pairwise(lines):
        if above.is_bold and not below.is_bold and below.top - above.bottom > _BLANK_LINE / 2 * below.size:
            yield (above.bottom + below.top) / 2


def _are_several_records(rows: list[list[Placed]], is_most_of_table: bool) -> bool:
    with_amounts = [row for row in rows if any(each.has_amounts for each in row)]
    # One record whose cells are lists or paragraphs has fewer lines of figures than of words.
    if len(with_amounts) >= _FEWEST_UNRULED_RECORDS and 2 * len(with_amounts) >= len(rows):
        return True
    if sum(any(each.opens_record for each in row) for row in with_amounts) >= 2:
        return True
    return is_most_of_table and sum(row[0].opens_record for row in rows) >= _FEWEST_UNRULED_RECORDS


class _Walls:
    """Says which slots have no rule between them, and so make one merged cell."""

    def __init__(
        self, xs: list[float], ys: list[float], horizontals: list[Rule], verticals: list[Rule]
    ) -> None:
        self._xs, self._ys = xs, ys
        self._horizontals = {y: [r for r in horizontals if abs(r.at - y) <= 2 * TOUCHING] for y in ys}
        self._verticals = {x: [r for r in verticals if abs(r.at - x) <= 2 * TOUCHING] for x in xs}

    def _is_open_on_left(self, row: int, column: int) -> bool:
        middle = (self._ys[row] + self._ys[row + 1]) / 2
        return not any(rule.start <= middle <= rule.end for rule in self._verticals[self._xs[column]])

    def _is_open_above(self, row: int, column: int) -> bool:
        centre = (self._xs[column] + self._xs[column + 1]) / 2
        return not any(rule.start <= centre <= rule.end for rule in self._horizontals[self._ys[row]])

    def rooms(self) -> Iterator[tuple[range, range]]:
        """The rows and columns of each rectangle that has no rule inside."""
        height, width = len(self._ys) - 1, len(self._xs) - 1
        taken: set[Slot] = set()
        for top, left in product(range(height), range(width)):
            if (top, left) in taken:
                continue
            right, bottom = left + 1, top + 1
            while right < width and (top, right) not in taken and self._is_open_on_left(top, right):
                right += 1
            while bottom < height and self._goes_on_down(bottom, range(left, right)):
                bottom += 1
            taken.update(product(range(top, bottom), range(left, right)))
            yield range(top, bottom), range(left, right)

    def _goes_on_down(self, row: int, columns: range) -> bool:
        is_open_above = all(self._is_open_above(row, column) for column in columns)
        return is_open_above and all(self._is_open_on_left(row, column) for column in columns[1:])


def _cells_of_room(
    rows: range, columns: range, phrases_in: dict[Slot, list[Phrase]], xs: list[float]
) -> Iterator[Cell]:
    """One merged cell, unless the text shows that the rules between its slots were only left out."""
    by_row = [[phrase for column in columns for phrase in phrases_in.get((row, column), ())] for row in rows]
    filled = [phrases for phrases in by_row if phrases]
    are_amounts = len(filled) > 1 and all(any(p.is_amount for p in phrases) for phrases in filled)
    labels = sum(not phrases[0].starts_in_lower_case for phrases in filled)
    if are_amounts or (labels >= _FEWEST_UNRULED_RECORDS and 3 * labels > 2 * len(rows)):
        for row in rows:
            yield from _cells_of_room(range(row, row + 1), columns, phrases_in, xs)
        return
    by_column = {column: [p for row in rows for p in phrases_in.get((row, column), ())] for column in columns}
    phrases = [phrase for each in by_row for phrase in each]
    crosses = any(
        p.left + TOUCHING < xs[column] < p.right - TOUCHING for p in phrases for column in columns[1:]
    )
    is_lone_amount = len(phrases) == 1 and phrases[0].is_amount and columns.start == 0 and len(columns) > 2
    if not crosses and (sum(map(bool, by_column.values())) > 1 or is_lone_amount):
        for column, own in by_column.items():
            yield Cell(rows, range(column, column + 1), [word for phrase in own for word in phrase.words])
    else:
        yield Cell(rows, columns, [word for phrase in phrases for word in phrase.words])
