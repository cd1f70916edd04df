"""Makes a cell's text and value from what the file stores and how the cell is formatted."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from decimal import Context, Decimal
from functools import lru_cache
from itertools import chain
from typing import Any, Literal

from tablecrf.grid import PLAIN, Extra, Style, Value
from tablecrf.readers.sheets.number_formats import GENERAL, Kind, Meaning, fill_pattern, parse_format
from tablecrf.readers.superscripts import join_runs
from tablecrf.readers.symbols import as_shown
from tablecrf.readers.text import clean_text, leading_indent, visible_text

# Text, value, style, extra, indent. A plain tuple is the fastest thing to build by the million.
Cell = tuple[str, Value, Style, Extra | None, float]
# Text, extra, indent: the part of a text cell that does not depend on its format.
Text = tuple[str, Extra | None, float]

EMPTY: Cell = ("", None, PLAIN, None, 0.0)
EPOCH_1900 = datetime(1899, 12, 30)
EPOCH_1904 = datetime(1904, 1, 1)
INDENT_LEVEL = 3.0
"""Excel indents by about three spaces a level."""
ALIGNMENTS: dict[str, Literal["left", "center", "right"]] = {
    "left": "left",
    "start": "left",
    "center": "center",
    "centerContinuous": "center",
    "right": "right",
    "end": "right",
}

_DAY_BEFORE_1900 = datetime(1899, 12, 31)
_NO_EXTRA = Extra()
# The caller's decimal context may round; this one holds every double.
_EXACT = Context(prec=400)
_MILLISECONDS_A_DAY = 86_400_000
# Excel counts a 29 February 1900 as day 60.
FALSE_LEAP_DAY = 60
# The significant digits that a double is sure to hold (IEEE 754).
_SURE_DIGITS = 15
# A number is noisy if rounding it to the first count of digits leaves no more than the second. Subtraction
# leaves more noise than other operations (100.1 - 100 is 0.09999999999999432), hence the second pair.
_NOISE_TESTS = ((15, 13), (12, 6))
# From here on, the last digits of a double are real cents.
_TOO_LARGE_TO_ROUND = 1e12


class CellFormat:
    """One cell format of a workbook, and the maker of the cells that have it."""

    def __init__(
        self, style: Style = PLAIN, indent: float = 0.0, epoch: datetime = EPOCH_1900, *, across: bool = False
    ) -> None:
        if style.number_format.lower() in ("general", "@"):
            style = replace(style, number_format="")
        self.style = style
        self.indent = indent
        self.centred_across = across
        self.blank: Cell = ("", None, style, None, 0.0)
        self._epoch = epoch
        self._format = parse_format(style.number_format)

    def text(self, text: Text) -> Cell:
        # A longer text may have runs in other fonts.
        shown = as_shown(text[0], self.style.font) if len(text[0]) == 1 else text[0]
        return shown, None, self.style, text[1], self.indent + text[2]

    def boolean(self, value: bool) -> Cell:
        return "TRUE" if value else "FALSE", value, self.style, None, self.indent

    def number(self, stored: str) -> Cell:
        """From the digits that the file holds. Raises ValueError if they are no number."""
        text, value = exact_number(stored)
        if self._format is GENERAL or value is None:
            return text, value, self.style, None, self.indent
        meaning = self._format.meaning_of(stored)
        if meaning.kind == "number":
            if meaning.shift:
                text, value = _plain(_EXACT.scaleb(value, meaning.shift))
            extra = _unit_extra(meaning)
            return text + "%" if meaning.unit == "%" else text, value, self.style, extra, self.indent
        text, shown = self._not_a_quantity(value, meaning) or (text, value)
        return text, shown, self.style, None, self.indent

    def moment(self, moment: datetime) -> Cell:
        """From a date that the file holds as such."""
        kind = self._format.meanings[0].kind
        # A time or a duration is stored as a moment that long after the start of the calendar.
        day_zero = _DAY_BEFORE_1900 if moment.date() == _DAY_BEFORE_1900.date() else self._epoch
        days = (moment - day_zero) / timedelta(days=1)
        if kind == "elapsed" or (kind == "time" and 0 <= days < FALSE_LEAP_DAY):
            return self.duration(days)
        if 0 < days < 1 and kind in ("number", "timestamp") and day_zero != EPOCH_1904:
            return self.duration(days)
        return *_calendar(moment, kind), self.style, None, self.indent

    def duration(self, days: float) -> Cell:
        """From a time that the file holds as such."""
        is_clock = 0 <= days < 1 and self._format.meanings[0].kind != "elapsed"
        text, value = _clock(days) if is_clock else _elapsed(days)
        return text, value, self.style, None, self.indent

    def _not_a_quantity(self, number: int | Decimal, meaning: Meaning) -> tuple[str, Value] | None:
        """None where the format cannot show the number whole."""
        if meaning.kind == "word":
            return clean_text(fill_pattern(meaning.pattern, "")), None
        if meaning.kind == "code":
            is_whole = isinstance(number, int) and number >= 0
            return (clean_text(fill_pattern(meaning.pattern, str(number))), None) if is_whole else None
        try:
            return self._serial(float(number), meaning.kind)
        except OverflowError:
            return None

    def _serial(self, days: float, kind: Kind) -> tuple[str, Value] | None:
        if 0 <= days < 1 and kind in ("time", "timestamp"):
            return _clock(days)
        if kind == "elapsed" or (kind == "time" and days < FALSE_LEAP_DAY):
            return _elapsed(days)
        if self._epoch == EPOCH_1900 and days < FALSE_LEAP_DAY + 1:
            if not 1 <= days < FALSE_LEAP_DAY:
                return None
            days += 1
        return _calendar(self._epoch + timedelta(milliseconds=round(days * _MILLISECONDS_A_DAY)), kind)


def exact_number(stored: str) -> tuple[str, int | Decimal | None]:
    """The number that a person typed or would read, without the noise of binary fractions."""
    if stored.isdecimal():
        whole = int(stored)
        return str(whole), whole
    number = float(stored)
    if not math.isfinite(number):
        return "#NUM!", None
    text = repr(number)
    if len(text) > _SURE_DIGITS + 1:
        text = _without_noise(number, text)
    if "e" in text or "." not in text:
        return _plain(Decimal(text))
    if text.endswith(".0"):
        return str(int(number)), int(number)
    return text, Decimal(text)


def _without_noise(number: float, text: str) -> str:
    """Noise is a long run of zeros or nines that ends past the 15 digits which a double is sure to hold."""
    if (
        ("000" not in text and "999" not in text)
        or number.is_integer()
        or _significant_digits(text) <= _SURE_DIGITS
    ):
        return text
    for digits, most_digits in _NOISE_TESTS:
        rounded = f"{number:.{digits}g}"
        if _significant_digits(rounded) <= most_digits and abs(number) < _TOO_LARGE_TO_ROUND:
            return rounded
    return text


def _significant_digits(text: str) -> int:
    return len(text.partition("e")[0].replace(".", "").lstrip("-0"))


def _plain(number: Decimal) -> tuple[str, int | Decimal]:
    if number == (whole := int(number)):
        return str(whole), whole
    text = f"{number:f}".rstrip("0")
    return text, Decimal(text)


@lru_cache(maxsize=256)
def _unit_extra(meaning: Meaning) -> Extra | None:
    return Extra(unit=meaning.unit, marks=meaning.marks) if meaning.unit or meaning.marks else None


def _calendar(moment: datetime, kind: Kind) -> tuple[str, Value]:
    if kind == "year":
        return str(moment.year), moment.year
    if kind in ("timestamp", "time") or moment.time() != time():
        return moment.isoformat(" "), moment
    day = moment.date()
    if kind == "month":
        return f"{day.year:04}-{day.month:02}", day
    return day.isoformat(), day


def _clock(days: float) -> tuple[str, Value]:
    milliseconds = round(days * _MILLISECONDS_A_DAY)
    if milliseconds == _MILLISECONDS_A_DAY:
        return _elapsed(days)
    clock = (datetime.min + timedelta(milliseconds=milliseconds)).time()
    return clock.isoformat(), clock


def _elapsed(days: float) -> tuple[str, Value]:
    """A duration as hours, minutes and seconds. It has no value, because SQL has no portable type for it."""
    seconds, milliseconds = divmod(round(abs(days) * _MILLISECONDS_A_DAY), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if days < 0 else ""
    text = f"{sign}{hours:02}:{minutes:02}:{seconds:02}"
    return f"{text}.{milliseconds:03}" if milliseconds else text, None


def plain_text(raw: str, marks: tuple[str, ...] = ()) -> Text:
    text = clean_text(raw)
    if text == raw and not marks:
        return text, None, 0.0
    lines = tuple(filter(None, map(clean_text, raw.splitlines())))
    parts = lines if len(lines) > 1 else ()
    kept = visible_text(raw) if text and text != raw else ""
    extra = Extra(parts=parts, marks=marks, raw=kept) if parts or marks or kept else None
    return text, extra, leading_indent(raw)


def rich_text(runs: Sequence[tuple[str, bool]]) -> Text:
    """From runs of text, each with whether it is raised."""
    if not any(raised for _, raised in runs):
        return plain_text("".join(text for text, _ in runs))
    lines: list[list[tuple[str, bool]]] = [[]]
    for text, raised in runs:
        first, *others = text.split("\n")
        lines[-1].append((first, raised))
        lines += [[(other, raised)] for other in others]
    texts, marks = zip(*map(join_runs, lines))
    indent = leading_indent("".join(text for text, _ in runs))
    text, extra, _ = plain_text("\n".join(texts), tuple(chain(*marks)))
    return text, extra, indent


def has_content(cell: Cell) -> bool:
    """Whether the cell has text, or something else such as a formula."""
    text, _, _, extra, _ = cell
    return bool(text or extra)


def with_extra(cell: Cell, **fields: Any) -> Cell:
    text, value, style, extra, indent = cell
    return text, value, style, replace(extra or _NO_EXTRA, **fields), indent
