"""Yes and no. Digits and most single letters are left alone: 0 and 1 are counts, N and S directions."""

from collections.abc import Collection

from tablecrf.values.locales import name_key

# Each is the words for yes, then those for no. A column must keep to one pair.
_PAIRS = (
    "yes y/no n",
    "true/false",
    "ja/nein nee nej nei",
    "oui/non",
    "si/no",
    "sim/nao",
    "tak/nie",
    "ano/ne nie",
    "da/ne nu",
    "igen/nem",
    "kylla jah/ei",
    "evet/hayir",
    "ya/tidak",
    "да/нет не",
    "так/ні",
    "ναι/οχι",
    "نعم/لا",
    "כן/לא",
    "是/否",
    "はい/いいえ",
    "예 네/아니요 아니오",
    "wahr/falsch",
    "vrai/faux",
    "verdadero verdadeiro vero/falso",
    "waar/onwaar",
    "истина/ложь",
    "✓ ✔ ✅ ☑ yes/✗ ✘ ✕ ✖ × x ❌ ☐ no",
)
TICKS = frozenset("✓✔✅☑")
_ON_REQUEST = "1 t s j o v on/0 f n off"
# Alone, these are as likely a code or a name.
_NEED_THEIR_OPPOSITE = {"y", "n", "x", "×", "si", "da", "ne", "nu", "ei", "ya", "ano", "tak", "non", "sim"}


def _meanings(pair: str) -> dict[str, bool]:
    yes, no = pair.split("/")
    return dict.fromkeys(yes.split(), True) | dict.fromkeys(no.split(), False)


_VOCABULARIES = [_meanings(pair) for pair in _PAIRS]
_ANY_WORD = _meanings(_ON_REQUEST) | {word: yes for words in _VOCABULARIES for word, yes in words.items()}


def _key(text: str) -> str:
    return name_key(text.removesuffix("\ufe0f"))


def read_boolean(text: str) -> bool | None:
    """What a text means in a column that is known to be boolean."""
    return _ANY_WORD.get(_key(text))


def are_booleans(texts: Collection[str]) -> bool:
    keys = set(map(_key, texts))
    if not keys <= _ANY_WORD.keys() or not any(keys <= words.keys() for words in _VOCABULARIES):
        return False
    return len({_ANY_WORD[key] for key in keys}) == 2 or not keys <= _NEED_THEIR_OPPOSITE
