"""How large a row's figures are. A total whose parts do not quite add up is still about their size."""

from collections.abc import Sequence
from functools import lru_cache
from operator import gt

from tablecrf.features.profile import Tokens, share_bin
from tablecrf.figures.looks import Look
from tablecrf.figures.numbers import Vector

_LONGEST_BLOCK = 120
_FAR_UNDER = 0.8
_RATIO_BINS = (("under", 0.98), ("near", 1.02), ("over", 1.35))
"""Names for a row's size against the sum of a block, each with the ratio at which it ends."""


class Magnitudes:
    def __init__(self, vectors: list[Vector], looks: Sequence[Look], block_starts: Sequence[bool]) -> None:
        self._vectors, self._looks, self._starts = vectors, looks, block_starts
        self._largest = tuple(map(max, zip(*vectors)))

    def cues(self, at: int, keyword: str, emphasis: str, place: str) -> Tokens:
        vectors = self._vectors
        vector = vectors[at]
        neighbours = vectors[at - 1] if at else None, vectors[at + 1] if at + 1 < len(vectors) else None
        figures = len(vector) - vector.count(0)
        highest = share_bin(sum(value == top != 0 for value, top in zip(vector, self._largest)), figures)
        before, after = (
            share_bin(sum(map(gt, vector, other)), figures) if other else "edge" for other in neighbours
        )
        word = keyword.partition("_")[0]
        tokens = _sizes(highest, before, after, vector in neighbours, word, emphasis, place)
        for name, step in (("above", -1), ("below", 1)):
            if block := self._block(at, step, place != "inner"):
                tokens += _against_block(name, _ratio(vector, block), min(len(block), 3), word, emphasis)
        return tokens

    def _block(self, at: int, step: int, at_an_edge: bool) -> list[Vector]:
        """The rows that would be the parts, if this row stands out or stands where totals do."""
        looks, first = self._looks, at + step
        if not 0 <= first < len(looks) or (looks[first] == looks[at] and not at_an_edge):
            return []
        block = []
        for other in range(first, min(max(at + step * _LONGEST_BLOCK, -1), len(looks)), step):
            if looks[other] == looks[at] != looks[first] or looks[other].level < looks[first].level:
                break
            if looks[other].level == looks[first].level and looks[other].keyword == "none":
                block.append(self._vectors[other])
            boundary = other + (step > 0)
            if boundary < len(looks) and self._starts[boundary] and looks[boundary - 1].keyword == "none":
                break
        return block


def _ratio(vector: Vector, block: list[Vector]) -> str:
    """The row against the sum of the block, in the median column."""
    columns = [(value, column, sum(column)) for value, column in zip(vector, zip(*block)) if value]
    ratios = sorted(value / total for value, _, total in columns if total)
    if not ratios:
        return "none"
    ratio = ratios[len(ratios) // 2]
    if ratio < _FAR_UNDER:
        inside = all(min(column) <= value <= max(column) for value, column, _ in columns)
        return "within" if inside else "small"
    for name, end in _RATIO_BINS:
        if ratio < end:
            return name
    return "large"


@lru_cache(maxsize=1 << 12)
def _against_block(side: str, ratio: str, rows: int, word: str, emphasis: str) -> Tokens:
    return (
        f"block_{side}={ratio}|rows={rows}",
        f"block_{side}={ratio}|{word}",
        f"block_{side}={ratio}|{emphasis}",
        f"block_{side}_rows={rows}|{word}",
    )


@lru_cache(maxsize=1 << 12)
def _sizes(highest: str, before: str, after: str, copy: bool, word: str, emphasis: str, place: str) -> Tokens:
    return (
        f"highest={highest}|{place}",
        f"highest={highest}|{word}",
        f"exceeds={before},{after}",
        f"exceeds_before={before}|{word}",
        f"exceeds_after={after}|{emphasis}",
        f"copies_neighbour={copy}|{word}",
    )
