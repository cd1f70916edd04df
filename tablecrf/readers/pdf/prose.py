"""Tells running text from the long cells of a table. Both are stacks of full lines."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tablecrf.readers.pdf.captions import is_caption_or_note
from tablecrf.readers.pdf.lines import Line, Phrase
from tablecrf.readers.pdf.page import Box, Page, box_around

# Chosen by eye on government reports. Lengths are in ems.
WORDS_IN_LINE_OF_PROSE = 4
LINES_IN_PARAGRAPH = 3
WIDEST_LEADING = 1.3
_FIRST_LINE_INDENT = 4
_SAME_END = 4  # In points.
_MOST_HEADER_LINES = 4
# As shares of the width of a paragraph, and then of the page's text.
FULL_LINE = 0.75
_AT_MARGIN = 0.1


def find_paragraphs(lines: list[Line], page: Page) -> list[list[Phrase]]:
    """Running text, which may stand beside a table on a page of two columns."""
    text = box_around(lines)
    labels = {
        line.phrases[0]
        for line in lines
        if not line.phrases[0].is_figure and any(phrase.is_figure for phrase in line.phrases)
    }
    running = [
        (stack, box_around(stack)) for stack in _stacks(lines) if _is_running_text(stack, text, labels)
    ]
    ruled_rows = list(_ruled_rows(lines, page)) if running else []
    running = [(stack, box) for stack, box in running if not any(row.holds(box) for row in ruled_rows)]
    at_margin = [box for _, box in running if box.left - text.left < _AT_MARGIN * text.width]
    # Away from the margin it may be a table's column of descriptions, unless it is a column of the page.
    return [stack for stack, box in running if any(box.shared_height(other) > 0 for other in at_margin)]


def _stacks(lines: list[Line]) -> list[list[Phrase]]:
    stacks: list[list[Phrase]] = []
    for line in lines:
        for phrase in line.phrases:
            if _is_wordy(phrase) or phrase.starts_in_lower_case:
                if stack := next((each for each in reversed(stacks) if _follows(each[-1], phrase)), None):
                    stack.append(phrase)
                elif _is_wordy(phrase):
                    stacks.append([phrase])
    return stacks


def _ruled_rows(lines: list[Line], page: Page) -> Iterator[Box]:
    """The bands of columns between rules of one length, under a band that holds a header."""
    heights = defaultdict(list)
    for rule in page.horizontals:
        heights[round(rule.start / _SAME_END), round(rule.end / _SAME_END)].append(rule)
    for rules in heights.values():
        has_header = False
        for upper, lower in pairwise(rules):
            band = Box(upper.start, upper.at, upper.end, lower.at)
            level = (line for line in lines if upper.at < line.middle < lower.at)
            inside = [phrases for line in level if (phrases := band.select(line.phrases))]
            is_in_columns = any(len(phrases) > 1 for phrases in inside)
            if any(is_caption_or_note(phrases[0].text) for phrases in inside):
                has_header = False
            elif is_in_columns and (has_header or len(inside) <= _MOST_HEADER_LINES):
                has_header = True
                yield band
            else:
                has_header &= len(inside) <= 1


def _is_wordy(phrase: Phrase) -> bool:
    return len(phrase.words) >= WORDS_IN_LINE_OF_PROSE


def _follows(above: Phrase, phrase: Phrase) -> bool:
    size = phrase.font.size
    is_next_line = -size / 2 < phrase.top - above.bottom < WIDEST_LEADING * size
    return (
        is_next_line and abs(phrase.left - above.left) < _FIRST_LINE_INDENT * size and above.font.size == size
    )


def _is_running_text(stack: list[Phrase], page: Box, labels: set[Phrase]) -> bool:
    box = box_around(stack)
    full = sum(phrase.width > FULL_LINE * box.width for phrase in stack)
    runs_on = sum(phrase.starts_in_lower_case for phrase in stack)
    if full < LINES_IN_PARAGRAPH or 3 * runs_on < len(stack) or box.width < page.width / 4:
        return False
    are_labels_of_records = 3 * sum(phrase in labels for phrase in stack) > len(stack)
    return not are_labels_of_records or 3 * runs_on >= 2 * len(stack)
