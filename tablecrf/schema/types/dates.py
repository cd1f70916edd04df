"""A column of dates, times or timestamps: the order of day and month, the century, the time zone."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, date, datetime, time
from functools import partial
from typing import cast

from tablecrf.grid import Value
from tablecrf.messages import Harm
from tablecrf.schema.types.cells import Cells, Doubt, Reader, Reading, StaysText, clash, odd_values, quote
from tablecrf.schema.types.evidence import Setting, TableEvidence, leader
from tablecrf.table import ColumnType
from tablecrf.values import currencies
from tablecrf.values.characters import pattern_of
from tablecrf.values.clocks import zone_offset
from tablecrf.values.conversion import fit
from tablecrf.values.dates import CENTURY_PIVOT, Layout, read_layout
from tablecrf.values.marks import Marks

Layouts = Mapping[str, Layout]
Moment = date | time

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_ISO_READERS: dict[str, Callable[[str], Moment]] = {
    "1111-11-11": date.fromisoformat,
    "1111-11-11 11:11": datetime.fromisoformat,
    "1111-11-11 11:11:11": datetime.fromisoformat,
    "1111-11-11T11:11:11": datetime.fromisoformat,
    "11:11": time.fromisoformat,
    "11:11:11": time.fromisoformat,
}
_HOUR = re.compile(r"\d\d?")
_ROUND_TIME = re.compile(r"\d\D+\d[05](?::00)?")
_LATEST_HOUR = 24
"""Timetables write the end of a day as `24:00`."""
_BIRTH_PIVOT = 30
"""Nobody is born in the future, so two-digit years of birth from here on are 19xx."""
_SAFE_YEARS, _SAFE_YEARS_OF_BIRTH = range(1965, 2035), range(1930, 2015)
"""Written with two digits, these hardly mean another century."""
_PADDED_DATE = len("31.12.99")
_FEWEST_TO_BE_SORTED = 4
"""Fewer dates are too often in order by chance."""


def survey_moments(cells: Cells, layouts: Layouts, setting: Setting) -> Reader:
    """Read the column in every order that it allows, and tell the table if that is only one."""
    kind = _kind(cells, layouts)
    if not setting.forced and _are_look_alikes(cells, layouts, setting):
        raise StaysText
    pivot = _BIRTH_PIVOT if _with_short_years(layouts) and setting.about("birth") else CENTURY_PIVOT
    reader = partial(_reader, language=_language_of_months(cells, layouts, setting), pivot=pivot)
    by_order = _readings(cells, layouts, reader, kind)
    orders = _plausible_orders(by_order, setting)
    if len(orders) == 1 and orders[0] and not _stated_order(by_order, setting):
        setting.table.orders[orders[0]] += 1
        setting.table.prove(_question_of_order(cells), orders[0])

    def read() -> Reading:
        doubts: list[Doubt] = []
        order = _choose_order(cells, by_order, setting, doubts)
        moments = by_order[order]
        if _with_short_years(layouts):
            doubts.append(_about_centuries(cells, layouts, moments, pivot))
        zone = _settle_zones(cells, layouts, moments, doubts)
        values = cast("list[Value]", moments)
        if kind == "timestamp" and not all(layout.clock for layout in layouts.values()):
            values = [fit(value, "timestamp") for value in values]
        read_aggregate = partial(_read_aggregate, reader=partial(reader, order=order), zone=zone)
        return Reading(kind, values, read_aggregate, zone, doubts)

    return read


def _question_of_order(cells: Cells) -> str:
    """One table's `25.03.2024` says nothing of another's `03/04/2024`."""
    return f"order of dates with {_separator(cells)}"


def _separator(cells: Cells) -> str:
    return next((sign for sign in "/.-" if any(sign in form for form in cells.forms)), "")


def _about_centuries(cells: Cells, layouts: Layouts, moments: list[Moment], pivot: int) -> Doubt:
    short = _with_short_years(layouts)
    years = {
        day.year for day, form in zip(moments, cells.patterns) if form in short and isinstance(day, date)
    }
    safe = _SAFE_YEARS_OF_BIRTH if pivot == _BIRTH_PIVOT else _SAFE_YEARS
    harm = Harm.FORM if years.issubset(safe) else Harm.WRONG
    texts = cells.printed(short)
    text = f"two-digit years, as in {quote(texts[0])}, are read as {1900 + pivot} to {1999 + pivot}"
    return Doubt(harm, "two-digit years", text, texts)


def _with_short_years(layouts: Layouts) -> list[str]:
    return [form for form, (calendar, _) in layouts.items() if calendar and calendar.short_year]


def _kind(cells: Cells, layouts: Layouts) -> ColumnType:
    times = [form for form, layout in layouts.items() if not layout.calendar]
    if len(times) == len(layouts):
        return "time"
    if times:
        raise odd_values(cells.printed(times), "a date")
    return "timestamp" if any(clock for _, clock in layouts.values()) else "date"


def _are_look_alikes(cells: Cells, layouts: Layouts, setting: Setting) -> bool:
    """True for durations and scores, and for versions and codes such as 1.2.10 and 10-12-14."""
    if any(clock and (calendar or clock.certain) for calendar, clock in layouts.values()):
        return False
    calendars = [calendar for calendar, _ in layouts.values() if calendar]
    if not calendars:
        return not _are_times_of_day(cells, setting)
    if not all(calendar.separator and calendar.short_year for calendar in calendars):
        return False
    if setting.about("date", "birth"):
        return False
    if setting.about("version", "code", "score"):
        return True
    has_dots_or_dashes = any(calendar.separator != "/" for calendar in calendars)
    return has_dots_or_dashes and any(len(form) < _PADDED_DATE for form in cells.forms)


def _are_times_of_day(cells: Cells, setting: Setting) -> bool:
    if setting.about("duration", "score"):
        return False
    hours = [int(found[0]) for found in map(_HOUR.match, cells.bare) if found]
    latest = max(hours, default=0)
    if latest > _LATEST_HOUR:
        return False
    if all(form.startswith("11") for form in cells.forms) or setting.about("clock"):
        return True
    # Race times and track lengths seldom reach ten, and are seldom round.
    return latest >= 10 or all(map(_ROUND_TIME.fullmatch, cells.bare))


def _language_of_months(cells: Cells, layouts: Layouts, setting: Setting) -> str:
    """A language that has every month name. It matters for the few that differ, such as `listopad`."""
    named = {form: calendar.months for form, (calendar, _) in layouts.items() if calendar and calendar.months}
    disputed = [form for form, months in named.items() if len(set(months.values())) > 1]
    if not disputed:
        return ""
    languages = sorted(set.intersection(*map(set, named.values())))
    locale = setting.table.locale
    if locale and locale.language in languages:
        return locale.language
    meanings = {tuple(named[form][language] for form in disputed) for language in languages}
    if len(meanings) != 1:
        texts = cells.printed(disputed)
        raise StaysText(f"the month of {quote(texts[0])} depends on the language; --locale settles it", texts)
    return languages[0]


def _reader(form: str, layout: Layout, order: str, language: str, pivot: int) -> Callable[[str], Moment]:
    if form in _ISO_READERS:
        return _ISO_READERS[form]
    month = 0
    if layout.calendar and (months := layout.calendar.months):
        month = months.get(language, min(months.values()))
    return layout.reader(order, month, pivot)


def _readings(
    cells: Cells, layouts: Layouts, reader: Callable[..., Callable[[str], Moment]], kind: ColumnType
) -> dict[str, list[Moment]]:
    """The values under each order that gives every one of them. Raises StaysText if none does.

    The order is empty if the texts need none.
    """
    choices = [calendar.orders for calendar, _ in layouts.values() if calendar and len(calendar.orders) > 1]
    orders = [""]
    if choices:
        orders = [order for order in _ORDER_NAMES if all(order in allowed for allowed in choices)]
    readers = {order: {form: reader(form, layouts[form], order) for form in layouts} for order in orders}
    readings = {}
    for order in orders:
        with suppress(ValueError):
            readings[order] = cells.convert(readers[order])
    if readings:
        return readings
    misfits = {order: _misfits(cells, readers[order]) for order in orders}
    best = min(misfits, key=lambda order: len(misfits[order]))
    if len(misfits[best]) > len(cells.texts) / 2:
        raise StaysText
    raise odd_values(misfits[best], f"a {kind} with the {_ORDER_NAMES[best]}" if best else f"a {kind}")


def _misfits(cells: Cells, readers: Mapping[str, Callable[[str], Moment]]) -> list[str]:
    misfits = []
    for text, bare, pattern in zip(cells.texts, cells.bare, cells.patterns):
        try:
            readers[pattern](bare)
        except ValueError:
            misfits.append(text)
    return misfits


def _stated_order(readings: dict[str, list[Moment]], setting: Setting) -> str | None:
    """The order that the header spells out, if there is a choice and the values allow it."""
    if len(readings) == 1:
        return None
    stated = setting.order_in_header()
    return stated if stated in readings else None


def _plausible_orders(readings: dict[str, list[Moment]], setting: Setting) -> list[str]:
    """Outside the countries that write it so, 25/03/21 is not thought to start with its year."""
    locale = setting.table.locale
    if len(readings) == 1 or (locale and locale.order == "ymd"):
        return list(readings)
    return [order for order in readings if order != "ymd"]


def _choose_order(
    cells: Cells, readings: dict[str, list[Moment]], setting: Setting, doubts: list[Doubt]
) -> str:
    """The order: by the header, else by the values, else by `--locale`, else the likeliest."""
    if stated := _stated_order(readings, setting):
        return stated
    orders = _plausible_orders(readings, setting)
    if all(readings[order] == readings[orders[0]] for order in orders[1:]):
        return orders[0]
    chosen = setting.table.chosen
    if chosen and chosen.order in orders:
        return chosen.order
    order, is_sure = _likeliest_order(cells, {order: readings[order] for order in orders}, setting)
    setting.table.assume(_question_of_order(cells), order)
    if not is_sure:
        values = readings[order]
        rivals = next(readings[other] for other in orders if readings[other] != values)
        open_to_doubt = [(text, one) for text, one, other in zip(cells.texts, values, rivals) if one != other]
        texts, (example, value) = [text for text, _ in open_to_doubt], open_to_doubt[0]
        reading = f"{quote(example)} is read {_ORDER_NAMES[order]}, as {value}"
        text = f"{reading}, which is a guess; --locale settles it"
        doubts.append(Doubt(Harm.WRONG, "guessed date order", text, texts))
    return order


def _likeliest_order(cells: Cells, readings: dict[str, list[Moment]], setting: Setting) -> tuple[str, bool]:
    """An order, and whether it is more than a guess."""
    table = setting.table
    proofs = table.orders or table.borrowed(_question_of_order(cells))
    shown = leader(proofs)
    if shown and shown in readings:
        return shown, len(proofs) == 1
    declared = table.document.order(_separator(cells)) or _declared_order(table)
    is_dotted = all("1." in form for form in cells.forms)
    if is_dotted and "dmy" in readings and declared != "ymd" and table.document.order(".") != "mdy":
        return "dmy", declared != "mdy"
    in_order = [order for order, values in readings.items() if _is_sorted(values)]
    sorted_by = in_order[0] if len(in_order) == 1 else None
    if declared and declared in readings:
        return declared, sorted_by in (None, declared)
    if sorted_by:
        return sorted_by, False
    usual = "dmy" if _seems_day_first(table) else "mdy"
    if usual in readings:
        return usual, False
    return next(iter(readings)), False


def _declared_order(table: TableEvidence) -> str | None:
    locale = table.declared
    # Plain `en` is declared on both sides of the Atlantic.
    if not locale or (locale.language == "en" and not locale.region):
        return None
    return locale.order


def _seems_day_first(table: TableEvidence) -> bool:
    """True if the language, a decimal comma or a currency puts the table outside the United States."""
    if table.declared and table.declared.language != "en":
        return True
    return bool(table.points[","] or table.units & currencies.DAY_FIRST) or table.is_continental


def _is_sorted(values: list[Moment]) -> bool:
    days = [value.isoformat() for value in values]
    return len(days) >= _FEWEST_TO_BE_SORTED and days in (sorted(days), sorted(days, reverse=True))


def _settle_zones(cells: Cells, layouts: Layouts, values: list[Moment], doubts: list[Doubt]) -> str | None:
    """The zone of all the values. Timestamps with several offsets are moved to UTC, in place."""
    places = {form: clock.zone if clock else slice(0) for form, (_, clock) in layouts.items()}
    if not any(form[place] for form, place in places.items()):
        return None
    zones = [bare[places[pattern]] for bare, pattern in zip(cells.bare, cells.patterns)]
    offsets = {zone: zone_offset(zone) for zone in zones}
    if len(offsets) == 1:
        return _zone_name(zones[0])
    other = next(text for text, zone in zip(cells.texts, zones) if zone != zones[0])
    difference = clash(cells.texts[0], other, "time zones")
    for at, (value, zone) in enumerate(zip(values, zones)):
        offset = offsets[zone]
        if offset is None or not isinstance(value, datetime) or not MINYEAR < value.year < MAXYEAR:
            raise difference
        values[at] = value - offset
        cells.add_mark(cells.texts[at], zone)
    text = f"{difference}, so every value is moved to UTC"
    doubts.append(Doubt(Harm.FORM, "mixed time zones", text, difference.texts))
    return "UTC"


def _zone_name(zone: str) -> str:
    return "UTC" if zone == "Z" else zone


def _read_aggregate(
    bare: str, reader: Callable[[str, Layout], Callable[[str], Moment]], zone: str | None
) -> tuple[Value, Marks]:
    form = pattern_of(bare)
    layout = read_layout(form)
    if not layout or (layout.clock and _zone_name(bare[layout.clock.zone]) != (zone or "")):
        raise ValueError(bare)
    return reader(form, layout)(bare), ()
