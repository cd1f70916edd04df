"""The row tokens of the published method: binned counts of attributes and of neighbour similarity."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import getitem

from tablecrf.features.attributes import attribute_rows, counts_of, known_attributes
from tablecrf.features.binning import log_bin
from tablecrf.features.profile import Profile, Tokens
from tablecrf.features.similarity import with_neighbours

Binning = Callable[[int, int], object]


def published_tokens(profile: Profile) -> Iterator[Tokens]:
    """Tokens such as `bold=(0⁻, 2)` and `bold:same_above=(1, 2)`, for every row of the grid."""
    return _row_tokens(profile, log_bin)


def raw_count_tokens(profile: Profile) -> Iterator[Tokens]:
    """The same counts without binning, to measure what binning is worth."""
    return _row_tokens(profile, _unbinned)


def _unbinned(c: int, r: int) -> str:
    return f"{c}/{r}"


def _row_tokens(profile: Profile, binning: Binning) -> Iterator[Tokens]:
    grid = profile.grid
    attributes, r = known_attributes(grid), max(grid.width, 1)
    for masks, above, below in with_neighbours(attribute_rows(grid, profile.contents)):
        tokens = _tokens(attributes, "", sum(masks), r, binning)
        if above is not None:
            tokens += _tokens(attributes, ":same_above", above, r, binning)
        if below is not None:
            tokens += _tokens(attributes, ":same_below", below, r, binning)
        yield tokens


@lru_cache(maxsize=1 << 14)
def _tokens(attributes: tuple[str, ...], relation: str, counts: int, r: int, binning: Binning) -> Tokens:
    return tuple(map(getitem, _tokens_by_count(attributes, relation, r, binning), counts_of(counts)))


@lru_cache(maxsize=1 << 8)
def _tokens_by_count(attributes: tuple[str, ...], relation: str, r: int, binning: Binning) -> list[list[str]]:
    # Neighbours are counted by their differences.
    bins = [str(binning(r - count if relation else count, r)) for count in range(r + 1)]
    tokens = [{each: f"{attribute}{relation}={each}" for each in set(bins)} for attribute in attributes]
    return [list(map(by_bin.__getitem__, bins)) for by_bin in tokens]
