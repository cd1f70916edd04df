"""What the letters and arrows round a column's numbers mean, which no cell can say alone.

`30 m` is a height in metres or a population in millions, and `12K` is a count or a seat. The other cells and
the header decide. Where they do not, the cell is no number.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from math import gcd

from tablecrf.schema.types.cells import may_be_small_change
from tablecrf.schema.types.evidence import Topic, is_about
from tablecrf.tidy.grammar import Quantity
from tablecrf.tidy.units import LETTER_POWERS
from tablecrf.values.characters import pattern_of
from tablecrf.values.dates import POSSIBLE_YEAR
from tablecrf.values.locales import month_names, name_key
from tablecrf.values.shapes import is_year_or_date
from tablecrf.values.signs import DOWN_ARROWS, LEVEL_ARROWS, UP_ARROWS, says_change, triangle_is_minus

_PLAIN_LETTER_UNITS = frozenset("gmlthLWV")
"""Seldom the end of a code."""
_DOUBTFUL_LETTER_UNITS = frozenset("sdxpAJNKMTCF")
"""Units too, but also the ends of `1990s`, `1080p` and `3A`."""
_STATISTICAL_FLAG = re.compile(r"[A-Za-z]|be?p?|ep|de")
_USUAL_FLAGS = frozenset("perPER")
"""Provisional, estimated and revised."""
_DEBIT, _CREDIT = "dr", "cr"
_OPPOSITES = (set("DC"), set("dc"), set("SH"), set("NS"), set("EW"), set("WL"))
"""Debit and credit, Soll and Haben, the compass, and wins and losses. These are neither flags nor units."""
_MINUS_LETTERS = ({"D"}, {"S"}, {"W"})
"""Where only one of two opposites is printed, it is the negative one."""
_SMALL_CHANGE = {"p": "£", "c": "$€"}
"""Pence and cents, and what they are hundredths of."""
_DENOMINATORS = (2, 3, 4, 8, 16, 32, 64)
"""Those of recipes and inches."""
_MAXIMUMS = ("5", "10", "20", "100")
"""Of ratings."""
_YEAR = re.compile(POSSIBLE_YEAR)
_THOUSANDS = re.compile(r"\d[,. ]?\d00")
_DECIMALS = re.compile(r"[.,]\d\d?$")
# These two were chosen by eye on the corpus.
_FEWEST_WITH_OWN_UNIT = 3
"""So many cells must end in a word that we do not know, for it to be their unit."""
_LONGEST_RANK = 5
"""In digits. `#123456` is a colour."""


def names_things(header: str) -> bool:
    """True for a header such as `Seat` or `Model`, whose figures are no quantities, but not `Seat count`."""
    is_named = is_about(header, "identifier", "code", "version")
    return is_named and not is_about(header, "measure", "amount", "count", "change", "rank", "date", "year")


class Letters:
    """The evidence of one column. `settle` applies it to each of its quantities."""

    def __init__(
        self, quantities: Sequence[Quantity], header: str, language: str, *, wants_flags: bool = False
    ) -> None:
        self._all, self._header, self._language = quantities, header, language
        self._lettered = [quantity for quantity in quantities if quantity.letters]
        self._letters = {quantity.letters for quantity in self._lettered}
        # With `--flags`, a whole column may be provisional, and its `p` is not pence.
        self._are_flags = wants_flags and self._letters <= _USUAL_FLAGS

    def settle(self, quantity: Quantity) -> Quantity | None:
        """The quantity with only digits, a power, units and marks left, or None if it may be no number."""
        if self._names_things and quantity.unit not in ("", "%") and not quantity.currency:
            return None  # The event `5 km`, the model `16 GB`.
        settled: Quantity | None = quantity
        if quantity.slashed:
            settled = self._settle_slash(quantity)
        if settled and (quantity.letters or quantity.unit in LETTER_POWERS):
            settled = self._settle_letters(settled)
        if settled and settled.lead:
            settled = self._settle_lead(settled)
        return settled

    def _about(self, *topics: Topic) -> bool:
        return is_about(self._header, *topics)

    # Letters

    def _settle_letters(self, quantity: Quantity) -> Quantity | None:
        letters = quantity.letters
        if not letters:  # `mm` is known as a unit, but finance writes millions so.
            if quantity.currency:
                return replace(quantity, unit="", power=LETTER_POWERS[quantity.unit])
            return quantity
        plain = replace(quantity, letters="")
        side = letters.lower().rstrip(".")
        if side in (_DEBIT, _CREDIT) and self._has_debits:
            return _negated(plain) if side == _DEBIT else plain
        if quantity.unit:
            return self._as_flag(plain, letters)
        if letters in LETTER_POWERS and not quantity.power and (quantity.currency or self._are_magnitudes):
            return replace(plain, power=LETTER_POWERS[letters])
        if letters in _SMALL_CHANGE and not quantity.currency and self._may_be_small_change:
            return self._as_small_change(plain, letters)
        if letters == "e" and self._are_ranks:  # The French 2e.
            return plain
        if self._are_flags and not self._names_things and (quantity.is_spaced or self._has_separators):
            return replace(plain, marks=(*plain.marks, letters))
        if letters in self._units or side == _CREDIT:  # With no debits, Cr may also be crores.
            return replace(plain, unit=letters)
        is_grams = letters == "g" and quantity.is_spaced and not self._names_things
        if is_grams or (letters == "L" and quantity.currency):  # Grams and lakhs are no flags.
            return replace(plain, unit=letters)
        return self._as_flag(plain, letters)

    def _as_small_change(self, plain: Quantity, letters: str) -> Quantity | None:
        """`99p` is £0.99 beside `£1.20`. Beside a bare `1.20` it may be anything."""
        (currency, *others) = {quantity.currency for quantity in self._all} - {""} or {""}
        if others or not currency or currency[-1] not in _SMALL_CHANGE[letters]:
            return None
        return replace(plain, currency=currency, power=-2)

    def _as_flag(self, plain: Quantity, letters: str) -> Quantity | None:
        """A letter after a few of the figures is a flag. After whole numbers it may make codes: `12a`."""
        if not _STATISTICAL_FLAG.fullmatch(letters) or self._names_things or letters in LETTER_POWERS:
            return None
        if plain.is_spaced or self._has_separators:
            return replace(plain, marks=(*plain.marks, letters)) if self._may_have_flags else None
        return None

    @cached_property
    def _may_have_flags(self) -> bool:
        if self._letters in _OPPOSITES or self._letters in _MINUS_LETTERS:
            return False
        return len(self._lettered) < len(self._all) or (len(self._letters) > 1 and self._has_separators)

    @cached_property
    def _may_be_small_change(self) -> bool:
        patterns = [pattern_of(quantity.digits + quantity.letters) for quantity in self._all]
        return any(quantity.currency for quantity in self._all) or may_be_small_change(patterns, patterns)

    @cached_property
    def _has_debits(self) -> bool:
        return any(letters.lower().rstrip(".") == _DEBIT for letters in self._letters)

    @cached_property
    def _has_separators(self) -> bool:
        return any("." in quantity.digits or "," in quantity.digits for quantity in self._all)

    @cached_property
    def _names_things(self) -> bool:
        return names_things(self._header)

    @cached_property
    def _are_magnitudes(self) -> bool:
        if self._names_things or self._about("measure") or not self._letters <= LETTER_POWERS.keys():
            return False
        if any(quantity.unit and not quantity.power for quantity in self._all):
            return False  # `800 m` beside `1.2 km`, or `512 B` beside `3 KB`.
        if any(other.power or other.currency for other in self._all):
            return True
        if self._look_like_flags or self._look_like_bytes_or_codes:
            return False
        if self._about("amount", "count"):
            return True
        kinds = {letters.upper() for letters in self._letters}
        if self._letters in ({"m"}, {"b"}) or kinds == {"T"}:
            return False  # Metres, a clause, tonnes, or a turbo.
        if kinds == {"K"} and all(_THOUSANDS.fullmatch(quantity.digits) for quantity in self._all):
            return False  # The kelvins of a lamp. Nobody shortens 2,700,000 to `2,700K`.
        wholes = {quantity.digits.partition(".")[0] for quantity in self._lettered}
        if kinds == {"M"} and "0" in wholes and max(map(len, wholes)) == 1:
            return False  # A solution of `0.1M`.
        if len(kinds) == 1 and all(quantity.is_spaced for quantity in self._all):
            return False  # Kelvins, or moles.
        # Shortened figures have decimals, as `1.2K` has. Seats, plans and races do not: `12K`, `401k`.
        if all(quantity.digits.lstrip("+-").isdecimal() for quantity in self._lettered):
            return kinds == {"K", "M"} and any(len(quantity.digits) > 2 for quantity in self._lettered)
        # The plain figures beside them are those too small to shorten, and not `10.1` beside `10.1B`.
        return not any(
            _DECIMALS.search(each.digits) and not _is_zero(each) for each in self._all if not each.letters
        )

    @cached_property
    def _look_like_bytes_or_codes(self) -> bool:
        """True for `512B` beside `12K`, and `403b` beside `401k`, which are no billions."""
        if self._about("size"):
            return True
        billions = [quantity.digits for quantity in self._lettered if quantity.letters in "bB"]
        are_whole = bool(billions) and all(map(str.isdecimal, billions))
        return are_whole and max(map(len, billions)) > 1 and not self._letters.isdisjoint("kK")

    @cached_property
    def _look_like_flags(self) -> bool:
        """True for `45,200 B` beside `38,900`. A magnitude would make it unlike every plain figure."""
        plain = [_whole_digits(each) for each in self._all if not each.letters and not _is_zero(each)]
        if not plain or not all(quantity.is_spaced for quantity in self._lettered):
            return False
        if any(_whole_digits(quantity) > 3 for quantity in self._lettered):
            return max(plain) > 3
        # `1.2 K` may follow 950, and `1.2 M` may follow 950,000, but a lone `M` hardly follows 950.
        return max(plain) <= 3 and self._letters.isdisjoint("kK") and len(self._lettered) < len(plain)

    @cached_property
    def _units(self) -> set[str]:
        """Which of the column's letters are units."""
        if self._names_things or not self._lettered:
            return set()
        has_known_units = any(quantity.unit for quantity in self._all)
        units = set(_PLAIN_LETTER_UNITS)
        if self._about("measure", "duration") or has_known_units:
            units |= _DOUBTFUL_LETTER_UNITS | {"B"}
        is_on_all = all(quantity.letters or quantity.unit or _is_zero(quantity) for quantity in self._all)
        if is_on_all and len(self._letters) == 1 and (self._has_separators or self._lettered[0].is_spaced):
            units |= _DOUBTFUL_LETTER_UNITS
        if self._letters in _OPPOSITES:
            return set()
        if self._letters <= units and (is_on_all or has_known_units):
            return self._letters
        if is_on_all and self._is_own_unit():
            return self._letters
        return self._letters & _PLAIN_LETTER_UNITS if has_known_units else set()

    def _is_own_unit(self) -> bool:
        """True for a word that counts things, as in `429 runs`, but not for `1896 Athens` or `22 June`."""
        stems = {letters.lower().removesuffix("s") for letters in self._letters}
        if len(stems) > 1 or not all(quantity.is_spaced for quantity in self._lettered):
            return False
        (stem,) = stems
        digits = {quantity.digits for quantity in self._lettered}
        if len(stem) < 3 or name_key(stem).rstrip(".") in month_names() or all(map(_YEAR.fullmatch, digits)):
            return False
        return stem in self._header.lower() or (
            len(self._lettered) >= _FEWEST_WITH_OWN_UNIT and len(digits) > 1
        )

    # Leads

    def _settle_lead(self, quantity: Quantity) -> Quantity | None:
        lead, plain = quantity.lead, replace(quantity, lead="")
        marked = replace(plain, marks=(*plain.marks, lead))
        if lead[0] in UP_ARROWS + DOWN_ARROWS + LEVEL_ARROWS:
            if lead[0] in LEVEL_ARROWS or not self._arrows_are_signs:
                return marked
            if lead[0] in DOWN_ARROWS or self._triangles_are_minus:
                return None if plain.digits.startswith("+") else _negated(plain)
            return None if plain.digits.startswith(("-", "(")) else plain
        if lead == "'":
            return plain
        if lead in ("±", "+/-", "+-"):
            return marked
        if (
            not plain.digits.isdecimal()
            or len(plain.digits) > _LONGEST_RANK
            or plain.full_unit
            or plain.power
        ):
            return None
        if lead.startswith("T") or "=" in lead:  # A tie, but also a terminal or a formula.
            return marked if self._are_ranks else None
        return None if self._names_things else plain

    @cached_property
    def _are_ranks(self) -> bool:
        return self._about("rank") or any(quantity.lead in ("er", "re", "st", "nd") for quantity in self._all)

    @cached_property
    def _arrows_are_signs(self) -> bool:
        """`▼ 3%` is a fall, but `Revenue: ▼ $3 billion` is a revenue that has fallen."""
        if says_change(self._header) or self._triangles_are_minus:
            return True
        if len(self._all) == 1 or self._is_level or any(map(is_year_or_date, self._header.split())):
            return False
        return all(quantity.lead or _is_zero(quantity) for quantity in self._all)

    @cached_property
    def _is_level(self) -> bool:
        """True if the column plainly holds how much there is of something, and not how that has changed."""
        if all(quantity.unit == "%" for quantity in self._all):
            return self._about("scaled")
        has_magnitudes = any(quantity.power or quantity.letters for quantity in self._all)
        return has_magnitudes or self._about("amount", "count", "measure", "scaled", "rank", "rating")

    def doubt_about_arrows(self) -> str:
        """How a falling arrow was read, where nothing settles what it means. Otherwise an empty string."""
        has_falls = any(quantity.lead and quantity.lead[0] in DOWN_ARROWS for quantity in self._all)
        if not has_falls or says_change(self._header) or self._is_level:
            return ""
        return "a minus" if self._arrows_are_signs else "a trend, and not as a minus"

    @cached_property
    def _triangles_are_minus(self) -> bool:
        """As in Japanese accounts, which have no sign for a rise."""
        if not {quantity.lead for quantity in self._all} <= {"", "▲", "△"}:
            return False
        units = "".join(quantity.full_unit for quantity in self._all)
        return triangle_is_minus(self._language, self._header + units)

    # Slashes

    def _settle_slash(self, quantity: Quantity) -> Quantity | None:
        above, below = quantity.slashed.split("/")
        if self._are_ratings:
            return replace(quantity, digits=above, value=None, unit=f"/{below}", marks=())
        is_reduced = int(above) < int(below) and gcd(int(above), int(below)) == 1
        if is_reduced and int(below) in _DENOMINATORS and self._has_fractions:
            return quantity
        return None

    @cached_property
    def _are_ratings(self) -> bool:
        """True if every cell is a rating out of the same maximum, such as `7/10`."""
        ends = {"/" + other.slashed.partition("/")[2] if other.slashed else other.unit for other in self._all}
        if len(ends) > 1 or ends.pop()[1:] not in _MAXIMUMS or self._about("date"):
            return False
        return self._about("rating") or not all(quantity.slashed for quantity in self._all)

    @cached_property
    def _has_fractions(self) -> bool:
        """True if something shows that `3/4` is not a date, a score or the odds of a bet."""
        if self._about("date", "score") or self._names_things:
            return False
        if self._about("measure", "amount") or any(quantity.full_unit for quantity in self._all):
            return True
        return any(quantity.value is not None and not quantity.slashed for quantity in self._all)


def with_sign_of(change: Quantity, second: Quantity) -> Quantity:
    """The percentage of `▼ 2.10 (1.1%)` is a fall too."""
    is_unsigned_percentage = second.unit == "%" and second.digits[0].isdigit()
    return _negated(second) if change.digits.startswith("-") and is_unsigned_percentage else second


def _is_zero(quantity: Quantity) -> bool:
    return not quantity.digits.strip("0.,")


def _whole_digits(quantity: Quantity) -> int:
    """How many stand before the decimals, if a mark before three digits parts the thousands."""
    return sum(map(str.isdigit, _DECIMALS.sub("", quantity.digits)))


def _negated(quantity: Quantity) -> Quantity:
    """With a minus. One that it has already is not undone: `▼ -3` says the same thing twice."""
    digits = quantity.digits.strip("-()")
    if quantity.value is not None:
        return replace(quantity, digits=f"-{digits}", value=-abs(Decimal(quantity.value)))
    return replace(quantity, digits=digits if _is_zero(quantity) else f"-{digits}")
