"""A column whose values a workbook stores. Those are taken as they are, and texts among them are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import compress

from tablecrf.grid import Value
from tablecrf.messages import Harm
from tablecrf.schema.types.cells import (
    Cells,
    Doubt,
    Reader,
    Reading,
    StaysText,
    distinct_texts,
    odd_values,
    quote,
)
from tablecrf.schema.types.codes import are_named_codes
from tablecrf.schema.types.evidence import Setting
from tablecrf.schema.types.reading import survey_cells
from tablecrf.table import ColumnType
from tablecrf.values.characters import patterns_of
from tablecrf.values.conversion import INTEGERS, TYPE_OF, common_type, fit, widest

_NOUNS: dict[ColumnType, str] = {
    "integer": "a 64-bit integer",
    "decimal": "a number",
    "boolean": "yes or no",
    "date": "a date",
    "time": "a time",
    "timestamp": "a timestamp",
}


def stored_type(texts: Sequence[str], values: Sequence[Value]) -> ColumnType | None:
    """The type of the stored values. None if there are none; raises StaysText if they have several."""
    kinds = [TYPE_OF[kind] for kind in set(map(type, values)) if kind in TYPE_OF]
    common = common_type(kinds)
    if common or not kinds:
        return common
    examples: dict[ColumnType, str] = {}
    for text, value in zip(texts, values):
        if type(value) in TYPE_OF:
            examples.setdefault(widest(TYPE_OF[type(value)]), text)
    one, other, *_ = examples.values()
    raise StaysText(f"{quote(one)} and {quote(other)} are stored as different types", [one, other])


def survey_stored(
    texts: Sequence[str], stored: Sequence[Value], kind: ColumnType, unit: str | None, setting: Setting
) -> tuple[Cells, Reader]:
    """The cells that have no stored value, and the reader of the whole column."""
    if widest(kind) == "decimal" and not setting.forced and not unit and setting.may_name_codes():
        shown = [text for text, value in zip(texts, stored) if value is not None]
        if are_named_codes(set(patterns_of(shown)), setting):
            raise StaysText
    printed = distinct_texts([text for text, value in zip(texts, stored) if value is None])
    cells = Cells(printed, texts, among_stored=True)
    read_printed = None
    if cells.texts:
        with _explaining_refusal(cells, kind):
            read_printed = survey_cells(cells, setting)

    def read() -> Reading:
        reading, values = Reading(kind, []), list(stored)
        if read_printed:
            with _explaining_refusal(cells, kind):
                reading = read_printed()
            reading.type = _type_of_both(cells, reading, kind)
            if not setting.forced:
                _refuse_other_unit(cells, reading, unit)
            parsed = dict(zip(cells.texts, reading.values))
            values = [parsed.get(text) if value is None else value for text, value in zip(texts, stored)]
        reading.type = setting.forced or reading.type
        reading.values = fit_all(texts, values, reading.type)
        reading.unit = unit or reading.unit
        _mark_stray_percentages(texts, stored, cells, reading)
        return reading

    return cells, read


@contextmanager
def _explaining_refusal(cells: Cells, kind: ColumnType) -> Iterator[None]:
    """Alone, evident text gets no warning. A few texts among stored values are a surprise, and get one."""
    try:
        yield
    except StaysText as refusal:
        # A workbook's codes lose their zeros to it, and its labels are often years: neither is a surprise.
        has_codes = any(text.startswith("0") and text.isdigit() for text in cells.texts)
        is_mostly_text = len(cells.texts) * 2 > len(cells.column)
        if refusal.reason or has_codes or is_mostly_text:
            raise
        raise _unlike_stored(cells, kind) from None


def _unlike_stored(cells: Cells, kind: ColumnType) -> StaysText:
    return odd_values(cells.texts, _NOUNS["decimal" if kind == "integer" else kind])


def _type_of_both(cells: Cells, printed: Reading, kind: ColumnType) -> ColumnType:
    common = common_type([kind, printed.type])
    if not common:
        raise _unlike_stored(cells, kind)
    return common


def _refuse_other_unit(cells: Cells, printed: Reading, unit: str | None) -> None:
    """A currency may be left off some numbers, but a percent sign may not. Zero is the same in any unit."""
    units = {printed.unit, unit}
    if len(units) == 2 and ("%" in units or None not in units) and any(printed.values):
        raise StaysText(f"{quote(cells.texts[0])} and the stored numbers have different units", cells.texts)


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
        if reading.unit == "%":
            reading.unit = None
        # Beside 5%, a bare 0.05 may be the same rate without its format. Amounts are just other rows.
        bare = (value for text, value in zip(texts, stored) if not text.endswith("%"))
        are_rates = all(-1 <= value <= 1 for value in bare if isinstance(value, int | Decimal))
        harm = Harm.WRONG if are_rates else Harm.FORM
        warning = f"only some values are percentages, such as {quote(percentages[0])}"
        reading.doubts.append(Doubt(harm, "mixed percentages", warning, percentages))
        for text in percentages:
            cells.add_mark(text, "%")


def fit_all(texts: Sequence[str], values: list[Value], kind: ColumnType) -> list[Value]:
    """The values in a type. Raises StaysText, quoting the text of one that does not fit."""
    if _already_fit(values, kind):
        return values
    fitted, misfits = [], []
    for text, value in zip(texts, values):
        try:
            fitted.append(fit(value, kind))
        except ValueError:
            misfits.append(text)
    if misfits:
        raise odd_values(list(dict.fromkeys(misfits)), _NOUNS[kind])
    return fitted


def _already_fit(values: list[Value], kind: ColumnType) -> bool:
    if not {TYPE_OF.get(own) for own in set(map(type, values))} <= {kind, None}:
        return False
    if kind != "integer":
        return True
    numbers = [value for value in values if type(value) is int]
    return not numbers or (min(numbers) in INTEGERS and max(numbers) in INTEGERS)
