"""What the words of a label say: that its figures are a total or a rate, or that its table goes on."""

import re

from tablecrf.values.vocabulary import any_of, is_unspaced, mention_of, words_for

_TOTAL_WORDS = words_for("total")
# Japanese and Chinese spread a short label over its cell: `合 計`.
_SPREAD_TOTAL_WORDS = [" ".join(word) for word in _TOTAL_WORDS if is_unspaced(word)]
_TOTAL_WORD = any_of([*_TOTAL_WORDS, *_SPREAD_TOTAL_WORDS])
_ONLY_SUM = re.compile(
    rf"\W*(?:(?:sub|sous|grand)[- ]?)?{_TOTAL_WORD}(?: {any_of(words_for('grand'))})?\W*", re.IGNORECASE
)
# A single character such as 計 means a total only alone: 設計 is design.
_TOTAL = re.compile(
    mention_of([word for word in words_for("total", "total_compound") if len(word) > 1]), re.IGNORECASE
)
_OF_WHICH = re.compile(rf"\W*{any_of(words_for('of_which'))}(?![a-zà-я])", re.IGNORECASE)
_CARRIED = re.compile(rf"(?:\w+ )?{any_of(words_for('carried'))}(?![^\W\d_])", re.IGNORECASE)
_GRAND = re.compile(mention_of(words_for("grand")), re.IGNORECASE)
_RATE = re.compile("%|" + mention_of(words_for("average", "rate")), re.IGNORECASE)
# It ends the text, or a part of it: no word may follow but `from the previous page` and the like.
_CONTINUED = re.compile(
    rf"(?:{mention_of(words_for('continued'))})(?:(?! ?[^\W\d_])| (?:from|on) .{{0,14}}page)", re.IGNORECASE
)


def is_only_sum(text: str) -> bool:
    """True for `Total` or `Subtotal` alone, which does not say of what."""
    return _ONLY_SUM.fullmatch(text) is not None


def mentions_total(text: str) -> bool:
    """True if any word of the text names a total, as in `Total assets`."""
    return _TOTAL.search(text) is not None or is_only_sum(text)


def says_grand(text: str) -> bool:
    """True if the words make a total that of the whole table, as in `Grand total`."""
    return _GRAND.search(text) is not None


def says_of_which(text: str, *, alone: bool = False) -> bool:
    """True if the text opens with words such as `of which`, and so names a part of the row above."""
    if alone:
        return _OF_WHICH.fullmatch(text.rstrip(" :：")) is not None
    return _OF_WHICH.match(text) is not None


def says_carried(text: str) -> bool:
    """True if the text opens with words such as `Opening balance` or `Total carried forward`."""
    return _CARRIED.match(text) is not None


def says_rate(text: str) -> bool:
    """True if the words name an average, a rate or the like, which is not added up."""
    return _RATE.search(text) is not None


def says_continued(text: str) -> bool:
    """True for a title such as `Table 2 (continued)`, but not for `Sales continued to rise`."""
    return _CONTINUED.search(text.replace("’", "'")) is not None
