"""The classifier of a table's kind, as plain lists: using it needs neither scikit-learn nor pickle.

It has three steps, and stops at the first that is sure, since most grids are easy. The first is logistic
regression on the quick measures. The second is the same on all the measures, rare words included. In the
third, boosted trees have an equal say with the second.

What counts is the shape: kinds of one shape, such as `vertical` and `matrix`, are extracted alike.
"""

from collections.abc import Mapping
from math import exp, sqrt
from operator import mul
from typing import Any, NamedTuple

from tablecrf.features.kinds import Measures, Sample, quick_measures, with_close_measures
from tablecrf.grid import Grid
from tablecrf.labels import SHAPE_OF_KIND

Tree = float | list[Any]
"""A leaf's score, or `[measure, threshold, tree if at most that, tree if more]`."""
Weights = dict[str, list[float]]
"""For each measure, a weight for each kind."""

CONSTANT = "constant"
"""The name of an input that is always 1, whose weights are the intercepts."""
_SURE = 0.95
"""A shape that is this probable needs no further step."""
_LEAST_LAYOUT = 0.7
"""To skip a data table loses its records in silence, while layout that is kept is only marked `check`."""
_UNSEEN_SHAPE = 1e-3
"""The trees' probability for a shape that they were not trained on."""


class KindClassifier(NamedTuple):
    kinds: list[str]
    quick_weights: Weights
    """Empty where every grid is to be looked at closely."""
    weights: Weights
    trees: dict[str, list[Tree]]
    """For each shape, the trees whose leaves add up to its score."""

    def classify(self, grid: Grid) -> tuple[str, float]:
        """The likeliest kind of the likeliest shape, and the probability of that shape."""
        sample = Sample(grid)
        measures = quick_measures(sample)
        if self.quick_weights:
            chances = self.linear_chances(measures, self.quick_weights)
            shapes = _by_shape(chances)
            if max(shapes.values()) >= _SURE:
                return _likeliest(chances, shapes)
        return self.classify_closely(with_close_measures(sample, measures))

    def classify_closely(self, measures: Measures) -> tuple[str, float]:
        chances = self.linear_chances(measures, self.weights)
        shapes = _by_shape(chances)
        if self.trees and max(shapes.values()) < _SURE:
            scores = {shape: _sum_of_leaves(trees, measures) for shape, trees in self.trees.items()}
            shapes = _geometric_mean(shapes, _softmax(scores))
        return _likeliest(chances, shapes)

    def linear_chances(self, measures: Measures, weights: Weights) -> dict[str, float]:
        """The probability of each kind by logistic regression."""
        inputs = linear_inputs(measures, weights)
        values = list(inputs.values())
        by_kind = zip(*[weights[name] for name in inputs])
        return _softmax({kind: sum(map(mul, each, values)) for kind, each in zip(self.kinds, by_kind)})


def _by_shape(chances: dict[str, float]) -> dict[str, float]:
    shapes = dict.fromkeys(SHAPE_OF_KIND.values(), 0.0)
    for kind, chance in chances.items():
        shapes[SHAPE_OF_KIND[kind]] += chance
    return shapes


def _likeliest(chances: dict[str, float], shapes: dict[str, float]) -> tuple[str, float]:
    if shapes["none"] > _LEAST_LAYOUT:
        shape = "none"
    else:
        shape = max((name for name in shapes if name != "none"), key=shapes.__getitem__)
    kinds = [kind for kind in chances if SHAPE_OF_KIND[kind] == shape]
    return max(kinds, key=chances.__getitem__), shapes[shape]


def linear_inputs(measures: Measures, known: Mapping[str, object]) -> Measures:
    """The known measures, each squeezed between -1 and 1 so that linear weights see one scale."""
    values = {name: value / (1 + abs(value)) for name, value in measures.items() if value and name in known}
    values[CONSTANT] = 1.0
    return values


def _sum_of_leaves(trees: list[Tree], measures: Measures) -> float:
    total, measure = 0.0, measures.get
    for node in trees:
        while isinstance(node, list):
            name, threshold, at_most, above = node
            node = at_most if measure(name, 0) <= threshold else above
        total += node
    return total


def _geometric_mean(linear: dict[str, float], boosted: dict[str, float]) -> dict[str, float]:
    means = {shape: sqrt(chance * boosted.get(shape, _UNSEEN_SHAPE)) for shape, chance in linear.items()}
    return _normalised(means)


def _softmax(scores: dict[str, float]) -> dict[str, float]:
    top = max(scores.values())
    return _normalised({name: exp(score - top) for name, score in scores.items()})


def _normalised(odds: dict[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {name: each / total for name, each in odds.items()}
