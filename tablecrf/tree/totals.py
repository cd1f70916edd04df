"""Whether a total adds up the rows above it or those below, and how far down the latter reach."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from tablecrf.figures.agreement import ADDS_UP, Relation
from tablecrf.tree.children import LEAST_STEP, outermost
from tablecrf.tree.lines import Line, Lines, Role
from tablecrf.values.words import mentions_total, says_carried


def find_closing_totals(lines: Lines) -> None:
    """Set `closes` on the totals of rows above. The lines have the children that the layout suggests.

    A total's sum tells. Where it has none, its place decides, and then the habit of totals that look like it.
    """
    totals = [line for line in lines if line.is_total]
    leads = {}
    for line in totals:
        found = lines.sum_of(line)
        if found and found.kind in ("sum", "difference", "mean"):
            leads[line] = not found.closes
        elif _opens_a_section(line, lines) or _adds_up_below(line, lines):
            leads[line] = True
    habits = Counter((_look(line), does_lead) for line, does_lead in leads.items())
    for line in totals:
        if line not in leads:
            lead = habits[_look(line), True] - habits[_look(line), False]
            leads[line] = lead > 0 or (lead == 0 and bool(line.end) and _stands_over_children(line, lines))
        line.closes = not leads[line]


def _look(line: Line) -> tuple[int, int, bool, bool]:
    return line.slot, line.emphasis, mentions_total(line.label), bool(line.label)


def _opens_a_section(line: Line, lines: Sequence[Line]) -> bool:
    return line.number == 0 or not lines[line.number - 1].has_figures


def _stands_over_children(total: Line, lines: Sequence[Line]) -> bool:
    """False in a statement, where every item is set in and each total stands out below its items."""
    if total.evidence in ("repeats", "codes"):
        return True
    if total.evidence == "emphasis":
        return False
    above = (lines[number] for number in range(total.number - 1, -1, -1))
    for line in above:
        if line.slot <= total.slot and line.indent < total.indent + LEAST_STEP:
            return line.has_figures and not line.closes
    return False


def _adds_up_below(total: Line, lines: Lines) -> bool:
    children = list(outermost(lines, total.number + 1, total.end))
    return len(children) > 1 and lines.relation(total, children) in ADDS_UP


def find_summed_children(lines: Lines) -> None:
    """Give a total that leads the rows that it adds up. From the bottom, so that inner totals come first."""
    for total in reversed(lines):
        if not total.is_total or total.closes or not total.label or any(map(says_carried, total.row.texts)):
            continue
        if (
            total.end
            and lines.relation(total, list(outermost(lines, total.number + 1, total.end))) in ADDS_UP
        ):
            continue
        end = _end_of_sum(total, lines)
        if end > total.end or (end and total.evidence == "emphasis" and _ends_at_record(end, lines)):
            total.end, total.evidence = end, "sum"
        elif not total.end and (end := _end_with_remainder(total, lines)):
            total.end, total.evidence = end, "remainder"


def _ends_at_record(end: int, lines: Sequence[Line]) -> bool:
    return end < len(lines) and lines[end].has_figures


def _end_of_sum(total: Line, lines: Lines) -> int:
    """Where the rows that make up the total end, or 0. Records without figures may be further parts."""
    found = lines.sum_of(total)
    last = lines.at_place(found.reach) if found and found.kind == "sum" and not found.closes else None
    if last is None:
        return 0
    end = max(last.number + 1, last.end)
    while end < len(lines) and lines[end].role is Role.RECORD and not any(lines.figures_of(lines[end])):
        end += 1
    return end


def _end_with_remainder(total: Line, lines: Lines) -> int:
    """The records up to the next total or heading are its children, if they come close to it."""
    following = (lines[number] for number in range(total.number + 1, len(lines)))
    records = list(takewhile(lambda line: line.has_figures and not line.is_total, following))
    end = total.number + 1 + len(records)
    relation = lines.relation(total, list(outermost(lines, total.number + 1, end)))
    return end if relation in (Relation.REMAINDER, Relation.SUM) and len(records) > 1 else 0
