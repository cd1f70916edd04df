"""Finds the runs of lines that may be a table without rules, among a page's prose."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from tablecrf.readers.pdf.captions import CAPTION, NOTE
from tablecrf.readers.pdf.lines import LIST_MARKER, Line, Phrase, line_of
from tablecrf.readers.pdf.page import Box, Page, box_around
from tablecrf.readers.pdf.unruled import wide_rules

# Chosen by eye on government reports. Lengths are in ems.
_WORDS_IN_LINE_OF_PROSE = 4
_LINES_IN_PARAGRAPH = 3
_WIDEST_LEADING = 1.3
_WIDEST_GAP_IN_TABLE = 3.2
_FIRST_LINE_INDENT = 4
_MOST_LINES_BETWEEN_ROWS = 4
_MOST_LINES_ABOVE = 4
_LINES_COMPARED = 8
_LARGER_TYPE = 1.15
_LEVEL = 0.1  # In points.
# As shares of the width of a paragraph, and then of the page's text.
_FULL_LINE = 0.75
_AT_MARGIN, _RIGHT_HALF = 0.1, 0.45
_MOST_LINES_BESIDE_CELL = 0.6  # As a share of the cell's lines.


def find_areas(lines: list[Line], page: Page, obstacles: list[Box]) -> Iterator[list[Line]]:
    """The lines of each candidate. None reaches across one of the `obstacles`, which are ruled tables."""
    if not any(map(_is_tabular, lines)):
        return
    paragraphs = _paragraphs(lines)
    prose = {phrase for paragraph in paragraphs for phrase in paragraph}
    obstacles = obstacles + list(map(box_around, paragraphs))
    all_lines, lines = lines, _only(lines, lambda phrase: phrase not in prose)
    start = floor = 0
    while start < len(lines):
        if not _is_tabular(lines[start]):
            start += 1
            continue
        end = _end_of_run(lines, start, obstacles, page)
        box = box_around(lines[start:end])
        above = _header_lines_above(lines[floor:start], lines[start:end], box, page)
        below = _last_lines_below(lines[end:], lines[start:end], box, page)
        # What passed for a paragraph but lies inside the table is a long cell.
        yield _only(all_lines, box_around([*above, box, *below]).holds)
        start = floor = end + len(below)


def _only(lines: list[Line], is_wanted: Callable[[Phrase], bool]) -> list[Line]:
    kept = (list(filter(is_wanted, line.phrases)) for line in lines)
    return [line_of(phrases) for phrases in kept if phrases]


def _is_tabular(line: Line) -> bool:
    first, *others = line.phrases
    if not others or CAPTION.match(line.text) or NOTE.match(line.text):
        return False
    if len(others) == 1 and LIST_MARKER.fullmatch(first.text) and not others[0].is_figure:
        return False
    return not _is_justified(line)


def _is_justified(line: Line) -> bool:
    """Whether the gaps are only spaces that were stretched to fill the line."""
    gaps = [after.left - before.right for before, after in pairwise(line.phrases)]
    lower_case = sum(word.text[0].islower() for word in line.words)
    return (
        max(gaps) < 2 * line.size
        and lower_case > _WORDS_IN_LINE_OF_PROSE
        and 2 * lower_case > len(line.words)
    )


def _paragraphs(lines: list[Line]) -> list[list[Phrase]]:
    """Running text, which may stand beside a table on a page of two columns."""
    page = box_around(lines)
    stacks: list[list[Phrase]] = []
    for line in lines:
        for phrase in line.phrases:
            stack = next((each for each in reversed(stacks) if _follows(each[-1], phrase)), None)
            if stack and (_is_wordy(phrase) or phrase.starts_in_lower_case):
                stack.append(phrase)
            elif _is_wordy(phrase):
                stacks.append([phrase])
    figures = [[phrase for phrase in line.phrases if phrase.is_figure] for line in lines]
    labels = {
        line.phrases[0] for line, found in zip(lines, figures) if found and line.phrases[0] not in found
    }
    running = [(stack, box_around(stack)) for stack in stacks if _is_running_text(stack, page, labels)]
    at_margin = [box for _, box in running if box.left - page.left < _AT_MARGIN * page.width]
    in_stacks = {phrase for stack, _ in running for phrase in stack}
    paragraphs = []
    for stack, box in running:
        # Away from the margin it may be a table's column of descriptions, unless it is a column of the page.
        is_beside_prose = any(box.shared_height(other) > 0 for other in at_margin)
        is_right_half = box.left - page.left > _RIGHT_HALF * page.width and box.width > page.width / 3
        if box.width < _RIGHT_HALF * page.width and _opens_row(stack[0], lines, in_stacks):
            continue
        if is_beside_prose or (is_right_half and not _is_cell(stack, lines)):
            paragraphs.append(stack)
    return paragraphs


def _opens_row(phrase: Phrase, lines: list[Line], prose: set[Phrase]) -> bool:
    """A long label is level with two or more cells. Prose beside a table is, too, only by chance."""
    line = next(line for line in lines if phrase in line.phrases)
    others = [
        each for each in line.phrases[1:] if abs(each.bottom - phrase.bottom) < _LEVEL and each not in prose
    ]
    return line.phrases[0] is phrase and len(others) > 1 and len(others) == len(line.phrases) - 1


def _is_wordy(phrase: Phrase) -> bool:
    return len(phrase.words) >= _WORDS_IN_LINE_OF_PROSE


def _follows(above: Phrase, phrase: Phrase) -> bool:
    size = phrase.font.size
    is_next_line = -size / 2 < phrase.top - above.bottom < _WIDEST_LEADING * size
    return (
        is_next_line and abs(phrase.left - above.left) < _FIRST_LINE_INDENT * size and above.font.size == size
    )


def _is_running_text(stack: list[Phrase], page: Box, labels: set[Phrase]) -> bool:
    box = box_around(stack)
    full = sum(phrase.width > _FULL_LINE * box.width for phrase in stack)
    runs_on = sum(phrase.starts_in_lower_case for phrase in stack)
    if full < _LINES_IN_PARAGRAPH or 3 * runs_on < len(stack) or box.width < page.width / 4:
        return False
    are_labels_of_records = 3 * sum(phrase in labels for phrase in stack) > len(stack)
    return not are_labels_of_records or 3 * runs_on >= 2 * len(stack)


def _is_cell(stack: list[Phrase], lines: list[Line]) -> bool:
    """A long description starts level with the short cells of its row, which leave white space below them."""
    box = box_around(stack)
    level = [line for line in lines if box.top < line.middle < box.bottom]
    beside = [line for line in level if line.left < box.left - line.size and not _is_wordy(line.phrases[0])]
    return (
        bool(beside) and stack[0] in beside[0].phrases and len(beside) < _MOST_LINES_BESIDE_CELL * len(stack)
    )


def _end_of_run(lines: list[Line], start: int, obstacles: list[Box], page: Page) -> int:
    """Just past the last line of several phrases that belongs with the one at `start`."""
    end = start + 1
    box = box_around([lines[start]])
    for at in range(start + 1, len(lines)):
        line, run, between = lines[at], lines[start:end], lines[end:at]
        gap = Box(box.left, lines[at - 1].bottom, box.right, line.top)
        if _ends_run(line, gap, obstacles) or _labels_among(between, run[-1]) > _MOST_LINES_BETWEEN_ROWS:
            break
        if not (_is_tabular(line) or (len(line.phrases) > 1 and _fits(line, run))):
            continue
        is_interrupted = gap.height > line.size or any(
            _is_outside_columns(each, run[-1], box) for each in between
        )
        if is_interrupted and _starts_anew(run, between, lines[at : at + _LINES_IN_PARAGRAPH], page):
            break
        end = at + 1
        box = box_around([box, line])
    return end


def _ends_run(line: Line, gap: Box, obstacles: list[Box]) -> bool:
    if gap.height > _WIDEST_GAP_IN_TABLE * line.size or CAPTION.match(line.text) or NOTE.match(line.text):
        return True
    return any(each.shared_height(gap) > 0 and each.shared_width(gap) > gap.width / 2 for each in obstacles)


def _labels_among(lines: list[Line], row: Line) -> int:
    """Not counting the lines that the row's last cell wraps over, of which there may be many."""
    return sum(line.left < row.phrases[-1].left - line.size for line in lines)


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
    tabular = [line for line in following if len(line.phrases) > 1]
    if _is_new_header(run, following, page):
        return True
    if not any(_fits(line, run) for line in tabular[:2]):
        has_figures = any(phrase.is_amount for line in run for phrase in line.phrases[1:])
        rules = wide_rules(page.horizontals, box_around(tabular))
        is_header = len(run) > 1 and any(run[-1].middle < rule.at < following[0].middle for rule in rules)
        return has_figures or not is_header
    box = box_around(run)
    return sum(line.width > _FULL_LINE * box.width for line in between) > 1


def _is_new_header(run: list[Line], following: list[Line], page: Page) -> bool:
    """Whether, after some records, a line repeats the header's first cell or is bold or ruled words."""
    first = following[0]
    if len(run) < _LINES_IN_PARAGRAPH or len(following) < 2 or not run[-1].phrases[-1].is_figure:
        return False
    label = first.phrases[0]
    if label.text == run[0].phrases[0].text and not label.is_figure and not run[0].phrases[-1].is_amount:
        return True
    has_values = any(map(_is_value, first.phrases[1:]))
    if label.font.bold and not has_values and label.left > run[-1].phrases[0].right:
        return True
    rules = wide_rules(page.horizontals, box_around(run))
    is_over_rule = any(first.middle < rule.at < following[1].middle for rule in rules)
    return is_over_rule and (label.text == run[0].phrases[0].text or not has_values)


def _is_value(phrase: Phrase) -> bool:
    return phrase.is_amount or not any(map(str.isalnum, phrase.text))


def _header_lines_above(before: list[Line], run: list[Line], box: Box, page: Page) -> list[Line]:
    """Lines of one phrase that head some of the columns, or stand under the table's top rule."""
    rules = [rule.at for rule in wide_rules(page.horizontals, box)]
    first_column_end = max(run, key=lambda line: len(line.phrases)).phrases[0].right
    taken: list[Line] = []
    below = run[0]
    for line in reversed(before[-_MOST_LINES_ABOVE:]):
        is_over_rule = any(line.middle < at < below.middle for at in rules)
        is_under_rule = any(line.top - line.size < at < line.middle for at in rules)
        if below.top - line.bottom > _WIDEST_LEADING * line.size or CAPTION.match(line.text):
            break
        if line.size > run[0].size * _LARGER_TYPE or line.shared_width(box) < line.width / 2:
            break
        is_centred_title = abs(line.centre - box.centre) < line.size and not is_under_rule
        is_over_values = line.left > first_column_end and not is_centred_title
        if is_over_rule and not (is_under_rule and is_over_values):
            break
        if not is_over_values and not (is_under_rule and line.width < box.width / 2):
            break
        taken.insert(0, line)
        below = line
    return taken


def _last_lines_below(after: list[Line], run: list[Line], box: Box, page: Page) -> list[Line]:
    """The rest of the last row's wrapped text."""
    rules = [rule.at for rule in wide_rules(page.horizontals, box)]
    taken: list[Line] = []
    above = run[-1]
    for line in after:
        is_ruled_off = any(above.middle < at < line.middle for at in rules)
        if is_ruled_off or line.top - above.bottom > line.size / 2 or NOTE.match(line.text):
            break
        is_over_rule = any(line.middle < at < line.bottom + line.size for at in rules)
        if not _goes_on_in_cell(line, run[-1], is_over_rule):
            break
        taken.append(line)
        above = line
    return taken


def _goes_on_in_cell(line: Line, row: Line, is_over_rule: bool) -> bool:
    phrase, *others = line.phrases
    cells = [cell for cell in row.phrases if cell.shared_width(phrase) > 0]
    if others or len(cells) != 1 or cells[0].font != phrase.font or cells[0].is_figure:
        return False
    return is_over_rule or phrase.starts_in_lower_case or cells[0] is not row.phrases[0]
