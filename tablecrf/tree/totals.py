"""Whether a total adds up the rows above it or those below, and how far down the latter reach."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from tablecrf.tree.children import LEAST_STEP, outermost
from tablecrf.tree.figures import ADDS_UP, Figures, Relation
from tablecrf.tree.lines import Line
from tablecrf.values.words import mentions_total

_DIFFERENCE_REACH = 12
"""How many lines of a statement may lie between a result and the figure that it starts from."""


def find_closing_totals(lines: Sequence[Line], figures: Figures, *, are_labels_final: bool) -> None:
    """Set `closes` on the totals of rows above. The lines have the children that the layout suggests.

    Figures alone cannot tell: if a = b + c then c = a - b. Where they point both ways or neither, the total's
    place decides, and then the habit of the totals that look like it.
    """
    totals = [line for line in lines if line.is_total]
    above, rests = _adding_up_above(lines, figures)
    has_layout = {line for line in totals if line.end}
    find_summed_children(lines, figures)
    below = {line for line in totals if _adds_up_below(line, lines, figures)}
    if are_labels_final:  # Among guessed totals, any row that a difference starts from may be one.
        above -= rests & below
    leads = {line: line in below for line in above ^ below}
    for line in totals:
        is_set_over_parts = line in below and line.evidence == "indentation"
        if is_set_over_parts or (line not in leads and _opens_a_section(line, lines)):
            leads[line] = True
    habits = Counter((_look(line), does_lead) for line, does_lead in leads.items())
    for line in totals:
        if line not in leads:
            lead = habits[_look(line), True] - habits[_look(line), False]
            is_laid_out = line in has_layout and line not in above and _stands_over_children(line, lines)
            leads[line] = lead > 0 or (lead == 0 and is_laid_out)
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


def _adding_up_above(lines: Sequence[Line], figures: Figures) -> tuple[set[Line], set[Line]]:
    """The totals that follow from the rows above, and those that may be a leading total's last part."""
    found: set[Line] = set()
    rests = set()
    uncounted: list[Line] = []
    skip_until = 0
    for line in lines:
        if not line.has_figures or line.number < skip_until:
            continue
        if not line.is_total:
            skip_until = line.end
        elif (run := figures.best_run(line, reversed(uncounted))).fits_a_total:
            found.add(line)
            del uncounted[-run.length :]
        elif whole := figures.minuend(line, uncounted[: -_DIFFERENCE_REACH - 1 : -1]):
            found.add(line)
            if whole.is_total and (whole not in found or whole in rests):
                rests.add(line)
        uncounted.append(line)
    return found, rests


def _adds_up_below(total: Line, lines: Sequence[Line], figures: Figures) -> bool:
    children = list(outermost(lines, total.number + 1, total.end))
    return total.evidence == "sum" or (len(children) > 1 and figures.relation(total, children) in ADDS_UP)


def find_summed_children(lines: Sequence[Line], figures: Figures) -> None:
    """Give a total that leads the rows that it adds up. From the bottom, so that inner totals come first."""
    for total in reversed(lines):
        if not total.is_total or total.closes or not total.label:
            continue
        if (
            total.end
            and figures.relation(total, list(outermost(lines, total.number + 1, total.end))) in ADDS_UP
        ):
            continue
        end = _end_of_sum(total, lines, figures)
        if end > total.end or (end and total.evidence == "emphasis" and _ends_at_record(end, lines)):
            total.end, total.evidence = end, "sum"
        elif not total.end and (end := _end_with_remainder(total, lines, figures)):
            total.end, total.evidence = end, "remainder"


def _ends_at_record(end: int, lines: Sequence[Line]) -> bool:
    return end < len(lines) and lines[end].has_figures


def _end_of_sum(total: Line, lines: Sequence[Line], figures: Figures) -> int:
    """Where the rows that make up the total end, or 0. It may be broken down again: by sex, then by age."""
    end = 0
    while True:
        start = end or total.number + 1
        run = figures.best_run(total, outermost(lines, start, len(lines)))
        if not run.fits_a_total or run.length < 2:
            return end
        parts = [line for line, _ in zip(outermost(lines, start, len(lines)), range(run.length))]
        # A statement's result is its next costs and the next result, but those are not its parts.
        if parts[-1].is_total and not parts[-1].end and not parts[0].is_total:
            return end
        end = max(parts[-1].number + 1, parts[-1].end)


def _end_with_remainder(total: Line, lines: Sequence[Line], figures: Figures) -> int:
    """The records up to the next total or heading are its children, if they come close to it."""
    following = (lines[number] for number in range(total.number + 1, len(lines)))
    records = list(takewhile(lambda line: line.has_figures and not line.is_total, following))
    end = total.number + 1 + len(records)
    relation = figures.relation(total, list(outermost(lines, total.number + 1, end)))
    return end if relation is Relation.REMAINDER else 0
