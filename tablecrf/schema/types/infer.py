"""Gives each column of a table one type, and its values in that type.

The records decide. A column is typed only if every one of its values fits, so none becomes NULL by accident,
and whatever comes off a cell is kept as a mark or as the unit. Each distinct text is read once.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from itertools import compress
from typing import NamedTuple, cast

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.types.cells import Cells, Doubt, Reader, Reading, StaysText, distinct_texts
from tablecrf.schema.types.document import DocumentEvidence
from tablecrf.schema.types.evidence import Setting, TableEvidence
from tablecrf.schema.types.reading import is_evident_text, survey_cells
from tablecrf.schema.types.stored import fit_all, stored_type, survey_stored
from tablecrf.table import ColumnType, Conventions
from tablecrf.values.characters import fold
from tablecrf.values.conversion import common_type, fit_total, type_holding, widest
from tablecrf.values.locales import find_locale, require_locale
from tablecrf.values.marks import Marks, split_all_marks, split_flag, split_value_marks
from tablecrf.values.missing import is_missing

_FIRST_SERIAL, _LAST_SERIAL = 15_000, 60_000
"""A spreadsheet's day numbers from 1941 to 2064."""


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
    chosen_type: str | None = field(default=None, kw_only=True)
    """From a labels file. `--type` overrules it."""
    rows_of: Callable[[Iterable[int]], list[int]] = field(default=lambda _: [], kw_only=True)
    """The source rows of the texts at some positions."""

    def caution(self, doubt: Doubt, link: str = ": ") -> Caution:
        """The warning that names this column, and the source rows of the cells in doubt."""
        in_doubt = compress(range(len(self.texts)), map(set(doubt.texts).__contains__, self.texts))
        rows = self.rows_of(in_doubt)
        return Caution(doubt.harm, doubt.cause, f"column {self.name}{link}{doubt.text}", rows, [self.name])


@dataclass
class TypedColumn:
    type: ColumnType
    values: list[Value]
    unit: str | None = None
    marks: list[tuple[int, str]] = field(default_factory=list)
    """What came off the cells, by index into `values`."""
    warnings: list[str] = field(default_factory=list)
    """Each names the column."""


class _Survey(NamedTuple):
    """A column that seems to have a type, before the table's evidence is complete."""

    column: RawColumn
    setting: Setting
    cells: Cells
    read: Reader
    """Gives a value for each record."""


def type_columns(
    columns: list[RawColumn],
    *,
    language: str,
    options: Options,
    conventions: Conventions | None = None,
    document: DocumentEvidence | None = None,
) -> list[TypedColumn]:
    """Type the columns of one table. `language` is the document's, and may be empty or wrong.

    All are surveyed before any is read, since one column's `12,5` tells how to read another's `1.234`.
    `conventions` has what other tables prove, and is told what this one proves and assumes.
    """
    chosen = require_locale(options.locale) if options.locale else None
    headers = [column.header or "" for column in columns]
    table = TableEvidence(
        chosen, find_locale(language), headers, conventions or Conventions(), document or DocumentEvidence()
    )
    surveys = [_survey(column, table, _forced_type(column, options)) for column in columns]
    table.settle_lists()
    table.share_decimal_mark()
    return [_read(survey) if isinstance(survey, _Survey) else survey for survey in surveys]


def _forced_type(column: RawColumn, options: Options) -> ColumnType | None:
    if options.types:
        wanted = {" ".join(name.split()).casefold(): kind for name, kind in options.types.items()}
        for name in (column.name, column.header):
            if name and name.casefold() in wanted:
                return cast("ColumnType", wanted[name.casefold()])
    if column.chosen_type:
        return cast("ColumnType", column.chosen_type)
    return None if options.infer_types else "text"


def _survey(column: RawColumn, table: TableEvidence, forced: ColumnType | None) -> _Survey | TypedColumn:
    """Add what a column shows to the table's evidence. A column that is plainly text is finished at once."""
    if forced == "text":
        return as_text(column, StaysText())
    # A column that is filled only in the totals is typed by those.
    records = column.records if any(column.texts[: column.records]) else len(column.texts)
    texts = column.texts[:records]
    stored = column.values[:records] if column.values else ()
    setting = Setting(column.header or "", table, forced, column.texts[records:])
    try:
        kind = stored_type(texts, stored)
        if kind and widest(kind) == widest(forced or kind):
            cells, read = survey_stored(texts, stored, kind, column.unit, setting)
        else:
            cells, read = _survey_printed(texts, setting)
    except StaysText as refusal:
        return _refused(column, setting, refusal)
    return _Survey(column, setting, cells, read)


def _survey_printed(texts: Sequence[str], setting: Setting) -> tuple[Cells, Reader]:
    distinct = distinct_texts(texts)
    if not setting.forced and is_evident_text(distinct):
        raise StaysText
    cells = Cells(distinct, texts)
    if cells.texts:
        return cells, partial(_read_printed, cells, survey_cells(cells, setting), setting.forced)
    if setting.forced:
        return cells, partial(Reading, setting.forced, [None] * len(texts))
    raise StaysText


def _read_printed(cells: Cells, read_distinct: Reader, forced: ColumnType | None) -> Reading:
    reading = read_distinct()
    if forced and forced != reading.type:
        reading.type, reading.values = forced, fit_all(cells.texts, reading.values, forced)
    if len(cells.texts) < len(cells.column):
        value_of = dict(zip(cells.texts, reading.values))
        reading.values = list(map(value_of.get, cells.column))
    return reading


def _read(survey: _Survey) -> TypedColumn:
    column, setting, cells, read = survey
    try:
        reading = read()
    except StaysText as refusal:
        return _refused(column, setting, refusal)
    if not setting.forced:
        _notice_dates(cells.column, reading, setting)
    warnings: list[str] = list(map(column.caution, reading.doubts))
    marks = _positions(cells.column, cells.marks)
    typed = TypedColumn(reading.type, reading.values.copy(), reading.unit, marks, warnings)
    for at in range(len(cells.column), len(column.texts)):
        value, taken = _aggregate(column.texts[at], column.values[at] if column.values else None, reading)
        if value is not None and not common_type([reading.type, type_holding([value], reading.type)]):
            taken = (column.texts[at],)  # For `--totals inline`, where the column cannot hold it.
        typed.values.append(value)
        typed.marks += [(at, mark) for mark in taken]
    return typed


def _notice_dates(texts: Sequence[str], reading: Reading, setting: Setting) -> None:
    """Exports write dates as timestamps at midnight, or as a spreadsheet's day numbers."""
    if reading.type == "timestamp" and not reading.unit:
        if all(value.time() == time() for value in reading.values if isinstance(value, datetime)):
            reading.type, reading.values = "date", fit_all(texts, reading.values, "date")
    elif widest(reading.type) == "decimal" and not reading.unit:
        numbers = (value for value in reading.values if isinstance(value, int | Decimal))
        if all(_FIRST_SERIAL <= number <= _LAST_SERIAL for number in numbers) and setting.about("date"):
            text = "these may be a spreadsheet's day numbers; --type COLUMN=date reads them"
            reading.doubts.append(Doubt(Harm.FORM, "day numbers", text))


def _aggregate(text: str, stored: Value, reading: Reading) -> tuple[Value, Marks]:
    """A total has the records' type if it fits. Otherwise it keeps its own: 2.5, or the word `Total`."""
    if stored is not None:
        is_stray_percentage = text.endswith("%") and reading.unit != "%"
        return fit_total(stored, reading.type), ("%",) if is_stray_percentage else ()
    if not text:
        return None, ()
    bare, marks = split_value_marks(fold(text))
    bare, flag = split_flag(bare)
    try:
        value, units = reading.read_aggregate(bare)
    except ValueError:
        if widest(reading.type) == "decimal" or not bare.isdecimal():
            return (None, (text,)) if is_missing(text) else (text, ())
        value, units = Decimal(bare), ()  # A count, under dates or ticks.
    if isinstance(value, Decimal) and reading.type != "decimal":
        value = fit_total(value, "integer")
    return fit_total(value, reading.type), (*units, *filter(None, [flag]), *marks)


def _refused(column: RawColumn, setting: Setting, refusal: StaysText) -> TypedColumn:
    if setting.forced and not refusal.reason:
        refusal = StaysText(f"its values do not fit the type {setting.forced}")
    return as_text(column, refusal)


def as_text(column: RawColumn, refusal: StaysText) -> TypedColumn:
    texts = column.texts
    split = split_all_marks(texts)
    marks = _positions(texts, {text: taken for text, (_, taken) in split.items()})
    if split:
        texts = [split[text][0] if text in split else text for text in texts]
    typed = TypedColumn("text", [text or None for text in texts], column.unit, marks)
    if refusal.reason:
        doubt = Doubt(Harm.FORM, "columns that stay text", refusal.reason, refusal.texts)
        typed.warnings.append(column.caution(doubt, " stays text: "))
    return typed


def _positions(texts: Sequence[str], marks: Mapping[str, Marks]) -> list[tuple[int, str]]:
    """Each mark with the index of every text that has it."""
    if not marks:
        return []
    marked = compress(range(len(texts)), map(marks.__contains__, texts))
    return [(at, mark) for at in marked for mark in marks[texts[at]]]
