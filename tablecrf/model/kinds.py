"""The classifier of a table's kind, as plain lists: using it needs neither scikit-learn nor pickle."""

from dataclasses import asdict, dataclass, field
from math import exp
from typing import Any

from tablecrf.features.table import Measures
from tablecrf.labels import SHAPE_OF_KIND

Tree = float | list[Any]
"""A leaf's score, or `[measure, threshold, tree if at most that, tree if more]`."""


@dataclass(frozen=True)
class KindClassifier:
    trees: dict[str, list[Tree]]
    """For each kind, boosted trees whose leaves add up to its score."""
    adjustments: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each kind, weights of measures, which `train --base` learns."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "KindClassifier":
        return cls(stored["trees"], stored["adjustments"])

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def scores(self, measures: Measures) -> dict[str, float]:
        scores = {kind: _sum_of_leaves(trees, measures) for kind, trees in self.trees.items()}
        for kind, weights in self.adjustments.items():
            shift = sum(weights.get(name, 0) * value for name, value in squashed(measures).items())
            scores[kind] = scores.get(kind, 0) + shift
        return scores

    def classify(self, measures: Measures) -> tuple[str, float]:
        """The likeliest kind of the likeliest shape, and the probability of that shape."""
        chances = softmax(self.scores(measures))
        shapes = dict.fromkeys(SHAPE_OF_KIND.values(), 0.0)
        for kind, chance in chances.items():
            shapes[SHAPE_OF_KIND[kind]] += chance
        # Data of a doubtful shape is still data, so layout has to beat all the other shapes together.
        shape = (
            "none" if shapes["none"] > 0.5 else max(shapes, key=lambda name: (name != "none", shapes[name]))
        )
        kinds = [kind for kind in chances if SHAPE_OF_KIND[kind] == shape]
        return max(kinds, key=chances.__getitem__), shapes[shape]


def _sum_of_leaves(trees: list[Tree], measures: Measures) -> float:
    total, measure = 0.0, measures.get
    for node in trees:
        while isinstance(node, list):
            node = node[2] if measure(node[0], 0) <= node[1] else node[3]
        total += node
    return total


def squashed(measures: Measures) -> Measures:
    """On one scale, from -1 to 1, as linear weights need."""
    return {name: value / (1 + abs(value)) for name, value in measures.items() if value}


def softmax(scores: dict[str, float]) -> dict[str, float]:
    top = max(scores.values())
    odds = {kind: exp(score - top) for kind, score in scores.items()}
    total = sum(odds.values())
    return {kind: each / total for kind, each in odds.items()}
