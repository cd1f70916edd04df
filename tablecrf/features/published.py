"""The row tokens of the published method: binned counts of attributes and of neighbour similarity.

As in the method, `c` is the number of cells that have an attribute, in a row of `r` cells. Logarithmic
binning turns the two into a pair (a, b), so that rows of about the same make-up get the same token in tables
of different widths. Neighbour similarity counts the cells whose attribute is as in the cell above, or below.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import getitem, xor
from typing import NamedTuple

from tablecrf.features.attributes import attribute_rows, counts_of, known_attributes
from tablecrf.features.profile import Profile, Tokens

Binning = Callable[[int, int], object]


class Bin(NamedTuple):
    a: int
    from_full_side: bool
    """The minus mark on `a`. It is not a sign: 0 and 0⁻ are different bins."""
    b: int

    def __str__(self) -> str:
        return f"({self.a}{'⁻' if self.from_full_side else ''}, {self.b})"


def log_bin(c: int, r: int) -> Bin:
    # n.bit_length() is floor(log2(n) + 1), and 0 for 0, without rounding errors.
    b = r.bit_length() - 1
    if c <= r / 2:
        return Bin(c.bit_length(), False, b)
    return Bin((r - c).bit_length(), True, b)


def published_tokens(profile: Profile, positions: Sequence[int]) -> Iterator[Tokens]:
    """Tokens such as `bold=(0⁻, 2)` and `bold:same_above=(1, 2)`, for the grid's rows at these positions."""
    return _row_tokens(profile, positions, log_bin)


def raw_count_tokens(profile: Profile, positions: Sequence[int]) -> Iterator[Tokens]:
    """The same counts without binning, to measure what binning is worth."""
    return _row_tokens(profile, positions, _unbinned)


def _unbinned(c: int, r: int) -> str:
    return f"{c}/{r}"


def _row_tokens(profile: Profile, positions: Sequence[int], binning: Binning) -> Iterator[Tokens]:
    grid = profile.grid
    attributes, r = known_attributes(grid), max(grid.width, 1)
    read = sorted({near for at in positions for near in (at - 1, at, at + 1)} - {-1, len(grid.rows)})
    masks = dict(zip(read, attribute_rows(grid, profile.contents, read)))
    for at in positions:
        tokens = _tokens(attributes, "", sum(masks[at]), r, binning)
        for relation, near in (":same_above", at - 1), (":same_below", at + 1):
            if near in masks:
                differences = sum(map(xor, masks[at], masks[near]))
                tokens += _tokens(attributes, relation, differences, r, binning)
        yield tokens


@lru_cache(maxsize=1 << 14)
def _tokens(attributes: tuple[str, ...], relation: str, counts: int, r: int, binning: Binning) -> Tokens:
    return tuple(map(getitem, _tokens_by_count(attributes, relation, r, binning), counts_of(counts)))


@lru_cache(maxsize=1 << 8)
def _tokens_by_count(attributes: tuple[str, ...], relation: str, r: int, binning: Binning) -> list[list[str]]:
    """For each attribute, the token for each count. Neighbours are counted by their differences."""
    bins = [str(binning(r - count if relation else count, r)) for count in range(r + 1)]
    tokens = [{each: f"{attribute}{relation}={each}" for each in set(bins)} for attribute in attributes]
    return [list(map(by_bin.__getitem__, bins)) for by_bin in tokens]
