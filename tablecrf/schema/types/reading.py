"""Which type a column's texts have, if any."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from tablecrf.grid import Value
from tablecrf.schema.types.cells import Cells, Reading, StaysText, odd_values
from tablecrf.schema.types.dates import read_moments
from tablecrf.schema.types.evidence import Setting
from tablecrf.schema.types.numbers import read_numbers
from tablecrf.values.booleans import are_booleans, read_boolean
from tablecrf.values.dates import COMPACT, from_serial, read_layout
from tablecrf.values.marks import NOTE_SIGNS, Marks
from tablecrf.values.numbers import read_numeral
from tablecrf.values.shapes import Shape, classify

_Form = TypeVar("_Form")
_SERIAL = re.compile(r"11111(?:\.1+)?")
_SAMPLE = 24
_MOST_BOOLEAN_SPELLINGS = 20


def is_evident_text(distinct: list[str]) -> bool:
    """A look at a few values, which spares most text columns the whole work."""
    if not distinct or classify(distinct[0]) is classify(distinct[-1]) is not Shape.TEXT:
        return False
    shapes = list(map(classify, distinct[:: len(distinct) // _SAMPLE + 1]))
    if shapes.count(Shape.TEXT) <= 3 * (shapes.count(Shape.NUMBER) + shapes.count(Shape.DATE)):
        return False
    if len(distinct) > _MOST_BOOLEAN_SPELLINGS:
        return shapes.count(Shape.TEXT) > len(shapes) // 2
    return all(read_boolean(text.rstrip(NOTE_SIGNS).partition("[")[0].strip()) is None for text in distinct)


def read_cells(cells: Cells, setting: Setting) -> Reading:
    """Raises StaysText, or Undecided until the table's evidence is complete."""
    if setting.forced:
        return _read_as_forced(cells, setting)
    if set(cells.forms) == {"11111111"} and setting.about("date"):
        with suppress(StaysText):
            return read_moments(cells, dict.fromkeys(cells.forms, COMPACT), setting)
    numerals = _recognised(cells, read_numeral)
    if len(numerals) == len(cells.forms):
        return read_numbers(cells, numerals, setting)
    layouts = _recognised(cells, read_layout)
    if len(layouts) == len(cells.forms):
        return read_moments(cells, layouts, setting)
    if numerals or layouts:
        _refuse_with_odd_values(cells, numerals, "a number")
        _refuse_with_odd_values(cells, layouts, "a date or time")
    elif len(cells.texts) <= _MOST_BOOLEAN_SPELLINGS:
        if are_booleans(cells.bare):
            if setting.about("place") and max(map(len, cells.bare)) == 2:
                raise StaysText  # NO is Norway, and SI Slovenia.
            return _read_booleans(cells)
        words = {form: True for form in cells.forms if read_boolean(form) is not None}
        if len(words) > 1 and are_booleans(words):
            _refuse_with_odd_values(cells, words, "yes or no")
    raise StaysText


def _recognised(cells: Cells, read: Callable[[str], _Form | None]) -> dict[str, _Form]:
    return {pattern: form for pattern in cells.forms if (form := read(pattern))}


def _unrecognised(cells: Cells, recognised: Mapping[str, object]) -> list[str]:
    return [text for text, pattern in zip(cells.texts, cells.patterns) if pattern not in recognised]


def _refuse_with_odd_values(cells: Cells, recognised: Mapping[str, object], noun: str) -> None:
    """Name the odd values, if they are few enough for a reader to expect the type."""
    odd = _unrecognised(cells, recognised)
    if recognised and (len(odd) == 1 or len(odd) * 2 <= len(cells.texts)):
        raise odd_values(odd, noun)


def _read_as_forced(cells: Cells, setting: Setting) -> Reading:
    if setting.forced == "boolean":
        return _read_booleans(cells)
    if setting.forced in ("integer", "decimal"):
        numerals = _recognised(cells, read_numeral)
        if len(numerals) < len(cells.forms):
            raise odd_values(_unrecognised(cells, numerals), "a number")
        return read_numbers(cells, numerals, setting)
    if setting.forced != "time" and all(map(_SERIAL.fullmatch, cells.forms)):
        return Reading("timestamp", [from_serial(float(bare)) for bare in cells.bare])
    layouts = _recognised(cells, lambda pattern: COMPACT if pattern == "11111111" else read_layout(pattern))
    if len(layouts) < len(cells.forms):
        raise odd_values(_unrecognised(cells, layouts), f"a {setting.forced}")
    return read_moments(cells, layouts, setting)


def _read_booleans(cells: Cells) -> Reading:
    values: list[Value] = list(map(read_boolean, cells.bare))
    if None in values:
        raise odd_values([text for text, value in zip(cells.texts, values) if value is None], "yes or no")
    return Reading("boolean", values, _read_boolean_aggregate)


def _read_boolean_aggregate(bare: str) -> tuple[Value, Marks]:
    # A total of 1 is a count.
    value = None if bare.isdigit() else read_boolean(bare)
    if value is None:
        raise ValueError(bare)
    return value, ()
