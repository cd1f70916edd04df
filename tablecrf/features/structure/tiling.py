"""Sums that share out a table between them: each begins where the last one ended.

One sum in a single column of small figures may well be chance. Several that fit end to end are not, and they
show that whatever else adds up between them does so by chance.
"""

from collections.abc import Sequence
from math import log2
from operator import add
from typing import NamedTuple

from tablecrf.features.arithmetic import MOST_SLACK, Vector, agreement, rounding_slack
from tablecrf.features.figures import find_sums
from tablecrf.features.profile import Profile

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
    rows, vectors, looks, _ = profile.shared(find_sums)
    for step in (1, -1):
        if tiles := _tiles(vectors[::step]):
            ordered = rows[::step]
            sums = {ordered[at] for at in tiles}
            named = {at for at, look in zip(rows, looks) if look.has_keyword}
            return Tiling(sums, set(ordered[: tiles[-1]]) - sums - named)
    return Tiling(set(), set())


def _tiles(vectors: Sequence[Vector]) -> list[int]:
    """The rows that equal all those since the last such row. Only the lowest level of sums is followed."""
    tiles: list[int] = []
    start, bits = 0, 0.0
    total: Vector = ()
    for at, vector in enumerate(vectors):
        parts = at - start
        if parts > 1 and abs(vector[0] - total[0]) <= MOST_SLACK:
            match = agreement(vector, total, parts, rounding_slack(parts))
            if match.share > 0.5:
                tiles.append(at)
                # Its start was given, so the length of the run was no further chance to agree.
                start, bits = at + 1, bits + match.bits + log2(parts)
                continue
        total = tuple(map(add, total, vector)) if parts else vector
    is_sure = len(tiles) >= _LEAST_TILES and bits >= _LEAST_BITS and start >= _LEAST_COVER * len(vectors)
    return tiles if is_sure else []
