"""Fit the classifier of kinds with scikit-learn, and turn it into plain lists."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tablecrf.features.table import Measures
from tablecrf.labels import KINDS
from tablecrf.model.kinds import KindClassifier, Tree, softmax, squashed

Labelled = Sequence[tuple[Measures, str]]

_LEAST_TABLES_A_HINT = 12
_ROUNDS, _LEARNING_RATE = 70, 0.12
_ADJUSTING_PASSES, _ADJUSTING_STEP = 60, 0.05


def fit_kinds(tables: Labelled) -> KindClassifier:
    from sklearn.ensemble import GradientBoostingClassifier

    kinds = [kind for _, kind in tables]
    if len(set(kinds)) < 2:
        return KindClassifier({kinds[0] if kinds else "vertical": []})
    seen = Counter(name for measures, _ in tables for name in measures)
    names = sorted(
        name for name in seen if seen[name] >= _LEAST_TABLES_A_HINT or not name.startswith("hint:")
    )
    booster = GradientBoostingClassifier(
        n_estimators=_ROUNDS,
        learning_rate=_LEARNING_RATE,
        max_depth=5,
        min_samples_leaf=min(8, len(tables) // 20 + 1),
        max_features="sqrt",
        init="zero",
        random_state=0,
    )
    booster.fit([[measures.get(name, 0) for name in names] for measures, _ in tables], kinds)
    # With two kinds there is one series of trees, which scores the second against the first.
    series = [[_plain(each.tree_, names) for each in column] for column in booster.estimators_.T]
    return KindClassifier(
        dict(zip(map(str, booster.classes_), [[], *series] if len(series) == 1 else series))
    )


def _plain(tree: Any, names: list[str], node: int = 0) -> Tree:
    left, right = tree.children_left[node], tree.children_right[node]
    if left < 0:
        return round(float(tree.value[node, 0, 0]) * _LEARNING_RATE, 3)
    threshold = round(float(tree.threshold[node]), 5)
    return [names[tree.feature[node]], threshold, _plain(tree, names, left), _plain(tree, names, right)]


def refit_kinds(base: KindClassifier, own: Labelled, others: Sequence[Measures]) -> KindClassifier:
    """The small linear shift of `base` that gets `own` tables right and leaves the `others` as they are."""
    if all(base.classify(measures)[0] == kind for measures, kind in own):
        return base
    tables = [*((measures, base.classify(measures)[0]) for measures in others), *own]
    lessons = [(base.scores(measures), squashed(measures), kind) for measures, kind in tables]
    shifts: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for _ in range(_ADJUSTING_PASSES):
        if not sum(_learn(shifts, *lesson) for lesson in lessons):
            break
    for kind, weights in base.adjustments.items():
        shifts[kind].update(weights)
    return KindClassifier(base.trees, {kind: dict(weights) for kind, weights in shifts.items() if weights})


def _learn(shifts: dict[str, Any], scores: dict[str, float], values: Measures, kind: str) -> bool:
    """One perceptron step, if the table is not yet clearly right."""
    chances = softmax(
        {
            each: scores.get(each, 0) + sum(shifts[each][name] * value for name, value in values.items())
            for each in dict.fromkeys([*scores, kind])
        }
    )
    if chances[kind] > 0.6:
        return False
    rival = max((each for each in chances if each != kind), key=chances.__getitem__)
    for name, value in values.items():
        shifts[kind][name] += _ADJUSTING_STEP * value
        shifts[rival][name] -= _ADJUSTING_STEP * value
    return True
