"""Whether a column's decimal mark is the point or the comma, which decides what `1.234` is worth."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property

from tablecrf.messages import Harm
from tablecrf.schema.types.cells import Cells, Doubt, StaysText, clash, odd_values, quote, refusal
from tablecrf.schema.types.codes import Numerals
from tablecrf.schema.types.evidence import DECIMAL_MARK, Setting, leader
from tablecrf.values.characters import fold, pattern_of
from tablecrf.values.numbers import Numeral, read_numeral

Span = Callable[[], tuple[int | Decimal, int | Decimal]]
"""Gives the least and the greatest of the records."""

_OTHER = {".": ",", ",": "."}
_NAMES = {".": "point", ",": "comma"}
_BELOW_ONE = {point: re.compile(rf"\n[^\d\n]*0[{point}].*") for point in _OTHER}
_CODES = re.compile(r"(?:[1-9]\d?|0)(?:,[1-9]\d?)?")
# The weight of each kind of evidence. Only their order was chosen, and no measurement set them.
_PROVEN_BY_TABLE, _SHOWN_BY_PADDING, _USUAL_IN_DOCUMENT, _SUGGESTED = 4, 3, 2, 1
_OUTNUMBERED = 4
"""A proof may be a typing error if this many times as many values suggest otherwise. Chosen by eye."""
_GROUP = 3
"""The digits between two thousands separators."""
_MOST_DIGITS_OF_A_FUEL_PRICE = 4


class DecimalMark:
    """The decimal mark of one column: `tell_table` what the column shows, then `decide`."""

    def __init__(self, cells: Cells, numerals: Numerals, setting: Setting) -> None:
        """Raises StaysText if the column has both marks."""
        self._cells, self._numerals, self._setting = cells, numerals, setting
        self._ambiguous = [form for form, numeral in numerals.items() if numeral.ambiguous]
        with_point, with_comma = self._proof("."), self._proof(",")
        if with_point and with_comma:
            raise clash(with_point, with_comma, "decimal marks")
        self._proven = ""
        """The mark that some value can only be read with."""
        if with_point or with_comma:
            self._proven = "." if with_point else ","

    def tell_table(self) -> None:
        table, aggregates = self._setting.table, self._setting.aggregates
        if self._proven and not self._typing_error:
            table.points[self._proven] += 1
            table.possible_lists += self._may_be_lists
            return
        if not self._proven and self._ambiguous and (self._weight_of_grouping or self._are_counts_or_sums):
            table.hints[_OTHER[self._separator]] += 1
        # Where the records leave a doubt, a total such as `1.234.567` may end it.
        totals = [numeral for text in aggregates if (numeral := read_numeral(pattern_of(fold(text))))]
        if self._ambiguous or any(numeral.ambiguous for numeral in totals):
            table.points.update({numeral.points for numeral in totals if len(numeral.points) == 1})

    def decide(self, doubts: list[Doubt]) -> str:
        """The mark: by a value that proves it, else by `--locale`, else by the weight of the evidence."""
        table = self._setting.table
        if self._proven:
            if self._typing_error and leader(table.points) != self._proven:
                raise self._typing_error
            if self._may_be_lists and table.points["."] and not table.points[","]:
                lists = self._cells.printed(form for form in self._numerals if "," in form)
                raise refusal(lists, "may be a list, as the table has decimal points")
            return self._proven
        if not self._ambiguous:
            return "."
        if table.chosen:
            return table.chosen.point
        if self._setting.forced == "integer":
            return _OTHER[self._separator]
        return self._weigh_evidence(doubts)

    @property
    def _separator(self) -> str:
        """The one in the first ambiguous value."""
        return self._numerals[self._ambiguous[0]].separators

    def _proof(self, point: str) -> str | None:
        """A value that makes sense with this decimal mark only."""
        cells = self._cells
        for form, numeral in self._numerals.items():
            if numeral.points == point:
                return cells.texts[cells.patterns.index(form)]
        if any(point in form for form in self._ambiguous) and (bare := _below_one(cells.bare, point)):
            return cells.texts[cells.bare.index(bare)]
        return None

    @cached_property
    def _typing_error(self) -> StaysText | None:
        """One mistyped `12,34` must not divide a column of `12,345` by a thousand."""
        point, numerals, locale = self._proven, self._numerals, self._setting.table.locale
        others = [form for form in self._ambiguous if numerals[form].separators == point]
        expected = locale.point if locale else "."
        if not others or point == expected:
            return None
        few = self._cells.printed(form for form, numeral in numerals.items() if numeral.points == point)
        many = self._cells.of_forms(others)
        if len(few) * _OUTNUMBERED > len(many) or _below_one(many, point):
            return None
        return odd_values(few, f"written like {quote(many[0])}")

    @cached_property
    def _may_be_lists(self) -> bool:
        """Whether `1,3` could be the answers 1 and 3. Unless they are in order, some must stand alone."""
        locale = self._setting.table.locale
        if self._proven != "," or self._setting.forced or (locale and locale.point == ","):
            return False
        if not all(map(_CODES.fullmatch, self._cells.bare)):
            return False
        lists = [[int(code) for code in text.split(",")] for text in self._cells.bare]
        pairs = [codes for codes in lists if len(codes) > 1]
        if all(first < second for first, second in pairs):
            return True
        are_digits = max(map(max, lists)) < 10
        return are_digits and len(pairs) < len(lists) and all(first != second for first, second in pairs)

    def _weigh_evidence(self, doubts: list[Doubt]) -> str:
        """For a column in which every separator stands before three digits."""
        table, votes = self._setting.table, self._votes()
        point = leader(votes)
        if not point:
            point = "," if self._separator == "." and table.is_continental else "."
        table.assume(DECIMAL_MARK, point)
        is_undisputed = len(votes) == 1 and len(table.points) < 2
        # A comma that seems to group thousands nearly always does. A dot is too often a decimal point.
        is_well_founded = bool(table.points or table.usual_point) or point == "."
        if not (is_undisputed and is_well_founded):
            form, texts = self._ambiguous[0], self._cells.printed(self._ambiguous)
            sample = self._cells.bare[self._cells.patterns.index(form)]
            value = self._numerals[form].plain(sample, point)
            role = "the decimal mark" if point == self._separator else "a thousands separator"
            reading = f"{quote(sample)} is read as {value}, taking the {_NAMES[self._separator]} as {role}"
            text = f"{reading}, which is a guess; --locale settles it"
            doubts.append(Doubt(Harm.WRONG, "guessed decimal mark", text, texts))
        return point

    def _votes(self) -> Counter[str]:
        table, if_grouping = self._setting.table, _OTHER[self._separator]
        votes: Counter[str] = Counter()
        if shown := leader(table.points):
            votes[shown] += _PROVEN_BY_TABLE
        if self._weight_of_grouping:
            votes[if_grouping] += self._weight_of_grouping
        if usual := table.usual_point:
            votes[usual] += _USUAL_IN_DOCUMENT
        hinted = if_grouping if self._are_counts_or_sums else leader(table.hints)
        if hinted and not (table.points or table.declared or self._weight_of_grouping):
            votes[hinted] += _SUGGESTED
        return votes

    @cached_property
    def _are_counts_or_sums(self) -> bool:
        """People and sums of money seldom have three decimals. Prices of fuel do, after a single digit."""
        setting, unit = self._setting, self._numerals[self._ambiguous[0]].unit
        if setting.about("scaled") or "%" in setting.header or unit in ("%", "‰"):
            return False
        is_long = any(form.count("1") > _MOST_DIGITS_OF_A_FUEL_PRICE for form in self._cells.forms)
        return setting.about("count") or (bool(unit) and is_long)

    @cached_property
    def _weight_of_grouping(self) -> int:
        """870 beside 12.480 shows grouping: decimals are either padded in both or trimmed in both."""
        separators = {self._numerals[form].separators for form in self._ambiguous}
        plain = [form for form, numeral in self._numerals.items() if not numeral.separators]
        longest = max((form.count("1") for form in plain), default=0)
        # A comma groups so much more often than a dot that two digits beside it are enough.
        telling = _GROUP - 1 if separators == {","} else _GROUP
        if len(separators) > 1 or longest < telling:
            return 0
        ends_in_zero = any(re.search(r"0\D*\Z", text) for text in self._cells.of_forms(self._ambiguous))
        return _SHOWN_BY_PADDING if ends_in_zero and longest == _GROUP else _SUGGESTED


def _below_one(texts: Iterable[str], point: str) -> str | None:
    """The first text such as `0,125`, whose separator cannot group thousands."""
    found = _BELOW_ONE[point].search("\n" + "\n".join(texts))
    return found[0][1:] if found else None


def decimal_mark_of_aggregate(bare: str, numeral: Numeral, span: Span, setting: Setting) -> str:
    """For `1.520` under whole numbers, which may be their sum or their mean."""
    separator, table = numeral.separators, setting.table
    if _below_one([bare], separator):
        return separator
    least, greatest = span()
    may_be_mean = least <= Decimal(numeral.plain(bare, separator)) <= greatest
    if not may_be_mean:
        return _OTHER[separator]
    if table.chosen:
        return table.chosen.point
    return leader(table.points) or table.usual_point or "."
