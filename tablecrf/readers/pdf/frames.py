"""Finds each net of rules on a page, and how far the table goes that it belongs to."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from tablecrf.readers.pdf.captions import is_caption_or_note
from tablecrf.readers.pdf.lines import Line, lines_of
from tablecrf.readers.pdf.page import TOUCHING, Box, Page, Rule, Word, box_around

# Chosen by eye on government reports.
_INSIDE = 10  # In points, from the border.
_FEWEST_RECORDS = 3
_LEVEL_SHARE = 0.8
_MOST_RULES_IN_BOXED_HEADER = 5
_NEXT_ROW, _TALLEST_HEADER = 2.5, 7  # In ems.


@dataclass(eq=False)
class Frame:
    """Rules that touch each other."""

    box: Box
    horizontals: list[Rule]
    verticals: list[Rule]
    has_drawn_columns: bool = False
    """Some of its inner verticals are lines, and not only the edges of shading."""

    @property
    def inner_verticals(self) -> set[float]:
        return {
            rule.at for rule in self.verticals if self.box.left + _INSIDE < rule.at < self.box.right - _INSIDE
        }


def find_frames(page: Page) -> list[Frame]:
    """The frames, smallest first, so that a table gets its words before the border around it does."""
    frames: list[Frame] = []
    for net in sorted(_nets(page), key=lambda frame: frame.box.top):
        above = next((frame for frame in reversed(frames) if _goes_on(frame.box, net.box)), None)
        if above:
            above.box = box_around([above.box, net.box])
            above.horizontals += net.horizontals
            above.verticals = sorted(above.verticals + net.verticals)
        else:
            frames.append(net)
    for frame in frames:
        drawn = [
            rule for rule in page.drawn_verticals if frame.box.contains(rule.at, (rule.start + rule.end) / 2)
        ]
        frame.has_drawn_columns = bool(Frame(frame.box, [], drawn).inner_verticals)
    return sorted(frames, key=lambda frame: frame.box.width * frame.box.height)


def _nets(page: Page) -> Iterator[Frame]:
    heights = [rule.at for rule in page.horizontals]
    crossing = {}
    crossed_by = defaultdict(list)
    for vertical in page.verticals:
        level = slice(
            bisect_left(heights, vertical.start - TOUCHING), bisect(heights, vertical.end + TOUCHING)
        )
        crossing[vertical] = [rule for rule in page.horizontals[level] if rule.covers(vertical.at)]
        for horizontal in crossing[vertical]:
            crossed_by[horizontal].append(vertical)
    while crossing:
        verticals, horizontals = [next(iter(crossing))], []
        for vertical in verticals:  # The list grows as more rules are reached.
            for horizontal in crossing.pop(vertical, []):
                if horizontal in crossed_by:
                    horizontals.append(horizontal)
                    verticals += crossed_by.pop(horizontal)
        if horizontals:
            verticals = sorted(set(verticals))
            boxes = [Box(r.start, r.at, r.end, r.at) for r in horizontals]
            boxes += [Box(r.at, r.start, r.at, r.end) for r in verticals]
            yield Frame(box_around(boxes), sorted(horizontals), verticals)


def _goes_on(upper: Box, lower: Box) -> bool:
    """A header, or each section of a table, may have a frame of its own."""
    is_in_line = max(abs(upper.left - lower.left), abs(upper.right - lower.right)) < 2 * TOUCHING
    return is_in_line and 0 < lower.top - upper.bottom < 2 * TOUCHING


def take_in_surroundings(frame: Frame, lines: list[Line], words: list[Word], frames: list[Frame]) -> bool:
    """Make the frame as large as its table. True if it grew."""
    edges = frame.box.edges
    _take_in_columns(frame.box, lines, words, frames)
    _take_in_header(frame, lines, words)
    return frame.box.edges != edges


def _take_in_columns(box: Box, lines: list[Line], words: list[Word], frames: list[Frame]) -> None:
    """A frame may leave out the labels on its left, or figures on its right."""
    records = [line for line in lines if any(phrase.is_amount for phrase in line.phrases)]
    if len(records) < _FEWEST_RECORDS or 2 * len(records) < len(lines):
        return
    beside = [word for word in words if box.top < word.middle < box.bottom and not word.is_turned]
    others = [other.box for other in frames if other.inner_verticals and other.box.shared_width(box) < 0]
    beside = [word for word in beside if not any(other.holds(word) for other in others)]
    left = lines_of(word for word in beside if word.centre < box.left)
    lacks_labels = 2 * sum(line.phrases[0].is_figure for line in records) > len(records)
    runs_on = sum(line.phrases[0].starts_in_lower_case for line in left)
    if lacks_labels and 3 * runs_on < len(left) and _are_level(left, lines, records):
        box.left = min(line.left for line in left)
    right = lines_of(word for word in beside if word.centre > box.right)
    are_figures = 2 * sum(all(phrase.is_figure for phrase in line.phrases) for line in right) > len(right)
    if are_figures and _are_level(right, lines, records):
        box.right = max(line.right for line in right)


def _take_in_header(frame: Frame, lines: list[Line], words: list[Word]) -> None:
    """A frame may hold only the records, with a heading above most columns."""
    box, walls = frame.box, sorted(frame.inner_verticals)
    size = lines[0].size
    header: list[Line] = []
    for line in reversed(
        lines_of(Box(box.left, box.top - _TALLEST_HEADER * size, box.right, box.top).select(words))
    ):
        gap = (header[-1].top if header else box.top) - line.bottom
        crosses = any(p.left + TOUCHING < x < p.right - TOUCHING for p in line.phrases for x in walls)
        if crosses or gap > (size / 2 if header else _NEXT_ROW * size) or is_caption_or_note(line.text):
            break
        header.append(line)
    phrases = [phrase for line in header for phrase in line.phrases]
    columns = {bisect(walls, phrase.centre) for phrase in phrases}
    is_complete = len(columns) >= max(2 if lines[0].has_amounts else 4, len(walls))
    if is_complete and not any(phrase.is_amount for phrase in phrases):
        box.top = header[-1].top


def _are_level(beside: list[Line], lines: list[Line], records: list[Line]) -> bool:
    def count(some: list[Line], others: list[Line]) -> int:
        return sum(any(abs(line.bottom - each.bottom) < line.size / 4 for each in others) for line in some)

    return count(beside, lines) > len(beside) / 2 and count(records, beside) >= _LEVEL_SHARE * len(records)


def is_part_of_unruled_table(frame: Frame, lines: list[Line], words: list[Word]) -> bool:
    """Whether the frame is only a boxed header, or a few shaded rows, of a table that goes on without it."""
    box, size = frame.box, lines[-1].size
    own = [phrase for line in lines for phrase in line.phrases[1:] if phrase.is_amount]
    has_few_rules = min(len(lines), len({r.at for r in frame.horizontals})) <= _MOST_RULES_IN_BOXED_HEADER
    is_one_row = len({phrase.bottom for phrase in own}) <= 1 and box.height <= _TALLEST_HEADER * size
    if has_few_rules and not frame.has_drawn_columns:
        return True
    is_small = has_few_rules and is_one_row
    reach = _NEXT_ROW * size * (2 if is_small and not own else 1)
    below = lines_of(Box(box.left, box.bottom, box.right, box.bottom + reach).select(words))
    above = lines_of(Box(box.left, box.top - _NEXT_ROW * size, box.right, box.top).select(words))
    for near in below, reversed(above):
        for line in takewhile(lambda line: not is_caption_or_note(line.text), near):
            amounts = [phrase for phrase in line.phrases[1:] if phrase.is_amount]
            in_columns = [any(abs(each.right - other.right) < TOUCHING for other in own) for each in amounts]
            if (is_small and len(line.phrases) > 1) or (sum(in_columns) > 1 and all(in_columns)):
                return True
    return False
