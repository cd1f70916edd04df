"""Scores of predictions against true labels. Rows that are truly blank or unknown are not scored."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from tablecrf.corpus.examples import Example
from tablecrf.evaluation.predictions import Prediction
from tablecrf.grid import Grid
from tablecrf.labels import SHAPE_OF_KIND, UNKNOWN

SCORED_LABELS = "HDTGAN"


class Outcome(NamedTuple):
    example: Example
    prediction: Prediction

    def scored_rows(self) -> Iterator[tuple[int, str, str]]:
        """The position, true label and predicted label of each row that counts."""
        true, predicted = self.example.labels or "", self.prediction.labels
        if self.example.totals_unmarked:
            true, predicted = true.replace("A", "D"), predicted.replace("A", "D")
        return ((at, t, p) for at, (t, p) in enumerate(zip(true, predicted)) if t in SCORED_LABELS)


def _prf(right: float, predicted: float, true: float) -> dict[str, float]:
    return {
        "precision": right / predicted if predicted else 0.0,
        "recall": right / true if true else 0.0,
        "f1": 2 * right / (predicted + true) if predicted + true else 0.0,
    }


def _class_scores(pairs: Counter[Any], name: Hashable) -> dict[str, float]:
    support = sum(count for (true, _), count in pairs.items() if true == name)
    predicted = sum(count for (_, guess), count in pairs.items() if guess == name)
    return _prf(pairs[name, name], predicted, support) | {"support": support}


def _accuracy(pairs: Counter[tuple[str, str]]) -> float:
    return sum(count for (true, guess), count in pairs.items() if true == guess) / pairs.total()


def label_scores(tables: Iterable[Iterable[tuple[str, str]]]) -> dict[str, Any]:
    """From the true and predicted label of each scored row of each table."""
    pairs: Counter[tuple[str, str]] = Counter()
    right = []
    for rows in map(list, tables):
        pairs.update(rows)
        right.append(all(true == guess for true, guess in rows))
    if not pairs:
        return {}
    present = [label for label in SCORED_LABELS if any(true == label for true, _ in pairs)]
    labels = {label: _class_scores(pairs, label) for label in present}
    return {
        "tables": len(right),
        "labels": labels,
        "macro_f1": fmean(scores["f1"] for scores in labels.values()),
        "row_accuracy": _accuracy(pairs),
        "whole_table": fmean(right),
        "confusion": {true: {guess: pairs[true, guess] for guess in SCORED_LABELS + "B"} for true in present},
    }


def row_scores(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    labelled = (outcome for outcome in outcomes if outcome.example.labels)
    return label_scores((row[1:] for row in outcome.scored_rows()) for outcome in labelled)


def kind_scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Kinds are compared by their shape, which is what decides extraction."""
    shapes = Counter(
        (SHAPE_OF_KIND[example.kind], SHAPE_OF_KIND[prediction.kind])
        for example, prediction in outcomes
        if example.kind
    )
    if not shapes:
        return {}
    found = Counter((true != "none", guess != "none") for true, guess in shapes.elements())
    return {
        "data_table_f1": _class_scores(found, True)["f1"],
        "layout_f1": _class_scores(found, False)["f1"],
        "horizontal_f1": _class_scores(shapes, "horizontal")["f1"],
        "pairs_f1": _class_scores(shapes, "pairs")["f1"],
        "shape_accuracy": _accuracy(shapes),
    }


def extraction_scores(outcomes: Sequence[Outcome]) -> dict[str, dict[str, float]]:
    """WT2SQL's measure: over the sets of header texts and of record values, averaged over tables."""
    scores: dict[str, list[dict[str, float]]] = {"headers": [], "cells": []}
    for example, prediction in outcomes:
        if not example.labels or example.kind == "horizontal":
            continue
        known = [at for at, label in enumerate(example.labels) if label != UNKNOWN]
        grid, record = example.grid.select(known), "DA" if example.totals_unmarked else "D"
        true = _extracted(grid, example.kind or "vertical", [example.labels[at] for at in known], record)
        found = _extracted(grid, prediction.kind, [prediction.labels[at] for at in known], record)
        for part, wanted, got in zip(scores.values(), true, found):
            if wanted or got:
                part.append(_prf(len(wanted & got), len(got), len(wanted)))
    return {
        name: {measure: fmean(table[measure] for table in tables) for measure in tables[0]}
        for name, tables in scores.items()
        if tables
    }


def _extracted(grid: Grid, kind: str, labels: list[str], record: str) -> tuple[set[str], set[str]]:
    def texts(wanted: str, columns: slice) -> set[str]:
        rows = (row for row, label in zip(grid.rows, labels) if label in wanted)
        return {text for row in rows for text in row.texts[columns] if text}

    shape = SHAPE_OF_KIND[kind]
    if shape == "none":
        return set(), set()
    if shape == "records":
        return texts("H", slice(None)), texts(record, slice(None))
    named_down_the_side = record + "H" if shape == "horizontal" else record
    return texts(named_down_the_side, slice(1)), texts(named_down_the_side, slice(1, None))
