"""Decides which lines are one row, where no rule says so: a cell's text may wrap over several."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from tablecrf.readers.pdf.lines import Line, Phrase
from tablecrf.readers.pdf.page import Rule

# Chosen by eye on government reports.
_WIDEST_LEADING = 0.5  # In ems, between the bottom of a line and the top of the next line of the same cell.
_OVERLAP = 0.2  # In ems. Lines that overlap by more are cells of one row, centred on each other.
_CLEARLY_WIDER = 0.15  # In ems, between the gap inside a row and the gap between rows.
_MOST = 0.7
_UNFINISHED = (",", "-", "/", "&", " and", " or", " of", " the", " for", " in", " to", " by", " with")


@dataclass
class Placed:
    """A line, with its phrases by the columns that they stand in."""

    line: Line
    cells: dict[range, list[Phrase]]

    @property
    def label(self) -> Phrase | None:
        """The phrase that starts the first column."""
        return next((phrases[0] for columns, phrases in self.cells.items() if columns.start == 0), None)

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
        label = self.label
        return bool(label and self.values and not label.starts_in_lower_case)


def group_into_rows(lines: list[Placed], rules: list[Rule]) -> list[list[Placed]]:
    """The lines of each row. `rules` are the horizontal ones that run across most of the table."""
    widest_wrap = _widest_wrap(lines)
    is_ruled = [any(a.line.middle < rule.at < b.line.middle for rule in rules) for a, b in pairwise(lines)]
    records = sum(below.opens_record and _gap(above, below) > widest_wrap for above, below in pairwise(lines))
    has_rule_for_each_row = sum(is_ruled) >= max(2, _MOST * records)
    rows = [[each] for each in lines[:1]]
    for each, is_under_rule in zip(lines[1:], is_ruled):
        row = rows[-1]
        if is_under_rule or (each.has_figures and _fills_same_figure_column(row, each)):
            rows.append([each])
        elif _continues(row, each, widest_wrap) or (has_rule_for_each_row and _may_share_band(row, each)):
            row.append(each)
        else:
            rows.append([each])
    return rows


def _gap(above: Placed, below: Placed) -> float:
    return (below.line.top - above.line.bottom) / below.line.size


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
    partial = sum(len(below.cells) < full for _, below in close)
    records = sum(_fills_same_figure_column([above], below) for above, below in close)
    return limit if 4 * partial >= len(close) > 4 * records else -_OVERLAP


def _fills_same_figure_column(row: list[Placed], line: Placed) -> bool:
    """Two figures in one column are two rows, whatever else suggests that the line runs on."""
    taken = {columns for each in row for columns, phrases in each.cells.items() if phrases[0].is_figure}
    return any(columns in taken and phrases[0].is_figure for columns, phrases in line.cells.items())


def _may_share_band(row: list[Placed], line: Placed) -> bool:
    return _has_same_weight(row[-1], line) and not (
        line.opens_record and row[0].opens_record and line.has_figures
    )


def _has_same_weight(above: Placed, below: Placed) -> bool:
    return not (above.label and below.label) or above.label.font.bold == below.label.font.bold


def _continues(row: list[Placed], line: Placed, widest_wrap: float) -> bool:
    above, gap = row[-1], _gap(row[-1], line)
    if gap < -_OVERLAP:
        return True
    if gap > _WIDEST_LEADING or not _has_same_weight(above, line):
        return False
    is_tight = gap <= widest_wrap
    label = line.label
    if label is None:
        return _wraps_values(row, line, is_tight)
    if line.values and any(each.values for each in row):
        runs_on = all(phrase.starts_in_lower_case for phrase in line.line.phrases) and row[0].opens_record
        return (is_tight or runs_on) and all(
            any(columns in each.cells for each in row) for columns in line.cells
        )
    last = next((each.label for each in reversed(row) if each.label), None)
    if last is None:
        return is_tight
    if last.text.endswith(":") or last.is_figure:
        return False
    goes_on_in_lower_case = label.starts_in_lower_case and not (row[0].label or last).starts_in_lower_case
    return is_tight or last.text.endswith(_UNFINISHED) or (" " in last.text and goes_on_in_lower_case)


def _wraps_values(row: list[Placed], line: Placed, is_tight: bool) -> bool:
    """For a line with nothing in the first column. It may as well be a record whose label is left out."""
    if not any(each.values for each in row):
        return False
    if line.has_amounts and not is_tight:
        return False
    filled = {columns for each in row for columns in each.cells if columns.start}
    is_partial = set(line.cells) < filled
    return is_tight or is_partial or all(phrase.starts_in_lower_case for phrase in line.values)
