"""A column of dates, times or timestamps: the order of day and month, the century, the time zone."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from functools import partial
from typing import cast

from tablecrf.grid import Value
from tablecrf.schema.types.cells import Cells, Reading, StaysText, odd_values, quote
from tablecrf.schema.types.evidence import Setting, leader
from tablecrf.table import ColumnType
from tablecrf.values import currencies
from tablecrf.values.characters import pattern_of
from tablecrf.values.clocks import zone_offset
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
_BIRTH_PIVOT = 30


def read_moments(cells: Cells, layouts: Layouts, setting: Setting) -> Reading:
    kind = _kind(cells, layouts)
    if not setting.forced and _are_look_alikes(cells, layouts, setting):
        raise StaysText
    short = [form for form, (calendar, _) in layouts.items() if calendar and calendar.short_year]
    pivot = _BIRTH_PIVOT if short and setting.about("birth") else CENTURY_PIVOT
    reader = partial(_reader, language=_language_of_months(cells, layouts, setting), pivot=pivot)
    readings = _readings(cells, layouts, reader, kind)
    warnings: list[str] = []
    order = _choose_order(cells, readings, setting, warnings)
    if short:
        years = f"{1900 + pivot} to {1999 + pivot}"
        warnings.append(f"two-digit years, as in {cells.example(short)}, are read as {years}")
    values = readings[order]
    zone = _settle_zones(cells, layouts, values, warnings)
    read_aggregate = partial(_read_aggregate, reader=partial(reader, order=order), zone=zone)
    if kind == "timestamp" and not all(clock for _, clock in layouts.values()):
        values = [v if isinstance(v, datetime) else datetime.combine(cast("date", v), time()) for v in values]
    return Reading(kind, cast("list[Value]", values), read_aggregate, zone, warnings)


def _kind(cells: Cells, layouts: Layouts) -> ColumnType:
    times = [form for form, layout in layouts.items() if not layout.calendar]
    if len(times) == len(layouts):
        return "time"
    if times:
        raise odd_values(cells.of_forms(times), "a date")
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
    return any(calendar.separator != "/" for calendar in calendars) and any(len(f) < 8 for f in cells.forms)


def _are_times_of_day(cells: Cells, setting: Setting) -> bool:
    if setting.about("duration", "score"):
        return False
    hours = [int(text[:2] if text[1].isdigit() else text[0]) for text in cells.bare if text[0].isdigit()]
    if hours and max(hours) > 24:
        return False
    if all(form.startswith("11") for form in cells.forms) or setting.about("clock"):
        return True
    # Race times and track lengths seldom reach ten, and are seldom round.
    return max(hours, default=0) >= 10 or all(re.fullmatch(r"\d\D+\d[05](?::00)?", t) for t in cells.bare)


def _language_of_months(cells: Cells, layouts: Layouts, setting: Setting) -> str:
    """A language that has every month name. It matters for the few that differ, such as `listopad`."""
    named = {form: calendar.months for form, (calendar, _) in layouts.items() if calendar and calendar.months}
    disputed = [form for form, months in named.items() if len(set(months.values())) > 1]
    if not disputed:
        return ""
    languages = sorted(set.intersection(*map(set, named.values())))
    locale = setting.table.chosen or setting.table.declared
    if locale and locale.language in languages:
        return locale.language
    if len({tuple(named[form][language] for form in disputed) for language in languages}) != 1:
        raise StaysText(
            f"the month of {cells.example(disputed)} depends on the language; --locale settles it"
        )
    return languages[0]


def _reader(form: str, layout: Layout, order: str, language: str, pivot: int) -> Callable[[str], Moment]:
    months = (layout.calendar and layout.calendar.months) or {"": 0}
    return _ISO_READERS.get(form) or layout.reader(order, months.get(language, min(months.values())), pivot)


def _readings(
    cells: Cells, layouts: Layouts, reader: Callable[..., Callable[[str], Moment]], kind: ColumnType
) -> dict[str, list[Moment]]:
    """The values under each order that gives every one of them. The order is empty if none is needed."""
    choices = [calendar.orders for calendar, _ in layouts.values() if calendar and len(calendar.orders) > 1]
    orders = [order for order in _ORDER_NAMES if all(order in some for some in choices)] if choices else [""]
    readers = {order: {form: reader(form, layouts[form], order) for form in layouts} for order in orders}
    readings = {}
    for order in orders:
        with suppress(ValueError):
            readings[order] = cells.convert(readers[order])
    if not readings:
        misfits = {order: _misfits(cells, readers[order]) for order in orders}
        order = min(misfits, key=lambda order: len(misfits[order]))
        if len(misfits[order]) > len(cells.texts) / 2:
            raise StaysText
        raise odd_values(misfits[order], f"a {kind}" + (f" with the {_ORDER_NAMES[order]}" if order else ""))
    return readings


def _misfits(cells: Cells, readers: Mapping[str, Callable[[str], Moment]]) -> list[str]:
    misfits = []
    for text, bare, pattern in zip(cells.texts, cells.bare, cells.patterns):
        try:
            readers[pattern](bare)
        except ValueError:
            misfits.append(text)
    return misfits


def _choose_order(
    cells: Cells, readings: dict[str, list[Moment]], setting: Setting, warnings: list[str]
) -> str:
    table = setting.table
    locale = table.chosen or table.declared
    stated = setting.order_in_header() if len(readings) > 1 else None
    if stated in readings:
        return stated
    orders = list(readings)
    # Outside the countries that write it, 25/03/21 is not thought to start with its year.
    if len(orders) > 1 and "ymd" in orders and not (locale and locale.order == "ymd"):
        orders.remove("ymd")
    if len(orders) == 1 and orders[0] and not table.complete:
        table.orders[orders[0]] += 1
    if all(readings[order] == readings[orders[0]] for order in orders[1:]):
        return orders[0]
    if table.chosen and table.chosen.order in orders:
        return table.chosen.order
    table.wait()
    order, sure = _likeliest_order(cells, {order: readings[order] for order in orders}, setting)
    if not sure:
        rival = readings[next(other for other in orders if readings[other] != readings[order])]
        text, value = next((t, v) for t, v, other in zip(cells.texts, readings[order], rival) if v != other)
        warnings.append(
            f"{quote(text)} is read {_ORDER_NAMES[order]}, as {value}, which is a guess; --locale settles it"
        )
    return order


def _likeliest_order(cells: Cells, readings: dict[str, list[Moment]], setting: Setting) -> tuple[str, bool]:
    """An order, and whether it is more than a guess."""
    table, locale = setting.table, setting.table.declared
    if (shown := leader(table.orders)) in readings:
        return shown, len(table.orders) == 1
    # Plain `en` is declared on both sides of the Atlantic.
    declared = locale.order if locale and (locale.language != "en" or locale.region) else None
    if "dmy" in readings and declared != "ymd" and all("1." in form for form in cells.forms):
        return "dmy", declared != "mdy"
    ordered = [order for order, values in readings.items() if _is_sorted(values)]
    sorted_by = ordered[0] if len(ordered) == 1 else None
    if declared in readings:
        return declared, sorted_by in (None, declared)
    foreign = (locale and locale.language != "en") or table.points[","] or table.units & currencies.DAY_FIRST
    usual = "dmy" if foreign or table.is_continental else "mdy"
    return sorted_by or (usual if usual in readings else next(iter(readings))), False


def _is_sorted(values: list[Moment]) -> bool:
    days = [value.isoformat() for value in values]
    return len(days) >= 4 and days in (sorted(days), sorted(days, reverse=True))


def _settle_zones(cells: Cells, layouts: Layouts, values: list[Moment], warnings: list[str]) -> str | None:
    """The zone of all the values. Timestamps with several offsets are moved to UTC, in place."""
    places = {form: clock.zone if clock else slice(0) for form, (_, clock) in layouts.items()}
    if not any(form[place] for form, place in places.items()):
        return None
    zones = [bare[places[pattern]] for bare, pattern in zip(cells.bare, cells.patterns)]
    offsets = {zone: zone_offset(zone) for zone in zones}
    if len(offsets) == 1:
        return _zone_name(zones[0])
    other = next(text for text, zone in zip(cells.texts, zones) if zone != zones[0])
    difference = f"{quote(cells.texts[0])} and {quote(other)} have different time zones"
    for at, (value, zone) in enumerate(zip(values, zones)):
        offset = offsets[zone]
        if offset is None or not isinstance(value, datetime) or not 1 < value.year < 9999:
            raise StaysText(difference)
        values[at] = value - offset
        cells.add_mark(cells.texts[at], zone)
    warnings.append(f"{difference}, so every value is moved to UTC")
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
