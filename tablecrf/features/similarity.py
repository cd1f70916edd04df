"""Neighbour similarity: is each attribute of a cell the same as in the cell above, and below?"""

from collections.abc import Iterable, Iterator, Sequence
from operator import xor


def differences(masks: Sequence[int], neighbours: Sequence[int]) -> int:
    """For each attribute, in its lane, the number of slots in which two rows differ."""
    return sum(map(xor, masks, neighbours))


def with_neighbours(rows: Iterable[list[int]]) -> Iterator[tuple[list[int], int | None, int | None]]:
    """Each row with its differences from the row above and the row below; None where there is none."""
    previous, above = None, None
    for masks in rows:
        if previous is not None:
            below = differences(previous, masks)
            yield previous, above, below
            above = below
        previous = masks
    if previous is not None:
        yield previous, above, None
