"""The class of each word in a label, such as `total` or `note`. A class hints at a row's role.

This looks words up one by one, which is quicker than the patterns of `words` and less exact.
"""

import re
from functools import lru_cache

from tablecrf.values.vocabulary import Meaning, any_of, is_unspaced, words_for
from tablecrf.values.words import is_only_sum

_CLASSES: dict[str, tuple[Meaning, ...]] = {
    "total": ("total", "total_compound"),
    "average": ("average",),
    "all": ("whole",),
    "net": ("result",),
    "note": ("source", "note"),
    "table": ("table",),
    "unit": ("thousand", "million", "percent", "money", "in_units"),
    "pager": ("pager",),
    "part": ("of_which", "other"),
    "field": ("field",),
}
"""A word that has two classes gets the first."""
SUMMARY_CLASSES = ("total", "average", "all", "net")
"""Those that may name a total, the strongest first."""

# In a longer label, a word for a total counts only near either end.
_SHORT_LABEL, _END_WORDS = 8, 3
_SHORT_UNSPACED_LABEL, _END_CHARACTERS = 8, 4
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")

words_of = re.compile(r"[^\W\d_]+").findall

_WORDS = {name: words_for(*meanings) for name, meanings in _CLASSES.items()}
_CLASS_OF = {word: name for name, words in reversed(_WORDS.items()) for word in words}


def _pattern_by_class(words_by_class: dict[str, list[str]]) -> re.Pattern[str]:
    groups = (f"(?P<{name}>{any_of(words)})" for name, words in words_by_class.items() if words)
    return re.compile("|".join(groups))


_COMPOUND = _pattern_by_class({name: [w for w in words if "*" in w] for name, words in _WORDS.items()})
# A single character such as 計 has its meaning only alone: 設計 is design.
_UNSPACED = _pattern_by_class(
    {name: [w for w in words if is_unspaced(w) and len(w) > 1] for name, words in _WORDS.items()}
)


def keyword_classes(words: list[str]) -> list[str]:
    """The class of each lower-case word, or an empty string."""
    if words and is_unspaced(words[0]) and (match := _UNSPACED.search("".join(words))):
        return [match.lastgroup or ""]
    return list(map(class_of_word, words))


@lru_cache(maxsize=1 << 15)
def class_of_word(word: str) -> str:
    if word in _CLASS_OF:
        return _CLASS_OF[word]
    compound = _COMPOUND.fullmatch(word)
    return (compound and compound.lastgroup) or ""


@lru_cache(maxsize=1 << 14)
def summary_keyword(label: str) -> str:
    """The class of summary that a label names and where, such as `total_first`, or `none`."""
    keyword = _keyword_anywhere(label)
    if keyword == "none":
        return "total_only" if not label.isascii() and is_only_sum(label) else keyword  # `合 計` is spread.
    if keyword.endswith("only") and label[-1].isdigit() and " " in label:
        return keyword.replace("only", "first")  # `Total 2020` says of what.
    if keyword == "total_first" and is_only_sum(label.partition(": ")[0]):
        return "total_only"  # Unlike `Total Care`, `Total: Care` is nobody's name.
    if len(label) <= _SHORT_UNSPACED_LABEL:
        return keyword
    name = _BRACKETED.sub("", label).strip()
    if is_unspaced(name):
        start, end = name[:_END_CHARACTERS], name[-_END_CHARACTERS:]
    elif len(words := name.split()) > _SHORT_LABEL:
        start, end = " ".join(words[:_END_WORDS]), " ".join(words[-_END_WORDS:])
    elif keyword == "total_only" and name.isalpha() and not is_only_sum(name):
        return "total_first"  # A compound, such as `Gesamtgewicht`, says as much as `Total weight`.
    else:
        return keyword
    if _keyword_anywhere(start) != "none":
        return _keyword_anywhere(start).replace("only", "first")
    word = _keyword_anywhere(end).partition("_")[0]
    return "none" if word == "none" else f"{word}_later"


def _keyword_anywhere(text: str) -> str:
    classes = keyword_classes(words_of(text[:120].lower()))
    for name in SUMMARY_CLASSES:
        if name in classes:
            if len(classes) == 1:
                return f"{name}_only"
            return f"{name}_first" if classes[0] == name else f"{name}_later"
    return "none"
