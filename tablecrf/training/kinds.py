"""Fit the classifier of kinds with scikit-learn, and turn it into plain lists."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tablecrf.corpus.examples import Example
from tablecrf.features.kind_sample import Sample
from tablecrf.features.kinds import Measures, quick_measures, table_measures, with_close_measures
from tablecrf.labels import KINDS, SHAPE_OF_KIND
from tablecrf.model.kinds import CONSTANT, KindClassifier, Tree, Weights, linear_inputs
from tablecrf.training.augment_kinds import kind_variants

_LEAST_GROUPS_A_MEASURE = 3
"""A word or class name that fewer sites use would only teach those sites."""
_LEAST_GROUPS_FOR_TREES = 10
_REAL_HORIZONTAL_WEIGHT = 2
_ROUNDS, _LEARNING_RATE = 60, 0.2
_ADJUSTING_PASSES, _ADJUSTING_STEP, _UNKNOWN_KIND = 100, 0.03, -5.0


class _Lesson(NamedTuple):
    quick: Measures
    measures: Measures
    kind: str
    group: str
    weight: float


def fit_kinds(examples: Sequence[Example]) -> KindClassifier:
    from threadpoolctl import threadpool_limits

    lessons = list(_lessons(examples))
    kinds = sorted({lesson.kind for lesson in lessons}) or ["vertical"]
    if len(kinds) == 1:
        return KindClassifier(kinds, {}, {CONSTANT: [0.0]}, {})
    groups = Counter(name for name, _ in {(name, each.group) for each in lessons for name in each.measures})
    with threadpool_limits(1):  # sums in another order would give other weights on another machine
        quick = _fit_weights([lesson._replace(measures=lesson.quick) for lesson in lessons], groups)
        return KindClassifier(kinds, quick, _fit_weights(lessons, groups), _fit_trees(lessons, groups))


def _lessons(examples: Sequence[Example]) -> Iterator[_Lesson]:
    whole = [example for example in examples if not example.is_region and not example.grid.obvious_layout]
    for example in whole:
        # A table labelled only by row, with a header above records, is known to run down.
        above, first_record, _ = (example.labels or "").partition("D")
        if kind := example.kind or ("vertical" if "H" in above and first_record else None):
            weight = _REAL_HORIZONTAL_WEIGHT if kind == "horizontal" else 1
            yield _lesson(example, kind, weight)
    for variant in kind_variants(whole):
        yield _lesson(variant, variant.kind or "vertical", 0.7)


def _lesson(example: Example, kind: str, weight: float) -> _Lesson:
    sample = Sample(example.grid)
    quick = quick_measures(sample)
    return _Lesson(quick, with_close_measures(sample, quick), kind, example.group, weight)


def _fit_weights(lessons: list[_Lesson], groups: Counter[str]) -> Weights:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    least = min(_LEAST_GROUPS_A_MEASURE, max(groups.values()))
    known = {name: count for name, count in groups.items() if count >= least}
    vectorizer = DictVectorizer()
    inputs = vectorizer.fit_transform([linear_inputs(lesson.measures, known) for lesson in lessons])
    regression = LogisticRegression(C=3, fit_intercept=False, max_iter=1000)
    regression.fit(inputs, [each.kind for each in lessons], [each.weight for each in lessons])
    by_kind = _for_each_class(regression.coef_.round(3).tolist(), [0.0] * inputs.shape[1])
    return {name: list(weights) for name, weights in zip(vectorizer.feature_names_, zip(*by_kind))}


def _fit_trees(lessons: list[_Lesson], groups: Counter[str]) -> dict[str, list[Tree]]:
    from sklearn.ensemble import GradientBoostingClassifier

    names = sorted(n for n, count in groups.items() if count >= _LEAST_GROUPS_FOR_TREES and n[:5] != "word:")
    shapes = [SHAPE_OF_KIND[lesson.kind] for lesson in lessons]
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
    inputs = [[lesson.measures.get(name, 0) for name in names] for lesson in lessons]
    booster.fit(inputs, shapes, [lesson.weight for lesson in lessons])
    series = [[_plain(each.tree_, names) for each in column] for column in booster.estimators_.T]
    return dict(zip(map(str, booster.classes_), _for_each_class(series, [])))


def _for_each_class(fitted: list[Any], neutral: Any) -> list[Any]:
    """With two classes scikit-learn fits one score, of the second against the first."""
    return [neutral, *fitted] if len(fitted) == 1 else fitted


def _plain(tree: Any, names: list[str], node: int = 0) -> Tree:
    left, right = tree.children_left[node], tree.children_right[node]
    if left < 0:
        return round(float(tree.value[node, 0, 0]) * _LEARNING_RATE, 3)
    threshold = round(float(tree.threshold[node]), 5)
    return [names[tree.feature[node]], threshold, _plain(tree, names, left), _plain(tree, names, right)]


def refit_kinds(base: KindClassifier, own: Sequence[Example], others: Sequence[Example]) -> KindClassifier:
    """Nudge the weights, as a perceptron does, until `own` tables are right and the `others` unchanged."""
    if all(base.classify(each.grid)[0] == each.kind for each in own if each.kind):
        return base
    wanted = [(table_measures(each.grid), each.kind) for each in own if each.kind]
    kept = [(table_measures(each.grid), base.classify(each.grid)[0]) for each in others]
    kinds = [*base.kinds, *(kind for kind in KINDS if kind not in base.kinds)]
    added = len(kinds) - len(base.kinds)
    weights = {name: [0.0] * len(kinds) for measures, _ in wanted for name in measures}
    weights |= {
        name: each + [_UNKNOWN_KIND * (name == CONSTANT)] * added for name, each in base.weights.items()
    }
    classifier = KindClassifier(kinds, {}, weights, base.trees)
    for _ in range(_ADJUSTING_PASSES):
        steps = [_nudge(classifier, *table, margin=0.0) for table in kept]
        steps += (_nudge(classifier, *table, margin=0.8) for table in wanted)
        if not any(steps):
            break
    return classifier


def _nudge(classifier: KindClassifier, measures: Measures, kind: str, margin: float) -> bool:
    guess, chance = classifier.classify_closely(measures)
    if guess == kind and chance > margin:
        return False
    chances = classifier.linear_chances(measures, classifier.weights)
    rival = max((other for other in chances if other != kind), key=chances.__getitem__)
    for name, value in linear_inputs(measures, classifier.weights).items():
        classifier.weights[name][classifier.kinds.index(kind)] += _ADJUSTING_STEP * value
        classifier.weights[name][classifier.kinds.index(rival)] -= _ADJUSTING_STEP * value
    return True
