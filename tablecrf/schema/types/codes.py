"""Digits that are not quantities: codes, phone numbers, versions, years in brackets, standard errors."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise

from tablecrf.schema.types.cells import Cells, StaysText
from tablecrf.schema.types.evidence import Setting
from tablecrf.values.dates import POSSIBLE_YEAR
from tablecrf.values.numbers import Numeral

Numerals = Mapping[str, Numeral]

_LEADING_ZERO = re.compile(r"\n[^\d\n.,]*0[ ']?\d")
_VERSION = re.compile(r"11?(?:\.1{1,3})?")
_CODE_WITH_E = re.compile(r"1+[eE]1+")
_YEAR = re.compile(rf"\(?{POSSIBLE_YEAR}(?:\)| ?-)?")
_SHORTEST_PHONE = 7


def refuse_codes(cells: Cells, numerals: Numerals, setting: Setting) -> None:
    """Raise StaysText if reading the column as numbers would change what it says."""
    if _LEADING_ZERO.search("\n" + "\n".join(cells.bare)):
        raise StaysText
    if are_named_codes(cells.forms, setting) or _are_dialled(cells.forms) or _are_versions(cells):
        raise StaysText
    exponents = [form for form, numeral in numerals.items() if numeral.exponent]
    if exponents and all(map(_CODE_WITH_E.fullmatch, exponents)):
        alone = len(exponents) == len(numerals)
        raise StaysText("" if alone else f"{cells.example(exponents)} may be a code or a power of ten")


def are_named_codes(forms: Collection[str], setting: Setting) -> bool:
    """True if the header names a kind of code, and the patterns agree."""
    if not setting.may_name_codes():
        return False
    if all(map(_VERSION.fullmatch, forms)) and any("." in form for form in forms):
        return setting.about("version", "code")
    if any(form.strip("+1 ") for form in forms):
        return False
    widths = {form.count("1") for form in forms}
    return (
        setting.about("code")
        or (min(widths) >= _SHORTEST_PHONE and setting.about("phone"))
        or (len(widths) == 1 and min(widths) >= 4 and setting.about("postcode"))
    )


def _are_dialled(forms: Collection[str]) -> bool:
    # A change of +12345678 has the same form, but changes seldom all have nine digits or more.
    return all(form.count("1") > 8 and not form.strip("+1 ") for form in forms) and "+" in "".join(forms)


def _are_versions(cells: Cells) -> bool:
    """True where 1.10 is not 1.1: it stands beside it, or comes after 1.9."""
    dotted = [form for form in cells.forms if "." in form]
    if not dotted or not all(map(_VERSION.fullmatch, cells.forms)):
        return False
    if len({len(form.partition(".")[2]) for form in dotted}) == 1:
        return False
    texts = cells.of_forms(dotted)
    if re.search(r"\.0\d", " ".join(texts)):
        return False
    present = set(texts)
    if any(text[-1] == "0" and text[:-1] in present for text in texts):
        return True
    steps = [tuple(map(int, text.split("."))) for text in texts]
    in_order = steps in (sorted(steps), sorted(steps, reverse=True))
    return in_order and any(_carries(*sorted(pair)) for pair in pairwise(steps))


def _carries(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    return before[0] == after[0] and before[1] in (8, 9) and after[1] in (10, 11)


def check_negatives(cells: Cells, numerals: Numerals, setting: Setting) -> list[str]:
    """Raise StaysText where brackets, a triangle or a closing dash may be no minus. Gives warnings."""
    signs = {form: n.sign for form, n in numerals.items() if n.negative and n.sign != "minus"}
    if not signs:
        return []
    if all(map(_YEAR.fullmatch, cells.bare)):
        raise StaysText(f"{cells.example(signs)} may be a year or a negative number")
    if "triangle" in signs.values() and not _is_japanese(setting):
        raise StaysText(f"{cells.example(signs)} may be a rise or a negative number")
    bracketed = [form for form, sign in signs.items() if sign == "brackets"]
    if not bracketed:
        return []
    in_money = any(numeral.unit not in ("", "%") for numeral in numerals.values())
    unlike_minus = not in_money and _are_asides(cells, numerals)
    lone_digit = not in_money and bracketed == ["(1)"] and cells.patterns.count("(1)") == 1
    if not unlike_minus and not lone_digit:
        setting.table.has_bracketed_minus = True
        return []
    setting.table.wait()
    if setting.table.has_bracketed_minus:
        return []
    if unlike_minus:
        raise StaysText(f"the brackets of {cells.example(bracketed)} may not be a minus")
    return [f"{cells.example(bracketed)} is read as a negative number, but may point to a footnote"]


def _is_japanese(setting: Setting) -> bool:
    locale = setting.table.chosen or setting.table.declared
    return locale.language == "ja" if locale else any(map(_is_kana_or_kanji, setting.header))


def _is_kana_or_kanji(character: str) -> bool:
    return "\u3040" <= character <= "\u9fff"


def _are_asides(cells: Cells, numerals: Numerals) -> bool:
    """True for a column of `(1)`, `(2)`, and for standard errors, each under its estimate."""
    if all(numeral.sign == "brackets" for numeral in numerals.values()):
        return not any(numeral.separators.strip(".") for numeral in numerals.values())
    bracketed = ["(" in text for text in cells.column if text]
    alternate = len(bracketed) >= 6 and all(bracketed[1::2]) and not any(bracketed[::2])
    return alternate and all("." in form for form in cells.forms)
