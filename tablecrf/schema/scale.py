"""Gives a column its `scale`, where the text says "in thousands" and makes no exception.

A wrong scale is off by a factor of a thousand, and a missing one only sends the reader to the notes. So any
doubt gives no scale.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tablecrf.schema.draft import Field
from tablecrf.table import Column, Mark
from tablecrf.values import currencies
from tablecrf.values.lines import begins_with_mark
from tablecrf.values.scales import Statement, makes_exception, names_other_measure, scale_statements
from tablecrf.values.shapes import is_year_or_date, loose_number
from tablecrf.values.words import says_rate

_NUMERIC = ("integer", "decimal")
_NO_UNIT = "unaudited|restated|revised|loss|deficit|expense|decrease"
_OWN_UNIT = re.compile(rf"(?<!/)[(\[](?!{_NO_UNIT})[^\W\d]{{2}}", re.IGNORECASE)
"""In a header: `Life (years)`. `Income (loss)` and `Asset/(liability)` only say what a minus means."""
_COUNT_OR_CODE = re.compile(r"\b(?:number|no\.|count|shares|units|notes?|rank|code|id)(?!\w)", re.IGNORECASE)
_MOST_ROUNDING = 10
"""A stored number that is this many times the printed one was scaled by its number format, not rounded."""


def with_scales(
    columns: list[Column], fields: Sequence[Field], title: str, notes: Sequence[str], marks: Sequence[Mark]
) -> list[Column]:
    """The columns, each with the scale that its header states, or else the one stated for the table."""
    if not any(column.type in _NUMERIC for column in columns):
        return columns
    common = _scale_of_table(columns, title, notes)
    scales = [_scale_of_column(at, columns, fields, common) for at in range(len(columns))]
    if not any(scales):
        return columns
    labels = {text for column, field in zip(columns, fields) if column.type == "text" for text in field.texts}
    with_percentages = {mark.column for mark in marks if mark.text == "%"}
    scaled = []
    for column, field, scale in zip(columns, fields, scales):
        is_doubtful = column.name in with_percentages or _is_stored_in_full(field) or field.powers
        scaled.append(column if is_doubtful else replace(column, scale=scale))
    if _rows_differ(labels, set(filter(None, scales))):
        return columns
    return scaled


def _scale_of_table(columns: list[Column], title: str, notes: Sequence[str]) -> Statement | None:
    """From the title, the notes, and the header over the row labels."""
    first = columns[0]
    corner = first.levels if first.type not in _NUMERIC else ()
    factors: set[int] = set()
    for_all = []
    for text in (title, *corner, *notes):
        statements = [each for each in scale_statements(text) if each.is_plain]
        if statements and makes_exception(text):
            return None
        factors.update(each.factor for each in statements)
        # A footnote speaks of the cells that carry its mark. A title speaks of the table, whatever it names.
        if not begins_with_mark(text):
            for_all += [each for each in statements if each.is_general or text is title]
    if any(makes_exception(note) and note.startswith(("(", "[")) for note in notes):
        return None
    return for_all[0] if for_all and len(factors) == 1 else None


def _scale_of_column(
    at: int, columns: list[Column], fields: Sequence[Field], common: Statement | None
) -> int | None:
    column, field = columns[at], fields[at]
    if column.type not in _NUMERIC or column.unit == "%":
        return None
    if any(map(scale_statements, column.levels)):
        return _scale_of_header(column.levels)
    if field.made_name == "value" and (stated := _scale_of_variables(fields)):
        return stated
    if common is None:
        return None
    # A currency shows that the figures are amounts, even in the place of the row labels.
    is_label = at == 0 or all(map(is_year_or_date, filter(None, field.texts)))
    if is_label and not currencies.has_sign(column.unit or ""):
        return None
    header = column.header or ""
    if says_rate(header) or names_other_measure(header):
        return None
    if _OWN_UNIT.search(header) or _COUNT_OR_CODE.search(header):
        return None
    # `Dollars in millions` says nothing of a column with no currency, beside others that have one.
    has_money = any(currencies.has_sign(other.unit or "") for other in columns)
    if common.is_of_money and has_money and not column.unit:
        return None
    return common.factor


def _scale_of_header(levels: Sequence[str]) -> int | None:
    """The lowest level that names a measure decides: under `Tons (1,000)`, `Percent` has no scale."""
    for level in reversed(levels):
        if factors := {statement.factor for statement in scale_statements(level)}:
            return factors.pop() if len(factors) == 1 and not makes_exception(level) else None
        if names_other_measure(level) or _OWN_UNIT.search(level):
            return None
    return None


def _scale_of_variables(fields: Sequence[Field]) -> int | None:
    """After `--unpivot` the headers are cells. The values have a scale if every header had the same."""
    headers = set(zip(*(field.texts for field in fields if field.made_name == "variable")))
    scales = set(map(_scale_of_header, headers))
    return scales.pop() if len(scales) == 1 else None


def _rows_differ(labels: set[str], scales: set[int]) -> bool:
    """True if some row is in another measure or scale, as `Earnings per share` is among millions."""
    for label in labels:
        factors = {statement.factor for statement in scale_statements(label)}
        if factors - scales or (not factors and names_other_measure(label)):
            return True
    return False


def _is_stored_in_full(field: Field) -> bool:
    """A workbook may show 1,234,000 as `1,234`. The value is the stored one, which needs no scale."""
    for text, value in zip(field.texts, field.values or ()):
        if isinstance(value, int | Decimal) and (printed := loose_number(text)) and printed[0]:
            return abs(float(value) / printed[0]) > _MOST_ROUNDING
    return False
