"""What sort of thing a cell's text is, as one byte, so that a row's make-up is a hashable `bytes`."""

import re
from functools import lru_cache

from tablecrf.values.keywords import keyword_classes, words_of
from tablecrf.values.shapes import Shape, classify

# These numbers appear in the tokens of stored models, so their order is fixed.
EMPTY, SIGN, MISSING, YEAR, INTEGER, DECIMAL, PERCENT, DATE, CODE, WORD, PHRASE, PROSE, TOTAL = range(13)
NUMBERS = frozenset({YEAR, INTEGER, DECIMAL, PERCENT})
TEXTS = frozenset({CODE, WORD, PHRASE, PROSE, TOTAL})

_PROSE_LENGTH = 50
_CODE_LENGTH = 25
"""A shorter text with a digit in it is a code, such as `A-12` or `26 cm`."""
_BROAD_TYPES = b"..-nnnndctttt".ljust(256)
"""A letter for each of the contents above, in their order."""
_LONE_SIGNS = frozenset({"$", "€", "£", "¥", "R$", "US$", "%", ")", "(", ")%", "%)", "$(", ":"})
_THOUSANDS = frozenset(
    {"(1,000)", "($1,000)", "(000)", "($000)", "'000", "('000)", "$'000", "£'000", "€'000"}
)
"""Units that read as numbers."""
_YEAR_HEADING = re.compile(
    r"(?:FY ?)?(?:1[89]|20)\d\d(?:\.0|[-–/](?:19|20)?\d\d|年度?)?(?: ?\\\d.*|[ ,]*\D{1,3})?"
)
_HAS_DIGIT = re.compile(r"\d").search
_FRACTION = re.compile(r"[.,](?:[1-9]|\d\d|\d{4,})\D*$").search


@lru_cache(maxsize=1 << 16)
def content_of(text: str) -> int:
    if text.isdigit():
        return YEAR if len(text) == 4 and "1800" <= text < "2100" else INTEGER
    if not text:
        return EMPTY
    if text in _LONE_SIGNS:
        return SIGN
    if text in _THOUSANDS:
        return WORD
    shape = classify(text)
    if shape is Shape.MISSING:
        return MISSING
    if text[0] in "12F" and _YEAR_HEADING.fullmatch(text):
        return YEAR
    if shape is Shape.NUMBER:
        if "%" in text:
            return PERCENT
        return DECIMAL if _FRACTION(text) else INTEGER
    return DATE if shape is Shape.DATE else _text_content(text)


def _text_content(text: str) -> int:
    if len(text) > _PROSE_LENGTH:
        return PROSE
    if "total" in keyword_classes(words_of(text.lower())):
        return TOTAL
    if len(text) < _CODE_LENGTH and _HAS_DIGIT(text):
        return CODE
    return PHRASE if " " in text else WORD


def broad_types(contents: bytes) -> bytes:
    """Reduce contents to `n` number, `d` date, `c` text with digits, `t` text, `-` missing, `.` nothing."""
    return contents.translate(_BROAD_TYPES)
