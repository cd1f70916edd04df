"""Fit the classifier of kinds with scikit-learn, and turn it into plain lists."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tablecrf.corpus.examples import Example
from tablecrf.features.kinds import Measures, Sample, quick_measures, with_close_measures
from tablecrf.features.kinds.direction import NAME
from tablecrf.labels import SHAPE_OF_KIND
from tablecrf.model.kinds import CONSTANT, KindClassifier, Tree, Weights, linear_inputs
from tablecrf.training.kind_variants import kind_variants

_LEAST_GROUPS_A_MEASURE = 3
"""A word or class name that fewer sites use would only teach those sites."""
_LEAST_GROUPS_FOR_TREES = 10

# The weights of tables, against 1 for a real one. Real horizontal tables are scarce.
_REAL_HORIZONTAL_WEIGHT = 2
_VARIANT_WEIGHT = 0.7

_INVERSE_PENALTY = 3
"""The `C` of logistic regression."""
_ROUNDS, _LEARNING_RATE = 60, 0.2
"""Few, large steps of boosting, since every tree is walked in Python."""


class MeasuredTable(NamedTuple):
    quick: Measures
    measures: Measures
    kind: str
    group: str
    weight: float


def fit_kinds(examples: Sequence[Example]) -> KindClassifier:
    return fit_measured(list(measured_tables(examples)))


def fit_measured(tables: list[MeasuredTable]) -> KindClassifier:
    from threadpoolctl import threadpool_limits

    kinds = sorted({table.kind for table in tables}) or ["vertical"]
    if len(kinds) == 1:
        return KindClassifier(kinds, {}, {CONSTANT: [0.0]}, {})
    # For each measure, the number of groups whose tables have it.
    groups = Counter(name for name, _ in {(name, each.group) for each in tables for name in each.measures})
    with threadpool_limits(1):  # sums in another order would give other weights on another machine
        quick = _fit_weights([table._replace(measures=table.quick) for table in tables], groups)
        return KindClassifier(kinds, quick, _fit_weights(tables, groups), _fit_trees(tables, groups))


def measured_tables(examples: Sequence[Example]) -> Iterator[MeasuredTable]:
    whole = [example for example in examples if not example.is_region and not example.grid.obvious_layout]
    for example in whole:
        if kind := example.kind or _kind_from_labels(example.labels or ""):
            weight = _REAL_HORIZONTAL_WEIGHT if kind == "horizontal" else 1
            yield _measured(example, kind, weight)
    for variant in kind_variants(whole):
        yield _measured(variant, variant.kind or "vertical", _VARIANT_WEIGHT)


def _kind_from_labels(labels: str) -> str | None:
    """A table labelled only by row, with a header above records, is known to run down."""
    above, first_record, _ = labels.partition("D")
    return "vertical" if "H" in above and first_record else None


def _measured(example: Example, kind: str, weight: float) -> MeasuredTable:
    sample = Sample(example.grid)
    quick = quick_measures(sample)
    return MeasuredTable(quick, with_close_measures(sample, quick), kind, example.group, weight)


def _fit_weights(tables: list[MeasuredTable], groups: Counter[str]) -> Weights:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    least = min(_LEAST_GROUPS_A_MEASURE, max(groups.values()))
    known = {name: count for name, count in groups.items() if count >= least}
    vectorizer = DictVectorizer()
    inputs = vectorizer.fit_transform([linear_inputs(table.measures, known) for table in tables])
    regression = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
    regression.fit(inputs, [each.kind for each in tables], [each.weight for each in tables])
    by_kind = _for_each_class(regression.coef_.round(3).tolist(), [0.0] * inputs.shape[1])
    return {name: list(weights) for name, weights in zip(vectorizer.feature_names_, zip(*by_kind))}


def _fit_trees(tables: list[MeasuredTable], groups: Counter[str]) -> dict[str, list[Tree]]:
    from sklearn.ensemble import GradientBoostingClassifier

    common = [name for name, count in groups.items() if count >= _LEAST_GROUPS_FOR_TREES]
    names = sorted(name for name in common if not name.startswith(("word:", NAME)))
    shapes = [SHAPE_OF_KIND[table.kind] for table in tables]
    if not names or len(set(shapes)) < 2:
        return {}
    booster = GradientBoostingClassifier(
        n_estimators=_ROUNDS,
        learning_rate=_LEARNING_RATE,
        max_depth=5,
        min_samples_leaf=8,
        max_features="sqrt",
        subsample=0.7,
        init="zero",
        random_state=0,
    )
    inputs = [[table.measures.get(name, 0) for name in names] for table in tables]
    booster.fit(inputs, shapes, [table.weight for table in tables])
    series = [[_as_lists(each.tree_, names) for each in column] for column in booster.estimators_.T]
    return dict(zip(map(str, booster.classes_), _for_each_class(series, [])))


def _for_each_class(fitted: list[Any], neutral: Any) -> list[Any]:
    """With two classes scikit-learn fits one score, of the second against the first."""
    return [neutral, *fitted] if len(fitted) == 1 else fitted


def _as_lists(tree: Any, names: list[str], node: int = 0) -> Tree:
    left, right = tree.children_left[node], tree.children_right[node]
    if left < 0:
        return round(float(tree.value[node, 0, 0]) * _LEARNING_RATE, 3)
    threshold = round(float(tree.threshold[node]), 5)
    return [names[tree.feature[node]], threshold, _as_lists(tree, names, left), _as_lists(tree, names, right)]
