"""The units and magnitudes that may follow a number, and the numbers that East Asian languages spell."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from tablecrf.values import currencies
from tablecrf.values.vocabulary import LANGUAGES, Meaning, words_for, words_in

# Compared without case. A single letter is never here, since only its column can say what it is.
_SYMBOLS = """nm μm µm mm cm dm km in ft yd mi nmi ha ac sqm sqft μg µg mcg mg kg kt mt oz lb lbs iu ml
    cl dl hl cc gal ns ms min mph kph kmh kn rpm fps hz khz mhz ghz kw mw gw tw wh kwh mwh gwh twh kj mj
    cal kcal hp bhp ps kv mv ma ah mah va kva pa hpa kpa mpa bar mbar psi atm db dba dbm lm lx nits ppm
    ppb ppi dpi px mp mol mmol kb mb gb tb pb kib mib gib tib bit kbit mbit gbit bps kbps mbps gbps pp
    pt pts mpg bpm btu cfm °c °f ° ℃ ℉ ㎡ ㎞ ㎏ ㎝ ㎜ ω " ″ ′ ×"""
_MEASURE = re.compile(r"(?:(?:sq|cu|fl|square|cubic)\.? )?(?P<base>.+?)\.?[²³23]?")
_PER = re.compile(r" ?/ ?| per | pro | par | por ")
_WORD = re.compile(r"(?:10[0,]* ?)?[^\W\d_]+\.?[²³23]?|10[0,. ]*")
_LETTERS_BEFORE_PER = frozenset("gmltWJN")

_POWERS: dict[Meaning, int] = {
    "thousand": 3,
    "times_thousand": 3,
    "lakh": 5,
    "million": 6,
    "times_million": 6,
    "crore": 7,
    "billion": 9,
    "times_billion": 9,
    "trillion": 12,
}
LETTER_POWERS = {"k": 3, "K": 3, "m": 6, "M": 6, "mm": 6, "MM": 6, "b": 9, "B": 9, "T": 12}
"""What these letters are worth where they are magnitudes."""

# Chinese, Japanese and Korean count in ten thousands, and may spell a number in several parts: 4万4800.
_MYRIADS = {"万": 4, "萬": 4, "만": 4, "億": 8, "亿": 8, "억": 8, "兆": 12, "조": 12, "万亿": 12}
_WITHIN_MYRIAD = {"": 0, "百": 2, "백": 2, "千": 3, "천": 3}
_MULTIPLIERS = "".join([*_MYRIADS, *_WITHIN_MYRIAD])
_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
_SPELT_PART = re.compile(rf"({_DIGITS})([{''.join(_WITHIN_MYRIAD)}]?)(万亿|[{''.join(_MYRIADS)}]?)")
# 千克 and 千米 are kilograms and kilometres.
SPELT_NUMBER = rf"(?:{_DIGITS} ?(?!千[克米瓦])[{_MULTIPLIERS}]{{1,2}} ?){{1,5}}(?:{_DIGITS})?"
CUT_SHORT = re.compile(rf"[{_MULTIPLIERS}] ?\d$")
"""`3万5` is 35,000 in Chinese speech, but 30,005 in Japanese."""


@cache
def _unit_words() -> frozenset[str]:
    return frozenset([*_SYMBOLS.split(), *words_for("unit")])


@lru_cache(maxsize=1024)
def is_unit(text: str, *, is_money: bool = False) -> bool:
    """True for `kg`, `sq mi`, `years`, `km/h` and `per user/month`, but not for one Latin letter."""
    first, *divisors = _PER.split(" " + text)
    first = first.strip()
    if not all(map(_WORD.fullmatch, divisors)):
        return False
    if divisors and not first:  # `20/km²` and `$9/user`, but not the port `8080/tcp`.
        return is_money or " per " in f" {text}" or divisors[0][0].isdigit() or is_unit(divisors[0])
    if divisors and (first in _LETTERS_BEFORE_PER or first in currencies.SPELLINGS):
        return True
    found = _MEASURE.fullmatch(first)
    if not found:
        return False
    is_area_or_volume = found["base"] == "m" and first not in ("m", "m.")
    return is_area_or_volume or found["base"].lower() in _unit_words()


@cache
def _powers_by_word() -> dict[str, dict[str, int]]:
    powers: dict[str, dict[str, int]] = {}
    for language in LANGUAGES:
        for meaning, power in _POWERS.items():
            for word in words_in(language, meaning):
                powers.setdefault(word, {})[language] = power
    return powers


def power_of(word: str, language: str, *, is_money: bool) -> int | None:
    """The power of ten that a word such as `Mio.` stands for.

    A German `Billion` is a thousand English ones, and `mil` is a Spanish thousand but a Czech million.
    Without the language, a word is read as English if it can be, and otherwise not at all.
    """
    powers = _powers_by_word().get(word.lower().removesuffix("."), {})
    if is_unit(word) and not is_money:
        return None  # `mi` are miles, but millions in `R$ 2,5 mi`.
    if len(set(powers.values())) == 1:
        return next(iter(powers.values()))
    return powers.get(language, powers.get("en"))


def spelt_value(spelt: str) -> Decimal:
    """The value of a text that matches `SPELT_NUMBER`."""
    total = within = Decimal()
    for digits, small, myriad in _SPELT_PART.findall(spelt.replace(" ", "")):
        within += Decimal(digits.replace(",", "")) * 10 ** _WITHIN_MYRIAD[small]
        if myriad:
            total += within * 10 ** _MYRIADS[myriad]
            within = Decimal()
    return total + within
