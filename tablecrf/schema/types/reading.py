"""Which type a column's texts have, if any."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from tablecrf.grid import Value
from tablecrf.schema.types.cells import Cells, Reader, Reading, StaysText, odd_values
from tablecrf.schema.types.dates import survey_moments
from tablecrf.schema.types.evidence import Setting
from tablecrf.schema.types.numbers import survey_numbers
from tablecrf.values.booleans import are_booleans, read_boolean
from tablecrf.values.dates import COMPACT, from_serial, read_layout
from tablecrf.values.marks import NOTE_SIGNS, Marks
from tablecrf.values.numbers import read_numeral
from tablecrf.values.shapes import Shape, classify

_Form = TypeVar("_Form")
_DAY_NUMBER = re.compile(r"11111(?:\.1+)?")
"""The pattern of a spreadsheet's day number, such as 45019.5."""
_COMPACT_DATE = "11111111"
# These three were chosen by eye on the corpus.
_SAMPLE = 24
_TEXTS_TO_A_FIGURE = 3
_MOST_BOOLEAN_SPELLINGS = 20


def is_evident_text(distinct: list[str]) -> bool:
    """True if a few values show that the column is text, which spares most text columns the whole work."""
    if not distinct:
        return False
    first, last = classify(distinct[0]), classify(distinct[-1])
    if first is last and first is not Shape.TEXT:
        return False
    shapes = list(map(classify, distinct[:: len(distinct) // _SAMPLE + 1]))
    texts, figures = shapes.count(Shape.TEXT), shapes.count(Shape.NUMBER) + shapes.count(Shape.DATE)
    if texts <= _TEXTS_TO_A_FIGURE * figures:
        return False
    if len(distinct) > _MOST_BOOLEAN_SPELLINGS:
        return texts > len(shapes) // 2
    without_marks = (text.rstrip(NOTE_SIGNS).partition("[")[0].strip() for text in distinct)
    return all(read_boolean(text) is None for text in without_marks)


def survey_cells(cells: Cells, setting: Setting) -> Reader:
    """Find the type that every cell has, and add what the cells show to the table's evidence.

    Raises StaysText if there is no such type.
    """
    if setting.forced:
        return _survey_as_forced(cells, setting)
    if set(cells.forms) == {_COMPACT_DATE} and setting.about("date"):
        with suppress(StaysText):  # If they are no days after all, they are numbers.
            return survey_moments(cells, {_COMPACT_DATE: COMPACT}, setting)
    numerals = _recognised(cells, read_numeral)
    if len(numerals) == len(cells.forms):
        return survey_numbers(cells, numerals, setting)
    layouts = _recognised(cells, read_layout)
    if len(layouts) == len(cells.forms):
        return survey_moments(cells, layouts, setting)
    _refuse_with_odd_values(cells, numerals, "a number")
    _refuse_with_odd_values(cells, layouts, "a date or time")
    if numerals or layouts or len(cells.texts) > _MOST_BOOLEAN_SPELLINGS:
        raise StaysText
    return _survey_booleans(cells, setting)


def _survey_booleans(cells: Cells, setting: Setting) -> Reader:
    if not are_booleans(cells.bare):
        words = {form: True for form in cells.forms if read_boolean(form) is not None}
        if len(words) > 1 and are_booleans(words):
            _refuse_with_odd_values(cells, words, "yes or no")
        raise StaysText
    if setting.about("place") and max(map(len, cells.bare)) == 2:
        raise StaysText  # NO is Norway, and SI Slovenia.
    return partial(_read_booleans, cells)


def _recognised(cells: Cells, read: Callable[[str], _Form | None]) -> dict[str, _Form]:
    return {pattern: form for pattern in cells.forms if (form := read(pattern))}


def _refuse_with_odd_values(cells: Cells, recognised: Mapping[str, object], noun: str) -> None:
    """Name the odd values, if they are few enough for a reader to expect the type."""
    odd = cells.printed(cells.forms - recognised.keys())
    if recognised and (len(odd) == 1 or len(odd) * 2 <= len(cells.texts)):
        raise odd_values(odd, noun)


def _survey_as_forced(cells: Cells, setting: Setting) -> Reader:
    if setting.forced == "boolean":
        return partial(_read_booleans, cells)
    if setting.forced in ("integer", "decimal"):
        numerals = _recognised(cells, read_numeral)
        if len(numerals) < len(cells.forms):
            raise odd_values(cells.printed(cells.forms - numerals.keys()), "a number")
        return survey_numbers(cells, numerals, setting)
    if setting.forced != "time" and all(map(_DAY_NUMBER.fullmatch, cells.forms)):
        return partial(_read_day_numbers, cells)
    layouts = _recognised(cells, read_layout)
    if _COMPACT_DATE in cells.forms:
        layouts[_COMPACT_DATE] = COMPACT
    if len(layouts) < len(cells.forms):
        raise odd_values(cells.printed(cells.forms - layouts.keys()), f"a {setting.forced}")
    return survey_moments(cells, layouts, setting)


def _read_day_numbers(cells: Cells) -> Reading:
    return Reading("timestamp", [from_serial(float(bare)) for bare in cells.bare])


def _read_booleans(cells: Cells) -> Reading:
    values: list[Value] = list(map(read_boolean, cells.bare))
    if None in values:
        raise odd_values([text for text, value in zip(cells.texts, values) if value is None], "yes or no")
    return Reading("boolean", values, _read_boolean_aggregate)


def _read_boolean_aggregate(bare: str) -> tuple[Value, Marks]:
    value = read_boolean(bare)
    if value is None or bare.isdigit():  # A total of 1 is a count.
        raise ValueError(bare)
    return value, ()
