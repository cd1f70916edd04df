"""Which headings stand over which."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from tablecrf.grid import PLAIN
from tablecrf.tree.children import LEAST_STEP
from tablecrf.tree.lines import Line, Role
from tablecrf.values import split_marks
from tablecrf.values.words import is_only_sum

_NUMBER = re.compile(r"\d+")


class _Look(NamedTuple):
    """How a heading looks. Looks sort from the outermost level in."""

    is_below_sections: bool
    slot: int
    indent: int
    smallness: float
    plainness: int
    is_lower_case: bool

    @property
    def but_for_case(self) -> tuple[object, ...]:
        return self[:-1]


def _look_of(heading: Line, indent: float) -> _Look:
    if heading.role is Role.SECTION:
        return _Look(False, 0, 0, 0, 0, False)
    style = heading.row.styles[heading.slot] if heading.row.styles else PLAIN
    is_centred = style.align == "center"
    emphasis = 4 * is_centred + 2 * style.bold + bool(style.background) + style.underline
    slot = 0 if is_centred else heading.slot
    return _Look(True, slot, round(indent), -style.size, -emphasis, not heading.label.isupper())


def _margins(indents: set[float]) -> dict[float, float]:
    """For each indentation, the least that looks the same. Rounding alone would part 2.4 from 2.6."""
    margins = {}
    margin = -inf
    for indent in sorted(indents):
        if indent >= margin + LEAST_STEP:
            margin = indent
        margins[indent] = margin
    return margins


def own_totals(lines: Sequence[Line]) -> dict[Line, Line]:
    """For a heading such as `Assets`, the `Total assets` below. All that lies between is in its group."""
    found: dict[Line, Line] = {}
    if not any(line.closes for line in lines):
        return found
    waiting: dict[str, Line] = {}
    for line in lines:
        if line.role is Role.SECTION:
            waiting.clear()
        elif line.role is Role.HEADING:
            waiting[_name(line)] = line
        elif line.closes and (heading := waiting.pop(_totalled_name(line), None)):
            found[heading] = line
    # `Men`, `Women`, `Total men`, `Total women` are two groups and a summary.
    spans = [(heading.number, total.number) for heading, total in found.items()]
    if any(
        start < next_start < stop < next_stop for (start, stop), (next_start, next_stop) in pairwise(spans)
    ):
        return {}
    return found


def _name(line: Line) -> str:
    return split_marks(line.label)[0].strip(" :.").casefold()


def _totalled_name(total: Line) -> str:
    """What a label such as `Total assets` or `Assets total` is the total of, else nothing."""
    first, _, rest = _name(total).partition(" ")
    if is_only_sum(first):
        return rest
    rest, _, last = _name(total).rpartition(" ")
    return rest.rstrip(",") if is_only_sum(last) else ""


class HeadingLevels:
    """The levels of one table's headings. Those that follow each other directly are the best evidence."""

    def __init__(self, runs: Sequence[Sequence[Line]]) -> None:
        """`runs` are the headings that stand together, with no figures between."""
        headings = [heading for run in runs for heading in run]
        margins = _margins({heading.indent for heading in headings})
        self._looks = {heading: _look_of(heading, margins[heading.indent]) for heading in headings}
        self._counts = Counter(self._looks.values())
        pairs = [(self._looks[upper], self._looks[lower]) for run in runs for upper, lower in pairwise(run)]
        self._seen_over = {(upper, lower) for upper, lower in pairs if upper != lower}
        # Once, two like headings in a row are an empty group. More often, they are two levels.
        self._has_like_levels = sum(upper == lower for upper, lower in pairs) > 1
        # `USA` beside `Canada` is no level, unless the table shows capitals over lower case.
        self._case_counts = any(
            upper.but_for_case == lower.but_for_case and upper < lower for upper, lower in pairs
        )

    def nested(self, run: Sequence[Line], with_totals: Collection[Line]) -> list[Line]:
        """The headings of a run that are open at its end, outer first. The others head nothing."""
        kept: list[Line] = []
        for heading in run:
            while kept and kept[-1] not in with_totals and not self._is_directly_over(kept[-1], heading):
                kept.pop()
            kept.append(heading)
        return kept

    def still_open(self, earlier: Sequence[Line], opening: Sequence[Line]) -> int:
        """How many of the `earlier` open headings stand over the nested ones that are `opening`."""
        outer = 0
        while outer < len(earlier) and self._is_over(earlier[outer], opening[0]):
            outer += 1
        # Like headings replace only as many of the innermost levels as there are of them.
        while self._has_like_levels and outer < len(earlier) - len(opening):
            if self._looks[earlier[outer]] != self._looks[opening[0]]:
                break
            outer += 1
        return outer

    def _is_directly_over(self, upper: Line, lower: Line) -> bool:
        return self._is_over(upper, lower) or (self._has_like_levels and not self._is_over(lower, upper))

    def _is_over(self, upper: Line, lower: Line) -> bool:
        one, other = self._looks[upper], self._looks[lower]
        if one.but_for_case == other.but_for_case:
            return self._case_counts and one < other
        if one.is_below_sections != other.is_below_sections:
            return other.is_below_sections
        is_further_in = other.indent > one.indent + 1 or other.slot > one.slot
        if upper.label == lower.label or (not is_further_in and _differ_only_in_numbers(upper, lower)):
            return False
        is_seen, is_seen_reversed = (one, other) in self._seen_over, (other, one) in self._seen_over
        if is_seen != is_seen_reversed:
            return is_seen
        if (
            one.slot == other.slot
            and upper.children
            and lower.indent <= upper.children[0].indent - LEAST_STEP
        ):
            return False
        # One heading in another type is an oddity, not a level.
        return one < other and (is_further_in or self._counts[other] > 1)


def _differ_only_in_numbers(one: Line, other: Line) -> bool:
    """As `Year to June 2024` and `Year to June 2025` do, which are of one level however they are set."""
    words = _NUMBER.sub("0", one.label)
    return any(map(str.isalpha, words)) and words == _NUMBER.sub("0", other.label)
