"""What the readers of number, date and boolean columns take and give."""

import re
from collections.abc import Callable, Iterable, KeysView, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from operator import call
from typing import NamedTuple, TypeVar

from tablecrf.grid import Value
from tablecrf.messages import Harm, shortened
from tablecrf.table import ColumnType
from tablecrf.values import currencies
from tablecrf.values.booleans import TICKS
from tablecrf.values.characters import fold_all, pattern_of, patterns_of
from tablecrf.values.marks import SUPERSCRIPT_DIGITS, WORD_FLAG, Marks, split_flag, split_value_marks
from tablecrf.values.missing import is_missing
from tablecrf.values.numbers import read_numeral

_Result = TypeVar("_Result")
_LONGEST_QUOTE = 40
_MOST_DIGITS_OF_A_SEAT = 3
_SMALL_CHANGE = re.compile(r"1{1,3}(?:\.1| ?)[pc]")
_PRICE = re.compile(r"[.,]11(?!1)")
_DECIMALS = re.compile(r"[.,]11?(?!1)")
_PLAIN_PATTERN = re.compile(rf"[-+({currencies.SIGNS}]?1[1.,:/ -]*%?")


class StaysText(Exception):
    """The column cannot have the type. The reason becomes a warning; there is none for evident text."""

    def __init__(self, reason: str = "", texts: Sequence[str] = ()) -> None:
        """`texts` are those of the cells that are to blame."""
        super().__init__(reason)
        self.reason, self.texts = reason, texts


class Doubt(NamedTuple):
    """A warning, before it is told the name of its column and the rows of its cells."""

    harm: Harm
    cause: str
    text: str
    texts: Sequence[str] = ()
    """Those of the cells that it is about."""


def _read_plain_number(bare: str) -> tuple[Value, Marks]:
    """Where no record shows how the column writes numbers, only those that read one way are safe."""
    numeral = read_numeral(pattern_of(bare))
    if not numeral or numeral.ambiguous or numeral.unit:
        raise ValueError(bare)
    return Decimal(numeral.plain(bare, numeral.points[0])), ()


@dataclass
class Reading:
    """The values of some cells, and how they were read."""

    type: ColumnType
    values: list[Value]
    read_aggregate: Callable[[str], tuple[Value, Marks]] = _read_plain_number
    """Reads one more bare text in the same way. Raises ValueError."""
    unit: str | None = None
    doubts: list[Doubt] = field(default_factory=list)


Reader = Callable[[], Reading]
"""Reads a column that has been surveyed, once the table's evidence is complete. May raise StaysText."""


class Cells:
    """The distinct texts of a column that should be values: not empty, and not missing marks."""

    def __init__(self, distinct: list[str], column: Sequence[str], *, among_stored: bool = False) -> None:
        self.column = column
        """Every record's text, in order."""
        self.among_stored = among_stored
        """The column also has values that a workbook stores, and these are only the rest."""
        self.texts = distinct
        self.bare: list[str]
        """For each text, what is left to parse."""
        self.patterns: list[str]
        """For each text, the pattern of what is left: see `values/characters.py`."""
        self.forms: KeysView[str]
        """The distinct patterns, in order."""
        self._replace(fold_all(distinct))
        self.marks: dict[str, Marks] = {}
        """What came off each text. A missing mark comes off whole."""
        self._drop_missing()
        self._take_marks()
        self._take_flags()

    def printed(self, forms: Iterable[str]) -> list[str]:
        """The texts that have some patterns, as the source has them."""
        return list(compress(self.texts, map(set(forms).__contains__, self.patterns)))

    def of_forms(self, forms: Iterable[str]) -> list[str]:
        """The bare texts that have some patterns."""
        return list(compress(self.bare, map(set(forms).__contains__, self.patterns)))

    def convert(self, readers: Mapping[str, Callable[[str], _Result]]) -> list[_Result]:
        """Each bare text, through the reader of its pattern."""
        distinct = set(readers.values())
        if len(distinct) == 1:
            return list(map(distinct.pop(), self.bare))
        return list(map(call, map(readers.__getitem__, self.patterns), self.bare))

    def add_mark(self, text: str, mark: str) -> None:
        self.marks[text] = (*self.marks.get(text, ()), mark)

    def _drop_missing(self) -> None:
        missing = set(filter(_is_missing_pattern, self.forms))
        if missing and any(form[0] in TICKS for form in self.forms):
            missing -= {"x", "X", "×"}  # Beside ticks, a cross means no.
        if missing:
            self.marks = {
                text: (text,) for text in compress(self.texts, map(missing.__contains__, self.patterns))
            }
            kept = [pattern not in missing for pattern in self.patterns]
            self.texts = list(compress(self.texts, kept))
            self._replace(list(compress(self.bare, kept)))

    def _take_marks(self) -> None:
        marked = set(filter(_is_marked_pattern, self.forms))
        if not marked:
            return
        split = {at: split_value_marks(self.bare[at]) for at in self._positions(marked)}
        found = [(stem, marks) for stem, marks in split.values() if marks]  # [0] only has a mark's pattern.
        if found and not self.among_stored and _marks_are_meaning(found, len(self.texts)):
            raise StaysText
        self._take(split)

    def _take_flags(self) -> None:
        flagged = {form for form in self.forms if split_flag(form)[1]}
        if not flagged or not (self._are_surely_flags(flagged) or self._are_likely_flags(flagged)):
            return
        split = {at: split_flag(self.bare[at]) for at in self._positions(flagged)}
        self._take({at: (stem, (flag,)) for at, (stem, flag) in split.items()})

    def _are_surely_flags(self, flagged: set[str]) -> bool:
        """As Eurostat writes them: after a space, and with several letters or with `:` for no value."""
        if not all(" " in form for form in flagged):
            return False
        flags = {split_flag(form)[1] for form in flagged}
        has_several_letters = len(flags) > 1 and max(map(len, flags)) > 1
        if flags <= set(WORD_FLAG.split("|")):
            return True  # No unit is spelt so.
        return has_several_letters or any(text.startswith(":") for text in self.marks)

    def _are_likely_flags(self, flagged: set[str]) -> bool:
        if len(flagged) == len(self.forms) and not self.among_stored:
            return False  # On every value, a letter is a unit or part of a code.
        printed = "".join(self.forms)
        if "£" in printed or may_be_small_change(flagged, self.forms) or self._may_change_values(flagged):
            return False
        return "." in printed or "," in printed or all(map(_is_flagged_whole_number, flagged))

    def _may_change_values(self, flagged: set[str]) -> bool:
        """True for debits beside credits, and for billions: `1.2 b` beside `950`."""
        flags = {split_flag(form)[1] for form in flagged}
        with_decimals = {form for form in self.forms if _DECIMALS.search(form)}
        return flags == {"c", "d"} or (flags == {"b"} and with_decimals == flagged)

    def _positions(self, forms: set[str]) -> Iterable[int]:
        return compress(range(len(self.patterns)), map(forms.__contains__, self.patterns))

    def _take(self, split: Mapping[int, tuple[str, Marks]]) -> None:
        """Keep the stem of some texts to parse, and the rest as their marks."""
        bare = self.bare.copy()
        for at, (stem, marks) in split.items():
            bare[at] = stem
            self.marks[self.texts[at]] = marks + self.marks.get(self.texts[at], ())
        self._replace(bare)

    def _replace(self, bare: list[str]) -> None:
        patterns = patterns_of(bare)
        forms: dict[str, str] = {}
        # Equal patterns share one string, since every column's are in memory at once.
        self.bare, self.patterns = bare, list(map(forms.setdefault, patterns, patterns))
        self.forms = forms.keys()


@lru_cache(maxsize=4096)
def _is_missing_pattern(pattern: str) -> bool:
    return not _PLAIN_PATTERN.fullmatch(pattern) and is_missing(pattern)


@lru_cache(maxsize=4096)
def _is_marked_pattern(pattern: str) -> bool:
    return bool(split_value_marks(pattern)[1])


def _marks_are_meaning(marked: list[tuple[str, Marks]], count: int) -> bool:
    """True for the powers 10³ and 10⁶, the ratings 3* and 5*, and the clauses 31(a) and 31(b)."""
    lettered = {stem + marks[0] for stem, marks in marked if stem.isdigit() and marks[0] in ("(a)", "(b)")}
    if any(text.replace("(a)", "(b)") in lettered for text in lettered if text.endswith("(a)")):
        return True
    bases = [stem for stem, marks in marked if marks[0][0] in SUPERSCRIPT_DIGITS]
    if set(bases) == {"10"} or (set(bases) == {"2"} and len(bases) > 1):
        return True
    return len(marked) == count and all(len(stem) == 1 and marks == ("*",) for stem, marks in marked)


def may_be_small_change(flagged: Iterable[str], forms: Iterable[str]) -> bool:
    """True for the patterns of `99p` or `75 c` beside `1.20`. A flag follows a figure like the others."""
    return any(map(_SMALL_CHANGE.fullmatch, flagged)) and any(map(_PRICE.search, forms))


def _is_flagged_whole_number(pattern: str) -> bool:
    """False for house and seat numbers (`12 b`, `14E`) and for `1080p`."""
    return pattern.endswith((" e", " p", " r")) or (
        " " in pattern and pattern.count("1") > _MOST_DIGITS_OF_A_SEAT
    )


def distinct_texts(texts: Iterable[str]) -> list[str]:
    """Each text that is not empty, once, in order."""
    distinct = dict.fromkeys(texts)
    distinct.pop("", None)
    return list(distinct)


def quote(text: str) -> str:
    """A text as a warning shows it."""
    return repr(shortened(text, _LONGEST_QUOTE))


def refusal(texts: Sequence[str], fault: str) -> StaysText:
    """The refusal that quotes the first of some texts: `'12E3' may be a code`."""
    return StaysText(f"{quote(texts[0])} {fault}", texts)


def clash(one: str, other: str, what: str) -> StaysText:
    """The refusal of two texts that differ in, say, their `units`."""
    return StaysText(f"{quote(one)} and {quote(other)} have different {what}", [one, other])


def odd_values(odd: Sequence[str], noun: str) -> StaysText:
    """The refusal that quotes the first of some texts which are not, say, `a number`."""
    count = f" ({len(odd):,} such values)" if len(odd) > 1 else ""
    return refusal(odd, f"is not {noun}{count}")
