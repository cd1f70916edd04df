"""What gives a figure its sign where no minus is printed: arrows, a picture's alt text, and the header."""

import re
from functools import lru_cache

from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.vocabulary import mention_of, words_for

UP_ARROWS, DOWN_ARROWS, LEVEL_ARROWS = "▲△▴↑⬆↗🔺", "▼▽▾↓⬇↘🔻", "▬►▶→"
MINUS_SIGNS = "-−–"

# Few documents need these three, so `re` compiles them on their first use.
_FALL = rf"{mention_of(words_for('fall'))}|^[{MINUS_SIGNS}{DOWN_ARROWS}]\W?$"
_RISE = rf"{mention_of(words_for('rise'))}|^[+{UP_ARROWS}]\W?$"
_CHANGE = rf"{mention_of(words_for('change', 'rise'))}|\+ ?/? ?[-−–]|[±∆]|(?<!\w)δ(?!\w)"
# A number, perhaps with a currency before it and a short unit after it: `$1.20`, `3.4%`, `1.9 pp`.
_UNSIGNED_FIGURE = re.compile(r"(?:[A-Z]{0,3}[^\w\s()+\-−–.,▼▲△]? ?)[.,]?1[1.,' ]*(?:[^1()]{1,12})?")
# A longer alt text describes a photograph. Chosen by eye.
_LONGEST_LABEL = 40


def is_unsigned_figure(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and _UNSIGNED_FIGURE.fullmatch(pattern_of(fold(text))) is not None


@lru_cache(maxsize=1024)
def says_rise(label: str) -> bool:
    return len(label) <= _LONGEST_LABEL and re.search(_RISE, _as_words(label)) is not None


@lru_cache(maxsize=1024)
def says_fall(label: str) -> bool:
    """True for `Decrease` and `arrow_down`, but not for `Negative increase`, a rise for the worse."""
    if len(label) > _LONGEST_LABEL or says_rise(label):
        return False
    return re.search(_FALL, _as_words(label)) is not None


def says_change(header: str) -> bool:
    """True if a column of this name holds differences, which may be negative."""
    return re.search(_CHANGE, _as_words(header)) is not None


def triangle_is_minus(language: str, header: str) -> bool:
    """Japanese accounts write `△` for a minus. Without a language, kana or kanji tell."""
    return language == "ja" if language else any("\u3040" <= each <= "\u9fff" for each in header)


def _as_words(text: str) -> str:
    return text.replace("İ", "i").lower().replace("_", " ")
