"""The header of a table without vertical rules: where it ends, and which columns each heading spans."""

from dataclasses import dataclass

from tablecrf.readers.pdf.layout import Cell
from tablecrf.readers.pdf.lines import Line, Phrase
from tablecrf.readers.pdf.page import TOUCHING, Box, Rule, box_around
from tablecrf.readers.pdf.rows import Placed

# Chosen by eye on government reports.
_MOST_HEADER_LINES = 9
_WIDEST_LEADING = 0.5  # In ems, between the lines of one heading.
_OFF_CENTRE = 1.2  # In ems.


def header_end(lines: list[Line], wide: list[Rule]) -> tuple[int, bool]:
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
    if under_rule and under_rule[0] > end and under_rule[0] + 1 not in under_rule:
        labelled = [at for at in range(under_rule[0]) if has_label[at] and _is_record(top[at])]
        if labelled in ([], [under_rule[0] - 1]):
            return under_rule[0], True
    while end > 0 and len(top[end - 1].phrases) == 1 and has_label[end - 1] and end not in under_rule:
        end -= 1  # It is a heading over the first records.
    ruled = [at for at in under_rule if at <= end]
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


def header_cells(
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
    texts = [phrases[0].text for phrases in placed.cells.values()]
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
        if texts.count(phrases[0].text) == 1:
            shown += repeats
        fitting = [each for each in shown if span.start in each and set(each) <= set(free)]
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
    """The columns under a rule that directly underlines the heading."""
    below = [phrase.middle for phrase in next_line.phrases if phrase.shared_width(box) > 0]
    floor = min(below, default=next_line.bottom + TOUCHING)
    for rule in rules:
        if box.middle < rule.at < floor and rule.covers(box.left + TOUCHING) and rule.covers(box.centre):
            return _columns_within(columns, rule.start, rule.end)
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
