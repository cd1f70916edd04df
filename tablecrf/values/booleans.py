"""Yes and no. Digits and most single letters are left alone: 0 and 1 are counts, N and S directions."""

from collections.abc import Collection

from tablecrf.values.locales import name_key
from tablecrf.values.vocabulary import LANGUAGES, words_in

# Each is the words for yes, then those for no.
_SPREADSHEET_PAIRS = (
    "true/false",
    "wahr/falsch",
    "vrai/faux",
    "verdadero verdadeiro vero/falso",
    "waar/onwaar",
    "истина/ложь",
)
_TICKS_AND_CROSSES = "✓ ✔ ✅ ☑ yes/✗ ✘ ✕ ✖ × x ❌ ☐ no"
TICKS = frozenset("✓✔✅☑")
_ON_REQUEST = "1 t s j o v on/0 f n off"
"""Read only in a column that the user declares boolean."""
# Alone, these are as likely a code or a name.
_NEED_THEIR_OPPOSITE = {"y", "n", "x", "×", "si", "da", "ne", "nu", "ei", "ya", "ano", "tak", "non", "sim"}


def _meanings(pair: str) -> dict[str, bool]:
    yes, no = pair.split("/")
    return dict.fromkeys(yes.split(), True) | dict.fromkeys(no.split(), False)


def _meanings_in(language: str) -> dict[str, bool]:
    yes, no = words_in(language, "yes"), words_in(language, "no")
    return dict.fromkeys(map(name_key, yes), True) | dict.fromkeys(map(name_key, no), False)


_VOCABULARIES = [*map(_meanings_in, LANGUAGES), *map(_meanings, (*_SPREADSHEET_PAIRS, _TICKS_AND_CROSSES))]
"""A column must keep to one of these."""
_ANY_WORD = _meanings(_ON_REQUEST) | {word: yes for words in _VOCABULARIES for word, yes in words.items()}


def _key(text: str) -> str:
    return name_key(text.removesuffix("\ufe0f"))


def read_boolean(text: str) -> bool | None:
    """What a text means in a column that is known to be boolean."""
    return _ANY_WORD.get(_key(text))


def are_booleans(texts: Collection[str]) -> bool:
    """True if the texts are yes and no in one language, and could hardly be anything else."""
    keys = set(map(_key, texts))
    if not keys <= _ANY_WORD.keys() or not any(keys <= words.keys() for words in _VOCABULARIES):
        return False
    return len({_ANY_WORD[key] for key in keys}) == 2 or not keys <= _NEED_THEIR_OPPOSITE
