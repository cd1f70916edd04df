"""Scoring a model, cross-validation and the search for settings. Folds never split a group."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from joblib import Parallel, delayed
from sklearn.model_selection import GroupKFold

from tablecrf.corpus.examples import Example
from tablecrf.errors import SourceError, UsageError
from tablecrf.evaluation.calibration import Trial, fit_weights, trials_of
from tablecrf.evaluation.facts import TableFacts
from tablecrf.evaluation.metrics import Outcome, row_scores
from tablecrf.evaluation.predictions import Prediction, predict
from tablecrf.evaluation.records import Verdict, check_records, with_fingerprints
from tablecrf.evaluation.report import Report
from tablecrf.model import Model, shipped_model
from tablecrf.model.crf import Settings
from tablecrf.regions.rows import label_rows
from tablecrf.training.rows import Progress, fit_rows, train_model

# A small grid of round values, kept small because every candidate is trained once for each fold.
_SEARCH_FOLDS = 3
_CANDIDATES = [Settings(c1=c1, c2=c2) for c1, c2 in product((0.05, 0.3), (0.3, 1.0, 3.0))]

Fold = tuple[list[Example], list[Example]]
"""The tables to train on, and those to score."""
_DOUBT_FOLDS = 5


class _Fitted(NamedTuple):
    """A fold's model, and how it did on the tables that it has not seen."""

    model: Model
    trials: list[Trial]


def score_model(
    model: Model,
    examples: Sequence[Example],
    facts: Sequence[TableFacts] = (),
    metrics: Collection[str] = ("prf",),
    shipped: Model | None = None,
) -> Report:
    """If the `shipped` model is given, it is scored beside the other."""
    outcomes = _outcomes(model, examples)
    seen = set(model.fingerprints.split())
    trained_on = sum(outcome.example.fingerprint in seen for outcome in outcomes)
    beside = score_model(shipped, examples, facts, metrics) if shipped else None
    return Report(outcomes, trained_on, check_records(model, facts), metrics, beside)


def cross_validate(
    examples: Sequence[Example],
    count: int,
    families: tuple[str, ...],
    settings: Settings,
    jobs: int,
    progress: Progress,
    facts: Sequence[TableFacts] = (),
    metrics: Collection[str] = ("prf",),
) -> Report:
    """Each table is predicted by a model that saw nothing of its group; the predictions are pooled."""
    folds = grouped_folds(examples, count)
    facts_by_fold = _facts_by_fold(facts, folds)
    fitted = _fit_folds(folds, families, settings, jobs, progress)
    outcomes: list[Outcome] = []
    verdicts: list[Verdict] = []
    for (_, test), own_facts, own in zip(folds, facts_by_fold, fitted):
        # The weights of the doubts are held out too.
        trials = [trial for other in fitted if other is not own for trial in other.trials]
        model = replace(own.model, weights=fit_weights(trials))
        outcomes += _outcomes(model, test)
        verdicts += check_records(model, own_facts)
    return Report(outcomes, 0, verdicts, metrics)


def with_learnt_doubts(model: Model, examples: Sequence[Example], jobs: int, progress: Progress) -> Model:
    """The model that was trained on `examples`, with weights for its doubts from folds over them."""
    fitted = _fit_folds(grouped_folds(examples, _DOUBT_FOLDS), model.families, model.settings, jobs, progress)
    weights = fit_weights([trial for each in fitted for trial in each.trials])
    if not weights:
        progress("too few tables came out wrong to learn from, so verdicts will go by the rows' chances")
    return replace(model, weights=weights)


def _fit_folds(
    folds: list[Fold], families: tuple[str, ...], settings: Settings, jobs: int, progress: Progress
) -> list[_Fitted]:
    work = (delayed(_fit_fold)(fold, families, settings) for fold in folds)
    fitted = []
    for each in Parallel(n_jobs=jobs, return_as="generator")(work):
        fitted.append(each)
        progress(f"fold {len(fitted)} of {len(folds)} done")
    return fitted


def _fit_fold(fold: Fold, families: tuple[str, ...], settings: Settings) -> _Fitted:
    train, test = fold
    model = train_model(train, families, settings)
    return _Fitted(model, [trial for example in test for trial in trials_of(model, example)])


def search_settings(
    examples: Sequence[Example], families: tuple[str, ...], jobs: int, progress: Progress
) -> Settings:
    """The regularisation with the best macro F1 under cross-validation."""
    folds = grouped_folds([example for example in examples if example.labels], _SEARCH_FOLDS)
    work = (delayed(_macro_f1)(folds, families, settings) for settings in _CANDIDATES)
    scores = {}
    for score, settings in zip(Parallel(n_jobs=jobs, return_as="generator")(work), _CANDIDATES):
        progress(f"c1={settings.c1:g} c2={settings.c2:g}: macro F1 {score:.3f}")
        scores[settings] = score
    return max(scores, key=scores.__getitem__)


def grouped_folds(examples: Sequence[Example], count: int) -> list[Fold]:
    groups = [example.group for example in examples]
    if not 2 <= count <= len(set(groups)):
        raise UsageError(
            f"cannot make {count} folds: it takes at least 2, and there are {len(set(groups))} groups"
        )
    return [
        ([examples[at] for at in train], [examples[at] for at in test if not examples[at].is_region])
        for train, test in GroupKFold(count).split(groups, groups=groups)
    ]


def _outcomes(model: Model, examples: Sequence[Example]) -> list[Outcome]:
    return [Outcome(example, predict(example, model)) for example in examples if not example.is_region]


def _facts_by_fold(facts: Sequence[TableFacts], folds: list[Fold]) -> list[list[TableFacts]]:
    """For each fold, the facts about the tables that it scores."""
    fold_of = {example.fingerprint: number for number, (_, test) in enumerate(folds) for example in test}
    dealt: list[list[TableFacts]] = [[] for _ in folds]
    for fingerprint, table in with_fingerprints(facts):
        if fingerprint not in fold_of:
            cause = f"table {table.table!r} has facts but no line in labels.jsonl, which --cv needs"
            raise SourceError(str(table.document), cause)
        dealt[fold_of[fingerprint]].append(table)
    return dealt


def _macro_f1(folds: list[Fold], families: tuple[str, ...], settings: Settings) -> float:
    outcomes = []
    for train, test in folds:
        model = Model(families, (fit_rows(train, families, settings),), shipped_model().kinds, settings)
        for example in test:
            labels = label_rows(example.grid, example.kind or "vertical", model).labels
            outcomes.append(Outcome(example, Prediction("vertical", labels)))
    return float(row_scores(outcomes)["macro_f1"])
