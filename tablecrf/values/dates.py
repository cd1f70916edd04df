"""Dates and timestamps, in digits, with month names, or in Chinese, Japanese and Korean."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from tablecrf.values.clocks import Clock, find_clock
from tablecrf.values.locales import month_names, name_key, weekday_names

CENTURY_PIVOT = 50
"""Two-digit years below this are 20xx."""

YEAR = r"(?:1[89]|20)\d\d"
"""1800 to 2099. Four digits outside these are more likely an amount."""
POSSIBLE_YEAR = rf"(?:1[5-7]\d\d|{YEAR})"
"""From 1500, for where taking a year for an amount would change a value."""

# Years outside these are codes, or of the Persian or Buddhist calendar.
_EARLIEST_YEAR, _LATEST_YEAR = 1500, 2400
_OPEN_END = 9999
"""The year that databases write for `still valid`."""
_LONGEST_DATE = 70
"""Room for a timestamp with its weekday and zone."""
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SECONDS_IN_A_DAY = 86_400
_WORD = r"[^\d\s.,/()'-]+"
_TOKEN = re.compile(rf"1+|{_WORD}")
_IN_DIGITS = re.compile(r"(?<![1./-])(1111|11?)([-/.]) ?(11?)\2 ?(1111|11?)(?!1)")
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
"""The year before each Japanese or Taiwanese era began."""
_EAST_ASIAN = re.compile(
    rf"(?:({'|'.join(_ERAS)}) ?(1{{1,3}}|元)|(1111)) ?[年년] ?(11?) ?[月월] ?(11?) ?[日일号]"
    r" ?(?:\(.\)|[^1]曜日|星期[^1]|[^1]요일)?"
)
# Ordinal endings, and the words that languages put between the parts of a date or before a time.
_FILLERS = re.compile(
    r"st|nd|rd|th|er|ᵉʳ|[oadetº°]|of|the|at|on|del?|den|le|um|am|as|las?|om|kl|ore|alle|r|roku|г|года|р|року|в|@"
)
_PERIOD = re.compile(
    r"1111[-/]11|11?/1111|(?:(?:1111|FY11)[-/ ]?)?(?:[QHTSM]11?|1[QT])(?:[-/ ]?(?:11){1,2})?"
    r"|(?:\w\w)?1+[年년](?:度| ?11?[月월])?|11?月(?:11?日)?|FY ?1+(?:[-/]1+)?"
)


class Calendar(NamedTuple):
    """Where the parts of a date are. It holds for every text of the same pattern."""

    fields: tuple[slice, ...]
    """The numbers, in the order printed."""
    orders: tuple[str, ...]
    """What they may stand for, such as `dmy` and `mdy`, or `dy` beside a month's name."""
    months: Mapping[str, int] | None = None
    """The named month, in each language that has the name."""
    era: int = 0
    separator: str = ""
    """Of a date that is all digits."""

    @property
    def short_year(self) -> bool:
        return not self.era and all(field.stop - field.start <= 2 for field in self.fields)

    def reader(self, order: str, month: int = 0, pivot: int = CENTURY_PIVOT) -> Callable[[str], date]:
        """A function from a text to its date, which raises ValueError if there is no such day."""
        where = dict(zip(order if order in self.orders else self.orders[0], self.fields))
        years, months, days = where["y"], where.get("m"), where["d"]
        era, short = self.era, self.short_year
        is_unmistakable = self.months or era or self.separator == "-"
        earliest = 1 if is_unmistakable else _EARLIEST_YEAR

        def read(text: str) -> date:
            year = era + (1 if text[years] == "元" else int(text[years]))  # 元 is an era's first year.
            if short:
                year += 2000 if year < pivot else 1900
            elif not earliest <= year <= _LATEST_YEAR and year != _OPEN_END:
                raise ValueError(text)
            return date(year, int(text[months]) if months else month, int(text[days]))

        return read


class Layout(NamedTuple):
    """A date, a time, or both."""

    calendar: Calendar | None
    clock: Clock | None

    def reader(self, order: str, month: int, pivot: int) -> Callable[[str], date | time]:
        """A function from a text to its value, without its zone. It raises ValueError."""
        calendar, clock = self
        if not calendar:
            assert clock
            return clock.read
        read_date = calendar.reader(order, month, pivot)
        if not clock:
            return read_date
        return lambda text: datetime.combine(read_date(text), clock.read(text))


COMPACT = Layout(Calendar((slice(0, 4), slice(4, 6), slice(6, 8)), ("ymd",)), None)
"""20240131, which is a date only if its header or the user says so."""


@lru_cache(maxsize=4096)
def read_layout(pattern: str) -> Layout | None:
    """Where the date and the time are in a pattern, if it holds nothing else."""
    if len(pattern) > _LONGEST_DATE:
        return None
    clock = find_clock(pattern)
    if clock and not clock.start:
        return Layout(None, clock)
    day = pattern[: clock.start].rstrip(" ,-T") if clock else pattern
    calendar = _in_digits(day) or _with_month_name(day) or _east_asian(day)
    return Layout(calendar, clock) if calendar else None


def _in_digits(pattern: str) -> Calendar | None:
    found = _IN_DIGITS.search(pattern)
    if not found:
        return None
    rest = f"{pattern[: found.start()]} {pattern[found.end() :]}"
    words = [name_key(token) for token in _TOKEN.findall(rest)]
    # A dash or a slash goes on to a range, and a letter that touches the digits makes a code.
    goes_on = pattern[found.end() :].startswith(tuple("-/ert"))
    if goes_on or not all(map(_is_ignorable, words)):
        return None
    fields = tuple(slice(*found.span(group)) for group in (1, 3, 4))
    orders = _orders(len(found[1]), len(found[4]))
    return Calendar(fields, orders, separator=found[2]) if orders else None


def _orders(first_width: int, last_width: int) -> tuple[str, ...]:
    """What three numbers may stand for, by the digits of the first and the last."""
    if first_width == 4:
        return ("ymd",) if last_width < 4 else ()
    if last_width == 1:
        return ()
    if first_width == last_width == 2:
        return ("dmy", "mdy", "ymd")
    return ("dmy", "mdy")


def _with_month_name(pattern: str) -> Calendar | None:
    tokens = list(_TOKEN.finditer(pattern))
    numbers = [token for token in tokens if token[0][0] == "1"]
    # A dash at the end leaves a range open.
    if len(numbers) != 2 or pattern.endswith("-"):
        return None
    name = _month_name([token for token in tokens if token[0][0] != "1"])
    if not name or "out of" in pattern:  # `7th out of 80` is no day of the Portuguese October.
        return None
    widths = tuple(len(number[0]) for number in numbers)
    name_is_between = numbers[0].start() < name.start() < numbers[1].start()
    if widths in ((1, 4), (2, 4)):  # 5 May 2020, May 5 2020
        order = "dy"
    elif widths in ((4, 1), (4, 2)) and name_is_between:  # 2020 May 5
        order = "yd"
    elif widths in ((1, 2), (2, 2)) and (name_is_between or pattern.endswith((", 11", "'11"))):
        order = "dy"  # 5 May 20, May 5 '20
    else:
        return None
    fields = tuple(slice(*number.span()) for number in numbers)
    return Calendar(fields, (order,), month_names()[name_key(name[0])])


def _month_name(words: list[re.Match[str]]) -> re.Match[str] | None:
    """The one word that names a month, if the others add nothing. `mar` is March or Tuesday."""
    keys = [name_key(word[0]) for word in words]
    named = [at for at, key in enumerate(keys) if key in month_names()]
    if not named or not all(_is_ignorable(key) for at, key in enumerate(keys) if at != named[-1]):
        return None
    if len(named) > 1 and words[named[-2]].start():
        return None  # Only at the very start can an earlier name be a weekday's.
    return words[named[-1]]


def _is_ignorable(key: str) -> bool:
    return _FILLERS.fullmatch(key) is not None or key in weekday_names()


def _east_asian(pattern: str) -> Calendar | None:
    found = _EAST_ASIAN.fullmatch(pattern)
    if not found:
        return None
    fields = tuple(slice(*found.span(group)) for group in (2 if found[1] else 3, 4, 5))
    return Calendar(fields, ("ymd",), era=_ERAS.get(found[1], 0))


def from_serial(days: float) -> datetime:
    """The moment of a spreadsheet's day number, such as 45019.5, to the second."""
    return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * _SECONDS_IN_A_DAY))


def is_period(pattern: str) -> bool:
    """True for a month, a quarter or a day without its year, none of which is a whole date."""
    if len(pattern) > 3 and _PERIOD.fullmatch(pattern):
        return True
    tokens = _TOKEN.findall(pattern)
    numbers = [token for token in tokens if token[0] == "1"]
    words = [key for token in tokens if token[0] != "1" and not _FILLERS.fullmatch(key := name_key(token))]
    return numbers in (["1"], ["11"], ["1111"]) and len(words) == 1 and words[0] in month_names()
