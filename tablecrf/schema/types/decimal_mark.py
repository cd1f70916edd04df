"""Whether a column's decimal mark is the point or the comma, which decides what `1.234` is worth."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal

from tablecrf.schema.types.cells import Cells, StaysText, odd_values, quote
from tablecrf.schema.types.codes import Numerals
from tablecrf.schema.types.evidence import Setting, leader
from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.numbers import Numeral, read_numeral

Span = Callable[[], tuple[int | Decimal, int | Decimal]]
"""Gives the least and the greatest of the records."""

_OTHER = {".": ",", ",": "."}
_NAMES = {".": "point", ",": "comma"}
_BELOW_ONE = {point: re.compile(rf"\n[^\d\n]*0[{point}].*") for point in _OTHER}
# The weight of each kind of evidence.
_PROVEN_BY_TABLE, _SHOWN_BY_PADDING, _DECLARED, _SUGGESTED = 4, 3, 2, 1


def decimal_mark(cells: Cells, numerals: Numerals, setting: Setting, warnings: list[str]) -> str:
    ambiguous = [form for form, numeral in numerals.items() if numeral.ambiguous]
    proofs = {point: proof for point in _OTHER if (proof := _proof(cells, numerals, ambiguous, point))}
    if len(proofs) == 2:
        raise StaysText(f"{quote(proofs['.'])} and {quote(proofs[','])} have different decimal marks")
    if not proofs:
        return _weigh_evidence(cells, numerals, ambiguous, setting, warnings) if ambiguous else "."
    (point,) = proofs
    _refuse_lone_proof(cells, numerals, point, setting)
    if not setting.table.complete:
        setting.table.points[point] += 1
    return point


def _proof(cells: Cells, numerals: Numerals, ambiguous: list[str], point: str) -> str | None:
    """A value that makes sense with this decimal mark only."""
    for form, numeral in numerals.items():
        if numeral.points == point:
            return cells.bare[cells.patterns.index(form)]
    return _below_one(cells.bare, point) if any(point in form for form in ambiguous) else None


def _below_one(texts: Iterable[str], point: str) -> str | None:
    found = _BELOW_ONE[point].search("\n" + "\n".join(texts))
    return found[0][1:] if found else None


def _refuse_lone_proof(cells: Cells, numerals: Numerals, point: str, setting: Setting) -> None:
    """One mistyped `12,34` must not divide a column of `12,345` by a thousand."""
    locale = setting.table.chosen or setting.table.declared
    others = [form for form, numeral in numerals.items() if numeral.ambiguous and numeral.separators == point]
    if not others or point == (locale.point if locale else "."):
        return
    few = cells.of_forms(form for form, numeral in numerals.items() if numeral.points == point)
    many = cells.of_forms(others)
    if len(few) * 4 <= len(many) and not _below_one(many, point):
        setting.table.wait()
        if leader(setting.table.points) != point:
            raise odd_values(few, f"written like {quote(many[0])}")


def _weigh_evidence(
    cells: Cells, numerals: Numerals, ambiguous: list[str], setting: Setting, warnings: list[str]
) -> str:
    """For a column in which every separator stands before three digits."""
    table, separator = setting.table, numerals[ambiguous[0]].separators
    if table.chosen:
        return table.chosen.point
    if setting.forced == "integer":
        return _OTHER[separator]
    grouping = _weight_of_grouping(cells, numerals, ambiguous)
    counts = _are_counts_or_sums(cells, numerals[ambiguous[0]], setting)
    if (grouping or counts) and not table.complete:
        table.hints[_OTHER[separator]] += 1
    table.wait()
    hinted = _OTHER[separator] if counts else leader(table.hints)
    declared = table.declared and table.declared.point
    shown = leader(table.points)
    votes: Counter[str] = Counter()
    for point, weight in (shown, _PROVEN_BY_TABLE), (_OTHER[separator], grouping), (declared, _DECLARED):
        if point and weight:
            votes[point] += weight
    if hinted and not votes:
        votes[hinted] = _SUGGESTED
    point = leader(votes) or ("," if separator == "." and table.is_continental else ".")
    # A comma that seems to group thousands nearly always does. A dot is too often a decimal point.
    settled = len(votes) == 1 and len(table.points) < 2 and bool(shown or declared or point == ".")
    if not settled:
        sample = cells.bare[cells.patterns.index(ambiguous[0])]
        value = numerals[ambiguous[0]].plain(sample, point)
        reading = f"{quote(sample)} is read as {value}, taking the {_NAMES[point]} as the decimal mark"
        warnings.append(f"{reading}, which is a guess; --locale settles it")
    return point


def _are_counts_or_sums(cells: Cells, numeral: Numeral, setting: Setting) -> bool:
    """People and sums of money seldom have three decimals. Prices of fuel do, and start with one digit."""
    if setting.about("scaled") or "%" in setting.header or numeral.unit in ("%", "‰"):
        return False
    return setting.about("count") or bool(numeral.unit and any(form.count("1") > 4 for form in cells.forms))


def _weight_of_grouping(cells: Cells, numerals: Numerals, ambiguous: list[str]) -> int:
    """870 beside 12.480 shows grouping: decimals are either padded in both or trimmed in both."""
    separators = {numerals[form].separators for form in ambiguous}
    longest = max((form.count("1") for form, n in numerals.items() if not n.separators), default=0)
    if len(separators) > 1 or longest < (2 if separators == {","} else 3):
        return 0
    padded = any(re.search(r"0\D*\Z", text) for text in cells.of_forms(ambiguous))
    return _SHOWN_BY_PADDING if padded and longest == 3 else _SUGGESTED


def decimal_mark_of_aggregate(bare: str, numeral: Numeral, span: Span, setting: Setting) -> str:
    """For `1.520` under whole numbers, which may be their sum or their mean."""
    separator = numeral.separators
    if _below_one([bare], separator):
        return separator
    least, greatest = span()
    if not least <= Decimal(numeral.plain(bare, separator)) <= greatest:
        return _OTHER[separator]
    table = setting.table
    table.wait()
    locale = table.chosen or (None if table.points else table.declared)
    return locale.point if locale else leader(table.points) or "."


def proven_points(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some of the texts must have."""
    numerals = (read_numeral(pattern_of(fold(text))) for text in texts)
    return {numeral.points for numeral in numerals if numeral and len(numeral.points) == 1}
