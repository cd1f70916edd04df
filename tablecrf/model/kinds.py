"""The classifier of a table's kind, as plain lists: using it needs neither scikit-learn nor pickle.

Logistic regression, which can use rare words, settles the plain cases. Where it is unsure, boosted trees
have an equal say on the shape.
"""

from collections.abc import Mapping
from math import exp, sqrt
from operator import mul
from typing import Any, NamedTuple

from tablecrf.features.table import Measures
from tablecrf.labels import SHAPE_OF_KIND

Tree = float | list[Any]
"""A leaf's score, or `[measure, threshold, tree if at most that, tree if more]`."""

CONSTANT = "constant"
_SURE = 0.95
_WORD_EMPHASIS = 3


class KindClassifier(NamedTuple):
    kinds: list[str]
    weights: dict[str, list[float]]
    """For each measure, a weight for each of `kinds`."""
    trees: dict[str, list[Tree]]
    """For each shape, the trees whose leaves add up to its score."""

    def classify(self, measures: Measures) -> tuple[str, float]:
        """The likeliest kind of the likeliest shape, and the probability of that shape."""
        chances = self.linear_chances(measures)
        shapes = dict.fromkeys(SHAPE_OF_KIND.values(), 0.0)
        for kind, chance in chances.items():
            shapes[SHAPE_OF_KIND[kind]] += chance
        if self.trees and max(shapes.values()) < _SURE:
            second = _softmax({shape: _sum_of_leaves(trees, measures) for shape, trees in self.trees.items()})
            shapes = _normalised(
                {name: sqrt(chance * second.get(name, 1e-3)) for name, chance in shapes.items()}
            )
        # Data of a doubtful shape is still data, so layout has to beat all the other shapes together.
        shape = (
            "none" if shapes["none"] > 0.5 else max(shapes, key=lambda name: (name != "none", shapes[name]))
        )
        kinds = [kind for kind in chances if SHAPE_OF_KIND[kind] == shape]
        return max(kinds, key=chances.__getitem__), shapes[shape]

    def linear_chances(self, measures: Measures) -> dict[str, float]:
        values = linear_inputs(measures, self.weights)
        by_kind = zip(*map(self.weights.__getitem__, values))
        return _softmax(
            {kind: sum(map(mul, each, values.values())) for kind, each in zip(self.kinds, by_kind)}
        )


def linear_inputs(measures: Measures, known: Mapping[str, object]) -> Measures:
    """The known measures on one scale, as linear weights need."""
    values = {name: value / (1 + abs(value)) for name, value in measures.items() if value and name in known}
    for name in values:
        if name.startswith("word:"):
            values[name] *= _WORD_EMPHASIS
    values[CONSTANT] = 1.0
    return values


def _sum_of_leaves(trees: list[Tree], measures: Measures) -> float:
    total, measure = 0.0, measures.get
    for node in trees:
        while isinstance(node, list):
            node = node[2] if measure(node[0], 0) <= node[1] else node[3]
        total += node
    return total


def _softmax(scores: dict[str, float]) -> dict[str, float]:
    top = max(scores.values())
    return _normalised({name: exp(score - top) for name, score in scores.items()})


def _normalised(odds: dict[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {name: each / total for name, each in odds.items()}
