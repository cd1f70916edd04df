"""Which group headings each record and aggregate stands under."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from tablecrf.grid import PLAIN, Row, cells
from tablecrf.values import split_marks
from tablecrf.values.lines import comparable
from tablecrf.values.shapes import is_figure
from tablecrf.values.words import is_only_sum, says_grand

_MOST_LEVELS = 6


class Rank(NamedTuple):
    """How a heading looks. The smaller stands over the greater."""

    is_row: bool
    """False for a spanner, which stands over every other heading."""
    slot: int
    indent: int
    smallness: float
    plainness: int
    is_lower_case: bool


@dataclass(eq=False)
class Heading:
    row: Row
    text: str
    is_spanner: bool = False
    first_member: Row | None = None
    """The first row or inner heading under it. None if it heads nothing."""
    more_rows: list[Row] = field(default_factory=list)
    has_records: bool = False
    leads_with_total: bool = False

    @cached_property
    def rank(self) -> Rank:
        if self.is_spanner:
            return Rank(False, 0, 0, 0, 0, False)
        slot = min(cells(self.row), default=0)
        style = self.row.styles[slot] if self.row.styles else PLAIN
        is_centred = style.align == "center"
        emphasis = 4 * is_centred + 2 * style.bold + bool(style.background) + style.underline
        slot, indent = (0, 0) if is_centred else (slot, round(self.row.indent))
        return Rank(True, slot, indent, -style.size, -emphasis, not self.text.isupper())


Path = tuple[Heading, ...]
Entry = tuple[str, Row] | Heading
"""A heading, or a row with its label, D or A."""


def group_paths(entries: Sequence[Entry]) -> list[Path]:
    """For each row among the entries, the headings over it, outer first."""
    runs = [list(run) for _, run in groupby(entries, lambda e: "G" if isinstance(e, Heading) else e[0])]
    headings = [[entry for entry in run if isinstance(entry, Heading)] for run in runs]
    filled = [run for run in headings if run]
    walk = _Walk(_Nesting(filled))
    for run, opened, following in zip(runs, headings, [*headings[1:], None]):
        members = [entry for entry in run if not isinstance(entry, Heading)]
        if opened:
            walk.open(opened, is_last=opened is filled[-1])
        elif members[0][0] == "D":
            walk.add_records([row for _, row in members])
        else:
            walk.add_aggregates([row for _, row in members], following)
    return walk.paths


class _Nesting:
    """Which looks stand over which. Headings that follow each other directly are the best evidence."""

    def __init__(self, runs: list[list[Heading]]) -> None:
        pairs = [(upper.rank, lower.rank) for run in runs for upper, lower in pairwise(run)]
        self._seen = {(upper, lower) for upper, lower in pairs if upper != lower}
        # Once, two like headings in a row are an empty group; more often they are two levels.
        self._has_like_levels = sum(upper == lower for upper, lower in pairs) > 1
        self._counts = Counter(heading.rank for run in runs for heading in run)
        self._case_counts = any(upper[:-1] == lower[:-1] and upper < lower for upper, lower in pairs)

    def is_over(self, upper: Heading, lower: Heading) -> bool:
        one, other = upper.rank, lower.rank
        is_seen, is_seen_reversed = (one, other) in self._seen, (other, one) in self._seen
        if one[:-1] == other[:-1]:
            return self._case_counts and one < other
        if one.is_row != other.is_row:
            return other.is_row
        if is_seen != is_seen_reversed or upper.text == lower.text:
            return is_seen and upper.text != lower.text
        if one.slot == other.slot and upper.first_member and other.indent < round(upper.first_member.indent):
            return False
        # One heading in another type is an oddity, not a level.
        return one < other and (
            other.indent > one.indent + 1 or other.slot > one.slot or self._counts[other] > 1
        )

    def reopened(self, path: Path, run: list[Heading]) -> Path:
        """The path once a run of headings has been read."""
        kept: list[Heading] = []
        for heading in run:
            while kept and not self._nests_directly(kept[-1], heading):
                kept.pop()
            kept = [*kept[: _MOST_LEVELS - 1], heading]
        outer = 0
        while outer < len(path) and self.is_over(path[outer], kept[0]):
            outer += 1
        # Like headings replace as many of the innermost levels as there are of them.
        spare = [heading for heading in path[outer : -len(kept)] if heading.rank == kept[0].rank]
        return (*path[:outer], *(spare if self._has_like_levels else ()), *kept)[-_MOST_LEVELS:]

    def _nests_directly(self, upper: Heading, lower: Heading) -> bool:
        return self.is_over(upper, lower) or (self._has_like_levels and not self.is_over(lower, upper))


class _Walk:
    """Goes down the body, opening and closing groups."""

    def __init__(self, nesting: _Nesting) -> None:
        self.paths: list[Path] = []
        self._nesting = nesting
        self._path: Path = ()
        self._in_last_group = False
        self._subtotals = 0
        """How many aggregates ended the last run of records. Any more at the end are grand totals."""

    def open(self, run: list[Heading], *, is_last: bool) -> None:
        self._in_last_group = is_last and bool(self._path)
        self._path = self._nesting.reopened(self._path, run)

    def add_records(self, rows: list[Row]) -> None:
        for row in rows:
            while self._path and _steps_out(row, self._path[-1]):
                self._path = self._path[:-1]
            self._add(row, self._path)
        for heading in self._path:
            heading.has_records = True

    def add_aggregates(self, rows: list[Row], following: list[Heading] | None) -> None:
        """`following` is the headings that come next: empty before a record, None at the table's end."""
        if self._path and not self._path[-1].has_records and following is not None:
            self._path[-1].leads_with_total = True
            for row in rows:
                self._add(row, self._path)
            return
        opened = self._path
        for at, row in enumerate(rows):
            self._add(row, self._path_of_aggregate(row, at, opened, following, is_last=row is rows[-1]))
        if opened and following is not None:
            self._subtotals = sum(path == opened for path in self.paths[-len(rows) :])
        if following == [] and opened and self._path == opened and _ends_with(rows[0], opened[-1]):
            self._path = opened[:-1]
        elif following:
            self._path = opened

    def _path_of_aggregate(
        self, row: Row, at: int, opened: Path, following: list[Heading] | None, *, is_last: bool
    ) -> Path:
        """The groups that the aggregate is in. Those that it is the end of are closed."""
        path, named = self._path, _named_level(row, self._path)
        if named is not None:
            self._path = path[:named]
            return path[: named + 1]
        if says_grand(_label(row)[1]) and not any(heading.is_spanner for heading in path):
            self._path = ()
        elif following is None and at >= self._subtotals and path:
            is_grand = is_last or not self._subtotals
            self._path = tuple(h for h in path if h.is_spanner and self._subtotals) if is_grand else path[:-1]
        elif self._in_last_group and not self._subtotals and following == [] and _is_unnamed(row):
            self._path = ()
        elif following and at and path == opened:
            # Of several totals, the later ones are of the outermost group that ends here.
            reopened = self._nesting.reopened(path, following)
            return path[: sum(heading in reopened for heading in path) + 1]
        return self._path

    def _add(self, row: Row, path: Path) -> None:
        self.paths.append(path)
        for heading in reversed(path):
            heading.first_member, row = heading.first_member or row, heading.row


def _label(row: Row) -> tuple[int, str]:
    return next(((slot, text) for slot, text in enumerate(row.texts) if text), (0, ""))


def _steps_out(row: Row, heading: Heading) -> bool:
    """True if the group's members are indented and this row is back at the heading's margin."""
    member = heading.first_member
    if member is None or heading.is_spanner:
        return False
    (slot, text), (member_slot, _), (margin, _) = _label(row), _label(member), _label(heading.row)
    if slot > margin or not text:
        return False
    if member_slot > margin:
        return not row.texts[member_slot] and not is_figure(member.texts[member_slot])
    return (
        member.indent >= heading.row.indent + 1
        and row.indent < heading.row.indent + 0.5
        and not is_figure(text)
    )


def _named_level(row: Row, path: Path) -> int | None:
    """The level of the group that an aggregate names, as `Total current assets` does."""
    label = comparable(_label(row)[1])
    names = [comparable(split_marks(heading.text)[0]).strip(":.") for heading in path]
    found = [(len(name), level) for level, name in enumerate(names) if len(name) > 1 and name in label]
    return max(found)[1] if found else None


def _is_unnamed(row: Row) -> bool:
    text = _label(row)[1]
    return not any(map(str.isalpha, text)) or is_only_sum(text)


def _ends_with(row: Row, heading: Heading) -> bool:
    if heading.leads_with_total or heading.is_spanner:
        return False
    return _is_unnamed(row) or _steps_out(row, heading)
