"""The words by which a row calls itself a sum or an average."""

import re

_SUM = (
    r"(?:sub|sous|grand)?[- ]?tota(?:l|ls|le|les|li|is|ux|al|lt)|sum|summe|soma|suma|somme|razem|ogółem"
    r"|yhteensä|(?:ins)?gesamt|zusammen|zwischensumme|ensemble|toplam|итого|всего"
)
_SUM_CJK = r"[合小総总總]\s?[計计]|総数|합계|소계"
_ONLY_SUM = re.compile(rf"\W*(?:(?:{_SUM})(?: g[eé]n?[eé]?ral)?|{_SUM_CJK}|計)\W*", re.IGNORECASE)
_SAYS_GRAND = re.compile(
    r"\b(?:grand|overall|g[eé]n[eé]rale?|geral|gesamtsumme|всего)\b|[総总][計计]", re.IGNORECASE
)
_SAYS_RATE = re.compile(
    r"%|\b(?:averages?|avg|ave|mean|median|rates?|ratio|index|per|percent\w*|pct|share|m[eé]di[ao]|promedio|taxa|tasa"
    r"|moyen(?:ne)?|taux|\w*schnitt\w*|quote|средн\w+|max\w*|min(?:imum)?|change|growth|rank|cumulative)\b|平均|率",
    re.IGNORECASE,
)


def is_only_sum(text: str) -> bool:
    """True for `Total` or `Subtotal` alone, which does not say of what."""
    return _ONLY_SUM.fullmatch(text) is not None


def says_grand(text: str) -> bool:
    return _SAYS_GRAND.search(text) is not None


def says_rate(text: str) -> bool:
    """True if the words name an average, a rate or the like, which is not added up."""
    return _SAYS_RATE.search(text) is not None
