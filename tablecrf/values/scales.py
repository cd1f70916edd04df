"""Finds where a text says that figures are in thousands, millions or billions.

`$ millions` and `(1,000)` state a scale. `$40 million`, `per thousand` and `Thousand Oaks` do not.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from tablecrf.values import currencies
from tablecrf.values.dates import YEAR
from tablecrf.values.vocabulary import Meaning, any_of, is_unspaced, mention_of, words_for

_FACTORS: dict[Meaning, int] = {"thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}
_WORD_FACTORS = {word: factor for meaning, factor in _FACTORS.items() for word in words_for(meaning)}
_LETTER_FACTORS = {"k": 1_000, "m": 1_000_000, "mm": 1_000_000, "b": 1_000_000_000}

_MONEY = rf"(?:(?-i:{currencies.BEFORE_NUMBER}|{currencies.AFTER_NUMBER})|{any_of(words_for('money'))})"
_IN = rf"\b{any_of(words_for('in'))}"
_ZEROS = r"000(?:[,.' ]000){0,2}"
_WORD = rf"(?P<word>{mention_of(words_for(*_FACTORS))})"
_LETTER = rf"(?<={currencies.SIGN}) ?(?P<letter>{any_of(list(_LETTER_FACTORS))})\b"
"""`£m`"""
_BARE_ZEROS = rf"(?:(?<![\w,.])['’]|(?<=[(\[{currencies.SIGNS}])|(?<=in ))(?P<zeros>{_ZEROS})(?![\d,.])"
"""`$'000`, `(000s)`"""
_ONE_AND_ZEROS = (
    rf"(?:(?<=[(\[])\$?|\b[x×] ?|{_IN} )1[,.' ]?(?P<one>{_ZEROS})(?=s?[)\]]|$| (?!or |to |and )[^\W\d])"
)
"""`(1,000)`, `x 1000`, `(1,000 tons)`, but not `(1,000 or more)`"""
_SCALE = re.compile("|".join([_WORD, _LETTER, _BARE_ZEROS, _ONE_AND_ZEROS]), re.IGNORECASE)

_NOT_A_SCALE_AFTER = re.compile(
    rf"(?:(?<!\d)(?!{YEAR} )\d+ ?|\b(?:a|one|half|{any_of(words_for('per'))}) \(?|/ ?)\Z", re.IGNORECASE
)
"""An amount (`40 million`, but not `2024 millions`) or a rate (`per million`)."""
_PART_OF_A_NAME = re.compile(r"\w+-\w|[A-Z][a-z]+[dn] [A-Z][a-z]+$")
"""`Million-dollar homes`, `Thousand Oaks`"""
_LEAD_IN = re.compile(rf"(?:{_IN} (?:{_MONEY} ?)?|{_MONEY} ?|[(\[（:：] ?)\Z", re.IGNORECASE)
_UNIT_FOLLOWS = re.compile(rf"\.?(?:$|[,;)\]]| (?:of |de |d'|di )?(?:\S+ ){{0,3}}{_MONEY})", re.IGNORECASE)
_CLAUSE_START = re.compile(r".*[(\[（,;:：.–—-]")
_GENERAL_SUBJECT = re.compile(
    rf"(?:\s|{_MONEY}|\b{any_of(words_for('amounts', 'in'))}\b|\d{{4}}\b)*+", re.IGNORECASE
)
_MENTIONS_MONEY = re.compile(rf"{currencies.SIGN}|{mention_of(words_for('money'))}", re.IGNORECASE)
_EXCEPTION = re.compile(mention_of(words_for("except")), re.IGNORECASE)
_RATE = r"(?<!\bas) per (?!(?:the|above|below|books|balance|statements?)\b)\w"
"""`per share`. In `Cash per the balance sheet` and `Total per above`, the word means "according to"."""
_OTHER_MEASURE = re.compile(
    rf"(?<![\d ]) ?%|(?<!\d )(?:{mention_of(words_for('percent'))})|{_RATE}|\bEPS\b", re.IGNORECASE
)
_CONTEXT = 40
"""How many characters around a scale are read. It only bounds the work."""


class Statement(NamedTuple):
    """One mention of a scale."""

    factor: int
    is_plain: bool
    """It is a scale even in running text, as `in millions` is. `Sales millions` is one only in a header."""
    is_general: bool
    """It is said of all figures (`Amounts in millions`), and not of some (`shares in thousands`)."""
    leads: bool
    """It is in the text's first clause."""
    is_of_money: bool


@lru_cache(maxsize=4096)
def scale_statements(text: str) -> tuple[Statement, ...]:
    statements = []
    for match in _SCALE.finditer(text):
        before, after = text[max(match.start() - _CONTEXT, 0) : match.start()], text[match.end() :]
        if _NOT_A_SCALE_AFTER.search(before):
            continue
        word = match["word"]
        if word and _PART_OF_A_NAME.match(text, match.start()) and not _UNIT_FOLLOWS.match(after):
            continue
        if word and word.casefold() == "miles" and not (_LEAD_IN.search(before) and after.startswith(" de ")):
            continue  # Spanish for thousands, but more often a distance.
        stands_alone = not before.rpartition(", ")[2] and _UNIT_FOLLOWS.match(after)
        is_plain = not word or is_unspaced(word) or _LEAD_IN.search(before) or stands_alone
        is_general = _GENERAL_SUBJECT.fullmatch(_CLAUSE_START.sub("", before))
        statements.append(
            Statement(
                _factor(match),
                is_plain=bool(is_plain),
                is_general=bool(is_general),
                leads=not _CLAUSE_START.match(before),
                is_of_money=bool(_MENTIONS_MONEY.search(before + match[0] + after[:_CONTEXT])),
            )
        )
    return tuple(statements)


def _factor(match: re.Match[str]) -> int:
    if match["word"]:
        return next(factor for word, factor in _WORD_FACTORS.items() if _same(word, match["word"]))
    if match["letter"]:
        return _LETTER_FACTORS[match["letter"].casefold()]
    zeros = (match["zeros"] or match["one"]).count("0")
    return int(10**zeros)


def _same(word: str, found: str) -> bool:
    """As the pattern compared them: `casefold` and IGNORECASE differ on a dotless ı."""
    return re.fullmatch(re.escape(word), found, re.IGNORECASE) is not None


def makes_exception(text: str) -> bool:
    """True for `except per share amounts` or `unless noted`."""
    return _EXCEPTION.search(text) is not None


def names_other_measure(text: str) -> bool:
    """True for a label such as `Earnings per share` or `Margin (%)`, whose figures no scale applies to."""
    return _OTHER_MEASURE.search(text) is not None
