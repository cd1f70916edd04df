"""The header of a table without vertical rules: where it ends, and which columns each heading spans."""

from dataclasses import dataclass
from itertools import pairwise

from tablecrf.readers.pdf.layout import Cell
from tablecrf.readers.pdf.lines import Line, Phrase
from tablecrf.readers.pdf.page import TOUCHING, Box, Rule, box_around
from tablecrf.readers.pdf.rows import Placed
from tablecrf.values.missing import is_missing
from tablecrf.values.shapes import is_year_or_date

# Chosen by eye on government reports.
_MOST_HEADER_LINES = 12
_FEWEST_ALIKE = 3
_WIDEST_LEADING = 0.5  # In ems, between the lines of one heading.
_OFF_CENTRE = 1.2  # In ems.


def header_end(lines: list[Line], rules: list[Rule], wide: list[Rule]) -> tuple[int, bool]:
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
        return (under_rule[0], True) if under_rule else (min(first_full + 1, len(lines) - 1), False)
    is_plain = not top[first_full].phrases[-1].font.bold and end not in under_rule
    if is_plain and sum(len(line.phrases) == len(top[end].phrases) for line in top[:end]) > _FEWEST_ALIKE:
        end = first_full + 1  # So many full lines are records in words.
    # Numbers may head the columns too, if the first rule follows them and not the next line as well.
    if under_rule and under_rule[0] > end and under_rule[0] + 1 not in under_rule:
        labelled = [at for at in range(under_rule[0]) if has_label[at] and _is_record(top[at])]
        is_first_record = end > 0 and _ends_bold(top[end - 1], top[end]) and top[end].has_amounts
        if labelled in ([], [under_rule[0] - 1]) and not is_first_record:
            return under_rule[0], True
    while end > 1 and end not in under_rule and _is_painted_with(top[end - 1], lines[end:], first_column):
        end -= 1
    start = end
    while start > 0 and len(top[start - 1].phrases) == 1 and has_label[start - 1]:
        start -= 1
    # Such lines head the first records, unless the header's only rule is under them.
    is_underlined = start > 0 and any(top[start - 1].middle < r.at < top[start].middle for r in rules)
    end = start if is_underlined else max([start, *(at for at in under_rule if at <= end)])
    ruled = [at for at in under_rule if at <= end]
    if ruled and all(len(top[at].phrases) == 1 or has_label[at] for at in range(ruled[-1], end)):
        return ruled[-1], True
    return end, False


def _is_record(line: Line) -> bool:
    values = line.phrases[1:]
    return 2 * sum(phrase.is_amount for phrase in values) >= len(values) > 0


def _ends_bold(above: Line, line: Line) -> bool:
    return above.phrases[-1].font.bold and not line.phrases[-1].font.bold


def _is_painted_with(line: Line, body: list[Line], first_column: Box) -> bool:
    """Whether the line belongs to the first row, whose cells are centred or stand at its foot."""
    labels = [each.phrases[0].order for each in body if each.left < first_column.right]
    return len(labels) > 1 and labels[0] < line.phrases[0].order < labels[-1]


def _heads_amounts(line: Line, following: list[Line]) -> bool:
    """Whether the line has words or years where the next record has most of its amounts."""
    record = next(filter(_is_record, following), None)
    amounts = [phrase for phrase in record.phrases[1:] if phrase.is_amount] if record else []
    headings = [phrase for phrase in line.phrases[1:] if _may_be_heading(phrase.text)]
    headed = sum(any(amount.shared_width(heading) > 0 for heading in headings) for amount in amounts)
    return not line.has_amounts and 2 * headed > len(amounts) > 1


def _opens_column_of_figures(lines: list[Line]) -> bool:
    """Whether each line has an amount in the same column, or each has a date."""
    figures = [[p for p in line.phrases if p.is_figure and any(map(str.isdigit, p.text))] for line in lines]
    return len(lines) == _FEWEST_ALIKE and any(
        all(any(p.shared_width(first) > 0 and p.is_amount == first.is_amount for p in own) for own in figures)
        for first in figures[0]
    )


def _may_be_heading(text: str) -> bool:
    is_value = text[0].isdigit() or is_missing(text) or not any(map(str.isalnum, text))
    return not is_value or is_year_or_date(text)


def _opens_body(lines: list[Line], at: int, has_label: list[bool], under_rule: list[int]) -> bool:
    line = lines[at]
    if _is_record(line):
        return True
    if not any(len(each.phrases) > 1 for each in lines[:at]) or _heads_amounts(line, lines[at + 1 :]):
        return False
    if _opens_column_of_figures(lines[at : at + _FEWEST_ALIKE]):
        return True
    above = lines[at - 1]
    if not has_label[at]:
        return at in under_rule and _ends_bold(above, line) and not any(map(_is_record, lines))
    is_set_apart = at in under_rule or line.top - above.bottom > _WIDEST_LEADING * line.size
    return _ends_bold(above, line) or (is_set_apart and (any(has_label[:at]) or line.has_amounts))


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
        for span, phrases in _widened(placed, lines[at + 1 :], columns, rules, verticals, headings).items():
            above = [each for each in headings if set(each.columns) & set(span)]
            last = above[-1] if above else None
            is_alone = last is not None and sum(each.start in last.columns for each in placed.cells) == 1
            if last and _wraps(last, span, phrases[0], rules, is_alone):
                last.phrases += phrases
                last.columns = span if len(span) > len(last.columns) else last.columns
            else:
                headings.append(
                    _Heading(span, list(phrases), max((each.level + 1 for each in above), default=0))
                )
    height = max((heading.level + 1 for heading in headings), default=0)
    cells = []
    for heading in headings:
        shared = [each.level for each in headings if set(each.columns) & set(heading.columns)]
        below = [level for level in shared if level > heading.level]
        words = [word for phrase in heading.phrases for word in phrase.words]
        cells.append(Cell(range(heading.level, min(below, default=height)), heading.columns, words))
    return cells


def _wraps(heading: _Heading, span: range, phrase: Phrase, rules: list[Rule], is_alone: bool) -> bool:
    """`is_alone` if no other phrase of the line stands under the heading."""
    last = heading.phrases[-1]
    if any(last.middle < rule.at < phrase.middle and rule.covers(last.centre) for rule in rules):
        return False
    is_first_line_of_spanner = len(span) > 1 and set(heading.columns) <= set(span)
    is_centred_under = is_alone and abs(last.centre - phrase.centre) < phrase.font.size / 2
    return heading.columns == span or is_first_line_of_spanner or is_centred_under


def _widened(
    placed: Placed,
    below: list[Placed],
    columns: list[Box],
    rules: list[Rule],
    verticals: list[Rule],
    above: list[_Heading],
) -> dict[range, list[Phrase]]:
    """The line's cells, with each heading over all the columns that it speaks for."""
    spans = list(placed.cells)
    texts = [phrases[0].text for phrases in placed.cells.values()]
    lower = [""] * len(columns)
    for span, phrases in (cell for each in below for cell in each.cells.items()):
        for column in span:
            lower[column] += phrases[0].text
    repeats = _repeating_groups(lower, count=sum(span.stop > 1 for span in spans))
    widened: dict[range, list[Phrase]] = {}
    start = 0
    for at, (span, phrases) in enumerate(placed.cells.items()):
        box = box_around(phrases)
        start = max(start, int(span.stop == 1 or span.start > 0))
        free = range(start, spans[at + 1].start if at + 1 < len(spans) else len(columns))
        for parent in (
            each.columns for each in above if len(each.columns) > 1 and span.start in each.columns
        ):
            free = range(max(free.start, parent.start), min(free.stop, parent.stop))
        if any(lower[column] for column in span):
            shown = [
                _between_verticals(box, columns, verticals),
                _over_underline(box, below[0].line, columns, rules),
            ]
            shown += repeats if texts.count(phrases[0].text) == 1 else []
            if fitting := [each for each in shown if span.start in each and set(each) <= set(free)]:
                span = fitting[0]
            elif span.stop > 1 and not _is_in_line(box, span, columns, below, phrases[0].font.size):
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
    right = min((x for x in walls if x > box.centre), default=columns[-1].right)
    within = _columns_within(columns, left, right)
    # One that stands wholly in the right half is about the columns there.
    return range(0) if len(within) > 2 and box.left > (left + right) / 2 else within


def _over_underline(box: Box, next_line: Line, columns: list[Box], rules: list[Rule]) -> range:
    """The columns under a rule that directly underlines the heading."""
    below = [phrase.middle for phrase in next_line.phrases if phrase.shared_width(box) > 0]
    floor = min(below, default=next_line.bottom + TOUCHING)
    for rule in rules:
        is_under_text_only = abs(rule.start - box.left) + abs(rule.end - box.right) < TOUCHING
        is_under = (
            box.middle < rule.at < floor and rule.covers(box.left + TOUCHING) and rule.covers(box.centre)
        )
        if is_under and not is_under_text_only:
            return _columns_within(columns, rule.start, rule.end)
    return range(0)


def _repeating_groups(texts: list[str], count: int) -> list[range]:
    """Runs of columns whose headings repeat, such as `Men Women Men Women`. Each has a heading above it.

    Runs that only begin alike will do if there are as many as there are headings above, which is `count`.
    """
    width = len(texts)
    for size in range(2, width // 2 + 1):
        for start in range(width - 2 * size + 1):
            first = texts[start : start + size]
            if len(set(first)) > 1 and all(first) and texts[start + size : start + 2 * size] == first:
                starts = [at for at in range(start, width) if texts[at : at + size] == first]
                return [range(at, at + size) for at in starts]
    for text in filter(None, texts):
        starts = [at for at in range(width) if texts[at] == text]
        runs = [range(*ends) for ends in pairwise(starts)]
        if len(starts) == count > 1 and all(len(run) > 1 for run in runs):
            return [*runs, range(starts[-1], min(starts[-1] + len(runs[-1]), width))]
    return []


def _is_in_line(box: Box, span: range, columns: list[Box], below: list[Placed], size: float) -> bool:
    """Whether the heading is set as a part of one column's would be."""
    own = [phrase for each in below for phrase in each.cells.get(span, ())]
    if len(span) > 1:
        return False
    others = [columns[span.start], *own]
    offsets = [(box.left - each.left, box.centre - each.centre, box.right - each.right) for each in others]
    return any(abs(offset) < size / 2 for three in offsets for offset in three)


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
            left, right = extents[start].left, extents[stop - 1].right
            # Text that is flush with one side of its cell leaves room on the other, up to the next column.
            ends = [(left, right)]
            if stop > start + 1:
                ends.append((2 * extents[start].right - extents[start + 1].right + size, right))
            ends += [(extents[start - 1].right + size, right)] if start > 1 else []
            ends += [(left, extents[stop].left - size)] if stop < len(extents) else []
            offset = min(abs(sum(both) / 2 - box.centre) for both in ends)
            is_headed = all(
                any(at in own for each in below for own in each.cells) for at in (start, stop - 1)
            )
            if offset < _OFF_CENTRE * size and stop - start > len(best) and is_headed:
                best = range(start, stop)
    return best
