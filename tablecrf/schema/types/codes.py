"""Digits that are not quantities: codes, phone numbers, versions, years in brackets, standard errors."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Literal

from tablecrf.messages import Harm
from tablecrf.schema.types.cells import Cells, Doubt, StaysText, quote, refusal
from tablecrf.schema.types.evidence import Setting
from tablecrf.values.dates import POSSIBLE_YEAR
from tablecrf.values.numbers import Numeral
from tablecrf.values.signs import says_change, triangle_is_minus

Numerals = Mapping[str, Numeral]
"""How the numbers of each pattern are printed."""
Brackets = Literal["none", "minus", "aside", "footnote"]

_LEADING_ZERO = re.compile(r"\n[^\d\n.,]*0[ ']?\d")
_VERSION = re.compile(r"11?(?:\.1{1,3})?")
_CODE_WITH_E = re.compile(r"1+[eE]1+")
_YEAR = re.compile(rf"\(?{POSSIBLE_YEAR}(?:\)| ?-)?")
_PLAIN_SIGNS = ("", "plus", "minus")
# In digits. These were chosen by eye.
_SHORTEST_POSTCODE = 4
_SHORTEST_PHONE = 7
_SHORTEST_INTERNATIONAL_PHONE = 9
_FEWEST_STANDARD_ERRORS = 3


def refuse_codes(cells: Cells, numerals: Numerals, setting: Setting) -> None:
    """Raise StaysText if reading the column as numbers would change what it says."""
    if _LEADING_ZERO.search("\n" + "\n".join(cells.bare)):
        raise StaysText
    if are_named_codes(cells.forms, setting) or _are_dialled(cells.forms) or _are_versions(cells):
        raise StaysText
    exponents = [form for form, numeral in numerals.items() if numeral.exponent]
    if exponents and all(map(_CODE_WITH_E.fullmatch, exponents)):
        if len(exponents) == len(numerals):
            raise StaysText
        raise refusal(cells.printed(exponents), "may be a code or a power of ten")


def are_named_codes(forms: Collection[str], setting: Setting) -> bool:
    """True if the header names a kind of code, and the patterns agree."""
    if not setting.may_name_codes():
        return False
    if all(map(_VERSION.fullmatch, forms)) and any("." in form for form in forms):
        return setting.about("version", "code")
    if any(form.strip("+1 ") for form in forms):
        return False
    widths = {form.count("1") for form in forms}
    if setting.about("phone") and min(widths) >= _SHORTEST_PHONE:
        return True
    if setting.about("postcode") and len(widths) == 1 and min(widths) >= _SHORTEST_POSTCODE:
        return True
    return setting.about("code")


def _are_dialled(forms: Collection[str]) -> bool:
    """True for phone numbers. A change of +12345678 looks the same, but changes are seldom all so long."""
    if not all(form.count("1") >= _SHORTEST_INTERNATIONAL_PHONE for form in forms):
        return False
    return "+" in "".join(forms) and not any(form.strip("+1 ") for form in forms)


def _are_versions(cells: Cells) -> bool:
    """True where 1.10 is not 1.1: it stands beside it, or comes after 1.9."""
    dotted = [form for form in cells.forms if "." in form]
    if not dotted or not all(map(_VERSION.fullmatch, cells.forms)):
        return False
    counts_of_decimals = {len(form.partition(".")[2]) for form in dotted}
    if len(counts_of_decimals) == 1:
        return False
    texts = cells.of_forms(dotted)
    if re.search(r"\.0\d", " ".join(texts)):
        return False  # No version is 1.05.
    present = set(texts)
    if any(text[-1] == "0" and text[:-1] in present for text in texts):
        return True
    steps = [tuple(map(int, text.split("."))) for text in texts]
    in_order = steps in (sorted(steps), sorted(steps, reverse=True))
    return in_order and any(_carries(*sorted(pair)) for pair in pairwise(steps))


def _carries(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """True for the step from 1.9 to 1.10."""
    return before[0] == after[0] and before[1] in (8, 9) and after[1] in (10, 11)


def refuse_false_negatives(cells: Cells, numerals: Numerals, setting: Setting) -> None:
    """Raise StaysText where `(1998)` or `1998-` may be a year, or a triangle a rise."""
    signs = {form: numeral.sign for form, numeral in numerals.items() if numeral.sign not in _PLAIN_SIGNS}
    if not signs:
        return
    if all(map(_YEAR.fullmatch, cells.bare)):
        raise refusal(cells.printed(signs), "may be a year or a negative number")
    language = setting.table.locale.language if setting.table.locale else ""
    if "triangle" in signs.values() and not triangle_is_minus(language, setting.header):
        raise refusal(cells.printed(signs), "may be a rise or a negative number")


def meaning_of_brackets(cells: Cells, numerals: Numerals) -> Brackets:
    """What the brackets around some numbers seem to mean, going by their own column."""
    bracketed = _bracketed(numerals)
    if not bracketed:
        return "none"
    if any(numeral.unit not in ("", "%") for numeral in numerals.values()):
        return "minus"  # As accounts write sums of money.
    if _are_asides(cells, numerals):
        return "aside"
    if bracketed == ["(1)"] and cells.patterns.count("(1)") == 1:
        return "footnote"
    return "minus"


def check_doubtful_brackets(
    cells: Cells, numerals: Numerals, brackets: Brackets, setting: Setting
) -> list[Doubt]:
    """Warnings about brackets that may be no minus, or StaysText. Another column's minus ends the doubt."""
    if brackets not in ("aside", "footnote") or setting.table.has_bracketed_minus:
        return []
    texts = cells.printed(_bracketed(numerals))
    if brackets == "aside" or (setting.about("count") and not says_change(setting.header)):
        raise StaysText(f"the brackets of {quote(texts[0])} may not be a minus", texts)
    if says_change(setting.header):
        return []
    text = f"{quote(texts[0])} is read as a negative number, but may point to a footnote"
    return [Doubt(Harm.WRONG, "doubtful brackets", text, texts)]


def _bracketed(numerals: Numerals) -> list[str]:
    return [form for form, numeral in numerals.items() if numeral.sign == "brackets"]


def _are_asides(cells: Cells, numerals: Numerals) -> bool:
    """True for a column of `(1)`, `(2)`, and for standard errors, each under its estimate."""
    if all(numeral.sign == "brackets" for numeral in numerals.values()):
        return not any(numeral.separators.strip(".") for numeral in numerals.values())
    bracketed = ["(" in text for text in cells.column if text]
    alternate = (
        len(bracketed) >= 2 * _FEWEST_STANDARD_ERRORS and all(bracketed[1::2]) and not any(bracketed[::2])
    )
    return alternate and all("." in form for form in cells.forms)
