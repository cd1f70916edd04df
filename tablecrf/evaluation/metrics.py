"""Scores of predictions against true labels. Rows that are truly blank or unknown are not scored."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

from tablecrf.corpus.examples import Example
from tablecrf.evaluation.predictions import Prediction
from tablecrf.grid import Grid
from tablecrf.labels import LABELS, SHAPE_OF_KIND, UNKNOWN

SCORED_LABELS = "HDTGAN"


class Outcome(NamedTuple):
    """A labelled table, and what was predicted for it."""

    example: Example
    prediction: Prediction

    def scored_rows(self) -> Iterator[tuple[int, str, str]]:
        """The position, true label and predicted label of each row that counts."""
        true, predicted = self.example.labels or "", self.prediction.labels
        if self.example.totals_unmarked:
            true, predicted = true.replace("A", "D"), predicted.replace("A", "D")
        for at, (label, guess) in enumerate(zip(true, predicted)):
            if label in SCORED_LABELS:
                yield at, label, guess


def label_scores(tables: Iterable[Iterable[tuple[str, str]]]) -> dict[str, Any]:
    """Scores of row labels, from the true and the predicted label of each scored row of each table."""
    pairs_by_table = [list(pairs) for pairs in tables]
    true = [label for pairs in pairs_by_table for label, _ in pairs]
    predicted = [label for pairs in pairs_by_table for _, label in pairs]
    if not true:
        return {}
    present = [label for label in SCORED_LABELS if label in true]
    labels = _class_scores(true, predicted, present)
    matrix = confusion_matrix(true, predicted, labels=list(LABELS)).tolist()
    confusion = {label: dict(zip(LABELS, counts)) for label, counts in zip(LABELS, matrix)}
    return {
        "tables": len(pairs_by_table),
        "labels": labels,
        "macro_f1": fmean(scores["f1"] for scores in labels.values()),
        "row_accuracy": float(accuracy_score(true, predicted)),
        "whole_table": fmean(all(label == guess for label, guess in pairs) for pairs in pairs_by_table),
        "confusion": {label: confusion[label] for label in present},
    }


def row_scores(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """`label_scores` of the tables that have row labels."""
    return label_scores(
        [(true, predicted) for _, true, predicted in outcome.scored_rows()]
        for outcome in outcomes
        if outcome.example.labels
    )


def table_scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """The shares of tables with every row in its place, with the right records, and with the verdict `sure`.

    `sure_right` is the share of the sure ones that have the right records.
    """
    scored = [each for example, each in outcomes if example.labels and each.misplaced is not None]
    if not scored:
        return {}
    are_right = [not any(row.changes_records for row in each.misplaced or ()) for each in scored]
    sure_are_right = [is_right for is_right, each in zip(are_right, scored) if each.is_sure]
    return {
        "tables": len(scored),
        "placed": fmean(not each.misplaced for each in scored),
        "records": fmean(are_right),
        "sure": len(sure_are_right) / len(scored),
        "sure_right": fmean(sure_are_right or [0]),
    }


def kind_scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Scores of table kinds. They are compared by their shape, which is what decides extraction."""
    true = [SHAPE_OF_KIND[example.kind] for example, _ in outcomes if example.kind]
    predicted = [SHAPE_OF_KIND[prediction.kind] for example, prediction in outcomes if example.kind]
    if not true:
        return {}
    shapes = _class_scores(true, predicted, ["none", "horizontal", "pairs"])
    is_data = [shape != "none" for shape in true]
    taken_for_data = [shape != "none" for shape in predicted]
    return {
        "data_table_f1": float(f1_score(is_data, taken_for_data, zero_division=0)),
        "layout_f1": shapes["none"]["f1"],
        "horizontal_f1": shapes["horizontal"]["f1"],
        "pairs_f1": shapes["pairs"]["f1"],
        "shape_accuracy": float(accuracy_score(true, predicted)),
    }


def _class_scores(true: list[str], predicted: list[str], classes: list[str]) -> dict[str, dict[str, float]]:
    measures = precision_recall_fscore_support(true, predicted, labels=classes, zero_division=0)
    return {
        name: {
            "precision": float(precision),
            "recall": float(recall),
            "f1": float(f1),
            "support": int(support),
        }
        for name, precision, recall, f1, support in zip(classes, *measures)
    }


def extraction_scores(outcomes: Sequence[Outcome]) -> dict[str, dict[str, float]]:
    """The measure of Scheidt's WT2SQL: how well the sets of header texts and of record values overlap.

    Each table is scored by itself, and the scores are averaged.
    """
    sets: dict[str, list[tuple[set[str], set[str]]]] = {"headers": [], "cells": []}
    for example, prediction in outcomes:
        if not example.labels or example.kind == "horizontal":
            continue
        known = [at for at, label in enumerate(example.labels) if label != UNKNOWN]
        grid = example.grid.select(known)
        record = "DA" if example.totals_unmarked else "D"
        true = _extracted(grid, example.kind or "vertical", [example.labels[at] for at in known], record)
        found = _extracted(grid, prediction.kind, [prediction.labels[at] for at in known], record)
        for part, true_texts, found_texts in zip(sets, true, found):
            if true_texts or found_texts:
                sets[part].append((true_texts, found_texts))
    return {part: _mean_overlap(tables) for part, tables in sets.items() if tables}


def _mean_overlap(tables: list[tuple[set[str], set[str]]]) -> dict[str, float]:
    """From the true and the found texts of each table. An empty set scores 0."""
    return {
        "precision": fmean(len(true & found) / max(len(found), 1) for true, found in tables),
        "recall": fmean(len(true & found) / max(len(true), 1) for true, found in tables),
        "f1": fmean(2 * len(true & found) / (len(true) + len(found)) for true, found in tables),
    }


def _extracted(grid: Grid, kind: str, labels: list[str], record: str) -> tuple[set[str], set[str]]:
    """The header texts and the record values that a kind and labels give. `record` holds records' labels."""

    def texts(wanted: str, columns: slice) -> set[str]:
        rows = (row for row, label in zip(grid.rows, labels) if label in wanted)
        return {text for row in rows for text in row.texts[columns] if text}

    shape = SHAPE_OF_KIND[kind]
    if shape == "none":
        return set(), set()
    if shape == "records":
        return texts("H", slice(None)), texts(record, slice(None))
    # In the other shapes, the first column holds the headers.
    wanted = record + "H" if shape == "horizontal" else record
    return texts(wanted, slice(1)), texts(wanted, slice(1, None))
