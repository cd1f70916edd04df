"""Cues from the row tree, built on a generous guess at the labels.

Any row that might be a total is taken for one, and any row of one cell for a heading. The cues then say how
that worked out: whether the row has children, whether they add up to it, and whether its siblings' do too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tablecrf.features.content import content_of
from tablecrf.features.figures import LONG_TABLE, find_sums
from tablecrf.features.profile import Profile, Tokens, share_bin, shifted, size_bin
from tablecrf.features.structure.header_cues import DEEPEST_HEADER, header_cues
from tablecrf.grid import Row, cells
from tablecrf.tree import arrange, with_joins
from tablecrf.tree.children import outermost
from tablecrf.tree.columns import Columns, find_columns
from tablecrf.tree.continuations import Entry, Joins, find_joins
from tablecrf.tree.figures import ADDS_UP, Figures, Relation
from tablecrf.tree.lines import Line, Role
from tablecrf.values import Shape, classify

_BODY = ("first", "body", "last")
_COMPARED_ROWS = 60
_LEAST_SORTED_ROWS = 6
_LEAST_SORTED = 0.85
"""With this share of its neighbours in order, a list counts as alphabetical."""

_Cues = dict[int, Tokens]
"""By the position of a row in the profile."""


def tree_cues(profile: Profile) -> Iterator[Tokens]:
    found = header_cues(profile)
    if "first" in profile.zones and not profile.holds_pairs:
        found += _body_cues(profile)
    for at in range(len(profile.rows)):
        yield tuple(token for cues in found for token in cues.get(at, ()))


def _body_cues(profile: Profile) -> list[_Cues]:
    zones, rows = profile.zones, profile.rows
    start = stop = zones.index("first")
    while stop < len(zones) and (
        zones[stop] in _BODY or profile.positions[stop] == profile.positions[stop - 1] + 1
    ):
        stop += 1
    while start and zones[start - 1] == "head" and profile.makeups[start - 1].filled <= 1:
        start -= 1
    records = [Entry(at, "D", rows[at]) for at in range(start, stop) if any(rows[at].texts)]
    columns = find_columns([entry.row for entry in records if profile.makeups[entry.at].filled > 1])
    header = [rows[at] for at in range(start) if zones[at] in ("opening", "head")]
    # Notes below the table would hide its habits, so only those rows are tried that a run-on could be.
    inner = [e for e in records if zones[e.at] != "foot" or e.at == stop - 1 or not e.row.texts[0]]
    joins = find_joins([e for e in records if zones[e.at] != "foot"], header, columns)
    joins = max(
        joins, find_joins(inner, header, columns), key=lambda each: len(each.texts) + len(each.second_lines)
    )
    above = [Entry(at, "H", rows[at]) for at in range(max(start - DEEPEST_HEADER, 0), start)]
    found = [_join_cues(joins, profile), _cell_cues([*above, *records], columns, profile)]
    if len(records) <= LONG_TABLE:
        entries = [entry for entry in with_joins(records, joins) if zones[entry.at] != "foot"]
        lines, figures = arrange(_guessed(entries, profile, columns), columns)
        found.append(_heading_cues(lines, profile))
        found.append(
            _FigureCues([line for line in lines if line.role is not Role.UNITS], figures, profile).cues()
        )
    return found


def _guessed(entries: Sequence[Entry], profile: Profile, columns: Columns) -> list[Entry]:
    sums = profile.shared(find_sums)
    matches = zip(sums.rows, map(max, sums.found.above, sums.found.below, sums.found.differences))
    adds_up = {at for at, match in matches if match.convincing}
    guessed = []
    for entry in entries:
        makeup = profile.makeups[entry.at]
        is_marked = profile.keywords[entry.at] != "none" or profile.emphasis[entry.at] == "bold"
        if makeup.filled <= 1 and not makeup.has_figures:
            guessed.append(entry._replace(label="G"))
        elif columns.figures and (entry.at in adds_up or is_marked):
            guessed.append(entry._replace(label="A"))
        else:
            guessed.append(entry)
    return guessed


def _join_cues(joins: Joins, profile: Profile) -> _Cues:
    cues: _Cues = {}
    for at, owner in joins.texts.items():
        cues[at] = ("continues", f"continues={'above' if owner < at else 'below'}|{profile.zones[at]}")
        cues[owner] = ("is_continued",)
    for at in joins.second_lines:
        cues[at] = ("continues", f"second_line|header={joins.has_second_header}")
    return cues


def _cell_cues(records: Sequence[Entry], columns: Columns, profile: Profile) -> _Cues:
    """One text over the columns of figures: a line of units, or a remark beside a record's label."""
    cues: _Cues = {}
    shifted_levels = shifted(profile.levels, 1, 0.0)
    for entry in records if columns.figures else ():
        if profile.makeups[entry.at].has_figures and not entry.row.spans:
            continue
        over = {slot: text for slot, text in cells(entry.row).items() if slot not in columns.labels}
        if len(over) != 1 or classify(next(iter(over.values()))) is not Shape.TEXT:
            continue
        width = _width_of(entry.row, min(over))
        covered = share_bin(
            sum(min(over) <= slot < min(over) + width for slot in columns.figures), len(columns.figures)
        )
        label = next((text for text in entry.row.texts[: columns.labels.stop] if text), "")
        if not label:
            cues[entry.at] = (
                f"over_figures={covered}|{profile.zones[entry.at]}",
                f"over_figures|merged={width > 1}",
            )
        elif width > 1 and len(columns.figures) > 1:
            neighbours = profile.stubs[max(entry.at - 1, 0) : entry.at + 2]
            cues[entry.at] = (
                f"remark={covered}|label={content_of(label)}",
                f"remark={covered}|next_set_in={shifted_levels[entry.at] > profile.levels[entry.at]}",
                f"remark={covered}|label_repeats={neighbours.count(label) > 1}",
            )
    return cues


def _width_of(row: Row, slot: int) -> int:
    return row.spans[slot].width if row.spans and slot in row.spans else 1


def _heading_cues(lines: Sequence[Line], profile: Profile) -> _Cues:
    cues: _Cues = {}
    headings = [line for line in lines if line.role is Role.HEADING]
    for line in headings:
        members = line.children
        is_set_in = bool(members) and (members[0].slot, members[0].indent) > (line.slot, line.indent)
        has_total = bool(members) and members[-1].closes
        cues[line.at] = (f"heads={min(len(members), 3)}|set_in={is_set_in}", f"heads|total={has_total}")
    # A line above the header is the first heading, and no title, if later headings look just like it.
    above = [at for at in range(lines[0].at if lines else 0) if profile.makeups[at].filled <= 1]
    if above and headings and headings[0] is not lines[0]:
        is_alike = _look(above[-1], profile) == _look(headings[0].at, profile)
        cues[above[-1]] = (f"like_later_headings={is_alike}|styled={bool(profile.rows[above[-1]].styles)}",)
    return cues


def _look(at: int, profile: Profile) -> tuple[object, ...]:
    style = profile.stub_styles[at]
    return profile.forms[at], profile.levels[at], style.bold, style.size, style.background, style.align


class _FigureCues:
    def __init__(self, lines: Sequence[Line], figures: Figures, profile: Profile) -> None:
        self._lines, self._figures, self._profile = lines, figures, profile
        self._rows = [line for line in lines if line.has_figures]
        self._relations = {line: figures.relation(line, line.parts) for line in self._rows if line.parts}
        self._parents = [line for line in self._rows if line.children]
        self._top = [line for line in lines if line.parent is None]
        self._counted = {
            part for line in self._rows if line.closes for part in line.parts if self._adds_up(line)
        }

    def _adds_up(self, line: Line) -> bool:
        return self._relations.get(line) in ADDS_UP

    def cues(self) -> _Cues:
        # What the other parents show counts for each, so that like rows get like labels.
        by_evidence = Counter((line.evidence, self._adds_up(line)) for line in self._parents)
        by_parent = Counter((line.parent, self._adds_up(line)) for line in self._parents)
        siblings = Counter(line.parent for line in self._rows)
        cues: _Cues = {}
        for before, line in pairwise([None, *self._rows]):
            assert line is not None
            word = self._profile.keywords[line.at].partition("_")[0]
            is_sum = bool(line.children) and self._adds_up(line)
            sum_siblings = share_bin(by_parent[line.parent, True] - is_sum, siblings[line.parent] - 1)
            if line.children:
                sums, others = by_evidence[line.evidence, True], by_evidence[line.evidence, False]
                peers = share_bin(sums - is_sum, sums + others - 1) if sums + others > 1 else "alone"
                tokens = self._parent(line, word, peers, sum_siblings)
            elif line.closes:
                tokens = self._closing(line, word, before)
            else:
                above = self._relations.get(line.parent, "none") if line.parent else "none"
                tokens = (
                    f"leaf|parent={above}|{word}",
                    f"leaf|sum_siblings={sum_siblings}|tried={line.is_total}",
                )
            opens = line.number == 0 or not self._lines[line.number - 1].has_figures
            if (opens or line.is_total) and not line.children and not line.closes:
                tokens += self._against_following(line, word, is_first=before is None)
            if word != "none" or before is None:
                tokens += self._size(line, word)
            if before is None:
                tokens += self._order_cues(line)
            cues[line.at] = (*tokens, f"in_a_total={line in self._counted}|{word}")
        return cues

    def _parent(self, line: Line, word: str, peers: str, sum_siblings: str) -> Tokens:
        relation = self._relations.get(line, Relation.UNKNOWN)
        is_sole = self._top == [line]
        return (
            f"parent={relation}",
            f"parent={relation}|by={line.evidence}",
            f"parent={relation}|parts={size_bin(min(len(line.parts), 4))}",
            f"parent={relation}|{word}",
            f"parent={relation}|peers={peers}",
            f"parent={relation}|sole={is_sole}",
            f"parent|sole={is_sole}|{word}",
            f"parent|peers={peers}|by={line.evidence}",
            f"parent|sum_siblings={sum_siblings}",
        )

    def _closing(self, line: Line, word: str, before: Line | None) -> Tokens:
        relation = self._relations.get(line, Relation.UNKNOWN)
        follows = (
            self._profile.keywords[before.at].partition("_")[0] if before and before.closes else "record"
        )
        is_last_in_group = line.parent is not None and line.parent.children[-1] is line
        tokens = (
            f"closes={relation}|{word}",
            f"closes={relation}|parts={size_bin(min(len(line.parts), 4))}|named={word != 'none'}",
            f"closes={relation}|ends_group={is_last_in_group}",
            f"closes|after={follows}|{word}",
        )
        if before and before.closes and word != "none":
            # `Total: Search` after `Total: Account` is another way to count the same records.
            is_twin = before.label.split()[:1] == line.label.split()[:1]
            return (*tokens, f"closes|twin={is_twin}|{word}")
        return tokens

    def _against_following(self, line: Line, word: str, *, is_first: bool) -> Tokens:
        """A row that opens a table or a section may stand for all of it, as a nation above its regions."""
        stop = line.parent.children[-1].number + 1 if line.parent else len(self._lines)
        rest = list(outermost(self._lines, line.number + 1, min(stop, line.number + 4 * _COMPARED_ROWS)))
        relation = self._figures.relation(line, rest) if len(rest) > 1 else "alone"
        emphasis = self._profile.emphasis[line.at]
        return (
            f"over_rest={relation}|first={is_first}|{word}",
            f"over_rest={relation}|first={is_first}|{emphasis}",
            f"over_rest={relation}|rows={size_bin(min(len(rest), 16))}",
        )

    def _size(self, line: Line, word: str) -> Tokens:
        """A row that is smaller than all others has none of them among its parts."""
        others = [other for other in self._rows[:_COMPARED_ROWS] if other is not line]
        own = self._figures.of(line)
        smaller = sum(
            any(values) and all(abs(value) <= abs(mine) for value, mine in zip(values, own) if mine)
            for values in map(self._figures.of, others)
        )
        return (f"could_hold={share_bin(smaller, len(others))}|{word}",)

    def _order_cues(self, line: Line) -> Tokens:
        """A first row that breaks the alphabetical order of the rest is not one of them."""
        names = [
            other.label.casefold() for other in self._rows[1:_COMPARED_ROWS] if other.label[:1].isalpha()
        ]
        in_order = sum(before <= after for before, after in pairwise(names))
        if len(names) < _LEAST_SORTED_ROWS or in_order < _LEAST_SORTED * (len(names) - 1):
            return ()
        return (f"before_sorted|in_order={line.label.casefold() <= names[0]}",)
