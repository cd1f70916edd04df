"""A column of numbers: its decimal mark, its unit, and whether it is whole."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from typing import cast

from tablecrf.grid import Value
from tablecrf.messages import Harm
from tablecrf.schema.types.cells import Cells, Doubt, Reader, Reading, StaysText, clash, refusal
from tablecrf.schema.types.codes import (
    Brackets,
    Numerals,
    check_doubtful_brackets,
    meaning_of_brackets,
    refuse_codes,
    refuse_false_negatives,
)
from tablecrf.schema.types.decimal_mark import DecimalMark, Span, decimal_mark_of_aggregate
from tablecrf.schema.types.evidence import Setting
from tablecrf.table import ColumnType
from tablecrf.values.characters import pattern_of
from tablecrf.values.conversion import INTEGERS
from tablecrf.values.marks import Marks
from tablecrf.values.numbers import Numeral, read_numeral

_PROPORTIONS = {"%", "‰"}
_SAFE_DIGITS = 18
"""Every number of this many digits fits in 64 bits."""
_SHORTEST_IDENTIFIER = 16
"""The digits of a payment card."""


def survey_numbers(cells: Cells, numerals: Numerals, setting: Setting) -> Reader:
    """Refuse digits that are no quantities, and tell the table how these numbers are written."""
    brackets: Brackets = "none"
    if not setting.forced:
        refuse_codes(cells, numerals, setting)
        refuse_false_negatives(cells, numerals, setting)
        brackets = meaning_of_brackets(cells, numerals)
    if brackets == "minus":
        setting.table.has_bracketed_minus = True
    mark = DecimalMark(cells, numerals, setting)
    if brackets in ("none", "minus"):  # Otherwise the column may yet stay text.
        mark.tell_table()
    setting.table.units.update(numeral.unit for numeral in numerals.values() if numeral.unit)

    def read() -> Reading:
        doubts = check_doubtful_brackets(cells, numerals, brackets, setting)
        point = mark.decide(doubts)
        unit = _choose_unit(
            cells, {form: numeral.unit for form, numeral in numerals.items()}, setting, doubts
        )
        whole = not any(point in numeral.separators or numeral.exponent for numeral in numerals.values())
        values = _values(cells, numerals, point, int if whole else Decimal)
        if whole and setting.forced != "decimal" and max(map(len, cells.forms)) > _SAFE_DIGITS:
            _refuse_long_integers(cells, values, setting)
        # Records without a separator say nothing of the decimal mark.
        shows_point = any(set(numeral.separators) & {".", ","} for numeral in numerals.values())
        span = cache(lambda: (min(values), max(values)))
        read_aggregate = partial(
            _read_aggregate, span=span, point=point if shows_point else None, unit=unit, setting=setting
        )
        kind: ColumnType = "integer" if whole else "decimal"
        return Reading(kind, cast("list[Value]", values), read_aggregate, unit, doubts)

    return read


def _values(
    cells: Cells, numerals: Numerals, point: str, build: Callable[[str], int | Decimal]
) -> list[int | Decimal]:
    """Most columns need only lose some characters, which is done for all the texts at once."""
    ornaments = set("".join(numerals)) - {"1", "-", "(", point}

    def stripped(texts: list[str]) -> list[str]:
        plain = joined = "\n".join(texts)
        for character in ornaments:
            plain = plain.replace(character, "")
        plain = plain.replace("(", "-").replace(",", ".")
        return texts if plain == joined else plain.split("\n")

    # What holds for a pattern holds for all its texts.
    if stripped(list(numerals)) == [numeral.plain(form, point) for form, numeral in numerals.items()]:
        return list(map(build, stripped(cells.bare)))
    return [build(_plain(numerals[form], bare, point)) for bare, form in zip(cells.bare, cells.patterns)]


def _plain(numeral: Numeral, bare: str, point: str) -> str:
    """The number as Python writes it, and without an exponent."""
    plain = numeral.plain(bare, point)
    return f"{Decimal(plain):f}" if numeral.exponent else plain


def _refuse_long_integers(cells: Cells, values: list[int | Decimal], setting: Setting) -> None:
    for text, value in zip(cells.texts, values):
        if int(value) not in INTEGERS:
            are_identifiers = all(
                form.isdigit() and len(form) >= _SHORTEST_IDENTIFIER for form in cells.forms
            )
            if are_identifiers and not setting.forced:
                raise StaysText  # Nobody expects these to be numbers, so there is no warning.
            raise refusal([text], "is too large for a 64-bit integer")


def _read_aggregate(
    bare: str, span: Span, point: str | None, unit: str | None, setting: Setting
) -> tuple[Value, Marks]:
    numeral = read_numeral(pattern_of(bare))
    if not numeral or (unit and numeral.unit and numeral.unit != unit):
        raise ValueError(bare)
    if not numeral.ambiguous:
        point = numeral.points[0]
    point = point or decimal_mark_of_aggregate(bare, numeral, span, setting)
    value = Decimal(_plain(numeral, bare, point))
    if numeral.unit and not unit:
        return value, (numeral.unit,)
    return value, ()


def _choose_unit(cells: Cells, units: dict[str, str], setting: Setting, doubts: list[Doubt]) -> str | None:
    """The column's unit, given that of each pattern. A unit that only some values have is also their mark."""
    distinct = list(dict.fromkeys(filter(None, units.values())))
    if not distinct:
        return None
    plain = [form for form, unit in units.items() if not unit]
    # Zero is the same in every unit.
    if len(distinct) == 1 and not re.search("[1-9]", "".join(cells.of_forms(plain) if plain else ())):
        return distinct[0]
    shared = len(distinct) == 1 and (
        distinct[0] not in _PROPORTIONS or _stands_for_all(cells, units, setting)
    )
    if not shared:
        one = cells.printed(form for form, unit in units.items() if unit == distinct[0])
        other = cells.printed(form for form, unit in units.items() if unit != distinct[0])
        differ = clash(one[0], other[0], "units")
        if not setting.forced:
            raise differ
        doubts.append(Doubt(Harm.WRONG, "mixed units", f"{differ}, which are kept as marks", differ.texts))
    for text, pattern in zip(cells.texts, cells.patterns):
        if units[pattern]:
            cells.add_mark(text, units[pattern])
    return distinct[0] if shared else None


def _stands_for_all(cells: Cells, units: dict[str, str], setting: Setting) -> bool:
    """True if a percent sign is printed once for the column, at its top or in its header, as accounts do."""
    if "%" in setting.header:
        return True
    plain = [form for form, unit in units.items() if not unit]
    has_thousands = any("1111" in form or ",111" in form for form in plain)
    return bool(units[cells.patterns[0]]) and not has_thousands
