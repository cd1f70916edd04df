"""The row features and the CRF as scikit-learn parts. A sample is a table, and its target its labels."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from os import PathLike
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin

from tablecrf.corpus.load import read_corpora
from tablecrf.evaluation.metrics import SCORED_LABELS, label_scores
from tablecrf.features.families import BLANK, parse_families, row_tokens
from tablecrf.grid import Grid
from tablecrf.model.crf import Settings, fit_crf

TableTokens = list[Sequence[str]]
FeatureFunction = Callable[[list[list[str]]], Iterable[Iterable[str]]]
_DEFAULTS = Settings()


def load_corpus(
    *corpora: str | PathLike[str], split: str | None = None
) -> tuple[list[Grid], list[str], list[str]]:
    """The tables that have row labels, their labels and their groups: `X`, `y` and `groups`."""
    examples = [each for each in read_corpora(corpora, [split] if split else []) if each.labels]
    grids = [example.grid for example in examples]
    labels = [example.labels or "" for example in examples]
    return grids, labels, [example.group for example in examples]


class RowFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Gives the tokens of each row of each table.

    `extra` is a feature function: it takes a table as rows of cell texts, and gives more tokens for each row.
    """

    def __init__(
        self, *, features: str | Sequence[str] = "all", extra: FeatureFunction | None = None
    ) -> None:
        self.features = features
        self.extra = extra

    def fit(self, X: Sequence[Grid], y: object = None) -> Self:
        self.families_ = parse_families(self.features)
        return self

    def transform(self, X: Sequence[Grid]) -> list[TableTokens]:
        return [self._tokens(grid) for grid in X]

    def _tokens(self, grid: Grid) -> TableTokens:
        rows = row_tokens(grid, parse_families(self.features))
        if self.extra is None:
            return list(rows)
        extras = self.extra([row.texts.copy() for row in grid.rows])
        return [_with_extra(tokens, extra) for tokens, extra in zip(rows, extras, strict=True)]


def _with_extra(tokens: Sequence[str], extra: Iterable[str]) -> Sequence[str]:
    if tokens == BLANK:
        return tokens
    if isinstance(extra, str):  # One token, not a token for each letter.
        return (*tokens, extra)
    return (*tokens, *extra)


def _filled_rows(table: TableTokens, labels: str) -> tuple[TableTokens, str]:
    kept = [at for at, tokens in enumerate(table) if tokens != BLANK]
    return [table[at] for at in kept], "".join(labels[at] for at in kept)


class RowLabeller(BaseEstimator):  # type: ignore[misc]
    """The linear-chain CRF. `score` is macro F1, and `transitions_` and `weights_` are what it learnt."""

    def __init__(
        self,
        *,
        c1: float = _DEFAULTS.c1,
        c2: float = _DEFAULTS.c2,
        max_iterations: int = _DEFAULTS.max_iterations,
    ) -> None:
        self.c1 = c1
        self.c2 = c2
        self.max_iterations = max_iterations

    def fit(self, X: Sequence[TableTokens], y: Sequence[str]) -> Self:
        self._crf = fit_crf(
            starmap(_filled_rows, zip(X, y, strict=True)), Settings(self.c1, self.c2, self.max_iterations)
        )
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_crf")

    def predict(self, X: Sequence[TableTokens]) -> list[str]:
        predicted = []
        for table in X:
            tagged = iter(self._crf.tag(tokens for tokens in table if tokens != BLANK))
            predicted.append("".join("B" if tokens == BLANK else next(tagged).label for tokens in table))
        return predicted

    def score(self, X: Sequence[TableTokens], y: Sequence[str]) -> Any:
        tables = [
            [(label, guess) for label, guess in zip(true, predicted) if label in SCORED_LABELS]
            for true, predicted in zip(y, self.predict(X), strict=True)
        ]
        return label_scores(tables)["macro_f1"]

    @property
    def transitions_(self) -> dict[tuple[str, str], float]:
        return self._crf.transition_weights()

    @property
    def weights_(self) -> dict[tuple[str, str], float]:
        return self._crf.state_weights()
