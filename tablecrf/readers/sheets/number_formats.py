"""What a spreadsheet number format says about a value's meaning. How it rounds is of no interest.

A format changes a stored number (to a date, a code, a word, or another scale) only where all of it is
understood. Otherwise the number stays as it is stored.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecrf.readers.sheets.format_codes import ALWAYS, Condition, Section, Token, sections_of
from tablecrf.values import currencies
from tablecrf.values.marks import FLAG_LETTER, NOTE_SIGNS

Kind = Literal["number", "code", "word", "date", "month", "year", "timestamp", "time", "elapsed"]

_MARK = re.compile(rf"[{NOTE_SIGNS}]+|b|{FLAG_LETTER}|[\[(]\w{{1,2}}[\])]|\w\)", re.IGNORECASE)
_MAGNITUDE = re.compile(
    r"k|m|mm|mn|b|bn|t|tsd|mio|mrd|mil|thousands?|millions?|billions?|千|百万|[ ,.0]*000", re.IGNORECASE
)
# In a number format, any three capitals are a currency's code, and R is the rand.
_CURRENCY_CODE = re.compile(r"[A-Z]{3}|R")
_DECORATION = " \xa0()+-−–△▲"
_THOUSANDS_SEPARATORS = " \xa0\u202f'’,.٬"
_DECIMAL_MARKS = (".", ",", "٫")  # The last is Arabic.
# The codes for years (y, and e, r and b in other calendars), months or minutes, days, hours, seconds, eras,
# weekdays (aaa, nn), quarters and weeks. Some programs write TT and JJ as in German, or ISO's T and Z.
_CALENDAR_WORD = re.compile(
    r"(?:y++|e++|r++|b{2,4}+|m++|d++t?|h++|s++z?|g++|a{3,4}+|n{2,4}+|q++|ww|tt++|jj++|t(?=h))++"
)
_LATIN_WORD = re.compile("[a-zà-ɏ]+")
_THAI_CODES = str.maketrans("วดปชนท", "dmyhms")
_POINT, _COMMA, _PERCENT, _SLASH = (Token("operator", sign) for sign in ".,%/")


class Meaning(NamedTuple):
    """What one section of a format makes of a number."""

    kind: Kind = "number"
    shift: int = 0
    """The power of ten from the stored number to the one shown: 2 for a percentage."""
    unit: str = ""
    marks: tuple[str, ...] = ()
    pattern: tuple[Token, ...] = ()
    """Of a code or a word."""


AS_STORED = Meaning()


class NumberFormat(NamedTuple):
    meanings: tuple[Meaning, ...]
    conditions: tuple[Condition, ...]

    def meaning_of(self, stored: str) -> Meaning:
        if self.conditions[0] is ALWAYS:
            return self.meanings[0]
        for meaning, condition in zip(self.meanings, self.conditions):
            if condition.is_met_by(float(stored)):
                return meaning
        return AS_STORED


GENERAL = NumberFormat((AS_STORED,), (ALWAYS,))


@lru_cache(maxsize=1024)
def parse_format(code: str) -> NumberFormat:
    sections = sections_of(code)
    found = [_meaning(section.tokens) for section in sections]
    # A dash or a blank in place of a figure leaves it a figure, in the unit of the others.
    usual = next((meaning for meaning in found if meaning and meaning.kind != "word"), AS_STORED)
    meanings = [meaning or usual for meaning in found]
    meanings = _on_one_scale(_without_signed_codes(meanings, sections), sections)
    if set(meanings) <= {AS_STORED}:
        return GENERAL
    if len(set(meanings)) == 1 and sections[-1].condition is ALWAYS:
        return NumberFormat((meanings[0],), (ALWAYS,))
    return NumberFormat(tuple(meanings), tuple(section.condition for section in sections))


def _without_signed_codes(meanings: list[Meaning], sections: list[Section]) -> list[Meaning]:
    """A code is never negative, so `"up "0;"down "0` and `+00;-00` show quantities."""
    shows_negatives = (
        len(sections) > 1
        and all(section.condition.bound == 0 for section in sections)
        and any(token.role == "digit" for token in sections[1].tokens)
    )
    # The same pattern twice, as in `00000;00000`, says nothing about signs.
    if not shows_negatives or (meanings[0].kind == "code" and meanings[0] == meanings[1]):
        return meanings
    return [AS_STORED if meaning.kind == "code" else meaning for meaning in meanings]


def _on_one_scale(meanings: list[Meaning], sections: list[Section]) -> list[Meaning]:
    """One column must not hold thousands in some cells and units in others."""
    shifts = {meaning.shift for meaning in meanings if meaning.kind == "number"}
    if len(shifts) < 2 or min(shifts) >= 0:
        return meanings
    first = meanings[0].shift
    if first < 0 and max(shifts) <= 0 and not any(section.states_condition for section in sections):
        # A comma was forgotten in the section for negatives or for zero.
        return [meaning._replace(shift=first) for meaning in meanings]
    # Each size of number has its own scale. Their units went with the scales.
    return [AS_STORED if meaning.shift < 0 else meaning for meaning in meanings]


def _meaning(tokens: list[Token]) -> Meaning | None:
    """None for a section that shows no digits and no word, such as a dash."""
    if kind := _calendar_kind(tokens):
        return Meaning(kind)
    if any(token.role in ("elapsed", "text") for token in tokens):
        return AS_STORED
    places = [at for at, token in enumerate(tokens) if token.role in ("digit", "general")]
    if not places:
        return _word(tokens)
    before, body, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    if _is_code(before, body, after):
        return Meaning("code", pattern=tuple(tokens))
    return _quantity(before, body, after)


def _calendar_kind(tokens: list[Token]) -> Kind | None:
    """The kind of date or time that the section shows, if it shows one."""
    letters = ""
    is_elapsed = False
    for token in tokens:
        if token.role == "elapsed":
            is_elapsed = True
        elif token.role == "word":
            letters += _calendar_letters(token.text)
        elif token.role in ("general", "digit"):
            is_in_time = token.text == "0" and (is_elapsed or _may_precede_zeros(letters))
            if not is_in_time:
                return None
    if is_elapsed:
        return "elapsed"
    has_year = any(letter in letters for letter in "yerb")
    has_day = any(letter in letters for letter in "dantjqw")
    if "h" in letters or "s" in letters:
        return "timestamp" if has_year or has_day else "time"
    if has_day:
        return "date"
    if "m" in letters:
        return "month" if has_year else "date"
    if not has_year:
        return None
    # Quoted text beside a year often stands for its quarter. Other calendars number the years differently.
    return "date" if "q" in _text_of(tokens).lower() or "y" not in letters else "year"


def _calendar_letters(word: str) -> str:
    """The date and time codes in a run of letters, which may have literals without quotes: `yyyy年m月`."""
    word = word.lower()
    if word in ("am/pm", "a/p"):
        return "h"
    if word.translate(_THAI_CODES).isascii():
        word = word.translate(_THAI_CODES)
    return "".join(filter(_CALENDAR_WORD.fullmatch, _LATIN_WORD.findall(word)))


def _may_precede_zeros(letters: str) -> bool:
    """Zeros follow seconds (`mm:ss.00`) or a date (`yyyy-mm-dd 00:00`). After `DM` they are a price."""
    return letters.endswith(("ss", "ms")) or "yy" in letters or "hh" in letters


def _word(tokens: list[Token]) -> Meaning | None:
    """A section such as `"n/a"`. Letters without quotes may be General in another language."""
    if any(token.role == "word" for token in tokens):
        return AS_STORED
    text = _text_of(tokens)
    if not any(map(str.isalpha, text)) or _names_currency(tokens):
        return None
    return Meaning("word", pattern=tuple(tokens))


def _text_of(tokens: list[Token]) -> str:
    """What the tokens print beside the number."""
    return "".join(token.text for token in tokens if token.role in ("literal", "currency", "word")).strip()


def _names_currency(tokens: list[Token]) -> bool:
    if any(token.role == "currency" for token in tokens):
        return True
    text = _text_of(tokens).strip(_DECORATION)
    return bool(_CURRENCY_CODE.fullmatch(text)) or text in currencies.SPELLINGS or currencies.has_sign(text)


def _is_code(before: list[Token], body: list[Token], after: list[Token]) -> bool:
    """Whether the digits name something (00501, 555-0199, FY2024) and do not measure it."""
    if any(token.role in ("word", "currency") for token in before + body + after):
        return False
    if any(token.role == "operator" for token in before + after):
        return False
    operators = [token for token in body if token.role == "operator"]
    if set(operators) - {_POINT} or len(operators) == 1:
        return False
    if _names_currency(after) and not _text_of(after).isalpha():
        return False
    groups = "".join(token.text if token.role == "digit" else " " for token in body).split()
    if len(groups) > 1:
        return _are_parts_of_code(groups, _text_of(body), _text_of(after))
    prefix = _text_of(before)
    if groups and groups[0].count("0") > 1:
        # Three capitals before padded digits, as in INV0042, are no currency.
        return not _names_currency(before) or prefix.isupper()
    return any(map(str.isalpha, prefix)) and not _names_currency(before) and not _MARK.fullmatch(prefix)


def _are_parts_of_code(groups: list[str], between: str, suffix: str) -> bool:
    """Whether literals part the digits of a code, or only draw a decimal point or group thousands."""
    is_padded = groups[0].startswith("00")
    if len(groups) == 2 and between in _DECIMAL_MARKS:
        return is_padded and not suffix
    if any(map(str.isalpha, between)) and not between.isascii():
        return False  # `0"万"0000` groups by ten thousands.
    if between.strip(_THOUSANDS_SEPARATORS + "٫") or is_padded:
        return True
    if len(groups) > 2 and between[-1:] in _DECIMAL_MARKS and between[-1] != between[0]:
        groups = groups[:-1]  # The decimals.
    in_thousands = all(len(group) == 3 for group in groups[1:])
    in_lakhs = groups[0].startswith("#") and len(groups[-1]) == 3 and set(between) == {","}
    return not in_thousands and not in_lakhs


def _quantity(before: list[Token], body: list[Token], after: list[Token]) -> Meaning:
    percents = (before + body + after).count(_PERCENT)
    thousands = 0
    for token in after:
        if token not in (_COMMA, _POINT):
            break
        thousands += token == _COMMA
    if _SLASH in after and not _text_of(after).strip("0123456789"):
        after = []  # The denominator of a fraction such as `# ??/16`.
    if percents > 1 or (thousands and not _is_plain_number(body, percents)):
        return AS_STORED
    if not percents and _draws_own_point(body):
        return AS_STORED
    units, marks = [], []
    for side in (before, after):
        text = _text_of(side)
        bare = text.strip(_DECORATION)
        if thousands and _MAGNITUDE.fullmatch(bare) and not any(token.role == "currency" for token in side):
            # 1.2M is the stored 1,200,000, whereas a bare 1.2 is in the millions that the header names.
            thousands = 0
        elif _names_currency(side):
            units.append(bare)
        elif _MARK.fullmatch(text):
            marks.append(text)
        elif any(character.isalpha() or character in "%‰°" for character in bare):
            units.append(bare)
    if percents:
        units.append("%")
    return Meaning("number", 2 * percents - 3 * thousands, " ".join(units), tuple(marks))


def _draws_own_point(body: list[Token]) -> bool:
    """As `0"."0,"万"` does, which shows the number in ten thousands though it scales by a thousand."""
    if _text_of(body) not in _DECIMAL_MARKS or _POINT in body:
        return False
    last_literal = max(at for at, token in enumerate(body) if token.role == "literal")
    return len(body) - last_literal - 1 != len("000")


def _is_plain_number(body: list[Token], percents: int) -> bool:
    """Whether trailing commas surely mean thousands: not in a percentage, a fraction or a power of ten."""
    is_grouped_by_spaces = not _text_of(body)
    operators = {token for token in body if token.role == "operator"}
    return not percents and is_grouped_by_spaces and operators <= {_POINT, _COMMA}


def fill_pattern(pattern: tuple[Token, ...], digits: str) -> str:
    """Write digits into a code's placeholders from the right. The first takes all that are left."""
    places = [at for at, token in enumerate(pattern) if token.role in ("digit", "general")]
    pieces = [token.text for token in pattern]
    for at in reversed(places):
        taken = digits if at == places[0] else digits[-1:]
        digits = digits[: len(digits) - len(taken)]
        pieces[at] = taken or ("0" if pattern[at].text == "0" else "")
    return "".join(pieces)
