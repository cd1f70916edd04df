"""Which rows of figures have children, as far as the layout shows. Sums are left to `totals`.

Each kind of evidence proposes families: a parent, and the lines after it up to an end. Most evidence can
mislead. A bold row may be the winner of an election, and `10` may follow `1` in a sorted list of ids. So
where the parents are records, their figures must bear the families out.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tablecrf.figures.agreement import ADDS_UP, Relation
from tablecrf.figures.columns import Columns
from tablecrf.grid import cells
from tablecrf.tree.lines import Line, Lines, Role
from tablecrf.values import split_marks
from tablecrf.values.lines import comparable
from tablecrf.values.shapes import is_figure, is_year_or_date

_Family = tuple[Line, int]
"""A parent, and the number of the first line after its descendants."""

# These were chosen by eye on the corpus.
LEAST_STEP = 0.8
"""In spaces. A smaller difference in indentation is no level."""
_CLEAR_STEP = 1.5
"""One space may be a slip, or may pad `5` to the width of `10`."""
_LEAST_COVER = 0.7
"""The share of the lines that repeated children and their parents make up, in a table that is built so."""
_SHORT_TABLE = 40
"""In a longer one, a single line that is set in is a slip."""
_LARGE_FAMILY = 4
_DEEPEST_REPEAT = 4
_SHORTEST_RANKING, _LONGEST_RANKING = 3, 6
"""How many rows after a bold one must be in order, and how many are looked at."""

_CODE = re.compile(r"(?:[A-Z]{1,3}\.?)?\d+(?:[.-]\d+)*(?=\.?(?: |$))|(?:[A-Z]|[IVX]+)(?=\.? |$)")
_ANY_FAMILY = frozenset(Relation) - {Relation.OTHER}
_TOTAL_OR_RATE = ADDS_UP | {Relation.MEAN}


class Evidence(NamedTuple):
    name: str
    families: list[_Family]
    expected: frozenset[Relation] | None
    """How most parents that are records must stand to their children. None if the layout is enough."""
    least: int = 2
    """How many must do so. One that is plainly their sum, or has many, counts twice."""
    needs_sum: bool = False
    """True for evidence that chance often gives, so that some parent must plainly be a sum."""


def find_children(lines: Lines, layout: Sequence[Evidence]) -> None:
    """Set `end` and `evidence` on each parent. `lines` has no lines of units."""
    for line in lines:
        line.end, line.evidence = 0, ""
    for evidence in layout:
        for parent, end in _borne_out(evidence, lines):
            is_weaker = parent.end and (evidence.name != "emphasis" or _has_plainer_child(parent, lines))
            if not is_weaker and end > parent.end:
                parent.end, parent.evidence = end, evidence.name


def layout_evidence(lines: Sequence[Line], columns: Columns) -> Iterator[Evidence]:
    """The strongest first. Without figures to bear it out, only clear indentation counts."""
    if len({line.indent for line in lines}) > 1:
        indented = _families(lines, _is_indented_under)
        clear = [family for family in indented if _step(family[0], lines) >= _CLEAR_STEP]
        is_habit = len(clear) > 1 or any(end > parent.number + 2 for parent, end in clear)
        if is_habit or len(lines) <= _SHORT_TABLE:
            yield Evidence("indentation", clear, None if is_habit else _ANY_FAMILY, least=1)
        slight = [family for family in indented if _step(family[0], lines) < _CLEAR_STEP]
        has_several = any(end > parent.number + 2 for parent, end in slight)
        yield Evidence("indentation", slight, _ANY_FAMILY, least=1 if has_several else 3)
    if not columns.figures:
        return
    if len({line.slot for line in lines}) > 1:
        staggered = _staggered(lines)
        yield Evidence("columns", staggered, ADDS_UP | {Relation.WHOLE}, needs_sum=True)
        if _fill_other_columns(staggered, lines):
            yield Evidence("columns", staggered, None)
    yield from _coded(lines)
    if len({line.emphasis for line in lines}) > 1:
        # Many names are typed in capitals, so those alone need a sum.
        has_bold = any(line.emphasis > 1 for line in lines)
        expected = _TOTAL_OR_RATE if has_bold else ADDS_UP
        yield Evidence("emphasis", _emphasised(lines), expected, least=3, needs_sum=not has_bold)
    yield from _repeated(lines, columns, _DEEPEST_REPEAT)


def _borne_out(evidence: Evidence, lines: Lines) -> list[_Family]:
    families = [(parent, _trimmed(parent, end, lines)) for parent, end in evidence.families]
    families = [(parent, end) for parent, end in families if end > parent.number + 1]
    if evidence.name == "emphasis":
        families = [family for family in families if not _is_only_highlighted(*family, lines)]
    if evidence.expected is None or all(parent.is_total for parent, _ in families):
        return families
    ends = dict(families)
    votes: Counter[bool] = Counter()
    has_sum = False
    for parent, end in families:
        children = list(outermost(lines, parent.number + 1, end, ends))
        if len(children) > 1 and lines.agreement(parent, children).is_convincing:
            has_sum = True
            votes[True] += 2
        elif (relation := lines.relation(parent, children)) is not Relation.UNKNOWN:
            votes[relation in evidence.expected] += 2 if len(children) >= _LARGE_FAMILY else 1
    if votes[True] >= max(evidence.least, 2 * votes[False]) and (has_sum or not evidence.needs_sum):
        return families
    return [(parent, end) for parent, end in families if parent.is_total]


def _is_only_highlighted(row: Line, end: int, lines: Lines) -> bool:
    """True for a bold row in its place in a ranking, such as an average, or with its neighbours' figures."""
    if not row.number or end - row.number <= _SHORTEST_RANKING:
        return False
    before, *after = (lines[row.number - 1], *lines[row.number + 1 : end][:_LONGEST_RANKING])
    if before.is_total or not all(line.has_figures for line in (before, *after)):
        return False
    if all(lines.figures_of(line) == lines.figures_of(row) for line in after):
        return True
    columns = zip(*map(lines.figures_of, (before, row, *after)))
    return any(map(_is_ranking, columns)) and lines.relation(row, after) not in ADDS_UP


def _is_ranking(column: Sequence[float]) -> bool:
    return len(set(column)) == len(column) and list(column) in (sorted(column), sorted(column, reverse=True))


def outermost(
    lines: Sequence[Line], start: int, stop: int, ends: dict[Line, int] | None = None
) -> Iterator[Line]:
    """The rows of figures in a range that are in no other row's figures, so that they may be added up."""
    number = start
    while number < stop:
        line = lines[number]
        if line.has_figures and not line.closes:
            yield line
        number = max(number + 1, line.end, ends.get(line, 0) if ends else 0)


def _trimmed(parent: Line, end: int, lines: Sequence[Line]) -> int:
    """The end of a family without its last headings, or 0 if the next line cannot be a child."""
    child, first = lines[parent.number + 1], lines[0]
    if parent.closes or child.closes:
        return 0
    are_headings = not child.has_figures and not first.has_figures
    if are_headings and (child.indent, child.emphasis) == (first.indent, first.emphasis):
        return 0  # It looks like the heading that opens the table, so it is of the top level too.
    while end > parent.number + 1 and not lines[end - 1].has_figures:
        end -= 1
    return end


def _families(lines: Sequence[Line], is_under: Callable[[Line, Line], bool]) -> list[_Family]:
    """Each row of figures with the lines after it, for as long as they are under it."""
    families = []
    parents: list[Line] = []
    for line in lines:
        depth = next((at for at, parent in enumerate(parents) if not is_under(line, parent)), len(parents))
        families += [(parent, line.number) for parent in parents[depth:] if parent.number + 1 < line.number]
        del parents[depth:]
        if line.has_figures and line.label:
            parents.append(line)
    return families + [(parent, len(lines)) for parent in parents if parent.number + 1 < len(lines)]


def _step(parent: Line, lines: Sequence[Line]) -> float:
    return lines[parent.number + 1].indent - parent.indent


def _has_plainer_child(parent: Line, lines: Sequence[Line]) -> bool:
    """If so, the plain rows after its children are no more of them."""
    return lines[parent.number + 1].emphasis < parent.emphasis


def _is_indented_under(line: Line, parent: Line) -> bool:
    is_first = line.number == parent.number + 1
    if line.slot != parent.slot:
        return line.slot > parent.slot and not is_first
    if is_first and (
        line.emphasis > parent.emphasis + 1 or (is_figure(line.label) and is_figure(parent.label))
    ):
        return False  # A bold row is no plain row's child, and numbers are padded to align.
    return line.indent >= parent.indent + LEAST_STEP


def _staggered(lines: Sequence[Line]) -> list[_Family]:
    """Each level begins a column further right. A row with both labels is only the first of its group."""

    def is_under(line: Line, parent: Line) -> bool:
        if line.number == parent.number + 1 and (not line.label or _fills(parent, line.slot)):
            return False
        return line.slot > parent.slot

    return _families(lines, is_under)


def _fill_other_columns(families: list[_Family], lines: Sequence[Line]) -> bool:
    """True for a table made of rows such as `Sex | | | 0.57` over `| Men | 12 |` and `| Women | 29 |`."""
    children = [child for parent, end in families for child in lines[parent.number + 1 : end]]
    if len(families) < 2 or len(children) < 2 * len(families):
        return False
    if len(families) + len(children) < _LEAST_COVER * len(lines):
        return False
    of_parents = {slot for parent, _ in families for slot in cells(parent.row)}
    return all(child.has_figures and of_parents.isdisjoint(cells(child.row)) for child in children)


def _fills(parent: Line, slot: int) -> bool:
    return parent.row.texts[slot] not in ("", parent.label) and not parent.is_total


def _emphasised(lines: Sequence[Line]) -> list[_Family]:
    # A heading that stands directly over an emphasised row shows how the outer headings look.
    outer = {
        (upper.emphasis, upper.slot, upper.indent)
        for upper, lower in pairwise(lines)
        if not upper.has_figures and lower.has_figures and lower.emphasis
    }

    def is_under(line: Line, parent: Line) -> bool:
        if not line.has_figures and (line.emphasis, line.slot, line.indent) in outer:
            return False
        # Only a total is ever set in further than its parts.
        if not parent.is_total and line.slot == parent.slot and line.indent <= parent.indent - _CLEAR_STEP:
            return False
        if line.emphasis == parent.emphasis:
            return line.emphasis > 0 and _is_indented_under(line, parent)
        return line.emphasis < parent.emphasis

    families = _families(lines, is_under)
    return [(parent, end) for parent, end in families if parent.is_total or end > parent.number + 2]


def _coded(lines: Sequence[Line]) -> Iterator[Evidence]:
    """`2.1` stands under `2`, `3111` under `311`, and `4110` under `4100`."""
    codes = {line: match[0] for line in lines if (match := _CODE.match(line.label))}
    codes = {
        line: code for line, code in codes.items() if _has_a_name(line, code) and not is_year_or_date(code)
    }
    if len(codes) < 3:
        return

    def is_dotted_under(line: Line, parent: Line) -> bool:
        return parent in codes and codes.get(line, "").startswith((codes[parent] + ".", codes[parent] + "-"))

    def is_longer(line: Line, parent: Line) -> bool:
        code, stem = codes.get(line, ""), codes.get(parent, "")
        if len(code) == len(stem):
            stem = stem.rstrip("0")
        return bool(stem) and code.startswith(stem) and code != codes[parent] and code != stem

    yield Evidence("codes", _families(lines, is_dotted_under), _ANY_FAMILY)
    yield Evidence("codes", _families(lines, is_longer), ADDS_UP, needs_sum=True)


def _has_a_name(line: Line, code: str) -> bool:
    rest = "".join([line.label[len(code) :], *line.row.texts[line.slot + 1 : line.slot + 2]])
    return any(map(str.isalpha, rest))


def _repeated(lines: Sequence[Line], columns: Columns, levels: int) -> Iterator[Evidence]:
    """`Men` and `Women` come again under each country, which is all that tells their rows apart."""
    keys = [_identity(line, columns) for line in lines]
    counts = Counter(keys)
    if len(counts) == len(keys) or not levels:
        return
    is_repeated = [counts[key] > 1 and bool(key) for key in keys]
    runs = [list(run) for repeats, run in groupby(range(len(lines)), is_repeated.__getitem__) if repeats]
    openings = Counter(keys[run[0]] for run in runs)
    runs = [run for run in runs if openings[keys[run[0]]] > 1]
    # In a list, names come again by chance. Children come again in the same order.
    sequences = Counter(tuple(keys[at] for at in run[:3]) for run in runs)
    is_orderly = len(sequences) <= max(1, len(runs) / 2)
    covers = sum(len(run) + 1 for run in runs) >= _LEAST_COVER * len(lines)
    is_telling = len(runs) > 2 or all(len(run) > 1 for run in runs)
    families: dict[tuple[str, ...], list[_Family]] = {}
    # Among longer runs, one name alone has come again by chance.
    shortest = 2 if sum(len(run) > 1 for run in runs) > len(runs) / 2 else 1
    for run in runs:
        parent, first, last = lines[run[0] - 1], lines[run[0]], lines[run[-1]]
        # A row with an outer label that the next rows leave blank is only the first of them.
        if (
            run[0]
            and len(run) >= shortest
            and parent.has_figures
            and parent.label
            and parent.slot == first.slot
        ):
            families.setdefault(tuple(keys[at] for at in run[:2]), []).append((parent, last.number + 1))
    if covers and is_orderly and is_telling:
        for run in runs:
            yield from _repeated(lines[run[0] : run[-1] + 1], columns, levels - 1)
        yield Evidence("repeats", [family for alike in families.values() for family in alike], _ANY_FAMILY)
        return
    for opening, alike in families.items():
        if len(opening) > 1 and len(alike) > 1:
            yield Evidence("repeats", alike, ADDS_UP, least=3, needs_sum=True)


def _identity(line: Line, columns: Columns) -> str:
    if line.role is Role.HEADING:
        return comparable(line.label)
    return comparable("".join([split_marks(text)[0] for text in line.row.texts[: columns.labels.stop]]))
