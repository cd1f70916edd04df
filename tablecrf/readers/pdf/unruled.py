"""Reads a table whose columns are parted by white space: its header, then its columns, then its rows."""

from itertools import chain, pairwise

from tablecrf.readers.pdf.columns import cut_under_headings, find_columns, place
from tablecrf.readers.pdf.header import header_cells, header_end
from tablecrf.readers.pdf.layout import Cell, Layout
from tablecrf.readers.pdf.lines import Line
from tablecrf.readers.pdf.page import TOUCHING, Box, Page, Rule, box_around
from tablecrf.readers.pdf.rows import Placed, group_into_rows

# Chosen by eye on government reports.
_WIDE_RULE, _ROW_RULE = 0.85, 0.5  # As shares of the table's width.
_OFF_CENTRE = 2.5  # In ems.


def read_unruled(lines: list[Line], page: Page) -> Layout | None:
    if all(len(line.phrases) == 1 for line in lines):
        return None
    lines = _without_footer(lines, page)
    box = box_around(lines)
    rules = [rule for rule in page.horizontals if box.top < rule.at < box.bottom]
    rules = [rule for rule in rules if rule.start < box.right and rule.end > box.left]
    wide = wide_rules(rules, box)
    end, is_header_ruled = header_end(lines, rules, wide)
    header, body = lines[:end], cut_under_headings(lines[end:], lines[:end])
    columns = find_columns(body, header)
    if len(columns) < 2:
        return None
    cells = header_cells([place(line, columns) for line in header], columns, rules, page.verticals)
    header_rows = max((cell.rows.stop for cell in cells), default=0)
    between_rows = [rule for rule in wide_rules(rules, box, _ROW_RULE) if not _underlines_text(rule, body)]
    rows = group_into_rows([place(line, columns) for line in body], between_rows)
    by_row = [_body_cells(row, at, columns) for at, row in enumerate(rows, header_rows)]
    _span_down(by_row, [box_around(each.line for each in row) for row in rows])
    cells += chain.from_iterable(by_row)
    is_header_plain = is_header_ruled or header_rows > 1
    return Layout(box, columns, cells, is_ruled=False, header_rows=header_rows if is_header_plain else 0)


def _without_footer(lines: list[Line], page: Page) -> list[Line]:
    """Under the last rule of a table of figures, some lines without any are notes or an address."""
    has_figures = [any(phrase.is_figure for phrase in line.phrases[1:]) for line in lines]
    if 2 * sum(has_figures) < len(lines) or any(has_figures[-2:]):
        return lines
    end = len(lines) - has_figures[::-1].index(True)
    rules = wide_rules(page.horizontals, box_around(lines))
    is_ruled = [any(a.middle < rule.at < b.middle for rule in rules) for a, b in pairwise(lines[end - 1 :])]
    return lines[:end] if is_ruled[0] and not any(is_ruled[1:]) else lines


def wide_rules(rules: list[Rule], box: Box, share: float = _WIDE_RULE) -> list[Rule]:
    """The rules that run across the table, in one piece or in a piece for each column."""
    pieces: dict[float, list[Rule]] = {}
    for rule in rules:
        if rule.start < box.right and rule.end > box.left:
            pieces.setdefault(rule.at, []).append(rule)
    whole = [Rule(at, each[0].start, each[-1].end) for at, each in pieces.items()]
    return [r for r in whole if min(r.end, box.right) - max(r.start, box.left) > share * box.width]


def _underlines_text(rule: Rule, lines: list[Line]) -> bool:
    phrases = (phrase for line in lines if line.middle < rule.at < line.bottom + 1 for phrase in line.phrases)
    return any(abs(rule.start - each.left) + abs(rule.end - each.right) < TOUCHING for each in phrases)


def _heads_the_figures(placed: Placed, columns: list[Box]) -> bool:
    """Whether the line is a heading such as `Percent`, centred over all the columns but the first."""
    phrase, *others = placed.line.phrases
    if others or placed.labels or phrase.is_figure or len(columns) < 3:
        return False
    figures = box_around(columns[1:])
    return (
        len(next(iter(placed.cells))) > 1
        or abs(phrase.centre - figures.centre) < _OFF_CENTRE * phrase.font.size
    )


def _span_down(rows: list[list[Cell]], boxes: list[Box]) -> None:
    """A cell that is set below its row is shared by the rows that it is centred on, or at the foot of."""
    for at, row in enumerate(rows[:-1]):
        for cell in row:
            if cell.words[-1].middle < boxes[at + 1].top:
                continue
            mirrored_top = cell.phrase.bottom + (cell.phrase.top - boxes[at].top)
            for below, box in zip(rows[at + 1 :], boxes[at + 1 :]):
                is_heading = len(below) == 1 and below[0].columns.start == 0
                is_taken = any(set(cell.columns) & set(other.columns) for other in below)
                if is_heading or is_taken or box.middle > mirrored_top:
                    break
                cell.rows = range(cell.rows.start, cell.rows.stop + 1)


def _body_cells(row: list[Placed], at: int, columns: list[Box]) -> list[Cell]:
    if len(row) == 1 and _heads_the_figures(row[0], columns):
        return [Cell(range(at, at + 1), range(len(columns)), row[0].line.words)]
    cells: list[Cell] = []
    pieces = sorted(
        ((span, phrases) for each in row for span, phrases in each.cells.items()), key=lambda p: p[0].start
    )
    for span, phrases in pieces:
        words = [word for phrase in phrases for word in phrase.words]
        if cells and cells[-1].columns.start == span.start:
            cells[-1].words += words
            continue
        if cells and cells[-1].columns.stop > span.start:
            cells[-1].columns = range(cells[-1].columns.start, span.start)
        cells.append(Cell(range(at, at + 1), span, words))
    return cells
