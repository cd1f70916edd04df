"""Printed numbers: where the digits are, and what the signs around and between them mean."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecrf.values.currencies import AFTER_NUMBER, BEFORE_NUMBER

Sign = Literal["", "plus", "minus", "trailing minus", "brackets", "triangle"]

_SIGNS: dict[tuple[str, str], Sign] = {
    ("", ""): "",
    ("+", ""): "plus",
    ("-", ""): "minus",
    ("", "-"): "trailing minus",
    ("(", ")"): "brackets",
    ("△", ""): "triangle",
    ("▲", ""): "triangle",
}
_PREFIX = re.compile(rf"(?P<outer>[-+(△▲]?) ?(?P<unit>{BEFORE_NUMBER}|%)? ?(?P<inner>[-+(]?) ?")
_SUFFIX = re.compile(
    rf"(?P<whole>[.,]--?|\.\Z)? ?(?P<inner>[-)]?) ?"
    rf"(?P<unit>[%‰]|{AFTER_NUMBER})? ?(?P<outer>[-)]?)"
)
_NUMERAL = re.compile(
    r"(?P<prefix>[^0-9]{0,9}?)(?P<digits>(?:(?<![^\W\d])[.,])?[0-9]+(?:[.,' ][0-9]+)*)"
    r"(?P<exponent>[eE][-+]?[0-9]{1,3})?(?P<suffix>[^0-9]{0,9})"
)
_LONGEST_NUMBER = 100
"""In characters, to bound the work on a long text."""


def _digits_pattern(point: str, comma: str) -> re.Pattern[str]:
    """Well-formed digits, grouped in threes or, as in India, in lakhs: `12,34,567`."""
    thousands = rf"\d{{1,3}}(?P<group>[{comma}' ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"|\d{1,2}(?:,\d\d)+,\d{3}" if comma == "," else ""
    return re.compile(rf"(?:\d*|{thousands}{lakhs})(?:[{point}](?:\d+|(?:\d{{3}} )+\d{{1,3}}))?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}


class Numeral(NamedTuple):
    """How a number is printed. It holds for every text of the same pattern."""

    start: int
    end: int
    """The digits, with their separators and exponent, are `text[start:end]`."""
    sign: Sign
    unit: str
    points: str
    """The decimal marks under which the digits are well formed: `.`, `,` or both."""
    separators: str
    """Those of `.,'` and the space that are among the digits."""
    exponent: bool
    bare: bool
    """Nothing stands around the digits but, at most, a minus right before them."""

    @property
    def negative(self) -> bool:
        return self.sign not in ("", "plus")

    @property
    def ambiguous(self) -> bool:
        """True for `1.234` and `1,234`, whose value depends on the decimal mark."""
        return len(self.points) == 2 and self.separators in (".", ",")

    def plain(self, text: str, point: str) -> str:
        """The number as Python writes it."""
        digits = text[self.start : self.end]
        for separator in self.separators:
            if separator != point:
                digits = digits.replace(separator, "")
        digits = digits.replace(",", ".")
        return "-" + digits if self.negative else digits


@lru_cache(maxsize=4096)
def read_numeral(pattern: str) -> Numeral | None:
    """How a pattern prints a number, or None if it holds more than a number, its sign and its unit."""
    found = _NUMERAL.fullmatch(pattern) if len(pattern) <= _LONGEST_NUMBER else None
    if not found:
        return None
    digits, exponent = found["digits"], found["exponent"]
    points = "".join(point for point, form in _DIGITS.items() if form.fullmatch(digits))
    separators = "".join(separator for separator in ".,' " if separator in digits)
    if exponent and separators in (".", ","):
        # Before an exponent, a separator never groups thousands.
        points = separators if separators in points else ""
    affixes = _read_affixes(found["prefix"], found["suffix"], digits)
    if not points or not affixes:
        return None
    start, end = found.start("digits"), found.start("suffix")
    bare = found["prefix"] in ("", "-") and not found["suffix"]
    return Numeral(start, end, *affixes, points, separators, bool(exponent), bare)


def _read_affixes(prefix: str, suffix: str, digits: str) -> tuple[Sign, str] | None:
    """The sign and the unit, if the text around the digits holds nothing else."""
    before, after = _PREFIX.fullmatch(prefix), _SUFFIX.fullmatch(suffix)
    if not before or not after:
        return None
    # `12,-` is a whole amount, but only if the comma is not among the digits too.
    if after["whole"] and after["whole"][0] in digits:
        return None
    sign = _SIGNS.get((before["outer"] + before["inner"], after["inner"] + after["outer"]))
    units = [unit.strip() for unit in (before["unit"], after["unit"]) if unit]
    return None if sign is None else (sign, " ".join(units))
