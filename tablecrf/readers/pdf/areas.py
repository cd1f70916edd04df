"""Finds the runs of lines that may be a table without rules, among a page's prose."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from tablecrf.readers.pdf.captions import is_caption, is_caption_or_note
from tablecrf.readers.pdf.lines import LIST_MARKER, Line, line_of, only
from tablecrf.readers.pdf.page import Box, Page, box_around
from tablecrf.readers.pdf.prose import (
    FULL_LINE,
    LINES_IN_PARAGRAPH,
    WIDEST_LEADING,
    WORDS_IN_LINE_OF_PROSE,
    find_paragraphs,
)
from tablecrf.readers.pdf.unruled import wide_rules
from tablecrf.values.titles import is_footnote, is_source_line

# Chosen by eye on government reports. Lengths are in ems.
_WIDEST_GAP_IN_TABLE = 3.2
_MOST_LINES_BETWEEN_ROWS = 4
_MOST_LINES_ABOVE = 8
_LINES_COMPARED = 8
_LARGER_TYPE = 1.15
_LONGEST_HEADING = 8  # In words. More make a sentence.
_MOST_WORDS_IN_CELL = 60
_MOST_STRETCH = 2.5  # The widest gap of a justified line, in its usual gaps.


def find_areas(lines: list[Line], page: Page, obstacles: list[Box]) -> Iterator[list[Line]]:
    """The lines of each candidate. None reaches across one of the `obstacles`, which are ruled tables."""
    if not lines:
        return
    paragraphs = find_paragraphs(lines, page)
    prose = {phrase for paragraph in paragraphs for phrase in paragraph}
    obstacles = obstacles + list(map(box_around, paragraphs))
    all_lines, lines = lines, _staggered_as_one(only(lines, lambda phrase: phrase not in prose))
    start = floor = 0
    while start < len(lines):
        if not _is_tabular(lines[start]):
            start += 1
            continue
        end = _end_of_run(lines, start, obstacles, page)
        box = box_around(lines[start:end])
        above = _header_lines_above(lines[floor:start], lines[start:end], box, page)
        below = _last_lines_below(lines[end:], lines[start:end], box, page)
        below = below or _rows_of_labels_below(lines[end:], lines[start:end], page)
        # What passed for a paragraph but lies inside the table is a long cell.
        yield only(all_lines, box_around([*above, box, *below]).holds)
        start = floor = end + len(below)


def _staggered_as_one(lines: list[Line]) -> list[Line]:
    """Cells that are centred in their row share no baseline, but overlap and are painted in turn."""
    joined = lines[:1]
    for line in lines[1:]:
        last = joined[-1]
        phrases = sorted(last.phrases + line.phrases, key=lambda phrase: phrase.left)
        is_beside = last.shared_height(line) > line.size / 4 and all(
            a.right < b.left for a, b in pairwise(phrases)
        )
        if is_beside and all(0 < b.order - a.order < _MOST_WORDS_IN_CELL for a, b in pairwise(phrases)):
            joined[-1] = line_of(phrases)
        else:
            joined.append(line)
    return joined


def _is_tabular(line: Line) -> bool:
    first, *others = line.phrases
    if not others or _is_caption_or_note(line) or _is_justified(line):
        return False
    return len(others) > 1 or others[0].is_figure or not LIST_MARKER.fullmatch(first.text)


def _is_caption_or_note(line: Line) -> bool:
    """One that stands in the margin shares its line with a row."""
    amounts = sum(any(map(str.isdigit, phrase.text)) and phrase.is_figure for phrase in line.phrases[2:])
    return amounts < 2 and is_caption_or_note(line.text)


def _is_justified(line: Line) -> bool:
    """Whether the gaps are only spaces that were stretched to fill the line."""
    words = line.words
    is_sentence = sum(word.text[0].islower() for word in words) > max(WORDS_IN_LINE_OF_PROSE, len(words) / 2)
    if not is_sentence:
        return False
    gaps = [after.left - before.right for before, after in pairwise(words)]
    return max(gaps) < min(2 * line.size, _MOST_STRETCH * median(gaps))


def _end_of_run(lines: list[Line], start: int, obstacles: list[Box], page: Page) -> int:
    """Just past the last line of several phrases that belongs with the one at `start`."""
    end = start + 1
    box = box_around([lines[start]])
    for at in range(start + 1, len(lines)):
        line, run, between = lines[at], lines[start:end], lines[end:at]
        gap = Box(box.left, lines[at - 1].bottom, box.right, line.top)
        if _ends_run(line, gap, obstacles) or _labels_among(between, run) > _MOST_LINES_BETWEEN_ROWS:
            break
        if not _is_tabular(line):
            continue
        is_interrupted = gap.height > line.size or any(
            _is_outside_columns(each, run[-1], box) for each in between
        )
        if is_interrupted and _starts_anew(run, between, lines[at : at + LINES_IN_PARAGRAPH], page):
            break
        end = at + 1
        box = box_around([box, line])
    return end


def _ends_run(line: Line, gap: Box, obstacles: list[Box]) -> bool:
    if gap.height > _WIDEST_GAP_IN_TABLE * line.size or _is_caption_or_note(line):
        return True
    return any(each.shared_height(gap) > 0 and each.shared_width(gap) > gap.width / 2 for each in obstacles)


def _labels_among(lines: list[Line], run: list[Line]) -> int:
    """Not counting the lines that a cell wraps over, nor rows that have only a label. They may be many."""
    second = min(row.phrases[1].left for row in run[-_LINES_COMPARED:] if len(row.phrases) > 1)
    return sum(line.left < second - line.size and not _is_like_label(line, run) for line in lines)


def _is_outside_columns(line: Line, row: Line, table: Box) -> bool:
    if line.shared_width(table) < 0:
        return True
    return any(sum(phrase.shared_width(cell) > 0 for cell in row.phrases) > 1 for phrase in line.phrases)


def _fits(line: Line, run: list[Line]) -> bool:
    """Whether the line's phrases stand in the columns of one of the last lines."""
    return any(_shares_columns(line, other) for other in run[-_LINES_COMPARED:] if len(other.phrases) > 1)


def _shares_columns(first: Line, second: Line) -> bool:
    """Whether two or more phrases of each line pair off, and none runs across two of the other's."""
    for one, other in (first, second), (second, first):
        counts = [sum(phrase.shared_width(each) > 0 for each in other.phrases) for phrase in one.phrases]
        if max(counts) > 1 or sum(counts) < 2:
            return False
    return True


def _starts_anew(run: list[Line], between: list[Line], following: list[Line], page: Page) -> bool:
    """After a gap or a line of prose: whether the lines that follow are another table."""
    has_records = any(line.has_amounts for line in run)
    is_announced = any(len(line.words) > _LONGEST_HEADING and line.text[-1] in ":." for line in between)
    if is_announced and has_records and not _has_values(following[0]):
        return True
    if len(following) > 1 and _is_new_header(run, following[0], following[1], page):
        return True
    tabular = [line for line in following if len(line.phrases) > 1]
    if not any(_fits(line, run) for line in tabular[:2]):
        # A header need not stand in the columns of the rows below it.
        headings = [phrase for line in run for phrase in line.phrases if phrase.left > following[0].left]
        return has_records or len(headings) < 2 or not all(phrase.font.bold for phrase in headings)
    return sum(line.width > FULL_LINE * box_around(run).width for line in between) > 1


def _is_new_header(run: list[Line], line: Line, following: Line, page: Page) -> bool:
    """Whether the line repeats the header's first cell, or has only headings and a rule or no label."""
    rules = wide_rules(page.horizontals, box_around(run))
    is_over_rule = any(line.middle < rule.at < following.middle for rule in rules)
    if len(run) >= LINES_IN_PARAGRAPH and run[-1].phrases[-1].is_figure:
        label = line.phrases[0]
        if label.text == run[0].phrases[0].text and not label.is_figure and not run[0].phrases[-1].is_amount:
            return True
        is_unlabelled = label.left > min(each.phrases[0].right for each in run) and not label.is_amount
        return (is_over_rule or is_unlabelled) and not _has_values(line)
    # An invoice has its header under the addresses.
    is_fuller = len(line.phrases) > len(run[-1].phrases)
    return line.is_bold and not run[-1].is_bold and is_fuller and is_over_rule and not _has_values(line)


def _has_values(line: Line) -> bool:
    return any(phrase.is_amount or not any(map(str.isalnum, phrase.text)) for phrase in line.phrases[1:])


def _header_lines_above(before: list[Line], run: list[Line], box: Box, page: Page) -> list[Line]:
    """Lines of one phrase that head some of the columns, or stand under the table's top rule."""
    rules = [rule.at for rule in wide_rules(page.horizontals, box)]
    fullest = max(run, key=lambda line: len(line.phrases))
    first_column_end = fullest.phrases[0].right
    has_header = not all(phrase.is_amount for phrase in run[0].phrases[1:])
    lines, below, count = before[-_MOST_LINES_ABOVE:][::-1], run[0], 0
    for at, line in enumerate(lines, 1):
        widest_gap = WIDEST_LEADING if has_header else _WIDEST_GAP_IN_TABLE
        if below.top - line.bottom > widest_gap * line.size or is_caption(line.text):
            break
        if line.size > run[0].size * _LARGER_TYPE or line.shared_width(box) < line.width / 2:
            break
        is_over_rule = any(line.middle < y < below.middle for y in rules)
        is_under_rule = any(line.top - line.size < y < line.middle for y in rules)
        is_centred_title = abs(line.centre - box.centre) < line.size and not is_under_rule
        is_over_values = line.left > first_column_end and not is_centred_title
        if is_over_values and (is_under_rule or not is_over_rule or not has_header):
            count, has_header = at, True
        elif is_under_rule and not is_over_rule and line.width < box.width / 2:
            count = at
        elif has_header:
            break
        elif any(len(row.phrases) == 1 and row.phrases[0].font == line.phrases[0].font for row in run):
            count = at  # It heads the first records, as others head the rest. A header may yet come.
        below = line
    return lines[:count][::-1]


def _last_lines_below(after: list[Line], run: list[Line], box: Box, page: Page) -> list[Line]:
    """The rest of the last row's wrapped text."""
    rules = [rule.at for rule in wide_rules(page.horizontals, box)]
    taken: list[Line] = []
    above = run[-1]
    for line in after:
        is_ruled_off = any(above.middle < at < line.middle for at in rules)
        if is_ruled_off or line.top - above.bottom > line.size / 2 or is_source_line(line.text):
            break
        is_over_rule = any(line.middle < at < line.bottom + line.size for at in rules)
        if not _goes_on_in_row(line, run, is_over_rule):
            break
        taken.append(line)
        above = line
    return taken


def _goes_on_in_row(line: Line, run: list[Line], is_over_rule: bool) -> bool:
    """Whether it is painted in the midst of the last lines, or is set like one cell of the last."""
    phrase, *others = line.phrases
    if (
        min(each.order for each in run[0].phrases)
        < phrase.order
        < max(each.order for each in run[-1].phrases)
    ):
        return line.shared_width(box_around(run)) > 0
    cells = [cell for cell in run[-1].phrases if cell.shared_width(phrase) > 0]
    if others or len(cells) != 1 or cells[0].font != phrase.font:
        return False
    return is_over_rule or phrase.starts_in_lower_case or cells[0] is not run[-1].phrases[0]


def _rows_of_labels_below(after: list[Line], run: list[Line], page: Page) -> list[Line]:
    """Where many rows have only a label, so may the last ones. So may any that is ruled as the others are."""
    if len(run) <= LINES_IN_PARAGRAPH:
        return []
    is_sparse = 5 * sum(len(line.phrases) == 1 for line in run) >= len(run)
    rules = wide_rules(page.horizontals, box_around(run))
    pitch = median(below.top - above.top for above, below in pairwise(run))
    taken = run[-1:]
    for line in after:
        is_ruled = sum(abs(rule.at - line.middle) < pitch for rule in rules) > 1
        is_next = abs(line.top - taken[-1].top - pitch) < 1 and not is_footnote(line.text)
        if not (is_next and _is_like_label(line, run) and (is_sparse or is_ruled)):
            break
        taken.append(line)
    return taken[1:]


def _is_like_label(line: Line, run: list[Line]) -> bool:
    """Whether it is one phrase in the first column, set like that of a row."""
    phrase, *others = line.phrases
    rows = [row.phrases for row in run[-_LINES_COMPARED:] if len(row.phrases) > 1]
    is_like = any(row[0].font == phrase.font and abs(row[0].left - phrase.left) < 1 for row in rows)
    return is_like and not others and all(phrase.right < row[1].left for row in rows)
