"""What one cell says, taken apart. Nothing here decides a value: `columns` does, for a whole column.

    cell      = (quantity | date) [± margin] [(aside)] [marks] | date words
    quantity  = [roughly] [lead] [sign] [currency] number [magnitude] [currency | unit] [letters] [arrow]
    lead      = an arrow, a rank's `#` or `=`, `±`, or an exporter's apostrophe
    number    = digits | fraction | digits spelt with 万 | digits out of a maximum

The digits stay text, since only their column can say whether `1.234` has a decimal mark.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from tablecrf.tidy.units import CUT_SHORT, LETTER_POWERS, SPELT_NUMBER, is_unit, power_of, spelt_value
from tablecrf.values import currencies
from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.dates import read_layout
from tablecrf.values.marks import SUPERSCRIPT_DIGITS, Marks, split_value_marks
from tablecrf.values.numbers import read_numeral
from tablecrf.values.signs import DOWN_ARROWS, LEVEL_ARROWS, UP_ARROWS
from tablecrf.values.vocabulary import any_of, words_for

_LONGEST_CELL = 120
"""Chosen by eye. A longer text is prose, even if it starts with a number."""
_FRACTION_PLACES = Decimal("0.000001")

_ARROW = f"[{UP_ARROWS}{DOWN_ARROWS}{LEVEL_ARROWS}]\ufe0f?"
_VULGAR = "[¼½¾⅐-⅞]"
_QUANTITY = re.compile(
    rf"(?P<roughly>[~≈] ?|(?i:{any_of(words_for('roughly'))})\.? ?"
    # A letter that touches the digits makes a code, as in `C2`, unless they are a year.
    rf"(?:(?<![A-Za-z])|(?<=c)(?=\d{{4}}))(?=[\d{currencies.SIGNS}]))?"
    rf"(?P<lead>{_ARROW}|±|\+/?-|'(?=[-+])|[#№=第]|N[or]\.|T-?(?=\d))? ?"
    r"(?P<prefix>[^\d]{0,9}?)"
    rf"(?:(?P<spelt>{SPELT_NUMBER})"
    rf"|(?:(?P<whole>\d{{1,9}})[ -]?)??(?P<fraction>{_VULGAR}|(?<!\d)\d\d?[/⁄]\d\d?(?![\d/.,]))"
    r"|(?P<digits>(?:(?<![^\W\d])[.,])?\d+(?:[.,' ]\d+)*))"
    rf"(?P<suffix>.*?) ?(?P<arrow>{_ARROW})?"
)
_OUT_OF = re.compile(r"(?:/|out of|von|sur|de|su|из) ?(5|10|20|100)(?:\.0)?(?: stars)?")
_ORDINAL = re.compile(r"(?:st|nd|rd|th|er|re|ère|ème|eme|ᵉʳ?|\.?[ºª]|位|-?й|-?е|ste|de)=?|=", re.IGNORECASE)
_SUFFIX_WORD = re.compile(r"(?:mil mil\w+|[^\W\d_]+)\.?")
_OF = re.compile(r"^(?:de |d'|di |of )")
_PERCENT = re.compile(any_of(words_for("percent")), re.IGNORECASE)
_CURRENCY = re.compile(rf"{currencies.AFTER_NUMBER}(?![^\W\d_]|\.)")
_LETTERS = re.compile(r"[^\W\d_²³¹⁰-⁹¼½¾]{1,20}\.?")
_MARGIN = re.compile(r"(?<=\S) ?\(? ?(?:±|\+/?-) ?")
_ASIDE = re.compile(r"(?<=[^-(\[ ]) ?[(\[]")
_BACKSLASH_MARK = re.compile(r" ?\\\d{1,2}\\?(?:,? ?\\?\d{1,2}\\)*$")
_POWER_BASE = re.compile(r"(?:[^\W\d_]|^10|^2)$")
"""After these a raised digit is no footnote: `km²`, `10⁶`."""
_BRACKETS = re.compile(r"(?:(?:\([^()]*\)|\[[^\[\]]*\]) ?)+")
_AGED = rf"{any_of(words_for('age'))}:? (\d{{1,3}})"
_YEARS_OLD = rf"(\d{{1,3}}) ?{any_of(words_for('years_old'))}"
_AGE = re.compile(rf"\((?:{_AGED}|{_YEARS_OLD})\)(?P<rest>.*)", re.IGNORECASE)
_BEFORE_WORD = re.compile(r"[,;]? (?=[^\W\d])")
_LEADING_SIDE = re.compile(r"(Dr|Cr|DR|CR)\.? (.*)")


@dataclass(slots=True)
class Quantity:
    digits: str
    """The number with its sign or brackets, as the typing of columns reads it."""
    value: Decimal | None = None
    """Of a fraction or a spelt number, which typing cannot read."""
    power: int = 0
    """Of ten, from a magnitude."""
    currency: str = ""
    unit: str = ""
    letters: str = ""
    """A word after the number that only its column can explain: `m`, `K`, `Dr`, `p`, `runs`."""
    is_spaced: bool = False
    """A space stands before `letters`."""
    lead: str = ""
    """An arrow, `±`, `'`, or what makes the number a rank: `#`, `=`, `T`, or an ending such as `st`."""
    slashed: str = ""
    """The text of a plain fraction such as `3/4`, which could also be a date or a score."""
    marks: Marks = ()

    @property
    def full_unit(self) -> str:
        """Such as `kg`, `$` or `$/month`."""
        gap = "" if self.unit.startswith("/") else " "
        return gap.join(filter(None, (self.currency, self.unit)))


@dataclass(slots=True)
class Cell:
    quantity: Quantity | None = None
    date: str = ""
    second: Quantity | None = None
    """A margin, an age, or an aside that is one number."""
    role: str = ""
    """Of the second value, where its place shows it: `margin` or `age`. `words` for those after a date."""
    aside: str = ""
    """The text of the second value, or of a remark in brackets."""
    remark: str = ""
    """What follows an age, such as a place of birth."""
    marks: Marks = ()


def read_cell(text: str, language: str = "") -> Cell | None:
    """The parts of a cell, or None if it is not a number or a date with what may stand round one."""
    if len(text) > _LONGEST_CELL:
        return None
    folded = fold(text)
    bare, marks = _split_marks(folded)
    for read in (_read_alone, _read_with_margin, _read_with_aside, _read_date_and_words):
        if cell := read(bare, language):
            cell.marks += marks
            if cell.aside:
                cell.aside = _as_printed(cell.aside, folded, text)
                cell.remark = _as_printed(cell.remark, folded, text)
            return cell
    return None


def _as_printed(part: str, folded: str, text: str) -> str:
    """A part of the folded text with its own dashes and digits again."""
    start = folded.rfind(part)
    return text[start : start + len(part)] if start >= 0 else part


def _split_marks(folded: str) -> tuple[str, Marks]:
    found = _BACKSLASH_MARK.search(folded) if "\\" in folded else None
    if found and found.start():
        return folded[: found.start()], (found[0].strip(),)
    stem, marks = split_value_marks(folded)
    if marks and marks[0][0] in SUPERSCRIPT_DIGITS and _POWER_BASE.search(stem):
        return stem + marks[0], marks[1:]
    return stem, marks


def _read_alone(bare: str, language: str) -> Cell | None:
    if read_layout(pattern_of(bare)):
        return Cell(date=bare)
    if side := _LEADING_SIDE.fullmatch(bare):
        bare = f"{side[2]} {side[1]}"
    quantity = read_quantity(bare.removesuffix("?"), language)
    if not quantity:
        return None
    return Cell(quantity, marks=("?",) if bare.endswith("?") else ())


def _read_with_margin(bare: str, language: str) -> Cell | None:
    found = _MARGIN.search(bare)
    if not found:
        return None
    rest = bare[found.end() :].removesuffix(")") if "(" in found[0] else bare[found.end() :]
    first, margin = read_quantity(bare[: found.start()], language), read_quantity(rest, language)
    if not first or not margin:
        return None
    is_bare = not (first.full_unit or first.letters or first.power)
    # `7.9 ± 0.4 kg` gives the unit once, for both, but `120 ± 5%` may be a relative margin.
    if is_bare and margin.unit != "%":
        first = replace(margin, digits=first.digits, value=first.value, lead=first.lead, marks=first.marks)
    return Cell(first, second=margin, role="margin", aside=bare[found.start() :].strip())


def _read_with_aside(bare: str, language: str) -> Cell | None:
    found = _ASIDE.search(bare)
    if not found:
        return None
    stem, marks = _split_marks(bare[: found.start()])
    cell, aside = _read_alone(stem, language), bare[found.end() - 1 :]
    if not cell:
        return None
    cell.marks += marks
    if cell.date and (age := _AGE.fullmatch(aside)):
        cell.second, cell.role = Quantity(age[1] or age[2]), "age"
        cell.aside, cell.remark = aside.removesuffix(age["rest"])[1:-1], age["rest"].strip(" ,")
        return cell
    if not _BRACKETS.fullmatch(aside):
        return None  # `7.9 oz (men), 6.6 oz (women)` has two values of equal standing.
    inner = aside[1:-1].strip()
    is_one_aside = not any(bracket in inner for bracket in "()[]")
    cell.aside = inner if is_one_aside else aside
    if is_one_aside:
        cell.second = read_quantity(inner, language)
    return cell


def _read_date_and_words(bare: str, language: str) -> Cell | None:
    """`09/16/2020 as of 09/15/2020`. The longest date counts, so that `2:00 PM` keeps its `PM`."""
    for gap in reversed(list(_BEFORE_WORD.finditer(bare))):
        date = bare[: gap.start()]
        layout = read_layout(pattern_of(date))
        if layout and layout.calendar and (layout.clock or date[-1].isdigit()):
            return Cell(date=date, aside=bare[gap.end() :], role="words")
    return None


def read_quantity(bare: str, language: str = "") -> Quantity | None:
    """The parts of a text that is one number, with its sign, magnitude and unit."""
    numeral = read_numeral(pattern_of(bare))
    if numeral and numeral.sign != "triangle":  # What typing reads as it is.
        is_money = numeral.unit not in ("", "%", "‰")
        digits = _signed(bare[numeral.start : numeral.end], numeral.sign, is_money)
        return Quantity(digits, currency=numeral.unit) if is_money else Quantity(digits, unit=numeral.unit)
    found = _QUANTITY.fullmatch(bare)
    if not found:
        return None
    prefix, suffix = found["prefix"], found["suffix"]
    closing = ""
    if "(" in prefix and ")" in suffix:  # Accounts write a negative `$(1.2) million` or `(1.2%)`.
        closing, suffix = ")", suffix.replace(")", "", 1)
    quantity = Quantity("", lead=found["lead"] or found["arrow"] or "")
    if found["roughly"]:
        quantity.marks = (found["roughly"].strip(),)
    if found["lead"] and found["arrow"]:
        quantity.marks += (found["arrow"],)
    if not _read_suffix(quantity, suffix, language, is_money=currencies.has_sign(prefix)):
        return None
    if not _ending_fits(quantity.lead, found["digits"] or ""):
        return None
    numeral = read_numeral(pattern_of(prefix + (found["digits"] or "1") + closing))
    if not numeral or numeral.sign == "triangle" or (numeral.unit and quantity.currency):
        return None
    if numeral.unit == "%":
        quantity.unit = "%"
    elif numeral.unit:
        quantity.currency = numeral.unit
    if found["digits"]:
        quantity.digits = _signed(found["digits"], numeral.sign, bool(quantity.currency))
        return quantity
    value: Decimal | None
    if found["spelt"] and CUT_SHORT.search(found["spelt"]):
        return None
    if found["spelt"]:  # Kept in thousands, as any other number that has a magnitude.
        value, quantity.power = spelt_value(found["spelt"]) / 1000, 3
    else:
        value = _read_fraction(quantity, found)
    if value is None:
        return None
    quantity.value = -value if numeral.negative else value
    quantity.digits = f"{quantity.value:f}"
    return quantity


def _ending_fits(lead: str, digits: str) -> bool:
    """False for `12st`, which is a weight in stones and no ordinal."""
    last = {"st": "1", "nd": "2", "rd": "3"}.get(lead.lower())
    return last is None or (digits.endswith(last) and not digits.endswith(f"1{last}"))


def _signed(digits: str, sign: str, is_money: bool) -> str:
    if sign == "brackets" and not is_money:
        return f"({digits})"  # Typing decides whether these are a minus.
    return {"": "", "plus": "+"}.get(sign, "-") + digits


def _read_fraction(quantity: Quantity, found: re.Match[str]) -> Decimal | None:
    """The value of `1 ¼` or `3/4`. Where it has to be rounded, the fraction is kept as a mark."""
    above, below = map(int, re.split("[/⁄]", unicodedata.normalize("NFKC", found["fraction"])))
    is_slashed = "/" in found["fraction"]
    if is_slashed and not found["whole"]:
        quantity.slashed = found["fraction"]
    if not below or (above >= below and not quantity.slashed):
        return None
    exact = int(found["whole"] or 0) + Decimal(above) / below
    rounded = exact.quantize(_FRACTION_PLACES)
    if rounded == exact:
        return exact
    quantity.marks += (found["fraction"],)
    return rounded


def _read_suffix(quantity: Quantity, suffix: str, language: str, *, is_money: bool) -> bool:
    """Fill in what follows the number. False if that is not only a magnitude, a currency and a unit."""
    if not suffix:
        return True
    parts = _suffix_parts(suffix, language, is_money)
    if not parts:
        return False
    quantity.power, quantity.currency, quantity.unit = parts.power, parts.currency, parts.unit
    quantity.letters, quantity.is_spaced = parts.letters, suffix.startswith(" ")
    quantity.lead = quantity.lead or parts.lead
    return True


@lru_cache(maxsize=4096)
def _suffix_parts(suffix: str, language: str, is_money: bool) -> Quantity | None:
    if _ORDINAL.fullmatch(suffix):
        return Quantity("", lead=suffix)
    parts, rest = Quantity(""), suffix.strip()
    if out_of := _OUT_OF.fullmatch(rest):
        return Quantity("", unit=f"/{out_of[1]}")
    word = _SUFFIX_WORD.match(rest)
    if word and (power := power_of(word[0], language, is_money=is_money)):
        parts.power, rest = power, _OF.sub("", rest[word.end() :].strip())
    elif word and word[0] in LETTER_POWERS and _CURRENCY.match(after := rest[word.end() :].strip()):
        parts.power, rest = LETTER_POWERS[word[0]], after  # `4,2 M€`
    if currency := _CURRENCY.match(rest):
        parts.currency, rest = currency[0], rest[currency.end() :].strip()
    if rest in ("%", "‰") or is_unit(rest, is_money=is_money or bool(parts.currency)):
        parts.unit = rest
    elif _PERCENT.fullmatch(rest):
        parts.unit = "%"
    elif _LETTERS.fullmatch(rest.removeprefix("%").strip()):
        parts.unit, parts.letters = "%" * rest.startswith("%"), rest.removeprefix("%").strip()
    elif rest not in ("", "."):
        return None
    return parts
