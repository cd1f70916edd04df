"""Goes down the lines once, opening and closing groups, and gives each line its parent.

By now a row of figures knows where its children end. A heading does not: its group runs to the next heading
of its level, to its own total, or to where the indentation returns to the margin.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice, takewhile

from tablecrf.tree.children import LEAST_STEP
from tablecrf.tree.headings import HeadingLevels, own_totals
from tablecrf.tree.lines import Line, Lines, Role, is_below_merged_label
from tablecrf.values import split_marks
from tablecrf.values.lines import comparable
from tablecrf.values.shapes import is_figure
from tablecrf.values.words import is_only_sum, mentions_total, says_grand, says_rate

_DEEPEST = 12
"""Only bounds the work, where headings that look alike would nest without end."""


@dataclass(eq=False)
class _Group:
    head: Line | None
    """None for the whole table."""
    uncounted: list[Line] = field(default_factory=list)
    """Its rows of figures that are in no total yet."""
    inner_groups: int = 0
    """How many headings in it have ended, with or without a total."""
    inner_totals: int = 0


def nest(lines: Lines) -> None:
    """Set each line's `parent` and `children`, and the `parts` of parents and totals."""
    runs = [list(run) for _, run in groupby(lines, lambda line: line.has_figures)]
    walk = _Walk(lines, HeadingLevels([run for run in runs if not run[0].has_figures]))
    for run in runs:
        if not run[0].has_figures:
            walk.open_headings(run)
            continue
        for line in run:
            walk.add(line)
    walk.close(1)


class _Walk:
    def __init__(self, lines: Lines, levels: HeadingLevels) -> None:
        self._lines, self._levels = lines, levels
        self._open = [_Group(None)]
        self._just_ended: list[Line] = []
        """Headings that a total has just ended. They still show which level the next heading is of."""
        self._own_totals = own_totals(lines)

    def open_headings(self, run: list[Line]) -> None:
        self._leave_parents(run[0])
        opening = self._levels.nested(run, self._own_totals)
        # Headings inside a row's children do not end that row's group, nor any above it.
        start = len(self._open)
        while (head := self._open[start - 1].head) and not head.has_figures:
            start -= 1
        earlier = [group.head for group in self._open[start:] if group.head]
        kept = min(self._levels.still_open(earlier + self._just_ended, opening), len(earlier))
        # Rows that were under the last line of units are no parents of those under the next.
        while kept and _is_under_other_units(earlier[kept - 1], opening[0]):
            kept -= 1
        while kept and _is_past_outer_label(opening[0], earlier[kept - 1]):
            kept -= 1
        waiting = [depth for depth, head in enumerate(earlier, 1) if self._awaits_total(head, run[0])]
        self.close(min(start + max([kept, *waiting]), _DEEPEST))
        for heading in opening:
            self._attach(heading)
            self._open.append(_Group(heading))
        self._just_ended = []

    def add(self, line: Line) -> None:
        self._leave_parents(line)
        if line.closes:
            self._add_closing_total(line)
            return
        self._just_ended = []
        while (head := self._open[-1].head) and not head.has_figures and _has_left(line, head):
            self.close(len(self._open) - 1)
        self._attach(line)
        self._open[-1].uncounted.append(line)
        if line.end and len(self._open) < _DEEPEST:
            self._open.append(_Group(line))

    def close(self, depth: int) -> None:
        """End the innermost groups, until `depth` are open. The whole table counts as one."""
        while len(self._open) > depth:
            group = self._open.pop()
            if group.head and group.head.has_figures:
                group.head.parts = group.uncounted
            else:
                self._open[-1].uncounted += group.uncounted
                self._open[-1].inner_groups += 1

    def _awaits_total(self, heading: Line, line: Line) -> bool:
        return heading in self._own_totals and self._own_totals[heading].number > line.number

    def _leave_parents(self, line: Line) -> None:
        for depth, group in enumerate(self._open):
            if group.head and group.head.has_figures and group.head.end <= line.number:
                self.close(depth)
                self._just_ended = []
                return

    def _attach(self, line: Line) -> None:
        line.parent = self._open[-1].head
        if line.parent:
            line.parent.children.append(line)

    def _add_closing_total(self, total: Line) -> None:
        depth, summed = self._group_of(total)
        self.close(depth + 1)
        group = self._open[depth]
        length = summed or _usual_length(group.uncounted)
        is_average = not summed and says_rate(total.label) and not mentions_total(total.label)
        total.parts = group.uncounted[-length:]
        covers_group = length == len(group.uncounted)
        self._attach(total)
        if not is_average:
            group.uncounted[-length:] = [total]
        if group.head and not group.head.has_figures:
            self._open[depth - 1].inner_totals += 1
            if self._ends_group(total, group.head, adds_up_all=covers_group and summed > 1):
                self._just_ended.insert(0, group.head)
                self.close(depth)

    def _group_of(self, total: Line) -> tuple[int, int]:
        """The depth of the open group that a total is of, and how many of its last rows it adds up, or 0."""
        innermost = self._open[-1].head
        if innermost and not innermost.children:
            return len(self._open) - 1, 0
        named = self._named_depth(total)
        usual = self._usual_depth(total) if named is None else named
        found = self._lines.sum_of(total)
        if found is None or not found.closes or found.kind not in ("sum", "copy"):
            return usual, 0
        # The same rows may be seen from several depths.
        depths = sorted(range(len(self._open)), key=lambda depth: (abs(depth - usual), -depth))
        for depth in depths if named is None else [named]:
            summed = list(takewhile(lambda line: line.place >= found.reach, self._rows_above(depth)))
            if summed and summed[-1].place == found.reach:
                return depth, len(summed)
        return usual, 0

    def _rows_above(self, depth: int) -> Iterator[Line]:
        """What would be uncounted in a group if those inside it ended now, nearest first."""
        groups = [self._open[depth]]
        for group in self._open[depth + 1 :]:
            if group.head and group.head.has_figures:
                break
            groups.append(group)
        for group in reversed(groups):
            yield from reversed(group.uncounted)

    def _named_depth(self, total: Line) -> int | None:
        """The depth of the group that a total names, as `Total current assets` does."""
        named = [
            (len(group.head.label), depth)
            for depth, group in enumerate(self._open)
            if group.head and _names(total, group.head)
        ]
        return max(named)[1] if named else None

    def _usual_depth(self, total: Line) -> int:
        """Where a total belongs by its place alone."""
        is_last = total.number == len(self._lines) - 1
        follows_total = self._lines[total.number - 1].closes
        depth = len(self._open) - 1
        while head := self._open[depth].head:
            outer = self._open[depth - 1]
            if head.role is Role.SECTION and (outer.inner_totals or not is_last):
                break
            is_among_members = _is_set_in(total, head) and total.indent == head.children[0].indent
            if is_among_members and not (head.has_figures or follows_total or says_grand(total.label)):
                break
            # Where the groups before had no totals, a bare `Total` after the last is not that group's.
            is_odd_one = outer.inner_groups > 0 and not outer.inner_totals and self._is_last_of(head, total)
            is_second = follows_total and head.children[-1].closes and is_last
            is_outside = head.has_figures or total.slot < head.slot or total.indent < head.indent - LEAST_STEP
            is_grand = says_grand(total.label) or (is_last and not outer.inner_totals)
            if not (is_grand or is_outside or is_second or (is_odd_one and _is_unnamed(total))):
                break
            depth -= 1
        return depth

    def _is_last_of(self, heading: Line, total: Line) -> bool:
        later = islice(self._lines, total.number + 1, None)
        return not any(line.role is heading.role for line in later)

    def _ends_group(self, total: Line, heading: Line, *, adds_up_all: bool) -> bool:
        if self._awaits_total(heading, total):
            return False
        if heading.role is Role.SECTION or _names(total, heading):
            return heading.role is not Role.SECTION
        if heading.children[0].is_total or self._is_named_later(heading, total):
            return False
        if _has_left(total, heading):
            return True
        following = self._lines[min(total.number + 1, len(self._lines) - 1)]
        if _is_set_in(heading.children[0], heading) and not following.closes:
            return False  # The indentation will tell.
        return adds_up_all or _is_unnamed(total) or mentions_total(total.label)

    def _is_named_later(self, heading: Line, total: Line) -> bool:
        """True if the group's own total is yet to come, so that this one is only a subtotal in it."""
        for number in range(total.number + 1, len(self._lines)):
            line = self._lines[number]
            if not line.has_figures:
                return False
            if line.closes and _names(line, heading):
                return True
        return False


def _usual_length(uncounted: list[Line]) -> int:
    """The records since the last total, or else all that is uncounted."""
    for length, line in enumerate(reversed(uncounted)):
        if line.closes:
            return length or len(uncounted)
    return len(uncounted)


def _names(total: Line, head: Line) -> bool:
    name = comparable(split_marks(head.label)[0]).strip(":.")
    return len(name) > 1 and name in comparable(total.label)


def _is_unnamed(total: Line) -> bool:
    return not any(map(str.isalpha, total.label)) or is_only_sum(total.label)


def _is_set_in(line: Line, heading: Line) -> bool:
    if line.slot != heading.slot:
        return line.slot > heading.slot
    return line.indent >= heading.indent + LEAST_STEP


def _is_under_other_units(heading: Line, line: Line) -> bool:
    """True if a line of units has come since the heading, unless it is a heading over such lines."""
    if not heading.children or line.units is heading.children[0].units:
        return False
    return heading.role is not Role.SECTION and heading.units is heading.children[0].units


def _is_past_outer_label(line: Line, heading: Line) -> bool:
    is_heading = heading.role is Role.HEADING and bool(heading.children)
    return is_heading and is_below_merged_label(line, heading, heading.children[0])


def _has_left(line: Line, heading: Line) -> bool:
    """True if the group's members are set in and this row is back at the heading's margin."""
    if not heading.children or heading.role is Role.SECTION:
        return False
    if _is_past_outer_label(line, heading):
        return True
    if _is_under_other_units(heading, line) and not _is_set_in(line, heading):
        return True
    # A total that leads the group may be set in further than its members, or less.
    member = next((child for child in heading.children[:2] if not child.is_total), heading.children[0])
    if not line.label or not _is_set_in(member, heading) or _is_set_in(line, heading):
        return False
    if member.slot > heading.slot:
        return not line.row.texts[member.slot] and not is_figure(member.row.texts[member.slot])
    return not is_figure(line.label)
