"""The linear-chain CRF: sklearn-crfsuite fits it, and bare python-crfsuite, which loads far faster, tags.

Rows that the features mark as blank are B by definition and are left out of the chain. A first-order chain
could not otherwise see past a spacer row to the header or the record before it.

CRFsuite knows each token by a number, since copying and hashing long names takes most of its time.
"""

import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite

from tablecrf.errors import SourceError
from tablecrf.features.arithmetic_cues import MAY_ADD_UP
from tablecrf.features.families import BLANK, BLANK_ROW, RowGroups
from tablecrf.labels import LABELS, UNKNOWN, Unsure
from tablecrf.model.scores import Scorer

Item = Sequence[str] | dict[str, float]
_Coded = list[bytes] | dict[bytes, float]

# Rows tagged at a time, and rows of context on each side of a seam between two windows.
_WINDOW, _OVERLAP = 2000, 40

# Training keeps this many records at each end of a run of records. Of the rest it keeps one in
# `_SAMPLED_EVERY`, among a table's first `_SAMPLED_ROWS` rows, so that odd records are seen too.
_RUN_ENDS = 6
_SAMPLED_EVERY, _SAMPLED_ROWS = 8, 200
_SURE = 0.95
"""No rule looks at the rivals of a label that is more probable than this."""


class Settings(NamedTuple):
    """CRFsuite's parameters. The defaults are the shipped model's; `RowLabeller` can search for others."""

    c1: float = 0.05
    """The L1 penalty. It drops the tokens that tell little, which keeps the model small."""
    c2: float = 2.0
    """The L2 penalty. It is strong because many tokens say nearly the same and should share their weight."""
    max_iterations: int = 120


class Tagged(NamedTuple):
    label: str
    confidence: float
    marginals: dict[str, float] | None = None


class Crf:
    def __init__(self, weights: bytes, vocabulary: dict[str, str]) -> None:
        self.weights = weights
        self.vocabulary = vocabulary
        """The number of each token that has a weight."""
        self._local = threading.local()

    def __reduce__(self) -> tuple[type["Crf"], tuple[bytes, dict[str, str]]]:
        return Crf, (self.weights, self.vocabulary)

    @cached_property
    def _codes(self) -> dict[str, bytes]:
        return dict(zip(self.vocabulary, map(str.encode, self.vocabulary.values())))

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.weights, self.vocabulary)

    @property
    def _tagger(self) -> Any:
        return self._own_tagger("of_tokens", self.weights)

    def _own_tagger(self, name: str, model: bytes) -> Any:
        """A Tagger holds the sequence that it works on, so each thread has its own."""
        if not hasattr(self._local, name):
            tagger = pycrfsuite.Tagger()
            tagger.open_inmemory(model)
            # CRFsuite reads from the bytes without copying them, so they are kept with it.
            setattr(self._local, name, (tagger, model))
        return getattr(self._local, name)[0]

    @cached_property
    def _labels(self) -> list[str]:
        return list(self._tagger.labels())

    def tag(self, items: Iterable[Item], *, marginals: bool = False) -> list[Tagged]:
        """A label for each item. With `marginals`, also the probability of every other label."""
        coded = (None if _is_blank(item) else _coded(item, self._codes) for item in items)
        return self._tag(self._tagger, coded, marginals)

    def tag_groups(self, rows: Iterable[RowGroups]) -> list[Tagged]:
        """As `tag` on each row's tokens, but quicker."""
        scorer = self._scorer
        if scorer.model is None:
            return self.tag(row.tokens() for row in rows)
        scored = (None if row is BLANK_ROW else scorer.item(row) for row in rows)
        return self._tag(self._own_tagger("of_scores", scorer.model), scored, marginals=False)

    def _tag(self, tagger: Any, items: Iterable[_Coded | None], marginals: bool) -> list[Tagged]:
        """None stands for a blank row."""
        blank: list[bool] = []

        def filled() -> Iterator[_Coded]:
            for item in items:
                blank.append(item is None)
                if item is not None:
                    yield item

        tagged = iter(list(self._tag_in_windows(tagger, filled(), marginals)))
        blank_row = Tagged("B", 1.0, {"B": 1.0} if marginals else None)
        return [blank_row if is_blank else next(tagged) for is_blank in blank]

    def _tag_in_windows(self, tagger: Any, items: Iterator[_Coded], marginals: bool) -> Iterator[Tagged]:
        """Overlapping windows keep memory flat. A row's influence dies out long before the overlap ends."""
        window, start = list(islice(items, _WINDOW)), 0
        while window:
            more = list(islice(items, _WINDOW))
            if not more:
                yield from self._tag_window(tagger, window, start, len(window), marginals)
                return
            yield from self._tag_window(tagger, window, start, len(window) - _OVERLAP, marginals)
            window, start = window[-2 * _OVERLAP :] + more, _OVERLAP

    def _tag_window(
        self, tagger: Any, items: list[_Coded], start: int, stop: int, marginals: bool
    ) -> Iterator[Tagged]:
        labels, rows = tagger.tag(items)[start:stop], range(start, stop)
        confidences = list(map(tagger.marginal, labels, rows))
        if "D" in self._labels:
            for number, confidence in enumerate(confidences):
                if confidence < _SURE:
                    confidences[number] = unsure = Unsure(confidence)
                    unsure.of_record = tagger.marginal("D", start + number)
        if not marginals:
            return map(Tagged, labels, confidences)
        chances = [{label: tagger.marginal(label, at) for label in self._labels} for at in rows]
        return map(Tagged, labels, confidences, chances)

    def state_weights(self) -> dict[tuple[str, str], float]:
        """By token and label."""
        tokens = {code: token for token, code in self.vocabulary.items()}
        weights = self._tagger.info().state_features
        return {(tokens[code], label): weight for (code, label), weight in weights.items()}

    def transition_weights(self) -> dict[tuple[str, str], float]:
        """By the label of a row and that of the next."""
        return dict(self._tagger.info().transitions)


def _coded(item: Item, codes: Mapping[str, bytes]) -> _Coded:
    if isinstance(item, dict):
        return {codes[token]: value for token, value in item.items() if token in codes}
    return list(filter(None, map(codes.get, item)))


def _is_blank(item: Item) -> bool:
    return len(item) == 1 and BLANK[0] in item


def training_chains(items: Iterable[Item], labels: str) -> Iterator[tuple[list[Item], list[str]]]:
    """The stretches of a table to learn from: broken at unknown rows, with long runs of records shortened.

    A record that adds up by chance is always kept, or chance would seem rarer than it is.
    """
    rows = [(item, label) for item, label in zip(items, labels) if not _is_blank(item)]
    letters = "".join(label for _, label in rows)
    marks_blank_rows = len(rows) < len(labels)
    chain: list[tuple[Item, str]] = []
    for at, (item, label) in enumerate(rows):
        # A row with content that a corpus calls blank teaches only noise.
        if label == UNKNOWN or (label == "B" and marks_blank_rows):
            yield from _unzipped(chain)
            chain = []
        elif MAY_ADD_UP in item or not _is_deep_in_records(letters, at):
            chain.append((item, label))
    yield from _unzipped(chain)


def _is_deep_in_records(letters: str, at: int) -> bool:
    around = letters[max(at - _RUN_ENDS, 0) : at + _RUN_ENDS + 1]
    is_sampled = at % _SAMPLED_EVERY == 0 and at <= _SAMPLED_ROWS
    return around == "D" * (2 * _RUN_ENDS + 1) and not is_sampled


def _unzipped(chain: list[tuple[Item, str]]) -> Iterator[tuple[list[Item], list[str]]]:
    if chain:
        yield [item for item, _ in chain], [label for _, label in chain]


def fit_crf(tables: Iterable[tuple[Iterable[Item], str]], settings: Settings) -> Crf:
    """Fit on each table's row tokens and labels. L-BFGS is CRFsuite's only deterministic trainer."""
    from sklearn_crfsuite import CRF

    chains = [chain for items, labels in tables for chain in training_chains(items, labels)]
    if not chains:
        raise SourceError("the corpus", f"no row has one of the labels {LABELS}")
    tokens = sorted({token for items, _ in chains for item in items for token in item})
    codes = {token: b"%d" % number for number, token in enumerate(tokens)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "weights"
        estimator = CRF(
            algorithm="lbfgs",
            all_possible_transitions=True,
            model_filename=str(path),
            **settings._asdict(),
        )
        coded = [[_coded(item, codes) for item in items] for items, _ in chains]
        estimator.fit(coded, [labels for _, labels in chains])
        kept = sorted(map(int, estimator.attributes_))
        return Crf(path.read_bytes(), {tokens[number]: str(number) for number in kept})
