"""Sums a row's weights here, so that CRFsuite gets a score for each label in place of some 150 tokens.

Handing tokens to CRFsuite took as long as making them. They come in groups that recur, so each group's
weights are summed once. CRFsuite still does the chain: it is given a copy of the model in which one token
for each label stands for that label's score.

python-crfsuite gives weights only as text, slowly and to six decimals, so they are read from the model's
bytes. The layout is that of `crf1d_model.c` and `cqdb.c` in CRFsuite 0.12.
"""

from collections.abc import Mapping
from functools import lru_cache
from struct import Struct, unpack_from

from tablecrf.features.families import HTML_PREFIX, RowGroups

_HEADER = Struct("<20x3I4xI4xI")
"""The counts of labels and tokens, and where the features, the names and the lists of features are."""
_BYTES_BEFORE_ITEMS = 12
"""In the sections of features and of lists."""
_FEATURE = Struct("<3Id")
"""Its type, its token, its label and its weight."""
_NAME_INDEX = Struct("<20xI")
_BYTES_BEFORE_NAME = 8

# The scores of all labels lie in 64-bit lanes of one integer, so that one addition adds them all.
_LANE_BITS = 64
_UNIT = 2.0**-44
"""Scores are whole numbers of this. It leaves room for scores of up to 500,000."""
_REMEMBERED = 1 << 14


class Scorer:
    def __init__(self, model: bytes, vocabulary: Mapping[str, str]) -> None:
        """`vocabulary` has the name in the model of each token."""
        labels, tokens, self._features_at, names_at, self._lists_at = _HEADER.unpack_from(model)
        self._original, self._vocabulary = model, vocabulary
        names = _token_names(model, names_at, tokens)
        self._numbers = dict(zip(names, range(tokens)))
        self._stand_ins = names[:labels]
        self._lanes = Struct(f"<{labels}q")
        self._sign_bits = sum(1 << (_LANE_BITS * (label + 1) - 1) for label in range(labels))
        self._of_token = lru_cache(_REMEMBERED)(self._score_token)
        self._of_cue = lru_cache(_REMEMBERED)(self._score_with_copy)
        self._of_plain = lru_cache(_REMEMBERED)(lambda group: sum(map(self._of_token, group)))
        self._of_copied = lru_cache(_REMEMBERED)(lambda group: sum(map(self._of_cue, group)))
        self.model = self._with_stand_ins(labels) if tokens >= labels else None
        """What reads `item`. None if the model has too few tokens to stand for its labels."""

    def item(self, row: RowGroups) -> dict[bytes, float]:
        """The row as `self.model` reads it."""
        total = sum(map(self._of_copied, row.copied)) + sum(map(self._of_plain, row.plain))
        # A negative lane has borrowed from the next. This gives each its own two's complement.
        total = (total + self._sign_bits) ^ self._sign_bits
        return dict(zip(self._stand_ins, self._lanes.unpack(total.to_bytes(self._lanes.size, "little"))))

    def _score_with_copy(self, cue: str) -> int:
        return self._score_token(cue) + self._score_token(HTML_PREFIX + cue)

    def _score_token(self, token: str) -> int:
        if token not in self._vocabulary:
            return 0
        score = 0
        for place in self._feature_places(self._numbers[self._vocabulary[token].encode()]):
            _, _, label, weight = _FEATURE.unpack_from(self._original, place)
            score += round(weight / _UNIT) << (_LANE_BITS * label)
        return score

    def _feature_places(self, token: int) -> list[int]:
        """Where the features of the token with this number are."""
        (start,) = unpack_from("<I", self._original, self._lists_at + _BYTES_BEFORE_ITEMS + 4 * token)
        (count,) = unpack_from("<I", self._original, start)
        features = unpack_from(f"<{count}I", self._original, start + 4)
        return [self._features_at + _BYTES_BEFORE_ITEMS + _FEATURE.size * feature for feature in features]

    def _with_stand_ins(self, labels: int) -> bytes:
        """The model, changed so that token 0 counts only for label 0, token 1 for label 1, and so on."""
        changed = bytearray(self._original)
        for label in range(labels):
            first, *others = self._feature_places(label)
            _FEATURE.pack_into(changed, first, 0, label, label, _UNIT)
            for place in others:
                _FEATURE.pack_into(changed, place, 0, label, label, 0.0)
        return bytes(changed)


def _token_names(model: bytes, start: int, count: int) -> list[bytes]:
    """In the order of the tokens' numbers."""
    (index,) = _NAME_INDEX.unpack_from(model, start)
    places = [start + at + _BYTES_BEFORE_NAME for at in unpack_from(f"<{count}I", model, start + index)]
    return [model[place : model.index(0, place)] for place in places]
