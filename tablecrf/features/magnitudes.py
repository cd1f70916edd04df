"""How large a row's figures are. A total whose parts do not quite add up is still larger than they are."""

from functools import lru_cache
from operator import gt

from tablecrf.features.profile import Tokens, share_bin
from tablecrf.figures.numbers import Vector


class Magnitudes:
    def __init__(self, vectors: list[Vector]) -> None:
        self._vectors = vectors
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
        return _sizes(highest, before, after, vector in neighbours, word, emphasis, place)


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
