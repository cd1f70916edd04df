"""Finds where a text says that figures are in thousands, millions or billions.

`$ millions` and `(1,000)` state a scale. `$40 million`, `per thousand` and `Thousand Oaks` do not.
"""

import re
from collections.abc import Sequence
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
_LETTER = rf"(?<={currencies.SIGN}) ?(?P<letter>{any_of(list(_LETTER_FACTORS))})\b(?!\$)"
"""`£m`"""
_BARE_ZEROS = rf"(?:(?<![\w,.])['’]|(?<=[(（\[{currencies.SIGNS}])|(?<=in ))(?P<zeros>{_ZEROS})(?![\d,.])"
"""`$'000`, `(000s)`"""
_ONE_AND_ZEROS = (
    rf"(?:(?<=[(（\[])\$?|\b[x×] ?|{_IN} )1[,.' ]?(?P<one>{_ZEROS})(?=s?[)）\]]|$| (?!or |to |and )[^\W\d])"
)
"""`(1,000)`, `x 1000`, `(1,000 tons)`, but not `(1,000 or more)`"""
_SCALE = re.compile("|".join([_WORD, _LETTER, _BARE_ZEROS, _ONE_AND_ZEROS]), re.IGNORECASE)

_NOT_A_SCALE_AFTER = re.compile(
    rf"(?:(?<!\d)(?!{YEAR} )\d+ ?|\b(?:a|one|half|{any_of(words_for('per'))}) \(?|/ ?)\Z", re.IGNORECASE
)
"""An amount (`40 million`, but not `2024 millions`) or a rate (`per million`)."""
_PART_OF_A_NAME = re.compile(r"\w+-\w|[A-Z][a-z]+[dn] [A-Z][a-z]+$")
"""`Million-dollar homes`, `Thousand Oaks`"""
# These four are slow to compile, and few documents need them, so `re` does that on their first use.
_LEAD_IN = rf"(?i)(?:{_IN} (?:{_MONEY} ?)?|{_MONEY} ?|[(\[（:：] ?)\Z"
_UNIT_FOLLOWS = rf"(?i)\.?(?:$|[,;)\]]| (?:of |de |d'|di )?(?:\S+ ){{0,3}}{_MONEY})"
_GENERAL_SUBJECT = rf"(?i)(?:\s|{_MONEY}|\b{any_of(words_for('amounts', 'in'))}\b|\d{{4}}\b)*+"
_MENTIONS_MONEY = rf"(?i){currencies.SIGN}|{mention_of(words_for('money'))}"

_CLAUSE_START = re.compile(r".*[(\[（,;:：.–—-]")
_EXCEPTION = re.compile(mention_of(words_for("except")), re.IGNORECASE)
_RATE = r"(?<!\bas) per (?!(?:the|above|below|books|balance|cash|statements?)\b)\w"
"""`per share`. In `Cash per the balance sheet` and `Total per above`, the word means "according to"."""
_OTHER_MEASURE = re.compile(
    rf"(?<![\d ]) ?[%％]|(?<!\d )(?:{mention_of(words_for('percent'))})|{_RATE}|\bEPS\b", re.IGNORECASE
)
_SHARES = re.compile(
    r"(?<!per[- ])(?<!per common )\b(?:shares?(?![- ]?(?:based|holder|owner|of|rep))|units|options|RSUs)\b",
    re.IGNORECASE,
)
_NUMBER_OF_SHARES = re.compile(
    r"\b(?:average|number of|diluted|basic|in)\b.*\bshares\b|\bshares (?:used|outstanding)"
    r"|effect of dilutive",
    re.IGNORECASE,
)
_TAKINGS = re.compile(
    r"\b(?:sales|revenue|turnover|profit|income|earnings|budget|assets|gdp)s?\b", re.IGNORECASE
)
_PAY = re.compile(r"\b(?:income|earnings|budget|costs|expenses|expenditure|spending)", re.IGNORECASE)
"""What may be paid to people, and so be divided by who gets it."""
_PEOPLE = re.compile(r"(?:total )?(?:employees|staff|workers|workforce|ftes?|population)", re.IGNORECASE)
_THINGS = re.compile(r"(?:total )?(?:stores|shops|branches|outlets|customers|orders|units)", re.IGNORECASE)
_AND = re.compile(r"[,;]| and | or ")
_FILLERS = {*words_for("amounts", "in"), "for", "of", "the", "number", "which", "as", "information"}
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
    subject: str
    """The text since the mention before it."""


class Rule(NamedTuple):
    """What the lines round a table say of the scale of its figures."""

    factor: int
    of_shares: int
    has_exceptions: bool
    exceptions: tuple[tuple[frozenset[str], int], ...]
    """The words of each thing that has another scale, such as `useful life`, and that scale."""
    counts: frozenset[str] = frozenset()
    """The headers of the columns that it does not speak of."""

    def of_exception(self, label: str) -> int | None:
        """A label that quotes a figure, as `Stock, $0.25 par value` does, only describes its row."""
        if not self.exceptions or any(map(str.isdigit, label)):
            return None
        stems = _stems(label)
        return next((factor for words, factor in self.exceptions if words <= stems), None)


@lru_cache(maxsize=4096)
def scale_statements(text: str) -> tuple[Statement, ...]:
    statements, start = [], 0
    for match in _SCALE.finditer(text):
        before, after = text[max(match.start() - _CONTEXT, 0) : match.start()], text[match.end() :]
        if _NOT_A_SCALE_AFTER.search(before):
            continue
        word = match["word"]
        is_led_in, unit_follows = re.search(_LEAD_IN, before), re.match(_UNIT_FOLLOWS, after)
        if word and _PART_OF_A_NAME.match(text, match.start()) and not unit_follows:
            continue
        if word and word.casefold() == "miles" and not (is_led_in and after.startswith(" de ")):
            continue  # Spanish for thousands, but more often a distance.
        stands_alone = not before.rpartition(", ")[2] and unit_follows
        is_plain = not word or is_unspaced(word) or is_led_in or stands_alone
        is_general = re.fullmatch(_GENERAL_SUBJECT, _CLAUSE_START.sub("", before))
        statements.append(
            Statement(
                _factor(match),
                is_plain=bool(is_plain),
                is_general=bool(is_general),
                leads=not _CLAUSE_START.match(before),
                is_of_money=bool(re.search(_MENTIONS_MONEY, before + match[0] + after[:_CONTEXT])),
                subject=text[start : match.start()],
            )
        )
        start = match.end()
    return tuple(statements)


def read_rule(title: str, lines: Sequence[str], *, is_heading: bool = False) -> Rule | None:
    """The one scale that some texts state for all figures, with its exceptions.

    A title speaks of the table whatever it names, and in a heading even `Sales millions` is a scale.
    """
    factors: set[int] = set()
    others: list[tuple[str, int]] = []
    """Each thing that has a scale of its own, which is 1 for one that is only excepted."""
    is_of_money = has_exceptions = False
    for text in (title, *lines):
        statements = [each for each in scale_statements(text) if each.is_plain or is_heading]
        for each in statements:
            is_first = each is statements[0]
            subject = _CLAUSE_START.sub("", each.subject) if is_first else _EXCEPTION.split(each.subject)[-1]
            is_of_shares = not is_heading and _SHARES.search(subject)
            is_for_all = (each.is_general or text is title) and not is_of_shares
            if is_for_all or (is_first and is_of_shares and " and " in subject):  # `Dollars and shares in`
                factors.add(each.factor)
                is_of_money |= each.is_of_money
            if not is_for_all:
                others.append((subject, each.factor))
        if (statements or text.startswith(("(", "["))) and (excepted := _EXCEPTION.search(text)):
            has_exceptions = True
            others += [(phrase, 1) for phrase in _AND.split(text[excepted.end() :].partition(")")[0])]
    of_shares = next((factor for subject, factor in others if _SHARES.search(subject)), None)
    if len(factors) > 1 or not (factors or (of_shares or 1) > 1):
        return None
    factor = factors.pop() if factors else 1
    exceptions = tuple(
        (_stems(subject), own) for subject, own in others if _stems(subject) - {"per", "share"}
    )
    has_exceptions |= any(own != factor for _, own in others)
    return Rule(factor, of_shares or (1 if is_of_money else factor), has_exceptions, exceptions)


def rule_for_some(title: str, headers: Sequence[str]) -> Rule | None:
    """`Towns (population in thousands)` scales only the columns that it names, if it names any."""
    statements = scale_statements(title)
    if len(statements) != 1 or statements[0].leads or statements[0].is_general or not statements[0].is_plain:
        return None
    words = _stems(_CLAUSE_START.sub("", statements[0].subject))
    if not 0 < sum(words <= _stems(header) for header in headers) < len(headers):
        return None
    return Rule(1, 1, has_exceptions=False, exceptions=((words, statements[0].factor),))


def counts_beside(title: str, headers: Sequence[str]) -> frozenset[str]:
    """The headers that plainly count something else than `Sales (in thousands)` does: `Employees`.

    `Stores` may head the sales of the stores, and `Staff` a budget's wages or the earnings of the staff,
    unless the measure has columns of its own.
    """
    measure = _TAKINGS.search(title)
    if not measure or not scale_statements(title) or _PEOPLE.search(title):
        return frozenset()
    has_own_column = _stems(measure[0]) in map(_stems, headers)
    counts: set[str] = set()
    if has_own_column or any(re.fullmatch(YEAR, header) for header in headers) or not _PAY.search(title):
        counts.update(filter(_PEOPLE.fullmatch, headers))
    if has_own_column and not _THINGS.search(title):
        counts.update(filter(_THINGS.fullmatch, headers))
    return frozenset(counts)


def _stems(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]+", text.lower())
    return frozenset(word.removesuffix("s") for word in words if word not in _FILLERS)


def counts_shares(text: str, *, loosely: bool = False) -> bool:
    """True for a number of shares. Only `loosely` for `Shares repurchased`, which is as often their cost."""
    if loosely and _SHARES.search(text):
        return True
    return _NUMBER_OF_SHARES.search(text) is not None and not any(map(str.isdigit, text))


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


def names_other_measure(text: str) -> bool:
    """True for a label such as `Earnings per share` or `Margin (%)`, whose figures no scale applies to."""
    return _OTHER_MEASURE.search(text) is not None
