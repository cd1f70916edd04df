"""The linear-chain CRF: sklearn-crfsuite fits it, and bare python-crfsuite, which loads far faster, tags.

Blank rows are B by definition and are left out of the chain. A first-order chain
could not otherwise see past a spacer row to the header or the record before it.

CRFsuite knows each token by a number, since copying and hashing long names takes most of its time.
"""

import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite

from tablecrf.errors import SourceError
from tablecrf.labels import LABELS, PROVED, UNKNOWN, Unsure

Item = Sequence[str] | dict[str, float]
_Coded = list[bytes] | dict[bytes, float]

# Rows tagged at a time, and rows of context on each side of a seam between two windows.
_WINDOW, _OVERLAP = 2000, 40

_PIN_WEIGHT = 150.0
_SURE = 0.999
"""No rule looks at the rivals of a label that is more probable than this."""


class Settings(NamedTuple):
    """CRFsuite's parameters. The defaults are the shipped model's; `RowLabeller` can search for others."""

    c1: float = 0.05
    """The L1 penalty. It drops the tokens that tell little, which keeps the model small."""
    c2: float = 2.0
    """The L2 penalty. It is strong because many tokens say nearly the same and should share their weight."""
    max_iterations: int = 120


@dataclass(frozen=True)
class Fixed:
    """Stands for a row whose label is known, in place of its tokens."""

    label: str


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

    @property
    def _tagger(self) -> Any:
        """A Tagger holds the sequence that it works on, so each thread has its own."""
        if not hasattr(self._local, "tagger"):
            self._local.tagger = pycrfsuite.Tagger()
            # CRFsuite reads from the bytes without copying them, so they must live as long as it does.
            self._local.tagger.open_inmemory(self.weights)
        return self._local.tagger

    @cached_property
    def _labels(self) -> list[str]:
        return list(self._tagger.labels())

    @cached_property
    def _pins(self) -> dict[str, _Coded]:
        """For each label, an item that can have no other, since CRFsuite itself cannot fix a row's label.

        It is some token that speaks for the label, with a very large value.
        """
        pins: dict[str, _Coded] = {}
        for code in self._codes.values():
            item = {code: _PIN_WEIGHT}
            (label,) = self._tagger.tag([item])
            if 1 - 1e-12 < self._tagger.marginal(label, 0) < inf:
                pins.setdefault(label, item)
            if len(pins) == len(self._labels):
                break
        return pins

    def tag(self, rows: Iterable[Item | Fixed], *, marginals: bool = False) -> list[Tagged]:
        """A label for each row, given those that are fixed. With `marginals`, the chance of every label too.

        Overlapping windows keep memory flat. A row's influence dies out long before the overlap ends.
        """
        items = (
            self._pins.get(row.label, []) if isinstance(row, Fixed) else _coded(row, self._codes)
            for row in rows
        )
        tagged: list[Tagged] = []
        window, start = list(islice(items, _WINDOW)), 0
        while more := list(islice(items, _WINDOW)):
            tagged += self._tag_window(window, range(start, len(window) - _OVERLAP), marginals)
            window, start = window[-2 * _OVERLAP :] + more, _OVERLAP
        return tagged + self._tag_window(window, range(start, len(window)), marginals)

    def _tag_window(self, items: list[_Coded], rows: range, marginals: bool) -> list[Tagged]:
        tagger = self._tagger
        labels = tagger.tag(items) if items else []
        tagged = []
        for at in rows:
            confidence = min(tagger.marginal(labels[at], at), PROVED)
            if confidence < _SURE and "D" in self._labels:
                confidence = Unsure(confidence)
                confidence.of_record = tagger.marginal("D", at)
            chances = {label: tagger.marginal(label, at) for label in self._labels} if marginals else None
            tagged.append(Tagged(labels[at], confidence, chances))
        return tagged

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


def _chains(items: Iterable[Item], labels: str) -> Iterator[tuple[list[Item], list[str]]]:
    """The stretches of a table to learn from, which are broken at unknown rows."""
    # A row with content that a corpus calls blank teaches only noise.
    for is_known, rows in groupby(zip(items, labels), lambda row: row[1] not in (UNKNOWN, "B")):
        if is_known:
            known_items, known_labels = zip(*rows)
            yield list(known_items), list(known_labels)


def fit_crf(tables: Iterable[tuple[Iterable[Item], str]], settings: Settings) -> Crf:
    """Fit on the tokens and labels of tables' filled rows. Only L-BFGS is deterministic."""
    from sklearn_crfsuite import CRF

    chains = [chain for items, labels in tables for chain in _chains(items, labels)]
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
