"""Gives each column of a table one type, and its values in that type.

The records decide. A column is typed only if every one of its values fits, so none becomes NULL by accident,
and whatever comes off a cell is kept as a mark or as the unit. Each distinct text is read once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from itertools import compress
from typing import cast

from tablecrf.grid import Value
from tablecrf.options import Options
from tablecrf.schema.types.cells import Cells, Reading, StaysText, odd_values, quote
from tablecrf.schema.types.codes import are_named_codes
from tablecrf.schema.types.decimal_mark import proven_points
from tablecrf.schema.types.evidence import Setting, TableEvidence, Undecided
from tablecrf.schema.types.reading import is_evident_text, read_cells
from tablecrf.schema.types.stored import NOUNS, fit_all, stored_type
from tablecrf.table import ColumnType
from tablecrf.values.characters import fold, patterns_of
from tablecrf.values.conversion import common_type, fit, widest
from tablecrf.values.locales import find_locale, require_locale
from tablecrf.values.marks import Marks, split_all_marks, split_flag, split_value_marks

_FIRST_SERIAL, _LAST_SERIAL = 15_000, 60_000  # 1941 to 2064


@dataclass(frozen=True)
class RawColumn:
    name: str
    header: str | None
    texts: Sequence[str]
    values: Sequence[Value] | None
    """What a workbook stores for each text."""
    unit: str | None
    """From number formats."""
    records: int
    """This many of the texts are records, and the rest aggregates."""


@dataclass
class TypedColumn:
    type: ColumnType
    values: list[Value]
    unit: str | None = None
    marks: list[tuple[int, str]] = field(default_factory=list)
    """What came off the cells, by index into `values`."""
    warnings: list[str] = field(default_factory=list)
    """Each names the column."""


def type_columns(columns: list[RawColumn], *, language: str, options: Options) -> list[TypedColumn]:
    """Type the columns of one table. `language` is the document's, and may be empty or wrong."""
    headers = [column.header or "" for column in columns]
    chosen = require_locale(options.locale) if options.locale else None
    table = TableEvidence(chosen, find_locale(language), headers)
    settings = [Setting(header, table, _forced_type(c, options)) for header, c in zip(headers, columns)]
    typed: dict[int, TypedColumn] = {}
    for at, (column, setting) in enumerate(zip(columns, settings)):
        try:
            typed[at] = _type_column(column, setting)
        except Undecided:
            table.points.update(proven_points(column.texts[column.records :]))
    table.complete = True
    return [typed.get(at) or _type_column(column, settings[at]) for at, column in enumerate(columns)]


def _forced_type(column: RawColumn, options: Options) -> ColumnType | None:
    if options.types:
        wanted = {" ".join(name.split()).casefold(): kind for name, kind in options.types.items()}
        for name in (column.name, column.header):
            if name and name.casefold() in wanted:
                return cast("ColumnType", wanted[name.casefold()])
    return None if options.infer_types else "text"


def _type_column(column: RawColumn, setting: Setting) -> TypedColumn:
    if setting.forced == "text":
        return _as_text(column, "")
    records = column.records if any(column.texts[: column.records]) else len(column.texts)
    texts = column.texts[:records]
    try:
        stored = column.values[:records] if column.values else ()
        kind = stored_type(texts, stored)
        if kind and widest(kind) == widest(setting.forced or kind):
            reading, marks = _read_stored(texts, stored, kind, column.unit, setting)
        else:
            reading, marks = _read_printed(texts, setting)
    except StaysText as refusal:
        unfit = f"its values do not fit the type {setting.forced}" if setting.forced else ""
        return _as_text(column, refusal.reason or unfit)
    if not setting.forced:
        _notice_dates(texts, reading, setting)
    warnings = [f"column {column.name}: {warning}" for warning in reading.warnings]
    typed = TypedColumn(reading.type, reading.values, reading.unit, _positions(texts, marks), warnings)
    aggregates = [
        _aggregate(column.texts[at], column.values[at] if column.values else None, reading)
        for at in range(records, len(column.texts))
    ]
    for at, (value, taken) in enumerate(aggregates, records):
        typed.values.append(value)
        typed.marks += [(at, mark) for mark in taken]
    return typed


def _distinct(texts: Sequence[str]) -> list[str]:
    distinct = dict.fromkeys(texts)
    distinct.pop("", None)
    return list(distinct)


def _read_printed(texts: Sequence[str], setting: Setting) -> tuple[Reading, Mapping[str, Marks]]:
    distinct = _distinct(texts)
    if not setting.forced and is_evident_text(distinct):
        raise StaysText
    cells = Cells(distinct, texts)
    if cells.texts:
        reading = read_cells(cells, setting)
    elif setting.forced:
        reading = Reading(setting.forced, [])
    else:
        raise StaysText
    if setting.forced and setting.forced != reading.type:
        reading.type, reading.values = setting.forced, fit_all(cells.texts, reading.values, setting.forced)
    if len(cells.texts) < len(texts):
        reading.values = list(map(dict(zip(cells.texts, reading.values)).get, texts))
    return reading, cells.marks


def _read_stored(
    texts: Sequence[str], stored: Sequence[Value], kind: ColumnType, unit: str | None, setting: Setting
) -> tuple[Reading, Mapping[str, Marks]]:
    """Stored values are taken as they are. Texts among them are read like a column of their own."""
    if widest(kind) == "decimal" and not setting.forced and not unit and setting.may_name_codes():
        forms = set(patterns_of(list(compress(texts, (value is not None for value in stored)))))
        if are_named_codes(forms, setting):
            raise StaysText
    distinct = _distinct([text for text, value in zip(texts, stored) if value is None])
    cells = Cells(distinct, texts, among_stored=True)
    reading, values = Reading(kind, []), list(stored)
    if cells.texts:
        reading = _read_among_stored(cells, kind, unit, setting)
        parsed = dict(zip(cells.texts, reading.values))
        values = [parsed.get(text) if value is None else value for text, value in zip(texts, stored)]
    reading.type = setting.forced or reading.type
    reading.values = fit_all(texts, values, reading.type)
    reading.unit = unit or reading.unit
    _mark_stray_percentages(texts, stored, cells, reading)
    return reading, cells.marks


def _read_among_stored(cells: Cells, kind: ColumnType, unit: str | None, setting: Setting) -> Reading:
    try:
        reading = read_cells(cells, setting)
    except StaysText as refusal:
        # A workbook's codes lose their zeros to it, and its labels are often years: neither is a surprise.
        expected = any(text.startswith("0") and text.isdigit() for text in cells.texts)
        if refusal.reason or expected or len(cells.texts) * 2 > len(cells.column):
            raise
        raise odd_values(cells.texts, NOUNS[kind if kind != "integer" else "decimal"]) from None
    common = common_type([kind, reading.type])
    if not common:
        raise odd_values(cells.texts, NOUNS[kind if kind != "integer" else "decimal"])
    units = {reading.unit, unit}
    if len(units) == 2 and ("%" in units or None not in units) and any(reading.values) and not setting.forced:
        raise StaysText(f"{quote(cells.texts[0])} and the stored numbers have different units")
    reading.type = common
    return reading


def _mark_stray_percentages(
    texts: Sequence[str], stored: Sequence[Value], cells: Cells, reading: Reading
) -> None:
    """Where only some stored numbers show as percentages, the sign is theirs and not the column's."""
    if "%" not in "".join(texts):
        return
    shown = dict.fromkeys(compress(texts, stored))
    percentages = [text for text in shown if text.endswith("%")]
    if len(percentages) == len(shown):
        reading.unit = reading.unit or "%"
    elif percentages:
        reading.unit = None if reading.unit == "%" else reading.unit
        reading.warnings.append(f"only some values are percentages, such as {quote(percentages[0])}")
        for text in percentages:
            cells.add_mark(text, "%")


def _notice_dates(texts: Sequence[str], reading: Reading, setting: Setting) -> None:
    """Exports write dates as timestamps at midnight, or as a spreadsheet's day numbers."""
    if reading.type == "timestamp" and not reading.unit:
        if all(value.time() == time() for value in reading.values if isinstance(value, datetime)):
            reading.type, reading.values = "date", fit_all(texts, reading.values, "date")
    elif widest(reading.type) == "decimal" and not reading.unit:
        numbers = (value for value in reading.values if isinstance(value, int | Decimal))
        if all(_FIRST_SERIAL <= number <= _LAST_SERIAL for number in numbers) and setting.about("date"):
            reading.warnings.append("these may be a spreadsheet's day numbers; --type COLUMN=date reads them")


def _aggregate(text: str, stored: Value, reading: Reading) -> tuple[Value, Marks]:
    """An aggregate that does not fit the records' type, such as the word Total, becomes a mark."""
    if not text:
        return None, ()
    try:
        if stored is not None:
            return fit(stored, reading.type), ("%",) if text.endswith("%") and reading.unit != "%" else ()
        bare, marks = split_value_marks(fold(text))
        bare, flag = split_flag(bare)
        value, units = reading.read_aggregate(bare)
        return fit(value, reading.type), (*units, *filter(None, [flag]), *marks)
    except ValueError:
        return None, (text,)


def _as_text(column: RawColumn, reason: str) -> TypedColumn:
    texts = column.texts
    split = split_all_marks(texts)
    values: list[Value] = [text or None for text in texts]
    if split:
        values = [split[text][0] if text in split else text or None for text in texts]
    marks = _positions(texts, {text: taken for text, (_, taken) in split.items()})
    warnings = [f"column {column.name} stays text: {reason}"] if reason else []
    return TypedColumn("text", values, column.unit, marks, warnings)


def _positions(texts: Sequence[str], marks: Mapping[str, Marks]) -> list[tuple[int, str]]:
    marked = compress(range(len(texts)), map(marks.__contains__, texts)) if marks else ()
    return [(at, mark) for at in marked for mark in marks[texts[at]]]
