"""Decides which lines are one row, where no rule says so: a cell's text may wrap over several.

The best evidence is the order of painting. Most programs paint one cell after another, so a row ends where
the painting goes back to an earlier column. Spacing and wording decide what that leaves open, and all of a
table that is painted line by line.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from tablecrf.readers.pdf.lines import Line, Phrase, line_of
from tablecrf.readers.pdf.page import Rule, box_around
from tablecrf.values.vocabulary import words_for

# Chosen by eye on government reports. Lengths are in ems.
_WIDEST_LEADING = 0.5  # Between the bottom of a line and the top of the next line of the same cell.
_USUAL_LEADING = 0.35
_OVERLAP = 0.2  # Lines that overlap by more are cells of one row, centred on each other.
_CLEARLY_WIDER = 0.15  # Between the gap inside a row and the gap between rows.
_LONG_LABEL = 16
_INSIDE = 4  # In points. A rule that is nearer to the edge of some lines is beside them.
_MOST, _FEW = 0.7, 0.15
_FEWEST_IN_LIST = 3
_UNFINISHED = (",", "-", "–", "/", "&", *(f" {word}" for word in words_for("connective")))

_Piece = tuple[range, Phrase]


@dataclass
class Placed:
    """A line, or several that are surely of one row, with the phrases by the columns that they stand in."""

    line: Line
    cells: dict[range, list[Phrase]]

    @property
    def labels(self) -> list[Phrase]:
        """The phrases of the first column."""
        return next((phrases for columns, phrases in self.cells.items() if columns.start == 0), [])

    @property
    def values(self) -> list[Phrase]:
        return [phrase for columns, phrases in self.cells.items() if columns.start for phrase in phrases]

    @property
    def has_amounts(self) -> bool:
        return any(phrase.is_amount for phrase in self.values)

    @property
    def has_figures(self) -> bool:
        return any(phrase.is_figure for phrase in self.values)

    @property
    def opens_record(self) -> bool:
        return bool(self.labels and self.values and not self.labels[0].starts_in_lower_case)


def group_into_rows(lines: list[Placed], rules: list[Rule]) -> list[list[Placed]]:
    """The lines of each row. `rules` are the horizontal ones that run across much of the table."""
    if len(lines) < 2:
        return [lines] if lines else []
    blocks = _painted_together(lines, rules)
    grouping = _Grouping(blocks, is_painted_by_cell=len(blocks) < len(lines))
    rows = [[blocks[0]]]
    for block in blocks[1:]:
        if not _is_ruled(rows[-1][-1], block, rules) and grouping.continues(rows[-1], block):
            rows[-1].append(block)
        else:
            rows.append([block])
    return _joined_between_rules(rows, rules)


def _is_ruled(above: Placed, below: Placed, rules: list[Rule]) -> bool:
    low, high = above.line.bottom - above.line.size / 2, below.line.top + below.line.size / 2
    return any(low < rule.at < high for rule in rules)


def _painted_together(lines: list[Placed], rules: list[Rule]) -> list[Placed]:
    """Join the lines whose phrases are painted in turns, as those of the wrapped cells of one row are."""
    pieces = [(span, phrase) for each in lines for span, phrases in each.cells.items() for phrase in phrases]
    pieces.sort(key=lambda piece: piece[1].order)
    passes = [[pieces[0]]]
    for (before, _), piece in pairwise(pieces):
        if piece[0].start < before.start:
            passes.append([])
        passes[-1].append(piece)
    tops = [min(phrase.top for _, phrase in each) for each in passes]
    if sum(lower <= upper + 1 for upper, lower in pairwise(tops)) > _FEW * len(tops):
        return lines  # The painting does not go down the table row by row.
    joined: list[Placed] = []
    for at, each in enumerate(passes):
        merged_down = _merged_down(each, tops[at + 1 :])
        blocks = _split_where_clear([piece for piece in each if piece not in merged_down])
        for block in blocks if merged_down or len({p.bottom for _, p in each}) > 1 else ():
            box = box_around(phrase for _, phrase in block)
            is_ruled = any(box.top + _INSIDE < rule.at < box.bottom - _INSIDE for rule in rules)
            if len({span for span, _ in block}) > 1 and not is_ruled and not _is_list(block, len(lines)):
                joined.append(_placed(block, merged_down))
                merged_down = []
    taken = {phrase for each in joined for phrases in each.cells.values() for phrase in phrases}
    rest = ([(s, p) for s, own in each.cells.items() for p in own if p not in taken] for each in lines)
    return sorted([*joined, *(_placed(own, []) for own in rest if own)], key=lambda each: each.line.top)


def _merged_down(pieces: list[_Piece], later_tops: list[float]) -> list[_Piece]:
    """The cells that are painted with a row but stand lower, beside the rows that they are shared with."""
    if not later_tops or later_tops[0] <= min(phrase.middle for _, phrase in pieces):
        return []
    low = {span for span, phrase in pieces if phrase.middle > later_tops[0]}
    found = [piece for piece in pieces if piece[0] in low]
    for span in low:
        own = [phrase for each, phrase in found if each == span]
        reach = own[-1].bottom + (own[0].top - min(phrase.top for _, phrase in pieces))
        if len(own) > sum(top < reach for top in later_tops) or not _is_one_text(own):
            return []
    return found


def _is_one_text(phrases: list[Phrase]) -> bool:
    return all(b.top - a.bottom < _WIDEST_LEADING * b.font.size for a, b in pairwise(phrases))


def _split_where_clear(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Cut wherever all that is painted before lies above all that is painted after."""
    highest = [*accumulate((phrase.middle for _, phrase in reversed(pieces)), min)][::-1]
    blocks: list[list[_Piece]] = []
    lowest = -math.inf
    for piece, top in zip(pieces, highest):
        if top > lowest + _OVERLAP * piece[1].font.size:
            blocks.append([])
        blocks[-1].append(piece)
        lowest = max(lowest, piece[1].bottom)
    return blocks


def _is_list(pieces: list[_Piece], lines_in_table: int) -> bool:
    """Whether these are several records: the table is painted column by column, or its cells are lists."""
    labels = [phrase for span, phrase in pieces if span == pieces[0][0]]
    if not _is_one_text(labels) or (len(labels) > 1 and all(phrase.text.isdigit() for phrase in labels)):
        return True
    lines: dict[range, set[int]] = defaultdict(set)
    for span, phrase in pieces:
        lines[span].add(round(phrase.bottom))
    fewest = min(map(len, lines.values()))
    if _is_broken_in_narrow_cells(pieces):
        return False
    # Amounts of one form. Others are the pieces of a long one, or a figure and its error in brackets.
    amounts = Counter(
        (span, "." in phrase.text)
        for span, phrase in pieces
        if phrase.is_amount and not _is_unfinished(phrase) and not phrase.text.startswith(("(", "["))
    )
    stacks = [count for (span, _), count in amounts.items() if count > 1 and len(lines[span]) > 1]
    if len(stacks) > 1 or (stacks and (stacks[0] >= _FEWEST_IN_LIST or fewest > 1)):
        return True
    return fewest >= _FEWEST_IN_LIST and 2 * fewest > lines_in_table


def _is_broken_in_narrow_cells(pieces: list[_Piece]) -> bool:
    """Whether long figures each end with a few digits on a second line, beside a short one that does not."""
    cells = defaultdict(list)
    for span, phrase in pieces:
        if span != pieces[0][0] and phrase.is_amount:
            cells[span].append(phrase.text)
    stacks = [texts for texts in cells.values() if len(texts) > 1]
    are_ends = all(len(own) == 2 and own[1].isdigit() and 2 * len(own[1]) < len(own[0]) for own in stacks)
    return 0 < len(stacks) < len(cells) and are_ends


def _placed(pieces: list[_Piece], merged_down: list[_Piece]) -> Placed:
    cells = defaultdict(list)
    for span, phrase in sorted([*pieces, *merged_down], key=lambda piece: piece[0].start):
        cells[span].append(phrase)
    level = [phrase for _, phrase in pieces if not phrase.words[0].is_turned]
    return Placed(line_of(level or [phrase for _, phrase in pieces]), dict(cells))


def _joined_between_rules(rows: list[list[Placed]], rules: list[Rule]) -> list[list[Placed]]:
    """Where nearly each record has a rule, what lies between two of them is one row."""
    is_ruled = [_is_ruled(above[-1], below[0], rules) for above, below in pairwise(rows)]
    records = sum(any(each.opens_record for each in row) for row in rows[1:])
    if sum(is_ruled) < max(2, _MOST * records):
        return rows
    joined = rows[:1]
    for row, is_under_rule in zip(rows[1:], is_ruled):
        last, first = joined[-1], row[0]
        is_record = any(_fills_same_figure_column(last, each) for each in row)
        is_record |= first.has_figures and first.opens_record and last[0].opens_record
        if is_under_rule or is_record or _is_heading(last[-1], first):
            joined.append(row)
        else:
            last += row
    return joined


def _gap(above: Placed, below: Placed) -> float:
    return (below.line.top - above.line.bottom) / below.line.size


def _fills_same_figure_column(row: list[Placed], line: Placed) -> bool:
    """Two figures in one column are two rows, whatever else suggests that the line runs on."""
    taken = {
        columns for each in row for columns, phrases in each.cells.items() if _is_whole_figure(phrases[-1])
    }
    return line.has_figures and any(span in taken and own[0].is_figure for span, own in line.cells.items())


def _is_whole_figure(phrase: Phrase) -> bool:
    return phrase.is_figure and not _is_unfinished(phrase)


def _is_unfinished(phrase: Phrase) -> bool:
    return len(phrase.text) > 1 and phrase.text.endswith(_UNFINISHED)


def _is_heading(above: Placed, below: Placed) -> bool:
    """Whether the type or a colon sets the upper label off from the lower one, or the other way round."""
    if not (above.labels and below.labels):
        return False
    last, first = above.labels[-1], below.labels[0]
    is_restyled = (last.font.bold, last.font.colour) != (first.font.bold, first.font.colour)
    return is_restyled or (last.text.endswith(":") and not above.values)


class _Grouping:
    """What a table's lines as a whole say about where its text wraps."""

    def __init__(self, lines: list[Placed], is_painted_by_cell: bool) -> None:
        row_gaps = [
            _gap(above, below) for above, below in pairwise(lines) if above.values and below.opens_record
        ]
        self._row_gap = median(row_gaps or [0])
        self._widest_wrap = _widest_wrap(lines)
        if is_painted_by_cell:
            cells = (phrases for each in lines for phrases in each.cells.values())
            wraps = [
                (b.top - a.bottom) / b.font.size
                for own in cells
                for a, b in pairwise(own)
                if b.top > a.middle
            ]
            leading = median(wraps or [math.inf])
            is_plain = leading + _CLEARLY_WIDER < self._row_gap
            self._widest_wrap = leading + _CLEARLY_WIDER / 2 if is_plain else -_OVERLAP
        labels = [phrase for each in lines for phrase in each.labels if each.values]
        values = [phrase.left for each in lines for phrase in each.values]
        self._end_of_labels = max((phrase.right for phrase in labels), default=math.inf)
        after_records = [below for above, below in pairwise(lines) if above.values and below.labels]
        self._indents = [each.labels[0].left for each in after_records]
        self._do_labels_wrap = any(len({phrase.top for phrase in each.labels}) > 1 for each in lines)
        self._is_sparse = 4 * sum(not each.values for each in lines) > len(lines)
        self._start_of_values = min(values, default=math.inf)

    def continues(self, row: list[Placed], line: Placed) -> bool:
        above, gap = row[-1], _gap(row[-1], line)
        if _fills_same_figure_column(row, line):
            return False
        if gap < -_OVERLAP:
            return True
        if gap > _WIDEST_LEADING or _is_heading(above, line):
            return False
        is_tight = gap <= self._widest_wrap
        has_values = any(each.values for each in row)
        if not line.labels:
            is_under_text = not has_values or next(iter(line.cells)) in above.cells
            if is_under_text and line.has_amounts and not any(each.has_amounts for each in row):
                return not above.line.phrases[0].font.bold  # The figures stand at the foot of their row.
            return _wraps_values(row, line, is_tight)
        if line.values and has_values:
            runs_on = all(phrase.starts_in_lower_case for phrase in line.line.phrases) and row[0].opens_record
            is_under_text = all(any(columns in each.cells for each in row) for columns in line.cells)
            return (is_tight or runs_on) and is_under_text
        labels = [phrase for each in row for phrase in each.labels]
        if not labels:
            return is_tight
        last, label = labels[-1], line.labels[0]
        if _is_unfinished(last):
            return True
        if last.is_figure or last.text.endswith(":"):
            return False
        if " " in last.text and label.starts_in_lower_case and not labels[0].starts_in_lower_case:
            return True
        is_close = gap < max(_USUAL_LEADING, self._row_gap - _CLEARLY_WIDER)
        return is_tight or (is_close and not has_values and self._is_full(last, line))

    def _is_full(self, label: Phrase, below: Placed) -> bool:
        """Whether the label's next word had to go on a new line, for want of room on this one."""
        size, following = label.font.size, below.labels[0]
        if label.font != following.font or label.text.isupper() != following.text.isupper():
            return False
        is_indented = following.left > label.left + 1
        is_child = is_indented and any(abs(left - following.left) < 1 for left in self._indents)
        if is_child or following.left < label.left - 1 or label.right > self._start_of_values:
            return False
        may_wrap = self._do_labels_wrap or label.width > _LONG_LABEL * size
        if not may_wrap and (self._is_sparse or not below.has_amounts):
            return False
        return label.right + size / 2 + following.words[0].width > self._end_of_labels


def _widest_wrap(lines: list[Placed]) -> float:
    """The largest gap that is inside a row, if the table leaves more room between rows than between lines.

    A table of closely set records, with room between their groups, also has gaps of two sizes. But there the
    close lines are as full as the others.
    """
    gaps = [(_gap(above, below), above, below) for above, below in pairwise(lines)]
    limit = min((gap for gap, *_ in gaps if gap > -_OVERLAP), default=0) + _CLEARLY_WIDER
    close = [(above, below) for gap, above, below in gaps if gap <= limit]
    opening = [len(below.cells) for gap, _, below in gaps if gap > limit and below.values]
    if not opening or not close:
        return -_OVERLAP
    full = max(median([len(lines[0].cells), *opening]), 2)
    partial = sum(min(len(above.cells), len(below.cells)) < full for above, below in close)
    records = sum(_fills_same_figure_column([above], below) for above, below in close)
    return limit if 4 * partial >= len(close) > 4 * records else -_OVERLAP


def _wraps_values(row: list[Placed], line: Placed, is_tight: bool) -> bool:
    """For a line with nothing in the first column. It may as well be a record whose label is left out."""
    ends = [phrases[-1] for span, phrases in row[-1].cells.items() if span in line.cells]
    if ends and all(map(_is_unfinished, ends)):
        return True
    if line.has_amounts and not is_tight:
        return False
    filled = {columns for each in row for columns in each.cells if columns.start}
    is_partial = set(line.cells) < filled or (len(filled) == 1 and set(line.cells) == filled)
    if len(line.cells) > 1:  # Short texts in several columns do not all wrap at once.
        is_partial &= any(len(phrase.words) > 2 for phrase in ends) or not ends
    return is_tight or is_partial or all(phrase.starts_in_lower_case for phrase in line.values)
