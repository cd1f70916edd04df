"""The linear-chain CRF: sklearn-crfsuite fits it, and bare python-crfsuite, which loads far faster, tags.

Rows that the features mark as blank are B by definition and are left out of the chain. A first-order chain
could not otherwise see past a spacer row to the header or the record before it.

CRFsuite knows each token by a number, since copying and hashing long names takes most of its time.
"""

import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial, reduce
from itertools import islice
from operator import iadd
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite

from tablecrf.errors import SourceError
from tablecrf.features.arithmetic_cues import MAY_ADD_UP
from tablecrf.features.families import BLANK
from tablecrf.features.profile import Groups
from tablecrf.labels import LABELS, UNKNOWN, Unsure

Item = Sequence[str] | dict[str, float]
_Coded = list[bytes] | dict[bytes, float]

# Rows tagged at a time, and rows of context on each side of a seam between two windows.
_WINDOW, _OVERLAP = 2000, 40
_REMEMBERED_GROUPS = 1 << 14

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
        self.weights = weights  # CRFsuite reads from these bytes without copying them
        self.vocabulary = vocabulary
        """The number of each token that has a weight."""
        self._codes = dict(zip(vocabulary, map(str.encode, vocabulary.values())))
        self._coded_group = lru_cache(maxsize=_REMEMBERED_GROUPS)(partial(_coded_tokens, self._codes))
        self._local = threading.local()

    def __reduce__(self) -> tuple[type["Crf"], tuple[bytes, dict[str, str]]]:
        return Crf, (self.weights, self.vocabulary)

    @property
    def _tagger(self) -> Any:
        """A Tagger holds the sequence that it works on, so each thread has its own."""
        if not hasattr(self._local, "tagger"):
            self._local.tagger = pycrfsuite.Tagger()
            self._local.tagger.open_inmemory(self.weights)
        return self._local.tagger

    @cached_property
    def _labels(self) -> list[str]:
        return list(self._tagger.labels())

    def tag(self, items: Iterable[Item], *, marginals: bool = False) -> list[Tagged]:
        """A label for each item. With `marginals`, also the probability of every other label."""
        return self._tag(
            (None if _is_blank(item) else _coded(item, self._codes) for item in items), marginals
        )

    def tag_groups(self, rows: Iterable[Groups]) -> list[Tagged]:
        """As `tag` on each row's tokens, but quicker, since each group is turned into numbers only once."""
        coded_group = self._coded_group
        coded = (None if row[0] is BLANK else reduce(iadd, map(coded_group, row), []) for row in rows)
        return self._tag(coded, marginals=False)

    def _tag(self, items: Iterable[_Coded | None], marginals: bool) -> list[Tagged]:
        """None stands for a blank row."""
        blank: list[bool] = []

        def filled() -> Iterator[_Coded]:
            for item in items:
                blank.append(item is None)
                if item is not None:
                    yield item

        tagged = iter(list(self._tag_in_windows(filled(), marginals)))
        blank_row = Tagged("B", 1.0, {"B": 1.0} if marginals else None)
        return [blank_row if is_blank else next(tagged) for is_blank in blank]

    def _tag_in_windows(self, items: Iterator[_Coded], marginals: bool) -> Iterator[Tagged]:
        """Overlapping windows keep memory flat. A row's influence dies out long before the overlap ends."""
        window, start = list(islice(items, _WINDOW)), 0
        while window:
            more = list(islice(items, _WINDOW))
            if not more:
                yield from self._tag_window(window, start, len(window), marginals)
                return
            yield from self._tag_window(window, start, len(window) - _OVERLAP, marginals)
            window, start = window[-2 * _OVERLAP :] + more, _OVERLAP

    def _tag_window(self, items: list[_Coded], start: int, stop: int, marginals: bool) -> Iterator[Tagged]:
        tagger = self._tagger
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
    return _coded_tokens(codes, item)


def _coded_tokens(codes: Mapping[str, bytes], tokens: Sequence[str]) -> list[bytes]:
    return list(filter(None, map(codes.get, tokens)))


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
