"""A column of numbers: its decimal mark, its unit, and whether it is whole."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial
from typing import cast

from tablecrf.grid import Value
from tablecrf.schema.column_cells import Cells, Reading, StaysText, odd_values, quote
from tablecrf.schema.column_codes import Numerals, refuse_codes
from tablecrf.schema.column_evidence import Setting, leader
from tablecrf.schema.column_stored import INTEGERS
from tablecrf.values.characters import pattern_of
from tablecrf.values.marks import Marks
from tablecrf.values.numbers import Numeral, read_numeral

_NOT_GROUPED = re.compile(r"\n[^\d\n]*0([.,])")
_PROPORTIONS = {"%", "‰"}
_POINT_NAMES = {".": "point", ",": "comma"}


def read_numbers(cells: Cells, numerals: Numerals, setting: Setting) -> Reading:
    if not setting.forced:
        refuse_codes(cells, numerals, setting)
    warnings: list[str] = []
    point = _decimal_mark(cells, numerals, setting, warnings)
    unit = choose_unit(cells, {form: numeral.unit for form, numeral in numerals.items()}, setting, warnings)
    whole = not any(point in numeral.separators or numeral.exponent for numeral in numerals.values())
    values = cells.convert({form: _reader(numeral, point, whole) for form, numeral in numerals.items()})
    if whole and setting.forced != "decimal" and max(map(len, cells.forms)) > 18:
        _refuse_long_integers(cells, values, setting)
    read_aggregate = partial(_read_aggregate, point=point, unit=unit)
    return Reading(
        "integer" if whole else "decimal", cast("list[Value]", values), read_aggregate, unit, warnings
    )


@lru_cache(maxsize=1024)
def _reader(numeral: Numeral, point: str, whole: bool) -> Callable[[str], int | Decimal]:
    build: Callable[[str], int | Decimal] = int if whole else Decimal
    if numeral.exponent:
        return lambda text: Decimal(f"{Decimal(numeral.plain(text, point)):f}")
    groups = numeral.separators.replace(point, "")
    digits, minus = slice(numeral.start, numeral.end), "-" * numeral.negative
    if len(groups) > 1:
        return lambda text: build(numeral.plain(text, point))
    # The rest do what `plain` does, several times as fast.
    if point == "," and "," in numeral.separators:
        return lambda text: build(minus + text[digits].replace(groups, "").replace(",", "."))
    if groups:
        return lambda text: build(minus + text[digits].replace(groups, ""))
    return build if numeral.bare else lambda text: build(minus + text[digits])


def _refuse_long_integers(cells: Cells, values: list[int | Decimal], setting: Setting) -> None:
    for text, value in zip(cells.texts, values):
        if int(value) not in INTEGERS:
            # Long runs of plain digits are identifiers, which are text anyway.
            identifiers = all(form.isdigit() and len(form) > 15 for form in cells.forms)
            raise StaysText(
                ""
                if identifiers and not setting.forced
                else f"{quote(text)} is too large for a 64-bit integer"
            )


def _read_aggregate(bare: str, point: str, unit: str | None) -> tuple[Value, Marks]:
    numeral = read_numeral(pattern_of(bare))
    if not numeral or (unit and numeral.unit and numeral.unit != unit):
        raise ValueError(bare)
    value = _reader(numeral, point if point in numeral.points else numeral.points, False)(bare)
    return value, (numeral.unit,) if numeral.unit and not unit else ()


def _decimal_mark(cells: Cells, numerals: Numerals, setting: Setting, warnings: list[str]) -> str:
    proofs = {point: [form for form, n in numerals.items() if n.points == point] for point in ".,"}
    ambiguous = [form for form, numeral in numerals.items() if numeral.ambiguous]
    if proofs["."] and proofs[","]:
        first, second = cells.example(proofs["."]), cells.example(proofs[","])
        raise StaysText(f"{first} and {second} have different decimal marks")
    if proofs["."] or proofs[","]:
        point = "." if proofs["."] else ","
        _refuse_lone_proof(
            cells, proofs[point], [form for form in ambiguous if point in form], point, setting
        )
    elif not ambiguous:
        return "."
    elif zero := _NOT_GROUPED.search("\n" + "\n".join(cells.bare)):
        point = zero[1]
    else:
        return _guess_decimal_mark(cells, ambiguous, setting, warnings)
    if not setting.table.complete:
        setting.table.points[point] += 1
    return point


def _refuse_lone_proof(
    cells: Cells, proofs: list[str], others: list[str], point: str, setting: Setting
) -> None:
    """One mistyped `12,34` must not divide a column of `12,345` by a thousand."""
    locale = setting.table.chosen or setting.table.declared
    if not others or point == (locale.point if locale else "."):
        return
    few, many = cells.of_forms(proofs), cells.of_forms(others)
    if len(few) * 4 <= len(many) and not _NOT_GROUPED.search("\n" + "\n".join(many)):
        setting.table.wait()
        if leader(setting.table.points) != point:
            raise odd_values(few, f"written like {quote(many[0])}")


def _guess_decimal_mark(cells: Cells, ambiguous: list[str], setting: Setting, warnings: list[str]) -> str:
    """For a column in which every separator stands before three digits."""
    table = setting.table
    if table.chosen:
        return table.chosen.point
    table.wait()
    votes: Counter[str] = Counter()
    if shown := leader(table.points):
        votes[shown] += 4
    if table.declared:
        votes[table.declared.point] += 2
    backed = bool(votes)
    if implied := _implied_by_whole_numbers(cells, ambiguous):
        votes[implied] += 3
    point = leader(votes) or "."
    if len(votes) > 1 or len(table.points) > 1 or not (backed or implied == "."):
        sample = cells.of_forms(ambiguous[:1])[0]
        numeral = cast("Numeral", read_numeral(ambiguous[0]))
        warnings.append(
            f"{quote(sample)} is read as {numeral.plain(sample, point)}, with a decimal {_POINT_NAMES[point]}, "
            "which is a guess; --locale settles it"
        )
    return point


def _implied_by_whole_numbers(cells: Cells, ambiguous: list[str]) -> str | None:
    """870 beside 12.480 shows grouping: decimals are either padded in both or trimmed in both."""
    separators = {separator for form in ambiguous for separator in ".," if separator in form}
    plain = [form.count("1") for form in cells.forms if form not in ambiguous]
    if len(separators) > 1 or not plain or not 2 <= max(plain) <= 3:
        return None
    grouped = cells.of_forms(ambiguous)
    padded = any(re.search(r"0\D*\Z", text) for text in grouped)
    if separators == {","}:
        return "." if padded or len(grouped) >= 3 else None
    return "," if max(plain) == 3 and (padded or len(grouped) >= 3) else None


def choose_unit(cells: Cells, units: dict[str, str], setting: Setting, warnings: list[str]) -> str | None:
    """The column's unit, given that of each pattern. A unit that only some values have is also their mark."""
    distinct = list(dict.fromkeys(filter(None, units.values())))
    if not distinct:
        return None
    setting.table.units.update(distinct)
    plain = [form for form, unit in units.items() if not unit]
    # Zero is the same in every unit.
    if len(distinct) == 1 and not re.search("[1-9]", "".join(cells.of_forms(plain) if plain else ())):
        return distinct[0]
    shared = len(distinct) == 1 and (
        distinct[0] not in _PROPORTIONS or _stands_for_all(cells, units, setting)
    )
    if not shared:
        one = cells.example(form for form, unit in units.items() if unit == distinct[0])
        other = cells.example(form for form, unit in units.items() if unit != distinct[0])
        if not setting.forced:
            raise StaysText(f"{one} and {other} have different units")
        warnings.append(f"{one} and {other} have different units, which are kept as marks")
    for text, pattern in zip(cells.texts, cells.patterns):
        if units[pattern]:
            cells.add_mark(text, units[pattern])
    return distinct[0] if shared else None


def _stands_for_all(cells: Cells, units: dict[str, str], setting: Setting) -> bool:
    """True if a percent sign is printed once for the column, at its top or in its header, as accounts do."""
    if "%" in setting.header:
        return True
    plain = [form for form, unit in units.items() if not unit]
    return bool(units[cells.patterns[0]]) and not any("1111" in form or ",111" in form for form in plain)
