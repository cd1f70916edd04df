"""Learns how much each sort of doubt counts, from the mistakes that models make on tables new to them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy

from tablecrf.corpus.examples import Example
from tablecrf.evaluation.placing import misplaced_rows
from tablecrf.labels import DATA_KINDS, SHAPE_OF_KIND
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.regions import label_grid
from tablecrf.schema.structure import draft_region

_LEAST_MISTAKES = 100
"""Fewer wrong tables are too few to learn a dozen weights from."""
_STEPS = 500


class Trial(NamedTuple):
    """One table of a result."""

    measures: dict[str, float]
    is_wrong: bool


def trials_of(model: Model, example: Example) -> Iterator[Trial]:
    """A table is wrong if it has, or has lost, a row on the wrong side, or has the wrong shape."""
    if example.kind not in (*DATA_KINDS, None):
        return
    regions = label_grid(example.grid, model).regions
    tables = [region for region in regions if region.kind in DATA_KINDS]
    wrong = {row.number for row in misplaced_rows(example, regions) if row.changes_records}
    lost = wrong - {row.index for region in tables for row in region.grid.rows}
    for region in tables:
        if example.labels and region.grid.is_transposed:
            is_wrong = bool(wrong)
        elif example.labels:
            is_wrong = bool(lost) or any(row.index in wrong for row in region.grid.rows)
        else:
            is_wrong = SHAPE_OF_KIND[example.kind or region.kind] != SHAPE_OF_KIND[region.kind]
        yield Trial(draft_region(region, Options()).measures, is_wrong)


def fit_weights(trials: Sequence[Trial]) -> dict[str, float]:
    """The likeliest weights, if a table is right with the chance `exp(-sum(weight * measure))`.

    Each doubt is then a cause of mistakes by itself. Unlike logistic regression, that keeps a rare sign
    alarming where the row labeller is sure. Each step of this EM shares out the blame for the wrong tables.
    """
    is_wrong = numpy.array([trial.is_wrong for trial in trials])
    if is_wrong.sum() < _LEAST_MISTAKES:
        return {}
    names = sorted({name for trial in trials for name, size in trial.measures.items() if size})
    sizes = numpy.array([[trial.measures.get(name, 0.0) for name in names] for trial in trials])
    weights = numpy.full(len(names), 0.1)
    for _ in range(_STEPS):
        chances_of_wrong = -numpy.expm1(-sizes[is_wrong] @ weights)
        blame = weights * (sizes[is_wrong].T @ (1 / chances_of_wrong))
        weights = blame / sizes.sum(axis=0)
    return dict(zip(names, weights.round(4).tolist()))
