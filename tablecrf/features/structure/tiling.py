"""Sums that share out a table between them: each begins where the last one ended.

One sum in a single column of small figures may well be chance. Several that fit end to end are not, and they
show that whatever else adds up between them does so by chance. They also vouch for their weaker siblings: a
parent that only copies its one child, or that has a small remainder beside its children.
"""

from collections.abc import Sequence
from math import log2
from operator import add
from typing import NamedTuple

from tablecrf.features.arithmetic import MOST_SLACK, Vector, agreement, slack_of_sum
from tablecrf.features.figures import find_sums
from tablecrf.features.profile import Profile
from tablecrf.tree.figures import LEAST_LISTED

# These were chosen by eye.
_LEAST_TILES = 2
_LEAST_BITS = 16
"""Of all the sums together."""
_LEAST_COVER = 0.6


class Tiling(NamedTuple):
    """Rows are known by their positions in the profile."""

    sums: set[int]
    parts: set[int]
    """Without the rows that are named like totals, which may be results of some other kind."""


def find_tiling(profile: Profile) -> Tiling:
    rows, vectors, looks, found = profile.shared(find_sums)
    named = [look.has_keyword for look in looks]
    for step, matches in ((1, found.above), (-1, found.below)):
        has_a_sum = any(match.convincing for match in matches)
        for is_lenient in (False, True) if has_a_sum else (False,):
            if tiles := _tiles(vectors[::step], named[::step], is_lenient=is_lenient):
                ordered = rows[::step]
                sums = {ordered[at] for at in tiles}
                plain = {at for at, is_named in zip(ordered[: tiles[-1]], named[::step]) if not is_named}
                return Tiling(sums, plain - sums)
    return Tiling(set(), set())


def _tiles(vectors: Sequence[Vector], named: Sequence[bool], *, is_lenient: bool) -> list[int]:
    """The rows that equal all those since the last such row. Only the lowest level of sums is followed."""
    tiles: list[int] = []
    exact, start, bits = 0, 0, 0.0
    total: Vector = ()
    for at, vector in enumerate(vectors):
        parts = at - start
        if parts == 0 and named[at]:
            start = at + 1  # A total of a higher level.
        elif parts > 1 and (evidence := _bits_of_sum(vector, total, parts)):
            tiles.append(at)
            exact, start, bits = exact + 1, at + 1, bits + evidence
        elif parts and (vector == total or (is_lenient and parts > 1 and _has_remainder(vector, total))):
            tiles.append(at)
            start = at + 1
        else:
            total = tuple(map(add, total, vector)) if parts else vector
    if len(tiles) < _LEAST_TILES or bits < _LEAST_BITS or exact < len(tiles) / 2:
        return []
    # Where some only come near, nothing but a perfect fit shows that they do not by chance.
    least_cover = _LEAST_COVER if exact >= _LEAST_TILES and not is_lenient else 1
    return tiles if start >= least_cover * len(vectors) else []


def _bits_of_sum(vector: Vector, total: Vector, parts: int) -> float:
    if abs(vector[0] - total[0]) > MOST_SLACK:
        return 0
    match = agreement(vector, total, parts, slack_of_sum(parts))
    # Its start was given, so the length of the run was no further chance to agree.
    return match.bits + log2(parts) if match.share > 0.5 else 0


def _has_remainder(vector: Vector, total: Vector) -> bool:
    return all(LEAST_LISTED * value <= listed <= value for value, listed in zip(vector, total))
