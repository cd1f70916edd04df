"""Reads a table whose columns are parted by white space: its header, then its columns, then its rows."""

from dataclasses import dataclass

from tablecrf.readers.pdf.columns import find_columns, place
from tablecrf.readers.pdf.layout import Cell, Layout
from tablecrf.readers.pdf.lines import Line, Phrase
from tablecrf.readers.pdf.page import TOUCHING, Box, Page, Rule, box_around
from tablecrf.readers.pdf.rows import Placed, group_into_rows

# Chosen by eye on government reports.
_MOST_HEADER_LINES = 9
_WIDE_RULE = 0.85  # As a share of the table's width.
_WIDEST_LEADING = 0.5  # In ems, between the lines of one heading.
_OFF_CENTRE = 1.2  # In ems.


def read_unruled(lines: list[Line], page: Page) -> Layout | None:
    if all(len(line.phrases) == 1 for line in lines):
        return None
    box = box_around(lines)
    rules = [
        r
        for r in page.horizontals
        if box.top < r.at < box.bottom and r.start < box.right and r.end > box.left
    ]
    wide = wide_rules(rules, box)
    header_end, is_header_ruled = _header_end(lines, wide)
    header, body = lines[:header_end], lines[header_end:]
    columns = find_columns(body, header)
    if len(columns) < 2:
        return None
    cells = _header_cells([place(line, columns) for line in header], columns, rules, page.verticals)
    header_rows = max((cell.rows.stop for cell in cells), default=0)
    rows = group_into_rows([place(line, columns) for line in body], wide)
    for at, row in enumerate(rows, header_rows):
        cells += _body_cells(row, at, columns)
    return Layout(
        box,
        columns,
        cells,
        is_ruled=False,
        header_rows=header_rows if is_header_ruled or header_rows > 1 else 0,
    )


def wide_rules(rules: list[Rule], box: Box) -> list[Rule]:
    """The rules that run across the table, in one piece or in a piece for each column."""
    pieces: dict[float, list[Rule]] = {}
    for rule in rules:
        if rule.start < box.right and rule.end > box.left:
            pieces.setdefault(rule.at, []).append(rule)
    whole = [Rule(at, each[0].start, each[-1].end) for at, each in pieces.items()]
    return [r for r in whole if min(r.end, box.right) - max(r.start, box.left) > _WIDE_RULE * box.width]


def _header_end(lines: list[Line], wide: list[Rule]) -> tuple[int, bool]:
    """How many lines the header has, and whether a rule marks its end."""
    top = lines[: _MOST_HEADER_LINES + 1]
    first_full = next((at for at, line in enumerate(top) if len(line.phrases) > 1), 0)
    under_rule = [
        at
        for at in range(first_full + 1, len(top))
        if any(top[at - 1].middle < r.at < top[at].middle for r in wide)
    ]
    first_column = min((line.phrases[0] for line in lines if len(line.phrases) > 1), key=lambda p: p.left)
    has_label = [line.left < first_column.right for line in top]
    end = next((at for at in range(len(top)) if _opens_body(top, at, has_label, under_rule)), None)
    if end is None:
        return (under_rule[0], True) if under_rule else (first_full + 1, False)
    # Numbers may head the columns too, if the first rule follows them and not the next line as well.
    if under_rule[:1] == [end + 1] and end + 2 not in under_rule and _is_record(top[end]):
        return end + 1, True
    while end > 0 and len(top[end - 1].phrases) == 1 and has_label[end - 1] and end not in under_rule:
        end -= 1  # It is a heading over the first records.
    ruled = [at for at in under_rule if at <= end]
    if not ruled and under_rule and not any(map(_is_record, top[: under_rule[0]])):
        return under_rule[0], True
    if ruled and all(len(top[at].phrases) == 1 or has_label[at] for at in range(ruled[-1], end)):
        return ruled[-1], True
    return end, False


def _is_record(line: Line) -> bool:
    values = line.phrases[1:]
    return 2 * sum(phrase.is_amount for phrase in values) >= len(values) > 0


def _opens_body(lines: list[Line], at: int, has_label: list[bool], under_rule: list[int]) -> bool:
    line = lines[at]
    if _is_record(line):
        return True
    if not has_label[at] or not any(len(each.phrases) > 1 for each in lines[:at]):
        return False
    above = lines[at - 1]
    is_set_apart = at in under_rule or line.top - above.bottom > _WIDEST_LEADING * line.size
    ends_bold = above.phrases[-1].font.bold and not line.phrases[-1].font.bold
    has_amount = any(phrase.is_amount for phrase in line.phrases[1:])
    return ends_bold or (is_set_apart and (any(has_label[:at]) or has_amount))


@dataclass
class _Heading:
    columns: range
    phrases: list[Phrase]
    level: int = 0
    is_underlined: bool = False


def _header_cells(
    lines: list[Placed], columns: list[Box], rules: list[Rule], verticals: list[Rule]
) -> list[Cell]:
    """Join the lines of each heading, and stack the headings that span columns above those that do not."""
    headings: list[_Heading] = []
    for at, placed in enumerate(lines):
        for span, phrases in _widened(placed, lines[at + 1 :], columns, rules, verticals).items():
            above = [
                each for each in headings if each.columns.start < span.stop and span.start < each.columns.stop
            ]
            last = above[-1] if above else None
            if last and _wraps(last, span, phrases[0], rules):
                last.phrases += phrases
                last.columns = span if len(span) > len(last.columns) else last.columns
            else:
                headings.append(
                    _Heading(span, list(phrases), max((each.level + 1 for each in above), default=0))
                )
    height = max((heading.level + 1 for heading in headings), default=0)
    cells = []
    for heading in headings:
        below = [
            each.level
            for each in headings
            if each.level > heading.level and set(each.columns) & set(heading.columns)
        ]
        words = [word for phrase in heading.phrases for word in phrase.words]
        cells.append(Cell(range(heading.level, min(below, default=height)), heading.columns, words))
    return cells


def _wraps(heading: _Heading, span: range, phrase: Phrase, rules: list[Rule]) -> bool:
    last = heading.phrases[-1]
    if any(last.middle < rule.at < phrase.middle and rule.covers(last.centre) for rule in rules):
        return False
    is_first_line_of_spanner = len(span) > 1 and set(heading.columns) <= set(span)
    return heading.columns == span or is_first_line_of_spanner


def _widened(
    placed: Placed, below: list[Placed], columns: list[Box], rules: list[Rule], verticals: list[Rule]
) -> dict[range, list[Phrase]]:
    """The line's cells, with each heading over all the columns that it speaks for."""
    if not below:
        return placed.cells
    spans = list(placed.cells)
    repeats = _repeating_groups(below, len(columns))
    widened: dict[range, list[Phrase]] = {}
    start = 0
    for at, (span, phrases) in enumerate(placed.cells.items()):
        free = range(max(start, 1), spans[at + 1].start if at + 1 < len(spans) else len(columns))
        box = box_around(phrases)
        shown = [
            _between_verticals(box, columns, verticals),
            _over_underline(box, below[0].line, columns, rules),
        ]
        fitting = [each for each in shown + repeats if span.start in each and set(each) <= set(free)]
        if fitting:
            span = fitting[0]
        elif span.start > 0 and (len(span) > 1 or _is_between_columns(box, columns[span.start])):
            span = _centred_under(box, span, free, columns, phrases[0].font.size, below)
        widened[span] = phrases
        start = span.stop
    return widened


def _columns_within(columns: list[Box], left: float, right: float) -> range:
    inside = [at for at, column in enumerate(columns) if left <= column.centre <= right]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _between_verticals(box: Box, columns: list[Box], verticals: list[Rule]) -> range:
    walls = [
        r.at for r in verticals if r.start < box.middle < r.end and columns[0].left < r.at < columns[-1].right
    ]
    if not walls:
        return range(0)
    left = max((x for x in walls if x < box.centre), default=columns[0].left)
    return _columns_within(
        columns, left, min((x for x in walls if x > box.centre), default=columns[-1].right)
    )


def _over_underline(box: Box, next_line: Line, columns: list[Box], rules: list[Rule]) -> range:
    for rule in rules:
        if (
            box.middle < rule.at < next_line.bottom + TOUCHING
            and rule.covers(box.left + TOUCHING)
            and rule.covers(box.centre)
        ):
            is_above_next = not any(
                p.middle < rule.at and rule.covers(p.centre) and p.shared_width(box) > 0
                for p in next_line.phrases
            )
            return _columns_within(columns, rule.start, rule.end) if is_above_next else range(0)
    return range(0)


def _repeating_groups(below: list[Placed], width: int) -> list[range]:
    """Runs of columns whose headings repeat, such as `Men Women Men Women`. Each has a heading above it."""
    texts = [""] * width
    for placed in below:
        for span, phrases in placed.cells.items():
            for column in span:
                texts[column] += phrases[0].text
    for size in range(2, width // 2 + 1):
        for start in range(1, width - 2 * size + 1):
            first = texts[start : start + size]
            if len(set(first)) > 1 and all(first) and texts[start + size : start + 2 * size] == first:
                return [
                    range(at, at + size) for at in range(start, width, size) if texts[at : at + size] == first
                ]
    return []


def _is_between_columns(box: Box, column: Box) -> bool:
    return box.shared_width(column) < min(box.width, column.width) / 3


def _centred_under(
    box: Box, span: range, free: range, columns: list[Box], size: float, below: list[Placed]
) -> range:
    """The widest run of free columns on which the heading is centred."""
    extents = list(columns)
    for each, phrases in below[-1].cells.items():
        if len(each) == 1:
            extents[each.start] = box_around([columns[each.start], *phrases])
    best = span
    for start in range(free.start, span.start + 1):
        for stop in range(span.stop, free.stop + 1):
            offset = abs((extents[start].left + extents[stop - 1].right) / 2 - box.centre)
            if offset < _OFF_CENTRE * size and stop - start > len(best):
                best = range(start, stop)
    return best


def _heads_the_figures(placed: Placed, columns: list[Box]) -> bool:
    """Whether the line is a heading such as `Percent`, centred over all the columns but the first."""
    phrase, *others = placed.line.phrases
    if others or placed.label or phrase.is_figure or len(columns) < 3:
        return False
    figures = box_around(columns[1:])
    return (
        len(next(iter(placed.cells))) > 1
        or abs(phrase.centre - figures.centre) < 2 * _OFF_CENTRE * phrase.font.size
    )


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
