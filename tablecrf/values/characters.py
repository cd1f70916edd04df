"""One spelling for the many digits, spaces and signs, and the pattern that like values share.

The pattern of a text has 1 for every digit: `$4,820.50` has `$1,111.11`. A column of a million values has a
few dozen patterns, so the slow work is done once for each pattern. A pattern is still a valid number, date or
time, and the same parsers read it.
"""

import re
from collections.abc import Callable

# Arabic-Indic, Persian, Devanagari, Bengali, Gurmukhi, Gujarati, Odia, Tamil, Telugu, Kannada, Malayalam,
# Thai, Lao, Tibetan, Burmese, Khmer.
_ZEROS = "٠۰०০੦૦୦௦౦೦൦๐໐༠၀០"
_LOOK_ALIKES = {
    " ": "\u00a0\u2002\u2003\u2007\u2008\u2009\u200a\u202f\u3000",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2212\ufe63",
    "'": "’‘ʼ´٬",
    ".": "٫",
    "%": "٪﹪",
    "¥": "￥",
    "£": "￡",
    "₩": "￦",
}
_FOLDED = {
    **{chr(ord(zero) + digit): str(digit) for zero in _ZEROS for digit in range(10)},
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},  # Full-width forms.
    **{odd: usual for usual, odd_ones in _LOOK_ALIKES.items() for odd in odd_ones},
}
_FOLDABLE = re.compile(f"[{''.join(_FOLDED)}]")
_DIGITS_AS_ONE = bytes.maketrans(b"0123456789", b"1111111111")


def fold(text: str) -> str:
    """The text with ASCII digits, spaces and signs. Every character keeps its position."""
    found = None if text.isascii() else _FOLDABLE.search(text)
    while found:
        text = text.replace(found[0], _FOLDED[found[0]])
        found = _FOLDABLE.search(text, found.end())
    return text


def pattern_of(folded: str) -> str:
    # Bytes are translated ten times as fast as a str.
    return folded.encode("utf-8", "surrogatepass").translate(_DIGITS_AS_ONE).decode("utf-8", "surrogatepass")


def fold_all(texts: list[str]) -> list[str]:
    return _in_one_pass(fold, texts)


def patterns_of(folded: list[str]) -> list[str]:
    return _in_one_pass(pattern_of, folded)


def _in_one_pass(change: Callable[[str], str], texts: list[str]) -> list[str]:
    joined = "\n".join(texts)
    changed = change(joined)
    if changed is joined:
        return texts
    parts = changed.split("\n")
    return parts if len(parts) == len(texts) else list(map(change, texts))
