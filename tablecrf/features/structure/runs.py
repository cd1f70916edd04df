"""Which run of rows a row adds up, wherever in the table that run is, and what follows from it.

The sweep in `arithmetic` looks only next to a row, and takes the first sum that it finds for true. Here each
row counts as it stands. That finds `65 and over` below the age bands, and it shows a chance sum for what it
is: a grand total that counts a row beside its supposed parts proves that they are not its parts.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import log2
from operator import sub
from statistics import median
from typing import NamedTuple

from tablecrf.features.arithmetic import (
    EXACT_BELOW,
    RELATIVE_SLACK,
    Match,
    Vector,
    agreement,
    slack_of_sum,
)
from tablecrf.features.content import DATE, YEAR, content_of
from tablecrf.features.figures import Sums, find_sums
from tablecrf.features.profile import Profile, Tokens, share_bin
from tablecrf.features.structure.figure_cues import emphasised, is_sorted

# These were chosen by eye on the corpus.
_MOST_ROWS = 150
"""The search takes time by the square of the rows."""
_SURE_BITS = 10
"""What a run needs, beside the bits that the choice of its place gives by chance."""
_CERTAIN_BITS = 20
_NEAR = 0.005
"""Figures that are adjusted one by one, as for the season, miss their sum by up to this share."""
_LEAST_NEAR_COLUMNS = 3
_LEAST_OF_SUM = 0.8


class _Run(NamedTuple):
    rows: range
    """Among the rows of figures."""
    match: Match


class Runs:
    """Rows are known by their positions in the profile."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._sums: Sums = profile.shared(find_sums)
        self._swept = list(map(max, self._sums.found.above, self._sums.found.below))
        """The best sum that the sweep found for each row of figures."""
        self._runs: dict[int, _Run] = {}
        self._near: dict[int, range] = {}
        if 3 <= len(self._sums.rows) <= _MOST_ROWS:
            self._search()
        self._counted = dict(self._counted_rows())

    @property
    def disproved(self) -> set[int]:
        """The rows that add up, but are counted beside their parts."""
        return {self._sums.rows[at] for at, how in self._counted.items() if how == "beside_parts"}

    @property
    def near_sums(self) -> set[int]:
        return {self._sums.rows[at] for at in self._near}

    def _search(self) -> None:
        # A column that repeats another, as `Total` does where there is one part, is no further evidence.
        columns = list(dict.fromkeys(zip(*self._sums.vectors)))
        unsigned = [column for column in columns if min(column) >= 0]
        if not unsigned:
            return
        pivot = max(unsigned, key=lambda column: (len(set(column)), max(column)))
        running = [0.0, *accumulate(pivot)]
        vectors = list(zip(*columns))
        sums = list(zip(*([0.0, *accumulate(column)] for column in columns)))
        least = median(pivot)
        for at, value in enumerate(pivot):
            if value <= least and not self._sums.looks[at].has_keyword:
                continue
            for rows in _candidates(at, value, running, is_anywhere=len(columns) > 1):
                self._try(at, rows, vectors[at], tuple(map(sub, sums[rows.stop], sums[rows.start])))

    def _try(self, at: int, rows: range, vector: Vector, total: Vector) -> None:
        match = agreement(vector, total, len(rows), slack_of_sum(len(rows)))
        if not _is_adjacent(at, rows):
            first, last = min(at, rows.start), max(at, rows.stop - 1)
            if self._sums.rows[last] - self._sums.rows[first] > last - first:
                return  # A heading lies between, and another section may repeat a figure.
            match = match._replace(bits=match.bits - log2(len(self._sums.rows)))
        elif match.share < 1 and _is_near(vector, total):
            self._near[at] = rows
        if match.share > 0.5 and match.bits > (self._runs[at].match.bits if at in self._runs else 0):
            self._runs[at] = _Run(rows, match)

    def _counted_rows(self) -> Iterator[tuple[int, str]]:
        """Rows that may add up, each with how a total counts it. The widest total comes last, and holds."""
        for whole, (rows, match) in sorted(self._runs.items(), key=lambda item: len(item[1].rows)):
            is_named = self._sums.looks[whole].has_keyword and match.share == 1
            if not _is_adjacent(whole, rows) or not (is_named or match.bits >= _SURE_BITS):
                continue
            for at in rows:
                own = self._swept[at]
                if own.parts:
                    nearest_part = at - 1 if own.far_end < at else at + 1
                    is_beside = nearest_part in rows and own.far_end in rows
                    yield at, "beside_parts" if is_beside else "for_parts"

    def _falls_short(self, at: int, match: Match) -> bool:
        """True if a figure is a little under the sum of its parts. A rate would be far under it."""
        if abs(match.far_end - at) != match.parts:
            return False
        start = min(match.far_end, at + 1)
        totals = map(sum, zip(*self._sums.vectors[start : start + match.parts]))
        return any(
            _LEAST_OF_SUM * total < value < (1 - _NEAR) * total - slack_of_sum(match.parts)
            for value, total in zip(self._sums.vectors[at], totals)
        )

    def cues(self) -> dict[int, Tokens]:
        rows = self._sums.rows
        density = share_bin(sum(match.convincing for match in self._swept), len(rows))
        stubs = [self._profile.stubs[row] for row in rows]
        are_sorted = len(set(stubs)) > len(stubs) / 2 and is_sorted(stubs)
        cues: dict[int, Tokens] = {}
        for at, (own, look) in enumerate(zip(self._swept, self._sums.looks)):
            is_marked = look.has_keyword or look.emphasis != "plain"
            tokens = self._about_sum(at, own, stubs, is_marked) if own.parts else ()
            if own.parts and are_sorted and 0 < at < len(stubs) - 1:
                before, name, after = (stub.casefold() for stub in stubs[at - 1 : at + 2])
                tokens += (f"sum_in_sorted_list|in_order={before <= name <= after}|marked={is_marked}",) * 2
            if at and self._sums.found.above[at - 1].convincing and self._copies_row_above(at):
                tokens += emphasised("copies_a_sum")
            if at in self._near:
                tokens += (f"near_run|others={density}", f"near_run|parts={min(len(self._near[at]), 4)}")
            if at in self._runs and not own.convincing:
                tokens += _unswept(self._runs[at].match, is_marked)
            if tokens:
                cues[rows[at]] = tokens
        return cues

    def _about_sum(self, at: int, match: Match, stubs: Sequence[str], is_marked: bool) -> Tokens:
        """What speaks for or against a sum that the sweep has found."""
        tokens: Tokens = ()
        if at in self._counted:
            tokens += emphasised(f"counted={self._counted[at]}|exact={match.share == 1}")
        if match.convincing and match.share < 1 and self._falls_short(at, match):
            tokens += emphasised(f"falls_short|marked={is_marked}")
        elif self._counted.get(at) != "beside_parts" and self._is_beyond_doubt(at, match):
            tokens += emphasised("evident=sure_sum")
        # `2016-2019` or `Week 10` is no year or day, as its parts are.
        part = stubs[match.far_end]
        is_unlike = content_of(stubs[at]) != content_of(part) or len(stubs[at]) > 2 * len(part)
        if match.share == 1 and content_of(part) in (YEAR, DATE) and is_unlike:
            tokens += emphasised("sum_of_periods")
        return tokens

    def _is_beyond_doubt(self, at: int, match: Match) -> bool:
        """The row must also be the greatest in some column that has no gap and no negative figure.

        Among gains and losses any row may be the sum of others, and an id is much like its neighbour's.
        """
        if match.bits - log2(len(self._sums.rows)) < _CERTAIN_BITS or match.share <= 0.5:
            return False
        first, last = sorted((at, match.far_end))
        columns = zip(self._sums.vectors[at], zip(*self._sums.vectors[first : last + 1]))
        return any(min(column) > 0 and value == max(column) for value, column in columns)

    def _copies_row_above(self, at: int) -> bool:
        return self._sums.vectors[at] == self._sums.vectors[at - 1]


def _unswept(match: Match, is_marked: bool) -> Tokens:
    """For a sum that the sweep did not find, mostly because its parts stand elsewhere."""
    if match.bits >= _CERTAIN_BITS:
        return emphasised("evident=run_elsewhere")
    return (f"run_elsewhere|sure={match.bits >= _SURE_BITS}|marked={is_marked}",)


def _is_adjacent(at: int, rows: range) -> bool:
    return rows.stop == at or rows.start == at + 1


def _is_near(vector: Vector, total: Vector) -> bool:
    pairs = [(value, wanted) for value, wanted in zip(vector, total) if value]
    return len(pairs) >= _LEAST_NEAR_COLUMNS and all(
        abs(value - wanted) <= abs(value) * _NEAR for value, wanted in pairs
    )


def _candidates(at: int, value: float, running: Sequence[float], *, is_anywhere: bool) -> Iterator[range]:
    """The runs of several other rows whose sum, in one column, is about `value`."""
    near = value * _NEAR + 2
    lowest, highest = running[at] - value - near, running[at] - value + near
    for start in range(bisect_left(running, lowest), min(bisect_right(running, highest), at - 1)):
        yield range(start, at)
    lowest, highest = running[at + 1] + value - near, running[at + 1] + value + near
    for stop in range(max(bisect_left(running, lowest), at + 3), bisect_right(running, highest)):
        yield range(at + 1, stop)
    if not is_anywhere or value < EXACT_BELOW:
        return
    near = 2 + value * RELATIVE_SLACK
    for start, before in enumerate(running):
        stop = bisect_left(running, before + value - near, start)
        if stop == len(running):
            return
        is_apart = stop < at or start > at + 1
        if is_apart and stop > start + 1 and running[stop] - before <= value + near:
            yield range(start, stop)
