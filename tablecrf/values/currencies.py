"""The signs, codes and abbreviations of currencies. Every pattern that holds one is built from these."""

import re

from tablecrf.values.vocabulary import any_of

SIGNS = "$¢£¤¥฿៛﷼＄￥￡￦" + "".join(map(chr, range(0x20A0, 0x20C1)))
"""The last part is Unicode's block of currency symbols, which has € and ₹."""
SIGN = f"[{SIGNS}]"

# The ISO 4217 codes that tables often have, and RMB and RUR. Rarer ones are more often words: ALL, TOP, CUP.
_CODES = """AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JPY
    KES KRW MXN MYR NGN NOK NZD PEN PHP PKR PLN RMB RON RSD RUB RUR SAR SEK SGD THB TRY TWD UAH USD VND ZAR"""
_DOLLARS = "R$ US$ C$ CA$ A$ AU$ HK$ NZ$ S$ NT$"
# Letters that touch the digits are more often a code, so those that lead show the space or stop they need.
_ABBREVIATIONS = ("Rs", "Rp", "kr", "Kr", "Fr", "SFr", "S/", "Ksh", "KSh")
_LEADING = (*(word + end for word in _ABBREVIATIONS for end in ". "), "RM ", "Rs", "Rp")
_TRAILING = "kr kr. Kč zł Ft lei лв лв. руб руб. грн грн. TL Fr. Euro Euros euro euros 円 元 원 đ บาท"

_ON_EITHER_SIDE = rf"(?:[A-Z]{{1,3}} ?)?\$|\$ ?(?:US|CA|AU)D?|{SIGN}|{any_of(_CODES.split())}"
BEFORE_NUMBER = f"(?:{_ON_EITHER_SIDE}|{any_of(_LEADING)})"
AFTER_NUMBER = f"(?:{_ON_EITHER_SIDE}|{any_of(_TRAILING.split())})"

_MAY_LEAD = frozenset([*SIGNS, *_DOLLARS.split(), *_CODES.split(), *map(str.strip, _LEADING)])
SPELLINGS = _MAY_LEAD | frozenset(_TRAILING.split())
"""Each currency as it is written alone."""
USUALLY_AFTER = (SPELLINGS - _MAY_LEAD) | {"€", "₽"}
"""Those that most of their users write after the number."""
DAY_FIRST = frozenset({"£", "€", "₹", "R$"})
"""The currencies of countries that write the day before the month."""

_SIGN = re.compile(SIGN)


def has_sign(text: str) -> bool:
    """True if the text has a sign such as `$` anywhere, and not only letters such as `CHF`."""
    return _SIGN.search(text) is not None
